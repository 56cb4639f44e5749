"""clroof sweep: rows, references, resuming, shards and the T1 and T4 formats."""

import json
import os
import signal
import subprocess
import time

import numpy
import pytest

from harness import BUILD, CALIBRATION, clroof, fake, result, write

# MODE is a macro for the fault that needs the compiler and an argument for the others, so that the
# driver's cache serves most builds.
SOURCE = """
#ifdef BROKEN
#if BROKEN
#error this one does not build
#endif
#endif
kernel void work(global const float *in, global float *out, int mode)
{
    size_t i = get_global_id(0);
    float x = in[i];
    if (mode == 1)
        *(global volatile float *)(ulong)(8 * i + 8) = x;
    while (mode == 2)
        ((global volatile float *)out)[i] = x;
    for (int step = 0; step < (mode == 3 ? 1 : mode == 4 ? 40000 : 400); step++)
        x = x < 1e6f ? x + 1.0f : x;
    out[i] = mode == 4 ? x - 39600.0f : x;
}

kernel void plain(global const float *in, global float *out)
{
    out[get_global_id(0)] = in[get_global_id(0)] + 400.0f;
}
"""
QUICK = ["--timing-only", "--budget", "0.05"]
MODES = ["--problem", "none", *QUICK]


@pytest.fixture
def launch(tmp_path):
    write(tmp_path / "work.cl", SOURCE)
    args = {"in": {"count": 1024, "fill": "i % 8"}, "out": {"count": 1024}, "mode": 0}
    contents = {"source": "work.cl", "kernel": "work", "global": [1024], "local": [16]}
    return write(tmp_path / "work.json", {**contents, "args": args})


def column(found, key):
    return [row[key] for row in found["kernels"]]


def test_matmul_table_explains_each_block_size(tmp_path):
    sizes = ["--arg", "n=64", "--global", "n,n", "--local", "BLOCK_SIZE,BLOCK_SIZE"]
    found = result("sweep", CALIBRATION / "matmul.cl", "-k", "tiled", *sizes, "--model", "nvidia",
                   "--param", "BLOCK_SIZE=4,8", "--no-timing", "-o", tmp_path / "table.csv")
    assert column(found, "status") == ["ok", "ok"] and found["sweep"]["problem"] == []
    for row, block in zip(found["kernels"], (4, 8)):
        assert row["work"]["fp32"] == 2 * 64**3
        assert row["work"]["global_load_bytes"] == 8 * 64**3 // block
        assert row["rates"]["sectors"] == {4: 33792, 8: 8704}[block]
        assert row["rates"]["sectors_per_request"] == 4 and row["rates"]["conflicts"] == 0
    assert len((tmp_path / "table.csv").read_text().splitlines()) == 3


def test_faults_become_rows_and_none_wins(launch, tmp_path):
    # A sanitizer would outlast the time-out while it describes the kernel's crash.
    env = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":handle_segv=0"}
    found = result("sweep", launch, "--param", "BROKEN=1,0", "--param", "mode=0..4", *MODES,
                   "--where", "!BROKEN || !mode", "--timeout", "0.7", "--t4", tmp_path / "t4.json",
                   "-o", tmp_path / "table.txt", env=env)
    assert column(found, "status") == ["compile", "ok", "runtime", "timeout", "wrong-output", "ok"]
    assert column(found, "rank") == [None, "best", None, None, None, "slower"]
    assert found["kernels"][4]["check"]["buffers"][0]["first"][0]["expected"] == 400
    text = (tmp_path / "table.txt").read_text()
    assert "this one does not build" in text and max(map(len, text.splitlines())) <= 80

    rows = json.loads((tmp_path / "t4.json").read_text())["results"]
    assert [row["invalidity"] for row in rows] == [
        "compile", "correct", "runtime", "timeout", "correctness", "correct"]
    assert rows[1]["times"]["compilation"] == rows[1]["times"]["compilation_time"] > 0
    assert rows[1]["measurements"][0]["value"] == pytest.approx(
        1e3 * found["kernels"][1]["time"]["median_s"])


@pytest.mark.parametrize("kind", ["kernel", "launch", "file"])
def test_a_named_reference_overrules_a_wrong_first_row(launch, tmp_path, kind):
    contents = json.loads(launch.read_text())
    del contents["args"]["mode"]
    other = write(tmp_path / "plain.json", {**contents, "kernel": "plain"})
    numpy.save(tmp_path / "out.npy", numpy.arange(1024) % 8 + 400.0)
    words = {"kernel": ["--reference", "plain"], "launch": ["--reference", other],
             "file": ["--expect", f"out={tmp_path / 'out.npy'}"]}[kind]
    found = result("sweep", launch, "--param", "mode=3,0", *MODES, *words)
    assert column(found, "status") == ["wrong-output", "ok"]


def test_an_ignored_macro_is_a_tie(launch):
    found = result("sweep", launch, "--param", "IGNORED=1,2", *QUICK)
    assert sorted(column(found, "rank")) == ["best", "tie"]
    assert found["sweep"]["unused"] == ["IGNORED"]


def test_each_problem_has_its_own_reference_and_winner(launch):
    found = result("sweep", launch, "--param", "mode=0,3", *QUICK, "--flops", "1000")
    assert found["sweep"]["problem"] == ["mode"] and column(found, "rank") == ["best", "best"]
    row = found["kernels"][0]
    assert row["rates"]["flops"] == pytest.approx(1000 / row["time"]["median_s"])


def test_a_driver_that_gives_out_costs_no_row(launch):
    found = result("sweep", launch, "--param", "mode=4,4+0,2*2", "--jobs", "1", *MODES,
                   env=fake("fail-after=3"))
    assert column(found, "status") == ["ok"] * 3
    assert all(row["time"]["median_s"] > 0 for row in found["kernels"])


def test_a_killed_sweep_resumes(launch, tmp_path):
    words = ["sweep", launch, "--param", "mode=0,5,2,6", "--jobs", "1", "--timeout", "1", *MODES]
    env = {"CLROOF_CACHE": str(tmp_path / "cache"), "CLROOF_DEVICE": "portable"}
    journals = tmp_path / "cache" / "sweeps"
    with subprocess.Popen([BUILD / "clroof", *words], env={**os.environ, **env}) as process:
        while sum(path.read_text().count("\n") for path in journals.glob("*")) < 2:
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGKILL)
    with open(next(journals.glob("*")), "a") as journal:
        journal.write('{"index": 2, "status": "o')
    found = result(*words, env=env)
    assert found["sweep"]["resumed"] == 2 and not list(journals.glob("*"))
    assert column(found, "status") == ["ok", "ok", "timeout", "ok"]


def test_shards_from_gnu_parallel_merge(launch, tmp_path):
    words = ["sweep", launch, "--param", "mode=0,3,5,6", *MODES]
    subprocess.run(["parallel", "-q", "-j2", BUILD / "clroof", *words, "--device", "portable",
                    "--shard", "{}/2", "-o", "{}.json", ":::", "1", "2"],
                   cwd=tmp_path, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    clroof("report", "2.json", "1.json", "-o", "all.json", cwd=tmp_path)
    merged = json.loads((tmp_path / "all.json").read_text())
    assert column(merged, "status") == ["ok", "wrong-output", "ok", "ok"]
    assert column(merged, "rank").count("best") == 1

    def refusal(other):
        return clroof("report", "1.json", other, "-o", "no.json", cwd=tmp_path, status=2).stderr

    assert "twice" in refusal("1.json")
    moved = json.loads((tmp_path / "2.json").read_text())
    moved["device"]["name"] = "another"
    assert "different devices" in refusal(write(tmp_path / "moved.json", moved))
    write(tmp_path / "work.cl", SOURCE + "// edited\n")
    clroof(*words, "--shard", "2/2", "-o", "edited.json", cwd=tmp_path)
    assert "different sources" in refusal("edited.json")


def t1_file(folder, **changes):
    vector = {"Type": "float", "MemoryType": "Vector", "Size": "ProblemSize[0] + max(GROUP) - 32"}
    kernel = {
        "Language": "OpenCL", "KernelName": "work", "KernelFile": "work.cl", "ProblemSize": [1024],
        "GlobalSize": {"X": "1024"}, "LocalSize": {"X": "GROUP", "Y": "block_size_y"},
        "Arguments": [{**vector, "FillType": "Generator", "DataSource": "i // 2 if i < 9 else 0"},
                      {**vector, "Name": "sum", "FillType": "Constant", "FillValue": 0},
                      {"Type": "int32", "MemoryType": "Scalar", "FillValue": 0}],
        "ReferenceArguments": [{"Name": "right", "TargetName": "sum", "FillType": "Generator",
                                "DataSource": "400.25 + (i < 9 and i // 2)",
                                "ValidationMethod": "SideBySideComparison",
                                "ValidationThreshold": 0.3}]}
    space = {"TuningParameters": [{"Name": "GROUP", "Type": "int",
                                   "Values": "[2**i for i in range(3, 6)]"}],
             "Conditions": [{"Parameters": ["GROUP"], "Expression": "8 < GROUP <= 16"}]}
    return write(folder / "t1.json",
                 {"ConfigurationSpace": space, "KernelSpecification": {**kernel, **changes}})


def test_a_t1_file_runs(launch):
    [row] = result("sweep", t1_file(launch.parent), *QUICK)["kernels"]
    assert row["params"] == {"GROUP": 16} and row["launch"]["global"][0] == 1024
    assert row["status"] == "ok" and row["check"]["buffers"][0]["max_absolute"] == 0.25


@pytest.mark.parametrize("changes, cause", [
    ({"Language": "CUDA"}, "only OpenCL"),
    ({"LocalSize": {"X": "len(GROUP)"}}, "no function `len`"),
    ({"Arguments": [{"Type": "float", "MemoryType": "Vector", "Size": 4, "FillType": "Script"}]},
     "FillType `Script`"),
])
def test_the_rest_of_t1_is_refused(launch, changes, cause):
    assert cause in clroof("sweep", t1_file(launch.parent, **changes), status=2).stderr


@pytest.mark.parametrize("words, cause", [
    ([], "nothing to sweep"),
    (["--param", "A=1,2", "--where", "B > 1"], "`B` is no parameter"),
    (["--param", "A=1,2", "--where", "A > 2"], "no combination"),
    (["--param", "A=1,2", "--shard", "0/2"], "K from 1"),
    (["--param", "A=1,2", "--search", "best"], "no search `best`"),
    (["--param", "BROKEN=1,2"], "no configuration counts"),
])
def test_bad_input_is_named(launch, words, cause):
    assert cause in clroof("sweep", launch, *words, status=2).stderr


def test_typedefs_and_inferred_sizes_hide_no_fault(tmp_path):
    source = write(tmp_path / "k.cl", """
        typedef float real;
        kernel void k(global real *out, int mode) {
            size_t i = get_global_id(0);
            if (mode != 2 || i < 32)
                out[i] = mode == 1 ? 1.000001f : 1;
        }""")
    found = result("sweep", source, "--global", "64", "--param", "mode=0..2", "-j", "1", *MODES)
    assert column(found, "status") == ["ok", "ok", "wrong-output"]


def test_a_row_that_reads_out_of_bounds_never_wins(tmp_path):
    # The read changes no output and saves the work, and every size is given.
    source = write(tmp_path / "k.cl", """
        kernel void k(global const volatile int *in, global int *out, int back) {
            int i = get_global_id(0), x = 0;
            for (int turn = 0; turn < (back ? 1 : 2000); turn++)
                x |= in[i - back];
            out[i] = x & 0;
        }""")
    found = result("sweep", source, "--global", "1024", "--arg", "in=1024", "--arg", "out=1024",
                   "--param", "back=1,0", *MODES)
    assert column(found, "status") == ["runtime", "ok"] and column(found, "rank") == [None, "best"]
    assert "reads argument `in` at index -1" in found["kernels"][0]["error"]


def test_kernel_tuners_macros_are_defined_and_a_default_that_overrides_is_named(tmp_path):
    source = write(tmp_path / "k.cl", """#ifndef kernel_tuner
        #define REPS 1
        #endif
        kernel void k(global float *a) {
        #ifdef kernel_tuner
            _Static_assert(grid_size_x == 4 && block_size_x * block_size_y == 64, "");
        #endif
            for (int j = 0; j < REPS; j++) a[get_global_id(0)] += 1.0f;
        }""")
    kernel = {"Language": "OpenCL", "KernelFile": "k.cl", "ProblemSize": [200],
              "LocalSize": {"X": 64}}
    space = {"TuningParameters": [{"Name": "REPS", "Type": "int", "Values": "[3, 1]"}]}
    t1 = write(tmp_path / "t1.json", {"ConfigurationSpace": space, "KernelSpecification": kernel})
    found = result("sweep", t1, "--no-timing", "--no-check", "--limit", 1)
    assert found["kernels"][0]["work"]["fp32"] == 3 * 256 and not found.get("notes")
    found = result("sweep", source, "--global", 64, "--arg=a=64", "--param=REPS=3,1", "--limit", 1,
                   "--no-timing", "--timing-only")
    assert "its own `#define REPS`" in found["notes"][0]


HUGE = [f"--param={name}=1..60000" for name in "ABC"]


def test_the_time_limit_holds_in_a_huge_space_that_no_combination_suits(launch):
    words = ("sweep", launch, *HUGE, "--search", "random", "--no-timing", "--timing-only")
    said = clroof(*words, "--where", "A + B + C == 0", "--time-limit", 0.5, status=2, timeout=60)
    assert "too few combinations meet the conditions" in said.stderr


def test_a_limit_also_counts_the_builds_that_fail(launch):
    found = result("sweep", launch, "--param", "BROKEN=1..100", "--limit", 2, status=2)
    assert column(found, "status") == ["compile"] * 2
