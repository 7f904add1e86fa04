"""`sitemapper serve`."""

import argparse
import asyncio
import signal
from contextlib import suppress
from pathlib import Path

from sitemapper.model.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flag = parser.add_argument
    flag("--port", type=int, metavar="N", help="Listen on this port. Default: the last one, or any free one.")
    flag("--data", type=Path, metavar="FOLDER", help="Keep the scans here. Default: your data folder.")
    flag("--include", type=Path, metavar="FILE", help="Let the form save the map of SITEMAPPER_HOME here.")
    flag("--template", type=Path, metavar="FILE", help="A Jinja template for the include.")
    flag("--max-crawls", type=int, default=2, metavar="N", help="Run at most this many at once. Default: 2.")


def run(given: argparse.Namespace) -> int:
    from sitemapper.web.form import ServerConfig
    from sitemapper.web.server import serve

    if given.max_crawls < 1:
        raise UsageError("`max_crawls` should be at least 1")
    if not 0 <= (given.port or 0) <= 65535:
        raise UsageError("`port` should be from 0 to 65535")
    config = ServerConfig.check(given.include, given.template)
    # Ctrl-C must not exit at once here: the server has scans to stop and files to remove.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(config, given.port, given.max_crawls, given.data))
    return 0
