#!/bin/bash
# Builds the libFuzzer targets under ASan and UBSan, and runs each for a while, one to a processor.
# Usage: test/fuzz/run.sh [SECONDS [TARGET...]]
# Inputs that fail, and the growing corpus, stay in build-fuzz/TARGET. With 0 seconds it only builds.
set -euo pipefail
cd "$(dirname "$0")/../.."

export root=$PWD seconds=${1:-30}
out=$root/build-fuzz
clang=${CLANG:-clang-16}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(ls test/fuzz/seeds)
flags="-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
flags+=" -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
libraries=$(pkg-config --cflags --libs glib-2.0 jansson)

[[ -f $out/build.ninja ]] ||
    CC=$clang meson setup "$out" --buildtype=plain -Dllvm=none -Dc_args="$flags" >/dev/null
ninja -C "$out" src/libcore.a >"$out/build.log" || { cat "$out/build.log" && exit 1; }
for target in "${targets[@]}"; do
    mkdir -p "$out/$target/corpus"
    # shellcheck disable=SC2086 # the flags and libraries are several words
    $clang ${flags/-no-link/} -D_GNU_SOURCE -Iinclude -Isrc "test/fuzz/fuzz_$target.c" \
        test/fuzz/{fuzz,mutate}.c "$out/src/libcore.a" $libraries -o "$out/$target/fuzzer"
done
((seconds > 0)) || exit 0

# The targets write files, which is far quicker in memory than on a disk. Keeping the stack of each
# allocation is slow too; a failed input that is run again has them.
fuzz() {
    local here=$root/build-fuzz/$1 scratch status=0
    scratch=$(mktemp -d -p /dev/shm)
    env -C "$scratch" ASAN_OPTIONS=malloc_context_size=2:quarantine_size_mb=16 "$here/fuzzer" \
        -max_total_time="$seconds" -timeout=10 -artifact_prefix="$here/" \
        -dict="$root/test/fuzz/words.dict" "$here/corpus" "$root/test/fuzz/seeds/$1" \
        2>"$here/log" || status=1
    rm -rf "$scratch"
    tail -n $((status ? 60 : 1)) "$here/log" | sed "s/^/$1: /"
    return $status
}
export -f fuzz
printf '%s\n' "${targets[@]}" | xargs -P "$(nproc)" -I{} bash -c 'fuzz {}'
