"""Addresses and paths, without what generators add to them or take away."""

import re
from html import unescape
from typing import NamedTuple, Self
from urllib.parse import unquote

from sitemapper.parsing.http.media import MARKDOWN_SUFFIXES

Segments = tuple[str, ...]

PROSE_SUFFIXES = (
    *MARKDOWN_SUFFIXES,
    *(".mdoc", ".qmd", ".rmd", ".ipynb"),
    *(".rst", ".txt", ".adoc", ".asciidoc", ".org", ".textile", ".wiki", ".tex", ".texi", ".dita"),
)
PAGE_SUFFIXES = (*PROSE_SUFFIXES, ".html", ".htm", ".xhtml", ".php", ".njk", ".liquid", ".astro")
_INDEX_NAMES = ("index", "readme")
# A date or a number that only puts files in order.
_ORDERING = re.compile(r"^(?:\d{4}-\d\d-\d\d|\d{1,3})[-_. ]+(?=\D)")
_NOT_LETTERS = re.compile(r"[\W_]+")
_SCHEME = re.compile(r"^[a-z]+:(?=//)", re.IGNORECASE)


def letters_of(text: str) -> str:
    """Return only the letters and digits, as markup and typography change spaces and punctuation."""
    return _NOT_LETTERS.sub("", text)


def segments_of(path: str) -> Segments:
    *folders, name = path.split("/")
    if name.lower().endswith(PAGE_SUFFIXES):
        name = name.rpartition(".")[0]
    names = [*filter(None, (letters_of(_ORDERING.sub("", each.casefold())) for each in (*folders, name)))]
    return tuple(names[:-1] if names and names[-1] in _INDEX_NAMES else names)


class WrittenAddress(NamedTuple):
    # A host counts as the first segment.
    segments: Segments
    query: str
    fragment: str

    @classmethod
    def of(cls, written: str) -> Self:
        address, _, fragment = unescape(written).partition("#")
        path, _, query = _SCHEME.sub("", address).partition("?")
        return cls(segments_of(unquote(path)), unquote(query), unquote(fragment))

    def may_become(self, target: "WrittenAddress") -> bool:
        """Whether *target* ends with this address. A generator puts a folder or the site's base before it."""
        count = len(self.segments)
        return count > 0 and target.segments[-count:] == self.segments and self[1:] == target[1:]
