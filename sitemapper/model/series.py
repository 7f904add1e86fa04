"""URLs that differ only in numbers or random tokens, as the pages of a calendar or an archive do."""

import re
from functools import lru_cache

from sitemapper.model.queries import is_token

NUMBER = re.compile(r"\d+")
TOKEN_MARK = "\0"
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?=(?:[01]\d(?:[0-3]\d)?)?(?!\d))")
_LONG_WORD = re.compile(r"[A-Za-z\d]{16,}")
# Page after page links to the same URLs while they are held back.
_URLS_KEPT = 10_000


def from_root(url: str) -> str:
    """The path and query of a web URL."""
    return url[url.find("/", len("https://")) :]


@lru_cache(_URLS_KEPT)
def shape_of(url: str) -> str:
    """The path and query, with 0 for each number and a mark for each token."""
    return NUMBER.sub("0", _LONG_WORD.sub(_mask_token, from_root(url)))


@lru_cache(_URLS_KEPT)
def series_of(url: str) -> str | None:
    """What a series' URLs share. A calendar's days and months are one series, as are a session's pages."""
    place = from_root(url)
    if not NUMBER.search(place):
        return None
    shape = shape_of(url)
    if TOKEN_MARK in shape:
        return shape[: shape.index(TOKEN_MARK) + 1]
    year = YEAR.search(place)
    return f"{NUMBER.sub('0', place[: year.start()])}year" if year else shape


def _mask_token(word: re.Match[str]) -> str:
    return TOKEN_MARK if is_token(word[0]) else word[0]
