"""Cutting a record into cells: the pieces of it that a reader takes for one value each."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from turbohtml import Document, Element, Node, Text

from sitemapper.extraction.text import INLINE, text_of
from sitemapper.lists.value_kinds import (
    MAX_LENGTH,
    ValueKind,
    is_bare_date,
    is_bare_price,
    kind_of,
    old_and_new_price,
)
from sitemapper.lists.visibility import is_unseen, seen_among
from sitemapper.model.text import one_line, word_count

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
ICON = re.compile(r"(?:icon|fa|bi|glyphicon|lucide)-{1,2}(?!(?:fw|lg|sm|xs|solid|regular)$)([a-z][a-z-]+)")
_TITLES = ", ".join(HEADINGS)
# A record has no more. The rest of a longer one stays in its text.
_MAX_CELLS, _MAX_CELLS_OF_PAGE = 400, 10_000

_EMPHASIS = frozenset({"b", "strong", "i", "em", "mark", "u", "sup", "sub", "wbr", "abbr", "code", "q"})
_HIGHLIGHT = re.compile("highlight|match|hilite", re.IGNORECASE)
# Microdata says that all of it is one value.
_PROSE = ":has(p):not([itemscope], :has([itemprop]))"
_MENU = ":is(nav, [role=navigation]):not([class*=crumb i], [aria-label*=crumb i], :has(h1, [class*=crumb i]))"
# Besides classes, the names that are written for tests say what an element is.
_NAMING_ATTRIBUTES = ("data-test", "data-qa", "data-cy")
_IMAGE_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-srcset", "src", "srcset")
_SEPARATORS = " |·•,;/›»–—"
_INNER_SEPARATOR = re.compile(" [|·•–—-] ")
_LETTER = re.compile(r"[^\W_]")
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NUMBERS = re.compile(r"\d+")
# With this many words of its own, an element is a sentence, and the links in it are no fields.
_SENTENCE_WORDS = 8


class Step(NamedTuple):
    """An element on the way down from a record to a cell."""

    tag: str
    # Without their numbers, which tell records apart and not fields.
    classes: tuple[str, ...] = ()


@dataclass(slots=True)
class Cell:
    # The element that holds it.
    element: Element | None = None
    path: tuple[Step, ...] = ()
    text: str = ""
    kind: ValueKind = ValueKind.TEXT
    # Where its text comes from, unless that is shown.
    attribute: str = ""
    link: Element | None = None
    # The tag of the heading that it is in.
    heading: str = ""
    # Its property in microdata.
    itemprop: str = ""
    # The words before it that say what it is, such as "Weight".
    label: str = ""
    # Where the records are a table's rows: the numbers of its row within the record, and of its column.
    place: tuple[int, int] | None = None
    # It is a price that no longer holds.
    is_old: bool = False


def words_in(name: str) -> list[str]:
    """Return the words of a class such as `card__oldPrice`, in lower case."""
    return [word.lower() for word in _WORDS.findall(name)]


def read_cells(nodes: Sequence[Node]) -> list[Cell]:
    """Return the cells of a record that consists of some siblings."""
    parent = nodes[0].parent if nodes else None
    root = Cell(parent if isinstance(parent, Element) else None)
    # A whole record may be hidden until a visitor asks for more.
    parts = (
        [_entered(nodes[0], root)]
        if len(nodes) == 1 and isinstance(nodes[0], Element)
        else _parts(nodes, root)
    )
    cells = (piece for cell in _cells_within(parts, _content_cells) for piece in _cut_line(cell))
    return [*islice(cells, _MAX_CELLS)]


def read_page_cells(body: Element, articles: Container[Element]) -> list[Cell]:
    """Return the cells of a whole page, without its menus. Each of *articles* is one cell.

    No text node is cut, as no selector could do that.
    """

    def content_cells(element: Element, holder: Cell) -> Iterable[Cell]:
        if element.matches(_MENU):
            return ()
        return _as_one_cell(element, holder) if element in articles else _content_cells(element, holder)

    return [*islice(_cells_within([_entered(body, Cell())], content_cells), _MAX_CELLS_OF_PAGE)]


def _cells_within(
    parts: Iterable[Cell], content_cells: Callable[[Element, Cell], Iterable[Cell]]
) -> Iterator[Cell]:
    """Yield the parts that have text, and open each of the others in turn."""
    stack = [*parts][::-1]
    while stack:
        if (cell := stack.pop()).text:
            yield cell
        elif cell.element is not None:
            stack += [*_attribute_cells(cell.element, cell), *content_cells(cell.element, cell)][::-1]


def _content_cells(element: Element, holder: Cell) -> Iterable[Cell]:
    if len(children := element.children) == 1 and isinstance(children[0], Text):
        # Most elements with text are this simple.
        return _run_cell([*children], holder, is_alone=True)
    if ("itemprop" in element.attrs and element.matches(_PROSE)) or _is_one_value_in_pieces(element):
        return _as_one_cell(element, holder)
    return _parts(children, holder)


def _as_one_cell(element: Element, holder: Cell) -> Iterator[Cell]:
    return _run_cell(seen_among(element.children), holder, is_alone=True)


def _parts(nodes: Sequence[Node], holder: Cell) -> Iterator[Cell]:
    """Yield a cell for each run of text among some siblings, and one with no text for each other element."""
    nodes = seen_among(nodes)
    with_words = [at for at, each in enumerate(nodes) if isinstance(each, Text) and _LETTER.search(each.data)]
    words = sum(word_count(nodes[at].text) for at in with_words)
    first, last = (with_words[0], with_words[-1]) if with_words else (len(nodes), -1)
    run: list[Node] = []
    for at, node in enumerate(nodes):
        if isinstance(node, Element) and not _is_in_run(node, holder, first < at, at < last, words):
            yield from _run_cell(run, holder, is_alone=False)
            run = []
            yield _entered(node, holder)
        else:
            run.append(node)
    yield from _run_cell(run, holder, is_alone=len(run) == len(nodes))


def _is_in_run(
    element: Element, holder: Cell, is_after_words: bool, is_before_words: bool, words: int
) -> bool:
    """Whether it belongs to the text around it, as emphasis does. *words* counts its siblings' words."""
    is_in_title = bool(holder.heading or holder.link)
    if element.tag == "br":
        return is_in_title and is_after_words and is_before_words
    if (
        element.tag not in INLINE
        or element.tag in ("time", "del", "s", "strike")
        or "itemprop" in element.attrs
    ):
        return False
    if element.select_one("img, div, p, time, br, [itemprop]"):
        return False
    text, classes = one_line(element.text), element.attr("class") or ""
    is_link = element.tag == "a" or element.select_one("a") is not None
    is_emphasis = not is_link and (_HIGHLIGHT.search(classes) or (element.tag in _EMPHASIS and not classes))
    if not text or (is_in_title and (is_emphasis or (is_after_words and is_before_words))):
        return True
    if is_after_words and element.tag in ("sup", "sub") and not (is_link or classes):
        return True
    if is_after_words and words >= 2 * _SENTENCE_WORDS:
        return True
    if is_after_words and words >= _SENTENCE_WORDS and not (classes or element.attr("rel") == "tag"):
        return is_before_words or not is_link
    return (
        bool(is_emphasis and words and not text.endswith(":"))
        and kind_of(text) is ValueKind.TEXT
        and (is_after_words or _goes_on(element))
    )


def _goes_on(element: Element) -> bool:
    """Whether words follow it at once, with no dash or line break such as follows a name."""
    return isinstance(after := element.next_sibling, Text) and after.data.lstrip()[:1].isalnum()


def _run_cell(run: list[Node], holder: Cell, is_alone: bool) -> Iterator[Cell]:
    text = text_of(run, is_unseen) if run else ""
    text = text.strip(" |·•") if is_alone else text.strip(_SEPARATORS).removeprefix("- ").removeprefix(": ")
    # A mark such as a tick is a value if it has an element to itself.
    if _LETTER.search(text) or (is_alone and text.strip(_SEPARATORS)):
        yield _with_text(holder, text)


def _with_text(holder: Cell, text: str) -> Cell:
    is_time = any(step.tag == "time" for step in holder.path)
    kind = ValueKind.DATE if is_time else kind_of(text)
    # A heading may well name a sum or a day.
    if holder.heading and not (is_time or is_bare_price(text) or is_bare_date(text)):
        kind = ValueKind.TEXT
    within = holder.link, holder.heading, holder.itemprop
    return Cell(
        holder.element, holder.path, text, kind, "", *within, is_old=holder.is_old and kind is ValueKind.PRICE
    )


def _entered(element: Element, holder: Cell) -> Cell:
    tag, attributes = element.tag, element.attrs
    names = [element.attr(name) for name in attributes if name.startswith(_NAMING_ATTRIBUTES)]
    step = _step(tag, " ".join(filter(None, [element.attr("class"), *names, icon_class(element)])))
    itemprop = "".join((element.attr("itemprop") or "").split()[:1])
    # The name of a product's brand is its brand.
    if not itemprop or itemprop == "url" or (itemprop == "name" and holder.itemprop):
        itemprop = holder.itemprop
    elif "itemscope" in attributes and (
        itemprop == "offers" or not holder.path or element.select_one(_TITLES)
    ):
        # It is the record itself, or its buying details, and no one value.
        itemprop = ""
    is_struck = tag in ("del", "s", "strike") or "line-through" in f"{element.attr('style')} {step.classes}"
    is_struck = is_struck or any("strike" in name for name in attributes)
    return Cell(
        element,
        (*holder.path, step),
        link=element if tag == "a" and "href" in attributes else holder.link,
        heading=tag if tag in HEADINGS else holder.heading,
        itemprop=itemprop,
        is_old=holder.is_old or is_struck,
    )


def kinds_of_element(document: Document) -> set[Step]:
    """Return each tag and each class that a page uses."""
    written = {(each.tag, each.attr("class") or "") for each in document.iter_elements()}
    return {Step(tag, (name,)) for tag, names in written for name in _step(tag, names).classes or ("",)}


def icon_class(element: Element) -> str:
    """Return the class of the icon that it begins with, such as `icon-bed`, which may be its only label."""
    first = next((each for each in element.children if isinstance(each, Element) or each.text.strip()), None)
    if (
        not isinstance(first, Element)
        or first.tag not in ("svg", "i", "span")
        or not (names := first.attr("class"))
    ):
        return ""
    icons = [name for name in names.split() if ICON.fullmatch(name)]
    return icons[-1] if icons and (first.tag == "svg" or not first.text.strip()) else ""


@lru_cache(maxsize=10_000)
def _step(tag: str, names: str) -> Step:
    return Step(tag, tuple(dict.fromkeys(_NUMBERS.sub("", names).split())))


def _attribute_cells(element: Element, holder: Cell) -> Iterator[Cell]:
    if element.tag == "img":
        for name in _IMAGE_SOURCES:
            written = (element.attr(name) or "").strip()
            url = "".join(written.split()[:1]).strip(",") if name.endswith("srcset") else written
            if url and not url.startswith("data:"):
                yield replace(holder, text=url, kind=ValueKind.IMAGE, attribute=name, is_old=False)
                return
    elif element.tag == "time" or (element.tag == "meta" and "itemprop" in element.attrs):
        name = "datetime" if element.tag == "time" else "content"
        if text := one_line(element.attr(name) or ""):
            yield replace(_with_text(holder, text), attribute=name)


def _is_one_value_in_pieces(element: Element) -> bool:
    """Whether its text is one price, date or row of stars, of which several nodes have a piece each."""
    if len(element.children) < 2 or len("".join(element.text.split())) > MAX_LENGTH:
        return False
    shown = seen_among(element.children)
    pieces = [piece for each in shown if (piece := text_of([each], is_unseen))]
    if len(pieces) < 2 or element.matches("tr, dl, [role=row], :has(img, del, s, strike)"):
        return False
    text = text_of(shown, is_unseen)
    if not _LETTER.search(text) or (is_bare_date(text) and not any(map(is_bare_date, pieces))):
        return True
    has_cents = len(pieces[-1]) == 2 and pieces[-1].isdecimal() and not re.search(r"[.,]\d\d$", pieces[-2])
    prices = sum(kind_of(each) is ValueKind.PRICE for each in pieces)
    if not prices and len(pieces) == 2 and kind_of(pieces[0]) is ValueKind.NUMBER:
        # The words after the amount begin with its currency.
        return kind_of(text) is ValueKind.PRICE
    return (has_cents or prices != 1) and is_bare_price(text)


def _cut_line(cell: Cell) -> list[Cell]:
    """Cut a line such as "Ann Lee | 3 May 2025" or "Was $9 Now $7" into its values."""
    if cell.heading or cell.attribute or is_bare_price(cell.text):
        return [cell]
    if prices := old_and_new_price(cell.text):
        return [_with_text(replace(cell, is_old=True), prices[0]), _with_text(cell, prices[1])]
    pieces = [] if cell.link else _INNER_SEPARATOR.split(cell.text)
    values = sum(is_bare_date(each) or is_bare_price(each) for each in pieces) if pieces[1:] else 0
    return [_with_text(cell, each) for each in pieces] if values == 1 else [cell]
