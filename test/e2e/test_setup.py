"""Which LLVM a plain `meson setup` takes, among made-up ones."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from harness import ROOT, write

WHOLE = ["include/llvm-c/Core.h", "bin/clang", "include/clang-c/Index.h", "lib/libclang.so"]


@pytest.fixture
def folder(tmp_path):
    """Its `bin` has the system's programs, less every llvm-config."""
    (tmp_path / "bin").mkdir()
    for program in Path("/usr/bin").iterdir():
        if not program.name.startswith("llvm-config"):
            (tmp_path / "bin" / program.name).symlink_to(program)
    return tmp_path


def add_llvm(folder, name, version, parts):
    root = folder / f"llvm-{version}"
    for part in parts:
        write(root / part, "")
    write(folder / "bin" / name, f"""#!/bin/sh
case $1 in
--version) echo {version}.0.1 ;;
--includedir) echo {root}/include ;;
--libdir) echo {root}/lib ;;
--bindir) echo {root}/bin ;;
esac
""").chmod(0o755)


def configure(folder, *options):
    return subprocess.run(["meson", "setup", folder / "build", ROOT, "-Dtests=disabled", *options],
                          env={**os.environ, "PATH": str(folder / "bin")}, capture_output=True,
                          text=True, timeout=300)


def clang_of(folder):
    return re.search(r'CLANG_PATH "(.*)"', (folder / "build/src/config.h").read_text())[1]


def test_old_and_partial_llvms_are_passed_over(folder):
    add_llvm(folder, "llvm-config", 14, WHOLE)
    add_llvm(folder, "llvm-config-21", 21, WHOLE[1:])
    add_llvm(folder, "llvm-config-20", 20, WHOLE[:1])
    add_llvm(folder, "llvm-config-19", 19, WHOLE[:2])
    add_llvm(folder, "llvm-config-17", 17, WHOLE)
    add_llvm(folder, "llvm-config-15", 15, WHOLE)
    done = configure(folder)
    assert done.returncode == 0, done.stdout
    assert clang_of(folder) == str(folder / "llvm-17/bin/clang")


def test_going_without_llvm_must_be_asked_for(folder):
    add_llvm(folder, "llvm-config", 14, WHOLE)
    done = configure(folder)
    assert done.returncode != 0
    assert "no LLVM from 15 on" in done.stdout and "-Dllvm=none" in done.stdout
    assert configure(folder, "-Dllvm=none").returncode == 0
    assert clang_of(folder) == ""
