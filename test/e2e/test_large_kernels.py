"""What spares a compiler its time must not change the answers."""

from harness import clroof, fake, result, write

SOURCE = """
kernel void many(global const float2 *in, global float *out, global int *sum, int shift)
{
    size_t i = get_global_id(0), all = get_global_size(0);
#pragma unroll
    for (int k = 0; k < 33; k++)
        out[k * all + i + shift] = dot(in[2 * (k * all + i)], (float2)(1.0f, k));
    atomic_inc(sum);
}
"""


def test_many_accesses_are_counted_and_checked_by_calls(tmp_path):
    launch = ("analyze", write(tmp_path / "many.cl", SOURCE), "--global", 64, "--local", 32,
              "--no-timing", "--arg", f"out={33 * 64}")
    gpu = fake("type=4")
    kernel = result(*launch, "--arg", "shift=0", env=gpu)["kernels"][0]
    assert kernel["work"]["footprint_bytes"] == 33 * 64 * (8 + 4) + 4
    assert kernel["variants"]["control"]["matches"] and kernel["access"]["global_store_sectors"]

    refused = clroof(*launch, "--arg", "shift=1", "--emit", tmp_path, env=gpu, status=None)
    assert refused.returncode and "`out`" in refused.stderr and "63" in refused.stderr
    assert "clroof_take(notes" in (tmp_path / "many.count.cl").read_text()


def test_a_cpu_counts_them_unoptimised(tmp_path):
    launch = ("analyze", write(tmp_path / "many.cl", SOURCE), "--global", 4096, "--local", 32,
              "--no-timing", "--arg", "shift=3")
    kernel = result(*launch)["kernels"][0]
    sizes = {arg["name"]: arg["bytes"] for arg in kernel["launch"]["args"]}
    assert sizes["out"] == 4 * (33 * 4096 + 3) and sizes["in"] == 8 * (2 * 33 * 4096 - 1)
    assert kernel["work"]["footprint_bytes"] == 33 * 4096 * (8 + 4) + 4
    assert kernel["variants"]["control"]["identical"] and kernel["access"]["global_store_sectors"]
