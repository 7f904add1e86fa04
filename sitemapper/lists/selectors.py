"""Finding, for a column of pages, the expression that `extract` would take.

Expressions are written from a few of its cells, the plainest first, and each is tried on all the pages.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, takewhile
from typing import NamedTuple

from turbohtml import Element, Text

from sitemapper.extraction.evaluation import GaveUp, PageValues
from sitemapper.extraction.expressions import standard_form
from sitemapper.extraction.text import text_of
from sitemapper.lists.cells import Cell, icon_class
from sitemapper.lists.columns import Column
from sitemapper.lists.visibility import is_unseen
from sitemapper.model.text import VALUE_SEPARATOR

# A name with a number in it, such as post-12, belongs to one page, unless it gives a width in a grid.
_PLAIN_NAME = re.compile(r"(?!.*\d{3})(?:col-[\w-]+|[A-Za-z_][\w-]*(?<!\d))", re.ASCII)
_UNIQUE_TAGS = ("h1", "time", "main", "article", "del", "ins", "body")
_MAX_CLASSES, _MAX_ANCESTORS = 4, 6
# How many cells an expression is written from, and so how many selectors one may join.
_MAX_EXAMPLES = 4
# How often expressions are tried on a page for one column. One that none fits would otherwise take minutes.
_TRIES, _TRIES_PER_PAGE = 3_000, 20
# What a page adds to an expression's score: for more than the cell's text, and for any other value.
_UNTIDY, _WRONG = 0.5, -2.0
_IGNORED = re.compile(r"[\s|·•,;:/›»–—-]+")


class Selector(NamedTuple):
    expression: str
    # On how many of the pages it misses the value, or gives another.
    misses: int


def find_selector(column: Column, pages: Sequence[PageValues]) -> Selector:
    """Return the expression that gives the column's values best. It is empty if none gives any."""
    search, examples = _Search(column, pages), set[int]()
    while len(examples) < _MAX_EXAMPLES and not search.is_over:
        example = next((at for at in column.cells if search.scores[at] < 1 and at not in examples), None)
        if example is None:
            break
        examples.add(example)
        search.try_example(example)
    misses = (score < 0 or (score == 0 and at in column.cells) for at, score in enumerate(search.scores))
    return Selector(search.best, sum(misses))


class _Search:
    """Holds the best expression so far, and its score on each page."""

    def __init__(self, column: Column, pages: Sequence[PageValues]) -> None:
        self.best, self.scores = "", [0.0] * len(pages)
        self._column, self._pages = column, pages
        self._tries_left = _TRIES + _TRIES_PER_PAGE * len(pages)

    @property
    def is_over(self) -> bool:
        return self._tries_left <= 0 or sum(self.scores) == len(self._column.cells)

    def try_example(self, example: int) -> None:
        so_far = self.best
        for candidate in _candidates(self._column.cells[example], self._column):
            # Many would tie with one that is untidy, and only after being tried on every page.
            if self._score_on(example, candidate) > (_UNTIDY if self.scores[example] > 0 else 0):
                for expression in _alone_or_joined(candidate, so_far):
                    self._keep_if_better(expression)
            if self.is_over:
                return

    def _keep_if_better(self, expression: str) -> None:
        """Try it on the pages that may gain first, and stop as soon as it cannot win."""
        cells, scores = self._column.cells, [0.0] * len(self._pages)
        lead = len(cells) - sum(self.scores)
        for at in sorted(range(len(scores)), key=lambda at: self.scores[at] - (at in cells)):
            scores[at] = self._score_on(at, expression)
            lead += scores[at] - (at in cells)
            if lead <= 0:
                return
        self.best, self.scores = expression, scores

    def _score_on(self, at: int, expression: str) -> float:
        self._tries_left -= 1
        return _score(expression, self._pages[at], self._column, self._column.cells.get(at))


def _alone_or_joined(expression: str, other: str) -> Iterator[str]:
    yield expression
    if other and not any(each.startswith("xpath:") for each in (expression, other)):
        yield f"{other}, {expression}"
    elif all(each.startswith("xpath://") for each in (expression, other)):
        yield f"{other} | {expression.removeprefix('xpath:')}"


def _score(expression: str, page: PageValues, column: Column, cell: Cell | None) -> float:
    values = []
    with suppress(ValueError, GaveUp):
        values = page.values_of(standard_form(expression))
    if not values or cell is None or cell.element is None:
        return _WRONG if values else 0
    found, wanted = [*map(_letters, values)], _letters(cell.text)
    if found == [wanted] or (column.is_joined and "".join(dict.fromkeys(found)) == wanted):
        return 1
    if column.is_joined or cell.attribute:
        parts = {*map(_letters, cell.text.split(VALUE_SEPARATOR))}
        return _UNTIDY if parts <= {*found} else _WRONG
    # The value twice or in pieces, or with its label or the words for a screen reader.
    shown, whole = (_letters(text_of(cell.element.children, *how)) for how in ([is_unseen], []))
    is_whole = shown in (wanted, _letters(cell.label) + wanted)
    return (
        _UNTIDY
        if {*found} == {wanted} or "".join(found) == wanted or (is_whole and {*found} == {whole})
        else _WRONG
    )


def _letters(text: str) -> str:
    return _IGNORED.sub("", text)


def _candidates(cell: Cell, column: Column) -> Iterator[str]:
    element = cell.element
    assert element is not None
    if cell.label and not cell.attribute and '"' not in cell.label:
        yield from _by_label(cell.label)
    selectors = [*dict.fromkeys(_selectors(element))]
    if cell.attribute:
        yield from (f"{each}::attr({cell.attribute})" for each in selectors)
        return
    yield from selectors
    # The words that every value begins with, as in "Only 3 left".
    words = takewhile(
        lambda each: len({*each}) == 1, zip(*(text.split()[:-1] for text in column.texts), strict=False)
    )
    if (start := " ".join(each[0] for each in words)) and '"' not in start:
        yield f'xpath://{element.tag}[starts-with(normalize-space(), "{start} ")]'
    yield from (f"{each}::text" for each in selectors)
    if any(isinstance(each, Element) for each in element.children):
        own = [each for each in element.children if isinstance(each, Text)]
        for number in (at for at, each in enumerate(own, 1) if _letters(each.data) == _letters(cell.text)):
            for name in filter(_PLAIN_NAME.fullmatch, (element.attr("class") or "").split()):
                yield f'xpath://{element.tag}[has-class("{name}")]/text()[{number}]'
            for selector in selectors:
                # A tag such as Word's o:p makes no selector.
                with suppress(ValueError):
                    yield f"{standard_form(selector)}/text()[{number}]"


def _by_label(label: str) -> Iterator[str]:
    for written in (label, f"{label}:", f"{label} :", f"{label}："):
        is_label = f'[normalize-space()="{written}"]'
        yield from (f"xpath://{tag}{is_label}/following-sibling::*[1]" for tag in ("th", "dt", "td", "*"))
        yield f"xpath://*{is_label}/following-sibling::node()[normalize-space()][1]"
        yield f"xpath://text(){is_label}/following-sibling::*[1]"
        yield f"xpath://dd[preceding-sibling::dt[1]{is_label}]"
        yield f"xpath://*{is_label}/following-sibling::*[1]//a"
        yield f"xpath://*{is_label}/following-sibling::a"
        yield f"xpath://text(){is_label}/following-sibling::a"
        if written == label:
            yield f"xpath://*{is_label}/preceding-sibling::node()[normalize-space()][1]"
        else:
            yield f'xpath:substring-after(//*[*{is_label}], "{written[-1]}")'
            line = f'//text()[starts-with(normalize-space(), "{written}")]'
            yield f'xpath:substring-after({line}, "{written[-1]}")'


def _selectors(element: Element) -> Iterator[str]:
    """Yield selectors for an element: by its own names, then by its ancestors', and then by its place."""
    own = [*_names(element)]
    yield from own
    ancestors = [each for each in element.ancestors if isinstance(each, Element)]
    named = [*islice((each for each in ancestors if any(_names(each))), _MAX_ANCESTORS)]
    ways = {each: [*reversed(ancestors[: ancestors.index(each)]), element] for each in named}
    for ancestor, way in ways.items():
        for name in _names(ancestor):
            yield from (f"{name} {each}" for each in own or [element.tag])
            yield " > ".join([name, *(next(_names(each), each.tag) for each in way)])
    for inner, outer in combinations((next(_names(each)) for each in named), 2):
        yield from (f"{outer} {inner} {each}" for each in own[:1] or [element.tag])
    if (before := _previous_element(element)) is not None:
        yield from (f"{name} + {element.tag}" for name in _names(before))
    for ancestor, way in ways.items():
        for name in _names(ancestor):
            path = [name, *(each.tag for each in way[:-1])]
            yield " > ".join([*path, element.tag])
            yield " > ".join([*path, _by_place(element)])
            yield " > ".join([*path, _by_place(element, from_end=True)])
            yield " > ".join([name, *map(_by_place, way)])
            yield " > ".join([name, *(_by_place(each, from_end=True) for each in way)])


def _names(element: Element) -> Iterator[str]:
    """Yield the simple selectors that say what it is."""
    for attribute in ("itemprop", "data-testid", "rel"):
        if _PLAIN_NAME.fullmatch(value := element.attr(attribute) or ""):
            yield f"[{attribute}={value}]"
    if element.tag == "h1":
        yield "h1"
    if _PLAIN_NAME.fullmatch(identifier := element.attr("id") or ""):
        yield f"#{identifier}"
    if icon := icon_class(element):
        yield f"{element.tag}:has(> .{icon})"
    classes = [*filter(_PLAIN_NAME.fullmatch, (element.attr("class") or "").split())][:_MAX_CLASSES]
    yield from (f".{name}" for name in classes)
    if classes:
        yield ".".join([element.tag, *classes])
    elif element.tag in _UNIQUE_TAGS:
        yield element.tag


def _by_place(element: Element, from_end: bool = False) -> str:
    siblings = element.next_siblings if from_end else element.previous_siblings
    number = 1 + sum(isinstance(each, Element) and each.tag == element.tag for each in siblings)
    return f"{element.tag}:nth-{'last-' if from_end else ''}of-type({number})"


def _previous_element(element: Element) -> Element | None:
    return next((each for each in element.previous_siblings if isinstance(each, Element)), None)
