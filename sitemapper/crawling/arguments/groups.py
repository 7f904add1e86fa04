"""The URLs that have the same argument names, and what their samples have shown."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from zlib import crc32

from sitemapper.crawling.arguments.pages import Address, FetchedPages, Part
from sitemapper.model.queries import is_token

_SMALLEST_BATCH = 16
_LARGEST_BATCH = 2000
# A path or word is given up after this many useless URLs, and more for each useful one.
_PATIENCE = 10
_PATIENCE_PER_HIT = 20


@dataclass(slots=True)
class Group:
    """A *hit* is a fetched URL that proved useful. It clears the group, all of which is then followed.

    Since `do=show` may choose pages where `do=edit` does not, hits are also counted by *facet*: the path,
    and each argument that has a word for its value.
    """

    names: tuple[str, ...]
    held: dict[str, Address] = field(default_factory=dict)
    is_cleared: bool = False
    chooses_pages: bool = False
    # The arguments that turn pages.
    counters: set[str] = field(default_factory=set)
    # The arguments that changed nothing in any sample; None before the first.
    idle: frozenset[str] | None = None
    redirects_to: str | None = None
    samples: int = 0
    path_samples: int = 0
    sampled: set[Part] = field(default_factory=set)
    _hit_count: int = 0
    _hits: Counter[Part] = field(default_factory=Counter)
    _misses: Counter[Part] = field(default_factory=Counter)

    def note_sample(self, address: Address) -> None:
        self.samples += 1
        self.sampled.update(facets_of(address))

    def note_hit(self, address: Address) -> None:
        self.is_cleared, self.idle = True, frozenset()
        self.note_failure(address)

    def note_failure(self, address: Address) -> None:
        """Links like a broken one are worth checking, but that says nothing of the rest."""
        self._hit_count += 1
        self._hits.update(facets_of(address))

    def note_miss(self, address: Address, idle: Iterable[str]) -> None:
        self._misses.update(facets_of(address))
        self.idle = frozenset(idle) if self.idle is None else self.idle.intersection(idle)

    def next_batch(self) -> list[str]:
        """The URLs to follow next, without sampling. Batches grow while they prove useful."""
        if not self._hit_count:
            return []
        urls = sorted(
            (url for url, address in self.held.items() if self._is_promising(address)), key=shuffled
        )
        return urls[: min(max(_SMALLEST_BATCH, 4 * self._hit_count), _LARGEST_BATCH)]

    def _is_promising(self, address: Address) -> bool:
        counts = [(self._hits[facet], self._misses[facet]) for facet in facets_of(address)]
        if any(hits > misses for hits, misses in counts):
            return True
        return self.is_cleared and all(
            misses < _PATIENCE + _PATIENCE_PER_HIT * hits for hits, misses in counts
        )


class Groups:
    def __init__(self, pages: FetchedPages, taken: Container[str]) -> None:
        self._pages = pages
        self._taken = taken
        self._by_names: dict[tuple[str, ...], Group] = {}

    def __iter__(self) -> Iterator[Group]:
        """From the fewest names."""
        return iter(sorted(self._by_names.values(), key=lambda group: (len(group.names), group.names)))

    def of(self, url: str) -> Group:
        names = self._pages.address_of(url).names
        if names not in self._by_names:
            self._by_names[names] = Group(names)
        return self._by_names[names]

    def hold(self, url: str) -> None:
        self.of(url).held[url] = self._pages.address_of(url)

    def holds(self, url: str) -> bool:
        return url not in self._taken and url in self.of(url).held

    def with_held(self) -> Iterator[Group]:
        for group in self:
            # A redirect may have led to some.
            group.held = {url: address for url, address in group.held.items() if url not in self._taken}
            if group.held:
                yield group

    def extends_view(self, group: Group) -> bool:
        """Whether some of its names have, by themselves, given only views."""
        views = (each for each in self._by_names.values() if each.idle == frozenset() and not each.is_cleared)
        return any(Counter(view.names) < Counter(group.names) for view in views)


def facets_of(address: Address) -> list[Part]:
    words = (part for part in sorted(address.parts) if not (part[1].isdecimal() or is_token(part[1])))
    return [("", address.stem), *words]


def shuffled(url: str) -> tuple[int, str]:
    """A key that keeps like away from like, and is the same whichever server has the site."""
    return crc32(url.split("/", 3)[-1].encode()), url
