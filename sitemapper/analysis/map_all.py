"""Putting back what the map leaves out."""

from sitemapper.analysis.clutter import MapEntries
from sitemapper.analysis.graph import ROOT, Graph
from sitemapper.analysis.hierarchy.placement import Why
from sitemapper.analysis.link_index import LinkIndex
from sitemapper.analysis.tree import Node
from sitemapper.model.text import natural_order


def add_clutter(
    tree: Node, clutter: list[Node], entries: MapEntries, graph: Graph, link_index: LinkIndex
) -> None:
    """A variant goes last under its page, and any other where the link to it is. None becomes a parent."""
    nodes = {node.url: node for node, _ in tree.walk()}
    for node in sorted(clutter, key=lambda node: natural_order(node.url)):
        page = entries.shown.get(node.url)
        linked_from = graph.leads_to_hidden.get(entries.hidden.get(node.url, node.url), ROOT)
        parent = nodes[page or graph.urls[linked_from]]
        links = [link_index.urls[number] for number in link_index.pages.get(parent.url, ())]
        later = set(links[links.index(node.url) :]) if node.url in links and not page else set()
        place = next(
            (at for at, child in enumerate(parent.children) if child.url in later), len(parent.children)
        )
        node.why = Why.FOLDER if page else Why.LINK
        parent.children.insert(place, node)
