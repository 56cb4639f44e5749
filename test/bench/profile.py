"""What `clroof profile` costs an application: profile.py [slowdown] [launch] [million] [sgemm]

SCENE_PLATFORM names part of the platform to run on; the default is PoCL."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLROOF = Path(os.environ.get("CLROOF_BUILD", ROOT / "build")).resolve() / "clroof"
PAIRS = 9

Row = tuple[str, float, float, str]


def seconds(command: list[str]) -> float:
    """The time that a scene reports for its own launches."""
    return float(subprocess.check_output(command, text=True).split()[0])


def recorded(scene: list[str]) -> list[str]:
    """The command that records a scene and copies its launches as usual."""
    return [str(CLROOF), "profile", "--quiet", "--no-timing", "--top", "1", "--", *scene]


def pairs(scene: list[str]) -> list[tuple[float, float]]:
    """Times alone and recorded, taken in turn so that drift falls on both."""
    return [(seconds(scene), seconds(recorded(scene))) for _ in range(PAIRS)]


def slowdown(scenes: str) -> list[Row]:
    rounds = 16
    for _ in range(4):
        each = seconds([scenes, "steady", "50", str(rounds)]) / 50
        rounds = max(1, round(rounds * 1e-3 / each))
    ratios = [under / alone for alone, under in pairs([scenes, "steady", "600", str(rounds)])]
    return [("slowdown with 1 ms kernels", 100 * (statistics.median(ratios) - 1), 3, "%")]


def launch(scenes: str) -> list[Row]:
    count = 30000
    added = [under - alone for alone, under in pairs([scenes, "tiny", str(count)])]
    return [("added to each launch", 1e6 * statistics.median(added) / count, 3, "us")]


def million(scenes: str) -> list[Row]:
    """The shell reports the size of the recording before clroof removes it."""
    script = '"$0" tiny 1000000 >/dev/null && du -sk "$CLROOF_CAPTURE" >"$0.disk"'
    command = [str(CLROOF), "profile", "--json", "--top", "0", "--no-timing", "--",
               "sh", "-c", script, scenes]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        assert json.load(process.stdout)["kernels"][0]["time"]["samples"] == 1000001
        peak = os.wait4(process.pid, 0)[2].ru_maxrss
    disk = int(Path(scenes + ".disk").read_text().split()[0])
    return [("a million launches: largest process", peak * 1024e-6, 200, "MB"),
            ("a million launches: disk", disk * 1024e-6, 200, "MB")]


def sgemm(_: str) -> list[Row]:
    side = 256
    output = subprocess.check_output(
        [str(CLROOF), "profile", "--json", "--quiet", "--no-timing", "--kernel", "Xgemm*", "--",
         sys.executable, str(ROOT / "test/e2e/applications/blas.py"), str(side), "Sgemm"],
        stderr=subprocess.DEVNULL)
    flops = sum(kernel["work"]["fp32"] or 0 for kernel in json.loads(output)["kernels"])
    return [("CLBlast's SGEMM: FLOPs against 2n^3", 100 * abs(flops / (2 * side**3) - 1), 2, "%")]


def main() -> int:
    parts = {part.__name__: part for part in (slowdown, launch, million, sgemm)}
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        scenes = os.path.join(folder, "scenes")
        subprocess.run(["cc", "-O2", str(ROOT / "test/e2e/applications/scenes.c"), "-o", scenes,
                        "-lOpenCL", "-pthread"], check=True)
        for name in sys.argv[1:] or parts:
            for title, figure, limit, unit in parts[name](scenes):
                missed |= figure >= limit
                print(f"{title:38}{figure:8.2f} {unit:3} target: under {limit:g}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
