"""Evidence for a parent from URLs: folders, shared beginnings and dates."""

import re
from bisect import bisect_left
from sys import intern

import numpy as np

from sitemapper.analysis.hierarchy.arrays import Column, Features, numbers_of, pair, share, totals
from sitemapper.analysis.hierarchy.simple import folder_parents, place_above, place_of
from sitemapper.analysis.map.graph import ROOT, Graph

_DIGITS = re.compile(r"\d+")
_DATE = re.compile(r"[/=](?:19|20)\d\d(?:[/-]?\d\d){0,2}$")
_MONTH_OR_DAY = re.compile(r"[/=](?:19|20)\d\d(?:[/-]?[0-3]\d){1,2}$")
# Only a hint, as generators keep these names in any language. The fitted weights decide what it is worth.
_CROSS_SECTION = re.compile(r"[/?&](?:tags?|authors?|archives?|search|sitemap)(?:[/.?=]|$)", re.IGNORECASE)
_CATEGORY = re.compile(r"[/?&=](?:[ck]at[eé]gor|cat=)", re.IGNORECASE)
_COMPARED_LENGTH = 48
_MIN_STEM, _PLURALS_SEARCHED = 2, 20
_ENDING = re.compile(r"[a-z]{2,3}(?:/|$)")


class Addresses:
    def __init__(self, graph: Graph) -> None:
        places = [place_of(url) for url in graph.urls]
        above = [intern(place_above(place)) for place in places]
        self.folder_parent = np.array(
            [-1 if each is None else each for each in folder_parents(graph, places)], np.int32
        )
        self.folder = numbers_of(above)
        self._plural = np.array(_plural_pages(places, above), np.int32)
        # Pages in folders that differ only in digits, or with the same query parameters, are of one kind.
        self.kind = (
            numbers_of(
                f"{_DIGITS.sub('0', folder)}{place.partition('?')[2].partition('=')[0]}"
                for place, folder in zip(places, above, strict=True)
            )
            + 1
        )
        self.kind[ROOT] = 0
        self._depth = np.array([place.count("/") + ("?" in place) for place in places], np.int16)
        self._is_date, self._is_cross_section, self._is_category = (
            np.array([bool(pattern.search(place)) for place in places])
            for pattern in (_DATE, _CROSS_SECTION, _CATEGORY)
        )
        self.is_month_or_day = np.array([bool(_MONTH_OR_DAY.search(place)) for place in places])
        self.is_archive = self._is_date | self._is_cross_section
        names = [
            place[len(folder) + 1 :].encode(errors="replace")
            for place, folder in zip(places, above, strict=True)
        ]
        self._names = (
            np.array(names, f"S{min(_COMPARED_LENGTH, max(map(len, names)) + 1)}")
            .view(np.uint8)
            .reshape(len(names), -1)
        )
        self._name_length = np.count_nonzero(self._names, axis=1).astype(np.int8)
        self.folder_size, self.kind_size = totals(self.folder), totals(self.kind)
        self._children = totals(self.folder_parent + 1, size=len(places) + 1)[1:]

    def candidates(self) -> Column:
        pages = np.arange(len(self.folder))
        return np.concatenate([pair(pages, each)[each >= 0] for each in (self.folder_parent, self._plural)])

    def is_near(self, child: Column, parent: Column) -> Column:
        near: Column = (self.folder_parent[child] == parent) | (self.folder[child] == self.folder[parent])
        return near

    def features(self, child: Column, parent: Column) -> Features:
        size, holder = len(self.folder), self.folder_parent[child]
        same_folder = self.folder[child] == self.folder[parent]
        common = np.argmin((self._names[child] == self._names[parent]) & (self._names[child] > 0), axis=1)
        is_prefix = (common == self._name_length[parent]) & (common > 0)
        # post-10 does not lie under post-1.
        is_longer_number = _is_digit(self._names[child, common]) & _is_digit(self._names[child, common - 1])
        return {
            "folder_parent": (holder == parent) & (parent != ROOT),
            "folder_plural": self._plural[child] == parent,
            "folder_has_plural": (self._plural[child] >= 0) & (self._plural[child] != parent),
            "folder_grandparent": (holder > ROOT) & (self.folder_parent[holder] == parent),
            "folder_elsewhere": (holder > ROOT) & (holder != parent),
            "folder_steps": np.where(holder == parent, self._depth[child] - self._depth[parent], 0),
            "folder_inverted": self.folder_parent[parent] == child,
            "folder_shared": same_folder,
            "folder_share_of_site": share(self.folder_size[self.folder[child]], size),
            "folder_depths": self._depth[child] - self._depth[parent],
            "folder_child_holds": self._children[child] > 0,
            "folder_parent_holds": self._children[parent] > 0,
            "folder_name_extends": same_folder & is_prefix & ~is_longer_number,
            "same_kind": self.kind[child] == self.kind[parent],
            "parent_kind_share": share(self.kind_size[self.kind[parent]], size),
            "parent_is_date": self._is_date[parent],
            "parent_is_cross_section": self._is_cross_section[parent],
            "parent_is_category": self._is_category[parent],
            "child_is_cross_section": self.is_archive[child],
            "child_is_category": self._is_category[child],
        }


def _plural_pages(places: list[str], folders: list[str]) -> list[int]:
    """Return, by page, the one named as its folder but for an ending, as /hats is for /hat/red. Or -1."""
    ordered, pages = sorted(places), {place: page for page, place in enumerate(places)}
    plurals = {}
    for folder in {*folders} - pages.keys():
        stem = folder[:-1]
        if len(stem.rpartition("/")[2]) >= _MIN_STEM and folder[-1].isalpha():
            # Those in the folder itself stand between these two points.
            starts = bisect_left(ordered, stem), bisect_left(ordered, f"{folder}0")
            near = (each for start in starts for each in ordered[start : start + _PLURALS_SEARCHED])
            found = [
                each
                for each in near
                if each.startswith(stem)
                and not each.startswith(f"{folder}/")
                and _ENDING.match(each, len(stem))
            ]
            if found:
                plurals[folder] = pages[min(found, key=len)]
    return [plurals.get(folder, -1) for folder in folders]


def _is_digit(codes: Column) -> Column:
    return (codes >= ord("0")) & (codes <= ord("9"))
