"""The shortest click path."""

from sitemapper.analysis.graph import Graph
from sitemapper.analysis.hierarchy.placement import Placement, Why


def by_links(graph: Graph) -> Placement:
    walk = graph.walk
    whys = [Why.NONE if page in walk.orphans else Why.LINK for page in range(len(graph.urls))]
    return Placement([*walk.parents], whys, [*walk.order], [1.0] * len(whys))
