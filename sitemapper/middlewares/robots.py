"""robots.txt, by RFC 9309."""

import asyncio
from dataclasses import dataclass
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.misc import build_from_crawler, load_object

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.middlewares.errors import Interrupted, Refused, as_fetch_error
from sitemapper.middlewares.pacing import MAX_WAIT, HostThrottles
from sitemapper.middlewares.requests import (
    ACCEPT_ANYTHING,
    crawl_meta,
    is_crawl_request,
    kind_of,
    plain_headers,
)
from sitemapper.model.conclusions import RobotsFile
from sitemapper.model.urls import WEB, is_web_url, locate, origin_of
from sitemapper.model.verdicts import Kind, Reason, explain, failure_of_file, judge_status
from sitemapper.parsing.http.headers import fault_of_body
from sitemapper.parsing.http.media import HTML_TYPES, media_type
from sitemapper.parsing.robots import as_only_group, group_for, robots_text

_MAX_REDIRECTS = 5
# These are true of the whole host, and say more than that its robots.txt failed.
_HOST_FAILURES = {
    *(Reason.NO_SUCH_HOST, Reason.REFUSED, Reason.BAD_CERTIFICATE, Reason.UNKNOWN_ISSUER, Reason.NO_TLS),
    *(Reason.PRIVATE_ADDRESS, Reason.PROXY_LOGIN),
}


@dataclass(frozen=True, slots=True)
class Robots:
    """An origin's rules, or why it may not be crawled at all; with neither, everything is allowed."""

    parser: RobotParser | None = None
    failure: tuple[Reason, str, int | None] | None = None


class RobotsMiddleware:
    """Stands in for Scrapy's, which ignores the file's status and Crawl-delay."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._throttles = part_of(crawler, HostThrottles)
        self._plan = part_of(crawler, Plan)
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._origins: dict[str, asyncio.Task[Robots]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        plan = self._plan
        # The start's redirects may lead from the user's own site to another.
        if plan.own and not plan.options.obey_robots:
            return
        # Only the crawl's own requests may skip robots.txt by their meta; users have `obey_robots`.
        is_waived = (
            request.meta.get("dont_obey_robotstxt")
            and is_crawl_request(request)
            and kind_of(request) in (None, Kind.EXTERNAL)
        )
        if is_waived or not request.url.startswith(WEB) or (plan.folder and request.url in plan.folder.scope):
            return
        origin = origin_of(request.url)
        if origin not in self._origins:
            self._origins[origin] = asyncio.create_task(self._fetch_rules(origin))
        robots = await self._origins[origin]
        if robots.failure:
            # Its retries are spent already.
            request.meta["dont_retry"] = True
            raise Refused(*robots.failure)
        if robots.parser and not robots.parser.allowed(request.url.partition("#")[0], self._agent):
            raise Refused(Reason.ROBOTS)

    async def _fetch_rules(self, origin: str) -> Robots:
        url = f"{origin}/robots.txt"
        for hops in range(_MAX_REDIRECTS + 1):
            try:
                response = await self._download(url)
            except Interrupted:
                raise
            except Exception as raised:
                error = as_fetch_error(raised, url)
                if error.reason in _HOST_FAILURES and not hops:
                    return Robots(failure=(error.reason, error.detail, error.status))
                return Robots(
                    failure=(Reason.ROBOTS_UNAVAILABLE, explain(error.reason, None, error.detail), None)
                )
            location = response.headers.get("Location") if response.status // 100 == 3 else None
            url = (location and locate(location.decode("latin-1"), url)) or ""
            if not is_web_url(url):
                return self._parse(origin, response)
        return Robots()

    async def _download(self, url: str) -> Response:
        request = Request(
            url, NO_CALLBACK, headers=ACCEPT_ANYTHING, meta=crawl_meta(url) | {"dont_obey_robotstxt": True}
        )
        return await self._crawler.engine.download_async(request)

    def _parse(self, origin: str, response: Response) -> Robots:
        text = robots_text(response.body) if response.status // 100 == 2 else ""
        is_html = media_type("", response.body) in HTML_TYPES
        failure = failure_of_file(judge_status(response.status), response.status, "", is_html)
        self._plan.robots[origin] = RobotsFile(text, failure)
        if response.status >= 500 or response.status == 429:
            return Robots(failure=(Reason.ROBOTS_UNAVAILABLE, f"status {response.status}", None))
        if response.status // 100 != 2:
            return Robots()
        if fault := fault_of_body(response.status, plain_headers(response), response.body):
            return Robots(failure=(Reason.ROBOTS_UNAVAILABLE, fault, None))
        parser_class = load_object(self._crawler.settings["ROBOTSTXT_PARSER"])
        rules = as_only_group(group_for(text, self._agent)).encode()
        parser: RobotParser = build_from_crawler(parser_class, self._crawler, rules)
        throttle = self._throttles.of(f"{origin}/")
        throttle.delay = max(throttle.delay, min(parser.crawl_delay(self._agent) or 0, MAX_WAIT))
        return Robots(parser)
