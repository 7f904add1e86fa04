"""Finding a site generator's config file in a repository, and the source behind an address of its site."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from w3lib.encoding import html_to_unicode

from sitemapper.model.policy import Dialect
from sitemapper.options.ignored_files import IgnoredFiles
from sitemapper.parsing.http.media import MARKDOWN_SUFFIXES, is_markdown, media_type_of_file
from sitemapper.parsing.markdown.anchors import LABEL

# By the name of a config file: what must lie beside it, and what its generator adds to Markdown.
_CONFIGS = {
    r"docusaurus\.config\.\w+|siteConfig\.js": ("", Dialect.COMPONENTS | Dialect.PATHS_FROM_ROOT),
    r"(?:mkdocs|properdocs)\.ya?ml|zensical\.toml": ("", Dialect.PLUGINS),
    r"conf\.py": (r"index\.(?:md|rst)", Dialect.LABELS),
    r"myst\.yml": ("", Dialect.LABELS),
    r"config\.(?:toml|ya?ml|json)|config": ("content", Dialect.GENERATED),
    r"(?:docs|mint)\.json": (r".*\.mdx", Dialect.GENERATED),
    r"_config\.(?:ya?ml|toml)|hugo\.(?:toml|ya?ml|json)|(?:book|zola)\.toml|_quarto\.yml|pelicanconf\.py"
    r"|\.vitepress|\.vuepress|(?:astro|eleventy|rspress|theme)\.config\.\w+|\.eleventy\.js|gatsby-config\.\w+"
    r"|\.gitbook\.ya?ml|docfx\.json|_sidebar\.md": ("", Dialect.GENERATED),
}
_MAX_CONFIG_DEPTH = 3
# A config file in these builds something else than the repository's own pages.
_NOT_THE_SITE = re.compile(r"tests?|spec|fixtures?|examples?|vendor")

_SOURCE_SUFFIXES = (*MARKDOWN_SUFFIXES, ".html", ".rst", ".adoc", ".ipynb", ".qmd")
_INDEX_NAMES = ("index", "_index", "readme")
# Generators publish what these hold at the site's root.
_ROOT_FOLDERS = ("", "static", "public", "docs", "content", "src", "src/pages", ".vuepress/public")
# What these stand for is set in the generator's config.
_ALIASES = ("@/", "@site/", "~/")
_ORDERING = re.compile(r"(?:^|(?<=/))(?:\d{4}-\d\d-\d\d|\d+)[-_. ]+(?=[^\d/])")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\s.*?^\1", re.DOTALL | re.MULTILINE)
_OWN_ADDRESSES = re.compile(
    r"^(?:slug|id|permalink|url|path|aliases|redirect_from) *[:=](.*(?:\n\s*- .*)*)", re.MULTILINE
)
_WORD = re.compile(r"[\w/][\w./-]*")
_MAX_READ = 1_000_000


def find_configs(root: Path, files: Iterable[str]) -> dict[str, Dialect]:
    """Return the config files near the root or above one of *files*, as paths from the root."""
    above = {
        folder for each in {*map(os.path.dirname, files)} for folder in (Path(each), *Path(each).parents)
    }
    folders = {*_folders_near(root), *(each for each in above if each.is_relative_to(root))}
    found = {}
    for folder in sorted(folders):
        names = os.listdir(folder) if os.access(folder, os.R_OK) else []
        for pattern, (beside, dialect) in _CONFIGS.items():
            for name in filter(re.compile(pattern).fullmatch, names):
                if not beside or any(map(re.compile(beside).fullmatch, names)):
                    found[(folder / name).relative_to(root).as_posix()] = dialect | Dialect.GENERATED
    return found


def _folders_near(root: Path) -> Iterator[Path]:
    ignored = IgnoredFiles(root)
    for path, folders, _ in os.walk(root):
        yield (folder := Path(path))
        is_last = len(folder.relative_to(root).parts) == _MAX_CONFIG_DEPTH
        wanted = (name for name in folders if not (is_last or _NOT_THE_SITE.fullmatch(name)))
        folders[:] = [name for name in wanted if not ignored.skips(folder / name)]


def _address_of(path: str) -> str:
    """Return a path without its suffix, its index page and any slash at its ends."""
    stem, suffix = posixpath.splitext(path := path.strip("/"))
    folder, name = posixpath.split(stem if suffix.lower() in _SOURCE_SUFFIXES else path)
    return folder if name.lower() in _INDEX_NAMES else posixpath.join(folder, name)


def _names_source(link: str) -> bool:
    """Whether a link names a source file, and not an address of the built site."""
    return link.lower().endswith(_SOURCE_SUFFIXES) and not link.lower().endswith(".html")


class GeneratedSite:
    """Paths here are from the repository's root. *files* is called when the first is needed."""

    def __init__(self, root: Path, configs: dict[str, Dialect], files: Callable[[], list[str]]) -> None:
        self._root = root
        self._configs = configs
        self._list_files = files

    def source_of(self, link: str, page: str) -> str | None:
        """Return the file that a link's path on a page leads to, once the site is built."""
        for folder in self._folders_for(link, page):
            path = posixpath.normpath(posixpath.join("/", folder, link.lstrip("/")))[1:]
            if path in self._files:
                return path
            if not _names_source(link) and (found := self._pages.get(_address_of(path))):
                return found
        return self._pages.get(f"/{_address_of(link)}") if link.startswith("/") else None

    def may_make(self, link: str) -> bool:
        """Whether a link that leads to no source may still work, as its page is made or moved by the site."""
        if link.startswith(_ALIASES):
            return True
        name = posixpath.basename(_address_of(link))
        # To MyST, a bare name may be that of anything that Sphinx knows, such as a function.
        if self._has(Dialect.LABELS) and "/" not in link and not media_type_of_file(link):
            return not is_markdown(link)
        return not _names_source(link) and (link.startswith("/") or name in self._names or name in ("", ".."))

    @cached_property
    def labels(self) -> dict[str, str]:
        """By label of MyST or reStructuredText, the file that defines it."""
        sources = (each for each in self._sources if is_markdown(each) or each.endswith(".rst"))
        return {found.lower(): each for each in sources for found in LABEL.findall(self._text(each))}

    def _folders_for(self, link: str, page: str) -> list[str]:
        """Return the folders that the link may start from, the likeliest first."""
        above = [each.as_posix() for each in Path(page).parents]
        if link.startswith("/"):
            tops = [*above, *map(posixpath.dirname, self._configs)]
            return [posixpath.join(top, name) for top in tops for name in _ROOT_FOLDERS]
        if not is_markdown(link):
            # A page may be published as a folder.
            return [above[0], _address_of(page)]
        return above if self._has(Dialect.PATHS_FROM_ROOT) and not link.startswith(".") else above[:1]

    def _has(self, feature: Dialect) -> bool:
        return any(feature in each for each in self._configs.values())

    @cached_property
    def _files(self) -> set[str]:
        return {*self._list_files()}

    @cached_property
    def _sources(self) -> list[str]:
        return sorted(each for each in self._files if each.lower().endswith(_SOURCE_SUFFIXES))

    @cached_property
    def _pages(self) -> dict[str, str]:
        """The sources, by each address that they may get. One that is named in full begins with a slash."""
        pages: dict[str, str] = {}
        for source in self._sources:
            address, front = _address_of(source), _FRONT_MATTER.match(self._text(source))
            declared = _WORD.findall(" ".join(_OWN_ADDRESSES.findall(front[0]))) if front else []
            beside = [posixpath.join(posixpath.dirname(address), each) for each in declared if each[0] != "/"]
            for each in (address, *map(_address_of, beside)):
                pages |= dict.fromkeys([_ORDERING.sub("", each), each.lower()], source)
            pages |= dict.fromkeys((f"/{_address_of(each)}" for each in declared if "/" in each), source)
            pages |= dict.fromkeys(map(_address_of, beside), source)
        # A folder's index page counts before its README, and a page's own name before any other's.
        by_rank = sorted(self._sources, key=lambda source: "readme." not in source.lower())
        return pages | {_address_of(source): source for source in by_rank}

    @cached_property
    def _names(self) -> set[str]:
        return {*map(posixpath.basename, self._pages)}

    def _text(self, path: str) -> str:
        try:
            with open(self._root / path, "rb") as file:
                return html_to_unicode(None, file.read(_MAX_READ))[1]
        except OSError:
            return ""
