"""Sets clroof's ceilings beside those of clpeak and likwid-bench on the same device.

Usage: roof.py [--device DEVICE] [--rounds N] [--peers clpeak,likwid]
likwid-bench is the peer for a CPU only. Rounds alternate between the programs, and each keeps its
best figure, so that a passing disturbance falls on both alike.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

BUILD = Path(os.environ.get("CLROOF_BUILD", Path(__file__).resolve().parents[2] / "build"))

Figures = dict[str, float]

# The start of a heading or a line in clpeak's output, and the figure of the roof that matches it.
CLPEAK = {
    "Global memory bandwidth": "bandwidth.dram",
    "Half-precision compute": "flops.fp16",
    "Single-precision compute": "flops.fp32",
    "Double-precision compute": "flops.fp64",
    "Integer compute": "int_ops.int32",
    "enqueueWriteBuffer": "transfers.pageable.to_device.rate",
    "enqueueReadBuffer": "transfers.pageable.from_device.rate",
    "enqueueMapBuffer": "transfers.map.from_device.rate",
    "enqueueUnmap": "transfers.map.to_device.rate",
    "Kernel launch latency": "launch.queued_s",
}


def run(*words: object) -> tuple[str, float]:
    start = time.monotonic()
    done = subprocess.run([str(word) for word in words], stdout=subprocess.PIPE, text=True,
                          stderr=subprocess.DEVNULL, check=True)
    return done.stdout, time.monotonic() - start


def roof(device: list[str], *flags: str) -> tuple[Any, float]:
    text, seconds = run(BUILD / "clroof", "roof", "--fresh", "--json", *device, *flags)
    return json.loads(text), seconds


def figure(result: Any, path: str) -> float | None:
    value = result["roof"]
    for key in path.split("."):
        value = (value or {}).get(key)
    return None if value is None else float(value)


def keep_best(best: Figures, path: str, value: float | None) -> None:
    if value is not None:
        best[path] = (min if path.endswith("_s") else max)(best.get(path, value), value)


def clpeak_place(name: str) -> list[str]:
    """clpeak takes a device by number, and names its device before it starts."""
    for platform in range(8):
        for device in range(8):
            place = ["-p", str(platform), "-d", str(device)]
            with subprocess.Popen(["clpeak", *place], stdout=subprocess.PIPE, text=True,
                                  stderr=subprocess.DEVNULL) as peer:
                line = next((line for line in peer.stdout or [] if "Device:" in line), "")
                peer.kill()
            if name in line:
                return place
            if not line:
                break
    raise SystemExit(f"clpeak does not see {name}")


def clpeak(place: list[str], best: Figures) -> float:
    text, seconds = run("clpeak", *place)
    path = None
    for line in map(str.strip, text.splitlines()):
        if not re.match(r"(float|double|half|int)\d* ", line):
            path = next((path for start, path in CLPEAK.items() if line.startswith(start)), None)
        number = re.search(r": ([\d.]+)( us)?$", line)
        if path and number:
            keep_best(best, path, float(number[1]) * (1e-6 if number[2] else 1e9))
    return seconds


def likwid(threads: int, dram_bytes: int, best: Figures) -> None:
    flags = Path("/proc/cpuinfo").read_text().split()
    unit = "avx512" if "avx512f" in flags else "avx"
    small, large = (f"{16 * threads}kB", 2000000), (f"{dram_bytes // 1000000}MB", 10)
    tests = [(f"peakflops_sp_{unit}_fma", small, "flops.fp32"),
             (f"peakflops_{unit}_fma", small, "flops.fp64")]
    tests += [(f"{name}_{unit}", large, "bandwidth.dram")
              for name in ("load", "copy", "stream", "update")]
    for test, (size, turns), path in tests:
        text, _ = run("likwid-bench", "-t", test, "-W", f"N:{size}:{threads}", "-i", turns)
        label = "MFlops/s" if path.startswith("flops") else "MByte/s"
        keep_best(best, path, float(text.split(f"{label}:")[1].split()[0]) * 1e6)


def show(name: str, ours: Figures, theirs: Figures) -> None:
    print(f"\n{'':38}{'clroof':>10}{name:>14}{'ratio':>8}")
    for path, value in theirs.items():
        if path in ours and value > 0:
            print(f"{path:38}{ours[path]:10.3g}{value:14.3g}{ours[path] / value:8.1%}")


def show_structure(result: Any) -> None:
    print("\ncaches, bytes:", *(cache["bytes"] for cache in result["roof"]["caches"]))
    if result["device"]["type"] == "cpu":
        print("lscpu, bytes: ", *(cache["all-size"] for cache in
                                  json.loads(run("lscpu", "-C", "-J", "-B")[0])["caches"]
                                  if cache["type"] != "Instruction"))
    for key in ("granule_bytes", "banks", "lanes"):
        print(f"{key}: {result['roof']['geometry'][key]}")


def compare(device: list[str], rounds: int, peers: list[str]) -> None:
    ours: Figures = {}
    by_clpeak: Figures = {}
    by_likwid: Figures = {}
    for _ in range(rounds):
        results = [roof(device)] + ([roof(device, "--full")] if "clpeak" in peers else [])
        for result, _ in results:
            for path in CLPEAK.values():
                keep_best(ours, path, figure(result, path))
        facts = result["device"]
        if "likwid" in peers and facts["type"] == "cpu":
            likwid(facts["compute_units"], int(result["roof"]["dram"]["bytes"]), by_likwid)
        print(f"{facts['name']}: clroof roof {results[0][1]:.1f} s", end="", flush=True)
        if "clpeak" in peers:
            print(f", --full {results[1][1]:.1f} s", end="", flush=True)
            print(f", clpeak {clpeak(clpeak_place(facts['name']), by_clpeak):.1f} s", end="")
        print()
    for name, theirs in (("clpeak", by_clpeak), ("likwid-bench", by_likwid)):
        if theirs:
            show(name, ours, theirs)
    show_structure(result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--peers", default="clpeak,likwid")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CLROOF_CACHE"] = cache
        compare(["--device", options.device] if options.device else [], max(1, options.rounds),
                options.peers.split(","))


if __name__ == "__main__":
    main()
