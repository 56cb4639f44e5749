"""What AMD's and Intel's compilers make of the roof's probes. A ceiling is true only if some probe
is made of the instructions that reach it."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import ROOT, clroof, fake, write

# The chip, an older one whose device library serves it, and its lanes.
AMD = {"gfx1100": ("1030", 32), "gfx942": ("90a", 64)}
INTEL = ["tgllp", "dg2"]


@pytest.fixture(scope="module")
def probes(tmp_path_factory):
    """All that a GPU's driver is asked to build, as one program. Refused a batch of probes, clroof
    offers them one by one, and each of those gets a name that says what it is."""
    saved = tmp_path_factory.mktemp("probes") / "sources"
    faults = f"as=intel-xe extensions=cl_khr_fp16 fail-builds save-sources={saved}"
    clroof("roof", env=fake(faults), status=3)
    sources = dict.fromkeys(saved.read_text().split("\0"))
    program = (ROOT / "cl/probes/gpu/stores.cl").read_text()
    for number, source in enumerate(sources):
        if "NAME chains1" in source:
            continue
        step = re.search(r"SCALAR (\w+)\n.*?#define STEP STEP_(\w+)", source, re.DOTALL)
        if step:
            source = source.replace("chains0", f"{step[1]}_{step[2].lower()}_{number}")
        kind = "uniform" if "define get_local_id" in source else "table"
        program += source.replace("NAME reread", f"NAME {kind}_{number}")
    return write(saved.with_suffix(".cl"), program)


def amd_kernels(path, chip):
    older, lanes = AMD[chip]
    folder = next(Path("/usr/lib").glob("*/amdgcn/bitcode"))
    settings = ["daz_opt_off", "finite_only_off", "unsafe_math_off", "correctly_rounded_sqrt_off",
                f"isa_version_{older}", f"wavefrontsize64_{'on' if lanes == 64 else 'off'}"]
    modules = [folder / f"{name}.bc"
               for name in ["opencl", "ocml", "ockl", *(f"oclc_{each}" for each in settings)]]
    libraries = [word for module in modules
                 for word in ("-Xclang", "-mlink-builtin-bitcode", "-Xclang", module)]
    text = subprocess.check_output(
        ["clang-19", "-x", "cl", "-target", "amdgcn-amd-amdhsa", f"-mcpu={chip}", "-nogpulib",
         *libraries, "-O3", "-w", "-S", "-o", "-", path], text=True)
    functions = re.findall(r"^(\w+): +; @(.*?)^\.Lfunc_end", text, re.DOTALL | re.MULTILINE)
    return {name: body for name, body in functions if ".amdhsa_kernel" in body}


def intel_kernels(path, chip):
    folder = path.parent / chip
    folder.mkdir()
    subprocess.run(["ocloc", "compile", "-q", "-file", path, "-device", chip, "-options", "-w"],
                   cwd=folder, check=True,
                   env={**os.environ, "IGC_ShaderDumpEnable": "1", "IGC_DumpToCurrentDir": "1"})
    dumps = [dump.read_text() for dump in folder.glob("*.asm")]
    return {re.search(r"\.kernel (\w+)", dump)[1]: dump for dump in dumps}


@pytest.fixture(scope="module")
def code(probes):
    """For each chip, each kernel's instructions."""
    with ThreadPoolExecutor(2) as pool:
        jobs = {chip: pool.submit(amd_kernels if chip in AMD else intel_kernels, probes, chip)
                for chip in [*INTEL, *AMD]}
    return {chip: job.result() for chip, job in jobs.items()}


def test_every_probe_builds(code):
    for kernels in code.values():
        assert {"stream_triad", "strided_stores", "pixels", "lockstep", "ulong_divide"} <= {
            re.sub(r"_\d+$", "", name) for name in kernels}
        assert kernels.keys() == code["gfx1100"].keys()


def share(instructions, wanted, arithmetic):
    loop = instructions.split("Inner Loop Header")[-1].split("s_cbranch")[0]
    return len(re.findall(wanted, loop)) / max(1, len(re.findall(arithmetic, loop)))


AMD_ARITHMETIC = r"\tv_\w*(?:fma|mul|add)\w*_f\d\d"
INTEL_ARITHMETIC = r" (?:mad|mul|add) \S+ +\S+:h?f "


@pytest.mark.parametrize("chip, scalar, wanted", [
    ("gfx1100", "float", r"\tv_dual_fmac_f32 .*:: v_dual_fmac_f32"),
    ("gfx1100", "half", r"\tv_pk_fma_f16"),
    ("gfx942", "float", r"\tv_pk_fma_f32"),
    ("gfx942", "half", r"\tv_pk_fma_f16"),
    *((chip, scalar, rf" mad \S+ +\S+:{code} ") for chip in INTEL
      for scalar, code in [("float", "f"), ("half", "hf")]),
])
def test_a_probe_is_made_of_the_instruction_that_reaches_the_peak(code, chip, scalar, wanted):
    """Intel's code is taken whole, with the few additions that follow the loop."""
    shares = {name: share(text, wanted, AMD_ARITHMETIC if chip in AMD else INTEL_ARITHMETIC)
              for name, text in code[chip].items()
              if re.match(rf"{scalar}_(plain|fma|mad|square|accumulate)_", name)}
    assert max(shares.values()) > 0.9, shares


@pytest.mark.parametrize("chip", AMD)
def test_a_constant_probe_reads_through_the_scalar_cache(code, chip):
    [text] = [text for name, text in code[chip].items() if name.startswith("uniform_")]
    assert len(re.findall(r"\ts_load_(b128|dwordx4)", text)) >= 8 and "global_load" not in text
