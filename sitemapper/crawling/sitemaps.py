"""Which of the site's own sitemaps to read, to crawl their pages or to compare them with the crawl."""

from collections.abc import Callable, Container, Iterator

from sitemapper.crawling.pending import PendingUrl, Probing, ask_through_redirects
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.queues import MAX_NESTING
from sitemapper.items import Resource
from sitemapper.model.urls import folder_of, normalise, origin_of
from sitemapper.model.verdicts import Kind, Verdict
from sitemapper.parsing.http.media import may_be_sitemap

# As many as one index may name.
MAX_SITEMAPS = 50_000
# The comparison with the crawl runs without being asked for, so it reads at most this many sitemaps.
_MAX_COMPARED = 50


class SitemapFinder:
    def __init__(self, plan: Plan, taken: Container[str]) -> None:
        # The start, once it has turned out to be a sitemap.
        self.start: PendingUrl | None = None
        self._plan = plan
        self._taken = taken
        self._count = 0

    def home_in_place_of(self, start: Resource) -> PendingUrl | None:
        """Return the home page as the new start if the start is a sitemap, which is then read after it."""
        home = folder_of(start.url) if self._plan.options.scope == "folder" else self._plan.root
        is_file = start.verdict is Verdict.OK and not start.notes.is_html
        if (
            self.start
            or not is_file
            or home in self._taken
            or not may_be_sitemap(start.url, start.content_type)
        ):
            return None
        self.start = PendingUrl(start.url, Kind.ASSET, is_sitemap=True)
        self._plan.move_to(home)
        return PendingUrl(home, Kind.PAGE, is_start=True)

    def first(self) -> Iterator[PendingUrl]:
        if self.start:
            yield self.start
        yield from self._new([f"{self._plan.root}robots.txt"] if self._plan.options.read_sitemaps else [], 0)

    def named_by(self, pending: PendingUrl, resource: Resource) -> Iterator[PendingUrl]:
        began_at = pending.hops[0].url if pending.hops else pending.url
        is_robots = began_at.endswith("/robots.txt") and not resource.redirect_to
        usual = [f"{self._plan.root}sitemap.xml"] if is_robots and not self.start else []
        return self._new(resource.notes.targets.sitemaps or usual, pending.nesting + 1)

    def find_unlinked(self, is_known: Callable[[str], bool]) -> Probing[list[str]]:
        """Return the pages that no link has led to, among those in the sitemaps that robots.txt names."""
        plan, options = self._plan, self._plan.options
        is_partial = plan.folder or plan.list_file or options.max_depth is not None
        if is_partial or options.read_sitemaps or self.start or not options.obey_robots:
            return []
        # A resumed crawl may have needed no request so far.
        urls = plan.named_sitemaps.get(origin_of(plan.root), [f"{plan.root}robots.txt"])
        read, listed = set[str](), set[str]()
        while urls := sorted({*filter(plan.is_on_host, map(plan.public_url, urls))} - read)[
            : _MAX_COMPARED - len(read)
        ]:
            read.update(urls)
            ends = [chain[-1] for chain in (yield from ask_through_redirects(urls, is_sitemap=True)).values()]
            listed.update(url for end in ends for url in end.notes.targets.pages)
            urls = [url for end in ends for url in end.notes.targets.sitemaps]
        unknown = (url for url in listed if not (is_known(url) or is_known(normalise(url))))
        return sorted(url for url in unknown if url in plan.policy.scope and not plan.policy.refuse_link(url))

    def _new(self, urls: list[str], nesting: int) -> Iterator[PendingUrl]:
        """Yield the sitemaps on this host that are not yet taken, within the limits.

        A sitemap serves the whole host, so a narrower scope does not exclude it.
        """
        for url in urls if nesting <= MAX_NESTING else ():
            if url not in self._taken and self._plan.is_on_host(url) and self._count < MAX_SITEMAPS:
                self._count += 1
                yield PendingUrl(url, Kind.ASSET, nesting=nesting, is_sitemap=True)
