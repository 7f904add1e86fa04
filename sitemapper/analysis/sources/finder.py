"""Tracing a page's links to the lines that they were written on."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from sitemapper.analysis.sources.addresses import WrittenAddress
from sitemapper.analysis.sources.files import Occurrence, SourceFile, source_files
from sitemapper.analysis.sources.pairing import BuiltPage, pair_pages
from sitemapper.items import Link
from sitemapper.model.findings import Source, as_typed

Found = tuple[SourceFile, Occurrence]


class SourceFinder:
    """Finds the line that a link was written on.

    A place counts only if the address and the link's text are there, and no other place is as good.
    """

    def __init__(self, top: Path, built: Path | None, pages: list[BuiltPage]) -> None:
        self._files = [*source_files(top, built)]
        self._own = pair_pages(pages, self._files, top)

    def trace(self, page: str, links: list[Link]) -> Iterator[tuple[int, Source]]:
        """Yield the index in *links* and the source of each link that can be traced.

        *links* must be in the page's order, and hold all its uses of their targets.
        """
        alike: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for place, link in enumerate(links):
            alike[link.href, link.text].append(place)
        claims: defaultdict[Found, list[int]] = defaultdict(list)
        for places in alike.values():
            link = links[places[0]]
            found = self._in_own_files(page, link) or self._in_shared_files(page, link)
            for place, each in zip(places, _one_each(found, len(places)), strict=False):
                claims[each].append(place)
        for (file, occurrence), places in claims.items():
            rivals = [place for place in places if links[place].href == occurrence.written] or places
            if len(rivals) == 1:
                yield rivals[0], Source(as_typed(file.path), occurrence.line)

    def _in_own_files(self, page: str, link: Link) -> list[Found]:
        target = WrittenAddress.of(f"{link.url}#{link.fragment}")
        # A file may give itself another address, and then only its name is in the link.
        names = {file.path.name for file in self._own.get(link.url, ())}

        def leads_there(each: Occurrence) -> bool:
            if each.written == link.href or each.address.may_become(target):
                return True
            path = each.written.partition("#")[0]
            is_its_file = path.rpartition("/")[2] in names if path else link.url == page
            return is_its_file and each.address.fragment == target.fragment

        return [
            (file, each)
            for file in self._own.get(page, ())
            for each in filter(leads_there, file.occurrences_like(link.href, target, [*names, ""]))
            if file.has_text(each, link.text)
        ]

    def _in_shared_files(self, page: str, link: Link) -> list[Found]:
        """Find the link in a template or its settings, or in a file that the page's own includes by name."""
        own_files = self._own.get(page, ())
        found = [
            (file, each)
            for file, each in self._shared_occurrences.get(link.href, ())
            if file.has_text(each, link.text)
            if not file.is_prose or any(file.path.name in own.text for own in own_files)
        ]
        return found if len({file for file, _ in found}) == 1 else []

    @cached_property
    def _shared_occurrences(self) -> dict[str, list[Found]]:
        owned = {file for files in self._own.values() for file in files}
        found: defaultdict[str, list[Found]] = defaultdict(list)
        for file in (file for file in self._files if file not in owned):
            for each in file.occurrences:
                found[each.written].append((file, each))
        return found


def _one_each(found: list[Found], count: int) -> list[Found]:
    """Return a place for each of *count* equal links, or none if nothing tells which is which."""
    if len(found) > count:
        # `x.md` is also the end of `old/x`, but that has an address of its own.
        longest = max(len(each.address.segments) for _, each in found)
        found = [(file, each) for file, each in found if len(each.address.segments) == longest]
    is_one_line = len({(file, each.line) for file, each in found}) == 1
    return found if len(found) == count or (is_one_line and len(found) > count) else []
