"""Runs the Check programs and the end-to-end tests, and adds up their results.

Usage: run.py BUILD [test/unit] [PYTEST_ARGUMENT...]. With arguments, only what they name runs.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

# A kernel's fault must reach clroof as the signal that it is, and a sanitizer's own finding must
# not pass for one of clroof's exit statuses. The drivers' compilers would fill a larger quarantine,
# at the cost of a quarter more time.
SANITIZERS = {
    "ASAN_OPTIONS": "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:allocator_may_return_null=1"
                    ":exitcode=99:quarantine_size_mb=32",
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1:exitcode=99",
}


def unit_tests(build: Path) -> tuple[int, int]:
    log = build / "meson-logs" / "testlog.json"
    log.unlink(missing_ok=True)
    done = subprocess.run(["meson", "test", "-C", build, "--no-rebuild", "--print-errorlogs"])
    passed = failed = 0
    for line in log.read_text().splitlines() if log.exists() else []:
        program = json.loads(line)
        summary = re.search(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)", program["stdout"])
        checks, failures, errors = map(int, summary.groups()) if summary else (0, 0, 0)
        passed += checks - failures - errors
        failed += max(failures + errors, program["result"] != "OK")
    return passed, max(failed, done.returncode != 0)


def end_to_end_tests(scratch: Path, arguments: list[str]) -> tuple[int, int]:
    """A skipped test counts as failed: nothing passes for want of a device or a package."""
    log = scratch / "e2e.xml"
    chosen = arguments or [str(Path(__file__).parent / "e2e")]
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", "-rfEs", "--durations=5",
                           f"--junitxml={log}", *chosen])
    cases = list(ElementTree.parse(log).iter("testcase")) if log.exists() else []
    failed = sum(any(part.tag in ("failure", "error", "skipped") for part in case)
                 for case in cases)
    return len(cases) - failed, max(failed, done.returncode != 0)


def leave_out_intels_driver(scratch: Path) -> None:
    """It comes with ocloc, and loads libraries in a way that ASan refuses."""
    vendors = scratch / "vendors"
    shutil.copytree("/etc/OpenCL/vendors", vendors, ignore=shutil.ignore_patterns("intel.icd"))
    os.environ["OCL_ICD_VENDORS"] = str(vendors)


def main(folder: str, *arguments: str) -> int:
    build = Path(folder).resolve()
    os.environ.update({**SANITIZERS, **os.environ, "CLROOF_BUILD": str(build)})
    with tempfile.TemporaryDirectory() as scratch:
        if "OCL_ICD_VENDORS" not in os.environ and Path("/etc/OpenCL/vendors/intel.icd").exists():
            leave_out_intels_driver(Path(scratch))
        for_pytest = [word for word in arguments if Path(word) != Path("test/unit")]
        results = [] if arguments and len(for_pytest) == len(arguments) else [unit_tests(build)]
        if for_pytest or not arguments:
            results.append(end_to_end_tests(Path(scratch), for_pytest))
    passed, failed = map(sum, zip(*results))
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
