"""Who links to whom, in integer arrays, as a large site has tens of millions of links."""

from array import array
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import compress

from sitemapper.items import Targets
from sitemapper.model.verdicts import Reason
from sitemapper.store.reading import StoredTargets


class Rows:
    """A short array of numbers for each page, all in one array. A row that is read is a copy."""

    def __init__(self, count: int) -> None:
        self._values = array("I")
        self._starts = array("I", [0]) * count
        self._ends = array("I", [0]) * count

    def __getitem__(self, row: int) -> "array[int]":
        return self._values[self._starts[row] : self._ends[row]]

    def __setitem__(self, row: int, values: Iterable[int]) -> None:
        self._starts[row] = len(self._values)
        self._values.fromlist(list(values))
        self._ends[row] = len(self._values)


class TargetsByUrl(Mapping[str, Sequence[int]]):
    """By the URL of a resource, the numbers of its distinct targets, in its own order."""

    def __init__(self, urls: list[str], numbers: Mapping[str, int]) -> None:
        self.rows = Rows(len(urls))
        self._urls = urls
        self._numbers = numbers
        self._has_row = bytearray(len(urls))

    def add(self, number: int, targets: Iterable[int]) -> None:
        self.rows[number] = targets
        self._has_row[number] = True

    def by_number(self) -> Iterator[tuple[int, "array[int]"]]:
        return ((number, self.rows[number]) for number in compress(range(len(self._urls)), self._has_row))

    def __contains__(self, url: object) -> bool:
        return isinstance(url, str) and url in self._numbers and bool(self._has_row[self._numbers[url]])

    def __getitem__(self, url: str) -> Sequence[int]:
        if not self._has_row[number := self._numbers[url]]:
            raise KeyError(url)
        return self.rows[number]

    def __iter__(self) -> Iterator[str]:
        return compress(self._urls, self._has_row)

    def __len__(self) -> int:
        return sum(self._has_row)


class LinkIndex:
    """URLs are numbered in their sorted order, so that crawl order leaves no trace."""

    def __init__(
        self, urls: Iterable[str], ids: Iterable[tuple[str, int]], targets: Iterable[StoredTargets]
    ) -> None:
        self.urls = sorted(urls)
        self.numbers = {url: number for number, url in enumerate(self.urls)}
        # By number, the URL's id in the database.
        self.ids = array("I", [0]) * len(self.urls)
        self.pages = TargetsByUrl(self.urls, self.numbers)
        self.assets = TargetsByUrl(self.urls, self.numbers)
        # By page, how many of its last targets only scripts link to.
        self.scripted: dict[str, int] = {}
        self.uncut: set[str] = set()
        # Those that robots.txt or an index names.
        self.sitemaps: set[str] = set()
        # By page, why some of the links that its scripts make were not seen, and the details.
        self.unreached: dict[str, tuple[Reason, str]] = {}
        # The pages that link to routes which were not followed.
        self.with_routes: list[str] = []
        # By page, the other address that its scripts showed it at, and the one that they left it for.
        self.shown_at: dict[str, str] = {}
        self.sent_to: dict[str, str] = {}
        # By URL, how many pages leave it for a script to fetch.
        self.for_scripts: Counter[str] = Counter()
        # By page, the language codes and URLs of the translations that sitemaps name for it.
        self.alternates: dict[str, list[tuple[str, str]]] = {}
        by_id = {stored: self.numbers[url] for url, stored in ids}
        for stored, number in by_id.items():
            self.ids[number] = stored
        for resource, pages, assets, hints in targets:
            number = by_id[resource]
            self.pages.add(number, map(by_id.__getitem__, pages))
            if assets:
                self.assets.add(number, map(by_id.__getitem__, assets))
            if hints:
                self._note_hints(self.urls[number], hints)

    def _note_hints(self, page: str, hints: Targets) -> None:
        if hints.scripted:
            self.scripted[page] = hints.scripted
        if hints.failed_load:
            self.unreached[page] = Reason.SCRIPT_FAILED, hints.failed_load
        elif hints.unreached:
            self.unreached[page] = Reason(hints.unreached[0]), hints.unreached[1]
        if hints.has_routes:
            self.with_routes.append(page)
        if hints.shown_at:
            self.shown_at[page] = hints.shown_at
        if hints.sent_to:
            self.sent_to[page] = hints.sent_to
        self.for_scripts.update(hints.for_scripts)
        self.uncut.update(hints.uncut)
        self.sitemaps.update(hints.sitemaps)
        for listed, code, url in hints.alternates:
            self.alternates.setdefault(listed, []).append((code, url))

    def linked_from(self, pages: Iterable[str]) -> list[str]:
        """Return, sorted, every URL that a page link of one of *pages* leads to."""
        linked: set[int] = set()
        for page in pages:
            linked.update(self.pages[page])
        return [self.urls[number] for number in sorted(linked)]

    def users(
        self, links: TargetsByUrl, urls: Iterable[str], also: Container[str] = ()
    ) -> Iterator[tuple[str, list[str]]]:
        """Yield each resource that uses one of *urls* or is in *also*, with those that it uses."""
        wanted = {self.numbers[url] for url in urls}
        for user, numbers in links.by_number() if wanted or also else ():
            if (used := wanted.intersection(numbers)) or self.urls[user] in also:
                yield self.urls[user], [self.urls[number] for number in used]
