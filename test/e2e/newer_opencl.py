"""The generic address space and sub-groups. PoCL 3.1 has neither, so this is run by name on a
device that has both:  CLROOF_NEWER=intel python3 -m pytest test/e2e/newer_opencl.py"""

import os
from pathlib import Path

from harness import result
from marked import launch_of, marks_in, marks_of

SOURCE = Path(__file__).parent / "kernels" / "generic.cl"


def analysed(name):
    kernel = result("analyze", SOURCE, "-k", name, "--global=128", "--local=32", "--budget=0.1",
                    "--options=-cl-std=CL3.0", "--device", os.environ["CLROOF_NEWER"])["kernels"][0]
    assert kernel["variants"]["control"]["matches"] is True, kernel["notes"]
    assert all(variant["median_s"] for variant in kernel["variants"].values()), kernel["variants"]
    return kernel["work"]


def test_a_generic_pointer_is_counted_in_the_space_that_it_is_in():
    work = analysed("generic_space")
    assert work["global_load_bytes"] == (128 + 4 * 8 + 128) * 4
    assert work["local_load_bytes"] == 4 * 16 * 4


def test_sub_group_functions_survive():
    assert analysed("sub_groups")["footprint_bytes"] == 2 * 128 * 4


def test_check_follows_group_functions_and_ragged_groups(tmp_path):
    launch = launch_of(tmp_path, "newer.cl", "teams", options="-cl-std=CL2.0", **{"global": [250]})
    checked = result("check", launch, "--device", os.environ["CLROOF_NEWER"], status=1)
    assert marks_of(checked["kernels"]) == marks_in("newer.cl")


def test_intels_blocks_are_each_items_own_elements():
    work = analysed("blocks")
    assert work["global_load_bytes"] == work["global_store_bytes"] == 128 * 16
