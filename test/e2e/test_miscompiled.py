"""Sound kernels that a driver's compiler gets wrong, as NVIDIA's does two (docs/figures.md)."""

from harness import clroof, fake, result, write

SOURCE = """kernel void k(global int *out) { /* doomed */
#if 000000000000
    if (get_global_id(0) % 2) return;
#endif
    out[get_global_id(0)] = -1;
}
"""
LAUNCH = ["--global=64", "--local=16", "--no-timing"]


def test_an_optimiser_that_drops_stores_is_named_and_the_counts_stay(tmp_path):
    kernel = result("analyze", write(tmp_path / "k.cl", SOURCE), *LAUNCH,
                    env=fake("miscompile=000000000000 into=__OPTIMIZE__"))["kernels"][0]
    assert kernel["work"]["global_store_bytes"] == 256
    assert any("driver's optimiser" in note and "32 of 64" in note for note in kernel["notes"])


def test_a_sound_kernel_that_crashes_a_gpu_points_at_the_compiler(tmp_path):
    done = clroof("analyze", write(tmp_path / "k.cl", SOURCE), *LAUNCH, status=3,
                  env=fake("type=4 crash-source=doomed"))
    assert "finds no fault" in done.stderr and "-cl-opt-disable" in done.stderr
