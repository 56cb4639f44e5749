"""What all commands share: words, help, devices and output files."""

import json
import subprocess

import pytest

from harness import BUILD, clroof, result


@pytest.mark.parametrize("words, message", [
    ([], "usage: clroof COMMAND"),
    (["analyse"], "did you mean `analyze`"),
    (["frobnicate"], "no command `frobnicate`"),
    (["devices", "--jsn"], "did you mean `--json`"),
    (["devices", "--json=yes"], "takes no value"),
    (["devices", "--out", "list.json"], "no option `--out`"),
    (["devices", "-qh"], "--quiet takes no value"),
    (["sweep", "k.cl", "--shard", "3/2"], "K from 1 to N"),
    (["devices", "-o"], "needs a value"),
    (["devices", "extra"], "one word too many"),
    (["devices", "-o", "list.xyz"], "cannot tell the format"),
    (["devices", "-o", "/no/such/folder/list.json"], "No such file"),
    (["roof", "--timeout", "soon"], "a number above 0"),
    (["roof", "--timeout", "-1"], "a number above 0"),
])
def test_bad_usage_names_the_cause(words, message):
    done = clroof(*words, status=2)
    assert message in done.stderr and done.stdout == ""


def test_help_fits_a_terminal():
    overview = clroof("--help").stdout.splitlines()
    names = [line.split()[0] for line in overview if line.startswith("  ")]
    assert "devices" in names
    lines = overview + [line for name in names for line in clroof(name, "-h").stdout.splitlines()]
    assert [line for line in lines if len(line) > 80] == []


def test_the_saved_result_is_the_printed_one(tmp_path):
    printed = result("devices", "-o", tmp_path / "devices.json")
    assert json.loads((tmp_path / "devices.json").read_text()) == printed
    assert [device["index"] for device in printed["devices"]][0] == 0


def test_a_value_may_be_attached_to_its_flag_or_follow_it(tmp_path):
    clroof("devices", f"-o{tmp_path}/a.json", f"--output={tmp_path}/b.json", "--output",
           tmp_path / "c.json", "--")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.json", "b.json", "c.json"]


def test_helpers_start_when_standard_descriptors_are_closed():
    done = subprocess.run(["sh", "-c", '"$0" devices <&- 2>&-', BUILD / "clroof"],
                          stdout=subprocess.PIPE, text=True, check=True)
    assert "Portable Computing Language" in done.stdout


def test_an_unknown_device_lists_those_there_are():
    said = clroof("roof", "--device", "abacus", status=3).stderr
    assert "abacus" in said and "Portable Computing Language" in said


def test_a_full_disk_is_an_error_and_the_result_is_still_printed(tmp_path):
    (tmp_path / "full.json").symlink_to("/dev/full")
    done = clroof("devices", "-o", tmp_path / "full.json", status=2)
    assert "No space left" in done.stderr and "Portable" in done.stdout


@pytest.mark.parametrize("words", [["devices"], ["--help"], ["--version"], ["devices", "-h"]])
def test_a_full_standard_output_is_an_error(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([BUILD / "clroof", *words], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and done.stderr.count(b"cannot write to standard output") == 1
