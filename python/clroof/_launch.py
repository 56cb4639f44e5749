"""From the keywords of a call to a clroof_launch."""

import ctypes
import os
import re
import weakref
from typing import Any, Iterable, Mapping, Optional, Protocol, Sequence, SupportsIndex, Union

import numpy as np

from . import _pyopencl
from ._arguments import as_array, spelling
from ._errors import InputError
from ._library import Path, c_string, call, library
from ._result import Result


class Built(Protocol):
    """A pyopencl Kernel or Program."""

    def get_info(self, __name: Any) -> Any: ...


Source = Union[Path, Built]
Size = Union[SupportsIndex, str]
Sizes = Union[Size, Sequence[Size], None]
Arguments = Union[Mapping[str, object], Sequence[object], None]
Words = Union[str, Sequence[str], None]
Macros = Optional[Mapping[str, object]]

SOURCE_NAME = "source.cl"
FILE_NAME = re.compile(r"[^\n;{}]*\.(cl|jsonc?|sim|spv)", re.IGNORECASE)


def listed(value: Any) -> list[Any]:
    """One value stands for a list of it."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def joined(values: object) -> str:
    """For sizes and macros. To the preprocessor, `true` would be 0."""
    return ",".join(spelling(int(value) if isinstance(value, (bool, np.bool_)) else value)
                    for value in listed(values))


class Launch:
    """Holds the arrays that the library's launch points into."""

    def __init__(self, source: Source, kernel: Optional[str], global_size: Sizes, local_size: Sizes,
                 global_offset: Sizes, args: Arguments, options: Words, defines: Macros) -> None:
        self.device: object = None
        self._opened: Optional[str] = None
        self._arrays: list[object] = []
        words = listed(options)
        if _pyopencl.is_a(source, "Kernel") or _pyopencl.is_a(source, "Program"):
            text, name, built_with, self.device = _pyopencl.read_program(source)
            kernel, words = kernel or name, [built_with, *words]
            self._open("clroof_launch_from_source", SOURCE_NAME, text)
        elif isinstance(source, str) and not FILE_NAME.fullmatch(source):
            self._open("clroof_launch_from_source", SOURCE_NAME, source)
        elif isinstance(source, (str, os.PathLike)):
            self._open("clroof_launch_open", source)
            self._opened = os.path.realpath(source)
        else:
            raise InputError("the source must be text, a path, or a pyopencl Kernel or Program, "
                             f"not a `{type(source).__name__}`")
        self.set("kernel", kernel)
        self.set("options", " ".join(words) if words else None)
        for key, sizes in {"global": global_size, "local": local_size,
                           "offset": global_offset}.items():
            self.set(key, None if sizes is None else joined(sizes))
        for macro, body in (defines or {}).items():
            self.set("define", f"{macro}={joined(body)}")
        self._set_arguments(args)

    def _open(self, function: str, *texts: Path) -> None:
        # ctypes passes an object as this attribute of it.
        self._as_parameter_ = call(function, *map(c_string, texts))
        weakref.finalize(self, library.clroof_launch_free, self._as_parameter_)

    def guarded(self, result: Result) -> Result:
        """The result, which will now refuse to be saved over the launch's file."""
        result._opened = self._opened
        return result

    def as_list(self) -> "ctypes.Array[ctypes.c_void_p]":
        """A C array of this one launch, which keeps it alive."""
        launches = (ctypes.c_void_p * 1)(self._as_parameter_)
        setattr(launches, "owner", self)
        return launches

    def set(self, key: str, value: object) -> None:
        if value is not None:
            call("clroof_launch_set", self, key.encode(), c_string(spelling(value)))

    def _set_arguments(self, args: Arguments) -> None:
        if isinstance(args, (str, np.ndarray)) or not isinstance(args, (Mapping, Sequence,
                                                                        type(None))):
            raise InputError("`args` must be a dict by name, or a list in the kernel's order")
        named = args if isinstance(args, Mapping) else {
            f"arg{i}": value for i, value in enumerate(args or ())}
        first_users: dict[object, str] = {}
        for name, value in named.items():
            first = first_users.setdefault(_pyopencl.memory_of(value) or name, name)
            try:
                self._set_argument(name, value if first == name else {"same_as": first})
            except InputError as error:
                prefix = f"argument `{name}`: "
                raise InputError(prefix + str(error).removeprefix(prefix)) from None

    def _set_argument(self, name: str, value: object) -> None:
        value = _pyopencl.on_host(value)
        keys = dict(value) if isinstance(value, Mapping) else {"values": value}
        array = as_array(keys.pop("values", None))
        if not array:
            self.set("arg", f"{name}={spelling(value)}")
            return
        self._arrays.append(array[1])
        call("clroof_launch_set_array", self, c_string(name), array[0])
        for key, part in keys.items():
            self.set("arg", f"{name}.{key}={spelling(part)}")
