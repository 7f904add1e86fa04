"""What a mistyped or outdated address most likely meant. notfound.js measures in the same way."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from sitemapper.store.schema import UrlRow

# A report guesses unasked, so it must be surer than a search that somebody asked for.
_NEAR_MISS = 0.7
PLAUSIBLE = 0.55
# How far the best guess must be ahead of the second.
_LEAD = 0.005
# How many URLs each quick search puts forward, and the least ratio, out of 100, that they need.
_SHORTLIST, _SHORTLIST_CUTOFF = 40, 25
# The scores of a typo. One in a short word stays just under _NEAR_MISS, so a report does not suggest it.
_TYPO, _TYPO_IN_SHORT_WORD = 0.99, 0.69
_TITLE_FACTOR = 0.9
# For a name that differs only in its numbers, and for a short one in unrelated folders.
_DOUBT_FACTOR = 0.5
_NAME_WEIGHT, _FOLDERS_WEIGHT = 0.75, 0.25
# A name inside another, from the start of a word, scores this and up to the bonus for the share it covers.
_PART_SCORE, _PART_BONUS = 0.65, 0.3
_MIN_PART_LENGTH = 4
# A name this short is an everyday word, which says little when the folders are unrelated.
_SHORT_NAME = 6
# In a word this short, one letter makes a different word, as with io and nio.
_SHORT_WORD = 3
_FOLDER_PAGES = ("readme-", "index-md")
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
    """Return how alike two addresses are, from 0 to 1. The name counts most, as pages change folders."""
    if words("-".join([*wanted.folders, wanted.name])) == words("-".join([*found.folders, found.name])):
        return 1.0
    name = max(_alike(wanted.name, found.name), _TITLE_FACTOR * _alike(wanted.name, title))
    if differ_in_numbers(wanted.name, found.name):
        name *= _DOUBT_FACTOR
    shorter, longer = sorted((set(wanted.folders), set(found.folders)), key=len)
    if (
        len(wanted.name) <= _SHORT_NAME
        and not shorter <= longer
        and OSA.distance(wanted.folders, found.folders) > 1
    ):
        name *= _DOUBT_FACTOR
    folders = OSA.normalized_similarity("-".join(wanted.folders), "-".join(found.folders))
    return max(
        name * (_NAME_WEIGHT + _FOLDERS_WEIGHT * folders),
        *(_typo_score(wanted.path, each) for each in _spellings(found.path)),
    )


def _spellings(path: str) -> list[str]:
    return [path, f"{path}index.html" if path.endswith("/") else path.removesuffix(".html")]


def _typo_score(typed: str, meant: str) -> float:
    """Return a score if one character, anywhere, is extra, missing, wrong or swapped, and otherwise 0."""
    if abs(len(typed) - len(meant)) > 1 or len(meant) < len("/ab") or OSA.distance(typed, meant) > 1:
        return 0.0
    if differ_in_numbers(typed, meant):
        return 0.0
    return _TYPO_IN_SHORT_WORD if differ_in_a_short_word(typed, meant) else _TYPO


def _alike(one: str, other: str) -> float:
    shorter, longer = sorted((one, other), key=len)
    if not shorter:
        return 0.0
    is_part = len(shorter) >= _MIN_PART_LENGTH and f"-{shorter}" in f"-{longer}"
    as_part = _PART_SCORE + _PART_BONUS * len(shorter) / len(longer) if is_part else 0.0
    return max(OSA.normalized_similarity(one, other), as_part)


def differ_in_numbers(one: str, other: str) -> bool:
    """Whether two names differ only in their numbers, as dates and versions of different things do."""
    return one != other and re.sub(r"\d+", "0", one) == re.sub(r"\d+", "0", other)


def differ_in_a_short_word(one: str, other: str) -> bool:
    ours, theirs = _WORD.findall(one.lower()), _WORD.findall(other.lower())
    pairs = zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ()
    return any(max(map(len, pair)) <= _SHORT_WORD and sorted(pair[0]) != sorted(pair[1]) for pair in pairs)


def _near(folders: list[str], others: list[str]) -> bool:
    return _alike("".join(folders), "".join(others)) >= _NEAR_MISS or folders == others


def _endings(path: str) -> list[str]:
    """Return its endings that have a folder and a name, the longest first, without any index.html."""
    names = [*filter(None, path.removesuffix("index.html").split("/"))]
    return ["/".join(names[start:]) for start in range(len(names) - 1)]


class Guesser:
    def __init__(self, rows: Iterable[UrlRow], root: str = "") -> None:
        self._rows = sorted(rows, key=lambda row: row.url)
        self._root = root
        self._addresses = [self._address(row.url) for row in self._rows]
        self._names = [address.name for address in self._addresses]
        self._paths = [address.path for address in self._addresses]
        self._titles = [words(row.title) for row in self._rows]

    def guess(self, url: str, limit: int) -> list[UrlRow]:
        """Return the plausible pages, the nearest first, for somebody who asked and will choose."""
        return [self._rows[at] for score, at in self._ranked(url)[:limit] if -score >= PLAUSIBLE]

    def near_miss(self, url: str) -> UrlRow | None:
        """Return the page that is near, if no other is as near. Wrong advice is worse than none."""
        if moved := self._same_path_elsewhere(url):
            return moved
        (score, at), (second, _), *_ = [*self._ranked(url), (0.0, 0), (0.0, 0)]
        if -score < _NEAR_MISS or second - score < _LEAD:
            return None
        wanted, found = self._address(url), self._addresses[at]
        pairs = zip([*wanted.folders, wanted.name], [*found.folders, found.name], strict=False)
        is_another = len(wanted.folders) == len(found.folders) and any(
            differ_in_a_short_word(*pair) and OSA.distance(*pair) == 1 and not differ_in_numbers(*pair)
            for pair in pairs
        )
        # Every folder may have a README, so that name says nothing.
        is_another |= wanted.name.startswith(_FOLDER_PAGES) and not _near(
            wanted.folders[-1:], found.folders[-1:]
        )
        return None if is_another else self._rows[at]

    def _same_path_elsewhere(self, url: str) -> UrlRow | None:
        """Return the one page that shares the longest ending with the URL, if that has a folder in it."""
        for ending in _endings(self._address(url).path):
            if found := self._by_ending.get(ending):
                return self._rows[found[0]] if len(found) == 1 else None
        return None

    @cached_property
    def _by_ending(self) -> dict[str, list[int]]:
        found = defaultdict[str, list[int]](list)
        for at, path in enumerate(self._paths):
            for ending in _endings(path):
                found[ending].append(at)
        return found

    def _ranked(self, url: str) -> list[tuple[float, int]]:
        wanted = self._address(url)
        searches = ((wanted.name, self._names), (wanted.path, self._paths), (wanted.name, self._titles))
        # Without its file, for a page that is a folder's index.
        folder = wanted.path.rpartition("/")[0]
        shortlist = {
            index
            for text, choices in (*searches, (f"{folder}/", self._paths))
            for _, _, index in process.extract(
                text, choices, scorer=fuzz.ratio, limit=_SHORTLIST, score_cutoff=_SHORTLIST_CUTOFF
            )
        }
        return sorted((-likeness(wanted, self._addresses[at], self._titles[at]), at) for at in shortlist)

    def _address(self, url: str) -> PathWords:
        return address_of(
            "/" + url.removeprefix(self._root) if self._root and url.startswith(self._root) else url
        )
