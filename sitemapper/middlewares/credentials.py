"""Sending the user's credentials to this site's origin, and to no other."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.middlewares.requests import ANONYMOUS_KEY, SecretHeadersMiddleware


class CredentialsMiddleware(SecretHeadersMiddleware):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan = plan
        self._headers = plan.secret_headers

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        plan = part_of(crawler, Plan)
        if not plan.has_credentials:
            raise NotConfigured
        return cls(plan)

    def headers_for(self, request: Request) -> dict[str, str]:
        is_ours = self._plan.is_start_origin(self._plan.served_url(request.url))
        return self._headers if is_ours and ANONYMOUS_KEY not in request.meta else {}
