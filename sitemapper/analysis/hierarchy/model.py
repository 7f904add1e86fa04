"""Weighing each candidate: by itself, and then by how well it fits the first guess for the other pages.

The weights are small decision trees whose scores add up. `make outline` fits them again.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import orjson

from sitemapper.analysis.hierarchy.arrays import Column, Features, Table, numbered, pair, ranks, share, totals
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.hierarchy.linking import take
from sitemapper.analysis.map.graph import ROOT

# A score; or a feature, a threshold, the tree for values up to it, and the tree for those above.
Tree: TypeAlias = float | list[Any]
MAX_SPLITS = 8
# Few enough to stay in the processor's cache.
_SCORED_AT_ONCE = 400
_OUTCOMES = [np.arange(1 << MAX_SPLITS) >> bit & 1 == 1 for bit in range(MAX_SPLITS)]

# No agreement could make up for less, so such a candidate is not looked at again.
_LEAST_CHANCE = 0.002
# A rival with no more chance than this is ignored in the features about rivals.
_LEAST_RIVAL_CHANCE = 0.02
_CANDIDATES_AT_ONCE = 5_000
_TYPE_ROUNDS = 3


class Forest:
    """Decision trees whose scores add up.

    The outcomes of a tree's tests are the bits of a byte, which looks its score up: far quicker than walking
    the tree.
    """

    def __init__(self, trees: Iterable[Tree]) -> None:
        numbers: dict[tuple[str, float], int] = {}
        bits, tables = [], []
        for tree in trees:
            tests: list[tuple[str, float]] = []
            tables.append(np.full(1 << MAX_SPLITS, _score_table(tree, tests), np.float32))
            own = [numbers.setdefault(test, len(numbers)) for test in tests]
            bits.append(own + [0] * (MAX_SPLITS - len(own)))
        self._names = sorted({name for name, _ in numbers})
        self._tested = np.array([self._names.index(name) for name, _ in numbers])
        self._thresholds = np.array([[threshold] for _, threshold in numbers], np.float32)
        self._bits, self._tables = np.array(bits).T, np.concatenate(tables)
        self._offsets = (np.arange(len(tables), dtype=np.int32) << MAX_SPLITS)[:, None]

    def score(self, features: Features) -> Column:
        values = np.array([features[name] for name in self._names], np.float32)
        starts = range(0, values.shape[1], _SCORED_AT_ONCE)
        return np.concatenate([self._score(values[:, start : start + _SCORED_AT_ONCE]) for start in starts])

    def _score(self, values: Column) -> Column:
        outcomes = (values[self._tested] > self._thresholds).view(np.uint8)
        byte = np.zeros((len(self._offsets), values.shape[1]), np.uint8)
        for tests in self._bits[::-1]:
            byte += byte
            byte += outcomes[tests]
        scores: Column = self._tables.take(self._offsets + byte).sum(axis=0)
        return scores


def _score_table(tree: Tree, tests: list[tuple[str, float]]) -> Column | float:
    if not isinstance(tree, list):
        return tree
    feature, threshold, below, above = tree
    is_above = _OUTCOMES[len(tests)]
    tests.append((feature, threshold))
    return np.where(~is_above, _score_table(below, tests), _score_table(above, tests))


class Model(NamedTuple):
    # Weighs each candidate by itself, and then by how well it agrees with that first guess.
    first: Forest
    second: Forest
    # By name, the weight of each feature of confidence.py.
    confidence: dict[str, float]


def revise(forest: Forest, evidence: Evidence, guess: Column) -> Column:
    """Return, by candidate, the probability that it is the page's parent, given the first guess."""
    corrections = np.concatenate([*map(forest.score, agreement_features(evidence, guess))])
    kept, revised = contenders(guess), guess.copy()
    child, parent, scores = evidence.child[kept], evidence.parent[kept], np.log(guess[kept]) + corrections
    # Pages of one type nearly always have parents of one type, and as near by their URLs.
    # So a candidate's chance is multiplied by the number of pages that would have such a parent.
    way = numbered(
        pair(evidence.types[child], 2 * evidence.types[parent] + evidence.addresses.is_near(child, parent))
    )
    own, chances = numbered(pair(way, child)), softmax(child, scores)
    for _ in range(_TYPE_ROUNDS):
        others = totals(way, chances)[way] - totals(own, chances)[own]
        chances = softmax(child, scores + np.log1p(others))
    revised[kept] = chances
    return revised


def softmax(groups: Column, scores: Column) -> Column:
    odds = np.exp(np.clip(scores, -40, 40))
    chances: Column = odds / totals(groups, odds)[groups]
    return chances


@cache
def fitted_model() -> Model:
    weights = orjson.loads(files(__package__).joinpath("weights.json").read_bytes())
    return Model(Forest(weights["first"]), Forest(weights["second"]), weights["confidence"])


def contenders(chances: Column) -> Column:
    return np.flatnonzero(chances >= _LEAST_CHANCE).astype(np.int32)


def agreement_features(evidence: Evidence, chances: Column) -> Iterator[Features]:
    """Yield, in batches, the features that say how well each contender agrees with the first guess."""
    linking, size, kept = evidence.linking, evidence.size, contenders(chances)
    children, parents, chances = evidence.child[kept], evidence.parent[kept], chances[kept]
    kind, folder, slot = evidence.addresses.kind, evidence.addresses.folder, evidence.slots
    # These come first, as they take the most memory while they are worked out.
    of_candidates = {
        "kinds": _mean_of_others(numbered(pair(kind[children], kind[parents])), chances),
        "kinds_flow": _parent_kind_share(kind, children, parents, chances),
        "templates_flow": _parent_kind_share(numbered(evidence.templates), children, parents, chances),
        "types_flow": _parent_kind_share(evidence.types, children, parents, chances),
        "type_mates": _mean_of_others(numbered(pair(evidence.types[children], parents)), chances),
        "folder_mates": _mean_of_others(numbered(pair(folder[children], parents)), chances),
    }
    rank = ranks(children, chances)
    chance_of = Table(evidence.keys[kept], chances)
    best, best_chance = np.zeros((2, size), np.int32), np.zeros((2, size), np.float32)
    top = rank < 2
    best[rank[top], children[top]], best_chance[rank[top], children[top]] = parents[top], chances[top]
    as_parent = chance_of[pair(linking.target, linking.page)]
    as_child = chance_of[pair(linking.page, linking.target)]
    as_sibling = best[0][linking.page] == best[0][linking.target]
    of_listings = {
        "list_run": _mean_of_others(linking.run, as_parent),
        "list_place": _mean_of_others(linking.place, as_parent),
    }
    of_namings = {
        "name_slot": _mean_of_others(slot, as_child),
        "name_spot": _mean_of_others(numbered(pair(linking.place, linking.target)), as_child),
        "name_slot_siblings": _mean_of_others(slot, as_sibling),
    }
    guessed, is_inner = best[0], parents != ROOT
    below = Table(pair(children[is_inner], guessed[parents[is_inner]]), chances[is_inner])
    family_size = totals(parents, chances, size)
    for start in range(0, len(kept), _CANDIDATES_AT_ONCE):
        stretch = slice(start, start + _CANDIDATES_AT_ONCE)
        child, parent, chance = children[stretch], parents[stretch], chances[stretch]
        above = guessed[parent]
        rival_at = (rank[stretch] == 0).astype(int), child
        rival, rival_chance = best[rival_at], best_chance[rival_at]
        listing, naming = linking.listing[pair(child, parent)], linking.naming[pair(child, parent)]
        yield {
            "chance": chance,
            "odds": np.log(chance + 1e-6) - np.log(rival_chance + 1e-6),
            "parent_is_root": parent == ROOT,
            "inverted": chance_of[pair(parent, child)],
            "parent_under_rival": chance_of[pair(parent, rival)] * (rival_chance > _LEAST_RIVAL_CHANCE),
            "rival_under_parent": chance_of[pair(rival, parent)] * (rival_chance > _LEAST_RIVAL_CHANCE),
            "rivals_above": chance_of[pair(child, above)] * (parent != ROOT)
            + chance_of[pair(child, guessed[above])] * (above != ROOT),
            "rivals_below": below[pair(child, parent)],
            "parent_children": family_size[parent] - chance,
            "child_children": family_size[child],
            **{name: take(values, listing) for name, values in of_listings.items()},
            **{name: take(values, naming) for name, values in of_namings.items()},
            **{name: values[stretch] for name, values in of_candidates.items()},
            "next_agrees": _neighbour_agreement(evidence.next[child], parent, chance_of),
            "previous_agrees": _neighbour_agreement(evidence.previous[child], parent, chance_of),
        }


def _parent_kind_share(kinds: Column, children: Column, parents: Column, chances: Column) -> Column:
    """Return the share of other pages of the child's kind that have a parent of this one's kind, or -1."""
    way = numbered(pair(kinds[children], kinds[parents]))
    own = numbered(pair(way, children))
    others = totals(kinds)[kinds[children]] - 1
    flow = share(totals(way, chances)[way] - totals(own, chances)[own], others)
    return np.where(others > 2, flow, np.float32(-1))


def _mean_of_others(groups: Column, values: Column) -> Column:
    """Return, by row, the mean of the other values in its group, or -1."""
    count = totals(groups)[groups] - 1
    return np.where(count > 0, share(totals(groups, values)[groups] - values, count), np.float32(-1))


def _neighbour_agreement(neighbour: Column, parent: Column, chance_of: Table) -> Column:
    return np.where(
        (neighbour < 0) | (neighbour == parent), -1, chance_of[pair(np.maximum(neighbour, 0), parent)]
    )
