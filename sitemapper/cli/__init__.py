"""The `sitemapper` command."""

import atexit
import gc
import os
import sys
from typing import NoReturn

from sitemapper.cli.process import exit_on_interrupt


def main() -> NoReturn:
    exit_on_interrupt()
    _start_sooner()
    # Imported late, so that Ctrl-C meanwhile gives no traceback.
    from sitemapper.cli.dispatch import run_and_report

    sys.exit(run_and_report(sys.argv[1:] or ["--help"]))


def _start_sooner() -> None:
    # Importing makes many objects, and none is garbage.
    gc.set_threshold(200_000)
    # The collections at exit would walk them all, only to free memory.
    atexit.register(gc.freeze)
    # pydantic would otherwise search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
