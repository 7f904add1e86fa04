"""How strong a claim each page has to be another's parent."""

import struct
from collections import Counter
from collections.abc import Iterator

from sitemapper.analysis.graph import ROOT, Graph
from sitemapper.analysis.hierarchy.evidence import LISTED, Evidence
from sitemapper.analysis.hierarchy.listings import Listings
from sitemapper.analysis.hierarchy.paths import folder_parents
from sitemapper.analysis.hierarchy.placement import Why

# Weights, against about 1 for an entry in a list of the page's own.
_NESTED = 3.0
_IN_CONTENTS = 1.6
_IN_FOLDER = 0.3
_IN_FOLDER_AND_LISTED = 1.6
_IN_SITE_MENU = 0.2
_NEGLIGIBLE = 0.05
_SHORTEST_LISTING = 4
# Claims kept for each page, in case the best would close a ring.
_KEPT = 3
# A large site has millions of claims, so each is packed into bytes, which sort as their fields would:
# weight, then nearness of the parent to the start, then child and parent from the first, and why.
_CLAIM = struct.Struct(">dIIIB")
_LAST = 0xFFFFFFFF
_WHYS = (Why.NESTING, Why.FOLDER, Why.LISTING, Why.LINK)


class ParentScorer:
    def __init__(self, graph: Graph, evidence: Evidence) -> None:
        self._graph = graph
        self._evidence = evidence
        self._depths = graph.walk.depths
        self._folders = folder_parents(graph)
        self._listings = Listings(graph, evidence, self._folders)
        self._book = _reading_order(evidence)
        self._sections = {page for page in set(self._folders) if page and not self._folders[page]}
        self._linked_from_root = set(graph.links[ROOT])
        nests = Counter(page for _, page, _ in evidence.positions.values())
        self._contents_pages = {
            page for page, pairs in nests.items() if page != ROOT and pairs >= max(2, len(graph.urls) // 4)
        }

    def claims(self) -> Iterator[tuple[int, int, Why]]:
        """Child, parent and why, from the strongest."""
        unlinked = {
            *self._evidence.nested,
            *((child, page) for child, page in enumerate(self._folders) if page),
        }
        # _KEPT places for each child, its strongest claim last.
        best = [b""] * (_KEPT * len(self._graph.urls))
        for parent in self._evidence.listed_links.pages:
            for child, trust in self._candidates(parent):
                unlinked.discard((child, parent))
                claim, at = self._weigh(child, parent, trust), _KEPT * child
                if claim > best[at]:
                    best[at : at + _KEPT] = sorted([claim, *best[at + 1 : at + _KEPT]])
        best += (self._weigh(child, parent, 0) for child, parent in unlinked)
        best.sort(reverse=True)
        for _, _, child, parent, why in map(_CLAIM.unpack, filter(None, best)):
            yield _LAST - child, _LAST - parent, _WHYS[why]

    def _candidates(self, parent: int) -> Iterator[tuple[int, float]]:
        """What a page links to, without the links that nearly every page has."""
        listings = self._listings
        folder_group = Counter(listings.folder_group[child] for child in listings.listed(parent))
        for child, trust in self._evidence.listed_links[parent]:
            if parent == ROOT or self._folders[child] == parent:
                yield child, trust
            elif child in listings.everywhere:
                # The newest posts may be in every side bar, and still belong with the others.
                if (
                    listings.folder_group[child]
                    and folder_group[listings.folder_group[child]] >= 3
                    and listings.exclusivity[parent] > 0.6
                ):
                    yield child, max(trust, LISTED)
            elif trust > _NEGLIGIBLE:
                yield child, trust

    def _weigh(self, child: int, parent: int, trust: float) -> bytes:
        nesting = folder = 0.0
        if nested := self._evidence.nested.get((child, parent)):
            nesting = _NESTED * nested * (1.2 - 0.2 / max(1, self._evidence.nestings[child, parent]))
        if parent != ROOT and self._folders[child] == parent:
            folder = _IN_FOLDER_AND_LISTED if trust >= LISTED else _IN_FOLDER
        link = self._weigh_link(child, parent, trust)
        weight = nesting + folder + link
        # In a book that "next" leads through, a parent comes before its children.
        if self._book.get(parent, -1) > self._book.get(child, len(self._book)):
            weight *= 0.1
        if nesting > max(folder, link):
            why = Why.NESTING
        else:
            why = Why.FOLDER if folder > link else Why.LISTING if trust >= LISTED else Why.LINK
        return _CLAIM.pack(
            weight, _LAST - self._depths[parent], _LAST - child, _LAST - parent, _WHYS.index(why)
        )

    def _weigh_link(self, child: int, parent: int, trust: float) -> float:
        listings = self._listings
        if parent == ROOT and (child in self._sections or (child in self._book and trust > 0.9)):
            return _IN_CONTENTS
        if parent == ROOT and child in listings.everywhere:
            return _IN_SITE_MENU
        exclusivity = listings.exclusivity[parent]
        # It takes a real listing to win a page from the root; a table of all contents only stands in for it.
        is_listing = listings.lengths[parent] >= _SHORTEST_LISTING and parent not in self._contents_pages
        if parent != ROOT and child in self._linked_from_root and not is_listing:
            return 0
        weight = trust * exclusivity * (1.2 if self._depths[parent] < self._depths[child] else 1)
        links_back = (
            exclusivity > 0.6 and parent not in listings.everywhere and parent in self._graph.links[child]
        )
        return weight * 1.3 if links_back else weight


def _reading_order(evidence: Evidence) -> dict[int, int]:
    """Where each page stands on the way that "next" leads from the root."""
    order, page = {ROOT: 0}, ROOT
    while (page := evidence.next.get(page, ROOT)) not in order:
        order[page] = len(order)
    return order
