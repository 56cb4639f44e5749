"""The rewriter: every part of the language survives it, and its counts are exact."""

from pathlib import Path

import pytest
from harness import clroof, result, write

KERNELS = Path(__file__).parent / "kernels"
LAUNCHES = {
    "vectors": ["--global=64", "--arg=scale=1,2,3,4"],
    "flow": ["--global=64", "--local=16", "--arg=n=11", "--arg=given=7,1,2,3,9"],
    "groups": ["--global=128", "--local=32"],
    "images": ["--global=16,8"],
}


def counted(source, *words):
    kernel = result("analyze", source, "--no-timing", *words)["kernels"][0]
    assert kernel["variants"]["control"]["matches"] is True, kernel["notes"]
    return kernel


def sizes(kernel):
    return {arg["name"]: arg["bytes"] for arg in kernel["launch"]["args"] if arg["inferred"]}


@pytest.fixture(scope="module")
def features(tmp_path_factory):
    """Each kernel's result. --emit makes the device build every variant."""
    folder = tmp_path_factory.mktemp("variants")
    kernels = {name: counted(KERNELS / f"{name}.cl", *words, "--emit", folder)
               for name, words in LAUNCHES.items()}
    return {"folder": folder, **kernels}


def test_emit_saves_each_variant(features):
    saved = {path.name for path in features["folder"].iterdir()}
    for variant in "control", "count", "memory", "global", "math", "empty":
        assert f"groups.{variant}.cl" in saved
    for variant in "control-plain", "steering":
        assert f"groups.{variant}.cl" in saved
    assert "#pragma unroll 1" in (features["folder"] / "flow.control.cl").read_text()


def test_vector_accesses_size_their_buffers(features):
    assert sizes(features["vectors"]) == {
        "in": (4 * 64 + 1) * 4, "bytes": 64 * 4, "out": (4 * 64 + 3) * 4, "wide": 64 * 32,
        "halves": 64 * 4, "three": 64 * 16}


def test_a_pointer_chosen_at_run_time_sizes_the_right_buffer(features):
    found = sizes(features["flow"])
    assert (found["left"], found["right"], found["bias"]) == (127 * 4, 63 * 4, 11 * 4)


def test_async_copies_and_atomics_are_counted(features):
    work = features["groups"]["work"]
    assert work["atomics"] == 3 * 128
    assert work["global_load_bytes"] == work["global_store_bytes"] == 3 * 128 * 4
    assert work["footprint_bytes"] == (128 + 128 + 33) * 4
    assert sizes(features["groups"])["shared"] == 32 * 4
    assert features["groups"]["depends_on_data"] == ["in"]


def test_images_are_counted_by_their_pixels(features):
    work = features["images"]["work"]
    assert (work["image_load_bytes"], work["image_store_bytes"]) == (2 * 128 * 16, 128 * 16)


def test_operations_are_counted_by_type_and_line(tmp_path):
    source = write(tmp_path / "k.cl", """kernel void k(global float4 *a, global double *b, int n)
        {
            int i = get_global_id(0);
            for (int k = 0; k < i % n; k++)
                a[i] = a[i] * a[i] + 0.1f;
            if (i & 1)
                b[i] = sqrt(b[i]) / 3.0;
        }""")
    kernel = counted(source, "--global=100", "--arg=n=10")
    lines = {line["line"]: line for line in kernel["lines"]}
    assert kernel["work"]["fp32"] == lines[5]["fp32"] == 450 * 4 * 2
    assert kernel["work"]["fp64"] == lines[7]["fp64"] == lines[7]["special"] == 50
    assert lines[7]["global_load_bytes"] == lines[7]["global_store_bytes"] == 50 * 8


def test_the_source_sees_the_devices_own_macros(tmp_path):
    source = write(tmp_path / "k.cl", """kernel void k(global float *a) {
        #if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(__SPIR__) && !defined(cl_khr_fp16)
            a[0] *= 3.0f;
        #endif
        }""")
    assert counted(source, "--global=1")["work"]["fp32"] == 1


def test_sizes_follow_indices_that_are_themselves_inferred(tmp_path):
    source = write(tmp_path / "k.cl", """kernel void k(global int *index, global float *a) {
            a[index[4 * get_global_id(0)]] = 1.0f;
        }""")
    kernel = counted(source, "--global=8", "--arg=index=fill=100*i")
    assert sizes(kernel) == {"index": 29 * 4, "a": 2801 * 4}
    assert kernel["depends_on_data"] == []


def test_clangs_prefetch_is_no_access_and_its_streaming_store_is_kept(tmp_path):
    source = write(tmp_path / "hints.cl", """
kernel void hints(global const float4 *in, global float4 *out) {
    __builtin_prefetch((const void *)(size_t)(in + get_global_id(0) + 1000), 0, 2);
    __builtin_nontemporal_store(in[get_global_id(0)], out + get_global_id(0));
}""")
    assert sizes(counted(source, "--global=64", "--emit", tmp_path)) == {"in": 1024, "out": 1024}
    assert "clroof_stream(((" in (tmp_path / "hints.control.cl").read_text()


def test_a_kernel_beyond_the_rewriter_says_why(tmp_path):
    source = write(tmp_path / "k.cl", """kernel void k(global float *a) {
            __asm__ volatile("");
            a[get_global_id(0)] += 1.0f;
        }""")
    kernel = result("analyze", source, "--global=8", "--arg=a=8", "--no-timing")["kernels"][0]
    assert kernel["work"]["fp32"] is None
    assert "line 2 has inline assembly" in kernel["notes"][0]
    assert "size of `a` cannot be inferred" in clroof(
        "analyze", source, "--global=8", "--no-timing", status=2).stderr


def test_output_that_was_never_set_is_no_mismatch(tmp_path):
    source = write(tmp_path / "k.cl", """kernel void k(global float4 *a) {
            float4 in = a[get_global_id(0)], out;
            out.x = in.y;
            out.y = in.x;
            a[get_global_id(0)] = out * in;
        }""")
    kernel = result("analyze", source, "--global=8", "--no-timing")["kernels"][0]
    assert kernel["variants"]["control"]["matches"] is not False
    assert kernel["work"]["global_store_bytes"] == 8 * 16


@pytest.mark.parametrize("start", ["=false", ""])
def test_a_branch_after_a_barrier_that_may_be_skipped_steers_each_item(tmp_path, start):
    source = write(tmp_path / "k.cl", """kernel void k(global float *a, int n) {
            local float t[16];
            int i = get_local_id(0);
            bool inner START;
            for (int turn = 0; turn < n; turn++) {
                inner = false;
                if (i > turn && i < 15 - turn) {
                    inner = true;
                    t[i] = a[get_global_id(0)];
                }
                barrier(CLK_LOCAL_MEM_FENCE);
                if (turn == n - 1)
                    break;
                if (inner)
                    t[i] += 1;
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            if (inner)
                a[get_global_id(0)] = 2 * t[i];
        }""")
    kernel = counted(source, "--global=32", "--local=16", "--arg=n=2", f"-DSTART={start}")
    assert kernel["work"]["global_store_bytes"] == 2 * 12 * 4
    assert kernel["access"]["global_store_sectors"] > 0
