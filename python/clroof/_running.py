"""Running a command so that Ctrl-C can end it.

Python handles a signal only between its own statements, so the library works on another thread
while the caller's waits, and passes on its progress."""

import concurrent.futures
import queue
import weakref
from typing import Any, Callable, Optional

from ._library import Options, ProgressFunction, library
from ._result import Result, result_of

Progress = Callable[[str], object]

# A notebook may interrupt without a signal, which wakes no wait.
LOOK_S = 0.05


def run(function: str, *arguments: Any, options: Options, progress: Optional[Progress]) -> Result:
    """The thread holds all that the library points to, so even a second Ctrl-C frees nothing that
    is still in use."""
    steps: "queue.SimpleQueue[Optional[bytes]]" = queue.SimpleQueue()
    if progress:
        options.progress = ProgressFunction(lambda _, step: steps.put(step))
    options.cancel = library.clroof_cancel_new()
    weakref.finalize(options, library.clroof_cancel_free, options.cancel)
    with concurrent.futures.ThreadPoolExecutor(1, "clroof") as pool:
        try:
            work = pool.submit(result_of, function, *arguments, options)
            work.add_done_callback(lambda _: steps.put(None))
            while (step := next_step(steps)) is not None and progress:
                progress(step.decode(errors="replace"))
            return work.result()
        finally:
            library.clroof_cancel_request(options.cancel)


def next_step(steps: "queue.SimpleQueue[Optional[bytes]]") -> Optional[bytes]:
    while True:
        try:
            return steps.get(timeout=LOOK_S)
        except queue.Empty:
            continue
