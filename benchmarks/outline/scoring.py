"""Scoring a map against a site's truth."""

from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.outline.corpus import Truth, key
from sitemapper.analysis.map.tree import SURE
from sitemapper.analysis.site import Site


class Entry(NamedTuple):
    parent: str
    confidence: float
    type: object


class Score(NamedTuple):
    """Shares of the pages, where a missing one is wrong; and counts of those that the map has."""

    parents: float
    # Of the pages that a reader sees first: those on the top level, and those with children.
    sections: float
    # With every ancestor right.
    trails: float
    # The B-cubed F-score. None if the site has only one type.
    types: float | None
    wrong: int
    wrong_doubted: int
    right: int
    right_doubted: int


def score(root: str, found: Mapping[str, Entry], truth: Truth) -> Score:
    wanted = {page: parents for page, parents in truth.parents.items() if page != root}
    right = {page for page, parents in wanted.items() if page in found and found[page].parent in parents}
    wrong = wanted.keys() & found.keys() - right

    @cache
    def has_right_trail(page: str) -> bool:
        return page not in wanted or (page in right and has_right_trail(found[page].parent))

    def doubted(pages: set[str]) -> int:
        return sum(found[page].confidence < SURE for page in pages)

    sections = {page for page, parents in wanted.items() if root in parents}
    sections |= wanted.keys() & set().union(*wanted.values())
    return Score(
        len(right) / len(wanted),
        len(sections & right) / max(len(sections), 1),
        sum(map(has_right_trail, wanted)) / len(wanted),
        _b_cubed([(kind, found[page].type) for page, kind in truth.types.items() if page in found]),
        *(len(wrong), doubted(wrong), len(right), doubted(right)),
    )


def score_crawl(database: Path, truth: Truth, hierarchy: str = "outline") -> Score:
    site, found = Site.open(database, hierarchy=hierarchy), {}
    with closing(site.database):
        for node, _ in site.tree.walk():
            # Two URLs may have one key.
            for child in (child for child in node.children if key(child.url) != key(node.url)):
                found.setdefault(key(child.url), Entry(key(node.url), child.confidence, child.type))
        return score(key(site.tree.url), found, truth)


def _b_cubed(pairs: list[tuple[str, object]]) -> float | None:
    """Return the F-score of Bagga and Baldwin (1998), given each page's true type and the one found."""
    true, found = Counter(kind for kind, _ in pairs), Counter(kind for _, kind in pairs)
    if len(true) < 2:
        return None
    precision = sum(count**2 / found[kind] for (_, kind), count in Counter(pairs).items())
    recall = sum(count**2 / true[kind] for (kind, _), count in Counter(pairs).items())
    return 2 * precision * recall / (precision + recall) / len(pairs)
