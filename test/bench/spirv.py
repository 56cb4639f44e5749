"""Whether the calibration kernels, compiled to SPIR-V by Debian's clang-15 and llvm-spirv-15, give
the FLOPs, bytes and conflicts of their sources. Nothing is timed.

It runs on $CLROOF_DEVICE. With --modules it can compile on one machine and compare on another.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLROOF_BUILD", ROOT / "build")).resolve()
WORK = ["fp32", "fp64", "global_load_bytes", "global_store_bytes", "local_load_bytes",
        "local_store_bytes", "footprint_bytes"]
ACCESS = ["global_load_sectors", "global_store_sectors", "local_load_conflicts",
          "local_store_conflicts"]


def compile_spirv(source: Path, module: Path, *options: str) -> Path:
    """The translator cannot take what the loop vectoriser writes."""
    bitcode = module.with_suffix(".bc")
    subprocess.run(["clang-15", "-c", "-target", "spir64", "-emit-llvm", "-cl-kernel-arg-info",
                    "-Xclang", "-no-opaque-pointers", *options, "-fno-vectorize", source, "-o",
                    bitcode], check=True)
    subprocess.run(["llvm-spirv-15", "--spirv-ext=+all", bitcode, "-o", module], check=True)
    return module


def write_pair(launch: dict[str, Any], home: Path, stem: Path, level: str) -> list[Path]:
    """Launch files for the source of a launch from the folder `home`, and for its SPIR-V."""
    source, module = home / launch["source"], stem.with_suffix(".spv")
    if not module.exists():
        compile_spirv(source, module, level, *launch.get("options", "").split())
    paths = [stem.with_suffix(".cl.json"), stem.with_suffix(".spv.json")]
    paths[0].write_text(json.dumps({**launch, "source": str(source)}))
    paths[1].write_text(json.dumps({**launch, "source": str(module), "options": ""}))
    return paths


def figures(kernel: dict[str, Any]) -> dict[str, Any]:
    return {**{key: (kernel.get("work") or {}).get(key) for key in WORK},
            **{key: (kernel.get("access") or {}).get(key) for key in ACCESS},
            "control": kernel.get("variants", {}).get("control", {}).get("matches"),
            "error": kernel.get("error")}


def is_alike(name: str, pair: list[Path]) -> bool:
    done = subprocess.run([BUILD / "clroof", "analyze", "--json", "--no-timing", "-q", "--model",
                           "nvidia", *pair], stdout=subprocess.PIPE)
    source, module = map(figures, json.loads(done.stdout)["kernels"])
    differences = [f"{key} {module[key]} for {source[key]}"
                   for key in source if module[key] != source[key] or source["fp32"] is None]
    print(f"{name:22} {'; '.join(differences) or 'alike'}", flush=True)
    return not differences


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("launches", type=Path, nargs="*", help="default: test/calibration")
    parser.add_argument("-O", default="2", help="clang's level of optimisation")
    parser.add_argument("--modules", type=Path, help="a folder that keeps the compiled modules")
    parser.add_argument("--compile-only", action="store_true")
    given = parser.parse_args()
    launches = given.launches or sorted((ROOT / "test" / "calibration").glob("*.json"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.modules or Path(scratch)).resolve()
        pairs = {path.stem: write_pair(json.loads(path.read_text()), path.resolve().parent,
                                       folder / path.stem, f"-O{given.O}") for path in launches}
        if given.compile_only:
            return 0
        alike = sum(is_alike(name, pair) for name, pair in pairs.items())
    print(f"{alike} of {len(pairs)} launches are alike in every figure")
    return alike != len(pairs)


if __name__ == "__main__":
    sys.exit(main())
