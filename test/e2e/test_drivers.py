"""Every command under the answers and limits of other vendors' drivers (test/fake/personalities),
and under Intel's own driver without its hardware."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import ROOT, clroof, fake, result

APPLICATIONS = Path(__file__).parent / "applications"
MIRROR = APPLICATIONS / "mirror.cl"
ITEMS, GROUPS = 16384, 64

# The model, its lanes, and the units that each hold whole groups, if the driver knows.
DRIVERS = {
    "mali": ("mali", 16, 4),
    "rocm-rdna3": ("amd-rdna", 32, 48),
    "adreno": ("adreno", 128, 3),
    "rocm-cdna3": ("amd-cdna3", 64, 304),
    "intel-xe": ("intel", 32, 6),
    "rusticl-radeon": ("amd-rdna", 64, 12),
    "intel-arc": ("intel", 32, 32),
    "rusticl-adreno": ("adreno", 128, None),
    "clvk": ("amd-rdna", 64, None),
}
each_driver = pytest.mark.parametrize("name", DRIVERS)


def run_commands(name, program):
    """For speed, the memory is small, and the search among spellings of a multiply-add finds none:
    each winner would have PoCL compile all probes again."""
    memory = (128 if name == "intel-arc" else 64) << 20
    env = {**fake(f"as={name} global-bytes={memory} skip-source=STEP_MAD\n"),
           "POCL_MAX_PTHREAD_COUNT": "1"}
    commands = {
        "roof": [],
        "analyze": [MIRROR, f"--global={ITEMS}", "--local=256", "--budget=0.01"],
        "check": [MIRROR, "--global=512", "--local=256", "-DHASTY"],
        "profile": ["--no-timing", "--", program, MIRROR.read_text()],
    }
    return {command: clroof(command, "--json", *words, env=env, status=None)
            for command, words in commands.items()}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Gives the result of a command under a driver, and checks its exit status."""
    program = tmp_path_factory.mktemp("drivers") / "mirror"
    subprocess.run(["cc", APPLICATIONS / "mirror.c", "-o", program, "-lOpenCL"], check=True)
    with ThreadPoolExecutor(2) as pool:
        jobs = {name: pool.submit(run_commands, name, program) for name in DRIVERS}

    def result_of(name, command, status=0):
        done = jobs[name].result()[command]
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)
    return result_of


def test_no_personality_is_left_out():
    assert {path.stem for path in (ROOT / "test/fake/personalities").iterdir()} == set(DRIVERS)


@each_driver
def test_the_roof_is_whole(saved, name):
    found = saved(name, "roof")
    roof, device = found["roof"], found["device"]
    fp32 = roof["operations"]["fp32"]
    assert roof["flops"]["fp32"] == pytest.approx(2 * max(fp32["multiply_add"], fp32["accumulate"]))
    assert all(roof["bandwidth"][key] > 0 for key in ("dram", "local", "constant"))
    assert (roof["flops"]["fp64"] is not None) == device["fp64"]
    assert (roof["bandwidth"]["image"] is not None) == device["images"]
    # The geometry and the caches are those of the processor that stands in.
    assert {path for path in roof["skipped"] if not path.startswith(("geometry.", "caches"))} <= {
        "flops.fp16", "flops.fp64", "bandwidth.image"}, roof["skipped"]
    assert not [note for note in roof["notes"] if "while measuring" in note]


def assert_counted(kernel, name):
    model, lanes, _ = DRIVERS[name]
    work, access = kernel["work"], kernel["access"]
    assert (work["fp32"], work["global_load_bytes"], work["local_store_bytes"]) == (
        ITEMS, 4 * ITEMS, 4 * ITEMS)
    assert kernel["variants"]["control"]["matches"]
    assert (access["model"], access["lanes"]) == (model, lanes)
    assert access["global_load_requests"] == ITEMS / lanes


@each_driver
def test_a_kernel_is_counted_and_timed_under_that_roof(saved, name):
    found = saved(name, "analyze")
    [kernel] = found["kernels"]
    assert_counted(kernel, name)
    assert found["roof"] == saved(name, "roof")["roof"]
    assert kernel["time"]["median_s"] > 0
    assert all(kernel["variants"][variant]["median_s"] > 0
               for variant in ("control", "memory", "global", "math"))


@each_driver
def test_a_race_is_found(saved, name):
    [kernel] = saved(name, "check", status=1)["kernels"]
    assert [(finding["rule"], finding["line"]) for finding in kernel["findings"]] == [("race", 11)]


@each_driver
def test_a_program_is_profiled_and_judged_by_the_units_that_hold_groups(saved, name):
    [kernel] = saved(name, "profile")["kernels"]
    assert kernel["profile"]["shapes"][0]["launches"] == 3
    assert_counted(kernel, name)
    units = DRIVERS[name][2]
    few = [finding["message"] for finding in kernel["findings"] if finding["rule"] == "few-groups"]
    assert few == ([f"{GROUPS} work-groups for {units} compute units"] * ((units or 0) > GROUPS))
    assert any("how many compute units" in note for note in kernel["notes"]) == (units is None)


def test_rocm_runs_a_group_above_its_limit_only_if_the_kernel_requires_it():
    words = MIRROR, "--global=2048", "--local=1024", "--no-timing"
    env = fake("as=rocm-rdna3")
    [kernel] = result("analyze", *words, "-DREQUIRED=1024", env=env)["kernels"]
    assert kernel["work"]["fp32"] == 2048 and kernel["variants"]["control"]["matches"]
    refusal = clroof("analyze", *words, env=env, status=2).stderr
    assert "limit of 256" in refusal and "reqd_work_group_size" in refusal
    verified = result("verify", *words, "-DREQUIRED=1024", "--against=0", "--no-check", env=env)
    assert verified["verify"]["hazards"] == []


def test_variants_keep_their_local_arrays_though_rusticl_calls_them_global(tmp_path):
    found = result("analyze", MIRROR, "--global=256", "--local=256", "--no-timing",
                   "--emit", tmp_path, env=fake("as=rusticl-radeon"))
    assert not found["device"]["dedicated_local"]
    for variant in "global", "math":
        assert "volatile local" in (tmp_path / f"mirror.{variant}.cl").read_text()


@pytest.mark.parametrize("device", ["as=mali", "units=2"])
def test_event_times_that_never_change_end_the_roof_at_once(device, tmp_path):
    env = {**fake(f"{device} event-ns=10000"), "CLROOF_CACHE": str(tmp_path)}
    assert "the same event time" in clroof("roof", env=env, status=3, timeout=60).stderr
    assert not list(tmp_path.glob("*.json"))


def test_intels_driver_without_hardware_is_listed_and_refused(tmp_path):
    """It answers queries and compiles, and says that launches succeed, but runs nothing."""
    env = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/intel.icd", "CLROOF_DEVICE": "0",
           "CLROOF_CACHE": str(tmp_path), "NEOReadDebugKeys": "1", "SetCommandStreamReceiver": "1",
           "ProductFamilyOverride": "tgllp", "AUBDumpCaptureFileName": "/dev/null"}
    # ASan objects to how the driver loads its compiler, and to how that frees memory.
    env["DisableDeepBind"] = "1"
    env["ASAN_OPTIONS"] = (os.environ.get("ASAN_OPTIONS", "")
                           + ":new_delete_type_mismatch=0:alloc_dealloc_mismatch=0")
    [device] = result("devices", env=env)["devices"]
    assert (device["type"], device["compute_units"], device["units_per_subslice"]) == (
        "gpu", 96, 16)
    launch = MIRROR, "--global=1024", "--local=256"
    commands = ["roof"], ["analyze", *launch], ["check", *launch]
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda words: clroof(*words, env=env, status=3), commands))
    for done in runs:
        said = " ".join((done.stdout + done.stderr).split())
        assert "driver" in said and "out-of-bounds" not in said and "loops" not in said, said
    assert not list(tmp_path.glob("*.json"))
