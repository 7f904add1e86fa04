"""One site's evidence beside its truth, to fit on."""

from contextlib import closing
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from zlib import crc32

import numpy as np

from benchmarks.outline.corpus import SCRIPTS, Truth, key
from benchmarks.outline.scoring import Entry, Score, score
from sitemapper.analysis.hierarchy.choosing import Choice, Guess, choose, signs_of
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.hierarchy.outline import gather
from sitemapper.analysis.site import Site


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
        self.name, self.worth, self.variation, self.truth = name, worth, variation, truth
        self.is_made_up = name not in SCRIPTS
        self._graph, outlines = copy(site.drawing.graph), site.drawing.outlines
        self.keys = keys = [*map(key, self._graph.urls)]
        if variation % 2:
            self._graph.urls = [
                site.facts.root + f"{crc32(url.encode()):x}" * bool(at) for at, url in enumerate(keys)
            ]
        runs, self._declarations, types = gather(
            self._graph,
            site.link_index,
            partial(_thinned, outlines, variation) if variation > 1 else outlines,
        )
        self.evidence = evidence = Evidence(self._graph, runs, self._declarations, np.array(types))
        self.features = evidence.features_of(evidence.child, evidence.parent)
        evidence.forget_features()
        self.is_right = self.are_right(evidence.child, evidence.parent)

    @classmethod
    def of_crawl(cls, database: Path, truth: Truth, worth: float = 200, variation: int = 0) -> "Example":
        site = Site.open(database)
        with closing(site.database):
            return cls(database.stem, site, truth, worth, variation)

    def are_right(self, children: np.ndarray, parents: np.ndarray) -> np.ndarray:
        keys, pairs = self.keys, zip(children.tolist(), parents.tolist(), strict=True)
        return np.array(
            [keys[parent] in self.truth.parents.get(keys[child], ()) for child, parent in pairs], bool
        )

    def choose(self, chances: np.ndarray) -> tuple[Guess, Choice]:
        guess = Guess(chances, signs_of(self.features))
        return guess, choose(self._graph, self.evidence, self._declarations, guess)

    def entries(self, parents: np.ndarray, confidences: np.ndarray) -> dict[str, Entry]:
        found = {}
        for page, parent in enumerate(parents.tolist()):
            # Two URLs may have one key.
            if self.keys[page] != self.keys[parent]:
                entry = Entry(self.keys[parent], confidences[page], self.evidence.types[page])
                found.setdefault(self.keys[page], entry)
        return found

    def score(self, parents: np.ndarray, confidences: np.ndarray) -> Score:
        return score(self.keys[0], self.entries(parents, confidences), self.truth)
