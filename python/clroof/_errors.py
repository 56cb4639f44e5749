"""One exception for each clroof_status."""

import builtins
import re


class Error(Exception):
    """The base of all that clroof raises."""


class InputError(Error, ValueError):
    """A setting, file or argument is wrong."""


class CompileError(Error):
    """The device's compiler refused the kernel. The message holds its log."""


class UnsupportedError(Error):
    """The input is valid, but clroof or the device cannot handle it."""


class NoDeviceError(Error):
    """There is no driver, or none of its devices matches."""


class DriverError(Error):
    """The driver returned an error."""


class CrashError(Error):
    """The kernel or the driver brought its process down. Python's is unharmed."""


class TimeoutError(Error, builtins.TimeoutError):
    """A launch or a build did not end in time."""


class BoundsError(Error):
    """The kernel reaches outside one of its buffers."""


class HostError(Error):
    """The host ran out of memory, disk or processes."""


BY_STATUS = dict(enumerate([InputError, CompileError, UnsupportedError, NoDeviceError, DriverError,
                            CrashError, TimeoutError, BoundsError, HostError], 1))

# The library's advice names the command's flags.
KEYWORDS = {
    r"--arg (\w+)=VALUE": r'args={"\1": VALUE}',
    r"--global ([\d,]+)": r"global_size=(\1)",
    r"--local\b": "`local_size`",
    r"(?<= )-k\b": "`kernel`",
    r"--(bytes|device|expect|flops|kernel|margin|model|options|problem|reference|roof|search|"
    r"target|timeout|where)\b": r"`\1`",
    r"--no-(check|timing)\b": r"\1=False",
}


def exception(status: int, message: str) -> Error:
    kind = BY_STATUS.get(status, Error)
    # A compiler's log quotes the user's code, where `--local` is a decrement.
    for flag, keyword in KEYWORDS.items() if kind is not CompileError else ():
        message = re.sub(flag, keyword, message)
    return kind(message)
