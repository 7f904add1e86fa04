"""Keeping a user's own requests, too, from links that do something."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from sitemapper.addons import part_of
from sitemapper.crawling.frontier import Frontier
from sitemapper.crawling.plan import Plan
from sitemapper.middlewares.errors import Refused
from sitemapper.middlewares.requests import is_crawl_request
from sitemapper.model.policy import matches
from sitemapper.model.urls import request_url
from sitemapper.model.verdicts import Reason


class ActionMiddleware:
    """Refuses a user's own requests for actions and denied URLs.

    The frontier never lets such a request out, but a callback that follows every link would.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._plan = part_of(crawler, Plan)
        self._unqueued = part_of(crawler, Frontier).unqueued
        self._stats = crawler.stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if not is_crawl_request(request) and (reason := self._refuse(request_url(request.url))):
            self._stats.inc_value(f"sitemapper/refused/{reason}")
            raise Refused(reason)

    def _refuse(self, url: str) -> Reason | None:
        policy = self._plan.policy
        if matches(url, policy.deny):
            return Reason.DENY
        is_internal = url in policy.scope
        if not policy.actions or (is_internal and policy.is_folder):
            return None
        return (
            Reason.ACTION if self._unqueued.is_action(url) or policy.actions.acts(url, is_internal) else None
        )
