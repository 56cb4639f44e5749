"""The Python package over this build. test/wheel.sh installs it for real.

The cases in python/ run in a process of their own, since a library built with ASan needs its
runtime loaded first."""

import os
import re
import subprocess
import sys

import pytest

from harness import BUILD, ROOT

CASES = sorted((ROOT / "test/e2e/python").glob("cases_*.py"))


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    package = tmp_path_factory.mktemp("site") / "clroof"
    package.mkdir()
    for file in [*(ROOT / "python/clroof").glob("*.py"), BUILD / "clroof"]:
        (package / file.name).symlink_to(file)
    (package / "libclroof.so").symlink_to(BUILD / "libclroof.so.0")
    home = str(tmp_path_factory.mktemp("home"))
    settings = {**os.environ, "PYTHONPATH": str(package.parent), "CLROOF_BUILD": str(BUILD),
                "CLROOF_DEVICE": "portable", "PYOPENCL_CTX": "portable", "XDG_CACHE_HOME": home,
                "IPYTHONDIR": home, "JUPYTER_RUNTIME_DIR": home}
    needs = subprocess.check_output(["ldd", package / "libclroof.so"], text=True)
    if asan := re.search(r"libasan\S* => (\S+)", needs):
        # ASan looks for the C++ runtime only at the start, and Python frees little at the end.
        settings["LD_PRELOAD"] = f"{asan[1]} libstdc++.so.6"
        settings["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
    return settings


@pytest.mark.parametrize("cases", CASES, ids=lambda path: path.stem)
def test_the_package(cases, environment, cached_roof, tmp_path):
    command = [sys.executable, "-m", "pytest", "-q", "--noconftest", "--durations=5", "--tb=short",
               "-p", "no:cacheprovider", f"--basetemp={tmp_path}/cases", cases]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True,
                          timeout=900)
    print(done.stdout, done.stderr)
    assert done.returncode == 0 and "skipped" not in done.stdout


def test_the_wheel_gets_every_module():
    listed = re.findall(r"'clroof/(.+)',", (ROOT / "python/meson.build").read_text())
    assert listed == sorted(file.name for file in (ROOT / "python/clroof").glob("*.*"))
