"""clroof's peak memory."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLROOF = Path(os.environ.get("CLROOF_BUILD", ROOT / "build")) / "clroof"
CALIBRATION = ROOT / "test" / "calibration"


def resident_bytes(pid: int) -> int:
    """Of a process and all below it."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = [int(child) for task in Path(f"/proc/{pid}/task").iterdir()
                    for child in (task / "children").read_text().split()]
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") + sum(map(resident_bytes, children))


def memory(folder: Path) -> None:
    subprocess.run([CLROOF, "roof", "-q"], check=True, stdout=subprocess.DEVNULL)
    for name in "triad", "drift", "stride16", "transpose-tiled", "nbody":
        saved, peak = folder / f"{name}.json", 0
        with subprocess.Popen([CLROOF, "analyze", CALIBRATION / f"{name}.json", "-q",
                               "--budget=0.5", "-o", saved],
                              stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, resident_bytes(process.pid))
                time.sleep(0.02)
        args = json.loads(saved.read_text())["kernels"][0]["launch"]["args"]
        buffers = sum(arg["bytes"] for arg in args)
        print(f"{name:16} buffers {buffers / 1e6:4.0f} MB  peak {peak / 1e6:5.0f} MB  "
              f"limit {(2.5 * buffers + 500e6) / 1e6:5.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        memory(Path(scratch))
