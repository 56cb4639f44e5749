"""`profile` and `check --` around applications/usm.c, which acts as a SYCL runtime does."""

import json
import subprocess
from pathlib import Path

import numpy
import pytest

from harness import clroof, fake, result

APPLICATIONS = Path(__file__).parent / "applications"
ITEMS = 4096
BYTES = 4 * ITEMS


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("usm")
    for words in (["cc", APPLICATIONS / "usm.c", "-o", "usm", "-lOpenCL"],
                  ["clang-15", "-c", "-target", "spir64", "-cl-std=CL1.2", "-emit-llvm", "-O1",
                   "-Xclang", "-no-opaque-pointers", APPLICATIONS / "usm.cl", "-o", "usm.bc"],
                  ["llvm-spirv-15", "usm.bc", "-o", "usm.spv"]):
        subprocess.run(words, cwd=folder, check=True)
    return folder / "usm", folder / "usm.spv"


def driver():
    return fake(f"usm il={APPLICATIONS / 'usm.cl'} unified=0 type=4")


@pytest.fixture(scope="module")
def profiled(command, tmp_path_factory):
    """The result, and the folder with its reports and its saved launch."""
    folder = tmp_path_factory.mktemp("profiled")
    done = clroof("profile", "--no-timing", "-k", "smo*", "--save", folder, "-o", folder / "r.json",
                  "--", *command, env=driver())
    assert done.stdout.startswith("85\n")
    return json.loads((folder / "r.json").read_text()), folder


def kernel_called(name, found):
    return next(kernel for kernel in found["kernels"] if kernel["name"] == name)


def memory(owner):
    return {row["kind"]: (row["bytes"], row["transfers"], row["moved_bytes"])
            for row in owner["memory"] if row["moved_s"] > 0}


def test_transfers_by_extension_pointer_are_timed(profiled):
    application = profiled[0]["application"]
    assert {t["kind"]: t["bytes"] for t in application["transfers"] if t["total_s"]} == {
        "write": 6 * BYTES, "read": BYTES, "fill": BYTES, "migrate": BYTES, "create": BYTES}
    assert [kernel["profile"]["untimed"] for kernel in profiled[0]["kernels"]] == [0, 0, 0]


def test_each_kernel_has_its_kinds_of_memory_and_their_transfers(profiled):
    found, folder = profiled
    device = {"device": (2 * BYTES, 3, 6 * BYTES)}
    assert memory(kernel_called("shift", found)["profile"]) == device
    assert memory(kernel_called("smooth", found)["profile"]) == {
        **device, "shared": (BYTES, 2, 2 * BYTES), "host": (BYTES, 1, BYTES),
        "buffer": (BYTES, 1, BYTES)}
    assert memory(found["application"])["shared"] == (BYTES + 8, 2, 2 * BYTES)
    assert "Shared USM also moves on demand" in " ".join(found["application"]["notes"])
    reports = [folder / f"report.{ending}" for ending in ("txt", "md", "html", "csv")]
    clroof("report", folder / "r.json", *(word for path in reports for word in ("-o", path)))
    for report in reports[:3]:
        assert "device USM" in report.read_text() and "98.3 kB" in report.read_text()
    assert "memory.device.moved_s" in reports[3].read_text()


def test_the_launch_is_saved_with_its_module_constants_and_inner_pointers(profiled, command):
    folder = profiled[1] / "smooth"
    launch = json.loads((folder / "launch.json").read_text())
    assert (folder / launch["source"]).read_bytes() == command[1].read_bytes()
    assert (launch["kernel"], launch["constants"]) == ("_ZTSZ4mainE6smooth", {"7": "hex:03000000"})
    source = launch["args"]["arg0+0"]
    assert (source["offset"], source["memory"]) == (4, "device")
    assert numpy.fromfile(folder / source["file"], numpy.float32).tolist() == [*range(2 * ITEMS)]
    assert launch["args"]["arg0+16"]["memory"] == "shared" and "arg0+8" not in launch["args"]


def test_the_kernel_is_analysed_with_the_programs_constant(profiled):
    kernel = kernel_called("smooth", profiled[0])
    assert kernel["variants"]["control"]["matches"] and kernel["work"]["fp32"] == 4 * ITEMS
    assert not kernel_called("shift", profiled[0])["profile"]["analysed"]


def test_check_sees_a_race_between_two_pointers_into_one_allocation(command):
    found = result("check", "--", *command, env=driver(), status=1)
    assert {kernel["name"]: {finding["rule"] for finding in kernel["findings"]}
            for kernel in found["kernels"]} == {"smooth": set(), "shift": {"race"}, "chase": set()}
    assert "pointer that is stored" in kernel_called("chase", found)["unchecked"][0]


@pytest.mark.parametrize("library, named, unnamed", [
    ("sycl", "ONEAPI_DEVICE_SELECTOR", "ACPP_"), ("acpp-rt", "ACPP_VISIBILITY_MASK", "ONEAPI_")])
def test_another_back_end_gets_the_variable_that_selects_opencl(library, named, unnamed, tmp_path):
    for words in (["-shared", "-o", f"lib{library}.so"],
                  ["-Wl,--no-as-needed,-rpath,$ORIGIN", "-L.", f"-l{library}", "-o", "program"]):
        subprocess.run(["cc", "-x", "c", "-", *words], input=b"int main(void) { return 0; }",
                       cwd=tmp_path, check=True)
    note = " ".join(result("profile", "--", tmp_path / "program")["application"]["notes"])
    assert named in note and unnamed not in note
