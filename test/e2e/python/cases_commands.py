"""Each function of the package, its errors, and Ctrl-C."""

import ctypes
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import clroof
from clroof import _library

ROOT = Path(__file__).resolve().parents[3]
SCALE = """kernel void k(global float *a, int n) {
    int i = get_global_id(0);
    if (i < n) a[i] *= 3.0f; // "><script>$x$ & é
}
"""
ENDLESS = "kernel void k(volatile global int *a) { while (a[0] == 0); }"


def scale(function=clroof.analyze, source=SCALE, **changes):
    return function(source, **{"global_size": 1024, "local_size": 64,
                               "args": {"a": np.ones(1024, np.float32), "n": 1024}, **changes})


def expect_no_children():
    pytest.raises(ChildProcessError, os.waitpid, -1, os.WNOHANG)


@pytest.fixture(scope="module")
def result():
    return clroof.analyze(SCALE, kernel="k", global_size=(1024,), local_size=(64,),
                          args={"a": np.ones(1024, np.float32), "n": 1024}, timing=False)


def test_the_manuals_example_runs():
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1])
    assert Path("report.html").exists()


def test_a_result_is_data(result):
    assert result.kernels[0]["work"]["fp32"] == 1024
    assert result["command"] == "analyze" and "device" in list(result)
    assert pickle.loads(pickle.dumps(result)) == result == json.loads(result.render("json"))
    assert result["clroof"] == clroof.__version__ and not hasattr(result, "passed")


def test_a_result_prints_and_saves_as_the_command_does(result, tmp_path):
    for extension, format in {"txt": "text", "json": "json", "csv": "csv", "md": "markdown",
                              "svg": "svg", "html": "html", "sarif": "sarif",
                              "xml": "junit"}.items():
        result.save(path := tmp_path / f"r.{extension}")
        assert path.read_bytes().decode() == result.render(format)
    assert clroof.load(tmp_path / "r.json") == result
    command = [sys.executable, "-m", "clroof", "report", tmp_path / "r.json"]
    printed = subprocess.check_output(command)
    assert printed.decode() == f"{result}\n"
    assert "a[i] *= 3.0f" in result.render(source=True) and "\x1b[" in result.render(colour=True)
    for mistake in (lambda: result.save("r.pdf"), lambda: result.render("pdf"),
                    lambda: clroof.load(tmp_path / "r.txt")):
        pytest.raises(clroof.InputError, mistake)


def test_a_notebook_gets_one_frame_and_no_markup_of_the_users(result):
    frame = ElementTree.fromstring(result._repr_html_())
    assert frame.tag == "iframe" and len(frame) == 0 and "scripts" not in frame.get("sandbox")
    assert "&lt;script&gt;$x$ &amp; é" in frame.get("srcdoc")
    assert "<script" not in frame.get("srcdoc")


def test_a_launch_file_is_overridden_and_modelled_for_a_target(tmp_path):
    (tmp_path / "k.cl").write_text(SCALE.replace("3.0f", "FACTOR"))
    (tmp_path / "k.json").write_text('{"source": "k.cl", "global": 1024, "args": {"n": 1024}}')
    threads = []
    result = clroof.analyze(tmp_path / "k.json", args={"n": np.int64(100)}, global_offset=64,
                            defines={"FACTOR": 2.5}, target="gfx906", timing=False,
                            progress=lambda step: threads.append(threading.get_ident()))
    pytest.raises(clroof.InputError, result.save, tmp_path / "k.json")
    kernel, = result.kernels
    assert kernel["work"]["fp32"] == 36 and kernel["target"] == "gfx906"
    assert set(threads) == {threading.get_ident()}


def test_check_answers_without_an_exception():
    assert scale(clroof.check).passed
    racy = scale(clroof.check, SCALE.replace("a[i] *= 3.0f", "a[0] = i"))
    assert not racy.passed and racy.kernels[0]["findings"][0]["rule"] == "race"


def test_fix_patches_the_text_and_writes_a_launch_that_stands_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("source.cl").write_text("another file of that name\n")
    monkeypatch.setenv("OCL_ICD_VENDORS", os.environ["CLROOF_BUILD"] + "/test/fake")
    monkeypatch.setenv("CLROOF_FAKE", "event-ns=50000 word=0.1f word-ns=-25000")
    source = "kernel void k(global float *restrict x) { x[get_local_id(0)] *= 0.1; }\n"
    data = np.arange(64, dtype=np.float32)
    best = clroof.fix(source, global_size=64, local_size=64, args={"x": data}, inexact=True,
                      write="mended", time_limit=300, budget=0.01).kernels[0]["fixes"][0]
    mended = source.replace("0.1", "0.1f")
    assert best["speedup"] == pytest.approx(2) and f"-{source}+{mended}" in best["patch"]
    launch = json.loads(Path("mended/launch.json").read_text())
    assert Path("mended", launch["args"]["x"]["file"]).read_bytes() == data.tobytes()
    assert Path("mended", launch["source"]).read_text() == mended


def sweep(data, **changes):
    return scale(clroof.sweep, SCALE.replace("3.0f", "F"), args={"a": data, "n": 1024}, top=0,
                 params={"F": np.arange(2, 6)}, where="F != 5", expect={"a": 3 * data}, jobs=1,
                 budget=0.05, **changes)


def test_a_sweep_checks_outputs_and_goes_on_after_an_interruption(tmp_path, monkeypatch):
    def stop(step):
        if step.startswith("configuration 2"):
            raise KeyboardInterrupt

    monkeypatch.setenv("CLROOF_CACHE", str(tmp_path))
    data = np.arange(1024, dtype=np.float32)
    pytest.raises(KeyboardInterrupt, sweep, data, progress=stop)
    expect_no_children()
    result = sweep(data)
    assert result["sweep"]["resumed"] >= 1
    assert {row["params"]["F"]: row["status"] for row in result.kernels} == {
        2: "wrong-output", 3: "ok", 4: "wrong-output"}


def test_other_data_make_another_sweep():
    ids = {scale(clroof.sweep, args={"a": np.full(1024, value, np.float32), "n": 1024}, top=0,
                 params={"F": [1]}, timing=False)["sweep"]["id"] for value in (1, 2)}
    assert len(ids) == 2


def test_roof_and_devices():
    listed = next(device for device in clroof.devices()["devices"]
                  if "Portable" in device["platform"])
    roof = clroof.roof(device=listed["index"])
    assert roof["device"]["name"] == listed["name"] and roof["roof"]["flops"]["fp32"] > 0


@pytest.mark.parametrize("kind, words, changes", [
    (clroof.CompileError, r"source\.cl:3", {"source": SCALE.replace("3.0f", "nothing")}),
    (clroof.BoundsError, "`a`", {"args": [np.ones(1000, np.float32), 1024]}),
    (clroof.InputError, "`target` sets the model", {"target": "h100", "model": "cpu"}),
    (clroof.NoDeviceError, "nonesuch", {"device": "nonesuch"}),
    (clroof.TimeoutError, "did not end", {"source": ENDLESS, "args": [np.zeros(1, np.int32)],
                                          "timeout": 0.05}),
    (clroof.InputError, 'args={"n": VALUE}', {"args": {}}),
    (clroof.InputError, "cannot read missing.cl", {"source": "missing.cl"}),
    (clroof.InputError, "not a `int`", {"source": 5}),
    (clroof.InputError, "NUL", {"source": SCALE + "\0"}),
    (clroof.InputError, "`timeout` must be above 0", {"timeout": -1}),
    (clroof.InputError, "`args` must be", {"args": np.ones(4)}),
])
def test_errors_are_exceptions(kind, words, changes):
    with pytest.raises(kind, match=words):
        scale(timing=False, **changes)


@pytest.mark.parametrize("function", [clroof.analyze, clroof.check, clroof.fix, clroof.sweep,
                                      clroof.roof])
def test_ctrl_c_ends_the_call_and_its_processes(function, tmp_path, monkeypatch):
    monkeypatch.setenv("CLROOF_CACHE", str(tmp_path))
    launch = {"source": ENDLESS, "global_size": 1, "args": [np.zeros(1, np.int32)]}
    extra = {"params": {"F": [1, 2]}} if function is clroof.sweep else {}
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.7, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        function(timeout=1e6, **({} if function is clroof.roof else launch), **extra)
    expect_no_children()
    assert list(tmp_path.glob("roof*.json")) == []


def test_the_structs_are_those_of_the_headers():
    structs = {"error": _library.Failure, "options": _library.Options, "style": _library.Style,
               "fix_options": _library.FixOptions, "sweep_options": _library.SweepOptions,
               "tolerance": _library.Tolerance, "field": _library.Field, "array": _library.Array}
    claims = [f"sizeof(clroof_{name}) == {ctypes.sizeof(struct)}"
              for name, struct in structs.items()]
    claims += [f"offsetof(clroof_{name}, {member}) == {getattr(struct, member).offset}"
               for name, struct in structs.items() for member, _ in struct._fields_
               if member != "reserved"]
    claims.append(f"CLROOF_SYSTEM == {max(clroof._errors.BY_STATUS)}")
    source = "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
    subprocess.run(["cc", "-fsyntax-only", f"-I{ROOT}/include", "-include", "clroof/clroof.h",
                    "-xc", "-"], input=source, text=True, check=True)
