"""Ctrl-C and the garbage collector, in a process that is ours alone."""

import gc
import os
import signal
from collections.abc import Callable
from functools import partial

_EXIT_STATUS = 3


def exit_on_interrupt() -> Callable[[], object]:
    """Make Ctrl-C end the process at once, and return a function that undoes this.

    KeyboardInterrupt will not do: imports and Twisted turn it into other errors. Nothing is lost by ending at
    once, as the database and the outputs are made to survive a kill.
    """
    return partial(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, _exit))


def _exit(*_: object) -> None:
    os.write(2, b"error: interrupted\n")
    os._exit(_EXIT_STATUS)


def collect_garbage_seldom() -> None:
    """Raise the collector's thresholds, as a crawl builds millions of objects that live on."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
