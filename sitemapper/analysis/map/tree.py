"""The map as a tree: putting it together from each page's parent, and what it calls its pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import unquote

from sitemapper.analysis.link_index import LinkIndex
from sitemapper.analysis.map.graph import ROOT, Graph
from sitemapper.analysis.map.identity import MapEntries
from sitemapper.items import Link
from sitemapper.model.text import natural_order
from sitemapper.model.verdicts import BAD, Verdict

# JSON parsers and browsers give up on deep nesting, and no reader could follow it.
MAX_LEVELS = 100
# A parent with less confidence than this is doubtful.
SURE = 0.6

_SEPARATOR = re.compile(r"\s+(?:[-–—|·•»«›/~]+|::)\s+|\s+(?=\([^()]+\)$)")
# One Latin letter is a bullet or an index's initial; in other scripts it may be a word.
_WORD = re.compile(r"\w\w|[^\W\x00-\xff]")
# A few pages, such as downloads and search, often come from another template.
_NEARLY_ALL = 0.8


class Why(StrEnum):
    """Why a page has its parent."""

    ROOT = "root"
    CONFIG = "config"
    UP = "up"
    BREADCRUMB = "breadcrumb"
    MENU = "menu"
    ARCHIVE = "archive"
    NESTING = "nesting"
    BACKLINK = "backlink"
    LISTING = "listing"
    FOLDER = "folder"
    LINK = "link"
    NONE = "none"


class Placement(NamedTuple):
    """By entry number, the parent and why; and all entries, siblings in their order."""

    parents: list[int]
    whys: list[Why]
    order: list[int]
    # From 0 to 1. Only an inferred parent has less than 1.
    confidences: list[float]


@dataclass(slots=True)
class Node:
    url: str
    title: str
    verdict: Verdict
    why: Why = Why.ROOT
    confidence: float = 1.0
    orphan: bool = False
    noindex: bool = False
    scripted: bool = False
    # The name of its page type. A bad link has none.
    type: str | None = None
    children: list["Node"] = field(default_factory=list)

    @property
    def bad(self) -> bool:
        return self.verdict in BAD

    @property
    def is_doubtful(self) -> bool:
        return self.confidence < SURE and not self.bad

    def walk(self) -> Iterator[tuple["Node", int]]:
        """Yield this node and all below it, in reading order, with their levels."""
        stack = [(self, 0)]
        while stack:
            node, level = stack.pop()
            yield node, level
            stack.extend((child, level + 1) for child in reversed(node.children))

    def indexable(self) -> list["Node"]:
        """Return a copy without noindex pages, whose children move up in their place."""
        children = [kept for child in self.children for kept in child.indexable()]
        return children if self.noindex else [replace(self, children=children)]


def assemble(nodes: list[Node], placement: Placement) -> Node:
    for page in placement.order:
        if page != ROOT:
            nodes[page].why, nodes[page].confidence = placement.whys[page], placement.confidences[page]
            nodes[placement.parents[page]].children.append(nodes[page])
    for node, level in nodes[ROOT].walk():
        if level == MAX_LEVELS - 1:
            node.children = [replace(below, children=[]) for below, _ in node.walk() if below is not node]
    return nodes[ROOT]


def add_clutter(
    tree: Node, clutter: list[Node], entries: MapEntries, graph: Graph, link_index: LinkIndex
) -> None:
    """Add the pages that the map leaves out to the tree, as leaves.

    A variant goes last under its page, and any other where the link to it is.
    """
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


def shared_suffix(titles: Iterable[str]) -> str:
    """Return the longest ending, from a separator on, that nearly all of the titles have."""
    named = [title for title in titles if title]
    endings = Counter(ending for title in named for ending in _endings(title))
    shared = [ending for ending, times in endings.items() if times >= max(2, _NEARLY_ALL * len(named))]
    return max(shared, key=len, default="")


def labels_from_links(links: Iterable[tuple[str, Link]]) -> dict[str, str]:
    """Return, by page, the commonest text of the links to it, ignoring texts that repeat the address."""
    texts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for page, link in links:
        if link.text not in (link.href, unquote(link.href), link.url) and _WORD.search(link.text):
            texts[page][link.text] += 1
    return {
        page: max(sorted(counts), key=lambda text: (counts[text], len(text)))
        for page, counts in texts.items()
    }


def _endings(title: str) -> Iterator[str]:
    return (title[separator.start() :] for separator in _SEPARATOR.finditer(title))
