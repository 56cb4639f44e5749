"""The labs at small sizes, none of them a multiple of a block. Compiling is nearly all the cost,
so a kernel that several steps share is checked once, and two labs run at a time."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import clroof, fake, result

CHECK = ("--no-timing", "--no-analysis")
STEPS = {
    "matmul": "float/naive,tiled-8,float/registers,float/vectors,double/panels",
    "factor": "product,cholesky,lu,qr",
    "scan": "naive,conflict-free,multi-level,chunks,4096th",
    "sort": "bitonic,bitonic-local,radix",
    "reduce": "float,int/loop,int/chunks,double/loop,double/cascade",
    "heat": "float/global,float/local,float/image,float/strips,double/image,small/constant",
    "transpose": "copy,naive,padded,wide,lines",
    "transfer": "resident,copied,pinned,mapped,host-ptr,svm-coarse,svm-fine",
    "lbm": "aos,soa",
}
GPU_STEPS = {"factor": "cholesky,cholesky-ahead,lu,lu-ahead,qr-ahead", "matmul": "pipelined"}


def steps(report):
    return {step["name"]: step for step in report["kernels"]}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def checked():
    with ThreadPoolExecutor(2) as pool:
        # PoCL compiles these in half the time if it does not try to vectorise them.
        gpu = {**fake("type=4"), "POCL_WORK_GROUP_METHOD": "loops"}
        on_gpu = {
            ("gpu", lab): pool.submit(result, "lab", lab, "--step", chosen, *CHECK,
                                      "--timeout", 300, env=gpu, status=None)
            for lab, chosen in GPU_STEPS.items()
        }
        runs = {
            lab: pool.submit(result, "lab", lab, "--step", chosen, *CHECK, status=None)
            for lab, chosen in STEPS.items()
        }
    return runs | on_gpu


@pytest.fixture
def exported(tmp_path):
    clroof("lab", "--export", tmp_path)
    return tmp_path


def test_list_names_every_lab():
    assert {lab["name"] for lab in result("lab")["labs"]} == set(STEPS)


@pytest.mark.parametrize("lab", STEPS)
def test_steps_match_their_references(checked, lab):
    report = checked[lab].result()
    assert report["lab"]["skipped"] == []
    assert len(report["kernels"]) >= len(STEPS[lab].split(","))
    for step in report["kernels"]:
        assert step["status"] == "ok", step
        assert step["step"]["error"] <= step["step"]["tolerance"]
        assert step["time"]["median_s"] is None and step["step"]["rate"] is None


def test_a_tree_rounds_less_than_a_loop(checked):
    errors = {n: s["step"]["error"] for n, s in steps(checked["reduce"].result()).items()}
    assert errors["float/loop"] > 10 * errors["float/halving"]
    assert errors["int/chunks"] == 0


def test_large_scans_have_three_levels(checked):
    assert steps(checked["scan"].result())["naive"]["launches"] == 5


@pytest.mark.parametrize("lab", GPU_STEPS)
def test_kernels_for_gpus_are_right(checked, lab):
    report = checked["gpu", lab].result()
    assert [step["status"] for step in report["kernels"]] == ["ok"] * len(GPU_STEPS[lab].split(","))


@pytest.mark.parametrize("lab, step, size",
                         [("transpose", "lines", 144), ("scan", "chunks", 3000001)])
def test_cpu_steps_are_right_on_whole_lines_and_many_chunks(lab, step, size):
    report = result("lab", lab, "--step", step, "--size", size, *CHECK)
    assert report["kernels"][0]["step"]["error"] == 0


def test_vectors_are_seen_in_a_kernel_that_the_driver_did_not_inline(exported):
    kernel = result("analyze", exported / "scan" / "chunks.json", "--no-timing")["kernels"][0]
    assert kernel["resources"]["vector_width"] >= 4


def test_steps_that_do_not_apply_are_skipped(exported):
    (exported / "factor" / "qr.json").unlink()
    report = result("lab", "factor", "--step", "lu-ahead,qr", "--from", exported, *CHECK)
    ahead, missing = (step["reason"] for step in report["lab"]["skipped"])
    assert "written for GPUs" in ahead and "--export adds it" in missing


def test_steps_are_analysed_as_a_users_kernel_is():
    found = steps(result("lab", "transpose", "--step", "naive,tiled", "--size", 128,
                         "--no-timing", "--model", "nvidia"))
    assert found["naive"]["step"]["coalescing"] < 0.3
    assert found["tiled"]["step"]["coalescing"] == 1
    assert found["tiled"]["step"]["conflicts"] == 16.5
    assert "bank-conflict" in [finding["rule"] for finding in found["tiled"]["findings"]]
    assert "Coalescing rises" in found["tiled"]["step"]["effect"]


def test_timed_steps_have_rates_and_parts(cached_roof, tmp_path):
    saved = tmp_path / "lab.txt"
    report = result("lab", "factor", "--step", "product,cholesky", "--size", 276, "--no-analysis",
                    "--budget", 0.01, "-o", saved)
    product, cholesky = (step["step"] for step in report["kernels"])
    assert product["rate"] == pytest.approx(2 * 276**3 / report["kernels"][0]["time"]["median_s"])
    assert product["peak"] == report["roof"]["flops"]["fp32"]
    assert cholesky["share"] == pytest.approx(cholesky["rate"] / product["rate"])
    assert [part["name"] for part in cholesky["parts"]] == ["panel", "solve", "update"]
    lines = saved.read_text().splitlines()
    assert max(map(len, lines)) <= 80 and any("FLOP/s" in line for line in lines)


def test_export_keeps_edits_and_a_wrong_edit_is_caught(exported):
    edit(exported / "lbm" / "lbm.cl", "i < 0 ? n - 1", "i < 0 ? 0")
    assert result("lab", "lbm", "--export", exported)["exported"] == []
    report = result("lab", "lbm", "--step", "soa", "--from", exported, *CHECK, status=1)
    assert report["kernels"][0]["status"] == "wrong-output"


def test_one_wrong_element_of_a_product_is_caught(exported):
    edit(exported / "matmul" / "naive.cl", "= sum;", "= row == 5 && column == 7 ? 0 : sum;")
    clroof("lab", "matmul", "--step", "float/naive", "--from", exported, *CHECK, status=1)


def test_the_lab_goes_on_after_a_step_fails(exported):
    edit(exported / "transpose" / "transpose.cl", "out[x * n + y + i] =", "out[1L << 45] =")
    edit(exported / "transpose" / "wide.cl", "barrier(", "barier(")
    report = result("lab", "transpose", "--step", "naive,padded,wide", "--from", exported, *CHECK,
                    status=3)
    assert [step["status"] for step in report["kernels"]] == ["runtime", "ok", "compile"]


def test_a_crash_in_one_steps_analysis_spares_the_next():
    report = result("lab", "transfer", "--step", "resident,copied", "--no-timing",
                    env=fake("crash-source=clroof_"))
    assert "crashed" in report["kernels"][0]["notes"][0]
    assert [step["status"] for step in report["kernels"]] == ["ok", "ok"]


def test_what_the_device_lacks_is_skipped():
    report = result("lab", "heat", "--step", "image", *CHECK, env=fake("no-fp64 images=0"))
    assert [step["reason"] for step in report["lab"]["skipped"]] == [
        "the device has no images", "the device has no double precision"]


def test_a_broken_clblast_is_skipped(tmp_path):
    (tmp_path / "libclblast.so.1").write_text("no library")
    report = result("lab", "reduce", "--step", "float/clblast", *CHECK,
                    env={"LD_LIBRARY_PATH": str(tmp_path)})
    assert "libclblast1" in report["lab"]["skipped"][0]["reason"]


@pytest.mark.parametrize("words, message", [
    (["matmull"], "there are transpose"),
    (["scan", "--step", "naive,fast"], "no step `fast`"),
    (["scan", "--size", "0"], "whole number"),
    (["scan", "--size", "1.5"], "whole number"),
    (["matmul", "--size", "1M"], "the most is"),
    (["scan", "--from", "/nowhere"], "has no folder `scan`"),
    (["scan", "--export", "/dev/null/labs"], "/dev/null"),
])
def test_bad_input_is_explained(words, message):
    assert message in clroof("lab", *words, status=2).stderr
