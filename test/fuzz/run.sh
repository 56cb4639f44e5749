#!/bin/bash
# Builds the libFuzzer targets under ASan and UBSan, and runs each for a while.
# Usage: test/fuzz/run.sh [SECONDS [TARGET...]]
# Inputs that fail, and the growing corpus, stay in build-fuzz/TARGET.
set -euo pipefail
cd "$(dirname "$0")/../.."

root=$PWD
out=$root/build-fuzz
clang=${CLANG:-clang-16}
seconds=${1:-30}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(ls test/fuzz/seeds)
flags="-O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
libraries=$(pkg-config --cflags --libs glib-2.0 jansson)

[[ -f $out/build.ninja ]] ||
    CC=$clang meson setup "$out" --buildtype=debug -Dllvm=none -Dc_args="$flags" >/dev/null
ninja -C "$out" src/libcore.a >"$out/build.log" || { cat "$out/build.log" && exit 1; }

for target in "${targets[@]}"; do
    mkdir -p "$out/$target/corpus"
    # shellcheck disable=SC2086 # the flags and libraries are several words
    "$clang" -g ${flags/-no-link/} -D_GNU_SOURCE -Iinclude -Isrc "test/fuzz/fuzz_$target.c" \
        test/fuzz/{fuzz,mutate}.c "$out/src/libcore.a" $libraries -o "$out/$target/fuzzer"
    cd "$out/$target"
    if ! ./fuzzer -max_total_time="$seconds" -timeout=10 \
        -dict="$root/test/fuzz/words.dict" corpus "$root/test/fuzz/seeds/$target" 2>log; then
        tail -n 60 log
        exit 1
    fi
    echo "$target: $(tail -n 1 log)"
    cd "$root"
done
