"""Arguments of every kind reach the kernel, however they were spelt or saved.

Each kernel adds up what it was given and does that many additions, which the result counts.
"""

import numpy as np
import pytest

from harness import clroof, result, write

REPORT = """
static void report(global float *out, int sum)
{
    for (int k = 0; k < sum; k++)
        out[0] += out[1];
}
"""

EVERY_KIND = """
#include "report.h"
typedef struct { char tag; int2 at; struct { short v[2]; } parts[2]; } body;
kernel void every(global float *out, uchar small, int3 v, body b, global const body *bodies,
                  constant short *table, local int *scratch, global const int *absent,
                  global const short *again, read_only image2d_t picture, sampler_t sampler)
{
    scratch[3] = small + v.z + b.tag + b.at.y + b.parts[1].v[1] + bodies[2].at.x + table[1];
    int wrapped = read_imageui(picture, sampler, (float2)(1.3f, 0.1f)).x;
    report(out, scratch[3] + again[2] + (absent ? 0 : 256) + wrapped + get_global_offset(0));
}
"""

WEIGHTED = """
#include "report.h"
kernel void weighted(global float *out, global const int *a, int n)
{
    int sum = 0;
    for (int k = 0; k < n; k++)
        sum += k * a[k];
    report(out, sum);
}
"""


@pytest.fixture
def folder(tmp_path):
    place = tmp_path / "mes données (1)"
    write(place / "report.h", REPORT)
    write(place / "every.cl", EVERY_KIND)
    write(place / "weighted.cl", WEIGHTED)
    return place


def total(*words):
    return result("analyze", *words, "--no-timing")["kernels"][0]["work"]["fp32"]


def test_every_kind_of_argument_arrives(folder):
    launch = write(folder / "every.json", {
        "source": "every.cl", "global": 1, "offset": 1024,
        "args": {
            "small": 1, "v": [0, 0, 2],
            "b": {"tag": 4, "at": {"x": 0, "y": 8}, "parts": [{"v": 0}, {"v": [0, 16]}]},
            "bodies": {"fill": {"at": "i * 16"}}, "table": [0, 64, 128], "absent": None,
            "again": {"same_as": "table"},
            "picture": {"width": 4, "height": 1, "order": "r", "channel": "unsigned_int16",
                        "fill": "i * 512"},
        },
    })
    assert total(launch, "--arg", "sampler=normalized,repeat") == 2047


def test_numpy_files_and_simulations_give_the_same_data(folder):
    array = np.arange(24).reshape(2, 3, 4) % 7
    expected = int((array.ravel() * np.arange(24)).sum())
    np.save(folder / "a.npy", np.asfortranarray(array.astype(">f8")))
    assert total(folder / "weighted.cl", "--global", "1", "--arg", "n=24",
                 "--arg", f"a={folder / 'a.npy'}") == expected
    listed = " ".join(map(str, array.ravel()))
    simulation = f"weighted.cl\nweighted\n1 1 1\n1 1 1\n<size=8 fill=1>\n<size=96>\n{listed}\n"
    (folder / "w.sim").write_text(simulation + "<size=4> 24\n", encoding="utf-16", newline="\r\n")
    assert total(folder / "w.sim") == expected


@pytest.mark.parametrize("flags, said", [
    (["--arg", "m=1"], "did you mean `n`?\n    kernel void weighted(global float *out"),
    ([], "add --arg n=VALUE"),
    (["--arg", "n=1", "--local", "3"], "local size 3 does not divide the global size 4"),
    (["--arg", "n=1", "--arg", "a=1T"], "argument `a` takes 4.40 TB"),
])
def test_mistakes_exit_with_2(folder, flags, said):
    done = clroof("analyze", folder / "weighted.cl", "--no-timing", "--global", "4", *flags,
                  status=2)
    assert said in done.stderr


def test_no_text_reaches_a_shell(folder):
    name = "$(touch x) `touch y`; \"it's\""
    source = write(folder / f"{name}.cl", WEIGHTED)
    done = clroof("analyze", source.name, "--no-timing", "--global", "1", "--arg", "n=0",
                  "-D", "UNUSED=$(touch z)", "-I", name, cwd=folder)
    assert "weighted" in done.stdout
    assert not any((folder / made).exists() for made in "xyz")
