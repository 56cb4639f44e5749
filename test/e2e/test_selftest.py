"""The self-test on a few of its kernels. test/unit/test_selftest.c has the rest."""

import getpass
import json
import re
import socket

from harness import clroof, fake, result


def outcomes(saved):
    return {check["aspect"]: check["outcome"] for check in saved["selftest"]["checks"]}


def test_a_sound_driver_fails_nothing_and_its_file_opens(cached_roof, tmp_path):
    path = tmp_path / "selftest.json"
    done = clroof("selftest", "tiny", "-o", path, status=None)
    saved = json.loads(path.read_text())
    found = outcomes(saved)
    assert found.pop("verdicts") != "failed"
    assert found == {"output": "passed", "control-output": "passed", "counts": "passed"}
    assert done.returncode == {"passed": 0, "undecided": 3}[saved["selftest"]["outcome"]]
    assert re.search(r"counts +passed +1/1", done.stdout)
    assert saved["kernels"][0]["work"]["global_store_bytes"] == 32 and saved["roof"]["flops"]
    assert clroof("report", path, "-o", tmp_path / "selftest.html").stdout == done.stdout
    assert "get_global_id" in (tmp_path / "selftest.html").read_text()


def test_wrong_results_fail_though_control_agrees_with_them(cached_roof, tmp_path):
    done = clroof("selftest", "tiny", "-o", tmp_path / "t.xml", env=fake("wrong-results"), status=1)
    assert re.search(r"output +FAILED +0/1", done.stdout)
    assert "1 wrong values of 8" in done.stdout
    assert re.search(r"<failure.*1 wrong values of 8", (tmp_path / "t.xml").read_text())


def test_a_driver_that_builds_nothing_leaves_a_file_that_names_nobody(tmp_path):
    host, user = socket.gethostname(), getpass.getuser()
    env = fake(f"fail-builds name=gpu-of-{host} driver={user}:{tmp_path}/libcl.so")
    saved = result("selftest", env=env, status=1)
    assert set(outcomes(saved).values()) == {"failed"} and len(outcomes(saved)) == 8
    assert (saved["device"]["name"], saved["device"]["driver"]) == ("gpu-of-NAME", "NAME:PATH")
    assert not re.search(r'[ "]/\w', json.dumps(saved))


def test_an_unknown_kernel_is_refused_with_the_known_ones():
    assert "it has: tiny arithmetic" in clroof("selftest", "steam", status=2).stderr
