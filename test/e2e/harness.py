"""Running the built program as a user would."""

import functools
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLROOF_BUILD", ROOT / "build")).resolve()
CALIBRATION = ROOT / "test" / "calibration"

# One kernel for many tests, so that PoCL's cache spares them its builds.
SCALE = "kernel void scale(global float *x) { x[get_global_id(0)] *= 3.0f; }\n"
ENDLESS = "kernel void endless(volatile global int *x) { while (x[0] != -1) x[1]++; }\n"


def clroof(*words, status=0, env=None, cwd=None, timeout=300):
    """Runs clroof on PoCL, unless `env` or `words` say otherwise, and checks its exit status."""
    done = subprocess.run(
        [str(BUILD / "clroof"), *map(str, words)],
        env={**os.environ, "CLROOF_DEVICE": "portable", **(env or {})},
        cwd=cwd, timeout=timeout, capture_output=True, text=True, errors="replace",
    )
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def result(*words, **settings):
    """The JSON result of a command."""
    return json.loads(clroof(words[0], "--json", *words[1:], **settings).stdout)


def write(path, contents):
    """Writes text, or anything else as JSON, and returns the path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(contents if isinstance(contents, str) else json.dumps(contents))
    return path


def fake(faults):
    """The `env` for the fake driver (test/fake/README.md). Its cache is a copy of the shared one,
    so that a roof measured with faults reaches no other test."""
    cache = tempfile.mkdtemp(dir=os.environ["CLROOF_TEST_SCRATCH"])
    if os.path.isdir(os.environ["CLROOF_CACHE"]):
        shutil.copytree(os.environ["CLROOF_CACHE"], cache, dirs_exist_ok=True)
    vendors = BUILD / "test" / "fake"
    device = {"CLROOF_DEVICE": "0"} if faults.startswith("as=") else {}
    return {"OCL_ICD_VENDORS": str(vendors), "CLROOF_FAKE": faults, "CLROOF_CACHE": cache, **device}


@functools.cache
def true_roof():
    """The option for an analysis under made-up times. A cached roof would not do: if the machine
    was busy then and is idle now, it is measured again, by a clock that never changes."""
    path = Path(os.environ["CLROOF_TEST_SCRATCH"]) / "roof.json"
    clroof("roof", "-o", path)
    return f"--roof={path}"
