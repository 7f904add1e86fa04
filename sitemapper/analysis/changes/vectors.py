"""Texts as TF-IDF vectors, and finding the nearest without comparing all pairs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from sitemapper.model.text import UNSPACED

Numbers = NDArray[np.int32]

_WORD = re.compile(r"[^\W_]+")


def terms_of(text: str) -> list[str]:
    words = _WORD.findall(text.lower())
    if text.isascii() or not UNSPACED.search(text):
        return words
    # Without spaces, each pair of characters stands for a word.
    spaced = [word for word in words if len(word) == 1 or not UNSPACED.search(word)]
    return spaced + [
        word[at : at + 2] for word in words if UNSPACED.search(word) for at in range(len(word) - 1)
    ]


class Vectors:
    """Each has unit length, and its weightiest terms first."""

    def __init__(self, documents: Iterable[Iterable[str]]) -> None:
        numbers = defaultdict[str, int](count().__next__)
        self.terms: list[Numbers] = []
        self.weights: list[NDArray[np.float32]] = []
        for counts in map(Counter, documents):
            self.terms.append(np.fromiter(map(numbers.__getitem__, counts), np.int32, len(counts)))
            self.weights.append(np.fromiter(counts.values(), np.float32, len(counts)))
        frequencies = np.zeros(len(numbers), np.float32)
        for terms in self.terms:
            frequencies[terms] += 1
        # A term that only one document has can tie it to no other, and should not drown those that can.
        rarities = np.log1p(len(self.terms) / np.maximum(frequencies, 2)) * np.where(frequencies > 1, 1, 0.5)
        for at, terms in enumerate(self.terms):
            weights = (1 + np.log(self.weights[at])) * rarities[terms].astype(np.float32)
            order = np.argsort(-weights, kind="stable")
            self.terms[at], weights = terms[order], weights[order]
            self.weights[at] = weights / (np.sqrt(weights @ weights) or 1)
        self.is_shared = frequencies > 1
        self._dense = np.zeros(len(numbers), np.float32)

    def key_terms(self, document: int, number: int) -> Numbers:
        terms = self.terms[document]
        key_terms: Numbers = terms[self.is_shared[terms]][:number]
        return key_terms

    def compare(self, document: int, others: Sequence[int]) -> Iterator[tuple[float, float]]:
        """With each of the others: their cosine, and the share of this one's weight that the other covers."""
        dense = self._dense
        dense[self.terms[document]] = self.weights[document]
        shared = [dense.take(self.terms[other]) for other in others]
        dense[self.terms[document]] = 0
        for other, weights in zip(others, shared, strict=True):
            yield float(weights @ self.weights[other]), float(weights @ weights)


class KeyIndex:
    """Which documents share the most keys with another. A key counts less the more of them have it."""

    _MAX_HOLDERS = 200

    def __init__(self, keys: Sequence[NDArray[np.int64]]) -> None:
        every = np.concatenate([*keys, np.zeros(0, np.int64)])
        order = np.argsort(every, kind="stable")
        self._keys = every[order]
        self._holders = np.repeat(np.arange(len(keys), dtype=np.int32), [*map(len, keys)])[order]

    def nearest(self, keys: NDArray[np.int64], limit: int) -> list[int]:
        starts = self._keys.searchsorted(keys)
        sizes = self._keys.searchsorted(keys, "right") - starts
        sizes[sizes > self._MAX_HOLDERS] = 0
        places = np.arange(sizes.sum()) + np.repeat(starts - sizes.cumsum() + sizes, sizes)
        holders, which = np.unique(self._holders[places], return_inverse=True)
        votes = np.bincount(which, np.repeat(1 / np.log(sizes + 2), sizes))
        nearest: list[int] = holders[np.argsort(-votes, kind="stable")[:limit]].tolist()
        return nearest
