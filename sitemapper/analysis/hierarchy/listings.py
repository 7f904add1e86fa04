"""Telling listings that divide a site, like categories, from those that overlap, like tags."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from sitemapper.analysis.graph import ROOT, Graph
from sitemapper.analysis.hierarchy.evidence import LISTED, Evidence
from sitemapper.analysis.hierarchy.paths import place_above, place_of

_CROSS_SECTION = re.compile(
    r"/(?:tags?|authors?)/[^/]|/(?:archives?|search|sitemap)(?:[/.?]|$)", re.IGNORECASE
)
_DIGITS = re.compile(r"\d+")


class Listings:
    """Pages are compared within their *folder group*: those in the same URL folder, whatever its digits.

    A page's *exclusivity* is about 1 if no other in its group lists what it lists, and falls as they do.
    """

    def __init__(self, graph: Graph, evidence: Evidence, folders: Sequence[int | None]) -> None:
        offered: Counter[int] = Counter()
        offering = evidence.listed_links.pages
        for page in offering:
            offered.update(evidence.listed_links.children[page])
        self.everywhere = {page for page, times in offered.items() if times > max(2, len(offering) / 2)}
        self.exclusivity = [1.0] * len(graph.urls)
        self.lengths = [0] * len(graph.urls)
        self._evidence = evidence
        self._folders = folders
        group_numbers: dict[str, int] = {}
        places = (_DIGITS.sub("0", place_above(place_of(url)).partition("/")[2]) for url in graph.urls)
        # Pages at the top have only the host in common, which says nothing; their group is number 0.
        self.folder_group = [
            group_numbers.setdefault(place, len(group_numbers) + 1) if place else 0 for place in places
        ]
        members: defaultdict[int, list[int]] = defaultdict(list)
        for page in offering:
            if page != ROOT:
                members[self.folder_group[page]].append(page)
        for pages in members.values():
            self._compare(pages)
        # A home page features what belongs further down.
        self.exclusivity[ROOT] = 0.5
        for page, url in enumerate(graph.urls):
            if page != ROOT and _CROSS_SECTION.search(url):
                self.exclusivity[page] *= 0.2

    def listed(self, page: int) -> list[int]:
        links = self._evidence.listed_links[page]
        return [child for child, trust in links if trust >= LISTED and child not in self.everywhere]

    def _compare(self, pages: list[int]) -> None:
        times: Counter[int] = Counter()
        for page in pages:
            times.update(children := self.listed(page))
            self.lengths[page] = len(children)
        # One that lists nearly everything, such as "all products", is no rival to the others.
        wholes = {page for page in pages if self.lengths[page] >= 0.8 * len(times)}
        wholes = wholes if len(wholes) <= 2 else set()
        for page in wholes:
            times.subtract(self.listed(page))
            self.exclusivity[page] = 0.8
        divides: dict[int | None, bool] = {None: False, ROOT: False}
        for page in pages:
            if page not in wholes and (children := self.listed(page)):
                self.exclusivity[page] = (sum(1 / times[child] for child in children) / len(children)) ** 2
                above = self._folders[page]
                if above not in divides and above is not None:
                    theirs = self.listed(above)
                    divides[above] = sum(
                        times[child] > 0 and self.folder_group[child] != self.folder_group[page]
                        for child in theirs
                    ) > 0.6 * len(theirs)
                # Subcategories that share out what their category lists are the nearer parents.
                if divides[above] and self.exclusivity[page] > 0.6:
                    self.exclusivity[page] *= 1.8
                elif self.exclusivity[page] < 0.2:
                    # Among lists that overlap, the longest is most likely the index.
                    self.exclusivity[page] = min(len(children), 20) / 100
