"""Finding the source behind an address of the sites that a repository's generators build."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, reduce
from operator import or_
from pathlib import Path

from sitemapper.folders.generators import Site
from sitemapper.model.policy import Dialect
from sitemapper.parsing.http.media import MARKDOWN_SUFFIXES, is_markdown, media_type_of_file
from sitemapper.parsing.markdown.source import INCLUDE, LABEL, read_source

_SOURCE_SUFFIXES = (*MARKDOWN_SUFFIXES, ".html", ".rst", ".adoc", ".ipynb", ".qmd")
_INDEX_NAMES = ("index", "_index", "readme")
# What these stand for is set in the generator's config.
_ALIASES = ("@", "~/")
# Generators make these with no source: archives, feeds, and mdBook's page for printing.
_MADE_PAGES = re.compile(
    r"(?:^|/)(?:(?:category|categories|tags)/|print\.html$|(?:sitemap|feed|rss|atom)\.xml$)"
)
_LANGUAGE = re.compile(r"\.[a-z]{2}(?:-[a-z]+)?$")
_ORDERING = re.compile(r"(?:^|(?<=/))(?:\d{4}-\d\d-\d\d|\d+)[-_. ]+(?=[^\d/])")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\s.*?^\1", re.DOTALL | re.MULTILINE)
_OWN_ADDRESSES = re.compile(
    r"^(?:slug|id|permalink|url|path|aliases|redirect_from) *[:=](.*(?:\n\s*- .*)*)", re.MULTILINE
)
_WORD = re.compile(r"[\w/][\w./-]*")
_PATH = re.compile(r"[\w./-]+")
_STYLE_SOURCES = (".scss", ".sass")


def path_from(folder: str, link: str) -> str:
    """Return the path that a link leads to from a folder. It is empty for the repository's root."""
    return posixpath.normpath(posixpath.join("/", folder, link.lstrip("/")))[1:]


def _address_of(path: str) -> str:
    """Return a path without its suffix, its index page and any slash at its ends."""
    stem, suffix = posixpath.splitext(path := path.strip("/"))
    folder, name = posixpath.split(stem if suffix.lower() in _SOURCE_SUFFIXES else path)
    return folder if name.lower() in _INDEX_NAMES else posixpath.join(folder, name)


def _names_source(link: str) -> bool:
    """Whether a link names a source file, and not an address of the built site."""
    return link.lower().endswith(_SOURCE_SUFFIXES) and not link.lower().endswith(".html")


def _slugs_of(address: str) -> list[str]:
    """Return what generators make of a source's address, such as `my-page` of `My Page` or `b` of `b.en`."""
    slug = address.lower().replace(" ", "-")
    return [_ORDERING.sub("", address), slug, slug.replace(".", ""), _address_of(_LANGUAGE.sub("", slug))]


class GeneratedSite:
    """Paths here are from the repository's root. *files* is called when the first is needed."""

    def __init__(self, root: Path, sites: list[Site], files: Callable[[], list[str]]) -> None:
        self._root = root
        self._sites = sites
        self._list_files = files

    def dialect_at(self, path: str) -> Dialect:
        """Return the dialect of the sites that publish the path. It is empty if none does."""
        return reduce(or_, (site.dialect for site in self._sites_at(path)), Dialect(0))

    def source_of(self, link: str, page: str) -> str | None:
        """Return the file that a link's path on a page leads to, once the site is built."""
        for folder in self._folders_for(link, page):
            if found := self._source_at(path_from(folder, link)):
                return found
        if address := self._from_site_root(link, page):
            return self.source_of(address, page)
        return self._pages.get(f"/{_address_of(link)}") if link.startswith("/") else None

    def leaves_out(self, path: str, page: str) -> bool:
        """Whether the site of a page lacks a file or folder that the repository has."""
        sites = self._sites_at(page)
        is_inside = any(site.publishes(path) for site in self._sites)
        if sites and all(Dialect.PAGES_ONLY in site.dialect for site in sites):
            return not (is_inside and (path in self._files or _address_of(path) in self._pages))
        return bool(sites) and _names_source(path) and not is_inside

    def may_make(self, link: str, page: str) -> bool:
        """Whether a link that leads to no source may still work, as its page is made or moved by the site."""
        copies = self._copies.get(page, ())
        if link.startswith(_ALIASES) or any(self.source_of(link, each) for each in copies):
            return True
        paths = [path_from(folder, link) for folder in self._folders_for(link, page)]
        if all(map(self._may_be_added, paths)):
            return True
        if _names_source(link):
            # mdBook publishes a folder's README as its index page.
            if posixpath.basename(link) == "index.md" and _address_of(paths[0]) in self._pages:
                return True
            # The config may move the site's root in a way that is not read here.
            tops = Path(page).parents if link.startswith("/") else ()
            return any(path_from(top.as_posix(), link) in self._files for top in tops)
        # To MyST, a bare name may be that of anything that Sphinx knows, such as a function.
        is_bare = "/" not in link and not media_type_of_file(link)
        if is_bare and any(Dialect.LABELS in self.dialect_at(each) for each in (page, *copies)):
            return True
        # A section may get a listing without having an index page.
        if _MADE_PAGES.search(link) or any(
            self._sites_at(each) and (self._root / each).is_dir() for each in paths
        ):
            return True
        name = posixpath.basename(_address_of(link))
        return link.startswith("/") or name in self._names or name in ("", "..")

    @cached_property
    def labels(self) -> dict[str, str]:
        """By label of MyST or reStructuredText, the file that defines it."""
        return {found.lower(): each for each in self._written for found in LABEL.findall(self._text(each))}

    def _sites_at(self, path: str) -> list[Site]:
        return [site for site in self._sites if site.publishes(path)]

    def _may_be_added(self, path: str) -> bool:
        """Whether a plug-in may fill the path's folder, as that has at most an index page so far."""
        is_in_site = Dialect.ADDED_FOLDERS in self.dialect_at(path)
        return is_in_site and posixpath.dirname(path) not in self._filled_folders

    @cached_property
    def _filled_folders(self) -> set[str]:
        return {
            posixpath.dirname(each) for each in self._files if Path(each).stem.lower() not in _INDEX_NAMES
        }

    def _folders_for(self, link: str, page: str) -> list[str]:
        """Return the folders that the link may start from, the likeliest first."""
        sites = self._sites_at(page)
        if link.startswith("/"):
            roots = [folder for site in sites or self._sites for folder in site.roots]
            return roots if sites else ["", *roots]
        folders = [posixpath.dirname(page)]
        if sites and not _names_source(link):
            # A page may be published as a folder.
            folders.insert(0 if Dialect.PAGES_AS_FOLDERS in self.dialect_at(page) else 1, _address_of(page))
        for site in sites:
            if Dialect.PATHS_FROM_ROOT in site.dialect and not link.startswith("."):
                folders += site.roots
        return folders

    def _from_site_root(self, link: str, page: str) -> str | None:
        """Return a relative link on a page that is published as a folder, as a path from the site's root."""
        if (
            link.startswith("/")
            or _names_source(link)
            or Dialect.PAGES_AS_FOLDERS not in self.dialect_at(page)
        ):
            return None
        tops = (top for site in self._sites_at(page) for top in site.pages if page.startswith(f"{top}/"))
        address = posixpath.relpath(_address_of(page) or ".", max(tops, key=len, default="."))
        path = posixpath.normpath(posixpath.join(address, link))
        return None if path.startswith("..") else f"/{path}"

    def _source_at(self, path: str) -> str | None:
        styles = (f"{path.removesuffix('.css')}{each}" for each in _STYLE_SOURCES if path.endswith(".css"))
        found = next((each for each in (path, *styles) if each in self._files), None)
        return found or (None if _names_source(path) else self._pages.get(_address_of(path)))

    @cached_property
    def _copies(self) -> dict[str, set[str]]:
        """By source, the other published pages that include it, or that have its text, as a symlink does."""
        copies, by_text = defaultdict[str, set[str]](set), defaultdict[int, list[str]](list)
        for source in self._written:
            by_text[hash(text := self._text(source))].append(source)
            roots = [folder for site in self._sites_at(source) for folder in site.roots]
            for name in _PATH.findall(" ".join(INCLUDE.findall(text))) if roots else ():
                for folder in (posixpath.dirname(source), *roots):
                    copies[path_from(folder, name)].add(source)
        for alike in by_text.values():
            if published := next(filter(self._sites_at, alike), None):
                for source in alike:
                    copies[source] |= {published} - {source}
        return copies

    @cached_property
    def _files(self) -> set[str]:
        return {*self._list_files()}

    @cached_property
    def _sources(self) -> list[str]:
        return sorted(each for each in self._files if each.lower().endswith(_SOURCE_SUFFIXES))

    @cached_property
    def _written(self) -> list[str]:
        """The sources in Markdown or reStructuredText."""
        return [each for each in self._sources if is_markdown(each) or each.endswith(".rst")]

    @cached_property
    def _pages(self) -> dict[str, str]:
        """The sources, by each address that they may get. One that is named in full begins with a slash."""
        pages: dict[str, str] = {}
        for source in self._sources:
            # A source outside the known folders may be brought into any of the sites.
            if not any(Dialect.SLUGS in site.dialect for site in self._sites_at(source) or self._sites):
                continue
            address, front = _address_of(source), _FRONT_MATTER.match(self._text(source))
            declared = _WORD.findall(" ".join(_OWN_ADDRESSES.findall(front[0]))) if front else []
            beside = [posixpath.join(posixpath.dirname(address), each) for each in declared if each[0] != "/"]
            for each in (address, *map(_address_of, beside)):
                pages |= dict.fromkeys(_slugs_of(each), source)
            pages |= dict.fromkeys((f"/{_address_of(each)}" for each in declared if "/" in each), source)
            pages |= dict.fromkeys(map(_address_of, beside), source)
        # A folder's index page counts before its README, and a page's own name before any other's.
        by_rank = sorted(self._sources, key=lambda source: "readme." not in source.lower())
        return pages | {_address_of(source): source for source in by_rank}

    @cached_property
    def _names(self) -> set[str]:
        return {*map(posixpath.basename, self._pages)}

    def _text(self, path: str) -> str:
        return read_source(self._root / path)
