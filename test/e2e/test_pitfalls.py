"""Clocks, sizes and drivers that have misled people who time kernels."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import BUILD, ENDLESS, SCALE, clroof, fake, result, true_roof, write

SIZES = ("--global", 4096, "--local", 64)
BRIEFLY = ("--budget", 0.05)


@pytest.fixture(scope="module")
def scale(tmp_path_factory):
    return write(tmp_path_factory.mktemp("pitfalls") / "scale.cl", SCALE)


def analysed(*words, **settings):
    return result("analyze", *words, *BRIEFLY, **settings)["kernels"][0]


def launch_file(folder, source, **fields):
    write(folder / "kernel.cl", source)
    return write(folder / "launch.json", {"source": "kernel.cl", **fields})


# Clocks. test/unit/test_device.c holds the timer itself to the same cases.

@pytest.mark.parametrize("fault", ["clock-divide=42", "backwards", "no-profiling"])
def test_a_false_clock_is_replaced_and_the_report_says_so(scale, cached_roof, fault):
    kernel = analysed(scale, *SIZES, env=fake(fault))
    assert kernel["time"]["clock"] == "host" and kernel["time"]["median_s"] > 0
    assert any("host's clock" in note for note in kernel["notes"])


def test_rusticl_is_never_believed_when_it_says_one_nanosecond(scale, tmp_path, cached_roof):
    """PoCL's roof stands in, since measuring llvmpipe's takes long."""
    clroof("roof", "-o", tmp_path / "roof.json")
    found = result("analyze", scale, *SIZES, *BRIEFLY, "--roof", tmp_path / "roof.json",
                   env={"RUSTICL_ENABLE": "llvmpipe", "CLROOF_DEVICE": "rusticl"})
    timed = found["kernels"][0]["time"]
    assert timed["min_s"] > 1e-7
    assert timed["clock"] == "host" or not found["device"]["driver"].startswith("22.")


def test_the_timer_resolution_is_no_multiplier(scale):
    kernel = analysed(scale, *SIZES, true_roof(), env=fake("resolution-ns=80 event-ns=8000"))
    assert kernel["time"]["median_s"] == pytest.approx(8e-6)


@pytest.mark.parametrize("faults", ["", "resolution-ns=100000 tick-ns=100000"])
def test_an_empty_kernel_is_batched_and_bound_by_launch(tmp_path, cached_roof, faults):
    source = write(tmp_path / "nothing.cl", "kernel void nothing() {}\n")
    kernel = analysed(source, "--global", 1, env=fake(faults))
    assert kernel["time"]["batch"] > 1 and kernel["time"]["min_s"] > 0
    assert kernel["verdict"]["bound"] == "launch"


def test_a_first_launch_is_never_timed(scale, cached_roof):
    """An event an hour long would either show, or be caught and cost the event clock."""
    kernel = analysed(scale, *SIZES, env=fake("first-ms=3600000"))
    assert kernel["time"]["clock"] == "event" and max(kernel["time"]["samples_s"]) < 60


def test_inputs_are_restored_between_launches(tmp_path, cached_roof):
    source = """kernel void once(volatile global int *x) {
        size_t i = get_global_id(0);
        x[i]++;
        while (x[i] > 1) {}
    }"""
    launch = launch_file(tmp_path, source, args={"x": {"count": 4096, "fill": 0}})
    assert analysed(launch, *SIZES, "--timeout", 5)["time"]["samples"] >= 3


# Sizes

def test_a_largest_buffer_of_4_gib_is_not_cut_to_32_bits(scale):
    env = fake(f"max-alloc={2**32}")
    assert result("devices", env=env)["devices"][0]["max_buffer_bytes"] == 2**32
    assert analysed(scale, *SIZES, "--no-timing", env=env)["work"]["fp32"] == 4096


def test_a_buffer_above_the_largest_is_refused_with_both_sizes(tmp_path):
    launch = launch_file(tmp_path, SCALE, args={"x": {"count": 25_000_000}})
    said = clroof("analyze", launch, *SIZES, "--no-timing", env=fake(f"max-alloc={2**26}"),
                  status=2).stderr
    assert "100 MB" in said and "67.1 MB" in said


def test_counts_above_32_bits_are_exact(tmp_path):
    source = """kernel void many(global const float16 *in, global float16 *out, int turns) {
        float16 sum = 0;
        for (int i = 0; i < turns; i++)
            sum = sum * 0.5f + in[i & 15];
        out[get_global_id(0)] = sum;
    }"""
    launch = launch_file(tmp_path, source, args={"turns": 32771, "in": {"count": 16}})
    work = analysed(launch, *SIZES, "--no-timing")["work"]
    assert work["fp32"] == 4096 * 32771 * 32 > 2**32
    assert work["global_load_bytes"] == 4096 * 32771 * 64


def test_more_work_items_than_32_bits_hold_are_counted_exactly(tmp_path):
    source = """kernel void wide(global float *x, float step) {
        if ((float)(int)get_global_id(1) * step < 0)
            x[0] = 1;
    }"""
    launch = launch_file(tmp_path, source, args={"step": 2, "x": {"count": 1}})
    work = analysed(launch, "--global", "65536,65537", "--local", "4096,1", "--no-timing")["work"]
    assert work["fp32"] == 65536 * 65537


def test_a_kernels_own_group_limit_is_named(scale):
    said = clroof("analyze", scale, *SIZES, "--no-timing", env=fake("kernel-group=48"),
                  status=2).stderr
    assert "64" in said and "48" in said


def test_a_local_size_that_does_not_divide_is_named(scale):
    said = clroof("analyze", scale, "--global", 1000, "--local", 64, "--no-timing", status=2).stderr
    assert "1000" in said and "64" in said


# Drivers

def test_no_driver_says_how_to_get_one(tmp_path):
    said = clroof("devices", env={"OCL_ICD_VENDORS": str(tmp_path)}, status=3).stderr
    assert "no OpenCL driver is installed" in said and "pocl-opencl-icd" in said


@pytest.mark.parametrize("fault, problem", [("no-devices", "Bare"), ("abort-listing", "fake.icd")])
def test_a_broken_driver_leaves_the_others_usable(scale, tmp_path, fault, problem):
    shutil.copy(BUILD / "test/fake/fake.icd", tmp_path)
    write(tmp_path / "pocl.icd", "libpocl.so.2\n")
    env = {**fake(fault), "OCL_ICD_VENDORS": str(tmp_path)}
    listed = result("devices", env=env)
    assert {device["platform"] for device in listed["devices"]} == {"Portable Computing Language"}
    assert problem in json.dumps(listed["problems"])
    assert analysed(scale, *SIZES, "--no-timing", env=env)["status"] == "ok"


def test_a_changed_header_is_seen(tmp_path):
    source = '#include "work.h"\nkernel void k(global float *x) { x[get_global_id(0)] WORK; }\n'
    launch = launch_file(tmp_path, source)
    for work, flops in [("= 1.0f", 0), ("*= 3.0f", 4096)]:
        write(tmp_path / "work.h", f"#define WORK {work}\n")
        kernel = analysed(launch, *SIZES, "--no-timing")
        assert kernel["work"]["fp32"] == flops and kernel["variants"]["control"]["matches"]


def test_a_build_that_fails_without_a_log_is_still_explained(scale):
    said = clroof("analyze", scale, *SIZES, "-DSIZE=4", "--no-timing", status=2,
                  env=fake("fail-builds empty-log")).stderr
    assert "scale.cl" in said and "SIZE=4" in said and "CL_BUILD_PROGRAM_FAILURE" in said


# Processes are told by a mark in the environment, which every descendant inherits.

def marked(mark):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"CLROOF_TEST_MARK={mark}\0".encode() in (process / "environ").read_bytes():
                found.append(process)
        except OSError:
            continue
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_spinning(process):
    """Whether a thread other than the first, where builds run, has had half a second of CPU."""
    try:
        fields = [(task / "stat").read_text().rpartition(")")[2].split()
                  for task in (process / "task").iterdir() if task.name != process.name]
    except OSError:
        return False
    return any(int(stat[11]) > os.sysconf("SC_CLK_TCK") / 2 for stat in fields)


@pytest.fixture
def endless(tmp_path):
    return launch_file(tmp_path, ENDLESS, args={"x": {"count": 2, "fill": 0}}, **{"global": [1]})


def test_an_endless_loop_exits_3_and_leaves_no_process(endless):
    said = clroof("analyze", endless, "--no-timing", "--timeout", 0.05, status=3,
                  env={"CLROOF_TEST_MARK": str(endless)}).stderr
    assert "did not end" in said and "--timeout" in said
    wait_until(lambda: not marked(endless))


@pytest.mark.parametrize("address, cause", [("x + (1UL << 44)", "`x`"),
                                            ("(global int *)(ulong)x[0]", "")])
def test_a_wild_store_exits_3_and_leaves_no_process(tmp_path, address, cause):
    source = f"kernel void wild(global int *x) {{ *({address}) = 1; }}\n"
    launch = launch_file(tmp_path, source, args={"x": {"count": 2, "fill": 64}})
    said = clroof("analyze", launch, "--global", 1, "--no-timing", status=3,
                  env={"CLROOF_TEST_MARK": str(launch)}).stderr
    assert cause in said
    wait_until(lambda: not marked(launch))


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_ending_clroof_ends_its_kernel(endless, tmp_path, blow):
    env = {**os.environ, "CLROOF_DEVICE": "portable", "CLROOF_TEST_MARK": str(endless)}
    words = [BUILD / "clroof", "analyze", endless, "--no-timing", "-o", tmp_path / "out/r.json"]
    (tmp_path / "out").mkdir()
    # A shell's background jobs inherit SIGINT as ignored.
    with subprocess.Popen(words, env=env, stdout=subprocess.DEVNULL,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
        try:
            wait_until(lambda: any(map(is_spinning, marked(endless))))
        finally:
            run.send_signal(blow)
        assert run.wait(timeout=60) == -blow
    wait_until(lambda: not marked(endless))
    assert list((tmp_path / "out").iterdir()) == []


# The true cause

def test_a_driver_that_does_not_load_is_named(scale, tmp_path):
    write(tmp_path / "gone.icd", "libgone.so\n")
    env = {"OCL_ICD_VENDORS": str(tmp_path), "CLROOF_DEVICE": ""}
    said = clroof("devices", env=env, status=3).stderr
    assert "gone.icd does not load: libgone.so" in said and "Install" not in said
    write(tmp_path / "pocl.icd", "libpocl.so.2\n")
    assert "libgone.so" in result("devices", env=env)["problems"][0]
    assert "libgone.so" in clroof("roof", "--device", "gpu", env=env, status=3).stderr
    report = clroof("analyze", scale, "--global", 64, "--no-timing", env=env).stdout
    assert "No GPU was found" in report and "libgone.so" in report


def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    write(tmp_path / "pocl.icd", "libpocl.so.2\n")
    env = {"OCL_ICD_VENDORS": str(tmp_path), "POCL_CACHE_DIR": "/dev/null/cache"}
    said = clroof("devices", env=env, status=3).stderr
    assert "cannot write its cache in /dev/null/cache" in said and "Install" not in said


def test_a_driver_that_dies_for_lack_of_memory_says_so(tmp_path):
    """A stand-in for the driver dies so, since a sanitizer cannot run under a real limit."""
    source = write(tmp_path / "driver.c", """#include <stdio.h>
        #include <stdlib.h>
        __attribute__((constructor)) void start(void) { fputs("std::bad_alloc", stderr); abort(); }
        """)
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", tmp_path / "driver.so"], check=True)
    write(tmp_path / "driver.icd", str(tmp_path / "driver.so"))
    said = clroof("devices", env={"OCL_ICD_VENDORS": str(tmp_path)}, status=3).stderr
    assert "ran out of host memory" in said and "Install" not in said


def test_a_stack_overflow_is_told_from_a_wild_pointer(tmp_path):
    source = write(tmp_path / "k.cl", """kernel void deep(global float *x, int n) {
        float kept[1 << 22];
        for (int i = 0; i < n; i++) kept[i] = x[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        x[get_global_id(0)] = kept[(int)x[0] % n];
    }
    kernel void wild(global float *x, int n) { x[(long)n << 40] = 1; }""")
    for kernel, cause in ("deep", "overflowed the stack"), ("wild", "Segmentation fault"):
        (row,) = result("sweep", source, "-k", kernel, "--global", 64, "--local", 64, "--arg=n=64",
                        "--arg=x=64", "--param=ANY=1", status=3)["kernels"]
        assert cause in row["error"]
