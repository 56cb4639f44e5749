"""`clroof profile` around the applications in applications/."""

import ctypes
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy
import pytest

from harness import BUILD, clroof, fake, result, true_roof, write

APPLICATIONS = Path(__file__).parent / "applications"
SUMMARY = ("--top", "0", "--no-timing", "--")
PYOPENCL = {"PYOPENCL_CTX": "portable", "PYOPENCL_NO_CACHE": "1"}
ITEMS = 32768


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    program = tmp_path_factory.mktemp("scenes") / "scenes"
    subprocess.run(["cc", APPLICATIONS / "scenes.c", "-o", program, "-lOpenCL", "-pthread"],
                   check=True)
    return program


@pytest.fixture(scope="module")
def layerless(tmp_path_factory):
    """The environment of a loader that ignores OPENCL_LAYERS, as CUDA's does."""
    ctypes.CDLL("libOpenCL.so.1")
    loader = re.search(r"/\S*/libOpenCL\.so\S*", Path("/proc/self/maps").read_text())[0]
    folder = tmp_path_factory.mktemp("loader")
    contents = Path(loader).read_bytes().replace(b"OPENCL_LAYERS", b"OPENCL_UNUSED")
    (folder / "libOpenCL.so.1").write_bytes(contents)
    return {"LD_LIBRARY_PATH": str(folder)}


def profile(*words, **settings):
    """The result, and what the program printed."""
    done = clroof("profile", "--json", "-q", *words, **settings)
    return json.loads(done.stdout), done.stderr


def summary(*command, **settings):
    return profile(*SUMMARY, *command, **settings)[0]


def saved(found, index=0):
    """A kernel's saved launch file and its folder."""
    path = Path(found["kernels"][index]["profile"]["replayed"]["saved"])
    return json.loads(path.read_text()), path.parent


def data(folder, argument):
    return numpy.fromfile(folder / argument["file"], numpy.float32).tolist()


def rules(found):
    return {finding["rule"]: finding for finding in found["application"]["findings"]}


def notes(found):
    return " ".join(found["application"]["notes"])


def test_a_typical_launch_is_analysed_and_saved(scenes, tmp_path):
    found, output = profile("--save", tmp_path / "kept", "--no-timing", "--trace",
                            tmp_path / "trace.json", "-o", tmp_path / "report.txt",
                            scenes, "growing", 5, 20)
    assert output == "3 3\n"
    kernel, application = found["kernels"][0], found["application"]
    assert kernel["launches"] == application["launches"] == 6
    assert {(s["global"][0], s["launches"]) for s in kernel["profile"]["shapes"]} == {
        (ITEMS, 5), (64, 1)}
    assert kernel["variants"]["control"]["matches"]
    assert sum(application["time"].values()) == pytest.approx(application["wall_s"])
    assert application["time"]["kernels_s"] == pytest.approx(kernel["profile"]["total_s"], 1e-3)
    assert {t["kind"]: t["bytes"] for t in application["transfers"]} == {
        "create": 4 * ITEMS, "read": 4 * ITEMS}
    assert "saved as" in (tmp_path / "report.txt").read_text()
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [event["name"] for event in events if event.get("cat") == "kernel"] == ["walk"] * 6

    launch, folder = saved(found)
    assert launch["args"]["rounds"] == 20
    moved = shutil.move(folder, tmp_path / "moved")
    work = result("analyze", Path(moved) / "launch.json", "--no-timing")["kernels"][0]["work"]
    assert work["fp32"] == kernel["work"]["fp32"]
    assert work["fp32"] == launch["global"][0] * 41


def test_a_launch_is_chosen_by_number_and_nothing_is_overwritten(scenes, tmp_path):
    mine = write(tmp_path / "walk" / "launch.json", "mine")
    found, _ = profile("--no-timing", "--save", tmp_path, "--launch", 3, "-k", "w*", scenes,
                       "plain", 5)
    launch, folder = saved(found)
    assert data(folder, launch["args"]["x"]) == [2] * ITEMS
    assert folder.name == "walk-2" and mine.read_text() == "mine"


def test_choices_that_match_nothing_are_explained(scenes):
    found, _ = profile("--no-timing", "--launch", 9, scenes, "plain")
    assert "9 times" in found["kernels"][0]["profile"]["reason"]
    assert "No kernel is called `run`" in notes(profile("--no-timing", "-k", "run", scenes,
                                                        "plain")[0])


def test_no_scratch_path_reaches_the_result(scenes, tmp_path):
    scratch = tmp_path / 'odd"name'
    scratch.mkdir()
    found, _ = profile("--no-timing", scenes, "plain", env={"TMPDIR": str(scratch)})
    assert found["kernels"][0]["launch"]["source"] == "walk.cl"
    assert "odd" not in json.dumps(found["kernels"])


def test_the_disk_limit_is_named_when_it_bites(scenes):
    found, output = profile("--no-timing", "--max-disk", "0.1", scenes, "plain")
    assert output == "3 3\n" and found["kernels"][0]["launches"] == 3
    assert "--max-disk" in found["kernels"][0]["profile"]["reason"]


def test_a_lesser_kernel_gives_up_its_room(scenes):
    found, _ = profile("--no-timing", "--top", 2, "--max-disk", "0.2", scenes, "rivals", 40, 100)
    heavy, slight = (kernel["profile"] for kernel in found["kernels"])
    assert heavy["analysed"] and "--max-disk" in slight["reason"]


def test_the_program_cannot_tell(scenes):
    alone = subprocess.run([scenes, "nosy"], capture_output=True, text=True, check=True).stdout
    found, output = profile(*SUMMARY, scenes, "nosy")
    assert output == alone
    assert (found["kernels"][0]["launches"], found["kernels"][0]["profile"]["untimed"]) == (4, 0)


def test_a_launch_behind_a_user_event_is_copied_when_it_runs(scenes, tmp_path):
    found, output = profile("--no-timing", "--save", tmp_path, scenes, "gated")
    launch, folder = saved(found)
    assert output == "8 8\n" and data(folder, launch["args"]["x"]) == [7] * ITEMS


def test_threads_contexts_and_processes_add_up(scenes):
    found = summary("sh", "-c", '"$0" threads 500 & "$0" plain 7; wait; exit 5', scenes, status=5)
    assert [(k["launches"], k["profile"]["untimed"]) for k in found["kernels"]] == [(2007, 0)]
    assert found["application"]["processes"] == 2
    assert found["application"]["builds"]["repeated"] == 4
    assert len(found["application"]["timeline"]["tracks"]) == 6


def test_a_long_timeline_is_merged_without_loss(scenes):
    found = summary(scenes, "tiny", 20000)
    timeline = found["application"]["timeline"]
    assert timeline["merged"] and len(timeline["events"]) <= 4000
    assert sum(e["count"] for e in timeline["events"] if e["kind"] == "kernel") == 20001


def test_short_launches_on_a_gpu_are_sampled(scenes):
    found = summary(scenes, "tiny", 5000, env=fake("type=4 event-ns=2000"))
    kernel = found["kernels"][0]
    assert kernel["launches"] == kernel["time"]["samples"] + kernel["profile"]["estimated"] == 5001
    assert 3000 < kernel["profile"]["estimated"] < 4000 and "estimates" in notes(found)
    assert kernel["profile"]["total_s"] == pytest.approx(5001 * 2e-6)
    long = summary(scenes, "tiny", 2000, env=fake("type=4 event-ns=200000"))
    assert long["kernels"][0]["profile"]["estimated"] == 0


def test_a_first_launch_that_compiles_is_not_the_kernels_time(scenes):
    found = summary(scenes, "plain", 5, env=fake("event-ns=20000 first-ms=300"))
    assert found["kernels"][0]["profile"]["total_s"] == pytest.approx(5 * 20e-6)
    assert found["application"]["builds"]["deferred_s"] >= 0.299
    assert "first launch of `walk`" in notes(found)


def test_a_lone_first_launch_is_shown_up_by_its_replay(scenes):
    found, _ = profile(true_roof(), "--budget", "0.01", "env",
                       "CLROOF_FAKE=event-ns=20000 first-ms=300", scenes, "plain", 1,
                       env=fake("event-ns=20000"))
    assert "It ranks too high" in " ".join(found["kernels"][0]["notes"])


def test_start_up_and_shutdown_are_left_out_of_the_verdict(scenes, tmp_path):
    report = tmp_path / "report.txt"
    run = profile("-o", report, *SUMMARY, "sh", "-c", 'sleep 0.6; "$0" plain; sleep 0.3',
                  scenes)[0]["application"]
    assert run["startup_s"] > 0.6 and run["shutdown_s"] > 0.3
    assert run["startup_s"] + run["shutdown_s"] <= run["time"]["host_s"] + 1e-9
    assert run["verdict"]["bound"] != "host" and "to start up" in report.read_text()


def test_an_untimed_replay_has_the_time_of_its_own_launch(scenes):
    kernel = profile("--no-timing", "--launch", 1, scenes, "growing", 5, 20)[0]["kernels"][0]
    assert kernel["launch"]["global"] == [64]
    assert kernel["time"]["median_s"] == kernel["profile"]["replayed"]["time_s"]


def test_only_unchanged_uploads_are_blamed(scenes):
    finding = rules(summary(scenes, "uploads", 5))["repeated-upload"]
    assert finding["message"].startswith("4 uploads") and finding["speedup"] >= 1
    assert "repeated-upload" not in rules(summary(scenes, "uploads", 5, 1))
    assert rules(summary(scenes, "resets", 5))["repeated-upload"]["speedup"] is None


def test_a_cached_binary_is_timed_and_explained(scenes, tmp_path):
    first, _ = profile(*SUMMARY, scenes, "binary", cwd=tmp_path)
    assert first["kernels"][0]["profile"]["origin"] == "source"
    kernel = profile("--no-timing", scenes, "binary", cwd=tmp_path)[0]["kernels"][0]
    assert kernel["launches"] == 3 and kernel["time"]["median_s"] > 0
    assert "PYOPENCL_NO_CACHE" in kernel["profile"]["reason"]


def test_linked_units_keep_their_own_macros(scenes, tmp_path):
    found, output = profile("--no-timing", "--save", tmp_path, scenes, "linked")
    assert output == "15 15\n" and found["kernels"][0]["profile"]["analysed"]
    assert re.findall(r"define N (\d)", (tmp_path / "walk/walk.cl").read_text()) == ["3", "5"]


def test_every_kind_of_argument_is_saved(tmp_path):
    write(tmp_path / "headers/outer.h", '#include "sub/inner.h"\n#define BIAS (INNER + EXTRA)\n')
    write(tmp_path / "headers/sub/inner.h", "#define INNER 100\n")
    found, _ = profile("--no-timing", "--save", tmp_path / "kept", sys.executable,
                       APPLICATIONS / "objects.py", env=PYOPENCL, cwd=tmp_path)
    launch, folder = saved(found)
    args = launch["args"]
    assert found["kernels"][0]["profile"]["analysed"], found["kernels"][0]["profile"]["reason"]
    assert launch["offset"] == [32] and "-I" not in launch["options"]
    assert (folder / "inner.h").read_text() == "#define INNER 100\n"
    assert data(folder, args["part"]) == list(range(128, 144))
    assert data(folder, args["hidden"]) == list(range(0, 32, 2))
    assert data(folder, args["shared"]) == list(range(0, 48, 3))
    assert data(folder, args["picture"]) == list(range(128))
    assert (args["picture"]["width"], args["picture"]["height"]) == (16, 2)
    assert args["sampler"] == {"normalized": False, "addressing": "clamp", "filter": "nearest"}
    assert (args["again"], args["nothing"]) == ({"same_as": "part"}, None)
    assert (args["scratch"], args["wide"]) == ({"bytes": 64}, "hex:" + "ff" * 8)
    assert args["gain"] == float(numpy.float32(0.1))


def test_includes_are_read_as_the_compiler_reads_them(tmp_path):
    text = '/* see\n#include <unused.h>\n*/ #include "sub/inner.h" // kept\n#define BIAS INNER\n'
    write(tmp_path / "headers/outer.h", text)
    write(tmp_path / "headers/unused.h", "")
    write(tmp_path / "headers/sub/inner.h", "#define INNER 100\n")
    found, _ = profile("--no-timing", "--save", tmp_path / "kept", sys.executable,
                       APPLICATIONS / "objects.py", env=PYOPENCL, cwd=tmp_path)
    assert found["kernels"][0]["profile"]["analysed"], found["kernels"][0]["profile"]["reason"]
    _, folder = saved(found)
    assert (folder / "outer.h").read_text() == text.replace("sub/", "")
    assert not (folder / "unused.h").exists()


def test_pyopencl_arrays_and_reductions(cached_roof):
    found, output = profile("-k", "*stage1", "--budget", "0.1", sys.executable,
                            APPLICATIONS / "arrays.py", env=PYOPENCL)
    assert output.split() == ["1835008.0"] * 3
    assert [kernel["launches"] for kernel in found["kernels"]] == [3, 3, 3]
    (kernel,) = [kernel for kernel in found["kernels"] if kernel["profile"]["analysed"]]
    assert kernel["variants"]["control"]["matches"] and kernel["verdict"]["reason"]
    assert kernel["work"]["global_load_bytes"] == 4 << 18


def test_clblast_through_a_loader_opened_by_dlopen(cached_roof):
    """SGEMM takes too long to compile for this suite; test/bench/profile.py counts it."""
    side = 1024
    found, output = profile("-k", "Xdot", "--budget", "0.1", sys.executable,
                            APPLICATIONS / "blas.py", side, "Sdot")
    assert output == f"Sdot {side**2 / 4}\n"
    (kernel,) = [kernel for kernel in found["kernels"] if kernel["profile"]["analysed"]]
    assert kernel["variants"]["control"]["matches"] and kernel["verdict"]["reason"]
    assert kernel["work"]["fp32"] == pytest.approx(2 * side**2, rel=0.02)


def test_a_crash_keeps_what_was_recorded(scenes):
    found = summary(scenes, "crash", status=128 + signal.SIGKILL)
    assert found["application"]["signal"] == signal.SIGKILL and "signal 9" in notes(found)
    assert found["kernels"][0]["time"]["samples"] == 3


def start(scenes, scratch):
    process = subprocess.Popen([BUILD / "clroof", "profile", "--json", *SUMMARY, scenes, "linger"],
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                               env={**os.environ, "TMPDIR": str(scratch)}, start_new_session=True)
    assert process.stderr.readline() == "3 3\n" and list(scratch.iterdir())
    return process


def test_an_interrupt_reaches_the_program_and_gives_a_report(scenes, tmp_path):
    process = start(scenes, tmp_path)
    process.terminate()
    found = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == 128 + signal.SIGTERM and found["kernels"][0]["launches"] == 3
    assert not list(tmp_path.iterdir())


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def test_the_copies_go_even_if_clroof_is_killed(scenes, tmp_path):
    process = start(scenes, tmp_path)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert eventually(lambda: not list(tmp_path.iterdir()))


@pytest.mark.parametrize("command", ["profile", "check"])
def test_the_program_and_its_children_end_when_clroof_is_killed(command):
    words = [BUILD / "clroof", command, "--", "sh", "-c", "sleep 100 & echo started; wait"]
    process = subprocess.Popen(words, stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "started\n"
    process.kill()
    # The pipe closes only when every process that holds it has ended.
    assert process.communicate(timeout=30)[0] == ""


@pytest.mark.parametrize("command, number", [
    ("profile", signal.SIGTERM), ("profile", signal.SIGKILL), ("check", signal.SIGINT)])
def test_a_signal_after_the_program_has_run_keeps_the_summary(scenes, tmp_path, command, number):
    """The fake driver stalls clroof's own launches, and not the program's."""
    path, scratch = tmp_path / "result.json", tmp_path / "scratch"
    scratch.mkdir()
    process = subprocess.Popen(
        [BUILD / "clroof", command, *["--no-timing"] * (command == "profile"), "-o", path, "--",
         "env", "CLROOF_FAKE=", scenes, "plain"],
        env={**os.environ, **fake("hang-flush"), "TMPDIR": str(scratch)}, stdout=subprocess.PIPE,
        text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert eventually(lambda: list(scratch.glob("clroof-*/walk*")))
    process.send_signal(number)
    report = process.communicate(timeout=30)[0]
    (kernel,) = json.loads(path.read_text())["kernels"]
    assert (kernel["name"], kernel["launches"], kernel["status"]) == ("walk", 3, "ok")
    if number != signal.SIGKILL:
        assert process.returncode == 128 + number and "cancelled" in report
        assert not kernel.get("passed") and not list(scratch.iterdir())


def test_a_failure_to_record_costs_only_the_profile(scenes):
    found, output = profile(*SUMMARY, scenes, "cramped", 20000)
    assert output == "20001 0\n" and "Recording stopped early" in notes(found)
    assert found["application"]["verdict"]["bound"] == "unknown"


def test_a_lost_recording_leaves_every_figure_unknown():
    found = summary("sh", "-c", 'rm -r "${CLROOF_CAPTURE:?}"')
    assert "The profile is lost: cannot read" in notes(found) and found["kernels"] == []
    application = found["application"]
    assert application["verdict"]["bound"] == "unknown" and application["exit_status"] == 0
    assert [application[key] for key in ("wall_s", "launches", "processes")] == [None] * 3


def test_launching_nothing_is_explained(scenes):
    assert "launched no kernel" in notes(summary(scenes, "idle"))
    output = clroof("profile", "echo", "$HOME;", "--top").stdout
    assert output.startswith("$HOME; --top\n") and "No OpenCL call was seen" in output


@pytest.mark.parametrize("words, message", [
    (["--top", "x"], "whole number"),
    (["--launch", "0"], "whole number"),
    (["--top", "0", "--save", "kept"], "nothing to keep"),
    (["--save", "/dev/null"], "not a folder"),
    (["--trace", "absent/trace.json"], "cannot write"),
    (["--device", "no such device"], "no device matches"),
    (["--model", "abacus"], "no model `abacus`"),
    (["--roof", "/dev/null"], "not JSON"),
    (["./absent"], "cannot run ./absent"),
])
def test_slips_are_found_before_the_program_runs(words, message, tmp_path):
    done = clroof("profile", *words, "touch", "ran", cwd=tmp_path, status=None)
    assert done.returncode in (2, 3) and message in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("fault", ["no-profiling", "backwards", "event-ns=1"])
def test_a_false_clock_gives_no_times(scenes, fault):
    found, output = profile(*SUMMARY, scenes, "plain", env=fake(fault))
    assert output == "3 3\n" and found["kernels"][0]["profile"]["total_s"] is None
    assert found["application"]["verdict"]["bound"] == "unknown"


def test_replay_is_on_the_programs_device_unless_another_is_named(scenes):
    env = {"RUSTICL_ENABLE": "llvmpipe", "SCENE_PLATFORM": "rusticl"}
    assert summary(scenes, "plain", env=env)["device"]["platform"] == "rusticl"
    found, _ = profile("--device", "portable", "--no-timing", scenes, "plain", env=env)
    assert "Portable" in found["device"]["platform"] and found["kernels"][0]["profile"]["analysed"]


def test_drivers_named_to_the_programs_own_loader_are_kept(tmp_path):
    """Khronos's loader, which CUDA ships, reads OCL_ICD_FILENAMES, and ocl-icd does not."""
    source = write(tmp_path / "loader.c", 'const char variable[] = "OCL_ICD_FILENAMES";')
    subprocess.run(["cc", "-shared", source, "-o", tmp_path / "libOpenCL.so.1"], check=True)
    env = {"LD_LIBRARY_PATH": str(tmp_path), "OCL_ICD_FILENAMES": "libpocl.so.2"}
    found, output = profile(*SUMMARY, "sh", "-c", 'echo "$LD_PRELOAD"', env=env)
    assert found["application"]["method"] == "preload" and "libOpenCL" not in output
    assert "unset OCL_ICD_FILENAMES" in notes(found)


def test_a_loader_without_layers(scenes, layerless):
    for method, command in ("preload", [scenes]), ("loader", ["env", scenes]):
        found, output = profile(*SUMMARY, *command, "plain", env=layerless)
        assert output == "3 3\n" and found["application"]["method"] == method
        assert found["kernels"][0]["time"]["samples"] == 3


def test_the_layer_starts_both_ways_and_exports_nothing_else():
    path = BUILD / "libclroof-layer.so"
    names = subprocess.check_output(["nm", "-D", "--defined-only", "-j", path], text=True).split()
    assert sorted(names) == ["clDeinitLayer", "clGetLayerInfo", "clInitLayer",
                             "clInitLayerWithProperties"]
    layer, target = ctypes.CDLL(str(path)), (ctypes.c_void_p * 400)(*range(1, 401))
    for start_layer in layer.clInitLayer, layer.clInitLayerWithProperties:
        count, table = ctypes.c_uint(), ctypes.POINTER(ctypes.c_void_p)()
        assert start_layer(400, target, ctypes.byref(count), ctypes.byref(table), None) == 0
        assert 100 < count.value < 400 and table[:count.value] == target[:count.value]
