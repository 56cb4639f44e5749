"""Ctrl-C keeps the launches and steps that had ended."""

import json
import os
import pty
import signal
import subprocess

import pytest

from harness import BUILD, ENDLESS, SCALE, clroof, write


def interrupted(*words, at, blow=signal.SIGINT):
    """What clroof prints if it is told to end once its terminal shows the step `at`."""
    screen, terminal = pty.openpty()
    # A shell's background jobs inherit SIGINT as ignored.
    with subprocess.Popen([BUILD / "clroof", *words], stdout=subprocess.PIPE, stderr=terminal,
                          env={**os.environ, "CLROOF_DEVICE": "portable", "TERM": "xterm"},
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                          text=True) as run, open(screen, "rb", buffering=0) as progress:
        os.close(terminal)
        shown = b""
        try:
            while at.encode() not in shown:
                shown += progress.read(4096)
        finally:
            run.send_signal(blow)
        printed = run.communicate(timeout=60)[0]
    assert run.returncode == -blow
    return printed


@pytest.fixture
def launches(tmp_path):
    """One that ends, and one that never does."""
    write(tmp_path / "scale.cl", SCALE)
    write(tmp_path / "endless.cl", ENDLESS)
    return [write(tmp_path / f"{name}.json", {"source": f"{name}.cl", "kernel": name,
                                              "global": [4096], "local": [64],
                                              "args": {"x": {"count": 4096, "fill": 0}}})
            for name in ("scale", "endless")]


@pytest.mark.parametrize("words, blow", [(["analyze", "--no-timing"], signal.SIGINT),
                                         (["check"], signal.SIGTERM)])
def test_launches_that_ended_are_reported_and_saved(launches, tmp_path, words, blow):
    saved = tmp_path / "result.json"
    printed = interrupted(*words, *launches, launches[0], "-o", saved, at="endless.cl", blow=blow)
    found = json.loads(saved.read_text())
    first, *others = found["kernels"]
    assert first["status"] == "ok" and "scale" in printed and "cancelled" in printed
    assert [(kernel["status"], kernel["error"]) for kernel in others] == [
        ("runtime", "the run was cancelled")] * 2
    if "check" in words:
        assert first["passed"] and not found["check"]["passed"]


def test_an_earlier_result_stays_if_no_launch_had_ended(launches, tmp_path):
    saved = write(tmp_path / "result.json", "earlier")
    assert not interrupted("analyze", "--no-timing", *launches[::-1], "-o", saved, at="endless.cl")
    assert saved.read_text() == "earlier"


def test_a_labs_remaining_steps_are_skipped(tmp_path):
    clroof("lab", "transpose", "--export", tmp_path)
    source = tmp_path / "transpose" / "transpose.cl"
    source.write_text(source.read_text().replace(
        "out[x * n + y + i] =", "while (n) *(volatile global float *)out ="))
    found = json.loads(interrupted("lab", "transpose", "--from", tmp_path, "--json", "--no-timing",
                                   "--no-analysis", "--step=copy,naive,padded", at=": naive"))
    assert [(step["name"], step["status"]) for step in found["kernels"]] == [("copy", "ok")]
    assert found["lab"]["skipped"] == [{"name": name, "reason": "the run was cancelled"}
                                       for name in ("naive", "padded")]
