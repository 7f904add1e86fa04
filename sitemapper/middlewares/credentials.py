"""The secrets that only the start's origin gets."""

from base64 import b64encode
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.middlewares.headers import SecretHeadersMiddleware


class CredentialsMiddleware(SecretHeadersMiddleware):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan = plan
        self._headers = {
            name.title(): value.strip()
            for name, _, value in (each.partition(":") for each in plan.options.headers)
        }
        if plan.credentials:
            self._headers["Authorization"] = f"Basic {b64encode(plan.credentials.encode()).decode()}"
        if cookies := plan.options.cookies:
            self._headers["Cookie"] = "; ".join(filter(None, [self._headers.get("Cookie"), *cookies]))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        plan = part_of(crawler, Plan)
        if not plan.has_credentials:
            raise NotConfigured
        return cls(plan)

    def headers_for(self, request: Request) -> dict[str, str]:
        return self._headers if self._plan.is_start_origin(self._plan.served_url(request.url)) else {}
