"""Which files a local start stands for, and whether they are a built site or Markdown."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from sitemapper.folders.folder import LocalFolder, file_url
from sitemapper.folders.repository import Repository
from sitemapper.folders.static_host import INDEX, StaticHost
from sitemapper.model.errors import BadValue, SitemapperError
from sitemapper.model.urls import Mount
from sitemapper.model.verdicts import Reason
from sitemapper.options import Options
from sitemapper.options.ignored_files import IgnoredFiles, assumed_root, repository_root
from sitemapper.options.starts import LocalStart, Part
from sitemapper.parsing.http.media import is_html_file, is_markdown


@dataclass(frozen=True, slots=True)
class Selection:
    folder: LocalFolder
    # The URLs of the files, and the one at the top of the map.
    seeds: list[str]
    start: str
    # False when the folder has other pages, whose links are not checked.
    is_whole: bool
    mount: Mount | None
    above_root: Reason = Reason.OUTSIDE_ROOT
    # By URL, the index files that are not called index.html.
    index_files: dict[str, str] = field(default_factory=dict)
    # How many files of the other kind, HTML or Markdown, were not read.
    passed_over: int = 0


def select(start: LocalStart, options: Options) -> Selection:
    root = options.root.resolve() if options.root else start.folder
    if not start.folder.is_relative_to(root):
        raise BadValue("root", f"the start is not inside {options.root}")
    host = StaticHost(root, options.base_url or file_url(root), options.clean_urls, options.index_files)
    try:
        # A folder with a home page is a site, whatever else lies in it.
        if start.is_one_folder and host.index_of(str(start.folder)):
            return replace(
                _select_pages(host, start, options), passed_over=_count_markdown(host, start.folder)
            )
        every_file = (file for top, files in start.parts for file in files or host.files(top))
        has_markdown = any(is_markdown(str(file)) for file in every_file)
        own_files = [*dict.fromkeys(_own_files(start, host))] if has_markdown else []
        # A forge does not show a symlink as a page, and its relative links were written for another place.
        markdown = [
            path
            for path in filter(is_markdown, own_files)
            if Path(path) in start.named or os.path.realpath(path) == path
        ]
        html = [*filter(is_html_file, own_files)]
        is_asked = any(is_html_file(str(file)) for _, files in start.parts for file in files or ())
        # A repository may well have a template or a report among its Markdown.
        reads_markdown = len(markdown) > len(html) and not (html and is_asked)
        if _has_unread_part(start, *((markdown, html) if reads_markdown else (html, markdown))):
            raise BadValue("start", "check Markdown files and a folder of HTML in separate runs")
        if reads_markdown:
            return replace(_select_markdown(markdown, start, options), passed_over=len(html))
        return replace(_select_pages(host, start, options), passed_over=len(markdown))
    except OSError as error:
        raise SitemapperError(f"cannot read {error.filename}: {error.strerror}") from None


def _has_unread_part(start: LocalStart, read: list[str], unread: list[str]) -> bool:
    """Whether a start that has a folder also has a part whose files are all of the kind that is not read."""

    def holds(part: Part, paths: list[str]) -> bool:
        if part.files is None:
            return any(path.startswith(os.path.join(part.folder, "")) for path in paths)
        return not {*map(str, part.files)}.isdisjoint(paths)

    has_folder = any(part.files is None for part in start.parts)
    return has_folder and any(holds(part, unread) and not holds(part, read) for part in start.parts)


def _count_markdown(folder: LocalFolder, top: Path) -> int:
    # Most builds have none, and are spared reading git's rules.
    if not (paths := [*filter(is_markdown, folder.files(top))]):
        return 0
    ignored = IgnoredFiles(top)
    return sum(Path(path) not in ignored for path in paths)


def _own_files(start: LocalStart, folder: LocalFolder) -> Iterator[str]:
    """Yield the start's files that git does not ignore, and those that are named even if it does."""
    ignored = cache(IgnoredFiles)
    for top, files in start.parts:
        if files is None:
            yield from folder.files(top, ignored(top).skips)
        else:
            yield from (str(file) for file in files if file in start.named or file not in ignored(top))


def markdown_files(top: Path) -> list[str]:
    """Return the Markdown files below a folder that git does not ignore, in hidden folders too."""
    paths = StaticHost(top, file_url(top), False, ()).files(top, IgnoredFiles(top).skips)
    return [path for path in paths if is_markdown(path) and os.path.realpath(path) == path]


def _select_pages(host: StaticHost, start: LocalStart, options: Options) -> Selection:
    paths: dict[str, None] = {}
    for top, files in start.parts:
        found = (path for path in host.files(top) if is_html_file(path) or host.is_index(path))
        paths |= dict.fromkeys(found if files is None else map(str, files))
    if not paths:
        raise SitemapperError(f"there is no HTML or Markdown file in {start.folder}")
    seeds = [*map(host.url_of, paths)]
    is_whole = start.is_one_folder and host.root == start.folder
    if is_whole:
        host.remember(dict(zip(seeds, paths, strict=True)))
    indexes = (
        (url, os.path.basename(path)) for url, path in zip(seeds, paths, strict=True) if url[-1] == "/"
    )
    # A broken file is reported here, and not by each process that needs it.
    _ = host.redirects
    return Selection(
        host,
        seeds,
        seeds[0] if len(seeds) == 1 and not is_whole else host.url,
        is_whole,
        # Links may climb out of the root only if the root was guessed.
        None if options.base_url else Mount(host.url, is_certain=is_whole or bool(options.root)),
        index_files={url: name for url, name in indexes if name != INDEX},
    )


def _select_markdown(paths: list[str], start: LocalStart, options: Options) -> Selection:
    known_root = options.root.resolve() if options.root else repository_root(start.folder)
    root = known_root or assumed_root(start.folder)
    repository = Repository(root, paths)
    seeds = [*map(repository.url_of, paths)]
    readme = repository.readme_of(str(start.folder))
    home = repository.url_of(readme) if readme and readme in paths else min(seeds, key=len)
    # On a forge, `../../issues` leads to a real page.
    above_root = Reason.OUTSIDE_REPOSITORY if known_root else Reason.OUTSIDE_ROOT
    return Selection(repository, seeds, home, False, Mount(repository.url, is_certain=False), above_root)
