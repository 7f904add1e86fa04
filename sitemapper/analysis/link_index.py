"""One pass over every resource's targets."""

from array import array
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence

from sitemapper.items import Targets


class LinkIndex:
    """Who links to whom. URLs are numbered, as a large site has tens of millions of links."""

    def __init__(self, urls: Iterable[str], targets: Iterable[tuple[str, Targets]]) -> None:
        self.urls = sorted(urls)
        self.numbers = {url: number for number, url in enumerate(self.urls)}
        self.pages: dict[str, Sequence[int]] = {}
        self.assets: dict[str, Sequence[int]] = {}
        # By page, how many of its last targets only scripts link to.
        self.scripted: dict[str, int] = {}
        self.uncut: set[str] = set()
        # Those that robots.txt or an index names.
        self.sitemaps: set[str] = set()
        # By page, a URL that its scripts asked for in vain.
        self.failed_loads: dict[str, str] = {}
        # By URL, how many pages leave it for a script to fetch.
        self.for_scripts: Counter[str] = Counter()
        number = self.numbers.__getitem__
        for url, used in targets:
            url = self.urls[number(url)]
            self.pages[url] = array("I", [*map(number, used.pages)])
            if used.assets:
                self.assets[url] = array("I", [*map(number, used.assets)])
            if used.scripted:
                self.scripted[url] = used.scripted
            if used.failed_load:
                self.failed_loads[url] = used.failed_load
            if used.for_scripts:
                self.for_scripts.update(used.for_scripts)
            self.uncut.update(used.uncut)
            self.sitemaps.update(used.sitemaps)

    def targets(self, links: dict[str, Sequence[int]]) -> list[str]:
        """Every URL that one of *links*, which is `pages` or `assets`, leads to; sorted."""
        linked: set[int] = set()
        for numbers in links.values():
            linked.update(numbers)
        return [self.urls[number] for number in sorted(linked)]

    def users(
        self, links: dict[str, Sequence[int]], urls: Iterable[str], also: Container[str] = ()
    ) -> Iterator[tuple[str, list[str]]]:
        """Each resource that uses one of *urls* or is in *also*, with all of its targets."""
        wanted = {self.numbers[url] for url in urls}
        for user, numbers in links.items() if wanted or also else ():
            if not wanted.isdisjoint(numbers) or user in also:
                yield user, [*map(self.urls.__getitem__, numbers)]
