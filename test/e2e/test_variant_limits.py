"""Variants on drivers that have built-ins, limits and faults of their own."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import clroof, fake, result, true_roof, write
from test_rewrite import KERNELS, counted, sizes

GROUPS = "--global=256", "--local=128"
COUNT = "clroof_counters"  # a word that only the count variant has
IDS = """kernel void k(global float *a) {
    size_t at = get_group_id(0) * get_local_size(0) + get_local_id(0);
    if (get_local_id(0) >= 100 || get_group_id(0) == get_num_groups(0) - 1)
        a[at] *= 3.0f;
    MEET;
}"""


@pytest.fixture
def ids(tmp_path):
    """A launch that does 156 multiplications, but only in groups of 128."""
    return write(tmp_path / "k.cl", IDS), *GROUPS, "-DMEET="


def under(faults, *words):
    return result("analyze", *words, "--no-timing", env=fake(faults))["kernels"][0]


@pytest.fixture(scope="module", autouse=True)
def stalled(tmp_path_factory, shared_cache):
    """An analysis that mostly waits, and so runs beside the other tests."""
    source = write(tmp_path_factory.mktemp("stalled") / "k.cl", IDS)
    with ThreadPoolExecutor() as pool:
        yield pool.submit(under, f"hang-build={COUNT}", source, *GROUPS, "-DMEET=", "--arg=a=256",
                          "--timeout=0.2")


def test_vendors_built_ins_are_counted_and_their_settings_kept(tmp_path):
    option = "-ze-opt-large-register-file"
    kernel = under(
        f"as=intel-arc lanes=16 prelude={KERNELS / 'stand_ins.cl'} needs-option={option} "
        "extensions=cl_intel_subgroups,cl_intel_required_subgroup_size,"
        "cl_arm_integer_dot_product_int8",
        KERNELS / "vendors.cl", "--global=64", "--local=32", f"--options={option}",
        "--emit", tmp_path)
    assert kernel["variants"]["control"]["matches"] is True, kernel["notes"]
    work, lines = kernel["work"], {line["line"]: line for line in kernel["lines"]}
    assert sizes(kernel) == {"in": 64 * 8, "out": 64 * 8, "sums": 64 * 4}
    assert (lines[10]["global_load_bytes"], work["image_load_bytes"]) == (64 * 8, 64 * 8)
    assert lines[13]["global_store_bytes"] == 64 * 8
    assert (lines[12]["int"], lines[14]["fp32"], lines[16]["fp32"]) == (64 * 7, 64 * 2, 64)

    variants = {path.suffixes[-2][1:]: path.read_text() for path in tmp_path.iterdir()}
    assert {"count", "trace", "control", "control-plain", "memory", "math"} <= set(variants)
    for text in variants.values():
        assert "noinline" not in text
        for kept in ("intel_reqd_sub_group_size(16)", "amdgpu_flat_work_group_size(1, (2 * 32))",
                     'qcom_reqd_sub_group_size("half")', "vec_type_hint(float4)",
                     "EXTENSION cl_arm_integer_dot_product_int8 : enable"):
            assert kept in text
    assert "intel_sub_group_block_write2" in variants["control-plain"]


def test_the_devices_side_of_a_test_for_an_extension_is_analysed():
    kernel = counted(KERNELS / "extension-ifdef.cl", *GROUPS, "--options=-cl-std=CL3.0")
    assert [line["line"] for line in kernel["lines"] if line["global_store_bytes"]] == [5]


def test_variants_need_no_built_in_that_opencl_2_may_lack(tmp_path):
    source = write(tmp_path / "k.cl", """typedef struct { float x, y, z, w; } point;
        kernel void k(global const point *a, global point *b, global float4 *c) {
            size_t i = get_global_id(0);
            b[i] = a[i];
            c[i].yz = c[i + 1].yz;
        }""")
    work = counted(source, "--global=1", "--options=-cl-std=CL2.0")["work"]
    assert work["global_store_bytes"] == 16 + 8


@pytest.mark.parametrize("rows", ["4", "get_local_size(0)"])
def test_copies_of_single_elements_are_analysed(rows):
    work = counted(KERNELS / "copy-column.cl", "--global=4", "--local=4", "--arg=pitch=64",
                   "--arg=column=4", "--arg=in=256", f"-DROWS={rows}")["work"]
    assert work["global_load_bytes"] == work["local_store_bytes"] == 4 * 4


def test_items_that_share_nothing_are_counted_in_smaller_groups(ids):
    kernel = under(f"as=mali kernel-group=32 limit-source={COUNT}", *ids)
    assert (kernel["work"]["fp32"], kernel["launch"]["local"]) == (156, [128])
    assert kernel["variants"]["control"]["matches"] is True


def test_items_that_meet_go_uncounted_and_unblamed(ids):
    faults, meet = f"kernel-group=32 limit-source={COUNT}", "-DMEET=barrier(CLK_GLOBAL_MEM_FENCE)"
    kernel = under(faults, *ids, meet, "--arg=a=256")
    assert kernel["work"]["fp32"] is None and "refuses clroof's variant" in kernel["notes"][0]
    said = clroof("analyze", *ids, meet, "--no-timing", env=fake(faults), status=2).stderr
    assert "refuses clroof's variant" in said and "kernel's limit" not in said


def test_counts_outlive_every_other_variant(ids):
    """Only the count variant can do with smaller groups."""
    env = fake("kernel-group=32 limit-source=block0: event-ns=20000")
    kernel, = result("analyze", *ids, true_roof(), env=env)["kernels"]
    assert kernel["work"]["fp32"] == 156 and kernel["time"]["median_s"]
    assert kernel["variants"]["control"]["matches"] is None
    for name in "control", "memory", "math":
        assert "refuses clroof's variant" in kernel["variants"][name]["set_aside"]
    assert not re.search("kernel's limit", str(kernel))


def test_a_kernel_above_its_own_limit_is_told_so(ids):
    said = clroof("analyze", *ids, "--no-timing", env=fake("kernel-group=32"), status=2).stderr
    assert "above this kernel's limit of 32" in said


@pytest.mark.parametrize("faults, cause", [
    ("corrupt-reads", "corrupt"), ("wrong-results", "corrupt"),
    ("skip-source=kernel", "even the simplest writes nothing")])
def test_a_broken_driver_is_named(ids, faults, cause):
    said = clroof("analyze", *ids, "--no-timing", env=fake(faults), status=3).stderr
    assert cause in said and "no fault of the kernel" in said and "out-of-bounds" not in said


@pytest.mark.parametrize("faults", ["corrupt-reads", "skip-source=kernel"])
def test_check_passes_nothing_on_a_broken_driver(ids, faults):
    done = clroof("check", *ids, env=fake(faults), status=3)
    assert "no fault of the kernel" in " ".join((done.stdout + done.stderr).split())


def test_one_variant_that_writes_nothing_is_missing(ids):
    kernel = under(f"skip-source={COUNT}", *ids, "--arg=a=256")
    assert "left nothing written" in kernel["notes"][0]


def test_an_access_that_the_checker_does_not_confirm_is_doubted(ids):
    env = fake("miscompile=get_local_id((uint)0U) into=999")
    said = clroof("analyze", *ids, "--arg=a=256", "--no-timing", env=env, status=3).stderr
    assert "out-of-bounds" in said and "compiled clroof's count variant wrongly" in said


AHEAD = """kernel void ahead(global const float *in, global float *out) {
    out[get_global_id(0)] = in[get_global_id(0) + 2] * 3.0f;
}"""


def overrun_in(kernel):
    error = kernel["findings"][0]
    assert (error["rule"], error["severity"], error["line"]) == ("out-of-bounds", "error", 2)
    assert re.search(r"reads argument `in` at index 25[67], but it has 256", error["message"])
    assert kernel["work"]["fp32"] == 256
    assert "`in` was lengthened by 8 B" in " ".join(kernel["notes"])


def test_an_overrun_is_analysed_within_a_margin(tmp_path):
    launch = write(tmp_path / "k.cl", AHEAD), *GROUPS, "--arg=in=256", "--no-timing"
    assert "--margin" in clroof("analyze", *launch, status=3).stderr
    assert "out-of-bounds" in clroof("analyze", *launch, "--margin=4", status=3).stderr
    overrun_in(result("analyze", *launch, "--margin=8")["kernels"][0])


def test_profile_allows_a_margin_by_itself(tmp_path):
    program = write(tmp_path / "ahead.py", f"""import pyopencl as cl
context = cl.Context(next(each for each in cl.get_platforms() if "Portable" in each.name)
                     .get_devices())
queue = cl.CommandQueue(context)
flags = cl.mem_flags.READ_WRITE | cl.mem_flags.USE_HOST_PTR
buffers = [cl.Buffer(context, flags, 1024, bytearray(2048)) for _ in range(2)]
cl.Program(context, {AHEAD!r}).build().ahead(queue, (256,), (128,), *buffers).wait()
""")
    saved = tmp_path / "profile.json"
    clroof("profile", "--no-timing", "-o", saved, "--", sys.executable, program,
           env={"PYOPENCL_NO_CACHE": "1"})
    overrun_in(result("report", saved)["kernels"][0])


def test_a_variant_that_does_not_build_in_time_is_dropped(stalled):
    note = stalled.result()["notes"][0]
    assert "count variant, the device's compiler did not end within" in note
