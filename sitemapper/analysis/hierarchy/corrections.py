"""The owner's `parents` table, which overrules any hierarchy."""

import re
from collections.abc import Callable, Iterator, Mapping

from sitemapper.analysis.graph import ROOT, Graph
from sitemapper.analysis.hierarchy.placement import Placement, Why


def correct(
    placement: Placement,
    graph: Graph,
    table: Mapping[str, str],
    addresses: list[str],
    find: Callable[[str], int | None],
) -> Iterator[str]:
    """Move the pages, and yield a warning for each entry that cannot be followed. The first match counts."""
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
