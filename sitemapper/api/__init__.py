"""The Python interface. The package itself offers these names, and loads them when they are first used."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sitemapper.api.messages import decode_error, encode_task, unexpected_end
from sitemapper.api.records import Finding, Link, Node, Page, Problem, Referrer
from sitemapper.api.site import Site
from sitemapper.store.database import CrawlDatabase

__all__ = ["Finding", "Link", "Node", "Page", "Problem", "Referrer", "Site", "map_site", "open_site"]


def map_site(
    start: str | os.PathLike[str], *, settings: Mapping[str, Any] | None = None, **options: Any
) -> Site:
    """Crawl a site or a folder, with any of the spider's options and Scrapy's settings, and wait for it.

    The crawl runs as a process of its own, so this works again and again, and inside a running event loop.
    """
    with tempfile.TemporaryDirectory(prefix="sitemapper-") as folder:
        database = options.get("db") or Path(folder, "crawl.db")
        _crawl(encode_task(options | {"start": os.fspath(start), "db": database}, settings))
        return open_site(database, **{name: options[name] for name in ("template",) if name in options})


def open_site(db: str | os.PathLike[str], **options: Any) -> Site:
    """Read a crawl that was kept with `db`. Options such as `hierarchy` ask other questions of it."""
    return Site(CrawlDatabase.open(Path(db), as_copy=True), options)


def _crawl(task: bytes) -> None:
    # -P and the path: import what we import, and nothing else from the current folder.
    command = [sys.executable, "-P", "-m", "sitemapper.api.child", "crawl"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as child:
        assert child.stdin
        assert child.stdout
        try:
            # Not on the command line, where other users could read a password.
            with child.stdin:
                child.stdin.write(task)
            errors = [event["error"] for event in map(json.loads, child.stdout) if "error" in event]
        except BaseException:
            child.kill()
            raise
    if errors:
        raise decode_error(errors[0])
    if child.returncode:
        raise unexpected_end("crawl", child.returncode)
