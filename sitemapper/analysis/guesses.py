"""What a mistyped or outdated address most likely meant."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from sitemapper.store.schema import UrlRow

# A report guesses unasked, so it must be surer than a search that somebody asked for.
NEAR_MISS = 0.7
PLAUSIBLE = 0.55
_NEAR_ANCHOR = 0.8
_SHORTLIST = 40
_ORIGIN = re.compile(r"^(?:[a-z][a-z0-9+.-]*:)?//[^/]*")
_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?:(?:^|/)(?:index|default))?(?:\.(?:[sx]?html?|php|aspx?|jsp))?/*$")


class Address(NamedTuple):
    """A URL without what people get wrong and never mean: case, endings and the kind of separator."""

    folder: str
    name: str


def words(text: str) -> str:
    return "-".join(_WORD.findall(text.lower()))


def address_of(url: str) -> Address:
    path = unquote(_ORIGIN.sub("", url).partition("#")[0].partition("?")[0]).lower()
    folder, _, name = _ENDING.sub("", path, count=1).rpartition("/")
    return Address(words(folder), words(name))


def likeness(wanted: Address, found: Address, title: str) -> float:
    """From 0 to 1. The name counts most, as pages move between folders. notfound.js does the same."""
    name = max(_alike(wanted.name, found.name), 0.9 * _alike(wanted.name, title))
    if _differ_in_numbers(wanted.name, found.name):
        name *= 0.7
    if words("-".join(wanted)) == words("-".join(found)):
        return 1.0
    return name * (0.75 + 0.25 * OSA.normalized_similarity(wanted.folder, found.folder))


def _alike(one: str, other: str) -> float:
    shorter, longer = sorted((one, other), key=len)
    if not shorter:
        return 0.0
    is_part = len(shorter) >= 4 and f"-{shorter}" in f"-{longer}"
    return max(
        OSA.normalized_similarity(one, other), 0.65 + 0.3 * len(shorter) / len(longer) if is_part else 0.0
    )


class Guesser:
    def __init__(self, records: Iterable[UrlRow], root: str = "") -> None:
        self._records = sorted(records)
        self._root = root
        self._addresses = [self._address(record.url) for record in self._records]
        self._names = [address.name for address in self._addresses]
        self._paths = ["-".join(address) for address in self._addresses]
        self._titles = [words(record.title) for record in self._records]

    def guess(self, url: str, at_least: float, limit: int = 1) -> list[UrlRow]:
        wanted = self._address(url)
        searches = ((wanted.name, self._names), ("-".join(wanted), self._paths), (wanted.name, self._titles))
        shortlist = {
            index
            for text, choices in searches
            for _, _, index in process.extract(
                text, choices, scorer=fuzz.ratio, limit=_SHORTLIST, score_cutoff=25
            )
        }
        scored = sorted((-likeness(wanted, self._addresses[at], self._titles[at]), at) for at in shortlist)
        return [self._records[at] for score, at in scored[:limit] if -score >= at_least]

    def _address(self, url: str) -> Address:
        return address_of(
            "/" + url.removeprefix(self._root) if self._root and url.startswith(self._root) else url
        )


class AnchorGuesser:
    """For the anchors of one page."""

    def __init__(self, anchors: list[str]) -> None:
        self._by_words = {words(name): name for name in reversed(anchors)}
        self._choices = [*reversed(self._by_words)]

    def __len__(self) -> int:
        return len(self._choices)

    def guess(self, fragment: str, may_search: bool = True) -> str | None:
        wanted = unquote(fragment)
        name = self._by_words.get(words(wanted))
        if name is None and may_search:
            found = process.extractOne(
                words(wanted), self._choices, scorer=OSA.normalized_similarity, score_cutoff=_NEAR_ANCHOR
            )
            name = self._by_words[found[0]] if found else None
        return name if name and not _differ_in_numbers(wanted, name) else None


def _differ_in_numbers(one: str, other: str) -> bool:
    """Names that differ only in their numbers, such as dates and versions, are different things."""
    return one != other and re.sub(r"\d+", "0", one) == re.sub(r"\d+", "0", other)
