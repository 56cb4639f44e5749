"""Every verdict and every name that a report gives in brackets has a lesson. The names are read
from the tables in the source, so that a new one cannot be forgotten."""

import re

import pytest

from harness import ROOT, clroof

SOURCES = {path: path.read_text() for path in (ROOT / "src").rglob("*.c")}
NAME = r'"([a-z][a-z0-9-]*)"'


def found(pattern, *places):
    names = {name for path, text in SOURCES.items()
             if any(path.is_relative_to(ROOT / "src" / place) for place in places)
             for name in re.findall(pattern, text, re.DOTALL)}
    assert names, pattern
    return names


def words_of(enumeration):
    (table,) = found(rf"ENUM_SCHEMA\(\s*{enumeration},(.*?)\);", "result")
    return set(re.findall(NAME, table))


PROGRAM_RULES = found(rf"\{{ {NAME}, \w+,\s", "command/profile/advice.c")
NAMES = {
    "verdicts": words_of("bound") | words_of("limiter") | words_of("time_part"),
    "headlines": found(r'"bound by (?:the )?([\w ]+)"', "report"),
    "hazards": words_of("hazard_kind"),
    "program rules": PROGRAM_RULES,
    "kernel rules": found(rf"\{{ {NAME},", "model/rules"),
    "faults": found(rf"\[CHECK_\w+\] = \{{ {NAME}", "checker"),
    "fixes": found(rf"\{{ MEND_\w+, {NAME}", "mend"),
}


@pytest.mark.parametrize("kind", NAMES)
def test_every_name_is_taught(kind):
    for name in NAMES[kind]:
        title, *rest = clroof("explain", f"[{name}]").stdout.splitlines()
        assert title.startswith(name.lower().replace(" ", "-") + ": ") and len(rest) > 2
        assert max(map(len, [title, *rest])) <= 80, name


def test_no_other_kind_of_name_is_put_in_brackets():
    shown = found(r'\[%s\][^;]*?(\w+(?:->|\.)rule|WORD\(\w+|found)', "report", "command", "cli")
    assert {re.sub(r"\w+(->|\.)", "", each) for each in shown} == {
        "rule", "found", "WORD(hazard_kind"}


def test_the_list_has_them_too():
    listed = clroof("explain").stdout
    wanted = PROGRAM_RULES | NAMES["hazards"] | words_of("limiter")
    assert wanted <= set(re.split(r"[\s,]+", listed))


def test_only_a_rule_that_the_command_can_find_makes_a_gate():
    for rule in PROGRAM_RULES:
        assert "only `clroof profile`" in clroof("analyze", "k.cl", "--fail-on", rule,
                                                 status=2).stderr
    said = clroof("profile", "--fail-on", "frequent-waits", "true", status=1).stderr
    assert "no kernel was seen" in said
    assert "no rule `latency`" in clroof("profile", "--fail-on", "latency", "true", status=2).stderr
