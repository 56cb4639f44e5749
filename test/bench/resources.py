"""Registers, spills and lanes, against the compilers' own reports and the hardware's counters.

`compilers` analyses the workloads for each AMD and Intel target, and then runs that target's
compiler on the bare source, without the options by which clroof gets lines and dumps.
`workloads FOLDER` judges results that `verdicts.py launches FOLDER` saved on an H100, or with
`--target h100`.
"""

import argparse
import glob
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from verdicts import CLROOF, TESTS

WORKLOADS = TESTS / "workloads"
TARGETS = [json.loads(path.read_text()) for path in sorted(TESTS.parent.glob("cl/targets/*.json"))]
RULES = {"few-items", "low-occupancy", "private-array", "register-spill"}
KEYS = "registers", "spill_bytes", "lanes"


def output_of(command: list[Any], folder: Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True).stdout


def figure(pattern: str, text: str) -> int:
    found = re.search(pattern, text)
    return int(found[1]) if found else 0


def amd_report(target: Any, source: Path, options: str, folder: Path,
               kernel: str = r"\w+") -> list[float]:
    chip = target["compiler_arch"][3:]
    clang = [os.environ.get("CLROOF_TARGET_CLANG", "clang-19"), "-target", "amdgcn-amd-amdhsa"]
    libraries = os.environ.get("CLROOF_ROCM_LIBS", "/usr/lib/*/amdgcn/bitcode")
    for library in glob.glob(f"{libraries}/*"):
        (folder / Path(library).name).symlink_to(library)
    module = folder / f"oclc_isa_version_{chip}.bc"
    if not module.exists():
        version = 1000 * int(chip[:-2]) + 100 * int(chip[-2]) + int(chip[-1], 16)
        (folder / "version.ll").write_text(
            f"@__oclc_ISA_version = linkonce_odr addrspace(4) constant i32 {version}\n")
        output_of([*clang, "-nogpulib", "-c", "-emit-llvm", "version.ll", "-o", module], folder)
    said = output_of([*clang, f"-mcpu=gfx{chip}", "--rocm-device-lib-path=.", "-O3", "-S", "-o-",
                      "-Rpass-analysis=kernel-resource-usage", *shlex.split(options), source],
                     folder)
    own = rf"(?s)Function Name: {kernel} .*?"
    return [figure(own + r" VGPRs: (\d+)", said), 4 * figure(own + r"VGPRs Spill: (\d+)", said),
            figure(r"\.wavefront_size: +(\d+)", said)]


def intel_report(target: Any, source: Path, options: str, folder: Path,
                 kernel: str = r"\w+") -> list[float]:
    said = output_of(["ocloc", "compile", "-file", source, "-device", target["compiler_arch"],
                      "--format", "zebin", "-output", "kernel.bin", "-output_no_suffix",
                      "-options", options], folder)
    info = (folder / "kernel.bin").read_text("latin-1")
    own = rf"(?s)- name: +'?{kernel}'?\n.*?"
    lanes = figure(own + r"simd_size: +(\d+)", info)
    spilled = figure(rf"kernel {kernel} .*spilled around (\d+)", said)
    return [figure(own + r"grf_count: +(\d+)", info),
            round(spilled * target["residency"]["register_width"] / lanes), lanes]


REPORTS = {"amdgpu": amd_report, "ocloc": intel_report}


def agrees(path: Path, target: Any) -> bool:
    """The figures do not depend on the range, so one group is run."""
    launch = json.loads(path.read_text())
    group = ",".join(map(str, launch["local"]))
    result = subprocess.check_output([CLROOF, "analyze", path, "--global", group, "--no-timing",
                                      "--target", target["name"], "--json", "--quiet"])
    ours = [json.loads(result)["kernels"][0]["resources"][key] for key in KEYS]
    with tempfile.TemporaryDirectory() as folder:
        theirs = REPORTS[target["compiler"]](target, path.parent / launch["source"],
                                             launch.get("options", ""), Path(folder))
    print(f"{path.stem:24}{target['name']:10}{ours}", "" if ours == theirs else f"not {theirs}",
          flush=True)
    return ours == theirs


def compilers(options: argparse.Namespace) -> bool:
    outcomes = [agrees(path.resolve(), target)
                for path in options.launch or sorted(WORKLOADS.glob("*.json"))
                for target in TARGETS if target["compiler"] in REPORTS
                and (not options.target or target["name"] in options.target)]
    print(f"{', '.join(KEYS)}: equal in {sum(outcomes)} of {len(outcomes)}")
    return bool(outcomes) and all(outcomes)


def workloads(options: argparse.Namespace) -> bool:
    exact, right = [], []
    for name, seen in json.loads((WORKLOADS / "expected/h100.json").read_text()).items():
        kernel, = json.loads((options.folder / f"{name}.json").read_text())["kernels"]
        found = kernel["resources"]
        warnings = [each["rule"] for each in kernel["findings"] if each["severity"] == "warning"]
        exact.append(found["registers"] == seen["registers"])
        right.append(warnings[:1] == [seen["rule"]] if seen.get("rule") in RULES
                     else not RULES.intersection(warnings))
        print(f"{name:24}registers {found['registers']}/{seen['registers']:<5}"
              f"occupancy {100 * (found['occupancy'] or 0):3.0f}/{seen['occupancy_percent']:<5.0f}",
              *warnings, "" if right[-1] else "WRONG")
    print(f"registers exact in {sum(exact)} of {len(exact)}; "
          f"{', '.join(sorted(RULES))} right in {sum(right)}")
    return all(exact + right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    verbs = parser.add_subparsers(required=True)
    verb = verbs.add_parser("compilers")
    verb.add_argument("launch", type=Path, nargs="*", help="whose source has a single kernel")
    verb.add_argument("--target", action="append")
    verb.set_defaults(run=compilers)
    verb = verbs.add_parser("workloads")
    verb.add_argument("folder", type=Path)
    verb.set_defaults(run=workloads)
    options = parser.parse_args()
    sys.exit(not options.run(options))


if __name__ == "__main__":
    main()
