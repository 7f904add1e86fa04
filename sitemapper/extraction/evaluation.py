"""Evaluating expressions on one page, within limits.

XPath runs on the tree that a browser would build, so a selector that is copied from a browser works.
"""

import re
import time
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from turbohtml import Comment, Document, Node

from sitemapper.extraction.json_ld import LinkedData, parse_path
from sitemapper.extraction.text import text_of
from sitemapper.extraction.xpath import select
from sitemapper.model.text import one_line

# For one field on one page.
MAX_SECONDS = 1
MAX_VALUES = 10_000
MAX_CHARACTERS = 1_000_000
_TOO_SLOW = f"it took over {MAX_SECONDS} s"


class GaveUp(Exception):
    """An expression passed a limit on this page, or failed. The message says which."""


class Extracted(NamedTuple):
    # By name, for the fields that have any.
    values: dict[str, list[str]]
    # By name, why a field was given up.
    failures: dict[str, str]


class PageValues:
    """Takes expressions in their standard form."""

    def __init__(self, source: str, document: Document) -> None:
        self._source = source
        self.document = document

    @cached_property
    def linked_data(self) -> LinkedData:
        return LinkedData(self.document)

    def extract(self, expressions: Mapping[str, str]) -> Extracted:
        found = Extracted({}, {})
        for name, expression in expressions.items():
            try:
                if values := self.values_of(expression):
                    found.values[name] = values
            except GaveUp as cause:
                found.failures[name] = str(cause)
        return found

    def values_of(self, expression: str) -> list[str]:
        """Return its values in the page's order, each on one line. An empty one is no value."""
        language, _, query = expression.partition(":")
        evaluate = {"xpath": self._selected, "re": self._matched, "ld": self._linked}[language]
        try:
            return _within_limits(evaluate(query))
        except TimeoutError:
            raise GaveUp(_TOO_SLOW) from None
        except (ValueError, TypeError, RecursionError, re.error) as error:
            raise GaveUp(one_line(str(error)).removeprefix("xpath: ")) from None

    def _selected(self, query: str) -> Iterator[str]:
        found = select(query, self.document, MAX_SECONDS)
        yield from map(_as_text, found if isinstance(found, list) else [found])

    def _matched(self, pattern: str) -> Iterator[str]:
        """Yield the group named `extract`, or else all groups, or else the whole match, as parsel does."""
        # Unlike `re`, it can be given a time limit.
        import regex

        for match in regex.finditer(pattern, self._source, timeout=MAX_SECONDS):
            is_named = "extract" in match.re.groupindex
            yield from [match["extract"] or ""] if is_named else match.groups("") or [match[0]]

    def _linked(self, path: str) -> Iterator[str]:
        values = self.linked_data.values_at(parse_path(path))
        if (first := next(values, None)) is None and self.linked_data.has_invalid_block:
            raise GaveUp("some of its JSON-LD is not valid JSON")
        yield first or ""
        yield from values


def _within_limits(texts: Iterable[str]) -> list[str]:
    values, length, deadline = [], 0, time.thread_time() + MAX_SECONDS
    for text in map(one_line, texts):
        if text:
            values.append(text)
            length += len(text)
        if len(values) > MAX_VALUES:
            raise GaveUp(f"it has over {MAX_VALUES:,} values")
        if length > MAX_CHARACTERS:
            raise GaveUp(f"it has over {MAX_CHARACTERS:,} characters")
        if time.thread_time() > deadline:
            raise GaveUp(_TOO_SLOW)
    return values


def _as_text(found: Node | str | float | bool) -> str:
    if isinstance(found, bool):
        return str(found).lower()
    if isinstance(found, float):
        # XPath's number() of what is absent is NaN.
        return "" if found != found else f"{found:.15g}"
    if isinstance(found, str):
        return found
    return found.data if isinstance(found, Comment) else text_of(found.children)
