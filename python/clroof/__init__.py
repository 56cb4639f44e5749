"""clroof tells why an OpenCL kernel takes its time. docs/python.md is the manual."""

from ._arguments import LocalMemory
from ._commands import analyze, check, devices, fix, roof, sweep
from ._errors import (BoundsError, CompileError, CrashError, DriverError, Error, HostError,
                      InputError, NoDeviceError, TimeoutError, UnsupportedError)
from ._library import library as _c
from ._result import Result, load

__version__: str = _c.clroof_version().decode()
__all__ = [
    "BoundsError", "CompileError", "CrashError", "DriverError", "Error", "HostError", "InputError",
    "LocalMemory", "NoDeviceError", "Result", "TimeoutError", "UnsupportedError", "analyze",
    "check", "devices", "fix", "load", "roof", "sweep",
]
