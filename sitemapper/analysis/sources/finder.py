"""Tracing a page's links to the lines that they were written on."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from sitemapper.analysis.sources.addresses import Address
from sitemapper.analysis.sources.files import Occurrence, SourceFile, source_files
from sitemapper.analysis.sources.pairing import Page, pair_pages
from sitemapper.items import Link
from sitemapper.model.sources import Source, as_typed

Found = tuple[SourceFile, Occurrence]


class SourceFinder:
    """A place counts only if the address and the link's text are there, and no other place is as good."""

    def __init__(self, top: Path, built: Path | None, pages: list[Page]) -> None:
        self._files = [*source_files(top, built)]
        self._own = pair_pages(pages, self._files, top)

    def trace(self, page: str, links: list[Link]) -> Iterator[tuple[int, Source]]:
        """By place in *links*, which are in the page's order and hold all its uses of their targets."""
        alike: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for place, link in enumerate(links):
            alike[link.href, link.text].append(place)
        for places in alike.values():
            link = links[places[0]]
            found = self._in_own_file(page, link) or self._in_shared_files(page, link)
            for place, (file, occurrence) in zip(places, _one_each(found, len(places)), strict=False):
                yield place, Source(as_typed(file.path), occurrence.line)

    def _in_own_file(self, page: str, link: Link) -> list[Found]:
        if not (file := self._own.get(page)):
            return []
        target = Address.of(f"{link.url}#{link.fragment}")

        def is_rewritten(each: Occurrence) -> bool:
            is_on_page = link.url == page and each.address == Address((), "", target.fragment)
            return each.address.may_become(target) or (is_on_page and bool(target.fragment))

        def is_renamed(each: Occurrence) -> bool:
            """The target's file gave itself another address, so only the fragment is as written."""
            names_file = self._own.get(link.url) and self._own[link.url].path.name in each.written
            return bool(names_file) and each.address.fragment == target.fragment

        tests: list[Callable[[Occurrence], bool]] = [
            lambda each: each.written == link.href or is_rewritten(each),
            is_renamed,
        ]
        fits = (
            _closest(link, [(file, each) for each in filter(test, file.occurrences)], 1) for test in tests
        )
        return next(filter(None, fits), [])

    def _in_shared_files(self, page: str, link: Link) -> list[Found]:
        """In a template or its settings, or in a file that the page's own takes in by name."""
        own = self._own.get(page)
        found = [
            (file, each)
            for file, each in self._shared_occurrences.get(link.href, ())
            if not file.is_prose or (own and file.path.stem in own.text)
        ]
        closest = _closest(link, found, 2)
        return closest if len({file for file, _ in closest}) == 1 else []

    @cached_property
    def _shared_occurrences(self) -> dict[str, list[Found]]:
        owned = set(self._own.values())
        found: defaultdict[str, list[Found]] = defaultdict(list)
        for file in (file for file in self._files if file not in owned):
            for each in file.occurrences:
                found[each.written].append((file, each))
        return found


def _closest(link: Link, found: list[Found], least: int) -> list[Found]:
    scores = [file.closeness(link.text, occurrence) for file, occurrence in found]
    best = max([least, *scores])
    return [each for each, score in zip(found, scores, strict=True) if score == best]


def _one_each(found: list[Found], count: int) -> list[Found]:
    """With more links than places or fewer, nothing tells which is which."""
    if len(found) == 1 and found[0][1].is_definition:
        return found * count
    is_one_line = len({occurrence.line for _, occurrence in found}) == 1
    return found if len(found) == count or (is_one_line and len(found) > count) else []
