"""Titles without the site's name that they all repeat."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

_SEPARATOR = re.compile(r"\s+(?:[-–—|·•»«›/~]+|::)\s+|\s+(?=\([^()]+\)$)")
# A few pages, such as downloads and search, often come from another template.
_NEARLY_ALL = 0.8


def shared_suffix(titles: Iterable[str]) -> str:
    """The longest ending, from a separator on, that nearly all of the titles have."""
    named = [title for title in titles if title]
    endings = Counter(ending for title in named for ending in _endings(title))
    shared = [ending for ending, times in endings.items() if times >= max(2, _NEARLY_ALL * len(named))]
    return max(shared, key=len, default="")


def _endings(title: str) -> Iterator[str]:
    return (title[separator.start() :] for separator in _SEPARATOR.finditer(title))
