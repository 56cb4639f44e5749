"""What saves an analysis time must leave its answers as they are. test/bench/speed.py has the
times."""

import pytest

from harness import CALIBRATION, fake, result, true_roof, write

SCALE = """
kernel void scale(global const float *in, global float *out)
{
    size_t i = get_group_id(0) * get_local_size(0) + get_local_id(0);
    out[i] = 2 * in[i];
}
"""


def timed(folder, groups, faults):
    return result("analyze", write(folder / "scale.cl", SCALE), "--global", 256 * groups,
                  "--local", 256, true_roof(), env=fake(f"type=4 units=1 {faults}"))["kernels"][0]


@pytest.mark.parametrize("launch_ns, fair", [(1000, True), (10_000_000, False)])
def test_a_long_launch_is_timed_on_stripes_only_if_they_are_fair(tmp_path, launch_ns, fair):
    kernel = timed(tmp_path, 1024, f"event-ns={launch_ns} group-ns=250000")
    whole = 0.256 + launch_ns * 1e-9
    assert kernel["time"]["median_s"] == pytest.approx(whole, rel=0.01)
    assert kernel["variants"]["memory"]["median_s"] == pytest.approx(whole, rel=0.01)
    assert any("in 4 stripes" in note for note in kernel["notes"]) == fair
    assert kernel["time"]["samples"] == 2


def test_nothing_compiled_gives_the_same_counts_and_no_needless_build(tmp_path):
    words = ("analyze", CALIBRATION / "matmul.cl", "-k", "tiled", "--global", "64,64", "--local",
             "16,16", "--arg", "n=64", "--no-timing")
    kernel = result(*words, env={"POCL_CACHE_DIR": str(tmp_path)})["kernels"][0]
    assert kernel["work"]["fp32"] == 2 * 64**3 and kernel["variants"]["control"]["identical"]
    # The kernel, its count and its trace; a busy host may have the count optimised after all.
    assert 3 <= len(list(tmp_path.rglob("tiled.so"))) <= 4
