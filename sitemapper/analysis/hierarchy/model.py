"""The fitted weights, as small decision trees whose scores add up. `make outline` fits them again."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import orjson

from sitemapper.analysis.hierarchy.agreement import agreement_features, contenders
from sitemapper.analysis.hierarchy.arrays import Column, Features, totals
from sitemapper.analysis.hierarchy.evidence import Evidence

# A score; or a feature, a threshold, the tree for values up to it, and the tree for those above.
Tree: TypeAlias = float | list[Any]
MAX_SPLITS = 8
# Few enough to stay in the processor's cache.
_SCORED_AT_ONCE = 400
_OUTCOMES = [np.arange(1 << MAX_SPLITS) >> bit & 1 == 1 for bit in range(MAX_SPLITS)]


class Forest:
    """A tree's tests are the bits of a byte, which looks its score up: far quicker than walking it."""

    def __init__(self, trees: Iterable[Tree]) -> None:
        numbers: dict[tuple[str, float], int] = {}
        bits, tables = [], []
        for tree in trees:
            tests: list[tuple[str, float]] = []
            tables.append(np.full(1 << MAX_SPLITS, _scores(tree, tests), np.float32))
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


def _scores(tree: Tree, tests: list[tuple[str, float]]) -> Column | float:
    if not isinstance(tree, list):
        return tree
    feature, threshold, below, above = tree
    is_above = _OUTCOMES[len(tests)]
    tests.append((feature, threshold))
    return np.where(~is_above, _scores(below, tests), _scores(above, tests))


class Model(NamedTuple):
    # Weighs each candidate by itself, and then by how well it agrees with that first guess.
    first: Forest
    second: Forest

    def chances(self, evidence: Evidence) -> Column:
        """By candidate, the probability that it is the page's parent."""
        if not len(evidence.keys):
            return np.zeros(0, np.float32)
        guess = softmax(evidence.child, np.concatenate([*map(self.first.score, evidence.features())]))
        return self.revise(evidence, guess)

    def revise(self, evidence: Evidence, guess: Column) -> Column:
        kept, revised = contenders(guess), guess.copy()
        corrections = np.concatenate([*map(self.second.score, agreement_features(evidence, guess))])
        revised[kept] = softmax(evidence.child[kept], np.log(guess[kept]) + corrections)
        return revised


def softmax(groups: Column, scores: Column) -> Column:
    odds = np.exp(np.clip(scores, -40, 40))
    chances: Column = odds / totals(groups, odds)[groups]
    return chances


@cache
def fitted_model() -> Model:
    weights = orjson.loads(files(__package__).joinpath("weights.json").read_bytes())
    return Model(Forest(weights["first"]), Forest(weights["second"]))
