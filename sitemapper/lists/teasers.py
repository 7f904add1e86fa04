"""What a page says of other pages, such as the next post, or a related product and its price."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from turbohtml import Element, Node

from sitemapper.lists.cells import Cell
from sitemapper.lists.own_links import leads_to_page
from sitemapper.lists.value_kinds import ValueKind
from sitemapper.model.text import word_count

_MAX_WORDS = 80
# How many nodes away another teaser of its list may stand.
_MAX_DISTANCE = 4


def without_teasers(pages: list[list[Cell]], siblings: Sequence[Collection[Element]]) -> list[list[Cell]]:
    """Drop the cells of teasers. *siblings* has each page's links to other pages of its type."""
    links = [{*own, *_card_links(cells)} for cells, own in zip(pages, siblings, strict=True)]
    teasers = [[*_listed_teasers(each)] for each in links]
    # A list of one looks like no list, but has the markup of those on other pages.
    designs = {_design(each) for found in teasers for each in found if each.attr("class")}
    kept = []
    for cells, own, linking, found in zip(pages, siblings, links, teasers, strict=True):
        alike = (each for link in linking for each in _holders(link) if _design(each) in designs)
        dropped = {each for teaser in (*own, *found, *alike) for each in (teaser, *teaser.iter_elements())}
        kept.append([cell for cell in cells if cell.element not in dropped])
    return kept


def _card_links(cells: list[Cell]) -> Iterator[Element]:
    """Yield the links that a heading has, and those that both a picture and some words have."""
    links = [(cell, cell.link) for cell in cells if cell.link and leads_to_page(cell.link.attr("href"))]
    pictured = {link.attr("href") for cell, link in links if cell.kind is ValueKind.IMAGE}
    for cell, link in links:
        if cell.kind is ValueKind.TEXT and (cell.heading or link.attr("href") in pictured):
            yield link


def _listed_teasers(links: Collection[Element]) -> Iterator[Element]:
    """Yield the elements that lead to one page, and stand beside one like them that leads to another."""
    targets: defaultdict[Node | None, set[str | None]] = defaultdict(set)
    for link in links:
        for holder in (link, *link.ancestors):
            targets[holder].add((link.attr("href") or "").partition("#")[0])
    for holder in (each for link in links for each in _holders(link) if len(targets[each]) == 1):
        near = *islice(holder.previous_siblings, _MAX_DISTANCE), *islice(holder.next_siblings, _MAX_DISTANCE)
        others = (each for each in near if len(targets[each]) == 1 and targets[each] != targets[holder])
        if any(isinstance(each, Element) and _design(each) == _design(holder) for each in others):
            yield holder


def _holders(link: Element) -> Iterator[Element]:
    """Yield it and the elements around it that could be a teaser: short, and without the page's heading."""
    for each in (link, *link.ancestors):
        if not isinstance(each, Element) or each.select_one("h1") or word_count(each.text) > _MAX_WORDS:
            return
        if each.tag != "p":
            yield each


def _design(element: Element) -> tuple[str, ...]:
    return element.tag, *(element.attr("class") or "").split()[:1]
