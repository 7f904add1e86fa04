"""Naming columns: from microdata, a table's header or a label, their content, or a class."""

import re
from collections.abc import Callable, Iterator, Mapping
from math import log
from statistics import fmean, median

from sitemapper.lists.cells import ICON, Cell, words_in
from sitemapper.lists.columns import Column
from sitemapper.lists.own_links import OTHER_SUBJECT, leads_to_other_subject, leads_to_page
from sitemapper.lists.value_kinds import ValueKind, is_bare_date, is_bare_price
from sitemapper.model.text import distinct_names


def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# The columns that CSV has before a record's own.
CSV_COLUMNS = ["list", "record", "text", "url", "other_urls"]
_MAX_LENGTH = 40
# A class that has one of these words names a field, among any others that only style it.
_FIELD_WORDS = _word_set(
    "address author availability badge brand breadcrumb breadcrumbs byline caption categories category "
    "color colour comments company count deadline description discount duration excerpt location model "
    "price rating replies reviews salary saving savings shipping size sku source status stock subtitle "
    "summary tag tags tax topic updated username vendor views weight year"
)
_STYLE_WORDS = _word_set(
    "active align auto base block body bold bottom box btn button card cell center clamp clearfix col "
    "column container content css dark first flex font full grid hidden inline inner item large last left "
    "light line link list main medium muted normal nowrap outer primary relative right row secondary "
    "small span text top truncate txt underline uppercase value white wrap wrapper"
)
_SUFFIXES = _word_set("amount container item label link links list name percentage text value wrap wrapper")
_STYLED = ("text", "has", "font", "bg", "price")
# What a build tool made up seldom has a vowel.
_PLAIN_NAME = re.compile(r"(?=.*[aeiouy])[a-z]{3,}(?:[-_A-Z][a-z]{2,}){0,2}")
_ROLES = ("title", "price", "old_price", "date", "datetime", "image")
_TITLE_WORDS = {"title", "name", "headline", "heading"}
_SENTENCE_LENGTH = 60
# For text of which nothing else is known.
_LONG_TEXT, _SHORT_TEXT = "description", "detail"
_NEAR = 3


def name_columns(columns: list[Column], title: Column | None, headers: Mapping[int, str]) -> None:
    """Give each a name of its own. Of several with one name, the fullest gets it without a number."""
    roles = _roles(columns) | ({title: "title"} if title else {})
    ranked = sorted(
        columns, key=lambda each: (each not in roles, bool(each.first.attribute), -len(each.cells))
    )
    names = [
        _declared_name(each, headers, each in roles) or roles.get(each) or _likely_name(each)
        for each in ranked
    ]
    for column, name in zip(ranked, distinct_names(CSV_COLUMNS + names)[len(CSV_COLUMNS) :], strict=True):
        column.name = name


def is_known_field(column: Column) -> bool:
    """Whether the page says what it is, or its name is that of a common field."""
    is_common = column.name in _FIELD_WORDS - {_LONG_TEXT} or column.name in _ROLES
    is_one_price = column.kind is ValueKind.PRICE and not column.is_joined
    return bool(column.first.label or column.first.itemprop) or is_common or is_one_price


def find_title(columns: list[Column], count: int, headers: Mapping[int, str]) -> Column | None:
    """Return the column that looks most like the records' names: a heading or a link, different in each."""
    texts = [
        each
        for each in columns
        if each.kind is ValueKind.TEXT and not (each.first.attribute or each.is_joined)
    ]
    others = {each for each in texts if _names_other_subject(each, headers)}
    # With no link or heading, it is what each record begins with.
    leading = next((each for each in texts if each not in others and len({*each.texts}) == count), None)

    def score(column: Column) -> float:
        cells, texts = [*column.cells.values()], column.texts
        words = {word for name in _near_classes(column.first) for word in words_in(name)}
        marks = 1.5 if column.first.itemprop in _TITLE_WORDS or words & _TITLE_WORDS else 0.0
        marks += fmean(2 - int(cell.heading[1]) / 10 if cell.heading else 0 for cell in cells)
        marks += len({*filter(leads_to_page, (cell.link.attr("href") for cell in cells if cell.link))}) / len(
            cells
        )
        marks = (marks + 0.5 * (column is leading)) * (0.3 if column in others else 1)
        length = median(map(len, texts))
        is_sentence = length > 2 * _SENTENCE_LENGTH and not column.first.heading
        return marks * len({*texts}) / count * log(2 + min(length, _SENTENCE_LENGTH)) / (1 + is_sentence)

    best = max(texts, key=score, default=None)
    return best if best and score(best) > 0.3 else None


def _names_other_subject(column: Column, headers: Mapping[int, str]) -> bool:
    """Whether it is each record's author, brand or company, which may be a link or a heading too."""
    cell = column.first
    # The record's own classes may list its author and tags.
    classes = (name for step in cell.path[1:][-2:] for name in step.classes)
    said = [*classes, cell.label, cell.itemprop, headers.get(cell.place[1], "") if cell.place else ""]
    words = " ".join(word for each in said for word in words_in(each))
    return bool(OTHER_SUBJECT.search(words) or (cell.link and leads_to_other_subject(cell.link)))


def _roles(columns: list[Column]) -> dict[Column, str]:
    """Return the one column of each kind that a reader would call the price, the date and so on."""
    tests: dict[str, Callable[[Column], bool]] = {
        "price": lambda each: each.kind is ValueKind.PRICE and not each.first.is_old,
        "old_price": lambda each: each.first.is_old,
        "date": lambda each: each.kind is ValueKind.DATE and not each.first.attribute,
        "image": lambda each: each.kind is ValueKind.IMAGE,
    }

    def rank(column: Column) -> tuple[bool, float]:
        if column.kind is ValueKind.IMAGE:
            return True, len({*column.texts})
        # "$5 off" and "Ends 3 May" count for less.
        worth = (1 if is_bare_price(text) or is_bare_date(text) else 0.5 for text in column.texts)
        return not column.is_joined, sum(worth)

    roles = {}
    for name, is_one in tests.items():
        fitting = (each for each in columns if is_one(each) and not _is_another_field(each))
        if best := max(fitting, key=rank, default=None):
            roles[best] = name
    return roles


def _is_another_field(column: Column) -> bool:
    """Whether its own class says that it is a salary, say, or a deadline."""
    names = (name for step in column.first.path[-1:] for name in step.classes)
    words = {word for name in names for word in words_in(name)}
    is_plain = words & {"price", "date", "published"} or column.kind is ValueKind.IMAGE
    return bool(words & {"salary", "deadline", "updated", "shipping", "discount", "saving"} and not is_plain)


def _declared_name(column: Column, headers: Mapping[int, str], is_main: bool) -> str:
    cell = column.first
    if cell.attribute == "datetime" or (cell.is_old and is_main):
        return ""
    label = cell.label if all(each.label for each in column.cells.values()) else ""
    header = headers.get(cell.place[1], "") if cell.place and cell.place[0] == 0 else ""
    words = re.findall(r"[^\W_]+", label or ("" if cell.kind is ValueKind.IMAGE else header))
    itemprop = "" if cell.is_old else cell.itemprop.rpartition("/")[2]
    if cell.kind is ValueKind.IMAGE and itemprop in ("name", "headline", "item"):
        itemprop = ""
    return (itemprop or "_".join(words).lower())[:_MAX_LENGTH]


def _likely_name(column: Column) -> str:
    cell, kind = column.first, column.kind
    if cell.attribute == "datetime":
        return "datetime"
    if cell.is_old:
        return "old_price"
    if kind is not ValueKind.IMAGE and (name := next(_class_names(cell), "")):
        return name
    if kind is not ValueKind.TEXT:
        return kind.value
    return _LONG_TEXT if median(map(len, column.texts)) > _SENTENCE_LENGTH else _SHORT_TEXT


def _class_names(cell: Cell) -> Iterator[str]:
    """Yield what the classes around a cell call it, from the innermost."""
    if cell.link and (relation := cell.link.attr("rel")) in ("author", "tag", "category tag"):
        yield relation.split()[0]
    for at, step in enumerate(reversed(cell.path[1:][-_NEAR:] or cell.path)):
        for words in map(words_in, step.classes):
            while words and words[-1] in _SUFFIXES:
                words.pop()
            # text-color is no colour, and not all that stands in a price's box is a price.
            if words and words[-1] in _FIELD_WORDS and (len(words) == 1 or words[0] not in _STYLED):
                yield from [words[-1]] if words[-1] != "price" or cell.kind is not ValueKind.TEXT else []
        icons = filter(None, map(ICON.fullmatch, step.classes if at < _NEAR - 1 else ()))
        yield from (found[1].replace("-", "_") for found in icons)
        # With several classes, a framework styles it.
        part = re.split("__|--", step.classes[0])[-1] if len(step.classes) == 1 and at < _NEAR - 1 else ""
        if _PLAIN_NAME.fullmatch(part) and _STYLE_WORDS.isdisjoint(words_in(part)):
            yield "_".join(words_in(part))


def _near_classes(cell: Cell) -> Iterator[str]:
    return (name for step in cell.path[-_NEAR:] for name in step.classes)
