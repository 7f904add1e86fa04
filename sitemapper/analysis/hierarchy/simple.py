"""Parents that need no guess: by the shortest click path, by URL folders, and by the owner's table."""

import re
from collections.abc import Callable, Iterator, Mapping

from sitemapper.analysis.map.graph import ROOT, Graph
from sitemapper.analysis.map.tree import Placement, Why
from sitemapper.model.urls import bare_path, is_index_page


def by_links(graph: Graph) -> Placement:
    walk = graph.walk
    whys = [Why.NONE if page in walk.orphans else Why.LINK for page in range(len(graph.urls))]
    return Placement([*walk.parents], whys, [*walk.order], [1.0] * len(whys))


def place_of(url: str) -> str:
    """Return the place in the folder tree that a URL names: x/, x/index.html, x.html and x are one."""
    address, question_mark, query = url.partition("://")[2].partition("?")
    return bare_path(address) + question_mark + query


def place_above(place: str) -> str:
    return place.partition("?")[0] if "?" in place else place.rpartition("/")[0]


def folder_parents(graph: Graph, places: list[str]) -> list[int | None]:
    """Return, by entry, the page that stands for the nearest folder around it."""
    holders: dict[str, int] = {}
    # Where x.html and x/ both exist, the folder's own page holds what is inside.
    for page in sorted(
        range(len(places)), key=lambda page: page != ROOT and not is_index_page(graph.urls[page])
    ):
        if page not in graph.leaves:
            holders.setdefault(places[page], page)
    parents: list[int | None] = []
    for place in places:
        while (place := place_above(place)) and place not in holders:
            pass
        parents.append(holders.get(place) if place else None)
    return parents


def by_paths(graph: Graph) -> Placement:
    found = folder_parents(graph, [*map(place_of, graph.urls)])
    whys = [Why.NONE if parent is None else Why.FOLDER for parent in found]
    return Placement([parent or ROOT for parent in found], whys, list(range(len(found))), [1.0] * len(found))


def correct(
    placement: Placement,
    graph: Graph,
    table: Mapping[str, str],
    addresses: list[str],
    find: Callable[[str], int | None],
) -> Iterator[str]:
    """Apply the `parents` table, and yield a warning for each unusable entry. The first match counts."""
    for pattern, named in table.items():
        parent = find(named)
        pages = [
            page
            for page, url in enumerate(addresses)
            if re.search(pattern, url) and page not in (ROOT, parent)
        ]
        if parent is None or parent in graph.leaves:
            yield f"`parents`: {named} is no page of the map, so {pattern!r} is ignored"
        elif not pages:
            yield f"`parents`: {pattern!r} matches no page"
        elif refused := [page for page in pages if not _move(page, parent, placement)]:
            yield f"`parents`: {addresses[refused[0]]} cannot go under {named}, which the table puts under it"


def _move(page: int, parent: int, placement: Placement) -> bool:
    parents, whys = placement.parents, placement.whys
    if whys[page] is Why.CONFIG:
        return True
    way_up = [parent]
    while way_up[-1] not in (ROOT, page):
        way_up.append(parents[way_up[-1]])
    if way_up.pop() == page:
        # The new parent was below the page, so its branch takes the page's place.
        branch = next((each for each in reversed(way_up) if whys[each] is not Why.CONFIG), None)
        if branch is None:
            return False
        parents[branch] = parents[page]
    parents[page], whys[page], placement.confidences[page] = parent, Why.CONFIG, 1
    return True
