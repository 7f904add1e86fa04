"""Grouping pages into types by their structure, their URLs and the places that link to them.

Each of the three is a set of features, hashed into a row of bits. Pages are compared with types and not
with each other, and the types are limited in number, so the time grows in step with the site.
"""

from collections.abc import Container, Iterable, Sequence
from functools import lru_cache, partial
from zlib import crc32

import numpy as np

from sitemapper.analysis.hierarchy.arrays import Column, totals
from sitemapper.analysis.hierarchy.runs import Runs
from sitemapper.analysis.hierarchy.simple import place_of
from sitemapper.model.families import NUMBER
from sitemapper.model.outline import Outline
from sitemapper.model.parameters import names_of

_BITS = 512
_PARTS, _PLACES, _INBOUND, _URL, _ROUTE = range(5)
# These figures did best on the blogs, wikis and forges that the outline is fitted on.
# What each set up to _URL counts for, and the mean likeness at which two groups are one.
_WEIGHTS = np.array([[0.45], [0.1], [0.25], [0.2]], np.float32)
_MIN_LIKENESS = 0.64
# How much less a feature counts if every page has it.
_COMMON_DISCOUNT = 0.8
# Groups that differ only in optional parts: their parts are this alike, and their inbound places or routes.
_LIKE_PARTS, _SAME_SOURCE = 0.75, 0.8
_MAX_GROUPS = 200
_PAGES_AT_ONCE = 300
_FOLDERS_KEPT = 100


class PageFeatures:
    """By page, a row of bits for each set of features."""

    def __init__(self, urls: Sequence[str]) -> None:
        self._bytes = bytearray(len(urls) * (_ROUTE + 1) * _BITS // 8)
        self._bits = np.frombuffer(self._bytes, np.uint8).reshape(len(urls), _ROUTE + 1, _BITS // 8)
        places = [place_of(url).partition("?")[0] for url in urls]
        # Hashes collide by chance, so a site would get other types on another host or port.
        host = places[0].partition("/")[0] if places else ""
        places = [place.removeprefix(host) for place in places]
        hashes_of = lru_cache(_FOLDERS_KEPT)(partial(_url_hashes, {*places}))
        for page, (url, place) in enumerate(zip(urls, places, strict=True)):
            folder, _, name = place.rpartition("/")
            hashes, route = hashes_of(folder, _namespace_of(name), names_of(url))
            self._set(page, _URL, hashes)
            self._set(page, _ROUTE, route)

    def add_structure(self, page: int, outline: Outline) -> None:
        self._set(page, _PARTS, outline.parts)
        self._set(page, _PLACES, outline.places)

    def add_inbound(self, runs: Runs) -> None:
        for links in (runs.links, runs.menu_items()):
            bits = runs.place[links.run] % _BITS
            masks = (1 << bits % 8).astype(np.uint8)
            np.bitwise_or.at(self._bits[:, _INBOUND], (links.target, bits // 8), masks)

    def cluster(self, pages: Column) -> Column:
        """Return the number of each page's type."""
        # Each batch is drawn from all over the site.
        count = -(-len(pages) // _PAGES_AT_ONCE)
        batches = [slice(first, None, count) for first in range(count)]
        shares = sum(self._rows(pages[each]).sum(axis=0) for each in batches) / max(len(pages), 1)
        weights = np.ones((_ROUTE + 1, _BITS), np.float32)
        weights[:_INBOUND] -= _COMMON_DISCOUNT * (weights * shares)[:_INBOUND]
        groups, labels = _Groups(), np.zeros(len(pages), np.int32)
        for batch in batches:
            rows = (self._rows(pages[batch]) * weights)[:, :_ROUTE]
            # Pages that both lack a set are alike in that.
            rows = np.dstack([rows, ~rows.any(axis=2)])
            labels[batch] = groups.add((_unit(rows) * _WEIGHTS**0.5).reshape(len(rows), -1))
        labels = groups.final[labels]
        sums = np.zeros((labels.max(initial=0) + 1, _ROUTE + 1, _BITS), np.float32)
        for batch in batches:
            _add_by_label(sums, labels[batch], self._rows(pages[batch]))
        types: Column = _join_variations(_unit(sums), totals(labels))[labels]
        return types

    def _set(self, page: int, row: int, features: Iterable[int]) -> None:
        start = (page * (_ROUTE + 1) + row) * _BITS // 8
        for each in features:
            self._bytes[start + each % _BITS // 8] |= 1 << each % 8

    def _rows(self, pages: Column) -> Column:
        rows: Column = np.unpackbits(self._bits[pages], axis=2).astype(np.float32)
        return rows


def cluster_by_outlines(urls: Sequence[str], outlines: Iterable[Outline]) -> list[int]:
    """Return the number of each page's type, with no regard to the links to it."""
    features = PageFeatures(urls)
    for page, outline in enumerate(outlines):
        features.add_structure(page, outline)
    return [*features.cluster(np.arange(len(urls))).tolist()]


class _Groups:
    """Groups by average linkage. A group's mean vector gives a page's mean likeness to its members."""

    def __init__(self) -> None:
        self._means = np.zeros((0, _ROUTE * (_BITS + 1)), np.float32)
        self._sizes = np.zeros(0, np.float32)
        # By each label that was ever given out, the group that it is part of now.
        self.final = np.zeros(0, np.int32)

    def add(self, vectors: Column) -> Column:
        """Put each vector in the group that is most like it, or else in a new one. Return their labels."""
        known = len(self._sizes)
        likeness = np.column_stack([vectors @ self._means.T, np.full(len(vectors), _MIN_LIKENESS)])
        groups = likeness.argmax(axis=1)
        is_new = groups == known
        groups[is_new] = known + np.arange(np.count_nonzero(is_new))
        sums = self._means * self._sizes[:, None]
        _add_by_label(sums, groups[~is_new], vectors[~is_new])
        sizes = self._sizes + totals(groups[~is_new], size=known)
        self._means = np.vstack([sums / sizes[:, None], vectors[is_new]])
        self._sizes = np.append(sizes, np.ones(np.count_nonzero(is_new), np.float32))
        labels: Column = len(self.final) + groups
        unmerged: Column = np.concatenate([self.final, np.arange(len(self._sizes))])
        self.final = self._merge()[unmerged] if is_new.any() else unmerged
        return labels

    def _merge(self) -> Column:
        """Merge the groups that are alike, and more if there are too many. Return each one's new number."""
        means, sizes, into = self._means, self._sizes, np.arange(len(self._sizes))
        likeness = means @ means.T
        np.fill_diagonal(likeness, -np.inf)
        for left in range(len(sizes), 1, -1):
            one, other = np.unravel_index(likeness.argmax(), likeness.shape)
            if likeness[one, other] < _MIN_LIKENESS and left <= _MAX_GROUPS:
                break
            both = [one, other]
            means[one] = np.average(means[both], axis=0, weights=sizes[both])
            likeness[one] = likeness[:, one] = np.average(likeness[both], axis=0, weights=sizes[both])
            likeness[other] = likeness[:, other] = -np.inf
            sizes[one], into[into == other] = sizes[both].sum(), one
        kept, numbers = np.unique(into, return_inverse=True)
        self._means, self._sizes = means[kept], sizes[kept]
        return numbers.astype(np.int32)


def _add_by_label(sums: Column, labels: Column, rows: Column) -> None:
    for label in np.unique(labels).tolist():
        sums[label] += rows[labels == label].sum(axis=0)


def _unit(rows: Column) -> Column:
    units: Column = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-6)
    return units


def _join_variations(profiles: Column, sizes: Column) -> Column:
    """Return, by group, the one that it is a variation of: itself, or the larger one most like it."""
    parts, inbound, routes = (profiles[:, row] @ profiles[:, row].T for row in (_PARTS, _INBOUND, _ROUTE))
    likeness = parts * (np.maximum(inbound, routes) >= _SAME_SOURCE)
    into, larger = np.arange(len(sizes)), list[int]()
    for group in np.argsort(-sizes, kind="stable").tolist():
        if larger and likeness[group, larger].max() >= _LIKE_PARTS:
            into[group] = larger[likeness[group, larger].argmax()]
        else:
            larger.append(group)
    return into


def _url_hashes(
    places: Container[str], folder: str, namespace: str, parameters: frozenset[str]
) -> tuple[list[int], list[int]]:
    """Return the features of the URLs in a folder, and their route if they have one.

    A route is the last folder that is no page, such as /wiki/, with any namespace in it, such as Category:,
    and the names of the parameters. As a rule, a program serves one type of page by each.
    """
    path = [*folder.split("/"), namespace]
    end = next((end for end in range(len(path) - 1, 1, -1) if "/".join(path[:end]) not in places), 1)
    route = NUMBER.sub("0", "/".join(path[1:end])) + _namespace_of(path[end]) + "&".join(sorted(parameters))
    features = route, f"{path[:-1][:2]} {route}", NUMBER.sub("0", f"{path[:-1][:3]} {route}")
    hashes = [crc32(each.encode(errors="replace")) for each in features]
    return hashes, hashes[:1] if route else []


def _namespace_of(segment: str) -> str:
    return segment[: segment.find(":") + 1]
