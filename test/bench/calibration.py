"""Analyses the calibration launches and sets the results against the hardware's counters.

Usage: calibration.py [--save FOLDER] [--only NAME,...] [--repeat N] [OPTION for analyze...]
Counts hold on any device; the expected bounds are those of an NVIDIA H200.
"""

import argparse
import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
CLROOF = Path(os.environ.get("CLROOF_BUILD", ROOT / "build")) / "clroof"
CALIBRATION = ROOT / "test" / "calibration"
SIDES = {"memory": "memory", "local-memory": "memory", "compute": "compute"}


def within(found: float | None, wanted: float | None, share: float) -> bool:
    return found is not None and wanted is not None and abs(found - wanted) <= share * wanted


def checks(kernel: Any, expected: Any, seconds: float) -> dict[str, bool | None]:
    """Each check's outcome, or None where it does not apply."""
    full, bound = kernel["time"]["median_s"], kernel["verdict"]["bound"]
    control, share = kernel["variants"]["control"], (kernel["roofline"] or {}).get("share")
    judged = full and expected["bound"]
    sides = {SIDES.get(bound), SIDES.get(expected["bound"])}
    return {
        "control matches": control["matches"] is True,
        "control time within 5%": within(control["median_s"], full, 0.05) if full else None,
        "fp32 and fp64 within 1%": all(
            within(kernel["work"][key], expected[key], 0.01) for key in ("fp32", "fp64")),
        "verdict as on the H200": bound == expected["bound"] if judged else None,
        "not the opposite side": sides != {"memory", "compute"} if judged else None,
        "not above its roof": share <= 1 if share is not None else None,
        "analysed within 5 s": seconds <= 5,
    }


def row(name: str, kernel: Any, seconds: float) -> str:
    full = kernel["time"]["median_s"]
    if not full:
        return f"{name:20}{seconds:5.1f} s"
    parts = "".join(f"{(variant['median_s'] or 0) / full:6.2f}"
                    for variant in kernel["variants"].values())
    share = (kernel["roofline"] or {}).get("share") or 0
    bound = kernel["verdict"]["bound"]
    return f"{name:20}{seconds:5.1f} s{full * 1e6:10.1f} us{parts}{share:6.2f}  {bound}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--save", type=Path)
    parser.add_argument("--only")
    parser.add_argument("--repeat", type=int, default=1)
    options, passed_on = parser.parse_known_args()
    expected = json.loads((CALIBRATION / "expected" / "h200.json").read_text())
    outcomes: dict[str, list[tuple[str, bool]]] = {}
    print(f"{'':20}   wall       kernel  ctrl   mem  glob  math empty  roof")
    for name in (options.only.split(",") if options.only else list(expected)) * options.repeat:
        start = time.monotonic()
        done = subprocess.run([CLROOF, "analyze", CALIBRATION / f"{name}.json", "--json", "-q",
                               *passed_on], stdout=subprocess.PIPE, text=True)
        seconds = time.monotonic() - start
        outcomes.setdefault("analysed", []).append((name, done.returncode == 0))
        if done.returncode:
            continue
        if options.save:
            options.save.mkdir(parents=True, exist_ok=True)
            (options.save / f"{name}.json").write_text(done.stdout)
        kernel = json.loads(done.stdout)["kernels"][0]
        print(row(name, kernel, seconds), flush=True)
        for check, passed in checks(kernel, expected[name], seconds).items():
            if passed is not None:
                outcomes.setdefault(check, []).append((name, passed))
    for check, results in outcomes.items():
        missed = [name for name, passed in results if not passed]
        print(f"{check:26}{len(results) - len(missed):3} of {len(results):2}  {' '.join(missed)}")


if __name__ == "__main__":
    main()
