"""What spares a compiler its time must not change the answers."""

import pytest

from harness import clroof, fake, result, true_roof, write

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


LONG = """
kernel void long_sum(global const float *in, global float *out)
{
    float sum = 0;
#pragma unroll
    for (int k = 0; k < 700; k++)
        sum += TERM(in[k * get_global_size(0) + get_global_id(0)]);
    out[get_global_id(0)] = sum;
}
"""


@pytest.mark.parametrize("term, spared", [("x", True), ("x*x*3", False)])
def test_a_kernel_that_is_slow_to_compile_gets_only_variants_that_can_tell(tmp_path, term, spared):
    source = write(tmp_path / "long.cl", f"#define TERM(x) {term}\n{LONG}")
    variants = result("analyze", source, "--global", 8, "--local", 1, true_roof(),
                      env=fake("event-ns=1000"))["kernels"][0]["variants"]
    assert variants["control"]["matches"] and variants["control"]["lowering"] == "optimised"
    assert variants["math"]["median_s"] and (variants["memory"]["median_s"] is None) == spared
    assert ("slow to compile" in (variants["memory"].get("set_aside") or "")) == spared
