"""The timed variants: what each keeps, and which lowering they are written in."""

import re

import pytest
from harness import CALIBRATION, ROOT, fake, result, true_roof, write
from test_rewrite import KERNELS, LAUNCHES

WORKLOADS = ROOT / "test" / "workloads"
TILED = [CALIBRATION / "matmul.cl", "-k", "tiled", "--global=32,32", "--local=16,16", "--arg=n=32"]
TREE = [WORKLOADS / "remainder-tree.json", "--global=1024"]


def with_times(word, *launch):
    """Each launch takes 20 us, and that again for each `word` in its source: steady at once."""
    env = fake(f"event-ns=20000 word={word} word-ns=20000")
    return result("analyze", *launch, true_roof(), env=env)["kernels"][0]


def bodies(folder, *launch):
    """Each variant of a timed analysis, without the support code before its kernel."""
    with_times("nothing", *launch, "--emit", folder)
    return {path.suffixes[-2][1:]: path.read_text().rpartition("kernel void")[2]
            for path in folder.glob("*.*.cl")}


@pytest.mark.parametrize("word, lowering", [("nothing", "plain"), ("(;;)", "optimised")])
def test_the_lowering_whose_control_runs_as_the_kernel_does_is_used(word, lowering):
    kernel = with_times(word, *TILED)
    assert kernel["variants"]["control"]["lowering"] == lowering
    assert kernel["variants"]["control"]["median_s"] == kernel["time"]["median_s"]
    assert kernel["variants"]["memory"]["set_aside"] is None


@pytest.mark.parametrize("name", ["flow", "groups", "vectors"])
def test_every_part_of_the_language_survives_the_plain_lowering(name):
    """It is used only if its control writes the kernel's output."""
    variants = with_times("nothing", KERNELS / f"{name}.cl", *LAUNCHES[name])["variants"]
    assert variants["control"]["lowering"] == "plain"
    assert all(variant["median_s"] for variant in variants.values()), variants


def test_a_faster_control_is_a_finding_that_says_what_changed():
    # The file holds one `%`, which only the optimised lowering loses.
    found = {finding["rule"]: finding for finding in with_times("%", *TREE)["findings"]}
    cause, copy = found["integer-division"], found["unoptimised"]
    assert (cause["severity"], copy["severity"]) == ("warning", "note")
    assert cause["speedup"] == copy["speedup"] == pytest.approx(2)
    source = TREE[0].with_suffix(".cl").read_text()
    assert "me % (2 * gap)" in source.splitlines()[cause["line"] - 1]
    assert not {cause["rule"], copy["rule"]} & {
        finding["rule"] for finding in with_times("nothing", *TREE)["findings"]}


def test_the_plain_lowering_keeps_loops_and_the_shape_of_arrays(tmp_path):
    control = bodies(tmp_path, *TILED)["control-plain"]
    assert control.count("for (;;)") == 2
    assert len(re.findall(r"local float v\d+\[16\]\[16\]", control)) == 2


def test_arithmetic_behind_an_address_stays_without_the_access(tmp_path):
    variants = bodies(tmp_path, WORKLOADS / "hash-lookup.json", "--global=256")
    for name in "math", "steering":
        index = re.search(r"(v\d+) = .* & 15U", variants[name])[1]
        assert re.search(rf"sum\d \+= {index};", variants[name])
        assert "((global uint *)" not in variants[name]


@pytest.mark.parametrize("index, keeper", [("k[i] & 7", "memory"), ("t", "math")])
def test_a_private_array_is_traffic_only_if_it_must_be_in_memory(index, keeper, tmp_path):
    source = write(tmp_path / "k.cl", f"""kernel void k(global float *a, global const int *k) {{
            size_t i = get_global_id(0);
            float own[8] = {{ a[i], 1, 2, 3, 4, 5, 6, 7 }};
            for (int t = 0; t < 8; t++)
                own[{index}] += own[t] * a[i];
            a[i] = own[7];
        }}""")
    variants = bodies(tmp_path, source, "--global=64", "--local=16")
    access = re.compile(r"\(\(private \w*float \*\)")
    assert [name for name in ("memory", "math") if access.search(variants[name])] == [keeper]
