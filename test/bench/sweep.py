"""A timing-only sweep against Kernel Tuner on one space, with cold compiler caches.

$KERNEL_TUNER_PYTHON names a Python that has kernel_tuner and pyopencl. Both tools use the first
device, and check every output. Target: two thirds of Kernel Tuner's wall time, and winners that
tie when clroof times them together. With --apart the source also names the group size, so that no
two configurations share a build.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
CLROOF = Path(os.environ.get("CLROOF_BUILD", HERE.parents[1] / "build")) / "clroof"
SIZE = 256
SPACE = {"block_size_x": [2, 4, 8, 16, 32], "block_size_y": [1, 4], "ROWS": [1, 2, 4, 8, 16]}

KERNEL_TUNER = """
import json, sys
import kernel_tuner, numpy
source, n, space = sys.argv[1], int(sys.argv[2]), json.loads(sys.argv[3])
a, b = numpy.random.rand(2, n, n).astype("float32")
rows, _ = kernel_tuner.tune_kernel(
    "product", source, (n, n), [a, b, numpy.zeros_like(a), numpy.int32(n)], space, lang="OpenCL",
    grid_div_y=["block_size_y", "ROWS"], answer=[None, None, a @ b, None], atol=1e-2, quiet=True)
best = min(rows, key=lambda row: row["time"])
print(json.dumps({"count": len(rows), "best": {name: best[name] for name in space}}))
"""


def run_cold(command: list[str]) -> tuple[float, Any]:
    """The wall time and the JSON output of a command."""
    with tempfile.TemporaryDirectory() as cache:
        names = ("POCL_CACHE_DIR", "XDG_CACHE_HOME", "CLROOF_CACHE", "CUDA_CACHE_PATH")
        env = {**os.environ, **{name: cache for name in names}}
        start = time.monotonic()
        done = subprocess.run(command, env=env, cwd=cache, check=True, stdout=subprocess.PIPE)
        return time.monotonic() - start, json.loads(done.stdout)


def sweep(source: Path, *more: str) -> tuple[float, Any]:
    words = [str(CLROOF.resolve()), "sweep", str(source), "--device", "0", "--json",
             "-q", "--timing-only", "--global", "n,n/ROWS", "--local", "block_size_x,block_size_y"]
    for argument in (f"n={SIZE}", "a=n*n", "b=n*n", "c=n*n"):
        words += ["--arg", argument]
    for name, values in SPACE.items():
        words += ["--param", f"{name}={','.join(map(str, values))}"]
    return run_cold([*words, *more])


def race(source: Path) -> int:
    python = os.environ.get("KERNEL_TUNER_PYTHON", sys.executable)
    theirs_s, theirs = run_cold(
        [python, "-c", KERNEL_TUNER, str(source), str(SIZE), json.dumps(SPACE)])
    ours_s, ours = sweep(source)
    best = next(row["params"] for row in ours["kernels"] if row["rank"] == "best")
    print(f"Kernel Tuner {theirs_s:6.1f} s  {theirs['count']} configurations  {theirs['best']}")
    print(f"clroof       {ours_s:6.1f} s  {len(ours['kernels'])} configurations  {best}")
    print(f"ratio        {ours_s / theirs_s:6.2f}    target 0.67", flush=True)

    either = " || ".join(" && ".join(f"{name} == {value}" for name, value in winner.items())
                         for winner in (best, theirs["best"]))
    rows = sweep(source, "--where", either)[1]["kernels"]
    for row in rows:
        print(f"{row['rank']:12} {row['time']['median_s'] * 1e3:6.2f} ms {row['params']}")
    holds = next(row["rank"] for row in rows if row["params"] == best) != "slower"
    return 0 if holds and ours_s <= theirs_s * 2 / 3 else 1


def main() -> int:
    text = (HERE / "sweep.cl").read_text()
    if "--apart" in sys.argv:
        text = "__attribute__((reqd_work_group_size(block_size_x, block_size_y, 1)))\n" + text
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "product.cl"
        source.write_text(text)
        return race(source)


if __name__ == "__main__":
    sys.exit(main())
