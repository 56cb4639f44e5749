"""Time to an answer. Every command starts with nothing compiled.

`counting`, `demo` and `large` run on PoCL, each beside its peer: Oclgrind, an earlier release of
clroof, and the kernel's own build and run. `launches` analyses test/workloads, and the launches
that `clroof profile --save` has left under any further folders, on the default device. It saves
the results in FOLDER, for verdicts.py, units.py and findings.py to judge.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

from verdicts import CLROOF, DEMO, TESTS

MATMUL = TESTS / "calibration/matmul.cl"
POCL = {"CLROOF_DEVICE": "portable"}
LOADS = """kernel void loads(global const float *in, global float *out)
{
    size_t i = get_global_id(0), all = get_global_size(0);
    float sum = 0;
#pragma unroll
    for (int k = 0; k < 2000; k++)
        sum += in[k * all + i];
    out[i] = sum;
}
"""
ALONE = """import sys, numpy, pyopencl as cl
pocl = next(platform for platform in cl.get_platforms() if "Portable" in platform.name)
context = cl.Context(pocl.get_devices()[:1])
queue = cl.CommandQueue(context)
program = cl.Program(context, open(sys.argv[1]).read()).build()
buffer = lambda floats: cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * floats)
"""


def cold(command: list[Any], roof: bool = True, **settings: str) -> float:
    """Seconds for a command whose drivers have empty caches. Without `roof`, so has clroof."""
    with tempfile.TemporaryDirectory() as cache:
        names = ["POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR"]
        caches = dict.fromkeys(names + ([] if roof else ["CLROOF_CACHE", "XDG_CACHE_HOME"]), cache)
        start = time.monotonic()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL,
                       env={**os.environ, **caches, "PYOPENCL_NO_CACHE": "1", **settings})
        return time.monotonic() - start


def alone(source: Path, launch: str) -> float:
    """What the driver takes over the kernel itself, which no analysis can do without."""
    return cold([sys.executable, "-c", f"{ALONE}program.{launch}.wait()", source])


def show(label: str, seconds: float, remark: str = "") -> None:
    print(f"{label:44}{seconds:7.2f} s  {remark}", flush=True)


def tiled_simulation(folder: Path, n: int) -> Path:
    """clroof and Oclgrind read the same file."""
    launch = folder / "tiled.sim"
    matrix = f"<size={4 * n * n} float fill=0.5>\n"
    launch.write_text(f"{MATMUL}\ntiled\n{n} {n} 1\n16 16 1\n{matrix * 3}<size=4 int> {n}\n")
    return launch


def in_turn(commands: dict[str, Callable[[], float]]) -> None:
    """The median of five runs of each, set against the first's. One run says little on a shared
    host."""
    rounds = [[command() for command in commands.values()] for _ in range(5)]
    medians = [statistics.median(times) for times in zip(*rounds)]
    for i, (label, seconds) in enumerate(zip(commands, medians)):
        ratios = sorted(times[i] / times[0] for times in rounds)
        show(label, seconds, f"{seconds / medians[0]:.3g} of the first; rounds from "
                             f"{ratios[0]:.2g} to {ratios[-1]:.2g}" if i else "")


def counting(_: argparse.Namespace, scratch: Path) -> None:
    n = 256
    launch = tiled_simulation(scratch, n)
    call = f"tiled(queue, ({n}, {n}), (16, 16), *map(buffer, [{n * n}] * 3), numpy.int32({n}))"
    in_turn({
        f"oclgrind-kernel --inst-counts, n = {n}":
            lambda: cold(["oclgrind-kernel", "--inst-counts", launch]),
        "--no-timing": lambda: cold([CLROOF, "analyze", launch, "--no-timing", "-q"], True, **POCL),
        "the kernel, built and run by pyopencl": lambda: alone(MATMUL, call),
    })


def demo(options: argparse.Namespace, _: Path) -> None:
    words = ["analyze", MATMUL, *DEMO, "-q"]
    in_turn({
        "the demo and its roof, by the release":
            lambda: cold([options.release, *words], False, **POCL),
        "by this build": lambda: cold([CLROOF, *words], False, **POCL),
    })


def large(_: argparse.Namespace, scratch: Path) -> None:
    source = scratch / "loads.cl"
    source.write_text(LOADS)
    subprocess.run([CLROOF, "roof", "-q"], check=True, stdout=subprocess.DEVNULL,
                   env={**os.environ, **POCL})
    call = "loads(queue, (4096,), (64,), buffer(4096 * 2000), buffer(4096))"
    analyze = [CLROOF, "analyze", source, "--global", "4096", "--local", "64", "-q"]
    in_turn({
        "2,000 loads, built and run by pyopencl": lambda: alone(source, call),
        "--no-timing": lambda: cold([*analyze, "--no-timing"], True, **POCL),
        "timed": lambda: cold(analyze, True, **POCL),
    })


def launches(options: argparse.Namespace, _: Path) -> None:
    paths = {f"{path.parts[-3]}-{path.parts[-2]}": path for folder in options.saved
             for path in sorted(folder.glob("*/*/launch.json"))}
    paths.update({path.stem: path for path in sorted((TESTS / "workloads").glob("*.json"))})
    subprocess.run([CLROOF, "roof", "-q"], check=True, stdout=subprocess.DEVNULL)
    options.folder.mkdir(parents=True, exist_ok=True)
    times = []
    for name, path in paths.items():
        saved = options.folder / f"{name}.json"
        try:
            times.append(cold([CLROOF, "analyze", path, "--margin=65536", "-q", "-o", saved]))
        except subprocess.CalledProcessError:
            print(f"{name:44}failed", flush=True)
            continue
        saved.write_text(json.dumps({**json.loads(saved.read_text()), "wall_s": times[-1]}))
        show(name, times[-1])
    show("the median", statistics.median(times))
    quick = sum(seconds <= 4 for seconds in times)
    show("the longest", max(times), f"{quick} of {len(paths)} within 4 s: {quick / len(paths):.1%}")


def main() -> None:
    parts = {part.__name__: part for part in (counting, demo, large, launches)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--release", type=Path, help="demo: the earlier release's program")
    parser.add_argument("--folder", type=Path, help="launches: where the results go")
    parser.add_argument("--saved", type=Path, action="append", default=[],
                        help="launches: holds PROGRAM/KERNEL/launch.json")
    options = parser.parse_args()
    for part, needed in ("demo", "release"), ("launches", "folder"):
        if part in options.parts and not getattr(options, needed):
            parser.error(f"{part} needs --{needed}")
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts:
            parts[part](options, Path(scratch))


if __name__ == "__main__":
    main()
