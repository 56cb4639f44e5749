"""Python's values as a launch's arguments."""

import dataclasses
import json
import math
import os
from typing import Any, Iterator, Mapping, Optional

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._library import Array, Field

SCALARS = {"b1": "uchar", "i1": "char", "u1": "uchar", "i2": "short", "u2": "ushort", "i4": "int",
           "u4": "uint", "i8": "long", "u8": "ulong", "f2": "half", "f4": "float", "f8": "double",
           "c8": "float", "c16": "double"}


@dataclasses.dataclass(frozen=True)
class LocalMemory:
    """The argument for a `local` pointer, with its size in bytes, as in pyopencl."""

    size: int


def fields_of(dtype: "np.dtype[Any]", name: str = "", offset: int = 0) -> Iterator[Field]:
    """Members are named as the library names a struct's: `pos.x`, `corners[1].x`."""
    base, count = dtype.base, math.prod(dtype.shape)
    if base.fields is None:
        scalar = SCALARS.get(base.str[1:])
        if not scalar:
            raise InputError(f"OpenCL has no type like NumPy's `{base}`; use astype")
        if count:
            yield Field(scalar.encode(), name.encode(), offset, count * (1 + (base.kind == "c")))
        return
    for i in range(count):
        prefix = f"{name}[{i}]." if dtype.shape else f"{name}." if name else ""
        for member in base.names or ():
            inner, at = base.fields[member][:2]
            yield from fields_of(inner, prefix + member, offset + i * base.itemsize + at)


def flattened(array: NDArray[Any]) -> NDArray[Any]:
    """In C order and the host's byte order: the array itself if it is so already."""
    if array.dtype.hasobject:
        raise InputError("the array holds Python objects; use astype")
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    if array.flags.c_contiguous:
        return np.asarray(array)
    # Copying records member by member would leave their padding to chance.
    whole = np.dtype((np.void, array.itemsize))
    return np.ascontiguousarray(np.asarray(array).view(whole)).view(array.dtype)


def as_array(value: object) -> Optional[tuple[Array, NDArray[Any]]]:
    """The library's description of an array, and the memory that it points into."""
    if isinstance(value, (bytes, bytearray)):
        raw = np.frombuffer(value, np.uint8)
        return Array(raw.ctypes.data, raw.nbytes), raw
    if not isinstance(value, (np.ndarray, np.void, np.complexfloating)):
        return None
    if np.ndim(value) == 0 and value.dtype.kind in "biuf":
        return None
    array = flattened(np.asarray(value))
    # A row may be meant as one vector.
    rows = array.ndim > 1 and array.dtype.names is None
    element = np.dtype((array.dtype, array.shape[-1:])) if rows else array.dtype
    fields = list(fields_of(element))
    return Array(array.ctypes.data, array.nbytes, element.itemsize,
                 (Field * len(fields))(*fields), len(fields)), array


def plain(value: object) -> object:
    """As a launch file would hold it."""
    if isinstance(value, (np.generic, np.ndarray)) and value.dtype.kind in "biufU":
        return plain(value.tolist())
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, (int, float, str)):
        return value
    if isinstance(value, LocalMemory):
        return {"bytes": plain(value.size)}
    if isinstance(value, os.PathLike):
        return {"file": os.fspath(value)}
    if isinstance(value, Mapping):
        return {key: os.fspath(part) if isinstance(part, os.PathLike) else plain(part)
                for key, part in value.items()}
    if isinstance(value, (list, tuple, range)):
        return [plain(part) for part in value]
    raise InputError(f"clroof cannot pass a `{type(value).__name__}`; give a NumPy array, a "
                     "number, LocalMemory or a pyopencl object")


def spelling(value: object) -> str:
    """As the command line would give it."""
    value = plain(value)
    return value if isinstance(value, str) else json.dumps(value)
