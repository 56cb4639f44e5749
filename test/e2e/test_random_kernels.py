"""Random kernels through the rewriter. CLROOF_SEEDS=FIRST-LAST runs more of them."""

import os

import pytest
from harness import result, write
from random_kernels import GROUP, ITEMS, generate

FIRST, LAST = map(int, os.environ.get("CLROOF_SEEDS", "1-3").split("-"))


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_control_matches_and_counts_are_exact(seed, tmp_path):
    source, work = generate(seed)
    kernel = result("analyze", write(tmp_path / "k.cl", source), "--no-timing", f"--global={ITEMS}",
                    f"--local={GROUP}", "--arg=in=16")["kernels"][0]
    assert kernel["variants"]["control"]["identical"] is True, kernel["notes"]
    assert {key: kernel["work"][key] for key in work} == work
