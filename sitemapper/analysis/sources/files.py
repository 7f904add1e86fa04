"""The text files in a folder of sources, and the addresses that are written in them."""

import os
import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from html import unescape
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from sitemapper.analysis.sources.addresses import PROSE_SUFFIXES, Address, letters_of
from sitemapper.options.ignored_files import IgnoredFiles
from sitemapper.parsing.media import is_document, is_markdown, media_type_of_file

_MAX_SIZE = 2_000_000
# How far from an address its link's text may stand, in characters.
_REACH = 400

_COMMENT = r"<!--(?:.*?-->|.*)|\{/\*(?:.*?\*/\}|.*)"
# A fence with {name} is a directive, which may hold real links.
_FENCE = r"^[ \t>]*(?P<fence>`{3,}|~{3,})(?![{`~])[^`\n]*\n(?:.*?^[ \t>]*(?P=fence)|.*)"
_CODE_SPAN = r"(?<!`)(?P<ticks>`{1,2})(?!`)(?:[^\n]|\n(?!\n)){1,400}?(?<!`)(?P=ticks)(?!`)"
_NOT_SHOWN_IN_MARKDOWN = re.compile(f"{_COMMENT}|{_FENCE}|{_CODE_SPAN}", re.DOTALL | re.MULTILINE)
_NOT_SHOWN = re.compile(rf"{_COMMENT}|``[^`\n]+``", re.DOTALL)

_PLAIN = r"""[^\s"'<>()\[\]{}`|]"""
_WORD = rf"{_PLAIN}(?:{_PLAIN}|\({_PLAIN}*\))*"
_ADDRESS = re.compile(
    rf"""^[ \t>]*(?:\[[^\]\n^][^\]\n]*\]|\.\.\ _[^:\n]+):\s+<?(?P<defined>{_WORD})
    | (?<==["'])(?P<quoted>[^"'<>{{}}\n]+)(?=["'])
    | (?<=\]\(<)(?P<bracketed>[^<>\n]+)(?=>)
    | (?<!\[)(?P<whole>\bhttps?://{_WORD})
    | (?:(?<=[("'<=}}])|(?<=\[\[)|(?<=[:(]\s)|\b(?:link|xref|image|file)::?)
      (?!\w+=|file:)(?P<introduced>{_WORD})
    """,
    re.VERBOSE | re.MULTILINE,
)
_TAG = re.compile(r"</?\w+>")
_TITLE = re.compile(
    r"^title[ \t]*[:=](.+)|^[#=]+[ \t](.+)|^(\w.*)\n[=*#~-]{3,}$", re.MULTILINE | re.IGNORECASE
)


class Occurrence(NamedTuple):
    """One address in a file."""

    written: str
    address: Address
    line: int
    start: int
    end: int
    # It gives the address a name, and any number of links use that.
    is_definition: bool


class SourceFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_prose = path.name.lower().endswith(PROSE_SUFFIXES)

    @cached_property
    def text(self) -> str:
        """Empty if it is no text, or cannot be read."""
        try:
            body = self.path.read_bytes() if self.path.stat().st_size <= _MAX_SIZE else b""
        except OSError:
            return ""
        text = html_to_unicode("text/plain; charset=utf-8", body)[1]
        return "" if "\0" in text else re.sub("\r\n?", "\n", text)

    @cached_property
    def title(self) -> str:
        found = _TITLE.search(self.text)
        return letters_of("".join(filter(None, found.groups()))) if found else ""

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        hidden = _NOT_SHOWN_IN_MARKDOWN if is_markdown(self.path.name) else _NOT_SHOWN
        shown = hidden.sub(lambda found: re.sub(".", " ", found[0]), self.text)
        breaks = [found.start() for found in re.finditer("\n", shown)]
        occurrences = []
        for found in _ADDRESS.finditer(shown):
            kind = found.lastgroup or 0
            written = found[kind].rstrip(".,;:!?") if kind == "whole" else found[kind].strip()
            start, end = found.span(kind)
            place = bisect(breaks, start) + 1, start, end
            occurrences.append(Occurrence(unescape(written), Address.of(written), *place, kind == "defined"))
        return occurrences

    def closeness(self, text: str, occurrence: Occurrence) -> int:
        """How well a link's text fits: 3 beside the address, 2 on its line, 1 in its paragraph, or 0."""
        wanted = letters_of(text)
        if not wanted or wanted == letters_of(occurrence.written):
            return 3
        if occurrence.is_definition:
            return int(wanted in self._letters)
        before = self.text[max(0, occurrence.start - _REACH) : occurrence.start].rpartition("\n\n")[2]
        after = self.text[occurrence.end : occurrence.end + _REACH].partition("\n\n")[0]
        if _shown_letters(before).endswith(wanted) or _shown_letters(after).startswith(wanted):
            return 3
        on_line = before.rpartition("\n")[2], after.partition("\n")[0]
        if any(wanted in _shown_letters(side) for side in on_line):
            return 2
        return int(any(wanted in _shown_letters(side) for side in (before, after)))

    @cached_property
    def _letters(self) -> str:
        return _shown_letters(self.text)


def _shown_letters(markup: str) -> str:
    return letters_of(unescape(_TAG.sub("", markup)))


def source_files(top: Path, built: Path | None) -> Iterator[SourceFile]:
    """*built* is the site's own folder, which may lie among its sources."""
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
