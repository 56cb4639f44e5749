#!/usr/bin/env python3
"""Whether each kernel of a SYCL program is analysed, with a control that matches.

With a PROGRAM, it is profiled and its launches are saved in FOLDER. Without, the launches in FOLDER
are analysed on $CLROOF_DEVICE. The exit status is 1 if any kernel fails."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
CLROOF = Path(os.environ.get("CLROOF_BUILD", ROOT / "build")).resolve() / "clroof"

Kernel = dict[str, Any]


def kernels_of(*words: object) -> list[Kernel]:
    done = subprocess.run([str(CLROOF), *map(str, words)], capture_output=True, text=True)
    if not done.stdout:
        return [{"name": words[-1], "error": done.stderr.strip()}]
    found = json.loads(done.stdout)
    return [{**kernel, "device": found["device"]["name"]} for kernel in found["kernels"]]


def judge(kernel: Kernel, expected: dict[str, str]) -> bool:
    """Prints the kernel's row."""
    work = kernel.get("work") or {}
    flops = sum(work.get(key) or 0 for key in ("fp16", "fp32", "fp64"))
    matches = ((kernel.get("variants") or {}).get("control") or {}).get("matches")
    good = bool(matches) and flops == int(expected.get(kernel["name"], flops))
    reason = kernel.get("error") or (kernel.get("profile") or {}).get("reason") or kernel["notes"]
    print(f"{'ok' if good else 'FAILED':6} {kernel['name']:32} {flops:10} FLOPs "
          f"{work.get('global_load_bytes')} B loaded, {work.get('global_store_bytes')} B stored, "
          f"{(kernel.get('verdict') or {}).get('limiter')} on {kernel.get('device')}"
          f"{'' if good else f': {reason}'}", flush=True)
    return good


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flops", action="append", default=[], metavar="KERNEL=COUNT")
    parser.add_argument("--kernels", type=int, default=1, help="how many there must be at least")
    parser.add_argument("--no-timing", action="store_true")
    parser.add_argument("folder", type=Path)
    parser.add_argument("program", nargs=argparse.REMAINDER)
    given = parser.parse_args()
    options = ["--json", "--quiet", *["--no-timing"] * given.no_timing]
    commands = [["profile", *options, "--top", 100, "--save", given.folder, "--", *given.program]]
    if not given.program:
        commands = [["analyze", *options, path]
                    for path in sorted(given.folder.rglob("launch.json"))]
    expected = dict(word.split("=") for word in given.flops)
    good = [judge(kernel, expected) for command in commands for kernel in kernels_of(*command)]
    print(f"{sum(good)} of {len(good)} kernels")
    return 0 if all(good) and len(good) >= given.kernels else 1


if __name__ == "__main__":
    sys.exit(main())
