#!/bin/bash
# Builds the libFuzzer targets under ASan and UBSan, and runs each for a while. Run `./dev build`
# first. Usage: test/fuzz/run.sh [SECONDS [TARGET...]]
# Inputs that fail, and the growing corpus, stay in the build folder under fuzz/TARGET.
set -euo pipefail
cd "$(dirname "$0")/../.."

root=$PWD
build=$(realpath "${CLROOF_BUILD:-build}")
out=$build/fuzz
seconds=${1:-30}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(ls test/fuzz/seeds)
compile=("${CLANG:-clang-16}" -std=c11 -g -O1 -D_GNU_SOURCE -Iinclude -Isrc -I"$build/src"
    "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all)

mkdir -p "$out"
newest_header=$(find include src -name '*.h' -printf '%T@ %p\n' | sort -n | tail -n 1 | cut -d' ' -f2)
for source in src/base/*.c src/launch/*.c test/fuzz/fuzz.c; do
    object=$out/${source//\//-}.o
    [[ $object -nt $source && $object -nt $newest_header ]] ||
        "${compile[@]}" -c "$source" -o "$object"
done

for target in "${targets[@]}"; do
    mkdir -p "$out/$target/corpus"
    "${compile[@]}" "test/fuzz/fuzz_$target.c" "$out"/*.o -ljansson -lm -o "$out/$target/fuzzer"
    cd "$out/$target"
    if ! ./fuzzer -max_total_time="$seconds" -max_len=2048 -timeout=10 \
        -dict="$root/test/fuzz/words.dict" corpus "$root/test/fuzz/seeds/$target" 2>log; then
        tail -n 60 log
        exit 1
    fi
    echo "$target: $(tail -n 1 log)"
    cd "$root"
done
