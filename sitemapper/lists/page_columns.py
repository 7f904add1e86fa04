"""The columns of some pages that one template made: what varies between them, and an expression for each."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from turbohtml import Element

from sitemapper.extraction.evaluation import GaveUp, PageValues
from sitemapper.extraction.expressions import standard_form
from sitemapper.extraction.json_ld import as_items, as_values, types_of
from sitemapper.lists.cells import Cell, read_page_cells
from sitemapper.lists.columns import MAX_COLUMNS, Column, align
from sitemapper.lists.labels import attach_labels
from sitemapper.lists.naming import find_title, is_known_field, name_columns
from sitemapper.lists.selectors import find_selector
from sitemapper.lists.teasers import without_teasers
from sitemapper.lists.value_kinds import ValueKind
from sitemapper.model.text import distinct_names, word_count

# A column that has no name or class must be on this share of the pages, or it is some article's own content.
_MIN_SHARE = 0.5
_METAS = (
    "meta:is([name=description], [name=author], [name=keywords], "
    "[property^='article:'], [property^='product:'])"
)
_PROPERTY = re.compile(r"[A-Za-z][\w:-]*", re.ASCII)
_USUAL_SHARE = 0.8
_MAX_DEPTH = 4
_PARAGRAPH_WORDS = 8
# An element that holds running text on this share of the pages is made for that.
_ARTICLE_SHARE = 0.2
_MAX_BADGE_LENGTH = 25


class PageColumn(NamedTuple):
    name: str
    selector: str
    may_have_several: bool = True
    # Nearly every page has it, and it is a price, a date or a labelled fact, which other pages would lack.
    is_usual: bool = False
    is_title: bool = False


class PageColumns(NamedTuple):
    found: list[PageColumn]
    # By name, on how many of the pages a column is wrong or lacks the value. It may be missing from `found`.
    misses: dict[str, int]


def find_page_columns(pages: Sequence[PageValues], siblings: Sequence[Collection[Element]]) -> PageColumns:
    """Return those of the body in reading order, then those of the head, and then those of the JSON-LD.

    *siblings* has, for each page, its links to other pages of the type.
    """
    found, misses = [], {}
    columns, title = _shown_columns(pages, siblings)
    for column in columns:
        expression, missed = find_selector(column, pages)
        is_wanted = is_known_field(column) or (
            len(column.cells) >= _MIN_SHARE * len(pages) and not column.is_joined
        )
        if expression and (not missed or is_wanted):
            is_usual = _is_usual(column, len(pages))
            found.append(PageColumn(column.name, expression, column.is_joined, is_usual, column is title))
        if missed and is_wanted:
            misses[column.name] = missed
    metas = (each for each in _meta_columns(pages) if _varies(each.selector, pages))
    found += [*metas, *_linked_columns(pages)][:MAX_COLUMNS]
    # Two columns may come to one expression.
    unique = {each.selector: each.name for each in reversed(found)}
    found = [each for each in found if unique[each.selector] == each.name]
    names = distinct_names(["url", *(each.name for each in found)])[1:]
    return PageColumns([each._replace(name=name) for each, name in zip(found, names, strict=True)], misses)


def _shown_columns(
    pages: Sequence[PageValues], siblings: Sequence[Collection[Element]]
) -> tuple[list[Column], Column | None]:
    """Return the columns of the bodies, and the one among them that has the titles."""
    bodies = [page.document.select_one("body") or Element("body") for page in pages]
    records = [*map(read_page_cells, bodies, _articles(bodies))]
    columns = align(_without_template(attach_labels(without_teasers(records, siblings))))
    headings = (each for each in columns if each.first.heading == "h1" and len(each.cells) > len(pages) / 2)
    title = next(headings, None) or find_title(columns, len(pages), {})
    name_columns(columns, title, {})
    return [each for each in columns if is_known_field(each) or _is_worth_showing(each, len(pages))], title


def _articles(bodies: list[Element]) -> list[set[Element]]:
    """Return, for each page, the elements that hold running text, in which markup marks no fields.

    One that does so on some of the pages does on all, even where it has only a picture or a list.
    """
    parents = ({each.parent for each in body.select("p ~ p")} for body in bodies)
    found = [{each for each in own if isinstance(each, Element) and _is_article(each)} for own in parents]
    counts = Counter(names for own in found for names in {each.attr("class") for each in own} if names)
    usual = {names for names, count in counts.items() if count >= max(2, _ARTICLE_SHARE * len(bodies))}
    alike = ((each for each in body.select("[class]") if each.attr("class") in usual) for body in bodies)
    return [
        own | {each for each in more if not each.select_one("h1")}
        for own, more in zip(found, alike, strict=True)
    ]


def _is_article(element: Element) -> bool:
    """Whether it holds paragraphs, and none of the facts that stand before or after an article's."""
    children = [each for each in element.children if isinstance(each, Element) and each.text.strip()]
    plain = [each for each in children if each.tag == "p" and not each.attr("class")]
    return (
        sum(word_count(each.text) >= _PARAGRAPH_WORDS for each in plain) > 1
        and word_count(children[0].text) >= _PARAGRAPH_WORDS
        and not (children[0].attr("class") or children[-1].attr("class"))
        and not element.select_one("h1, time, [itemprop], [class*=price]")
    )


def _is_usual(column: Column, page_count: int) -> bool:
    is_telling = column.kind in (ValueKind.PRICE, ValueKind.DATE) or bool(column.first.label)
    return is_telling and not column.is_joined and len(column.cells) >= _USUAL_SHARE * page_count


def _is_worth_showing(column: Column, page_count: int) -> bool:
    """Whether a column with no telling name is more than one article's content, a caption or a calendar."""
    cell, has_class = column.first, bool(column.first.path[-1].classes)
    if cell.heading and len({*column.texts}) < len(column.cells) / 2:
        return False
    if len({*column.texts}) == 1:
        # A badge, such as "Sold out".
        return has_class and len(cell.text) <= _MAX_BADGE_LENGTH
    is_numbers = column.is_joined and column.kind is ValueKind.NUMBER
    begin_alike = len(column.cells) > 2 and len({text.partition(" ")[0] for text in column.texts}) == 1
    return not is_numbers and (has_class or begin_alike or len(column.cells) >= _MIN_SHARE * page_count)


def _without_template(records: list[list[Cell]]) -> list[list[Cell]]:
    """Drop the cells that every page has, whatever their classes: a menu marks the current page by those."""

    def key(cell: Cell) -> tuple[object, ...]:
        return cell.text, cell.label, *(step.tag for step in cell.path)

    counts = Counter(each for cells in records for each in {*map(key, cells)})
    return [[cell for cell in cells if counts[key(cell)] < len(records)] for cells in records]


def _meta_columns(pages: Sequence[PageValues]) -> Iterator[PageColumn]:
    yield PageColumn("page_title", "head > title")
    metas: list[Element] = [meta for page in pages for meta in page.document.select(_METAS)]
    named = ((name, meta.attr(name) or "") for meta in metas for name in ("name", "property"))
    for attribute, name in dict.fromkeys(each for each in named if _PROPERTY.fullmatch(each[1])):
        selector = f'meta[{attribute}="{name}"]::attr(content)'
        yield PageColumn(f"meta_{name.removeprefix('article:').replace(':', '_')}", selector)


def _linked_columns(pages: Sequence[PageValues]) -> Iterator[PageColumn]:
    """Yield one for each property that varies. Its name has its type only if several types have it."""
    items = (item for page in pages for item in page.linked_data.items)
    paths = dict.fromkeys(("".join(types_of(item)[:1]), path) for item in items for path in _paths(item, 1))
    typed = [
        (kind, path)
        for kind, path in paths
        if _PROPERTY.fullmatch(kind) and _varies(f"ld:{kind}.{path}", pages)
    ]
    uses = Counter(path for _, path in typed)
    for kind, path in typed:
        yield PageColumn(path if uses[path] == 1 else f"{kind}.{path}", f"ld:{kind}.{path}")


def _paths(item: dict[str, object], depth: int) -> Iterator[str]:
    for name, value in item.items():
        if _PROPERTY.fullmatch(name):
            if not all(isinstance(each, dict) and "@value" not in each for each in as_values(value)):
                yield name
            for inner in as_items(value) if depth < _MAX_DEPTH else ():
                yield from (f"{name}.{path}" for path in _paths(inner, depth + 1))


def _varies(selector: str, pages: Sequence[PageValues]) -> bool:
    expression, seen = standard_form(selector), set()
    for page in pages:
        with suppress(GaveUp):
            seen.add(tuple(page.values_of(expression)))
        if len(seen) > 1:
            return True
    return False
