"""How well the top of each ladder is tuned. Usage: labs.py [DEVICE]"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

BUILD = Path(os.environ.get("CLROOF_BUILD", Path(__file__).resolve().parents[2] / "build"))


def run(*words: str) -> Any:
    device = ["--device", sys.argv[1]] if len(sys.argv) > 1 else []
    command = [str(BUILD / "clroof"), "lab", *words, "--no-analysis", "--json", *device]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def best(report: Any, kind: str, key: str) -> float:
    steps = [kernel["step"] for kernel in report["kernels"]]
    return max((float(step[key]) for step in steps if step["kind"] == kind), default=float("nan"))


def show(what: str, found: float, wanted: float | None) -> bool:
    met = wanted is None or found >= wanted
    target = "" if wanted is None else f"{wanted:8.2f}  {'met' if met else 'MISSED'}"
    print(f"{what:34}{found:8.2f}{target}")
    return met


def main() -> int:
    reduce = run("reduce", "--step", "float/cascade,float/chunks")
    gpu = reduce["device"]["type"] == "gpu"
    size = "4096" if gpu else "1024"
    matmul = run("matmul", "--size", size, "--step", "float/vectors,float/panels,float/clblast")
    over_library = best(matmul, "kernel", "rate") / best(matmul, "library", "rate")
    rows = [
        (f"SGEMM {size} over CLBlast", over_library, 1.3 if gpu else None),
        (f"SGEMM {size} over the fp32 roof", best(matmul, "kernel", "share"), None if gpu else 0.5),
    ]
    for name, report, wanted in [
        ("reduce", reduce, 0.8),
        ("transpose", run("transpose", "--step", "wide"), 0.8),
        ("scan", run("scan", "--step", "multi-level"), 0.55),
    ]:
        share = best(report, "kernel", "rate") / report["roof"]["bandwidth"]["dram"]
        rows.append((f"{name} over the DRAM roof", share, wanted if gpu else None))
    print(f"{reduce['device']['name'][:33]:34}{'found':>8}{'target':>8}")
    return 0 if all([show(*row) for row in rows]) else 1


if __name__ == "__main__":
    sys.exit(main())
