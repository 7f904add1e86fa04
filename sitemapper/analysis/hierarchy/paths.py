"""URL folders."""

from sitemapper.analysis.graph import ROOT, Graph
from sitemapper.analysis.hierarchy.placement import Placement, Why
from sitemapper.model.urls import bare_path, is_index_page


def place_of(url: str) -> str:
    """The place in the folder tree that a URL names: x/, x/index.html, x.html and x are one."""
    address, question_mark, query = url.partition("://")[2].partition("?")
    return bare_path(address) + question_mark + query


def place_above(place: str) -> str:
    return place.partition("?")[0] if "?" in place else place.rpartition("/")[0]


def folder_parents(graph: Graph, places: list[str]) -> list[int | None]:
    """By entry, the page that stands for the nearest folder around it."""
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
