"""Ending series of pages that have no end."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum, auto
from typing import NamedTuple

from sitemapper.crawling.pending import Doubt
from sitemapper.crawling.probes import Probing, ask
from sitemapper.items import Resource
from sitemapper.model.lessons import Effect, Lessons, Variant
from sitemapper.model.series import NUMBER, TOKEN_MARK, YEAR, family_of, from_root, shape_of
from sitemapper.model.urls import folder_of, origin_of

# A series is tested once this many of its pages have been reached only from each other.
_TESTED_AFTER = 8
# An endless series goes on for this many pages after the last that brought something new.
MAX_EMPTY_PAGES = 48
_FAR_NUMBER = 1_000_000_000
_FAR_YEARS = 10
# Every date falls on the same weekday again.
_CALENDAR_CYCLE = 28


class Length(Enum):
    UNKNOWN = auto()
    FINITE = auto()
    ENDLESS = auto()


class Step(NamedTuple):
    url: str
    title: str
    digest: int
    links: list[str]


@dataclass(slots=True)
class Series:
    """The URLs of one shape."""

    length: Length = Length.UNKNOWN
    held: set[str] = field(default_factory=set)
    steps: list[Step] = field(default_factory=list)
    digests: set[int] = field(default_factory=set)
    # A made-up page shows what an empty one links to, and whether even empty ones differ in their text.
    empty_shapes: set[str] = field(default_factory=set)
    has_steady_text: bool = True
    empty_pages: list[str] = field(default_factory=list)
    room: int = _TESTED_AFTER


class Traps:
    """A long series is no trap. One that also has a page for a number that nobody could have reached is."""

    def __init__(self, taken: Container[str], lessons: Lessons) -> None:
        self._taken = taken
        self._lessons = lessons
        self._series: dict[str, Series] = {}
        self._waiting: dict[str, Series] = {}
        self._released: set[str] = set()
        self._arrived: list[Step] = []
        self._contents: set[int] = set()

    def doubts_on(self, page: Resource, shorten: Callable[[str], str]) -> Callable[[str], Doubt]:
        if self._repeats_folders_above(page):
            folder = folder_of(page.url)
            return lambda url: Doubt.LOOP if url.startswith(folder) else Doubt.NONE
        family = family_of(page.url)
        if not family or (family in self._series and self._series[family].length is Length.FINITE):
            return lambda url: Doubt.NONE
        return lambda url: Doubt.STEP if family_of(shorten(url)) == family else Doubt.NONE

    def holds(self, url: str) -> bool:
        if url in self._released:
            return False
        series = self._series.setdefault(shape := shape_of(url), Series())
        if series.length is Length.FINITE:
            return False
        series.held.add(url)
        self._waiting[shape] = series
        return True

    def has_stopped(self, url: str) -> bool:
        series = self._series.get(shape_of(url))
        return bool(series and url in series.held)

    def observe(self, page: Resource) -> None:
        if page.url in self._released and page.notes.traits:
            self._arrived.append(
                Step(page.url, page.title, page.notes.traits.digest, page.notes.targets.pages)
            )

    def judge(self, new: Container[str]) -> None:
        """Count the steps of the last round, given the URLs that it found."""
        arrived, self._arrived = sorted(self._arrived), []
        for step in arrived:
            series = self._series[shape := shape_of(step.url)]
            is_known_text = step.digest in series.digests
            series.digests.add(step.digest)
            if series.length is Length.UNKNOWN:
                series.steps.append(step)
                series.room -= 1
                series.empty_pages += [step.url] * is_known_text
                continue
            finds = (url for url in step.links if url in new and url in self._taken)
            if any(shape_of(url) not in series.empty_shapes for url in finds) or (
                series.has_steady_text and not is_known_text
            ):
                series.room = MAX_EMPTY_PAGES
            else:
                series.room -= 1
                series.empty_pages.append(step.url)
            self._waiting[shape] = series

    def release(self) -> Probing[list[str]]:
        urls: list[str] = []
        for shape, series in sorted(self._waiting.items()):
            held = sorted(url for url in series.held if url not in self._taken)
            if held and series.length is Length.UNKNOWN and series.room <= 0:
                yield from self._test(shape, series)
            count = len(held) if series.length is Length.FINITE else max(series.room, 0)
            urls += held[:count]
            self._released.update(held[:count] if series.length is not Length.FINITE else ())
            series.held = set(held[count:])
            if not (series.held and count):
                del self._waiting[shape]
        return urls

    def conclude(self) -> None:
        """The empty pages of a trap are no pages of the site."""
        for series in self._series.values():
            if any(url not in self._taken for url in series.held):
                self._lessons.variants.update({url: Variant(Effect.VIEWS) for url in series.empty_pages})

    def _test(self, shape: str, series: Series) -> Probing[None]:
        series.length = Length.FINITE
        if TOKEN_MARK in shape:
            if (yield from _has_fresh_tokens(series.steps)):
                series.length = Length.ENDLESS
            return
        far, further = _far_members([step.url for step in series.steps])
        page = yield from ask(far)
        if page and page.notes.traits and _leads_on(page, series.steps):
            other = yield from ask(further)
            series.length, series.room = Length.ENDLESS, MAX_EMPTY_PAGES
            series.empty_shapes = {shape, *map(shape_of, page.notes.targets.pages)}
            series.empty_pages = [
                step.url
                for step in series.steps
                if step.digest == page.notes.traits.digest and step.url in series.empty_pages
            ]
            if other and other.notes.traits:
                series.has_steady_text = other.notes.traits.digest == page.notes.traits.digest

    def _repeats_folders_above(self, page: Resource) -> bool:
        """Relative links on a page that is served for every address lead ever deeper."""
        if not page.notes.traits or not page.notes.targets.pages:
            return False
        content = hash((page.title, page.notes.digest, page.notes.page_links))
        folder, repeats = folder_of(page.url), 0
        self._contents.add(hash((folder, content)))
        while folder.count("/") > len("///"):
            folder = folder_of(folder[:-1])
            repeats += hash((folder, content)) in self._contents
        return repeats >= 2


def _has_fresh_tokens(steps: list[Step]) -> Probing[bool]:
    """No token can be made up. But fresh ones lead to the same page, and differ each time it is asked for."""
    few = len(steps) // 4
    if len({step.title for step in steps}) > few:
        return False
    if len({step.digest for step in steps}) <= few:
        return True
    again, family = (yield from ask(steps[0].url)), family_of(steps[0].url)
    links = {url for url in again.notes.targets.pages if family_of(url) == family} if again else set()
    return bool(links) and links.isdisjoint(steps[0].links)


def _far_members(urls: list[str]) -> tuple[str, str]:
    """Two URLs of the series that lie far beyond these."""
    origin, place = origin_of(urls[-1]), from_root(urls[-1])
    if all(YEAR.search(from_root(url)) for url in urls) and (found := YEAR.search(place)):
        far = max(int(found[0]), datetime.now(UTC).year) + _FAR_YEARS
        numbers = far, far + _CALENDAR_CYCLE
    else:
        columns = zip(*(NUMBER.findall(from_root(url)) for url in urls), strict=True)
        _, counter = max((len(set(column)), at) for at, column in enumerate(columns))
        found = [*NUMBER.finditer(place)][counter]
        far = int(found[0][-18:]) + _FAR_NUMBER
        numbers = far, far + 1
    first, second = (f"{origin}{place[: found.start()]}{number}{place[found.end() :]}" for number in numbers)
    return first, second


def _leads_on(page: Resource, steps: list[Step]) -> bool:
    """Whether it links to neighbours that are as far out as itself, and not back to the real last page."""
    own = NUMBER.findall(from_root(page.url))
    seen = {number for step in steps for number in NUMBER.findall(from_root(step.url))}
    far = max((number for number in own if number not in seen), key=len, default="")
    for url in page.notes.targets.pages:
        numbers = NUMBER.findall(from_root(url))
        is_neighbour = numbers[: len(own)] != own and family_of(url) == family_of(page.url)
        if is_neighbour and any(_is_near(number, far) for number in numbers):
            return True
    return False


def _is_near(number: str, far: str) -> bool:
    if YEAR.match(far):
        return len(number) >= len("2000") and abs(int(number[:4]) - int(far[:4])) <= 1
    return len(number) >= len(far)
