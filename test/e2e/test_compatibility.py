"""What an earlier release saved, and a program built against its headers (test/compat)."""

import csv
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from harness import BUILD, ROOT, clroof, fake, result, write

SAVED = ROOT / "test" / "compat" / "format-1"
RESULTS = sorted(path.stem for path in (SAVED / "results").glob("*.json"))
DEVICE = "name=Fixture driver=1.0 units=2 type=4 max-alloc=67108864 cache-bytes=1048576"
SWEEP = ["sweep", "inputs/columns.json", "--param", "MODE=0..3", "--problem", "none", "--jobs", "1",
         "--budget", "0.01", "--timing-only"]
# Objects whose keys are data, and keys whose values come from a closed set.
MAPS = {"params", "skipped"}
WORDS = {"basis", "bound", "cause", "change", "clock", "kind", "level", "method", "new_bound",
         "old_bound", "origin", "rank", "rule", "search", "severity", "space", "status", "timed",
         "type"}


def saved(name):
    return json.loads((SAVED / "results" / f"{name}.json").read_text())


def leaves(value, path=""):
    """Each scalar and empty container, by its dotted path."""
    if not (value and isinstance(value, (dict, list))):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, item in items
            for place, leaf in leaves(item, f"{path}.{key}").items()}


def assert_equal(new, old):
    """Stricter than ==, for which 1, 1.0 and true are the same; only a real may change its form."""
    new, old = leaves(new), leaves(old)
    assert new == old
    assert [path for path, leaf in old.items()
            if not isinstance(leaf, float) and type(new[path]) is not type(leaf)] == []


def keys(value, path=""):
    """The path of each key, with all the items of a list taken together."""
    if isinstance(value, list):
        return set().union(*(keys(item, f"{path}[]") for item in value))
    if isinstance(value, dict):
        return set().union(*({f"{path}.{key}"} | keys(item, f"{path}.{key}")
                             for key, item in value.items()))
    return set()


def with_new_keys(value, key=None):
    if isinstance(value, list):
        return [with_new_keys(item) for item in value]
    if not isinstance(value, dict) or key in MAPS:
        return value
    return {"later": {"list": [1, 2.5, None, "x"], "flag": True},
            **{name: with_new_keys(item, name) for name, item in value.items()}}


def with_new_words(value, key=None):
    if isinstance(value, list):
        return [with_new_words(item) for item in value]
    if isinstance(value, dict):
        return {name: with_new_words(item, name) for name, item in value.items()}
    return f"later-{value}" if key in WORDS and isinstance(value, str) else value


def render(source, folder):
    """The result at `source` in every format, by extension."""
    paths = {kind: folder / f"report.{kind}" for kind in "json csv txt md svg html".split()}
    clroof("report", source, *(word for path in paths.values() for word in ("-o", path)))
    return {kind: path.read_text() for kind, path in paths.items()}


def rows(text):
    """The headings, then the rows. Those of a roof go by the figures that they name."""
    headings, *rest = csv.reader(text.splitlines(keepends=True))
    return [headings, *(sorted(rest) if "figure" in headings else rest)]


def saved_rows(name):
    return rows((SAVED / "results" / f"{name}.csv").read_text())


@pytest.fixture
def as_saved(tmp_path):
    """The settings for a run in a copy of the saved folder, on its device and with its cache."""
    folder = shutil.copytree(SAVED, tmp_path / "saved")
    return {"cwd": folder, "env": {**fake(DEVICE), "CLROOF_CACHE": str(folder / "cache")}}


def test_every_command_has_a_saved_result():
    assert {saved(name)["command"] for name in RESULTS} == {
        "analyze", "compare", "devices", "lab", "profile", "report", "roof", "sweep", "verify"}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_saved_again_unchanged_and_renders(name, tmp_path):
    reports = render(SAVED / "results" / f"{name}.json", tmp_path)
    assert_equal(json.loads(reports["json"]), saved(name))
    assert rows(reports["csv"]) == saved_rows(name)
    assert ElementTree.fromstring(reports["svg"]).tag.endswith("svg")
    subject = (saved(name)["kernels"] or saved(name).get("devices") or saved(name).get("labs")
               or [saved(name)["device"]])[0]["name"].split("/")[-1]
    assert all(subject in reports[kind] for kind in ("txt", "md", "html"))


@pytest.mark.parametrize("change", [with_new_keys, with_new_words])
@pytest.mark.parametrize("name", RESULTS)
def test_what_a_later_release_adds_survives(name, change, tmp_path):
    later = change(saved(name))
    assert_equal(json.loads(render(write(tmp_path / "later.json", later), tmp_path)["json"]), later)


def test_saved_results_are_compared_overlaid_and_merged_as_they_were():
    def again(*words, **settings):
        return {**result(*words, cwd=SAVED / "results", **settings), "clroof": "0.1.0"}

    for name, found in {
        "compare": again("compare", "analyze-untimed.json", "analyze-larger.json", status=1),
        "overlay": again("report", "analyze-larger.json", "verify-passed.json"),
        "merged": again("report", "shard-1.json", "shard-2.json"),
    }.items():
        old = leaves(saved(name))
        assert {path: leaf for path, leaf in leaves(found).items() if path in old} == old, name


def test_a_journal_resumes(as_saved):
    [journal] = (as_saved["cwd"] / "cache" / "sweeps").iterdir()
    kept = [json.loads(line) for line in journal.read_text().splitlines()]
    found = result(*SWEEP, **as_saved)
    assert found["sweep"]["resumed"] == len(kept) == 3 and not journal.exists()
    assert [row["status"] for row in found["kernels"]] == ["ok", "compile", "wrong-output", "ok"]
    assert [row["cost"]["build_s"] for row in found["kernels"][:3]] == pytest.approx(
        [row["cost"]["build_s"] for row in kept])


def test_an_old_shard_merges_with_a_new_one(as_saved):
    clroof(*SWEEP, "--shard", "2/2", "-o", "new.json", **as_saved)
    merged = result("report", "results/shard-1.json", "new.json", **as_saved)
    assert merged["command"] == "sweep" and len(merged["kernels"]) == 4
    assert keys(saved("merged")) - keys(merged) == set()


def test_a_cached_roof_is_not_measured_again(as_saved):
    assert_equal(result("roof", "--full", **as_saved)["roof"], saved("roof")["roof"])


def test_a_saved_roof_projects():
    found = result("analyze", "inputs/columns.json", "--roof", "results/roof.json",
                   "--budget", "0.01", cwd=SAVED)
    assert_equal(found["roof"], {**saved("roof")["roof"], "projected": True})
    roofline = found["kernels"][0]["roofline"]
    assert roofline["projected"] and roofline["peak"] == found["roof"]["flops"][roofline["kind"]]


def test_a_capture_analyses():
    [kernel] = result("analyze", "capture/mix_up/launch.json", "--no-timing", cwd=SAVED)["kernels"]
    [old] = saved("profile-untimed")["kernels"]
    assert kernel["variants"]["control"]["matches"] and kernel["launch"] == {
        **kernel["launch"], **{key: old["launch"][key] for key in ("args", "global", "local")}}
    for key in "fp32", "global_load_bytes", "global_store_bytes", "image_load_bytes":
        assert kernel["work"][key] == old["work"][key] > 0


def test_todays_result_has_every_released_key(as_saved):
    found = result("analyze", "inputs/columns.json", "--no-timing", "--model", "all", **as_saved)
    assert keys(saved("analyze-untimed")) - keys(found) == set()


@pytest.mark.parametrize("name, words", [
    ("analyze-timed", ["analyze", "inputs/columns.json", "--global", "65536", "--model", "nvidia",
                       "--budget", "0.01"]),
    ("shard-2", [*SWEEP, "--shard", "2/2"]),
    ("devices", ["devices"]),
])
def test_todays_csv_has_new_columns_after_the_released_ones(name, words, as_saved):
    clroof(*words, "-o", "today.csv", **as_saved)
    released = saved_rows(name)[0]
    assert rows((as_saved["cwd"] / "today.csv").read_text())[0][:len(released)] == released


def test_a_program_built_against_the_released_headers_runs(as_saved):
    declared = "".join(path.read_text() for path in SAVED.glob("include/clroof/*.h"))
    source = (SAVED / "client.c").read_text()
    assert [name for name in re.findall(r"^CLROOF_API .*?(\w+\()", declared, re.MULTILINE)
            if name not in source] == []

    folder, env = as_saved["cwd"], {**os.environ, **as_saved["env"]}
    done = subprocess.run([BUILD / "released-client"], cwd=folder, env=env, capture_output=True,
                          text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [
        "kernels.0.access.model: intel", "progress: seen", "verify.identical: 1",
        "kernels.0.params.SAME: 2", "devices.0.name: Fixture", "roof.full: 1",
        "application.exit_status: 7", "labs.0.name: transpose", "command: lab",
        "kernels.0.status: ok", "kernels: a list of 4", "results.1.label: two",
        "compare.regressions: 0", "source: yes", "page: yes", "lesson: yes", "bad input: refused"]
    assert all((folder / name).exists()
               for name in ("trace.json", "t4.json", "report.md", "exported/reduce"))
