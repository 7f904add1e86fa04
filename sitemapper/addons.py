"""What the fetching components share."""

from dataclasses import dataclass, field

from scrapy import Request
from scrapy.crawler import Crawler

from sitemapper.crawling.plan import Plan
from sitemapper.middlewares.addresses import AddressGuard
from sitemapper.middlewares.credentials import Credentials
from sitemapper.middlewares.pacing import HostThrottles
from sitemapper.model.verdicts import Kind, Reason


@dataclass(frozen=True, slots=True)
class Fetching:
    plan: Plan
    paces: HostThrottles
    guard: AddressGuard
    credentials: Credentials
    # What scripts asked for and the crawl's rules forbade.
    kept_from_browser: dict[str, Reason] = field(default_factory=dict)

    @classmethod
    def prepare(cls, plan: Plan, crawler: Crawler) -> "Fetching":
        return cls(
            plan,
            HostThrottles(plan, is_stopping=lambda: not crawler.crawling),
            AddressGuard(plan),
            Credentials(plan),
        )

    @staticmethod
    def of(crawler: Crawler) -> "Fetching":
        fetching: Fetching = crawler.spider.fetching  # type: ignore[union-attr]
        return fetching


def kind_of(request: Request) -> Kind | None:
    """None for robots.txt and sitemaps, which are read whatever their type and are meant for crawlers."""
    kind = request.meta.get("kind")
    return Kind(kind) if kind else None
