"""One site's evidence beside its truth."""

from collections.abc import Mapping
from contextlib import closing
from copy import copy
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple
from zlib import crc32

import numpy as np

from benchmarks.outline.corpus import CRAWLS, Truth, key, truth_of
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.hierarchy.model import softmax
from sitemapper.analysis.hierarchy.outline import gather, place
from sitemapper.analysis.site import Site


class Score(NamedTuple):
    # The share of pages under the right parent, and with every ancestor right. A missing page is wrong.
    parents: float
    trails: float


def score(found: Mapping[str, str], truth: Truth) -> Score:
    @cache
    def has_right_trail(page: str) -> bool:
        return page not in truth or (found.get(page) in truth[page] and has_right_trail(found[page]))

    right = sum(found.get(page) in parents for page, parents in truth.items())
    return Score(right / len(truth), sum(map(has_right_trail, truth)) / len(truth))


def _thinned(outlines, seed: int):
    """Without two in five of the template's places, so that no one kind of evidence is always there."""
    for url, turn, outline in outlines():
        kept = replace(outline, places=[], marks=[], owners=[], lengths=[], targets=[], positions=[])
        end = 0
        for where, marks, owner, length in zip(
            outline.places, outline.marks, outline.owners, outline.lengths, strict=True
        ):
            links = slice(end, end := end + length)
            if crc32(b"%d %d" % (seed, where)) % 5 >= 2:
                kept.add_run(where, marks, owner, outline.targets[links], outline.positions[links])
        yield url, turn, kept


class Example:
    def __init__(self, name: str, site: Site, truth: Truth, worth: float = 200, variation: int = 0) -> None:
        """*worth* is as how many pages the site counts in fitting.

        A *variation* hides evidence: an odd one has meaningless URLs, and one above 1 lacks some links.
        """
        self.name, self.worth, self.variation, self.graph = name, worth, variation, copy(site.map.graph)
        self.keys = keys = [*map(key, self.graph.urls)]
        outlines = partial(_thinned, site.map.outlines, variation) if variation > 1 else site.map.outlines
        runs, self.declarations = gather(self.graph, site.link_index, outlines)
        if variation % 2:
            self.graph.urls = [
                site.facts.root + f"{crc32(url.encode()):x}" * bool(at) for at, url in enumerate(keys)
            ]
        self.evidence = evidence = Evidence(self.graph, runs, self.declarations)
        self.truth = {page: parents for page, parents in truth.items() if page != keys[0]}
        self.features = evidence.features_of(evidence.child, evidence.parent)
        pairs = zip(evidence.child.tolist(), evidence.parent.tolist(), strict=True)
        self.is_right = np.array(
            [keys[parent] in truth.get(keys[child], ()) for child, parent in pairs], bool
        )

    @classmethod
    def of_crawl(cls, name: str, worth: float = 200, variation: int = 0) -> "Example":
        site = Site.open(CRAWLS / f"{name}.db")
        with closing(site.database):
            return cls(name, site, truth_of(name), worth, variation)

    def chances(self, model):
        scores = np.concatenate([*map(model.first.score, self.evidence.features())])
        return model.revise(self.evidence, softmax(self.evidence.child, scores))

    def parents(self, chances) -> dict[str, str]:
        unexplained = np.zeros(len(chances), np.int8)
        placed = place(self.graph, self.evidence, chances, self.declarations.parents(), unexplained).parents
        found = {}
        for page, parent in enumerate(placed):
            # Two URLs may have one key.
            if self.keys[page] != self.keys[parent] and page:
                found.setdefault(self.keys[page], self.keys[parent])
        return found

    def score(self, chances) -> Score:
        return score(self.parents(chances), self.truth)
