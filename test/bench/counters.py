"""The `nvidia` model against an H200's hardware counters, over all the calibration launches.

Any device will do. Give launch names to run only those.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

CALIBRATION = Path(__file__).resolve().parents[1] / "calibration"
PROGRAM = Path(os.environ.get("CLROOF_BUILD", CALIBRATION.parents[1] / "build")) / "clroof"
KEYS = ["global_load_sectors", "global_store_sectors", "local_conflicts"]


def errors(name: str, hardware: dict[str, float]) -> tuple[list[float], str]:
    """Each key's error as a share of the hardware's figure, and the rules reported."""
    command = [str(PROGRAM), "analyze", str(CALIBRATION / f"{name}.json"), "--json", "--quiet",
               "--no-timing", "--model", "nvidia"]
    kernel = json.loads(subprocess.check_output(command))["kernels"][0]
    model = kernel["access"]
    model["local_conflicts"] = model["local_load_conflicts"] + model["local_store_conflicts"]
    return ([(model[key] - hardware[key]) / max(hardware[key], 1) for key in KEYS],
            " ".join(finding["rule"] for finding in kernel["findings"]))


def main() -> None:
    expected = json.loads((CALIBRATION / "expected" / "h200.json").read_text())
    names = sys.argv[1:] or list(expected)
    within = [0] * len(KEYS)
    print(f"{'launch':20}{'loads':>10}{'stores':>10}{'conflicts':>10}  findings")
    for name in names:
        found, rules = errors(name, expected[name])
        within = [count + (abs(error) <= 0.02) for count, error in zip(within, found)]
        print(f"{name:20}" + "".join(f"{error:+10.2%}" for error in found), "", rules, flush=True)
    print(f"{f'within 2%, of {len(names)}':20}" + "".join(f"{count:10}" for count in within))


if __name__ == "__main__":
    main()
