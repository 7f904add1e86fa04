"""A page as its stream of tags, and which runs of those are whole fragments of a tree."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from turbohtml import TokenType, tokenize

from sitemapper.model.errors import UsageError

MAX_TAGS = 1_000_000

# HTML 4.01, index of elements.
_END_OPTIONAL = "body colgroup dd dt head html li option p tbody td tfoot th thead tr"
_END_FORBIDDEN = "area base basefont br col frame hr img input isindex link meta param"
_UNCLOSED = frozenset(f"{_END_OPTIONAL} {_END_FORBIDDEN}".split())


class Tag(NamedTuple):
    """A start tag, or an end tag as `/name`, with the text that follows it and its href."""

    name: str
    text: str = ""
    link: str | None = None


def check_size(source: str) -> None:
    if source.count("<") > MAX_TAGS:
        raise UsageError(
            f"the page has more than {MAX_TAGS:,} tags, which is the limit for finding what repeats"
        )


def read_stream(source: str, ignore: Iterable[str] = ()) -> list[Tag]:
    check_size(source)
    ignored = {name.lower().removeprefix("/") for name in ignore}
    found: list[tuple[str, list[str], str | None]] = []
    text: list[str] = []
    for token in tokenize(source):
        kind = token.type
        if kind is TokenType.TEXT:
            text.append(token.data or "")
        elif (name := token.tag) and name not in ignored:
            text = []
            is_end = kind is TokenType.END_TAG
            found.append((f"/{name}", text, None) if is_end else (name, text, token.attr("href")))
    return [Tag(name, "".join(pieces), link) for name, pieces, link in found]


def needs_no_end_tag(name: str) -> bool:
    """Whether HTML 4.01 makes the element's end tag optional, or forbids it."""
    return name.lower() in _UNCLOSED


def paired(names: Sequence[str]) -> list[int]:
    """Return the places of the tags that are left once unpaired ones are removed.

    As in a well-shaped run, two tags do not pair across one that needs an end and has none.
    """
    kept, open_tags = [], list[int]()
    for place, name in enumerate(names):
        if not name.startswith("/"):
            open_tags.append(place)
        elif (opener := _close(names, rest := open_tags.copy(), name)) is not None:
            kept += [opener, place]
            open_tags = rest
    return sorted({*kept, *(place for place, name in enumerate(names) if name in _UNCLOSED)})


def _close(names: Sequence[str], open_tags: list[int], end_tag: str) -> int | None:
    """Take the start tag that an end tag closes off the stack, passing only tags that need no end."""
    element = end_tag[1:]
    while open_tags and names[open_tags[-1]] != element and names[open_tags[-1]] in _UNCLOSED:
        open_tags.pop()
    return open_tags.pop() if open_tags and names[open_tags[-1]] == element else None


class Shapes:
    """Tells, for any start in a stream, at which lengths the run from it is well-shaped."""

    def __init__(self, names: Sequence[str]) -> None:
        partners: dict[int, int] = {}
        open_tags: list[int] = []
        for place, name in enumerate(names):
            if not name.startswith("/"):
                open_tags.append(place)
            elif (opener := _close(names, open_tags, name)) is not None:
                partners[opener] = place
            else:
                # No well-shaped run holds this tag, so none can pair tags on either side of it.
                open_tags.clear()

        # How far a run from each place can reach.
        self.reach = list(range(len(names) + 1))
        steps = [0] * len(names)
        for place in reversed(range(len(names))):
            if place in partners:
                self.reach[place] = self.reach[partners[place] + 1]
                if names[place] not in _UNCLOSED:
                    steps[place], steps[partners[place]] = 1, -1
            elif names[place] in _UNCLOSED:
                self.reach[place] = self.reach[place + 1]

        # Within its reach, a run may end wherever as many tags are waiting for their end as at its start.
        self._depths = [0, *accumulate(steps)]
        self._places: defaultdict[int, list[int]] = defaultdict(list)
        for place, depth in enumerate(self._depths):
            self._places[depth].append(place)

    def lengths(self, start: int, shortest: int, longest: int) -> list[int]:
        ends, last = self._places[self._depths[start]], min(start + longest, self.reach[start])
        return [end - start for end in ends[bisect_left(ends, start + shortest) : bisect_right(ends, last)]]
