"""Whole roofs. Each takes seconds, so one full roof on an odd device serves several tests."""

from pathlib import Path

import pytest

from harness import clroof, fake, result, write

ODD = "no-fp64 images=0 clock-mhz=0 cache-bytes=65536 max-alloc=67108864 reset-ms=2000"


@pytest.fixture(scope="module")
def roof():
    return result("roof")["roof"]


@pytest.fixture(scope="module")
def odd_device(roof):
    """Its cache starts with every roof cut short."""
    env = fake(ODD)
    files = list(Path(env["CLROOF_CACHE"]).glob("roof-*.json"))
    assert files
    for file in files:
        file.write_text(file.read_text()[:200])
    return env


@pytest.fixture(scope="module")
def full(odd_device):
    return result("roof", "--full", env=odd_device)["roof"]


def test_default_roof_has_what_analyze_needs(roof):
    figures = [roof["flops"]["fp32"], roof["flops"]["fp64"], *roof["int_ops"].values(),
               *roof["bandwidth"].values(), roof["launch_s"], roof["latency"]["dram_s"],
               roof["transfers"]["pageable"]["to_device"]["fixed_s"]]
    assert all(figure > 0 for figure in figures)
    assert set(roof["skipped"]) <= {"flops.fp16"}
    assert not roof["projected"]


def test_dram_is_the_best_of_its_five_patterns(roof):
    patterns = [roof["dram"][key] for key in ("read", "write", "copy", "triad", "update")]
    assert roof["bandwidth"]["dram"] == max(patterns)


def test_levels_grow_and_slow_towards_dram(roof):
    sizes = [cache["bytes"] for cache in roof["caches"]] + [roof["dram"]["bytes"]]
    rates = [cache["bandwidth"] for cache in roof["caches"]] + [roof["bandwidth"]["dram"]]
    assert len(sizes) > 1
    assert sizes == sorted(set(sizes))
    assert rates == sorted(rates, reverse=True)


def test_ceiling_is_not_that_of_one_dependent_chain(full):
    assert full["flops"]["fp32"] > 4 * 2 / full["operations"]["fp32"]["latency_s"]


def test_what_a_device_lacks_is_null_with_a_reason(full):
    assert full["flops"]["fp64"] is None and full["bandwidth"]["image"] is None
    assert full["skipped"]["flops.fp64"] == "the device has no fp64"
    assert full["skipped"]["bandwidth.image"] == "the device has no images"
    assert not [reason for reason in full["skipped"].values() if "probe" in reason]


def test_small_buffers_and_a_small_cache_figure_still_reach_dram(full):
    assert full["dram"]["bytes"] >= 128 << 20
    assert max(cache["bytes"] for cache in full["caches"]) > 65536


def test_full_roof_has_the_rest_and_no_probe_resets_a_display(full):
    assert all(figure > 0 for figure in full["operations"]["fp32"].values())
    assert all(figure > 0 for figure in [*full["atomics"].values(), *full["latency"].values()])
    assert {"pageable", "pinned", "map", "host_ptr"} <= set(full["transfers"])
    assert len(full["intensity"]) > 3 and len(full["geometry"]["strides"]) == 8
    assert not [note for note in full["notes"] if "reset" in note]


def test_cached_full_roof_serves_both_commands_within_80_columns(full, odd_device):
    if full["busy"]:  # such a roof is measured again once the machine is idle
        assert any("other programs" in note for note in full["notes"])
    else:
        assert result("roof", env=odd_device)["roof"] == full
    text = clroof("roof", "--full", env=odd_device).stdout
    assert max(map(len, text.splitlines())) <= 80
    assert "DRAM" in text and "no fp64" in text and "inf" not in text and "nan" not in text


def test_reset_is_reported_as_one_and_nothing_is_cached(tmp_path):
    env = {**fake("reset-ms=0.001"), "CLROOF_CACHE": str(tmp_path)}
    assert "reset" in clroof("roof", env=env, status=3).stderr
    assert not list(tmp_path.glob("*.json"))


def test_integer_kernel_is_placed_under_another_devices_roof(roof, tmp_path):
    saved = {"format": 1, "kernels": [], "device": {"name": "other"},
             "roof": {**roof, "device": "other", "int_ops": {"int32": 1e15, "int64": None}}}
    source = write(tmp_path / "k.cl",
                   "kernel void k(global uint *a) { a[get_global_id(0)] *= 3; }")
    found = result("analyze", source, "--global", 4096, "--budget", 0.01,
                   "--roof", write(tmp_path / "other.json", saved))
    assert found["roof"]["projected"] and found["roof"]["device"] == "other"
    roofline = found["kernels"][0]["roofline"]
    assert (roofline["kind"], roofline["peak"], roofline["projected"]) == ("int32", 1e15, True)
