"""Recognising the error page of an application in a local folder. Its files need no screening."""

from sitemapper.crawling.pending import PendingUrl, Probing
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.screening.base import Screening
from sitemapper.crawling.screening.error_pages import ErrorPages
from sitemapper.items import Resource


class RouteScreening(Screening):
    """Holds each route until it is known how its document shows one that cannot exist."""

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._error_pages = ErrorPages(plan, self.conclusions)

    def prepare(self, pending: PendingUrl) -> None:
        pending.needs_fingerprint = pending.is_start or pending.is_probe or "#" in pending.url

    def observe(self, resource: Resource, pending: PendingUrl) -> None:
        self._error_pages.observe(resource, pending)

    def holds(self, pending: PendingUrl) -> bool:
        is_held = "#" in pending.url and self._error_pages.holds(pending.url)
        self.has_news |= is_held
        return is_held

    def review(self) -> Probing[list[str]]:
        self.has_news = False
        return (yield from self._error_pages.release())
