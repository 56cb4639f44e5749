"""What all commands share: words, help, devices and output files."""

import json
import subprocess

import pytest

from harness import BUILD, clroof, result, write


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
    (["check", BUILD / "clroof"], "is a program, not a kernel or a launch; try `clroof check --"),
    (["sweep", "k.cl", "--model", "abacus"], "no model `abacus`"),
    (["sweep", "k.cl", "--roof", "absent.json"], "cannot read absent.json"),
    (["lab", "scan", "--model", "abacus"], "no model `abacus`"),
    (["verify", "k.cl", "--expect", "a=absent.npy"], "cannot read absent.npy"),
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


@pytest.mark.parametrize("words, role", [
    ("analyze k.json -o k.json", "an input"),
    ("check other.json k.json -o linked/k.json", "an input"),
    ("fix k.json -o symbolic.json", "an input"),
    ("analyze k.json -o hard.json", "an input"),
    ("analyze k.cl --global 64 -o k.json", "a launch file"),
    ("analyze k.json -o table.csv", "a file that k.json reads"),
    ("analyze k.json -o data.txt", "a file that k.json reads"),
    ("analyze k.cl --arg a=file=data.txt,count=4 -o data.txt", "the file of --arg"),
    ("analyze k.json --roof old.json -o old.json", "the file of --roof"),
    ("analyze k.json --target h100,old.json -o old.json", "the file of --target"),
    ("verify k.cl --expect a=data.txt -o data.txt", "the file of --expect"),
    ("sweep k.json --t4 k.json", "an input"),
    ("sweep k.json --t4 new.json -o ./new.json", "the file of --output"),
    ("sweep k.cl --reference k.json -o data.txt", "a file that k.json reads"),
    ("sweep other.json -o data.txt", "a file that other.json reads"),
    ("compare old.json old.json -o old.json", "an input"),
    ("report old.json -o old.json", "an input"),
    ("profile --trace data.txt -- cat data.txt", "a file that the program is given"),
    ("check -o data.txt -- dd if=data.txt", "a file that the program is given"),
    ("analyze k.count.cl --global 64 --no-timing --emit .", "the source"),
])
def test_no_output_overwrites_an_input(tmp_path, words, role):
    for name in "k.cl", "k.count.cl":
        write(tmp_path / name, 'kernel void k(global int *a) { *a =\n#include "table.csv"\n; }')
    write(tmp_path / "table.csv", "1")
    write(tmp_path / "data.txt", "0123456789abcdef")
    write(tmp_path / "old.json", {"format": 1, "kernels": [], "device": {}})
    write(tmp_path / "k.json", {"source": "k.cl", "global": 1, "args": {"a": {"file": "data.txt"}}})
    write(tmp_path / "other.json", {"source": "k.cl", "sweep": {"reference": "k.json"}})
    (tmp_path / "linked").symlink_to(".")
    (tmp_path / "symbolic.json").symlink_to("k.json")
    (tmp_path / "hard.json").hardlink_to(tmp_path / "k.json")

    def contents():
        return {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}

    before = contents()
    assert f"would overwrite {role}" in clroof(*words.split(), cwd=tmp_path, status=2).stderr
    assert contents() == before


def test_an_earlier_result_is_replaced_and_a_folder_is_refused(tmp_path):
    for _ in range(2):
        clroof("targets", "-o", tmp_path / "list.json")
    (tmp_path / "folder.json").mkdir()
    done = clroof("targets", "-o", tmp_path / "folder.json", status=2)
    assert "is a folder" in done.stderr and done.stdout == ""


def test_no_message_passes_on_a_control_or_reordering_character(tmp_path):
    marks = "\x1b\x9b\u202e"
    source = write(tmp_path / f"k{marks}.cl", f"#error a{marks}b\n")
    launch = write(tmp_path / "k.json", {"source": "k.cl", f"a{marks}b": 1})
    for path, shown in (source, "k???.cl"), (launch, "a???b"):
        said = clroof("analyze", path, "--global", 1, status=2).stderr
        assert shown in said and not set(marks) & set(said)
