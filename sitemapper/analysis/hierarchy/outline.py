"""The hierarchy that the authors meant: what pages declare, and otherwise what the evidence favours."""

from collections.abc import Iterable

import numpy as np

from sitemapper.analysis.graph import ROOT, Graph
from sitemapper.analysis.hierarchy.arborescence import Edge, best_tree
from sitemapper.analysis.hierarchy.arrays import Column, Table, pair, ranks, totals
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.hierarchy.explaining import reasons
from sitemapper.analysis.hierarchy.gathering import Outlines, gather
from sitemapper.analysis.hierarchy.model import fitted_model
from sitemapper.analysis.hierarchy.ordering import authors_order
from sitemapper.analysis.hierarchy.placement import Placement, Why
from sitemapper.analysis.link_index import LinkIndex

# Against the logarithm of a probability, so that a declared parent gives way only to break a ring.
_DECLARED = 100.0
_SURER_THAN_A_TRAIL = 0.7
_FEWEST_IN_CATEGORY = 3


def by_outline(graph: Graph, index: LinkIndex, outlines: Outlines) -> Placement:
    runs, declarations = gather(graph, index, outlines)
    evidence = Evidence(graph, runs, declarations)
    return place(graph, evidence, fitted_model().chances(evidence), declarations.parents())


def place(
    graph: Graph, evidence: Evidence, chances: Column, declared: Iterable[tuple[int, int, Why]]
) -> Placement:
    size, child, parent = evidence.size, evidence.child, evidence.parent
    fixed: dict[int, tuple[int, Why]] = dict.fromkeys([ROOT, *graph.walk.orphans], (ROOT, Why.NONE))
    best, best_chance, is_best = np.zeros(size, int), np.zeros(size), ranks(child, chances) == 0
    best[child[is_best]], best_chance[child[is_best]] = parent[is_best], chances[is_best]
    for page, its_parent, why in declared:
        if its_parent not in graph.leaves:
            fixed.setdefault(page, (its_parent, why))
    guessed, is_sure = best.copy(), best_chance > _SURER_THAN_A_TRAIL
    sure_children = totals(best, is_sure, size)
    guessed[[*fixed]] = [its_parent for its_parent, _ in fixed.values()]
    for page, (its_parent, why) in [*fixed.items()]:
        # A trail may stop short, at the shop or the blog, and leave out the category in it.
        is_nearer = best[page] != its_parent and its_parent in (
            guessed[best[page]],
            guessed[guessed[best[page]]],
        )
        if (
            why is Why.BREADCRUMB
            and is_sure[page]
            and is_nearer
            and sure_children[best[page]] >= _FEWEST_IN_CATEGORY
        ):
            del fixed[page]
    best[[*fixed]] = [its_parent for its_parent, _ in fixed.values()]
    scores, starts = np.log(chances + 1e-30), np.searchsorted(child, np.arange(size + 1))

    def edges_of(page: int) -> list[Edge]:
        edges = [(float(scores[at]), page, int(parent[at])) for at in range(starts[page], starts[page + 1])]
        if page in fixed:
            # Where pages name each other, the one further from the start is believed.
            edges.append((_DECLARED * (1 + graph.walk.depths[page]), page, fixed[page][0]))
        return edges

    parents = best_tree(best.tolist(), edges_of)
    chosen = np.array(parents)
    whys, confidences = (
        reasons(evidence, chosen),
        Table(evidence.keys, chances)[pair(np.arange(size), chosen)],
    )
    for page, (its_parent, why) in fixed.items():
        if parents[page] == its_parent:
            whys[page], confidences[page] = why, 1
    return Placement(
        parents, whys, authors_order(evidence, chosen), confidences.astype(float).round(2).tolist()
    )
