"""Reading a site's own sitemaps, and its robots.txt (RFC 9309)."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from w3lib.encoding import html_to_unicode

from sitemapper.parsing.http.codings import GZIP_MAGIC, decode
from sitemapper.parsing.limits import TooLarge, Unreadable

# sitemaps.org allows no more.
MAX_SITEMAP_BYTES = 50 * 1024 * 1024
_ROBOTS_LINE = re.compile(r"\s*sitemap\s*:\s*([^\s#]+)", re.IGNORECASE)
_ENTRY = re.compile(rb"<(?:\w+:)?loc>|<(?:rss|feed)[\s>]")
# An entry's own URL, as against those of its images and translations, and whether it is a further sitemap.
_LOCATIONS: dict[tuple[str, ...], bool] = {
    ("urlset", "url", "loc"): False,
    ("sitemapindex", "sitemap", "loc"): True,
    ("rss", "channel", "item", "link"): False,
    ("RDF", "item", "link"): False,
    ("feed", "entry", "link"): False,
}
_ROOTS = {path[0] for path in _LOCATIONS}
_MAX_DEPTH = max(map(len, _LOCATIONS))

_MAX_ROBOTS_BYTES = 512 * 1024
_TOKEN = re.compile(rb"[\w-]+")
_AGENT_LINE = re.compile(
    rb"(?:(?<=[\r\n])|\A(?:\xef\xbb\xbf)?)[ \t]*user[- ]?agent\b[ \t:]*(\*(?![\w-])|[\w-]*)[^\r\n]*",
    re.IGNORECASE,
)


def is_sitemap(body: bytes) -> bool:
    """Whether the body has a sitemap's or a feed's tags. One that opens with a comment looks like a page."""
    return _ENTRY.search(body) is not None


def sitemaps_in_robots(body: bytes) -> list[tuple[str, int]]:
    lines = enumerate(body.decode("utf-8-sig", "replace").splitlines(), 1)
    return [(match[1], number) for number, line in lines if (match := _ROBOTS_LINE.match(line))]


def sitemap_entries(body: bytes) -> Iterator[tuple[str, int, bool]]:
    """Yield each URL, its line, and whether it is a further sitemap."""
    if body.startswith(GZIP_MAGIC):
        body, is_whole = decode(body, ["gzip"], MAX_SITEMAP_BYTES)
        if len(body) > MAX_SITEMAP_BYTES:
            raise TooLarge(f"over {MAX_SITEMAP_BYTES:,} bytes when unpacked")
        if not is_whole:
            raise Unreadable("its gzip stream is cut short or garbled")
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
    has_ended = False

    def start(name: str, attributes: dict[str, str]) -> None:
        path.append(name.rpartition(" ")[2])
        # Atom has the URL in an attribute.
        pieces[:] = [attributes.get("href", "")] if attributes.get("rel", "alternate") == "alternate" else []
        if path[0] not in _ROOTS:
            raise Unreadable("it is XML, but no sitemap or feed")

    def end(_: str) -> None:
        nonlocal has_ended
        names_sitemap = _LOCATIONS.get(tuple(path)) if len(path) <= _MAX_DEPTH else None
        if names_sitemap is not None and (url := "".join(pieces).strip()):
            entries.append((url, parser.CurrentLineNumber + lines_before, names_sitemap))
        path.pop()
        has_ended = not path

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = pieces.append
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        # Caches and hosts append their own text.
        if not has_ended:
            raise Unreadable(f"line {error.lineno + lines_before}: {expat.ErrorString(error.code)}") from None
    return entries


def rules_for(agent: str, body: bytes) -> bytes:
    """Return robots.txt as its parser should see it, cut to the whole lines within the size limit.

    Groups keep their name only if it is `*` or the agent's whole name.
    """
    if len(body) > _MAX_ROBOTS_BYTES:
        body = body[: max(body.rfind(end, 0, _MAX_ROBOTS_BYTES + 1) for end in b"\r\n") + 1]
    # Protego would take a group for "Site" to mean us, and miss one for "Sitemapper/1.0".
    names = {b"*", *_TOKEN.findall(agent.lower().encode())}
    return _AGENT_LINE.sub(
        lambda line: b"User-agent: " + (line[1] if line[1].lower() in names else b"another-robot"), body
    )
