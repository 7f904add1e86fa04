"""Which of the site's own sitemaps to read."""

from collections.abc import Container, Iterator

from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.items import Resource
from sitemapper.model.verdicts import Kind

# As many as one index may name.
MAX_SITEMAPS = 50_000


class SitemapFinder:
    def __init__(self, plan: Plan, taken: Container[str]) -> None:
        self._plan = plan
        self._taken = taken
        self._count = 0

    def first(self) -> Iterator[PendingUrl]:
        return self._new([f"{self._plan.root}robots.txt"] if self._plan.options.read_sitemaps else [])

    def named_by(self, pending: PendingUrl, resource: Resource) -> Iterator[PendingUrl]:
        began_at = pending.hops[0].url if pending.hops else pending.url
        is_robots = began_at.endswith("/robots.txt") and not resource.redirect_to
        usual = [f"{self._plan.root}sitemap.xml"] if is_robots else []
        return self._new(resource.notes.targets.sitemaps or usual)

    def _new(self, urls: list[str]) -> Iterator[PendingUrl]:
        """They serve the whole host, so a narrower scope does not exclude them; other hosts' are not read."""
        for url in urls:
            if url not in self._taken and self._plan.is_on_host(url) and self._count < MAX_SITEMAPS:
                self._count += 1
                yield PendingUrl(url, Kind.ASSET, is_sitemap=True)
