"""Moves each threshold of the verdict by a fifth, either way, and checks that test_verdict fails.

It edits the sources in place and puts them back, so commit first.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLROOF_BUILD", ROOT / "build")).resolve()
THRESHOLD = re.compile(r"^static const double (\w+) =\s+([\d.]+);", re.MULTILINE)


def passes() -> bool:
    subprocess.run(["ninja", "-C", BUILD, "test/test_verdict"], check=True, capture_output=True)
    return subprocess.run([BUILD / "test/test_verdict"], capture_output=True).returncode == 0


def main() -> None:
    if not passes():
        sys.exit("test_verdict fails as it is")
    missed = []
    tried = 0
    for path in ROOT / "src/model/verdict.c", ROOT / "src/model/variants.c":
        text = path.read_text()
        try:
            for found in THRESHOLD.finditer(text):
                for factor in 0.8, 1.2:
                    start, end = found.span(2)
                    path.write_text(f"{text[:start]}{float(found[2]) * factor}{text[end:]}")
                    tried += 1
                    missed += [f"{found[1]} x {factor}"] if passes() else []
        finally:
            path.write_text(text)
    print(f"{tried - len(missed)} of {tried} changes fail the test", *missed, sep="\n")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
