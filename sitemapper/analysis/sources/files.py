"""The text files in a folder of sources, and the addresses that are written in them."""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from sitemapper.analysis.sources.addresses import PROSE_SUFFIXES, WrittenAddress, letters_of
from sitemapper.analysis.sources.markup import find_links, texts_of
from sitemapper.options.ignored_files import IgnoredFiles
from sitemapper.parsing.http.media import is_document, is_markdown, media_type_of_file

_MAX_SIZE = 2_000_000
# A page keeps only the start of a long link's text.
_SURELY_KEPT = 80
_TITLE = re.compile(
    r"^title[ \t]*[:=](.+)|^[#=]+[ \t](.+)|^(\w.*)\n[=*#~-]{3,}$", re.MULTILINE | re.IGNORECASE
)


class Occurrence(NamedTuple):
    """One link in a file."""

    written: str
    address: WrittenAddress
    offset: int
    line: int
    # The letters that its text may have; None if the notation does not say.
    texts: frozenset[str] | None


class SourceFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_prose = path.name.lower().endswith(PROSE_SUFFIXES)

    @cached_property
    def text(self) -> str:
        """The file's text; empty if it is binary, too large or unreadable."""
        try:
            body = self.path.read_bytes() if self.path.stat().st_size <= _MAX_SIZE else b""
        except OSError:
            return ""
        text = html_to_unicode(None, body)[1]
        return "" if "\0" in text else re.sub("\r\n?", "\n", text)

    @cached_property
    def title(self) -> str:
        found = _TITLE.search(self.text)
        return letters_of("".join(filter(None, found.groups()))).casefold() if found else ""

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        breaks = [found.start() for found in re.finditer("\n", self.text)]
        return [
            Occurrence(
                written,
                WrittenAddress.of(written),
                offset,
                bisect_left(breaks, offset) + 1,
                None if label is None else frozenset(map(_comparable, texts_of(label))),
            )
            for written, label, offset in find_links(self.text, is_markdown(self.path.name))
        ]

    def occurrences_like(self, href: str, target: WrittenAddress, names: Iterable[str]) -> list[Occurrence]:
        """Return, in order, those written as *href*, as an ending of *target*, or with one of *names*."""
        endings = (target.segments[start:] for start in range(len(target.segments)))
        keys = [href, *((each, target.fragment) for each in (*endings, *names))]
        return sorted(
            {each for key in keys for each in self._by_address.get(key, ())}, key=attrgetter("offset")
        )

    @cached_property
    def _by_address(self) -> dict[Hashable, list[Occurrence]]:
        found = defaultdict[Hashable, list[Occurrence]](list)
        for each in self.occurrences:
            name, fragment = each.written.partition("#")[0].rpartition("/")[2], each.address.fragment
            for key in (each.written, (each.address.segments, fragment), (name, fragment)):
                found[key].append(each)
        return found

    def has_text(self, occurrence: Occurrence, text: str) -> bool:
        """Whether a link that was written there would have this text."""
        wanted = _comparable(text)
        if occurrence.texts is not None:
            return wanted in occurrence.texts
        if wanted in ("", _comparable(occurrence.written)):
            return True
        # In settings, a link's text is a value near its address.
        nearby = self._lines[max(0, occurrence.line - 3) : occurrence.line + 2]
        return any(wanted == _comparable(value) for line in nearby for value in re.split('[:="]', line))

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")


def _comparable(text: str) -> str:
    """Return the first letters of a text. Case is kept, as it often tells a menu's link from one in prose."""
    return letters_of(text)[:_SURELY_KEPT]


def source_files(top: Path, built: Path | None) -> Iterator[SourceFile]:
    """Yield the text files under *top*, skipping *built*, the site's own folder, which may lie among them."""
    ignored = IgnoredFiles(top)
    for folder, folders, names in os.walk(top):
        paths = {name: Path(folder, name) for name in (*folders, *names)}
        folders[:] = sorted(
            name for name in folders if paths[name] != built and not ignored.skips(paths[name])
        )
        for name in sorted(names):
            if (
                is_document(media_type_of_file(name))
                and paths[name].is_file()
                and not ignored.skips(paths[name])
            ):
                yield SourceFile(paths[name])
