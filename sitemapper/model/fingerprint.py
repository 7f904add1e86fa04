"""A page's text, pictures and lists, reduced for comparing, and what changes by itself in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from hashlib import blake2b
from typing import Any, NamedTuple, Self

_WITH_DIGIT = re.compile(r"(?<![A-Za-z\d_-])[A-Za-z_-]*+\d[A-Za-z\d_-]*")
TIME = re.compile(r"\d:\d\d")
# The place of a page's title.
TITLE = 0
# How much of a neighbouring block's text identifies a spot.
_NEIGHBOUR_LENGTH = 100
# The first character of a Spot's text, which says what the spot covers.
_ALL, _SHAPE, _AFTER, _BEFORE, LINKS = "*=<>@"


def digest_of(*parts: str | bytes) -> int:
    """Return a number that is the same, in every process, only for the same parts. It fits in SQLite."""
    digest = blake2b(digest_size=8)
    for part in parts:
        digest.update(part.encode(errors="replace") if isinstance(part, str) else part)
        digest.update(b"\0")
    return int.from_bytes(digest.digest(), signed=True)


class Role(IntEnum):
    """What a block is to its page. The values are stored."""

    TEXT = 0
    PICTURE = 1
    # In a link, or in an entry of a list of links.
    LISTED = 2
    # In the navigation, header, footer or sidebar.
    FRAME = 3


class Block(NamedTuple):
    """One text node, or the address of one picture."""

    # A digest of the elements around it, the same on every page of a template.
    place: int
    text: str
    role: Role

    @property
    def shape(self) -> str:
        """Its text, with 0 for each number, date or random value."""
        return _WITH_DIGIT.sub("0", self.text)


@dataclass(slots=True)
class Fingerprint:
    heading: str = ""
    # The title comes first.
    blocks: list[Block] = field(default_factory=list)
    # The place of each link, and the index of its target in Targets.pages.
    links: list[tuple[int, int]] = field(default_factory=list)
    # Outside the frame, the places that come again in the entries of a list of links.
    list_places: list[int] = field(default_factory=list)
    # The places of links that have a name, and not just the number that a pager gives them.
    named_places: list[int] = field(default_factory=list)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        blocks = [Block(place, text, Role(role)) for place, text, role in values["blocks"]]
        links = [*map(tuple, values["links"])]
        return cls(values["heading"], blocks, links, values["list_places"], values["named_places"])


@dataclass(slots=True)
class Controls:
    """What a page asks of its visitor."""

    asks_password: bool = False
    offers_logout: bool = False
    asks_text: bool = False


# A place, and what is meant there: all blocks, those of one shape, those beside one text, or the links.
Spot = tuple[int, str]


@dataclass(slots=True)
class Noise:
    """The spots of a template that change by themselves, such as a clock or a teaser."""

    spots: set[Spot] = field(default_factory=set)
    # By family, the spots that have stayed the same. A banner may stand where others have a photo.
    steady: dict[str, set[Spot]] = field(default_factory=dict)

    def learn(self, first: Fingerprint, second: Fingerprint, family: str = "") -> None:
        """Learn which spots change by themselves from two answers for one URL.

        If their titles or headings differ they are two pages, and only the numbers that changed are learned.
        """
        kept = {*first.blocks} & {*second.blocks}
        shapes = [{(each.place, each.shape) for each in page.blocks} for page in (first, second)]
        counters = shapes[0] & shapes[1] - {(each.place, each.shape) for each in kept}
        self.spots.update((place, _SHAPE + shape) for place, shape in counters)
        if (first.blocks[0].shape, first.heading) != (second.blocks[0].shape, second.heading):
            return
        changed, stayed = set[Spot](), set[Spot]()
        for page in first, second:
            for at, block in enumerate(page.blocks):
                if (block.place, block.shape) not in counters:
                    (stayed if block in kept else changed).update(_spots_around(page.blocks, at))
        self.spots |= changed - stayed
        self.steady[family] = self.steady.get(family, set()) - changed | stayed

    def of(self, family: str) -> set[Spot]:
        return self.spots - self.steady.get(family, set())

    def expect_clock(self, start: Fingerprint) -> None:
        """Take a time of day on the start page for a clock, as two fetches may come within one tick of it."""
        self.spots.update(
            (each.place, _SHAPE + each.shape) for each in start.blocks if TIME.search(each.text)
        )

    def steady_blocks(self, page: Fingerprint, family: str = "") -> list[Block]:
        """Return the page's blocks without those that change by themselves."""
        spots = self.of(family)
        places = {place for place, _ in spots}
        return [
            block
            for at, block in enumerate(page.blocks)
            if block.place not in places
            or spots.isdisjoint([(block.place, _SHAPE + block.shape), *_spots_around(page.blocks, at)])
        ]


def _spots_around(blocks: list[Block], at: int) -> Iterator[Spot]:
    place = blocks[at].place
    yield place, _ALL
    yield place, _AFTER + (blocks[at - 1].text[:_NEIGHBOUR_LENGTH] if at else "")
    yield place, _BEFORE + (blocks[at + 1].text[:_NEIGHBOUR_LENGTH] if at + 1 < len(blocks) else "")
