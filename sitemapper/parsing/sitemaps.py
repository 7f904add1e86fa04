"""Reading a site's own sitemaps, and the robots.txt that names them."""

import gzip
import io
import re
from collections.abc import Iterator
from xml.parsers import expat

from w3lib.encoding import html_to_unicode

# sitemaps.org allows no more.
MAX_SITEMAP_BYTES = 50 * 1024 * 1024
_GZIP_MAGIC = b"\x1f\x8b"
_ROBOTS_LINE = re.compile(r"\s*sitemap\s*:\s*([^\s#]+)", re.IGNORECASE)
# An entry's own URL, as against those of its images and translations.
_LOCATIONS = {("urlset", "url", "loc"): False, ("sitemapindex", "sitemap", "loc"): True}


def sitemaps_in_robots(body: bytes) -> list[tuple[str, int]]:
    lines = enumerate(body.decode("utf-8-sig", "replace").splitlines(), 1)
    return [(match[1], number) for number, line in lines if (match := _ROBOTS_LINE.match(line))]


def sitemap_entries(body: bytes) -> Iterator[tuple[str, int, bool]]:
    """Each URL, its line, and whether it is a further sitemap."""
    if body.startswith(_GZIP_MAGIC):
        body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_SITEMAP_BYTES + 1)
        if len(body) > MAX_SITEMAP_BYTES:
            raise ValueError(f"over {MAX_SITEMAP_BYTES:,} bytes when unpacked")
    _, text = html_to_unicode(None, body)
    content = text.lstrip()
    if content.startswith("<"):
        yield from _xml_entries(content, text.count("\n", 0, len(text) - len(content)))
    else:
        lines = enumerate(text.splitlines(), 1)
        yield from ((line.strip(), number, False) for number, line in lines if "://" in line)


def _xml_entries(text: str, lines_before: int) -> list[tuple[str, int, bool]]:
    parser = expat.ParserCreate(namespace_separator=" ")
    entries: list[tuple[str, int, bool]] = []
    path: list[str] = []
    pieces: list[str] = []

    def start(name: str, _: object) -> None:
        path.append(name.rpartition(" ")[2])
        pieces.clear()
        if path[0] not in ("urlset", "sitemapindex"):
            raise ValueError(f"<{path[0]}> is not a sitemap")

    def end(_: str) -> None:
        if len(path) == 3 and (is_sitemap := _LOCATIONS.get((path[0], path[1], path[2]))) is not None:
            entries.append(("".join(pieces).strip(), parser.CurrentLineNumber + lines_before, is_sitemap))
        path.pop()

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = pieces.append
    parser.Parse(text, True)
    return entries
