"""Registers, spills, occupancy and machine code, from AMD's and Intel's compilers. NVIDIA's is not
in Debian proper, so test_compilers.c reads what it printed."""

import os
import subprocess
import sys

import pytest

from harness import BUILD, CALIBRATION, ROOT, clroof, result, write

KERNELS = ROOT / "test" / "e2e" / "resources"
LESSONS = ROOT / "cl" / "rules"
GROUPS = ("--global", 256, "--local", 64)
NO_PTXAS = {"CLROOF_PTXAS": "/missing/ptxas"}


def analysed(*words, env=None):
    return result("analyze", *words, "--no-timing", env=env)["kernels"]


def found(kernel, rule):
    return [each for each in kernel["findings"] if each["rule"] == rule]


def spilling(folder, live):
    return write(folder / f"{live}.json", {
        "source": str(KERNELS / "spilling.cl"), "options": f"-DLIVE={live}", "global": [1024],
        "local": [1024], "args": {"turns": 16}})


def test_figures_equal_the_compilers_own_reports(tmp_path):
    said = subprocess.check_output(
        [sys.executable, ROOT / "test/bench/resources.py", "compilers", spilling(tmp_path, 136),
         "--target", "gfx906", "--target", "dg2"], text=True,
        env={**os.environ, "CLROOF_BUILD": str(BUILD), "CLROOF_DEVICE": "portable"})
    assert "equal in 2 of 2" in said and ", 0, " not in said


def test_variants_build_with_the_kernels_lanes_and_registers():
    """Intel's compiler gives the first 16 lanes, and the second 32."""
    said = subprocess.check_output(
        [sys.executable, ROOT / "test/bench/offline.py", CALIBRATION / "matmul-tiled16.json",
         CALIBRATION / "triad.json"], text=True, env={**os.environ, "CLROOF_BUILD": str(BUILD)})
    assert said.count("; 9 variants") == 2 and said.count(" in 2 of 2") == 6


def test_spills_are_found_in_their_loop(tmp_path):
    many, few = analysed(spilling(tmp_path, 72), spilling(tmp_path, 8), "--target", "gfx906")
    assert [each["line"] for each in found(many, "register-spill")] == [11]
    assert many["resources"]["occupancy_limiter"] == "registers"
    assert many["traffic"]["private_read_bytes"] >= 1024 * 16 * 4 * (72 - 64)
    assert few["resources"]["spill_bytes"] == 0 and not found(few, "register-spill")


def test_arrays_follow_the_compiler():
    launch = (KERNELS / "arrays.cl", *GROUPS, "--arg", "n=16")
    for machine in ("--model", "nvidia"), ("--target", "tgllp"), ("--target", "gfx1100"):
        kernel, = analysed(*launch, *machine)
        assert [(each["object"], each["line"]) for each in found(kernel, "private-array")] == [
            ("picked", 27)]
    assert 256 <= kernel["resources"]["private_bytes"] < 256 + 32


def test_machine_code_is_shown_and_its_merged_loads_count(tmp_path):
    saved, page = tmp_path / "tile.json", tmp_path / "tile.html"
    launch = (KERNELS / "tile.cl", *GROUPS, "--arg", "spare=4096")
    text = clroof("analyze", *launch, "--target", "gfx1100", "--no-timing", "--source",
                  "-o", saved, "-o", page).stdout
    assert text.index("near[at + 3];") < text.index("ds_load_b128")
    assert "ds_load_b128" in page.read_text()
    merged, = result("report", saved)["kernels"]
    assert merged["resources"]["local_bytes"] == 1024 + 16384
    assert merged["resources"]["occupancy"] == pytest.approx(7 * 2 / 64)
    assert merged["access"]["local_load_conflicts"] == 0

    plain, = analysed(*launch, "--target", "gfx1100", env={"CLROOF_ROCM_LIBS": "/missing"})
    assert plain["access"]["local_load_conflicts"] > 0
    assert plain["resources"]["registers"] is plain["resources"]["occupancy"] is None
    assert "rocm-device-libs" in " ".join(plain["notes"])


@pytest.mark.parametrize("rule, before, after", [
    ("low-occupancy", {"global": [1 << 21]}, {"global": [1 << 21]}),
    ("few-items", {"global": [16384], "args": {"rows": 64}},
     {"global": [16384, 64], "local": [64, 1], "args": {"rows": 64}})])
def test_too_few_waves_are_found_without_a_compiler(tmp_path, rule, before, after):
    launches = [write(tmp_path / f"{name}.json", {
        "source": str(LESSONS / f"{rule}.cl"), "kernel": name, "local": [64], **launch})
        for name, launch in (("before", before), ("after", after))]
    faulty, mended = analysed(*launches, "--target", "h100", env=NO_PTXAS)
    assert faulty["findings"][0]["rule"] == rule and mended["findings"] == []
    assert mended["resources"]["occupancy_at_most"] == 1
    assert "nvidia-cuda-toolkit" in " ".join(mended["notes"])


def test_a_cpu_says_whether_it_vectorised(tmp_path):
    source = write(tmp_path / "two.cl", """
        kernel void wide(global float8 *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }
        kernel void chain(global float *x, int n) { while (n--) x[0] = x[0] * x[n] + 1; }""")
    wide, = analysed(source, "-k", "wide", *GROUPS)
    chain, = analysed(source, "-k", "chain", "--global", 1, "--local", 1, "--arg", "n=99")
    assert wide["resources"]["vector_width"] >= 4 and chain["resources"]["vector_width"] == 1
