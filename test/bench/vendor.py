"""The times of NVIDIA's libraries, called through CuPy, in plain single precision."""

import importlib
import statistics
from collections.abc import Callable
from typing import Any


def median_seconds(cupy: Any, prepare: Callable[[], object], work: Callable[[], object]) -> float:
    """Between events on the device, as a lab's step is timed. The first runs only warm up."""
    start, end = cupy.cuda.Event(), cupy.cuda.Event()
    samples = []
    for _ in range(13):
        prepare()
        start.record()
        work()
        end.record()
        end.synchronize()
        samples.append(float(cupy.cuda.get_elapsed_time(start, end)) / 1000)
    return statistics.median(samples[4:])


def product_seconds(n: int) -> float:
    cupy = importlib.import_module("cupy")
    a, b, c = (cupy.random.uniform(-1 / 3, 1 / 3, (n, n), "float32") for _ in range(3))
    return median_seconds(cupy, lambda: cupy.matmul(a, b, out=c), lambda: cupy.matmul(a, b, out=c))


def factor_seconds(name: str, n: int) -> float:
    """`name` is cholesky, lu or qr. The matrices are like the lab's."""
    cupy = importlib.import_module("cupy")
    solver = importlib.import_module("cupy_backends.cuda.libs.cusolver")
    handle = cupy.cuda.device.get_cusolver_handle()
    given = cupy.random.uniform(-1, 1, (n, n), "float32")
    if name == "cholesky":
        given = cupy.tril(given, -1) + cupy.tril(given, -1).T
        cupy.fill_diagonal(given, 2 * n**0.5 + 3)
    a, extra, info = cupy.empty_like(given), cupy.empty(n, "int32"), cupy.zeros(1, "int32")
    lower = 0
    routine = {"cholesky": "spotrf", "lu": "sgetrf", "qr": "sgeqrf"}[name]
    matrix = (handle, lower if name == "cholesky" else n, n, a.data.ptr, n)
    size = getattr(solver, routine + "_bufferSize")(*matrix)
    space = cupy.empty(size, "float32")
    rest = {
        "cholesky": (space.data.ptr, size),
        "lu": (space.data.ptr, extra.data.ptr),
        "qr": (extra.data.ptr, space.data.ptr, size),
    }[name]
    seconds = median_seconds(cupy, lambda: cupy.copyto(a, given),
                             lambda: getattr(solver, routine)(*matrix, *rest, info.data.ptr))
    if int(info[0]):
        raise RuntimeError(f"{routine} failed with {int(info[0])}")
    return seconds
