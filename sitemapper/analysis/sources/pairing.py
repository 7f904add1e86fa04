"""Which source file each page was built from: by the end of its path, and otherwise by its title."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from sitemapper.analysis.sources.addresses import PAGE_SUFFIXES, Segments, letters_of, segments_of
from sitemapper.analysis.sources.files import SourceFile

T = TypeVar("T")

# As in about.de.md, which becomes /de/about/.
_LANGUAGE = re.compile(r"\.([a-z]{2}(?:[-_][A-Za-z]{2,4})?)(?=\.\w+$)")
_TITLE_SEPARATOR = re.compile(r" [-|–—·•»:]+ ")


class BuiltPage(NamedTuple):
    url: str
    segments: Segments
    title: str


class _File(NamedTuple):
    file: SourceFile
    segments: Segments


def pair_pages(pages: list[BuiltPage], files: Iterable[SourceFile], top: Path) -> dict[str, list[SourceFile]]:
    """Return, by URL, the file that the page's path points to and the one its title does. Most agree."""
    candidates = [
        _File(file, _segments_of_file(file.path.relative_to(top).as_posix()))
        for file in files
        if file.path.name.lower().endswith(PAGE_SUFFIXES)
    ]
    pairs: dict[str, SourceFile] = {}
    open_pages, open_files = set(pages), set(candidates)
    for length in reversed(range(max((len(page.segments) for page in pages), default=0) + 1)):
        by_ending = _by_ending(open_files, length)
        for ending, rivals in _by_ending(open_pages, length).items():
            if ending in by_ending:
                pairs |= _pair_within(rivals, by_ending[ending])
                open_pages -= set(rivals)
                open_files -= set(by_ending[ending])
    titled = dict(_by_title(pages, [each for each in candidates if each.file.is_prose]))
    return {url: [*dict.fromkeys(filter(None, [pairs.get(url), titled.get(url)]))] for url in pairs | titled}


def _segments_of_file(path: str) -> Segments:
    language = _LANGUAGE.search(path)
    return segments_of(f"{language[1]}/{_LANGUAGE.sub('', path)}" if language else path)


Placed = TypeVar("Placed", BuiltPage, _File)


def _by_ending(items: Iterable[Placed], length: int) -> dict[Hashable, list[Placed]]:
    """Group the items by their last *length* segments. A length of 0 matches only the root."""
    long_enough = (each for each in items if (len(each.segments) >= length if length else not each.segments))
    return _grouped(long_enough, lambda each: [each.segments[-length:]])


def _pair_within(pages: list[BuiltPage], files: list[_File]) -> Iterator[tuple[str, SourceFile]]:
    """Pair pages and files that end alike, as versions and translations do: by title, then shortest path."""
    by_title = dict(_by_title(pages, files)) if len(pages) + len(files) > 2 else {}
    yield from by_title.items()
    taken = set(by_title.values())
    page = _shortest([page for page in pages if page.url not in by_title])
    file = _shortest([each for each in files if each.file not in taken])
    if page and file:
        yield page.url, file.file


def _shortest(items: list[Placed]) -> Placed | None:
    by_length = _grouped(items, lambda each: [len(each.segments)])
    shortest = by_length[min(len(each.segments) for each in items)] if items else []
    return shortest[0] if len(shortest) == 1 else None


def _by_title(pages: list[BuiltPage], files: list[_File]) -> Iterator[tuple[str, SourceFile]]:
    by_title = _grouped(pages, lambda page: _own_titles(page.title))
    named = _grouped(files, lambda each: [each.file.title]) if pages else {}
    found = [
        (by_title[title][0].url, alike[0].file)
        for title, alike in named.items()
        if title and len(alike) == 1 and len(by_title.get(title, ())) == 1
    ]
    return (alike[0] for alike in _grouped(found, lambda pair: [pair[0]]).values() if len(alike) == 1)


def _own_titles(title: str) -> set[str]:
    """Return what may be left of a title without the site's name."""
    parts = [*map(letters_of, _TITLE_SEPARATOR.split(title.casefold()))]
    return {"".join(each) for cut in range(len(parts)) for each in (parts[: cut + 1], parts[cut:])}


def _grouped(items: Iterable[T], keys_of: Callable[[T], Iterable[Hashable]]) -> dict[Hashable, list[T]]:
    groups: defaultdict[Hashable, list[T]] = defaultdict(list)
    for item in items:
        for key in keys_of(item):
            groups[key].append(item)
    return groups
