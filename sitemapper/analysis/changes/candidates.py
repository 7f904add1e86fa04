"""For each page that is gone, the few that may have replaced it, and how alike they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz import fuzz

from sitemapper.analysis.similarity import MIN_TEXT_SIZE, frame_lines, own_text, run_hashes
from sitemapper.analysis.site import Site
from sitemapper.model.text import UNSPACED
from sitemapper.model.urls import bare_path
from sitemapper.store.schema import UrlRow

Numbers = NDArray[np.int32]

_WORD = re.compile(r"[^\W_]+")

_CAMEL_CASE_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")
_KEY_TERMS, _MAX_KEY_TERMS, _KEY_RUNS = 40, 300, 24
# One run of bytes in so many is kept, chosen by its hash so that every page keeps the same ones.
_SAMPLED = 16
_RUN_PLACES = 2**22
_CANDIDATES = 12
# The least similarity of two names if one contains the other, and how long that one must be.
_CONTAINED_NAME_SCORE, _MIN_CONTAINED_LENGTH = 0.6, 4


def _terms_of(text: str) -> list[str]:
    words = _WORD.findall(text.lower())
    if text.isascii() or not UNSPACED.search(text):
        return words
    # Without spaces, each pair of characters stands for a word.
    spaced = [word for word in words if len(word) == 1 or not UNSPACED.search(word)]
    return spaced + [
        word[at : at + 2] for word in words if UNSPACED.search(word) for at in range(len(word) - 1)
    ]


class _Vectors:
    """TF-IDF vectors of documents. Each has unit length, and its heaviest terms first."""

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
        """Yield, for each of the others, their cosine and the share of this one's weight that it covers."""
        dense = self._dense
        dense[self.terms[document]] = self.weights[document]
        shared = [dense.take(self.terms[other]) for other in others]
        dense[self.terms[document]] = 0
        for other, weights in zip(others, shared, strict=True):
            yield float(weights @ self.weights[other]), float(weights @ weights)


class _KeyIndex:
    """Finds the documents that share the most keys with another. A common key counts for less."""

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


class PageLabels(NamedTuple):
    url: str
    # As its server sees it.
    path: str
    # Its title without the site's name, and its file's name, in lower case and without separators.
    title: str
    name: str
    folder: str


class Likeness(NamedTuple):
    """How alike two pages are. Each is from 0 to 1, or None if either page has nothing to compare."""

    text: float | None
    # How much of the old page's vocabulary and of its phrases the new one holds, as after a merge.
    words_kept: float | None
    phrases_kept: float | None
    # The words of their titles and addresses, the rare ones counting most.
    labels: float
    title: float | None
    name: float | None
    # Whether they are in the same top folder.
    section: float


def page_of(site: Site, row: UrlRow) -> PageLabels:
    path = site.path_of(site.map.address(row.url))
    place, _, query = unquote(path).partition("?")
    folder, _, name = bare_path(place).rpartition("/")
    # A number in a query says nothing, but a wiki has the page's name there.
    named = [value for value in re.findall("=([^&;]*)", query) if not value.isdecimal()]
    name = " ".join(named) if query else name
    return PageLabels(
        row.url, path, " ".join(_terms_of(site.map.label(row))), "".join(_terms_of(name)), folder
    )


class Candidates:
    def __init__(
        self, old: Site, gone: Sequence[PageLabels], new: Site, places: Sequence[PageLabels]
    ) -> None:
        self._pages, self._first_gone = [*places, *gone], len(places)
        self._runs: list[NDArray[np.uint32]] = []
        self._has_run = np.zeros(_RUN_PLACES, bool)
        self._texts = _Vectors(self._read(((new, places), (old, gone))))
        self._labels = _Vectors(map(_label_terms, self._pages))
        # Two indexes, so that neither kind of evidence crowds out the other's candidates.
        self._indexes = {
            keys: _KeyIndex([*map(keys, range(len(places)))]) for keys in (self._text_keys, self._label_keys)
        }

    def of(self, gone: int) -> dict[int, Likeness]:
        """Return the candidates for a page that is gone. Pages go by their indexes in the two lists."""
        own = self._first_gone + gone
        nearest = (index.nearest(keys(own), _CANDIDATES) for keys, index in self._indexes.items())
        others, page = sorted(set().union(*nearest)), self._pages[own]
        runs, found = self._runs[own], {}
        self._has_run[runs % _RUN_PLACES] = True
        for other, (text, words), (labels, _) in zip(
            others, self._texts.compare(own, others), self._labels.compare(own, others), strict=True
        ):
            shared, place = (
                np.count_nonzero(self._has_run.take(self._runs[other] % _RUN_PLACES)),
                self._pages[other],
            )
            found[other] = Likeness(
                text if len(runs) else None,
                words if len(runs) else None,
                min(1.0, float(shared / len(runs))) if len(runs) else None,
                labels,
                _alike(page.title, place.title),
                _names_alike(page.name, place.name),
                _section(page) == _section(place),
            )
        self._has_run[runs % _RUN_PLACES] = False
        return found

    def _read(self, sides: Sequence[tuple[Site, Sequence[PageLabels]]]) -> Iterator[list[str]]:
        for site, pages in sides:
            frame = frame_lines(site)
            for page in pages:
                text = own_text(site, page.url, frame)
                hashes = run_hashes(text if len(text.encode()) >= MIN_TEXT_SIZE else "")
                self._runs.append(
                    np.unique(hashes[hashes < 2**32 // _SAMPLED] if len(hashes) > 1 else hashes[:0])
                )
                yield _terms_of(text)

    def _text_keys(self, at: int) -> NDArray[np.int64]:
        """Return a page's key terms and runs of bytes. Runs find a copy even if every word is common."""
        # A long page may be several merged ones, each of which must find it.
        number = min(_MAX_KEY_TERMS, max(_KEY_TERMS, len(self._texts.terms[at]) // 3))
        return _as_keys(self._texts.key_terms(at, number), self._runs[at][:_KEY_RUNS])

    def _label_keys(self, at: int) -> NDArray[np.int64]:
        page = self._pages[at]
        whole = [crc32(text.encode()) for text in (page.title, page.name) if text]
        return _as_keys(self._labels.key_terms(at, _KEY_TERMS), whole)


def _as_keys(*kinds: ArrayLike) -> NDArray[np.int64]:
    """Join several kinds of key in one array, giving each kind its own range."""
    return np.concatenate([np.asarray(keys, np.int64) + (kind << 32) for kind, keys in enumerate(kinds)])


def _section(page: PageLabels) -> str:
    return page.folder.lstrip("/").partition("/")[0]


def _names_alike(one: str, other: str) -> float | None:
    shorter, longer = sorted((one, other), key=len)
    alike = _alike(one, other)
    is_contained = len(shorter) >= _MIN_CONTAINED_LENGTH and shorter in longer
    return max(alike, _CONTAINED_NAME_SCORE) if alike is not None and is_contained else alike


def _label_terms(page: PageLabels) -> list[str]:
    path = _CAMEL_CASE_BREAK.sub(" ", bare_path(unquote(page.path)))
    # As one word too, since /user-guide may become /user/guide.
    return [*page.title.split(), *_terms_of(path), page.name, "".join(_terms_of(path)[-2:])]


def _alike(one: str, other: str) -> float | None:
    """Return the similarity from 0 to 1. Sharing half the letters, as unrelated strings do, scores 0."""
    return max(0.0, fuzz.ratio(one, other) / 50 - 1) if one and other else None
