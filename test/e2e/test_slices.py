"""On a GPU, what is slower than the kernel runs in short launches, and gives the same answers."""

import pytest

from harness import clroof, fake, result, write

# Any wrong id or size changes what is stored, or how often.
SOURCE = """
kernel void ids(global const int *in, global int *out, int shift)
{
    size_t item = 0, group = 0;
#pragma unroll
    for (int d = 2; d >= 0; d--) {
        item = item * get_global_size(d) + get_global_id(d) - get_global_offset(d);
        group = group * get_num_groups(d) + get_group_id(d);
    }
    for (int turn = 0; turn < group % 5; turn++)
        out[item + shift] += in[(item * 4099 + turn) % (1 << 20)];
}
"""


def launch(folder, *words):
    return ("analyze", write(folder / "ids.cl", SOURCE), "--no-timing", "--arg", "in=1048576",
            *words)


@pytest.mark.parametrize("driver", ["as=mali", "as=adreno"])
def test_counts_are_whole_where_a_long_launch_would_reset_the_gpu(tmp_path, driver):
    words = launch(tmp_path, "--global", "112,36,10", "--local", "16,2,2", "--offset", "3,5,7",
                   "--arg", "shift=0", "--model", "nvidia")
    whole = result(*words)["kernels"][0]
    watchful = fake(f"{driver} reset-ms=60000 reset-items=4096 reset-source=clroof_slice")
    sliced = result(*words, env=watchful)["kernels"][0]
    assert whole["work"]["global_store_bytes"] == 4 * 64 * sum(group % 5 for group in range(630))
    assert sliced["work"] == whole["work"] and sliced["access"] == whole["access"]
    assert sliced["variants"]["control"]["matches"]


def test_a_stray_access_in_a_late_slice_names_its_work_item(tmp_path):
    words = launch(tmp_path, "--global", 10240, "--arg", "out=10240", "--arg", "shift=1")
    refused = clroof(*words, env=fake("type=4 units=1 max-group=64"), status=None)
    assert refused.returncode and "`out`" in refused.stderr and "10239" in refused.stderr


def test_a_check_on_a_gpu_goes_on_over_many_launches(tmp_path):
    source = write(tmp_path / "last.cl", """
kernel void last(global int *out) { out[min((int)get_global_id(0), 32766)] = get_global_id(0); }
""")
    words = ("check", source, "--global", 32768, "--local", 64, "--device", 0)
    assert "[race]" in clroof(*words, env=fake("type=4"), status=1).stdout
