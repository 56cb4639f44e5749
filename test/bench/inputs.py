"""Time and memory for each kind of input at a usual size and at ten times that, and how soon
inputs past a limit are refused. The kernel is tiny, so reading and filling is most of the work.

Usage: inputs.py [CASE...]
"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

BUILD = Path(os.environ.get("CLROOF_BUILD", Path(__file__).resolve().parents[2] / "build"))
KERNEL = "kernel void k(global const float *a, global float *b) { *b = *a; }\n"
FLOATS = 1 << 23
LISTED = 200_000

Case = Callable[[Path, int], Path]


def launch(folder: Path, argument: object, source: str = KERNEL) -> Path:
    (folder / "k.cl").write_text(source)
    path = folder / "launch.json"
    path.write_text(json.dumps({"source": "k.cl", "global": 1, "args": {"a": argument, "b": 1}}))
    return path


def array(descr: str, fortran: bool) -> Case:
    def make(folder: Path, scale: int) -> Path:
        shape = (scale * FLOATS // 4096, 4096)
        header = repr({"descr": descr, "fortran_order": fortran, "shape": shape}).ljust(117) + "\n"
        with open(folder / "a.npy", "wb") as file:
            file.write(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode())
            for _ in range(shape[0]):
                file.write(b"\x3f" * (shape[1] * int(descr[2])))
        return launch(folder, "a.npy")
    return make


def simulation(folder: Path, scale: int) -> Path:
    count = scale * LISTED
    (folder / "k.cl").write_text(KERNEL)
    path = folder / "launch.sim"
    path.write_text(f"k.cl k 1 1 1 1 1 1 <size={4 * count}> {'0.125 ' * count} <size=4 fill=0>")
    return path


def headers(folder: Path, scale: int) -> Path:
    count = 50 * scale
    for number in range(count):
        macros = "".join(f"#define M{number}_{line} {line} /* unused */\n" for line in range(400))
        (folder / f"{number}.h").write_text(f'#pragma once\n#include "0.h"\n{macros}')
    return launch(folder, 1, "".join(f'#include "{n}.h"\n' for n in range(count)) + KERNEL)


def oversized(folder: Path, scale: int) -> Path:
    path = folder / "launch.json"
    with open(path, "wb") as file:
        file.truncate(scale << 30)
    return path


CASES: dict[str, Case] = {
    "baseline": lambda folder, scale: launch(folder, 1),
    "random": lambda folder, scale: launch(folder, scale * FLOATS),
    "expression": lambda folder, scale: launch(
        folder, {"count": scale * FLOATS, "fill": "(i * 1664525 + 1013904223) % 1000003"}),
    "npy": array("<f4", fortran=False),
    "npy-swapped-double": array(">f8", fortran=False),
    "npy-fortran": array("<f4", fortran=True),
    "listed": lambda folder, scale: launch(folder, [0.125] * (scale * LISTED)),
    "sim": simulation,
    "headers": headers,
}
REFUSED: dict[str, Case] = {
    "huge-file": oversized,
    "huge-buffer": lambda folder, scale: launch(folder, scale << 40),
    "deep-expression": lambda folder, scale: launch(folder, "(" * 1000 * scale),
}


def measure(case: Case, scale: int, status: int) -> str:
    """Input size, wall time, and the peak of the largest process, which holds a CPU's buffers."""
    with tempfile.TemporaryDirectory() as name:
        path = case(Path(name), scale)
        size = sum(file.stat().st_size for file in Path(name).iterdir())
        start = time.monotonic()
        child = subprocess.Popen([BUILD / "clroof", "analyze", path, "--no-timing", "-q"],
                                 stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        said = child.stderr.read() if child.stderr else ""
        _, ending, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(ending)
        seconds = time.monotonic() - start
    if child.returncode != status:
        sys.exit(f"exit status {child.returncode}, not {status}: {said}")
    return f"{size / 1e6:9.1f} {seconds:7.2f} {usage.ru_maxrss * 1024 / 1e6:8.0f}"


def main() -> None:
    measure(CASES["baseline"], 1, 0)  # fills the driver's cache
    print(f"generated buffers hold {4 * FLOATS / 1e6:.0f} MB at the usual size")
    print(f"{'':20}{'usual':>26}{'ten times':>27}")
    print(f"{'':20}" + " ".join(2 * [f"{'files MB':>9} {'s':>7} {'peak MB':>8}"]))
    for name in sys.argv[1:] or [*CASES, *REFUSED]:
        case, status = (CASES[name], 0) if name in CASES else (REFUSED[name], 2)
        print(f"{name:20}{measure(case, 1, status)} {measure(case, 10, status)}", flush=True)


if __name__ == "__main__":
    main()
