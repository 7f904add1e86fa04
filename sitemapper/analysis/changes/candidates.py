"""For each page that is gone, the few that may have taken its place, and how alike they are."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz import fuzz

from sitemapper.analysis.changes.vectors import KeyIndex, Vectors, terms_of
from sitemapper.analysis.similarity import run_hashes
from sitemapper.analysis.site import Site
from sitemapper.analysis.texts import MIN_TEXT_SIZE, frame_lines, own_text
from sitemapper.model.urls import bare_path
from sitemapper.store.schema import UrlRow

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_KEY_TERMS, _MAX_KEY_TERMS, _KEY_RUNS = 40, 300, 24
# One run of bytes in so many is kept, chosen by its hash so that every page keeps the same ones.
_SAMPLED = 16
_RUN_PLACES = 2**22
_CANDIDATES = 12


class Page(NamedTuple):
    url: str
    # As its server sees it.
    path: str
    # Its title without the site's name, and its file's name, in lower case and without separators.
    title: str
    name: str
    folder: str


class Likeness(NamedTuple):
    """Each from 0 to 1; None if either page has nothing to compare."""

    text: float | None
    # How much of the old page's vocabulary and of its wording the new one holds, as after a merge.
    words_kept: float | None
    wording_kept: float | None
    # The words of their titles and addresses, the rare ones counting most.
    labels: float
    title: float | None
    name: float | None
    # Whether they are in the same top folder.
    section: float


def page_of(site: Site, row: UrlRow) -> Page:
    path = site.path_of(site.map.address(row.url))
    place, _, query = unquote(path).partition("?")
    folder, _, name = bare_path(place).rpartition("/")
    # A number in a query says nothing, but a wiki has the page's name there.
    named = [value for value in re.findall("=([^&;]*)", query) if not value.isdecimal()]
    name = " ".join(named) if query else name
    return Page(row.url, path, " ".join(terms_of(site.map.label(row))), "".join(terms_of(name)), folder)


class Candidates:
    def __init__(self, old: Site, gone: Sequence[Page], new: Site, places: Sequence[Page]) -> None:
        self._pages, self._first_gone = [*places, *gone], len(places)
        self._runs: list[NDArray[np.uint32]] = []
        self._has_run = np.zeros(_RUN_PLACES, bool)
        self._texts = Vectors(self._read(((new, places), (old, gone))))
        self._labels = Vectors(map(_label_terms, self._pages))
        # Apart, so that neither kind of evidence crowds out the other's candidates.
        self._indexes = {
            keys: KeyIndex([*map(keys, range(len(places)))]) for keys in (self._text_keys, self._label_keys)
        }

    def of(self, gone: int) -> dict[int, Likeness]:
        """Pages are given by their places in the two lists."""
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

    def _read(self, sides: Sequence[tuple[Site, Sequence[Page]]]) -> Iterator[list[str]]:
        for site, pages in sides:
            frame = frame_lines(site)
            for page in pages:
                text = own_text(site, page.url, frame)
                hashes = run_hashes(text if len(text.encode()) >= MIN_TEXT_SIZE else "")
                self._runs.append(
                    np.unique(hashes[hashes < 2**32 // _SAMPLED] if len(hashes) > 1 else hashes[:0])
                )
                yield terms_of(text)

    def _text_keys(self, at: int) -> NDArray[np.int64]:
        """Runs of bytes find a copy even where every word is common."""
        # A long page may be several merged ones, each of which must find it.
        number = min(_MAX_KEY_TERMS, max(_KEY_TERMS, len(self._texts.terms[at]) // 3))
        return _as_keys(self._texts.key_terms(at, number), self._runs[at][:_KEY_RUNS])

    def _label_keys(self, at: int) -> NDArray[np.int64]:
        page = self._pages[at]
        whole = [crc32(text.encode()) for text in (page.title, page.name) if text]
        return _as_keys(self._labels.key_terms(at, _KEY_TERMS), whole)


def _as_keys(*kinds: ArrayLike) -> NDArray[np.int64]:
    """Each kind of key has its own range."""
    return np.concatenate([np.asarray(keys, np.int64) + (kind << 32) for kind, keys in enumerate(kinds)])


def _section(page: Page) -> str:
    return page.folder.lstrip("/").partition("/")[0]


def _names_alike(one: str, other: str) -> float | None:
    shorter, longer = sorted((one, other), key=len)
    alike = _alike(one, other)
    return max(alike, 0.6) if alike is not None and len(shorter) > 3 and shorter in longer else alike


def _label_terms(page: Page) -> list[str]:
    path = _CAMEL_HUMP.sub(" ", bare_path(unquote(page.path)))
    # As one word too, since /user-guide may become /user/guide.
    return [*page.title.split(), *terms_of(path), page.name, "".join(terms_of(path)[-2:])]


def _alike(one: str, other: str) -> float | None:
    """Unrelated strings have about half of their letters in common, which counts for nothing."""
    return max(0.0, fuzz.ratio(one, other) / 50 - 1) if one and other else None
