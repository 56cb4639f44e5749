"""The clroof command, which lies in the package beside its library."""

import os
import signal
import sys

from ._library import installed


def main() -> None:
    # Python ignores these, and a program that `profile` runs would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(installed("clroof"), ["clroof", *sys.argv[1:]])


if __name__ == "__main__":
    main()
