"""Ending series of pages that are shown to have no end."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from datetime import UTC, datetime
from operator import attrgetter

from sitemapper.crawling.pending import Doubt, Probing, ask
from sitemapper.items import Resource
from sitemapper.model.conclusions import Conclusions, Effect, Variant
from sitemapper.model.families import NUMBER, TOKEN_MARK, YEAR, from_root, series_of, shape_of
from sitemapper.model.fingerprint import Fingerprint, Noise, Role
from sitemapper.model.urls import folder_of, origin_of

# A family is tested once this many of its pages have been reached only from each other.
_TESTED_AFTER = 8
# An endless one goes on for this many pages after the last that brought something new: two years each way.
MAX_EMPTY_PAGES = 48
_FAR_NUMBER = 1_000_000_000
_FAR_YEARS = 10
# After this many years, every date falls on the same weekday again.
_CALENDAR_CYCLE = 28
# The family of all paths that have one name this often.
_REPEATING, _REPEATS = "repeating", 3
# A page loops once this many of the folders above it have served the same content.
_LOOP_REPEATS = 2
# Only the last digits of a longer number are read.
_MAX_DIGITS = 18
_SEPARATOR = re.compile("[/&-]")


@dataclass(slots=True)
class Steps:
    """The URLs of one shape to which only their own series leads."""

    # None until it is tested.
    is_endless: bool | None = None
    held: set[str] = field(default_factory=set)
    room: int = _TESTED_AFTER
    untested: list[Resource] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)
    # A far page shows what an empty one has and links to, and a second what differs even between empty ones.
    empty_shapes: set[str] = field(default_factory=set)
    noise: Noise = field(default_factory=Noise)
    empty_pages: list[str] = field(default_factory=list)


class Traps:
    """Stops endless series.

    Length alone makes no trap. A series is one if it leads on from a number that nobody could have reached.
    """

    def __init__(self, taken: Container[str], conclusions: Conclusions) -> None:
        self._taken = taken
        self._conclusions = conclusions
        self._families = defaultdict(Steps, {_REPEATING: Steps(is_endless=True, room=MAX_EMPTY_PAGES)})
        self._waiting: set[str] = set()
        self._released: set[str] = set()
        self._arrived: list[Resource] = []
        self._contents: set[int] = set()

    def doubts_on(self, page: Resource, shorten: Callable[[str], str]) -> Callable[[str], Doubt]:
        if self._repeats_folders_above(page):
            folder = folder_of(page.url)
            return lambda url: Doubt.LOOP if url.startswith(folder) else Doubt.NONE
        series = series_of(page.url)

        def doubt_on(url: str) -> Doubt:
            is_step = _repeats(url) or (series and series_of(shorten(url)) == series)
            return Doubt.STEP if is_step else Doubt.NONE

        return doubt_on

    def holds(self, url: str) -> bool:
        steps = self._families[family := _family_of(url)]
        if url in self._released or steps.is_endless is False:
            return False
        steps.held.add(url)
        self._waiting.add(family)
        return True

    def is_watching(self, url: str) -> bool:
        return url in self._released

    def has_stopped(self, url: str) -> bool:
        return (family := _family_of(url)) in self._families and url in self._families[family].held

    def observe(self, page: Resource) -> None:
        if page.url in self._released:
            self._arrived.append(page)

    def judge(self, followed: Container[str], useless: Container[str]) -> None:
        """Count the steps of the last round. Those that are *useless* will end their family as variants."""
        arrived, self._arrived = sorted(self._arrived, key=attrgetter("url")), []
        for page in arrived:
            steps = self._families[family := _family_of(page.url)]
            self._waiting.add(family)
            if page.url in useless or not page.notes.fingerprint:
                steps.room += 1
            elif steps.is_endless is None:
                steps.untested.append(page)
            elif _is_new(page, steps, followed):
                steps.room = MAX_EMPTY_PAGES
            else:
                steps.empty_pages.append(page.url)

    def release(self) -> Probing[list[str]]:
        urls: list[str] = []
        waiting, self._waiting = sorted(self._waiting), set()
        for steps in map(self._families.__getitem__, waiting):
            held = sorted(url for url in steps.held if url not in self._taken)
            if held and steps.is_endless is None and len(steps.untested) >= _TESTED_AFTER:
                yield from _test_whether_endless(steps)
            count = len(held) if steps.is_endless is False else min(len(held), steps.room)
            self._released.update(() if steps.is_endless is False else held[:count])
            urls += held[:count]
            steps.held, steps.room = set(held[count:]), steps.room - count
        return urls

    def conclude(self) -> None:
        """Record the empty pages of each trap as variants, since they are not pages of the site."""
        for steps in self._families.values():
            if any(url not in self._taken for url in steps.held):
                self._conclusions.variants.update({url: Variant(Effect.VIEWS) for url in steps.empty_pages})

    def _repeats_folders_above(self, page: Resource) -> bool:
        """Whether the folders above the page have served the same content.

        Relative links on a page that is served for every URL lead ever deeper.
        """
        if not page.notes.controls or not page.notes.targets.pages:
            return False
        content = hash((page.title, page.notes.digest, page.notes.links_digest))
        folder, repeats = folder_of(page.url), 0
        self._contents.add(hash((folder, content)))
        while folder.count("/") > len("///"):
            folder = folder_of(folder[:-1])
            repeats += hash((folder, content)) in self._contents
        return repeats >= _LOOP_REPEATS


def _family_of(url: str) -> str:
    if _repeats(url):
        return _REPEATING
    # Months may have names, so a calendar's pages are told apart by their depth alone.
    return (
        f"{series_of(url)} {len(_SEPARATOR.findall(url))}" if YEAR.search(from_root(url)) else shape_of(url)
    )


def _repeats(url: str) -> bool:
    segments = url.partition("?")[0].split("/")[3:]
    if len(segments) - len({*segments}) < _REPEATS - 1:
        return False
    return any(count >= _REPEATS and not name.isdecimal() for name, count in Counter(segments).items())


def _is_new(page: Resource, steps: Steps, followed: Container[str]) -> bool:
    """Whether it has text, a picture or a link that an empty page would lack."""
    # Numbers come with the URL, so text is compared by its shape.
    blocks = steps.noise.steady_blocks(page.notes.fingerprint or Fingerprint())
    texts = {
        each.text if each.role is Role.PICTURE else each.shape
        for each in blocks
        if each.shape not in steps.empty_shapes
    }
    is_new = not texts <= steps.seen
    steps.seen |= texts
    return is_new or any(
        url in followed and not _repeats(url) and shape_of(url) not in steps.empty_shapes
        for url in page.notes.targets.pages
        if series_of(url) != series_of(page.url) or not series_of(url)
    )


def _test_whether_endless(steps: Steps) -> Probing[None]:
    pages, steps.untested, steps.is_endless = steps.untested, [], False
    if TOKEN_MARK in shape_of(pages[0].url):
        steps.is_endless = yield from _has_fresh_tokens(pages[-1])
    else:
        steps.is_endless = yield from _has_far_pages(steps, [page.url for page in pages])
    steps.room = MAX_EMPTY_PAGES
    steps.empty_pages = [page.url for page in pages if steps.is_endless and not _is_new(page, steps, ())]


def _has_fresh_tokens(page: Resource) -> Probing[bool]:
    """Whether the page links to different tokens when it is fetched again.

    This is the test for a series of tokens, in which no far page can be guessed.
    """
    again, series = (yield from ask(page.url)), series_of(page.url)
    links = {url for url in again.notes.targets.pages if series_of(url) == series} if again else set()
    return bool(links - {page.url}) and (links - {page.url}).isdisjoint(page.notes.targets.pages)


def _has_far_pages(steps: Steps, urls: list[str]) -> Probing[bool]:
    origin, place = origin_of(urls[-1]), from_root(urls[-1])
    if all(YEAR.search(from_root(url)) for url in urls) and (found := YEAR.search(place)):
        years = int(found[0]), datetime.now(UTC).year
        # A calendar may be endless in just one direction.
        tries = [
            (max(years) + _FAR_YEARS, _CALENDAR_CYCLE),
            (min(years) - 2 * _CALENDAR_CYCLE, -_CALENDAR_CYCLE),
        ]
    else:
        columns = zip(*(NUMBER.findall(from_root(url)) for url in urls), strict=False)
        _, counter = max(((len(set(column)), at) for at, column in enumerate(columns)), default=(0, 0))
        if not (found := next(iter([*NUMBER.finditer(place)][counter:]), None)):
            return False
        tries = [(int(found[0][-_MAX_DIGITS:]) + _FAR_NUMBER, 1)]
    before, after = origin + place[: found.start()], place[found.end() :]
    for far, step in tries:
        page = yield from ask(f"{before}{far}{after}")
        if page and (empty := page.notes.fingerprint) and _leads_further(page, far, step > 0):
            other = yield from ask(f"{before}{far + step}{after}")
            steps.noise.learn(empty, (other and other.notes.fingerprint) or empty)
            steps.empty_shapes = {
                *(each.shape for each in empty.blocks),
                *map(shape_of, page.notes.targets.pages),
            }
            return True
    return False


def _leads_further(page: Resource, far: int, is_upward: bool) -> bool:
    """Whether it links to a page of its family that lies beyond it, and not just back."""

    def position(url: str) -> list[int]:
        # The year counts first, wherever it stands.
        place = from_root(url)
        return [int(number[-_MAX_DIGITS:]) for number in (*YEAR.findall(place), *NUMBER.findall(place))]

    links = {url for url in page.notes.targets.pages if _family_of(url) == _family_of(page.url)} - {page.url}
    own, others = position(page.url), [*map(position, links)]
    if far >= _FAR_NUMBER:
        # Only the number that the probe chose counts, as another may be a pager's.
        at = own.index(max(own))
        return any(other[at : at + 1] > own[at : at + 1] for other in others)
    # Two neighbours with its own numbers are named months, one on either side.
    return others.count(own) > 1 or any(other > own if is_upward else other < own for other in others)
