"""The hierarchy that the authors meant: what pages declare, and otherwise what the evidence favours."""

from collections.abc import Iterator

from sitemapper.analysis.graph import ROOT, Graph
from sitemapper.analysis.hierarchy.evidence import LISTED, Evidence
from sitemapper.analysis.hierarchy.placement import Placement, Why
from sitemapper.analysis.hierarchy.scoring import ParentScorer


def by_outline(graph: Graph, evidence: Evidence) -> Placement:
    """Grant the strongest claims first, passing over any that would close a ring."""
    count = len(graph.urls)
    parents, whys = [ROOT] * count, [Why.NONE] * count
    placed, trees = {ROOT, *graph.walk.orphans}, _DisjointSets(count)
    for orphan in graph.walk.orphans:
        trees.join(orphan, ROOT)
    for child, parent, why in _claims(graph, evidence):
        if child not in placed and parent not in graph.leaves and trees.join(child, parent):
            placed.add(child)
            parents[child], whys[child] = parent, why
    return Placement(parents, whys, _authors_order(graph, evidence, parents))


def _claims(graph: Graph, evidence: Evidence) -> Iterator[tuple[int, int, Why]]:
    """Child, parent and why, from the surest."""
    walk = graph.walk
    for why, declared in ((Why.UP, evidence.up), (Why.BREADCRUMB, evidence.crumb)):
        # Where pages name each other, the one further from the start is believed.
        yield from ((child, declared[child], why) for child in reversed(walk.order) if child in declared)
    for (child, parent), _ in sorted(evidence.trails.items(), key=lambda each: (-each[1], each[0])):
        yield child, parent, Why.BREADCRUMB
    yield from ParentScorer(graph, evidence).claims()
    yield from ((page, walk.parents[page], Why.LINK) for page in walk.order)


class _DisjointSets:
    """Which pages are already in one tree (union-find)."""

    def __init__(self, count: int) -> None:
        self._heads = list(range(count))

    def join(self, child: int, parent: int) -> bool:
        child, parent = self._head(child), self._head(parent)
        self._heads[child] = parent
        return child != parent

    def _head(self, page: int) -> int:
        heads = self._heads
        while heads[page] != page:
            heads[page] = heads[heads[page]]
            page = heads[page]
        return page


def _authors_order(graph: Graph, evidence: Evidence, parents: list[int]) -> list[int]:
    """As the parent lists them, else as some list nests them, else as it links them, else by URL."""
    keys: list[tuple[int, ...]] = [(3,)] * len(parents)
    for parent in set(parents):
        for position, (child, trust) in enumerate(evidence.listed_links[parent]):
            if parents[child] == parent:
                keys[child] = (0 if trust >= LISTED else 2, position)
    for (child, parent), place in evidence.positions.items():
        if parents[child] == parent and keys[child][0]:
            keys[child] = (1, *place)
    return sorted(range(len(parents)), key=keys.__getitem__)
