"""A site as bytes, one format a file. To add a format, write its function and name it in FORMATS."""

from collections.abc import Callable, Iterable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from sitemapper.model.policy import Reading
from sitemapper.model.text import IN_JSON, IN_MARKUP, IN_TEXT

if TYPE_CHECKING:
    from sitemapper.analysis.site import Site
    from sitemapper.options import Options

# Gives the stored file of this name beside an output, or no bytes if there is none.
ReadFile = Callable[[str], bytes]
_NOTHING_MORE = Reading(0)
_MAP = Reading.LINKS | Reading.OUTLINE
_AUDIT = Reading.LINKS | Reading.CONTENT


class File(NamedTuple):
    # None for standard output.
    name: str | None
    chunks: Iterable[bytes]


class Format(NamedTuple):
    """Functions are given as `module:name` within this package, so that only those in use are loaded."""

    # Takes a site, and returns pieces of text.
    render: str
    # Takes the options, and raises before a crawl if the format could not be written after it.
    check: str | None = None
    # `render` takes the output's name too, and returns Files, as a large site needs several.
    has_parts: bool = False
    # For a published file: takes a site, the output's name and a ReadFile, and raises if the file must stay.
    guard: str | None = None
    # What a crawl must read of each page for it.
    reads: Reading = _NOTHING_MORE
    # If it may go to a terminal: how it writes the # of what a CI runner would take for a command.
    hash_sign: str | None = None

    def files(self, site: "Site", name: str | None) -> Iterable[File]:
        render = _load(self.render)
        return render(site, name) if self.has_parts else [File(name, map(str.encode, render(site)))]

    def check_replacing(self, site: "Site", name: str, read: ReadFile) -> None:
        if self.guard and not site.options.allow_partial:
            _load(self.guard)(site, name, read)

    def check_options(self, options: "Options") -> None:
        if self.check:
            _load(self.check)(options)


FORMATS = {
    "txt": Format("maps:render_text", reads=_MAP),
    "tree": Format("maps:render_json", reads=_MAP, hash_sign=IN_JSON),
    "dot": Format("maps:render_dot", reads=_MAP, hash_sign=IN_TEXT),
    "svg": Format("svg:render", reads=_MAP, hash_sign=IN_MARKUP),
    "shtml": Format(
        "shtml:render", "shtml:check_options", guard="shtml:check_replacing", reads=_MAP, hash_sign=IN_MARKUP
    ),
    "notfound": Format(
        "notfound:render",
        "notfound:check_options",
        guard="notfound:check_replacing",
        reads=_MAP,
        hash_sign=IN_JSON,
    ),
    "sitemap": Format(
        "sitemap:render", "sitemap:check_options", has_parts=True, guard="sitemap:check_replacing"
    ),
    "llms": Format(
        "llms:render", "llms:check_options", guard="llms:check_replacing", reads=Reading.EVERYTHING
    ),
    "pages": Format("url_lists:render_pages"),
    "links": Format("url_lists:render_links", hash_sign=IN_TEXT),
    "report": Format("report:render", reads=_AUDIT, hash_sign=IN_JSON),
    "html": Format("html:render", "html.sender:check_options", reads=Reading.EVERYTHING, hash_sign=IN_JSON),
    "junit": Format("ci:render_junit", hash_sign=IN_MARKUP),
    "sarif": Format("ci:render_sarif", hash_sign=IN_JSON),
    "md": Format("markdown:render"),
    "github": Format("ci:render_github"),
    "baseline": Format("ci:render_baseline", hash_sign=IN_TEXT),
    "problems_csv": Format("csv:render_problems", hash_sign=IN_TEXT),
    "links_csv": Format("csv:render_links", reads=Reading.LINKS, hash_sign=IN_TEXT),
    "pages_csv": Format("csv:render_pages", reads=Reading.EVERYTHING, hash_sign=IN_TEXT),
    "urls_csv": Format("csv:render_urls", reads=Reading.EVERYTHING, hash_sign=IN_TEXT),
    "xlsx": Format("workbook:render", has_parts=True, reads=Reading.EVERYTHING),
}


def reading_for(formats: Iterable[str], options: "Options") -> Reading:
    """Return what a crawl must read of each page, given the names of its outputs' formats."""
    # A kept or shared crawl may be asked anything later.
    if options.db or options.redis:
        return Reading.EVERYTHING
    # An audit groups its findings by page type.
    reading = _MAP if options.parents or options.types or options.is_audit else _NOTHING_MORE
    if options.is_audit or options.sitemap_alternates or options.sitemap_images:
        reading |= _AUDIT
    for name in FORMATS.keys() & formats:
        reading |= FORMATS[name].reads
    return reading


def _load(path: str) -> Any:
    return resolve_name(path if path.startswith("sitemapper.") else f"{__name__}.{path}")
