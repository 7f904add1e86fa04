"""The `sitemapper` command."""

import sys
from typing import NoReturn

from sitemapper.cli.interrupts import exit_on_interrupt


def main() -> NoReturn:
    exit_on_interrupt()
    # Imported late, so that Ctrl-C meanwhile gives no traceback.
    from sitemapper.cli.dispatch import run_and_report

    sys.exit(run_and_report(sys.argv[1:] or ["--help"]))
