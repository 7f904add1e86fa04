"""Sending the user's credentials to this site's origin and to no other, and `script_cookies` to the site."""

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
        self._script_cookies = [*map("=".join, plan.script_cookies.items())]

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        plan = part_of(crawler, Plan)
        if not (plan.has_credentials or plan.script_cookies):
            raise NotConfigured
        return cls(plan)

    def headers_for(self, request: Request) -> dict[str, str]:
        is_ours = self._plan.is_start_origin(self._plan.served_url(request.url))
        headers = self._headers if is_ours and ANONYMOUS_KEY not in request.meta else {}
        if not self._script_cookies or not (is_ours or request.url in self._plan.policy.scope):
            return headers
        others = headers.get("Cookie") or (request.headers.get("Cookie") or b"").decode(errors="replace")
        return headers | {"Cookie": "; ".join(filter(None, [others, *self._script_cookies]))}
