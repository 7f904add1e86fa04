"""A site as bytes, one format a file. To add a format, write its function and name it in FORMATS."""

from collections.abc import Callable, Iterable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sitemapper.analysis.site import Site
    from sitemapper.options import Options

# Gives the stored file of this name beside an output, or no bytes if there is none.
ReadFile = Callable[[str], bytes]


class File(NamedTuple):
    # None for standard output.
    name: str | None
    chunks: Iterable[bytes]


class Format(NamedTuple):
    """Functions are given by their import paths, so that only those in use are loaded."""

    # Takes a site, and returns pieces of text.
    render: str
    # Takes the options, and raises before a crawl if the format could not be written after it.
    check: str | None = None
    # `render` takes the output's name too, and returns Files, as a large site needs several.
    has_parts: bool = False
    # For a published file: takes a site, the output's name and a ReadFile, and raises if the file must stay.
    guard: str | None = None
    # It shows what pages say, which a crawl otherwise spares itself.
    needs_content: bool = False
    # It shows the map's hierarchy, for which each page's outline is read.
    needs_outline: bool = False
    # It shows every link, and not only the bad ones.
    needs_links: bool = False

    def files(self, site: "Site", name: str | None) -> Iterable[File]:
        render = resolve_name(self.render)
        return render(site, name) if self.has_parts else [File(name, map(str.encode, render(site)))]

    def check_replacing(self, site: "Site", name: str, read: ReadFile) -> None:
        if self.guard and not site.options.allow_partial:
            resolve_name(self.guard)(site, name, read)

    def check_options(self, options: "Options") -> None:
        if self.check:
            resolve_name(self.check)(options)


FORMATS = {
    "txt": Format("sitemapper.exporters.txt:render", needs_outline=True),
    "tree": Format("sitemapper.exporters.tree:render", needs_outline=True),
    "shtml": Format(
        "sitemapper.exporters.shtml:render",
        "sitemapper.exporters.shtml:check_options",
        guard="sitemapper.exporters.shtml:check_replacing",
        needs_outline=True,
    ),
    "pages": Format("sitemapper.exporters.pages:render"),
    "links": Format("sitemapper.exporters.links:render"),
    "report": Format("sitemapper.exporters.report:render", needs_content=True),
    "sitemap": Format(
        "sitemapper.exporters.sitemap:render",
        "sitemapper.exporters.sitemap:check_options",
        has_parts=True,
        guard="sitemapper.exporters.sitemap:check_replacing",
    ),
    "html": Format("sitemapper.exporters.html:render", needs_content=True, needs_outline=True),
    "dot": Format("sitemapper.exporters.dot:render", needs_outline=True),
    "notfound": Format(
        "sitemapper.exporters.notfound:render",
        "sitemapper.exporters.notfound:check_options",
        guard="sitemapper.exporters.notfound:check_replacing",
        needs_outline=True,
    ),
    "junit": Format("sitemapper.exporters.junit:render"),
    "sarif": Format("sitemapper.exporters.sarif:render"),
    "md": Format("sitemapper.exporters.markdown:render"),
    "github": Format("sitemapper.exporters.github:render"),
    "baseline": Format("sitemapper.exporters.baseline:render"),
    "problems_csv": Format("sitemapper.exporters.csv:render_problems"),
    "links_csv": Format("sitemapper.exporters.csv:render_links", needs_links=True),
    "pages_csv": Format("sitemapper.exporters.csv:render_pages", needs_content=True, needs_outline=True),
    "xlsx": Format(
        "sitemapper.exporters.workbook:render", has_parts=True, needs_content=True, needs_outline=True
    ),
}


def needs_content(name: str, options: "Options") -> bool:
    if name == "sitemap":
        return options.sitemap_alternates or options.sitemap_images
    return name in FORMATS and FORMATS[name].needs_content


def needs_outline(names: Iterable[str], options: "Options") -> bool:
    """A kept crawl may be asked anything later."""
    return bool(
        options.db or options.parents or any(FORMATS[name].needs_outline for name in FORMATS.keys() & names)
    )
