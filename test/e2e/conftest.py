"""What every end-to-end test can rely on: a device, and one cache for the whole run."""

import os

import pytest

from harness import BUILD, clroof


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    """The roof is measured once, and never into the user's own cache."""
    folder = os.environ.get("CLROOF_TEST_CACHE") or str(tmp_path_factory.mktemp("cache"))
    os.environ["CLROOF_CACHE"] = folder
    os.environ["CLROOF_TEST_SCRATCH"] = str(tmp_path_factory.mktemp("scratch"))
    return folder


@pytest.fixture(scope="session", autouse=True)
def device():
    """Without PoCL every test fails; none is skipped."""
    assert (BUILD / "clroof").exists(), f"{BUILD} holds no clroof; run ./dev build"
    assert "Portable Computing Language" in clroof("devices", "--json").stdout, "PoCL is missing"


@pytest.fixture(scope="session")
def cached_roof(shared_cache):
    """For a test whose fake driver should find the true roof already measured."""
    clroof("roof")
