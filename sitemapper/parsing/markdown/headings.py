"""The anchors that GitHub gives to headings."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

# Letters, marks, digits, letter-like numbers, and connectors such as `_`.
_KEPT_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")
# Unicode counts the joiners as word characters too.
_KEPT_CHARACTERS = " -\u200c\u200d"


def heading_anchors(headings: Iterable[str]) -> Iterator[str]:
    """A name that is taken gets -1, -2 and so on."""
    repeats: Counter[str] = Counter()
    taken: set[str] = set()
    for heading in headings:
        name = slug = _slug(heading)
        while name in taken:
            repeats[slug] += 1
            name = f"{slug}-{repeats[slug]}"
        taken.add(name)
        yield name


def _slug(text: str) -> str:
    kept = (
        each
        for each in text.lower()
        if each in _KEPT_CHARACTERS or unicodedata.category(each).startswith(_KEPT_CATEGORIES)
    )
    return "".join(kept).replace(" ", "-")
