#!/bin/bash
# Saves what a release writes, for later ones to open: save.sh RELEASE_CHECKOUT FOLDER
# The release is built in its build/, with tests. FOLDER holds inputs/ and receives the rest.
set -eu
release=$(realpath "$1")
applications=$(realpath "$(dirname "$0")/../e2e/applications")
cd "$2"
PATH=$release/build:/usr/bin:$PATH
export CLROOF_CACHE=cache
cp -r "$release/include" .
mkdir results

# save NAME STATUS COMMAND [WORD...]
save() {
    local status=0
    clroof "$3" -o "results/$1.json" "${@:4}" >/dev/null || status=$?
    ((status == $2))
    clroof report "results/$1.json" -o "results/$1.csv" >/dev/null
}

both=(inputs/tiny.cl --global 64 --device portable --against rusticl)
RUSTICL_ENABLE=llvmpipe save devices 0 devices
RUSTICL_ENABLE=llvmpipe save verify-passed 0 verify "${both[@]}" -DSAME --budget 0.01
RUSTICL_ENABLE=llvmpipe save verify-failed 1 verify "${both[@]}" --no-timing --exact
rm -r cache

# Files in the cache are named after their device, so the rest run on one that any machine can show.
export OCL_ICD_VENDORS=$release/build/test/fake
export CLROOF_FAKE="name=Fixture driver=1.0 units=2 type=4 max-alloc=67108864 cache-bytes=1048576"
save roof 0 roof --full
save analyze-timed 0 analyze inputs/columns.json --global 65536 --model nvidia --budget 0.01
save analyze-untimed 0 analyze inputs/columns.json --no-timing --model all
save analyze-larger 0 analyze inputs/columns.json --no-timing --model nvidia --arg n=128
save compare 1 compare results/analyze-untimed.json results/analyze-larger.json
save overlay 0 report results/analyze-larger.json results/verify-passed.json
save labs 0 lab
save lab 0 lab reduce --size 4096 --step halving --budget 0.01

sweep=(inputs/columns.json --param "MODE=0..3" --problem none --jobs 1 --budget 0.01)
save sweep 0 sweep "${sweep[@]}" --top 1 --model nvidia
save shard-1 0 sweep "${sweep[@]}" --timing-only --shard 1/2
save shard-2 0 sweep "${sweep[@]}" --timing-only --shard 2/2
save merged 0 report results/shard-1.json results/shard-2.json
clroof sweep "${sweep[@]}" --timing-only &
until [[ $(cat cache/sweeps/* 2>/dev/null | wc -l) -ge 3 ]]; do sleep 0.01; done
kill -KILL $!

cc "$applications/scenes.c" -o scenes -lOpenCL -pthread
save profile 0 profile --top 1 --budget 0.01 --save unwanted ./scenes uploads 5
cp "$applications/objects.py" .
mkdir -p headers/sub
printf '#include "sub/inner.h"\n#define BIAS (INNER + EXTRA)\n' >headers/outer.h
echo '#define INNER 100' >headers/sub/inner.h
PYOPENCL_CTX=portable PYOPENCL_NO_CACHE=1 \
    save profile-untimed 0 profile --no-timing --save capture python3 objects.py
rm -r scenes unwanted objects.py headers cache/*.lock
