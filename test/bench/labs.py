"""How well the top of each ladder is tuned. Usage: labs.py [DEVICE]

On an NVIDIA GPU it also times cuBLAS and cuSOLVER, which needs CuPy."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import vendor

BUILD = Path(os.environ.get("CLROOF_BUILD", Path(__file__).resolve().parents[2] / "build"))

Row = tuple[str, float, float | None]


def run(*words: str) -> Any:
    device = ["--device", sys.argv[1]] if len(sys.argv) > 1 else []
    command = [str(BUILD / "clroof"), "lab", *words, "--no-analysis", "--json", "-q", *device]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def best(report: Any, kind: str, key: str) -> float:
    steps = [kernel["step"] for kernel in report["kernels"]]
    return max((float(step[key]) for step in steps if step["kind"] == kind), default=float("nan"))


def over_dram(report: Any, wanted: float | None) -> Row:
    rate = best(report, "kernel", "rate")
    what = f"{report['lab']['name']}, {rate / 1e9:.1f} GB/s, over the DRAM roof"
    return what, rate / report["roof"]["bandwidth"]["dram"], wanted


def cpu_rows(reduce: Any) -> list[Row]:
    """The arrays are larger than any CPU's caches."""
    matmul = run("matmul", "--size", "1024", "--step", "float/panels")
    return [
        ("SGEMM 1024 over the fp32 roof", best(matmul, "kernel", "share"), 0.5),
        over_dram(reduce, None),
        over_dram(run("transpose", "--size", "12000", "--step", "lines", "--budget", "2"), 0.5),
        over_dram(run("scan", "--size", "128M", "--step", "chunks", "--budget", "2"), 0.5),
    ]


def gpu_rows(reduce: Any) -> list[Row]:
    matmul = run("matmul", "--size", "4096", "--step", "float/vectors,pipelined,float/clblast")
    rate = best(matmul, "kernel", "rate")
    rows = [
        ("SGEMM 4096 over CLBlast", rate / best(matmul, "library", "rate"), 1.3),
        over_dram(reduce, 0.8),
        over_dram(run("transpose", "--step", "wide"), 0.8),
        over_dram(run("scan", "--step", "multi-level"), 0.55),
    ]
    if "NVIDIA" not in reduce["device"]["vendor"]:
        return rows
    theirs = 2 * 4096**3 / vendor.product_seconds(4096)
    rows.append((f"SGEMM, {rate / 1e12:.1f} TFLOP/s, over cuBLAS's {theirs / 1e12:.1f}",
                 rate / theirs, 0.92))
    for name, wanted in [("cholesky", 0.75), ("lu", 0.7), ("qr", 0.9)]:
        report = run("factor", "--size", "8192", "--step", f"{name}-ahead")
        ours, theirs = report["kernels"][0]["time"]["median_s"], vendor.factor_seconds(name, 8192)
        rows.append((f"{name}, {ours * 1e3:.1f} ms, over cuSOLVER's {theirs * 1e3:.1f}",
                     theirs / ours, wanted))
    return rows


def show(what: str, found: float, wanted: float | None) -> bool:
    """A figure is NAN where its peer is not installed."""
    met = wanted is None or found >= wanted
    target = "" if wanted is None else f"{wanted:8.2f}  {'met' if met else 'MISSED'}"
    print(f"{what:48}{found:8.3f}{target}")
    return met


def main() -> int:
    with tempfile.TemporaryDirectory() as cache:
        # The roof is measured in this run.
        os.environ["CLROOF_CACHE"] = cache
        reduce = run("reduce", "--size", "128M", "--step", "float/cascade,float/chunks")
        rows = gpu_rows(reduce) if reduce["device"]["type"] == "gpu" else cpu_rows(reduce)
    print(f"{reduce['device']['name'][:47]:48}{'found':>8}{'target':>8}")
    return 0 if all([show(*row) for row in rows]) else 1


if __name__ == "__main__":
    sys.exit(main())
