"""libclroof through ctypes. The structs and functions are those of include/clroof."""

import ctypes
import os
from ctypes import (POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_uint,
                    c_uint64, c_void_p)
from importlib import resources
from typing import Any, Iterable, Optional, Union

from ._errors import InputError, exception

Path = Union[str, "os.PathLike[str]"]
ProgressFunction = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)


class Failure(Structure):
    _fields_ = [("status", c_int), ("message", c_char * 4096)]


class Options(Structure):
    _fields_ = [("device", c_char_p), ("timeout_s", c_double), ("budget_s", c_double),
                ("no_timing", c_bool), ("cold", c_bool), ("model", c_char_p),
                ("roof_file", c_char_p), ("emit_dir", c_char_p), ("progress", ProgressFunction),
                ("progress_context", c_void_p), ("targets", POINTER(c_char_p)),
                ("cancel", c_void_p), ("margin_bytes", c_size_t), ("reserved", c_void_p * 5)]


class FixOptions(Structure):
    _fields_ = [("inexact", c_bool), ("write_dir", c_char_p), ("time_limit_s", c_double),
                ("reserved", c_void_p * 6)]


class Tolerance(Structure):
    _fields_ = [("absolute", c_double), ("relative", c_double), ("ulps", c_double),
                ("exact", c_bool)]


class SweepOptions(Structure):
    _fields_ = [("search", c_char_p), ("limit", c_uint64), ("time_limit_s", c_double),
                ("seed", c_uint64), ("problem", c_char_p), ("reference", c_char_p),
                ("expect", POINTER(c_char_p)), ("tolerance", Tolerance), ("no_check", c_bool),
                ("timing_only", c_bool), ("fresh", c_bool), ("top", c_uint), ("jobs", c_uint),
                ("shard", c_uint), ("shard_count", c_uint), ("reserved", c_void_p * 8)]


class Style(Structure):
    _fields_ = [("colour", c_bool), ("source", c_bool), ("reserved", c_void_p * 4)]


class Field(Structure):
    _fields_ = [("type", c_char_p), ("name", c_char_p), ("offset", c_size_t), ("count", c_size_t)]


class Array(Structure):
    _fields_ = [("data", c_void_p), ("bytes", c_size_t), ("element_bytes", c_size_t),
                ("fields", POINTER(Field)), ("field_count", c_size_t), ("reserved", c_void_p * 4)]


# What each returns, and then what it takes.
SIGNATURES: dict[str, list[Any]] = {
    "clroof_version": [c_char_p],
    "clroof_cancel_new": [c_void_p],
    "clroof_cancel_request": [None, c_void_p],
    "clroof_cancel_free": [None, c_void_p],
    "clroof_launch_open": [c_void_p, c_char_p, POINTER(Failure)],
    "clroof_launch_from_source": [c_void_p, c_char_p, c_char_p, POINTER(Failure)],
    "clroof_launch_set": [c_bool, c_void_p, c_char_p, c_char_p, POINTER(Failure)],
    "clroof_launch_set_array": [c_bool, c_void_p, c_char_p, POINTER(Array), POINTER(Failure)],
    "clroof_launch_free": [None, c_void_p],
    "clroof_devices": [c_void_p, POINTER(Failure)],
    "clroof_analyze": [c_void_p, c_void_p, POINTER(Options), POINTER(Failure)],
    "clroof_check": [c_void_p, POINTER(c_void_p), c_size_t, POINTER(Options), POINTER(Failure)],
    "clroof_fix": [c_void_p, c_void_p, POINTER(FixOptions), POINTER(Options), POINTER(Failure)],
    "clroof_sweep": [c_void_p, c_void_p, POINTER(SweepOptions), POINTER(Options), POINTER(Failure)],
    "clroof_roof": [c_void_p, c_uint, POINTER(Options), POINTER(Failure)],
    "clroof_result_load": [c_void_p, c_char_p, POINTER(Failure)],
    "clroof_result_parse": [c_void_p, c_char_p, POINTER(Failure)],
    "clroof_result_free": [None, c_void_p],
    "clroof_render": [c_void_p, c_void_p, c_int, POINTER(Style), POINTER(Failure)],
    "clroof_save": [c_bool, c_void_p, c_char_p, POINTER(Style), POINTER(Failure)],
}


def installed(name: str) -> str:
    """An editable installation leaves it in the build folder, where only `resources` looks."""
    return str(resources.files("clroof") / name)


def load_library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(installed("libclroof.so"))
    for name, (returns, *takes) in SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = returns, takes
    return loaded


library = load_library()
free = ctypes.CDLL(None).free
free.restype, free.argtypes = None, [c_void_p]


def call(name: str, *arguments: Any) -> int:
    """Calls a function whose last parameter is the error, and raises that."""
    failure = Failure()
    value: int = getattr(library, name)(*arguments, failure)
    if not value:
        raise exception(failure.status, failure.message.decode(errors="replace"))
    return value


def c_string(text: Optional[Path]) -> Optional[bytes]:
    if text is None:
        return None
    encoded = os.fspath(text).encode(errors="surrogateescape")
    if b"\0" in encoded:
        raise InputError(f"{os.fspath(text)[:40]!r} holds a NUL character")
    return encoded


def c_strings(texts: Iterable[Path]) -> "ctypes.Array[c_char_p]":
    encoded = [*map(c_string, texts), None]
    return (c_char_p * len(encoded))(*encoded)
