#!/usr/bin/env bash
# Installs the Python package into fresh virtual environments, and analyses a kernel in each.
# usage: test/wheel.sh [--reuse BUILD] [wheel] [git]
# `wheel` builds one from the working tree, and `git` installs the last commit from its URL.
# --reuse takes the objects of a build folder, so that only linking is left to do.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
build=
reuse=()

clean_up() {
    [[ -z $build ]] || meson configure "$build" -Dwheel=false -Dtests=auto >/dev/null
    rm -rf "$work"
}
trap clean_up EXIT

# A build folder opens only with the Meson that made it, and other flags would compile it anew.
if [[ ${1:-} == --reuse ]]; then
    build=$(realpath "$2")
    MESON=$(command -v meson)
    export MESON
    reuse=(--config-settings "build-dir=$build")
    for option in $(meson introspect "$build" --buildoptions | python3 -c '
import json, sys
for each in json.load(sys.stdin):
    if each["name"] in ("optimization", "debug", "b_ndebug"):
        print("-D" + "{name}={value}".format(**each).lower())'); do
        reuse+=(--config-settings "setup-args=$option")
    done
    shift 2
fi

# The environment is moved first, since the helpers must be found wherever it is.
use_environment() {
    mv "$1" "$1 moved"
    "$1 moved/bin/python" -I - <<'END'
import numpy
import clroof
source = "kernel void k(global float *a, int n) { if (get_global_id(0) < n) a[get_global_id(0)] *= 3; }"
array = numpy.ones(1024, numpy.float32)
result = clroof.analyze(source, kernel="k", global_size=(1024,), local_size=(64,),
                        args={"a": array, "n": 1024}, timing=False)
print(result)
assert result.kernels[0]["work"]["fp32"] == 1024 and (array == 1).all()
assert " moved/" in clroof.__file__
END
    "$1 moved/bin/python" -I "$1 moved/bin/clroof" --version
    ldd "$1 moved"/lib/*/site-packages/clroof/clroof | grep 'libclroof.* moved/'
}

check_wheel() {
    python3 -m venv wheel
    wheel/bin/pip install -q 'pip >= 23.1'
    wheel/bin/pip wheel -q --no-deps "${reuse[@]}" "$root"
    wheel/bin/pip install -q clroof-*.whl
    use_environment wheel
}

check_git() {
    python3 -m venv git
    git/bin/pip install -q "git+file://$root"
    use_environment git
}

cd "$work"
export CLROOF_DEVICE=portable
(($#)) || set -- wheel git
for check; do
    printf '\n== %s\n' "$check"
    "check_$check"
done
echo "$# passed, 0 failed"
