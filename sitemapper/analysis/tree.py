"""The map."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sitemapper.analysis.graph import ROOT
from sitemapper.analysis.hierarchy.placement import Placement, Why
from sitemapper.model.verdicts import BAD, Verdict

# JSON parsers and browsers give up on deep nesting, and no reader could follow it.
MAX_LEVELS = 100
# A parent with less confidence than this is doubtful.
SURE = 0.6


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
    children: list["Node"] = field(default_factory=list)

    @property
    def bad(self) -> bool:
        return self.verdict in BAD

    @property
    def is_doubtful(self) -> bool:
        return self.confidence < SURE and not self.bad

    def walk(self) -> Iterator[tuple["Node", int]]:
        """This node and all below it, in reading order, with their levels."""
        stack = [(self, 0)]
        while stack:
            node, level = stack.pop()
            yield node, level
            stack.extend((child, level + 1) for child in reversed(node.children))

    def indexable(self) -> list["Node"]:
        """A copy without noindex pages, whose children move up in their place."""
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
