"""The commands."""

import os
import tempfile
from typing import Any, Iterable, Literal, Mapping, Optional, Sequence, TypeVar, Union

import numpy as np

from . import _pyopencl
from ._arguments import flattened
from ._errors import InputError
from ._launch import Arguments, Launch, Macros, Size, Sizes, Source, Words, joined, listed
from ._library import FixOptions, Options, Path, SweepOptions, Tolerance, c_string, c_strings
from ._result import Result, result_of
from ._running import Progress, run

Number = TypeVar("Number", int, float)
Targets = Union[Path, Sequence[Path], None]
ROOF_FRESH, ROOF_FULL = 1, 2


def positive(name: str, value: Optional[Number]) -> Union[Number, int]:
    """The library takes 0 for its default."""
    if value is not None and not 0 < value < 1e9:
        raise InputError(f"`{name}` must be above 0 and below 1e9, not {value}")
    return value or 0


def options_for(device: Any, launch: Optional[Launch], timeout: Optional[float],
                budget: Optional[float] = None, target: Targets = None, **rest: object) -> Options:
    if device is None and launch:
        device = launch.device
    if _pyopencl.is_a(device, "Device"):
        device = _pyopencl.device_index(device)
    return Options(device=None if device is None else c_string(str(device)),
                   timeout_s=positive("timeout", timeout), budget_s=positive("budget", budget),
                   targets=c_strings(listed(target)), **rest)


def analyze(source: Source, *, kernel: Optional[str] = None, global_size: Sizes = None,
            local_size: Sizes = None, global_offset: Sizes = None, args: Arguments = None,
            options: Words = None, defines: Macros = None, device: object = None,
            timing: bool = True, cold: bool = False, budget: Optional[float] = None,
            target: Targets = None, model: Optional[Path] = None, roof: Optional[Path] = None,
            flops: Union[float, str, None] = None, bytes: Union[float, str, None] = None,
            margin: Optional[int] = None, timeout: Optional[float] = None,
            progress: Optional[Progress] = None) -> Result:
    """Tells what bounds a kernel, and what fixing it would gain.

    source: OpenCL C, the path of a source or launch file, or a pyopencl Kernel or Program.
    args: by name or in order: NumPy arrays, numbers, LocalMemory and pyopencl's objects.
        A pointer that is left out gets random data. No array is changed.
    options, defines: for the compiler, after those that a pyopencl kernel was built with.
    device: an index, part of a name or a pyopencl Device. Default: a pyopencl kernel's own.
    timing: False gives the counts and the access analysis alone.
    cold: empties the caches before each timed launch.
    budget: how many seconds to go on sampling while the times are not steady.
    target: GPUs to model in place of the device, such as "h100".
    model, roof: an architecture model, and a saved roof, in place of the device's.
    flops, bytes: the launch's work, for a kernel that cannot be counted.
    margin: goes on, with a finding, if a buffer is overrun by at most this many bytes.
    timeout: the most seconds for one launch.
    progress: is called with one line for each step.
    """
    launch = Launch(source, kernel, global_size, local_size, global_offset, args, options, defines)
    launch.set("flops", flops)
    launch.set("bytes", bytes)
    shared = options_for(device, launch, timeout, budget, target, no_timing=not timing, cold=cold,
                         model=c_string(model), roof_file=c_string(roof),
                         margin_bytes=positive("margin", margin or None))
    return launch.guarded(run("clroof_analyze", launch, options=shared, progress=progress))


def check(source: Source, *, kernel: Optional[str] = None, global_size: Sizes = None,
          local_size: Sizes = None, global_offset: Sizes = None, args: Arguments = None,
          options: Words = None, defines: Macros = None, device: object = None,
          timeout: Optional[float] = None, progress: Optional[Progress] = None) -> Result:
    """Looks for races and other faults. A fault is no exception: see the result's `passed`, and its
    kernel's "findings". The keywords are those of analyze()."""
    launch = Launch(source, kernel, global_size, local_size, global_offset, args, options, defines)
    return launch.guarded(run("clroof_check", launch.as_list(), 1, progress=progress,
                              options=options_for(device, launch, timeout)))


def fix(source: Source, *, kernel: Optional[str] = None, global_size: Sizes = None,
        local_size: Sizes = None, global_offset: Sizes = None, args: Arguments = None,
        options: Words = None, defines: Macros = None, device: object = None,
        inexact: bool = False, write: Optional[Path] = None, time_limit: Optional[float] = None,
        cold: bool = False, budget: Optional[float] = None, timeout: Optional[float] = None,
        progress: Optional[Progress] = None) -> Result:
    """Tries real changes to a kernel. Those that gain are its "fixes", the best first.

    inexact: also tries changes that alter the results a little.
    write: a folder that receives the mended source, with its launch file and arrays.
    time_limit: about how many seconds to take.
    The other keywords are those of analyze().
    """
    launch = Launch(source, kernel, global_size, local_size, global_offset, args, options, defines)
    settings = FixOptions(inexact, c_string(write), positive("time_limit", time_limit))
    return launch.guarded(run("clroof_fix", launch, settings, progress=progress,
                              options=options_for(device, launch, timeout, budget, cold=cold)))


def expected_files(expect: Mapping[str, object], folder: str) -> Iterable[str]:
    for i, (name, value) in enumerate(expect.items()):
        if not isinstance(value, (str, os.PathLike)):
            array = flattened(np.asarray(_pyopencl.on_host(value)))
            value = os.path.join(folder, f"{i}.bin" if array.dtype.names else f"{i}.npy")
            if array.dtype.names:
                array.tofile(value)
            else:
                np.save(value, array)
        yield f"{name}={os.fspath(value)}"


def sweep(source: Source, *, params: Optional[Mapping[str, Union[Size, Iterable[object]]]] = None,
          where: Words = None, kernel: Optional[str] = None, global_size: Sizes = None,
          local_size: Sizes = None, global_offset: Sizes = None, args: Arguments = None,
          options: Words = None, defines: Macros = None, device: object = None,
          problem: Words = None, reference: Optional[Path] = None,
          expect: Optional[Mapping[str, object]] = None, check: bool = True,
          atol: Optional[float] = None, rtol: Optional[float] = None, ulps: Optional[float] = None,
          exact: bool = False, search: Optional[Literal["all", "random", "local"]] = None,
          limit: Optional[int] = None, time_limit: Optional[float] = None, seed: int = 0,
          top: Optional[int] = None, jobs: Optional[int] = None, fresh: bool = False,
          timing: bool = True, cold: bool = False, budget: Optional[float] = None,
          model: Optional[Path] = None, timeout: Optional[float] = None,
          progress: Optional[Progress] = None) -> Result:
    """Builds, checks and times a kernel for each combination of `params`. The result has a kernel
    for each, with its "status". After Ctrl-C, the same call goes on where it stopped.

    params: macros and their values, such as {"TILE": [8, 16]}. Sizes may name them.
    where: conditions that a combination must meet, such as "TILE * UNROLL <= 64".
    problem: the parameters that set the problem's size.
    reference, expect: a kernel or launch file, or else arrays by argument, with the right output.
        Default: the first configuration's. `check=False` compares none.
    atol, rtol, ulps, exact: the tolerance. Default: one that suits each type.
    search, limit, time_limit, seed: the order, and when to stop.
    top: how many of the best rows to analyse; 0 only times them.
    jobs: builds at once.
    fresh: starts again instead of resuming.
    The other keywords are those of analyze().
    """
    launch = Launch(source, kernel, global_size, local_size, global_offset, args, options, defines)
    for name, values in (params or {}).items():
        launch.set("param", f"{name}={joined(values)}")
    for condition in listed(where):
        launch.set("where", condition)
    if exact and (atol or rtol or ulps):
        raise InputError("`exact` contradicts `atol`, `rtol` and `ulps`; give one or the other")
    shared = options_for(device, launch, timeout, budget, no_timing=not timing, cold=cold,
                         model=c_string(model))
    with tempfile.TemporaryDirectory(prefix="clroof-") as folder:
        settings = SweepOptions(
            search=c_string(search), limit=positive("limit", limit), seed=seed,
            time_limit_s=positive("time_limit", time_limit), reference=c_string(reference),
            problem=None if problem is None else c_string(joined(problem) or "none"),
            expect=c_strings(expected_files(expect or {}, folder)), no_check=not check,
            tolerance=Tolerance(positive("atol", atol or None), positive("rtol", rtol or None),
                                positive("ulps", ulps or None), exact),
            timing_only=top == 0, top=positive("top", top or None), jobs=positive("jobs", jobs),
            fresh=fresh)
        result = run("clroof_sweep", launch, settings, options=shared, progress=progress)
    return launch.guarded(result)


def roof(*, device: object = None, fresh: bool = False, full: bool = False,
         timeout: Optional[float] = None, progress: Optional[Progress] = None) -> Result:
    """The device's ceilings, under the result's "roof".

    fresh: measures again, whatever the cache holds.
    full: measures everything, not only what an analysis needs.
    """
    return run("clroof_roof", ROOF_FRESH * bool(fresh) + ROOF_FULL * bool(full),
               options=options_for(device, None, timeout), progress=progress)


def devices() -> Result:
    """The devices of every driver that works, under the result's "devices"."""
    return result_of("clroof_devices")
