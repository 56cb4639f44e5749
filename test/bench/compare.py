"""How often compare cries wolf, and how often it catches a kernel that does 20% more work.

Targets: at most 1 regression in 40 comparisons of a kernel with itself, and at least 19 of 20
slowdowns caught. Arguments go to `clroof analyze`, such as --budget 1.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

CLROOF = Path(os.environ.get("CLROOF_BUILD", Path(__file__).resolve().parents[2] / "build"))
SOURCE = """
kernel void chain(global float *data, int steps)
{
    float x = data[get_global_id(0)];
    for (int i = 0; i < steps; i++)
        x = x * 0.999f + 0.5f;
    data[get_global_id(0)] = x;
}
"""


def clroof(*words: object) -> str:
    done = subprocess.run([str(CLROOF / "clroof"), *map(str, words)], stdout=subprocess.PIPE,
                          text=True)
    if done.returncode > 1:
        sys.exit(done.returncode)
    return done.stdout


def analyze(folder: Path, name: str, steps: int) -> Path:
    path = folder / f"{name}.json"
    clroof("analyze", folder / "chain.cl", "--global", 8192, "--local", 64, "--arg", "data=8192",
           "--arg", f"steps={steps}", "-q", "-o", path, *sys.argv[1:])
    return path


def answer(old: Path, new: Path) -> str:
    found = json.loads(clroof("compare", old, new, "--json"))["kernels"][0]["comparison"]
    return "regression" if found["regression"] else str(found["change"])


def main() -> int:
    itself: Counter[str] = Counter()
    slowed: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "chain.cl").write_text(SOURCE)
        old = analyze(folder, "first", 500)
        for turn in range(40):
            new = analyze(folder, f"same{turn}", 500)
            itself[answer(old, new)] += 1
            if turn % 2:
                slowed[answer(old, analyze(folder, f"slow{turn}", 600))] += 1
            old = new
    print(f"with itself  {dict(itself)}  target: at most 1 regression")
    print(f"20% slower   {dict(slowed)}  target: at least 19")
    return 0 if itself["regression"] <= 1 and slowed["regression"] >= 19 else 1


if __name__ == "__main__":
    sys.exit(main())
