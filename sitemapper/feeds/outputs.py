"""From `-O FILE:FORMAT` and the `output` argument to Scrapy's FEEDS."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from fnmatch import fnmatch
from pathlib import PurePosixPath
from typing import Any

from sitemapper.model.errors import UsageError
from sitemapper.model.urls import without_credentials

Feeds = dict[str, dict[str, Any]]

# Above the command line's priority, for settings that have been read and merged already.
FORCED = 50

# Nobody who asks for one of these names wants a dump of items.
_FORMATS_BY_NAME = {
    "sitemap*.xml": "sitemap",
    "sitemap*.xml.gz": "sitemap",
    "junit.xml": "junit",
    "report.json": "report",
    "tree.json": "tree",
    "404.html": "notfound",
    "llms.txt": "llms",
}


def parse_outputs(outputs: Iterable[str], formats: Collection[str], overwrite: bool = True) -> Feeds:
    feeds: Feeds = {}
    for output in outputs:
        uri, colon, name = output.rpartition(":")
        if not colon or not name.isidentifier():
            uri, name = output, format_of(output)
        uri = "stdout:" if uri == "-" else uri
        check_format(name, uri, formats)
        if not uri:
            raise UsageError(f"the output {output!r} names no file")
        if uri in feeds and feeds[uri]["format"] != name:
            raise UsageError(f"two outputs would go to {without_credentials(uri)}")
        feeds[uri] = {"format": name} | ({"overwrite": True} if overwrite and uri != "stdout:" else {})
    return feeds


def format_of(uri: str) -> str:
    path = PurePosixPath(uri)
    by_name = (name for pattern, name in _FORMATS_BY_NAME.items() if fnmatch(path.name.lower(), pattern))
    return "txt" if uri in ("-", "stdout:") else next(by_name, path.suffix.removeprefix(".").lower())


def check_format(name: str, uri: str, formats: Collection[str]) -> None:
    if name not in formats:
        nearest = get_close_matches(name, formats, n=1)
        hint = (
            f"did you mean {nearest[0]}?" if nearest else f"add :FORMAT, one of {', '.join(sorted(formats))}"
        )
        raise UsageError(f"unknown format {name!r} for {without_credentials(uri)}; {hint}")
