"""What the map calls a page: its title without the site's name, or else what links call it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from sitemapper.items import Link

_SEPARATOR = re.compile(r"\s+(?:[-–—|·•»«›/~]+|::)\s+|\s+(?=\([^()]+\)$)")
# One Latin letter is a bullet or an index's initial; in other scripts it may be a word.
_WORD = re.compile(r"\w\w|[^\W\x00-\xff]")
# A few pages, such as downloads and search, often come from another template.
_NEARLY_ALL = 0.8


def shared_suffix(titles: Iterable[str]) -> str:
    """The longest ending, from a separator on, that nearly all of the titles have."""
    named = [title for title in titles if title]
    endings = Counter(ending for title in named for ending in _endings(title))
    shared = [ending for ending, times in endings.items() if times >= max(2, _NEARLY_ALL * len(named))]
    return max(shared, key=len, default="")


def labels_from_links(links: Iterable[tuple[str, Link]]) -> dict[str, str]:
    """By page, the commonest text of the links to it. A text that only repeats the address says nothing."""
    texts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for page, link in links:
        if link.text not in (link.href, unquote(link.href), link.url) and _WORD.search(link.text):
            texts[page][link.text] += 1
    return {
        page: max(sorted(counts), key=lambda text: (counts[text], len(text)))
        for page, counts in texts.items()
    }


def _endings(title: str) -> Iterator[str]:
    return (title[separator.start() :] for separator in _SEPARATOR.finditer(title))
