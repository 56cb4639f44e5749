"""Access analysis and findings, from the command line."""

import json
import re

import pytest

from harness import CALIBRATION, ROOT, clroof, result, write

RULES = ROOT / "cl" / "rules"
HARDWARE = json.loads((CALIBRATION / "expected" / "h200.json").read_text())

FAULTS = ROOT / "test" / "e2e" / "access" / "faults.cl"
FAULTY = (FAULTS, "-DFAULTY=1", "--global", 96, "--local", 48, "--arg", "n=64")
TWIN = (FAULTS, "-DFAULTY=0", "--global", 256, "--local", 64, "--arg", "n=64")
ALL_RULES = {lesson.stem for lesson in RULES.glob("*.cl")}
ENV = {"POCL_MAX_PTHREAD_COUNT": "4", "RUSTICL_ENABLE": "llvmpipe"}
# Counts are the same on any device, and this one builds fastest.
QUICK = ("--device", "llvmpipe")


def counted(launch, *words, model="nvidia"):
    words = ("analyze", launch, "--no-timing", "--model", model, *words)
    return result(*words, env=ENV)["kernels"][0]


def rules_of(kernel):
    return {finding["rule"] for finding in kernel["findings"]}


def test_every_rule_has_a_lesson():
    listed = re.findall(r"^([a-z-]+)  ", clroof("explain").stdout, re.MULTILINE)
    assert set(listed) == ALL_RULES
    for rule in listed:
        lesson = clroof("explain", rule).stdout
        assert "void before(" in lesson and "void after(" in lesson and "*/" not in lesson
        assert max(map(len, lesson.splitlines())) <= 80
    assert "bank-conflict" in clroof("explain", "banks", status=2).stderr


def test_each_rule_fires_on_its_fault():
    findings = counted(*FAULTY)["findings"]
    assert {finding["rule"]: finding["object"] for finding in findings} == {
        "accidental-double": None, "array-of-structs": "bodies", "bank-conflict": "tile",
        "contended-atomic": "counts", "divergence": None, "divergent-constant": "table",
        "few-groups": None, "misaligned": "shifted", "private-array": "own", "rereads": "shared",
        "uncoalesced": "wide", "wasted-lanes": None}


def test_no_rule_fires_on_the_twins():
    assert counted(*TWIN)["findings"] == []


@pytest.mark.parametrize("kernel, items, rules", [
    ("before", 1 << 20, {"little-work"}), ("after", 1 << 16, set())])
def test_a_byte_for_each_item_is_too_little(kernel, items, rules):
    launch = (RULES / "little-work.cl", "-k", kernel, "--global", items, "--local", 256)
    assert rules_of(counted(*launch, *QUICK)) == rules


@pytest.mark.parametrize("name, flags, share, rules", [
    ("banks-float4-2-4", "--global 4096", 1 / 64, {"bank-conflict"}),
    ("reduce-interleaved", "--global 262144", 1 / 64, {"bank-conflict"}),
    ("matmul-tiled16", "--global 128,128 --device llvmpipe", 1 / 64, set()),
])
def test_counts_match_the_hardware(name, flags, share, rules):
    kernel = counted(CALIBRATION / f"{name}.json", *flags.split())
    access = kernel["access"]
    access["local_conflicts"] = access["local_load_conflicts"] + access["local_store_conflicts"]
    for key in "global_load_sectors", "global_store_sectors", "local_conflicts":
        assert access[key] == pytest.approx(HARDWARE[name][key] * share, rel=0.02, abs=0)
    assert sum(line["global_load_sectors"] for line in kernel["lines"]) == pytest.approx(
        access["global_load_sectors"], abs=len(kernel["lines"]))
    assert rules_of(kernel) == rules


def test_long_loops_are_sampled_to_their_end(tmp_path):
    source = write(tmp_path / "long.cl", """
        kernel void late(global const float *in, global float *out, int n)
        {
            int i = get_global_id(0);
            float sum = 0.0f;
            for (int k = 0; k < n; k++)
                sum += in[k < n / 2 ? i : 8 * i];
            out[2 * i] = sum;
        }""")
    access = counted(source, "--global", 32, "--local", 32, "--arg", "n=32768", *QUICK)["access"]
    assert access["global_load_sectors"] == pytest.approx(16384 * (4 + 32), rel=0.01)
    assert access["global_store_sectors"] == 8


def test_irregular_groups_stay_within_the_stated_uncertainty(tmp_path):
    source = write(tmp_path / "mixed.cl", """
        kernel void mixed(global const float *in, global float *out)
        {
            int stride = get_group_id(0) % 7 ? 1 : 8;
            out[get_global_id(0)] = in[get_local_id(0) * stride];
        }""")
    access = counted(source, "--global", 70000 * 32, "--local", 32, *QUICK)["access"]
    assert 0 < access["uncertainty"] < 0.05 and access["sampled_groups"] < access["groups"]
    assert access["global_load_sectors"] == pytest.approx(10000 * (6 * 4 + 32),
                                                          rel=access["uncertainty"])


def test_groups_that_share_a_queue_are_traced_in_a_whole_launch(tmp_path):
    source = write(tmp_path / "queue.cl", """
        kernel void take(global int *next, global float *out)
        {
            local int ticket;
            if (get_local_id(0) == 0)
                ticket = atomic_inc(next);
            barrier(CLK_LOCAL_MEM_FENCE);
            out[get_local_id(0) * (ticket < 8192 ? 1 : 8)] = 1.0f;
        }""")
    launch = write(tmp_path / "queue.json", {
        "source": source.name, "global": [16384 * 32], "local": [32],
        "args": {"next": {"count": 1, "fill": 0}}})
    access = counted(launch, *QUICK)["access"]
    assert access["global_store_sectors"] == pytest.approx(8192 * (4 + 32), rel=0.15)


TILE = (RULES / "bank-conflict.cl", "-k", "before", "--global", 8192, "--local", 32, *QUICK)


def test_all_models_side_by_side_and_as_text(tmp_path):
    saved = tmp_path / "all.json"
    text = clroof("analyze", *TILE, "--no-timing", "--model", "all", "--source", "-o", saved,
                  "--fail-on", "bank-conflict", status=1, env=ENV).stdout
    access = json.loads(saved.read_text())["kernels"][0]["access"]
    conflicts = {model["model"]: model["local_load_conflicts"] for model in access["models"]}
    assert access["model"] == "cpu" and len(conflicts) == 10
    assert (conflicts["nvidia"], conflicts["mali"], conflicts["apple"]) == (8192 * 31, 0, None)
    assert re.search(r"bank-conflict\.cl:\d+:\d+: warning: ~32-way .*\[bank-conflict\]", text)
    assert "pad each row of `tile` from 32 to 33" in text
    assert re.search(r"0% +\d+ +\d+! +out\[", text)


def test_a_model_of_ones_own(tmp_path):
    mine = {"name": "mine", "lanes": 8, "granule_bytes": 16, "banks": 8}
    access = counted(*TILE, model=write(tmp_path / "mine.json", mine))["access"]
    assert (access["model"], access["local_load_conflicts"]) == ("mine", 8192 * 4 * 7)
    assert access["sites"][0]["offsets"][:2] == [0, 128]
    assert "amd-rdna" in clroof("analyze", *TILE, "--model", "rdna", status=2, env=ENV).stderr


def test_gains_are_measured_and_ranked(cached_roof):
    launch = (*FAULTY, "--model", "nvidia", "--budget", 0.1)
    findings = result("analyze", *launch)["kernels"][0]["findings"]
    measured = [finding for finding in findings if finding["speedup"]]
    tried = [finding for finding in measured if finding["rule"] != "unoptimised"]
    doubtful = [finding for finding in findings
                if not finding["speedup"] and "inconclusive" in "".join(finding["notes"])]
    assert len(tried) + len(doubtful) == 6
    severities = [finding["severity"] for finding in findings]
    assert severities == sorted(severities, reverse=True)
    for finding in measured:
        free = any("costs nothing" in note for note in finding["notes"])
        assert free == (finding["speedup"] < 1.05) == (finding["severity"] == "note")
