#!/usr/bin/env bash
# Installs DPC++ and Intel's CPU runtime with micromamba (3.4 GB), builds sycl-kernels.cpp, and
# checks what `clroof profile` makes of it. Run by hand, after ./dev build.
# usage: test/sycl.sh [PREFIX]    PREFIX keeps the installation; the default is build/dpcpp
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
prefix=$(realpath -m "${1:-$root/build/dpcpp}")
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT

[ -x "$prefix/bin/icpx" ] ||
    micromamba create -y -p "$prefix" -c conda-forge dpcpp_linux-64 intel-opencl-rt \
        llvm-spirv-19 llvm-tools-19
"$prefix/bin/icpx" -fsycl -O2 -g -Wl,-rpath,"$prefix/lib" "$root/test/sycl-kernels.cpp" \
    -o "$work/kernels"

export CLROOF_LLVM_SPIRV=$prefix/bin/llvm-spirv-19
expected=(--flops "tiled=$((2 * 256 ** 3))" --kernels 4)
OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors \
    "$root/test/bench/sycl.py" "${expected[@]}" "$work/saved" "$work/kernels"
CLROOF_DEVICE=${CLROOF_DEVICE:-portable} "$root/test/bench/sycl.py" "${expected[@]}" "$work/saved"
