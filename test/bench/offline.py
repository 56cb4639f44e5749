"""The variants under AMD's and Intel's compilers, which need no GPU.

Each launch is analysed under the fake driver's personality for the target, which gives the kernel
the width that the real compiler does. The target's compiler then builds every variant that was
emitted. All must build and have the kernel's lanes, and one of the two controls, between which an
analysis chooses, must have its registers within 10%. Intel's compiler tells only the size of the
register file, so a kernel's spills count as registers.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from resources import REPORTS, TARGETS
from verdicts import CLROOF, TESTS

PERSONALITIES = {"amdgpu": "rocm-rdna3", "ocloc": "intel-arc"}
CONTROLS = "control", "control-plain"


class Code(NamedTuple):
    registers: float
    lanes: float


def compiled(target: Any, source: Path, options: str, kernel: str) -> Code | None:
    with tempfile.TemporaryDirectory() as folder:
        try:
            registers, spill_bytes, lanes = REPORTS[target["compiler"]](
                target, source, options, Path(folder), kernel)
        except subprocess.CalledProcessError:
            return None
    width = target["residency"]["register_width"] / lanes if target["compiler"] == "ocloc" else 4
    return Code(registers + spill_bytes / width, lanes)


def emit(path: Path, launch: Any, target: Any, lanes: float, folder: Path) -> None:
    """The variants do not depend on the range, so one group is run."""
    group = ",".join(map(str, launch["local"]))
    fake = {"OCL_ICD_VENDORS": str(CLROOF.parent / "test" / "fake"), "CLROOF_DEVICE": "0",
            "CLROOF_FAKE": f"as={PERSONALITIES[target['compiler']]} lanes={lanes:.0f} reset-ms=1e9",
            "CLROOF_OCLOC": "/missing", "CLROOF_ROCM_LIBS": "/missing"}
    subprocess.run([CLROOF, "analyze", path, "--global", group, "--no-timing", "--quiet", "--emit",
                    folder], env={**os.environ, **fake}, check=True, stdout=subprocess.DEVNULL)


def judge(path: Path, target: Any, only: list[str] | None) -> dict[str, bool]:
    """Empty if the compiler refuses the kernel itself, as one without doubles may."""
    launch = json.loads(path.read_text())
    options, kernel = launch.get("options", ""), launch["kernel"]
    own = compiled(target, path.parent / launch["source"], options, kernel)
    if not own:
        print(f"{path.stem:24}{target['name']:9}the kernel does not build", flush=True)
        return {}
    with tempfile.TemporaryDirectory() as folder:
        emit(path, launch, target, own.lanes, Path(folder))
        files = {file.suffixes[-2][1:]: file for file in sorted(Path(folder).iterdir())}
        codes = {name: compiled(target, file, options, kernel) for name, file in files.items()
                 if not only or name in only}
    controls = [code.registers if code else 0 for code in map(codes.get, CONTROLS)]
    near = [abs(registers - own.registers) <= 0.1 * own.registers for registers in controls]
    wrong = [name for name, code in codes.items() if not code or code.lanes != own.lanes]
    print(f"{path.stem:24}{target['name']:9}{own.lanes:3.0f} lanes {own.registers:4.0f} registers;"
          f" controls {controls[0]:4.0f} {controls[1]:4.0f}; {len(codes)} variants",
          *wrong, "" if any(near) and not wrong else "WRONG", flush=True)
    return {"variants build": all(codes.values()), "with the kernel's lanes": not wrong,
            "a control's registers within 10%": any(near)}


def distinct_launches() -> list[Path]:
    kernels: dict[str, Path] = {}
    for path in sorted([*TESTS.glob("calibration/*.json"), *TESTS.glob("workloads/*.json")]):
        launch = json.loads(path.read_text())
        kernels.setdefault(str([launch.get(key) for key in ("source", "kernel", "options")]), path)
    return list(kernels.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("launch", type=Path, nargs="*", help="default: calibration and workloads")
    parser.add_argument("--target", action="append", help="default: gfx1100 and dg2")
    parser.add_argument("--variant", action="append", help="build only these and the controls")
    options = parser.parse_args()
    only = options.variant and [*options.variant, *CONTROLS]
    targets = [each for each in TARGETS if each["name"] in (options.target or ["gfx1100", "dg2"])]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = {target["name"]: [pool.submit(judge, path.resolve(), target, only)
                                 for path in options.launch or distinct_launches()]
                for target in targets}
    passed = bool(jobs)
    for name, own in jobs.items():
        outcomes = [job.result() for job in own if job.result()]
        for key in outcomes[0] if outcomes else []:
            print(f"{name}: {key} in {sum(each[key] for each in outcomes)} of {len(outcomes)}")
        passed = passed and bool(outcomes) and all(all(each.values()) for each in outcomes)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
