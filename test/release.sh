#!/usr/bin/env bash
# The slow checks, on the last commit. Run as root, after ./dev test.
# usage: test/release.sh [archive] [clone] [minimal] [debian] [sanitized]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
chmod 755 "$work"
llvm=${CLROOF_LLVM:-16}

as_user() {
    setpriv --reuid nobody --regid nogroup --clear-groups \
        env -i HOME="$work/home" PATH=/usr/bin:/bin CLROOF_DEVICE=portable "$@"
}

# Runs a command, shows what it printed, and fails unless that matches the pattern.
expect() {
    local said
    said=$("${@:2}")
    echo "$said"
    grep -Eq "$1" <<<"$said"
}

# Installs the source in $work/home/NAME, deletes it with its build, and moves the prefix.
install_and_move() {
    local source=$work/home/$1
    chown -R nobody: "$source"
    as_user meson setup "$source/build" "$source" --prefix "$source.prefix" -Dtests=disabled "${@:2}"
    as_user meson install -C "$source/build" >/dev/null
    rm -rf "$source"
    mv "$source.prefix" "$source moved"
    clroof="$source moved/bin/clroof"
}

use_installation() {
    expect 'bound by' as_user "$clroof" analyze matmul.cl -k tiled --global 256,256 --local 16,16 \
        --arg n=256 --budget 0.5
    expect '"fp32": 33554432' as_user "$clroof" analyze matmul.cl -k tiled --global 256,256 \
        --local 16,16 --arg n=256 --no-timing --json
    expect scale as_user "$clroof" profile -- /usr/bin/python3 application.py
    expect . as_user "$clroof" lab transpose --budget 0.5
}

check_archive() {
    git clone -q "$root" "$work/dist"
    meson setup "$work/dist/build" "$work/dist" -Dllvm=none -Dtests=disabled
    meson dist -C "$work/dist/build" --no-tests
    mkdir archive
    tar -xf "$work"/dist/build/meson-dist/*.tar.xz -C archive --strip-components 1
    install_and_move archive "-Dllvm=$llvm"
    use_installation
}

check_clone() {
    git clone -q "file://$root" clone
    install_and_move clone
    use_installation
}

check_minimal() {
    git clone -q "$root" minimal
    install_and_move minimal -Dllvm=none
    [[ -z $(find "${clroof%/bin/*}" -name clroof-rewrite) ]]
    expect fp32 as_user "$clroof" roof --fresh
    expect '"median_s": [0-9]' as_user "$clroof" analyze triad.json --flops 1e6 --bytes 1e6 \
        --budget 0.5 --json
}

# Both of the README's commands.
check_debian() {
    "$root/test/debian.sh" './dev demo; ./dev test'
}

# CI has time for only a part of this.
check_sanitized() {
    git clone -q "$root" "$work/sanitized"
    "$work/sanitized/dev" test -Db_sanitize=address,undefined -Doptimization=1
}

mkdir "$work/home"
cd "$work/home"
cp "$root"/test/calibration/{matmul.cl,stream.cl,triad.json} .
cat >application.py <<'END'
import pyopencl as cl
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
source = "kernel void scale(global float *x) { x[get_global_id(0)] *= 3.0f; }"
data = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=bytes(4 << 16))
cl.Program(context, source).build().scale(queue, (1 << 16,), (64,), data).wait()
END
chown -R nobody: .

(($#)) || set -- archive clone minimal debian sanitized
for check; do
    printf '\n== %s\n' "$check"
    "check_$check"
done
echo "$# passed, 0 failed"
