"""How right and how quick `clroof check` is. Exits 1 if a figure misses its mark."""

import argparse
import json
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from barrier_kernels import oclgrind_finds_race, write_pair
from memory import CALIBRATION, CLROOF, ROOT, resident_bytes
from speed import tiled_simulation

CORES = len(os.sched_getaffinity(0))
BATCH = 10
N = 512


def check(*words: str | Path, folder: Path | None = None) -> Any:
    done = subprocess.run([CLROOF, "check", "--json", "-q", *words], capture_output=True,
                          text=True, errors="replace", cwd=folder, stdin=subprocess.DEVNULL)
    if not done.stdout:
        return {"kernels": [], "check": {"passed": False, "unchecked": [done.stderr.strip()]}}
    return json.loads(done.stdout)


def errors(kernel: Any) -> list[Any]:
    return [finding for finding in kernel.get("findings", []) if finding["severity"] == "error"]


def complaints(result: Any) -> list[str]:
    lines = [f"not checked: {reason}" for reason in result["check"].get("unchecked", [])]
    for kernel in result["kernels"]:
        lines += [f"{kernel['name']}: {each['file']}:{each['line']}: {each['message']} "
                  f"[{each['rule']}]" for each in errors(kernel)]
        lines += [f"{kernel['name']}: not checked: {reason}"
                  for reason in [kernel.get("error"), *kernel.get("unchecked", [])] if reason]
    return lines


def remembered(path: Path | None, key: str, ask: Callable[[], Any]) -> Any:
    """Oclgrind is slow and not on every machine, so its answers can be kept, a file for each."""
    if not path:
        return ask()
    path.mkdir(parents=True, exist_ok=True)
    if not (path / key).exists():
        (path / key).write_text(json.dumps(ask()))
    return json.loads((path / key).read_text())


def sound(options: argparse.Namespace, folder: Path) -> bool:
    """Launches that are right must pass: those given, or else the labs and the test launches."""
    launches = [Path(name) for name in options.inputs]
    if not launches:
        subprocess.run([CLROOF, "lab", "--export", folder], check=True, stdout=subprocess.DEVNULL)
        launches = sorted([*folder.rglob("*.json"), *CALIBRATION.glob("*.json"),
                           *(ROOT / "test" / "workloads").glob("*.json")])

    def outcome(launch: Path) -> str:
        start = time.monotonic()
        result = check(launch, "--timeout", options.timeout)
        word = ("passed" if result["check"]["passed"]
                else "error" if result["check"].get("errors") else "not checked")
        print(f"{launch.parent.name + '/' + launch.name:44} {time.monotonic() - start:6.1f} s",
              word + "".join(f"\n    {line}" for line in complaints(result)), flush=True)
        return word

    with ThreadPoolExecutor(options.jobs) as pool:
        tally = Counter(pool.map(outcome, launches))
    print(dict(tally))
    return set(tally) == {"passed"}


def oclgrind_verdict(launch: Path, own: str, keep: Path | None) -> str:
    """Its optimiser may hoist a load out of an `if`, and so make a race that the source lacks."""
    if not remembered(keep, launch.stem, lambda: oclgrind_finds_race(launch)):
        return "none"
    real = own == "race" or remembered(keep, f"{launch.stem}-plain",
                                       lambda: oclgrind_finds_race(launch, "-cl-opt-disable"))
    return "race" if real else "none, unless optimised"


def random(options: argparse.Namespace, folder: Path) -> bool:
    """Each seed gives a whole kernel, and the same without one barrier."""
    launches = [launch for seed in range(options.first, options.first + options.seeds)
                for launch in write_pair(folder, seed)]

    def verdicts(batch: list[Path]) -> list[tuple[str, str, str]]:
        rows = []
        for launch, kernel in zip(batch, check(*batch)["kernels"], strict=True):
            rules = {finding["rule"] for finding in errors(kernel)}
            own = "none" if kernel["passed"] else "race" if "race" in rules else "other"
            peer = oclgrind_verdict(launch, own, options.keep)
            rows.append((launch.stem.split("-")[1], own, peer))
            if own != peer:
                print(f"{launch.stem}: clroof {own}, Oclgrind {peer}",
                      *complaints({"check": {}, "kernels": [kernel]}), sep="\n    ", flush=True)
        return rows

    with ThreadPoolExecutor(options.jobs) as pool:
        batches = [launches[at:at + BATCH] for at in range(0, len(launches), BATCH)]
        tally = Counter(row for rows in pool.map(verdicts, batches) for row in rows)
    for (kind, own, peer), count in sorted(tally.items()):
        print(f"{count:5} {kind:6} clroof {own:6} Oclgrind {peer}")
    return all(peer.startswith(own) for _, own, peer in tally)


def programs(options: argparse.Namespace, _: Path) -> bool:
    """Lists the errors in real programs, for a reader to judge. An input is FOLDER:COMMAND."""
    def report(given: str) -> bool:
        folder, command = given.split(":", 1)
        result = check("--timeout", options.timeout, "--", *shlex.split(command),
                       folder=Path(folder))
        passed = sum(bool(kernel["passed"]) for kernel in result["kernels"])
        print(f"{given}: {passed} of {len(result['kernels'])} kernels pass",
              *complaints(result), sep="\n    ", flush=True)
        return bool(result["kernels"])

    with ThreadPoolExecutor(options.jobs) as pool:
        return all(list(pool.map(report, options.inputs)))


def sarif(options: argparse.Namespace, folder: Path) -> bool:
    """Validates every command's SARIF. The input is OASIS's schema; needs python3-jsonschema."""
    faulty = write_pair(folder, 1)[1]
    check(faulty, folder / "missing.json", "-o", folder / "check.sarif")
    for saved in (ROOT / "test" / "compat").glob("*/results/*.json"):
        subprocess.run([CLROOF, "report", saved, "-o", folder / f"{saved.stem}.sarif"], check=True,
                       stdout=subprocess.DEVNULL)
    files = [f"--instance={path}" for path in folder.glob("*.sarif")]
    valid = not subprocess.run([sys.executable, "-m", "jsonschema", *files,
                                *options.inputs]).returncode
    print(f"{len(files)} files:", "valid" if valid else "not valid")
    return valid


def watch(command: list[str | Path], **settings: str) -> dict[str, float]:
    before, start, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL,
                          env={**os.environ, **settings}) as process:
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.02)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {"seconds": time.monotonic() - start, "peak": peak, "status": process.returncode,
            "busy": after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime}


def speed(options: argparse.Namespace, folder: Path) -> bool:
    """Oclgrind is credited with perfect use of all cores, so a busy machine cannot slow it."""
    launch = tiled_simulation(folder, N)
    peer = remembered(options.keep, "tiled", lambda: watch(
        ["prlimit", f"--cpu={options.most}", "oclgrind-kernel", "--data-races", "--uninitialized",
         launch]))
    own = watch([CLROOF, "check", "-q", launch], POCL_CACHE_DIR=str(folder / "pocl"),
                CLROOF_CACHE=str(folder / "clroof"))
    assert own["status"] == 0
    ending = f"; stopped unfinished, with status {peer['status']}" if peer["status"] else ""
    factor, limit = peer["busy"] / CORES / own["seconds"], 5 * 3 * 4 * N * N + 500e6
    print(f"oclgrind-kernel  {peer['busy']:.0f} s of processor time, on {CORES} cores{ending}\n"
          f"clroof check     {own['seconds']:.1f} s with empty caches, {factor:.0f} times faster\n"
          f"peak memory      {own['peak'] / 1e6:.0f} MB, of {limit / 1e6:.0f} MB allowed")
    return bool(factor >= 30 and own["peak"] <= limit)


def main() -> int:
    parts = {part.__name__: part for part in (sound, random, programs, sarif, speed)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="\n".join(f"{name:9} {part.__doc__}" for name, part in parts.items()))
    parser.add_argument("part", choices=parts)
    parser.add_argument("inputs", nargs="*")
    parser.add_argument("--jobs", type=int, default=CORES)
    parser.add_argument("--timeout", default="20")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="a folder for Oclgrind's answers")
    parser.add_argument("--most", default="unlimited", metavar="SECONDS",
                        help="of processor time for Oclgrind in `speed`, for a lower bound")
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if parts[options.part](options, Path(scratch)) else 1


if __name__ == "__main__":
    sys.exit(main())
