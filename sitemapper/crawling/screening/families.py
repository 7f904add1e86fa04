"""Fetching each family of URLs with query parameters until it brings nothing new."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import filterfalse
from math import isqrt
from zlib import crc32

from sitemapper.model.conclusions import Unfetched
from sitemapper.model.families import describe, from_root
from sitemapper.model.parameters import PROGRAM, Address, is_token

# A family ends after this many requests in a row bring nothing new. If only a tenth of it were new, such a
# run would come by chance once in 24 times.
PATIENCE = 30
_PATIENCE_WITH_COMBINATIONS = 5
# Fewer URLs than this that share something say nothing of each other.
_SMALLEST_GROUP = 5
# More paths than this with the same parameters are pages, even if no link leads to them without.
_MAX_SCRIPTS = 10
# Requests that may be spent in runs that bring nothing new, and more for the square root of the site's size.
_ALLOWANCE, _ALLOWANCE_GROWTH = 1500, 5


@dataclass(slots=True)
class Group:
    """A whole family, or those of its URLs that share a path segment, a value or a linking page."""

    size: int = 0
    # How many of them brought something new, and how many were requested since the last that did.
    hits: int = 0
    run: int = 0


@dataclass(slots=True)
class Family:
    """The URLs that have the same parameter names, and belong to one script or else to any page."""

    # The script's path; empty for parameters that are added to the paths of pages.
    script: str
    names: tuple[str, ...]
    whole: Group = field(default_factory=Group)
    groups: defaultdict[tuple[str, str], Group] = field(default_factory=lambda: defaultdict(Group))
    # The groups of each URL.
    members: dict[str, list[Group]] = field(default_factory=dict)
    # The URLs that were not requested, and those of them that have not been weighed since the last hit.
    held: set[str] = field(default_factory=set)
    undecided: set[str] = field(default_factory=set)
    # One of its URLs was a page, a file or pagination, and not just the way to one.
    has_content: bool = False
    # Requests made after the run had ended, for groups that it had not touched.
    extra_tries: int = 0


class Families:
    def __init__(
        self, address_of: Callable[[str], Address], taken: set[str], is_left_alone: Callable[[str], bool]
    ) -> None:
        self._address_of = address_of
        self._taken = taken
        self._is_left_alone = is_left_alone
        self._families: dict[tuple[tuple[str, ...], str], Family] = {}
        self._family_of: dict[str, Family] = {}
        self._scripts: Counter[tuple[str, ...]] = Counter()
        self._first_on_path: dict[str, str] = {}
        self._new_paths: set[str] = set()

    def of(self, url: str) -> Family:
        return self._family_of[url]

    def add(self, url: str, found_on: str) -> bool:
        """Add a URL that is held or that a redirect has led to. Return whether it is new."""
        if url in self._family_of:
            return False
        path, parts, names = address = self._address_of(url)
        # A session id is added to every path.
        is_script = (path not in self._taken or PROGRAM.search(path)) and not all(
            is_token(each.value) for each in parts
        )
        is_script = is_script and self._scripts[names] < _MAX_SCRIPTS
        key = names, path if is_script or (names, path) in self._families else ""
        if key not in self._families:
            self._families[key] = Family(key[1], names)
            self._scripts[names] += 1
        family = self._family_of[url] = self._families[key]
        segments = [(f"/{at}", each) for at, each in enumerate(from_root(address.stem).split("/")[1:])]
        shared = {*segments, *((each.name, each.value) for each in address.parts), ("", found_on)}
        family.members[url] = [*(family.groups[each] for each in sorted(shared)), family.whole]
        for group in family.members[url]:
            group.size += 1
        family.held.add(url)
        family.undecided.add(url)
        self._first_on_path.setdefault(path, url)
        self._new_paths.add(path)
        return True

    def on_new_paths(self) -> list[str]:
        """Return a URL for each path that nothing else has led to."""
        paths, self._new_paths = self._new_paths, set()
        return [self._first_on_path[path] for path in paths if path not in self._taken]

    def note_request(self, url: str) -> None:
        """Count the URL as bringing nothing new, until `note_hit` says otherwise."""
        if url in (family := self.of(url)).held:
            family.held.remove(url)
            family.undecided.discard(url)
            for group in family.members[url]:
                group.run += 1

    def note_hit(self, url: str, has_content: bool) -> None:
        family = self.of(url)
        family.has_content |= has_content
        for group in family.members[url]:
            group.hits, group.run = group.hits + 1, 0
        if len(family.undecided) < len(family.held):
            family.undecided = set(family.held)

    def release(self) -> list[str]:
        """Return the next URLs to request. Families with fewer parameters are finished first."""
        urls: list[str] = []
        room, size = self._allowance_left(), 0
        for family in sorted(
            self._families.values(), key=lambda each: (len(each.names), each.names, each.script)
        ):
            if urls and len(family.names) > size:
                break
            size = len(family.names)
            if family.undecided and (family.whole.hits or len(urls) < room):
                urls += self._choose(family)
        return urls

    def is_combination(self, family: Family) -> bool:
        """Whether each of its parameters belongs to a smaller family that has shown no content."""
        return self._is_made_of(family, lambda other: not other.has_content)

    def is_held(self, url: str) -> bool:
        return url in self._family_of and url in self.of(url).held

    def is_cut_off(self, url: str) -> bool:
        """Whether only the allowance kept the URL from being requested."""
        family = self.of(url)
        return url in family.undecided and self._is_wanted(family.members[url], self._patience(family))

    def unfetched(self) -> Iterator[Unfetched]:
        for family in self._families.values():
            for is_cut_off in (False, True):
                if urls := [
                    url for url in self._requestable(family.held) if self.is_cut_off(url) == is_cut_off
                ]:
                    tried = min(max(group.run for group in family.members[url]) for url in urls)
                    yield Unfetched(describe(urls), len(urls), tried, is_cut_off)

    def _requestable(self, urls: set[str]) -> Iterator[str]:
        return filterfalse(self._is_left_alone, urls - self._taken)

    def _choose(self, family: Family) -> list[str]:
        patience, chosen = self._patience(family), []
        urls, family.undecided = sorted(self._requestable(family.undecided), key=_shuffle_key), set()
        for url in urls:
            if self._is_wanted(family.members[url], patience):
                self.note_request(url)
                chosen.append(url)
        # `do=show` may choose pages where `do=edit` does not, and be too rare for the run to have met it.
        for url in sorted(
            filter(family.held.__contains__, urls), key=lambda url: -_untried_group_size(family, url)
        ):
            if family.extra_tries < patience and _untried_group_size(family, url):
                family.extra_tries += 1
                self.note_request(url)
                chosen.append(url)
        return chosen

    def _is_wanted(self, groups: list[Group], patience: int) -> bool:
        """Whether a URL in these groups is worth a request.

        A group that has had a full run and no hit rules it out. Each hit earns more requests.
        """
        *parts, whole = groups
        large = [group for group in parts if group.size >= _SMALLEST_GROUP]
        if any(group.run >= patience and not group.hits for group in (*large, whole)):
            return False
        return whole.run < PATIENCE + whole.hits or any(
            group.run < min(_SMALLEST_GROUP * group.hits, PATIENCE) for group in large
        )

    def _patience(self, family: Family) -> int:
        if family.whole.hits or not self.is_combination(family):
            return PATIENCE
        is_spent = self._is_made_of(family, lambda other: len(other.names) > 1 and not other.whole.hits)
        return 0 if is_spent else _PATIENCE_WITH_COMBINATIONS

    def _is_made_of(self, family: Family, counts: Callable[[Family], bool]) -> bool:
        names, covered = Counter(family.names), set[str]()
        for other in self._families.values() if len(family.names) > 1 else ():
            is_smaller = other.script in ("", family.script) and len(other.names) < len(family.names)
            is_part = is_smaller and Counter(other.names) <= names
            if is_part and (other.whole.run or other.whole.hits) and counts(other):
                covered.update(other.names)
        return covered == names.keys()

    def _allowance_left(self) -> int:
        spent = sum(family.whole.run for family in self._families.values() if not family.whole.hits)
        return _ALLOWANCE + _ALLOWANCE_GROWTH * isqrt(len(self._taken)) - spent


def _untried_group_size(family: Family, url: str) -> int:
    """Return the size of the URL's largest group that is large enough to count, and was never tried."""
    sizes = (group.size for group in family.members[url] if not (group.run or group.hits))
    return size if (size := max(sizes, default=0)) >= _SMALLEST_GROUP else 0


def _shuffle_key(url: str) -> tuple[int, str]:
    """Return a sort key that spreads similar URLs apart, and is the same whichever server has the site."""
    return crc32(from_root(url).encode(errors="replace")), url
