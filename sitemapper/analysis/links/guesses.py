"""What a mistyped or outdated address most likely meant. notfound.js measures in the same way."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from sitemapper.store.schema import UrlRow

# A report guesses unasked, so it must be surer than a search that somebody asked for.
NEAR_MISS = 0.7
PLAUSIBLE = 0.55
_LEAD = 0.005
_SHORTLIST = 40
# A name this short is an everyday word, which says little when the folders are unrelated.
_SHORT_NAME = 6
# One letter makes another word of one this short, as with io and nio.
_SHORT_WORD = 3
_ORIGIN = re.compile(r"^(?:[a-z][a-z0-9+.-]*:)?//[^/]*")
_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?:(?:^|/)(?:index|default))?(?:\.(?:[sx]?html?|php|aspx?|jsp))?/*$")
# What a sentence leaves at the end of an address.
_PUNCTUATION = re.compile(r"""[\s.,;:!)\]>"']+$""")
_PROGRAM = re.compile(r"\.(?:php|aspx?|jsp|cgi)$")


class PathWords(NamedTuple):
    # In lower case.
    path: str
    # These are without what people get wrong and never mean: endings, and the kind of separator.
    folders: list[str]
    name: str


def words(text: str) -> str:
    return "-".join(_WORD.findall(text.lower()))


_folder_words = lru_cache(maxsize=1024)(words)


def address_of(url: str) -> PathWords:
    path, _, query = unquote(_ORIGIN.sub("", url).partition("#")[0]).lower().partition("?")
    *folders, name = _ENDING.sub("", _PUNCTUATION.sub("", path), count=1).split("/")
    # A program's page is named by its query.
    if query and (not name or _PROGRAM.search(path)):
        path, folders, name = f"{path}?{query}", [*folders, name], query
    return PathWords(path, [*filter(None, map(_folder_words, folders))], words(name))


def likeness(wanted: PathWords, found: PathWords, title: str) -> float:
    """From 0 to 1. The name counts most, as pages move between folders."""
    if words("-".join([*wanted.folders, wanted.name])) == words("-".join([*found.folders, found.name])):
        return 1.0
    name = max(_alike(wanted.name, found.name), 0.9 * _alike(wanted.name, title))
    if differ_in_numbers(wanted.name, found.name):
        name *= 0.5
    shorter, longer = sorted((set(wanted.folders), set(found.folders)), key=len)
    if (
        len(wanted.name) <= _SHORT_NAME
        and not shorter <= longer
        and OSA.distance(wanted.folders, found.folders) > 1
    ):
        name *= 0.5
    folders = OSA.normalized_similarity("-".join(wanted.folders), "-".join(found.folders))
    return max(name * (0.75 + 0.25 * folders), *(_slip(wanted.path, each) for each in _spellings(found.path)))


def _spellings(path: str) -> list[str]:
    return [path, f"{path}index.html" if path.endswith("/") else path.removesuffix(".html")]


def _slip(typed: str, meant: str) -> float:
    """For one character too many, too few, wrong or swapped, wherever it stands."""
    if abs(len(typed) - len(meant)) > 1 or len(meant) < len("/ab") or OSA.distance(typed, meant) > 1:
        return 0.0
    if differ_in_numbers(typed, meant):
        return 0.0
    return 0.69 if differ_in_a_short_word(typed, meant) else 0.99


def _alike(one: str, other: str) -> float:
    shorter, longer = sorted((one, other), key=len)
    if not shorter:
        return 0.0
    is_part = len(shorter) >= 4 and f"-{shorter}" in f"-{longer}"
    return max(
        OSA.normalized_similarity(one, other), 0.65 + 0.3 * len(shorter) / len(longer) if is_part else 0.0
    )


def differ_in_numbers(one: str, other: str) -> bool:
    """Names that differ only in their numbers, such as dates and versions, are different things."""
    return one != other and re.sub(r"\d+", "0", one) == re.sub(r"\d+", "0", other)


def differ_in_a_short_word(one: str, other: str) -> bool:
    ours, theirs = _WORD.findall(one.lower()), _WORD.findall(other.lower())
    pairs = zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ()
    return any(max(map(len, pair)) <= _SHORT_WORD and sorted(pair[0]) != sorted(pair[1]) for pair in pairs)


class Guesser:
    def __init__(self, records: Iterable[UrlRow], root: str = "") -> None:
        self._records = sorted(records, key=lambda record: record.url)
        self._root = root
        self._addresses = [self._address(record.url) for record in self._records]
        self._names = [address.name for address in self._addresses]
        self._paths = [address.path for address in self._addresses]
        self._titles = [words(record.title) for record in self._records]

    def guess(self, url: str, limit: int) -> list[UrlRow]:
        """For somebody who asked, and will choose."""
        return [self._records[at] for score, at in self._ranked(url)[:limit] if -score >= PLAUSIBLE]

    def near_miss(self, url: str) -> UrlRow | None:
        """Wrong advice is worse than none, so one page must be near and no other as near."""
        (score, at), (second, _), *_ = [*self._ranked(url), (0.0, 0), (0.0, 0)]
        if -score < NEAR_MISS or second - score < _LEAD:
            return None
        wanted, found = self._address(url), self._addresses[at]
        pairs = zip([*wanted.folders, wanted.name], [*found.folders, found.name], strict=False)
        is_another = len(wanted.folders) == len(found.folders) and any(
            differ_in_a_short_word(*pair) and OSA.distance(*pair) == 1 and not differ_in_numbers(*pair)
            for pair in pairs
        )
        return None if is_another else self._records[at]

    def _ranked(self, url: str) -> list[tuple[float, int]]:
        wanted = self._address(url)
        searches = ((wanted.name, self._names), (wanted.path, self._paths), (wanted.name, self._titles))
        # Without its file, for a page that is a folder's index.
        folder = wanted.path.rpartition("/")[0]
        shortlist = {
            index
            for text, choices in (*searches, (f"{folder}/", self._paths))
            for _, _, index in process.extract(
                text, choices, scorer=fuzz.ratio, limit=_SHORTLIST, score_cutoff=25
            )
        }
        return sorted((-likeness(wanted, self._addresses[at], self._titles[at]), at) for at in shortlist)

    def _address(self, url: str) -> PathWords:
        return address_of(
            "/" + url.removeprefix(self._root) if self._root and url.startswith(self._root) else url
        )
