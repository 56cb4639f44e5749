"""SPIR-V as a source. Modules are made by Debian's tools, and those of spirv/kernels.clcpp have
the shapes of DPC++'s. PoCL 3.1 takes no SPIR-V, and lacks generic pointers and group functions."""

import json
import runpy
import struct

import pytest

from harness import CALIBRATION, ROOT, clroof, result, write

BENCH = runpy.run_path(str(ROOT / "test" / "bench" / "spirv.py"))
compile_spirv, figures = BENCH["compile_spirv"], BENCH["figures"]
HERE = ROOT / "test" / "e2e" / "spirv"
ENV = {"RUSTICL_ENABLE": "llvmpipe"}
QUICK = ("--no-timing", "--model", "nvidia", "--device", "llvmpipe")

# A launch of each calibration kernel: its small range, and the scalars that go with that.
SMALL = {
    "banks-float-8-4": ([64], {"rounds": 4}),
    "chase": ([64], {"hops": 4, "next": {"count": "1M", "fill": "(i * 37 + 11) % 4096"}}),
    "copy": ([512], {}),
    "drift": ([512], {}),
    "escape": ([32, 32], {"n": 32, "limit": 16}),
    "gather": ([512], {"index": {"fill": "i * 37 % 4096"}}),
    "heat-float": ([64, 64], {"n": 64}),
    "horner16": ([512], {}),
    "matmul-naive": ([32, 32], {"n": 32}),
    "matmul-tiled16": ([32, 32], {"n": 32}),
    "nbody": ([256], {"n": 16}),
    "ragged": ([256], {"rows": 256, "length": {"fill": "i * 7 % 9"}}),
    "reduce-halving": ([512], {}),
    "reduce-interleaved": ([512], {}),
    "row-per-item": ([128], {"n": 32}),
    "scan-plain": ([512], {}),
    "stride4": ([512], {}),
    "transpose-naive": ([64, 64], {"n": 64}),
    "transpose-tiled": ([64, 16], {"n": 64}),
    "triad": ([512], {}),
}


@pytest.mark.parametrize("names", [list(SMALL)[first::4] for first in range(4)])
def test_calibration_kernels_count_as_their_sources(tmp_path, names):
    launches = {path.stem: json.loads(path.read_text()) for path in CALIBRATION.glob("*.json")}
    kernels = {name: (launch["source"], launch["kernel"]) for name, launch in launches.items()}
    assert {kernels[name] for name in SMALL} == set(kernels.values())
    paths = []
    for name in names:
        sizes, given = SMALL[name]
        scalars = {k: v for k, v in launches[name]["args"].items() if not isinstance(v, dict)}
        small = {**launches[name], "global": sizes, "args": {**scalars, **given}}
        # At -O2 clang leaves in the first test of this loop, which its source's analysis folds.
        level = "-O0" if name == "escape" else "-O2"
        paths += BENCH["write_pair"](small, CALIBRATION, tmp_path / name, level)
    found = list(map(figures, result("analyze", *paths, *QUICK, env=ENV)["kernels"]))
    for name, source, module in zip(names, found[::2], found[1::2]):
        assert module == source and module["control"] and module["global_store_bytes"], name
        assert module["local_load_conflicts"] or name not in ("scan-plain", "transpose-tiled")


def build(folder, *options):
    return compile_spirv(HERE / "kernels.clcpp", folder / "kernels.spv", "-cl-std=clc++", "-O1",
                         "-gline-tables-only", *options)


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    return build(tmp_path_factory.mktemp("spirv"), "-cl-unsafe-math-optimizations")


def line_of(mark):
    lines = (HERE / "kernels.clcpp").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))


def floats(path, values):
    path.write_bytes(struct.pack(f"{len(values)}f", *values))
    return path


def sums_launch(module, folder):
    """Reads every second float from the 4th on, and writes to the same buffer from the 512th."""
    return write(folder / "sums.json", {
        "source": str(module), "kernel": "sums", "global": [32, 4], "local": [32, 2],
        "constants": {"3": "hex:05000000", "9": "hex:01"},
        "args": {"arg0": "hex:" + struct.pack("QiQ", 0xdead0000, 2, 0xbeef0000).hex(),
                 "arg0+0": {"count": 640, "type": "float", "fill": "i", "offset": 16},
                 "v+16": {"same_as": "arg0+0", "offset": 2048, "memory": "shared"},
                 "total": {"values": [0, 100], "offset": 4}}})


def test_a_sycl_kernel_runs_on_opencl_1_2(module, tmp_path):
    x = [4 + 2 * i + 5 for i in range(128)]
    out = [sum(x[i - i % 32:i + 1]) + x[i - i % 64 + 33] for i in range(128)]
    total = floats(tmp_path / "total.bin", [0, 100 + x[63] + x[127]])
    verified = result("verify", sums_launch(module, tmp_path), "--no-timing", "--exact",
                      "--expect", f"total={total}",
                      "--expect", f"v+0={floats(tmp_path / 'v.bin', [*range(512), *out])}")
    assert verified["kernels"][0]["name"] == "sums"
    assert "stands in for the original" in json.dumps(verified)


def test_a_sycl_kernel_is_reported_in_its_own_terms(module, tmp_path):
    saved = tmp_path / "result.json"
    report = clroof("analyze", sums_launch(module, tmp_path), "--no-timing", "--target", "gfx1030",
                    "-o", saved).stdout
    kernel = json.loads(saved.read_text())["kernels"][0]
    notes = " ".join(kernel["notes"])
    assert "takes no SPIR-V, so the rewritten kernel stands in for the original" in notes
    assert "sub-groups of 32" in notes and "the range is {4, 32}" in notes
    assert "-cl-unsafe-math-optimizations" in kernel["launch"]["options"]
    assert kernel["variants"]["control"]["matches"] and kernel["resources"]["registers"] > 0
    assert kernel["work"]["atomics"] == 2 and kernel["work"]["global_load_bytes"] == 4 * (128 + 2)
    assert {line["file"].split("/")[-1] for line in kernel["lines"]} == {"kernels.clcpp"}
    strided = next(each for each in kernel["findings"] if each["rule"] == "uncoalesced")
    assert (strided["line"], strided["object"]) == (line_of("strided"), "v+0")
    assert "// strided" in report and "// strided" in clroof("report", saved).stdout
    assert "sums" in clroof("compare", saved, saved).stdout


def test_generic_pointers_and_divergent_sub_groups(module, tmp_path):
    either = write(tmp_path / "either.json", {
        "source": str(module), "kernel": "_ZTSZ4mainE6either", "global": 64, "local": 64,
        "args": {"in": {"count": 64, "fill": "i"}}})
    expected = floats(tmp_path / "out.bin", [i - 63 if i % 4 else i for i in range(64)])
    clroof("verify", either, "--expect", f"out={expected}", "--no-timing", "--no-check")
    leaders = write(tmp_path / "leaders.json",
                    {"source": str(module), "kernel": "leaders", "global": 64, "local": 64})
    first, second = result("analyze", either, leaders, "--no-timing")["kernels"]
    assert first["work"]["local_load_bytes"] == 4 * 48
    assert first["work"]["global_load_bytes"] == 4 * (64 + 16)
    assert second["work"]["atomics"] == 32 and "sub-groups of 1," in " ".join(second["notes"])


def test_an_asynchronous_copy_is_shared_out(module, tmp_path):
    out = floats(tmp_path / "out.bin", [4 * (95 - i) + lane for i in range(64) for lane in (0, 1)])
    clroof("verify", module, "-k", "staged", "--global", 64, "--local", 64, "--no-timing",
           "--no-check", "--arg", "in=type=float,count=384,fill=i", "--expect", f"out={out}")


def test_check_finds_a_race_at_the_users_line(tmp_path):
    found = result("check", build(tmp_path, "-DRACY"), "-k", "either", "--global", 64,
                   "--local", 64, status=1)["kernels"][0]["findings"]
    assert [each["rule"] for each in found if each["rule"] != "uninitialised"] == ["race"]
    race = next(each for each in found if each["rule"] == "race")
    assert line_of("shared") in (race["line"], race["other_line"])
    assert "sycl::group_barrier" in race["help"]


def test_sweep_varies_a_constant(module, tmp_path):
    found = result("sweep", sums_launch(module, tmp_path), "--constant", "3=ROUNDS", "--param",
                   "ROUNDS=2,3", "--problem", "none", "--no-timing", status=None)
    assert not found["sweep"].get("unused")
    assert [kernel["status"] for kernel in found["kernels"]] == ["ok", "wrong-output"]


def test_fix_tries_what_needs_no_source(tmp_path):
    module = compile_spirv(CALIBRATION / "stream.cl", tmp_path / "stream.spv", "-O1")
    said = clroof("fix", module, "-k", "copy", "--global", 4096, "--local", 1, "--budget", 0.05,
                  "--device", "llvmpipe", env=ENV).stdout
    words = " ".join(said.split())
    assert "groups of" in words and "SPIR-V has no source that clroof could change" in words
    assert "stands in for the original" in words


def test_unoptimised_code_gets_its_layouts_from_debug_information(tmp_path):
    module = compile_spirv(CALIBRATION / "stream.cl", tmp_path / "stream.spv", "-O0", "-g")
    kernel = result("analyze", module, "-k", "drift", "--global", 256, "--arg", "dt=0.5",
                    "--arg", "p=count=256", *QUICK, env=ENV)["kernels"][0]
    assert kernel["launch"]["args"][0] == {"name": "p", "bytes": 256 * 24, "inferred": False}
    assert kernel["variants"]["control"]["matches"] and kernel["lines"][0]["line"] > 0


def without_type(words):
    """Whole in its structure, but with a type that nothing defines."""
    at = 5
    while words[at] & 0xffff != 21:
        at += words[at] >> 16
    return words[:at] + words[at + (words[at] >> 16):]


@pytest.mark.parametrize("damage, message", [
    (lambda words: [], "is empty"),
    (lambda words: [1, *words[1:]], "lacks the magic number"),
    (lambda words: words[:3], "cut short"),
    (lambda words: words[:-1], "ends inside a function"),
    (lambda words: [*words, 9 << 16], "runs past the file's end"),
    (lambda words: [*words[:5], 0, *words[5:]], "at byte 20 has no length"),
    (lambda words: [*words[:5], 2 << 16 | 17, 1, 3 << 16 | 14, 0, 1], "a shader for Vulkan"),
    (without_type, "damaged SPIR-V"),
])
def test_damage_is_named(module, tmp_path, damage, message):
    whole = module.read_bytes()
    words = damage(list(struct.unpack(f"{len(whole) // 4}I", whole)))
    (tmp_path / "bad.spv").write_bytes(struct.pack(f"{len(words)}I", *words))
    said = clroof("analyze", tmp_path / "bad.spv", "--global", 1, status=2).stderr
    assert message in said and "bad.spv" in said


@pytest.mark.parametrize("words, env, message", [
    ([], {"CLROOF_LLVM_SPIRV": "absent"}, "install llvm-spirv-19"),
    (["-k", "sum"], {}, "did you mean `sums`"),
    (["--constant", "4=1"], {}, "no such SpecId; it has 3"),
    (["--arg", "arg0+20=8"], {}, "a byte of it at which a pointer fits"),
])
def test_a_wrong_launch_is_named(module, tmp_path, words, env, message):
    done = clroof("analyze", sums_launch(module, tmp_path), *words, env=env, status=None)
    assert done.returncode > 1 and message in done.stderr


def test_opencl_c_takes_no_offset_or_constant():
    launch = ("analyze", CALIBRATION / "copy.json", "--global", 256)
    assert "only a pointer of a SPIR-V" in clroof(*launch, "--arg", "in.offset=4", status=2).stderr
    assert "use -D" in clroof(*launch, "--constant", "0=1", status=2).stderr
