"""Finding the site generators of a repository by their config files, and the folders that they publish."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from glob import glob
from pathlib import Path
from typing import NamedTuple

from sitemapper.model.policy import Dialect
from sitemapper.options.ignored_files import IgnoredFiles
from sitemapper.parsing.markdown.source import read_source


class _Generator(NamedTuple):
    # Patterns for the name of its config file, and of a file that must lie beside that.
    config: str
    beside: str = ""
    dialect: Dialect = Dialect.SLUGS
    # Globs for the folders of its pages, from that of the config file; and the setting that names another.
    pages: tuple[str, ...] = (".",)
    setting: str = ""


_LIKE_KRAMDOWN = Dialect.MARKDOWN_IN_HTML | Dialect.SPACES
_LIKE_PYTHON_MARKDOWN = _LIKE_KRAMDOWN | Dialect.HEADINGS_WITHOUT_SPACE
_LIKE_DOCUSAURUS = Dialect.PATHS_FROM_ROOT | Dialect.MARKDOWN_IN_HTML | Dialect.SLUGS
_LIKE_HUGO = Dialect.SLUGS | Dialect.PAGES_AS_FOLDERS
_GENERATORS = (
    _Generator(
        r"docusaurus\.config\.\w+",
        dialect=Dialect.COMPONENTS | _LIKE_DOCUSAURUS,
        pages=("docs", "../docs", "blog", "src/pages", "*versioned_docs/*", "i18n/*/*", "i18n/*/*/*"),
        setting="path",
    ),
    # The first version of Docusaurus has no MDX.
    _Generator(r"siteConfig\.js", "", _LIKE_DOCUSAURUS, ("../docs", "blog", "versioned_docs/*")),
    _Generator(
        r"(?:mkdocs|properdocs)\.ya?ml|zensical\.toml",
        dialect=Dialect.PLUGINS | Dialect.PAGES_ONLY | Dialect.PAGES_AS_FOLDERS | _LIKE_PYTHON_MARKDOWN,
        pages=("docs",),
        setting="docs_dir",
    ),
    _Generator(r"conf\.py", r"index\.(?:md|rst)", Dialect.LABELS),
    _Generator(r"myst\.yml", dialect=Dialect.LABELS),
    _Generator(r"_config\.(?:ya?ml|toml)", "", Dialect.SLUGS | _LIKE_KRAMDOWN, setting="source"),
    _Generator(r"pelicanconf\.py", "", Dialect.SLUGS | _LIKE_PYTHON_MARKDOWN, ("content",), "PATH"),
    _Generator(r"config\.(?:toml|ya?ml|json)|config", "content", _LIKE_HUGO, ("content", "content/??")),
    _Generator(
        r"hugo\.(?:toml|ya?ml|json)|zola\.toml", "", _LIKE_HUGO, ("content", "content/??"), "contentDir"
    ),
    _Generator(r"book\.toml", dialect=Dialect.PAGES_ONLY, pages=("src",), setting="src"),
    _Generator(r"\.vitepress", dialect=Dialect.PAGES_ONLY),
    _Generator(r"_sidebar\.md", dialect=Dialect.PATHS_FROM_ROOT),
    _Generator(r"(?:docs|mint)\.json", r".*\.mdx"),
    _Generator(r"theme\.config\.\w+", r"next\.config\.\w+", pages=("pages", "src/pages", "content")),
    _Generator(r"astro\.config\.\w+", "", _LIKE_HUGO, ("src/pages", "src/content", "src/content/docs")),
    _Generator(
        r"_quarto\.yml|\.vuepress|(?:eleventy|rspress)\.config\.\w+|\.eleventy\.js|gatsby-config\.\w+"
        r"|\.gitbook\.ya?ml|docfx\.json",
        pages=(".", "docs", "content", "src", "src/pages"),
    ),
)
# Generators publish what these hold at the site's root.
_STATIC_FOLDERS = ("static", "public", ".vuepress/public")
# MkDocs' plug-ins for an API's pages, for translations, and for joining sites.
_ADDS_FOLDERS = re.compile(
    r"^\s*(?:- )?(?:gen-files|api-autonav|mkapi|i18n|monorepo|multirepo)\b", re.MULTILINE
)
_MAX_CONFIG_DEPTH = 3
# A config file in these builds something else than the repository's own pages.
_NOT_THE_SITE = re.compile(r"tests?|spec|fixtures?|examples?|vendor")


class Site(NamedTuple):
    """What one config file builds. Folders are paths from the repository's root, which is `.`."""

    dialect: Dialect
    pages: list[str]
    # The folders from which an address that begins with a slash may start.
    roots: list[str]

    def publishes(self, path: str) -> bool:
        return any(each == "." or f"{path}/".startswith(f"{each}/") for each in self.pages)


def find_sites(root: Path, files: Iterable[str]) -> dict[str, Site]:
    """Return the sites by their config files, which lie near the root or above one of *files*."""
    above = {
        folder for each in {*map(os.path.dirname, files)} for folder in (Path(each), *Path(each).parents)
    }
    folders = {*_folders_near(root), *(each for each in above if each.is_relative_to(root))}
    found = {}
    for folder in sorted(folders):
        names = os.listdir(folder) if os.access(folder, os.R_OK) else []
        for generator in _GENERATORS:
            for name in filter(re.compile(generator.config).fullmatch, names):
                if not generator.beside or any(map(re.compile(generator.beside).fullmatch, names)):
                    config = folder / name
                    found[config.relative_to(root).as_posix()] = _site(root, config, generator)
    return found


def _site(root: Path, config: Path, generator: _Generator) -> Site:
    setting = rf"""\b{generator.setting}["']? *[:=] *["']?([\w./-]+)"""
    text = read_source(config) if generator.setting else ""
    named = re.findall(setting, text)
    usual = [each for pattern in generator.pages for each in glob(pattern, root_dir=config.parent)]
    home = config.parent.relative_to(root).as_posix()
    folders = (posixpath.normpath(posixpath.join(home, each)) for each in (*named, *usual))
    pages = [each for each in folders if not each.startswith(("/", "..")) and os.path.isdir(root / each)]
    roots = [*pages, home, *(posixpath.join(home, each) for each in _STATIC_FOLDERS)]
    if _LIKE_DOCUSAURUS in generator.dialect:
        # Docusaurus keeps the folder's name in its addresses, as in /docs/intro.
        roots += map(posixpath.dirname, pages)
    dialect = generator.dialect | Dialect.GENERATED
    if Dialect.PLUGINS in dialect and _ADDS_FOLDERS.search(text):
        dialect |= Dialect.ADDED_FOLDERS
    return Site(dialect, pages, roots)


def _folders_near(root: Path) -> Iterator[Path]:
    ignored = IgnoredFiles(root)
    for path, folders, _ in os.walk(root):
        yield (folder := Path(path))
        is_last = len(folder.relative_to(root).parts) == _MAX_CONFIG_DEPTH
        wanted = (name for name in folders if not (is_last or _NOT_THE_SITE.fullmatch(name)))
        folders[:] = [name for name in wanted if not ignored.skips(folder / name)]
