"""The spider."""

from collections.abc import AsyncIterator, Iterator
from itertools import chain
from typing import Any, Self, cast

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.link import Link
from scrapy.settings import BaseSettings
from scrapy.spiders import CrawlSpider, Rule
from scrapy_spider_metadata import Args
from twisted.python.failure import Failure

from sitemapper.crawling.frontier import Frontier
from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.items import Resource
from sitemapper.linkextractors import SiteLinkExtractor
from sitemapper.middlewares.errors import Interrupted, as_fetch_error
from sitemapper.middlewares.requests import asked_url
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.model.urls import request_url
from sitemapper.model.verdicts import Verdict
from sitemapper.options import Options
from sitemapper.scrapy_internals import is_inspected
from sitemapper.spiders.dispatcher import Dispatcher, RequestBuilder
from sitemapper.spiders.lifecycle import Lifecycle, log_failure
from sitemapper.spiders.rules import UserRules, bind, inspect_page
from sitemapper.spiders.setup import install_crawl, is_attribute, make_plan, with_start
from sitemapper.spiders.wiring import install_defaults

__all__ = ["SitemapSpider"]


class SitemapSpider(CrawlSpider, Args[Options]):
    """Crawls one site and yields a Resource for each URL that it mentions."""

    name = "sitemap"
    # One of Scrapy's commands is looking at single pages, and there is no crawl.
    _is_inspected = False
    # Every rule but the crawl's own.
    _others: list[Rule]

    def __init__(self, name: str | None = None, **kwargs: Any) -> None:
        # Options stay off the spider, where `start` would hide the method of that name.
        is_subclass = type(self) is not SitemapSpider
        attributes = {
            key: value for key, value in kwargs.items() if is_attribute(key, type(self), is_subclass)
        }
        self._arguments = {key: value for key, value in kwargs.items() if key not in attributes}
        # from_crawler adds what the settings and the config file say.
        self.args = Options.parse(self._arguments)
        super().__init__(name, **attributes)

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        install_defaults(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        try:
            spider = super().from_crawler(crawler, *args, **kwargs)
            spider._is_inspected = is_inspected(cls, crawler)
            if spider._is_inspected:
                spider._others = [bind(rule, spider) for rule in spider.rules]
                spider.rules = [*spider._others, Rule(callback=spider.parse)]
            else:
                spider._set_up_crawl()
        except SitemapperError as error:
            log_failure(crawler, error)
            raise
        return spider

    def make_rules(self) -> list[Rule]:
        """Return the crawl's own rule, which comes after those in `rules` and follows every site link."""
        rule = Rule(
            self.link_extractor,  # type: ignore[arg-type]
            callback=self.parse_resource,
            errback=self.parse_failure,
            process_links=self.queue_links,
            follow=True,
        )
        return [rule]

    async def start(self) -> AsyncIterator[Any]:
        for url in self._more_starts:
            if request_url(url) not in self.plan.policy.scope:
                yield Request(url, dont_filter=True)
        async for result in self._lifecycle.start():
            yield result

    async def parse_resource(self, response: Response) -> list[Resource]:
        """Return the items that a response makes final: its own, and those of the redirects to it."""
        pending = self.frontier.active[asked_url(cast(Request, response.request))]
        items = self._dispatcher.settle(await self._dispatcher.read(response, pending))
        self._has_landed |= pending.is_start and bool(items)
        return items

    def parse_failure(self, failure: Failure) -> list[Resource]:
        """Return the items that a failed or dropped request makes final."""
        pending = self.frontier.active[asked_url(cast(Any, failure).request)]
        error = as_fetch_error(cast(BaseException, failure.value), pending.url)
        outcome = Resource.because(error.reason, pending.url, pending.kind, error.status, error.detail)
        return self._dispatcher.settle(outcome)

    def queue_links(self, links: list[Link]) -> list[Link]:
        """Return those of a page's new links that the crawl may follow."""
        return links

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """Return what `scrapy parse` shows of a page. In a crawl, act as a request's default callback."""
        if not self._is_inspected:
            return self.parse_with_rules(response, self.parse_start_url, kwargs)
        plan = make_plan({"start": response.url} | self._arguments, self.settings)
        return [*inspect_page(response, plan, self._others, self.parse, self._parse_for_rule)]

    async def parse_with_rules(
        self, response: Response, callback: Any, cb_kwargs: dict[str, Any], follow: bool = True
    ) -> AsyncIterator[Any]:
        async for result in super().parse_with_rules(response, callback, cb_kwargs, follow=False):
            yield result
        # Within the site, the rules are applied once to each page that the crawl reads.
        if follow and not self._is_inspected and request_url(response.url) not in self.plan.policy.scope:
            for request in self._user_rules.apply(response)[0]:
                yield request

    def closed(self, reason: str) -> None:
        """Do nothing: a hook for subclasses. The crawl's end is recorded whether or not they call it."""

    def _set_up_crawl(self) -> None:
        crawler, cls = self.crawler, type(self)
        start_urls = [self.start_urls] if isinstance(self.start_urls, str) else self.start_urls
        self._more_starts = [] if "start" in self._arguments else [*start_urls[1:]]
        plan = make_plan(with_start(self._arguments, start_urls), crawler.settings)
        # The frontier follows these once the start has settled the scope.
        self._seeds, self._has_landed = [*map(request_url, self._more_starts)], False
        self.frontier = Frontier(plan, self._seeds)
        if cls.start is not SitemapSpider.start:
            crawler.signals.connect(self._crawl_from, signals.request_scheduled)
        self._set_up_rules(plan)
        worker = install_crawl(crawler, plan, self.frontier, cls is not SitemapSpider, hasattr(self, "_job"))
        self._own_domains = [*(getattr(self, "allowed_domains", None) or ())]
        self._allow_site()
        self._user_rules = UserRules(self, self._others, self._parse_for_rule)
        reads_pages = (
            bool(self._others)
            or getattr(self._rule.callback, "__func__", None) is not SitemapSpider.parse_resource
            or cls.parse_start_url is not CrawlSpider.parse_start_url
        )
        builder = RequestBuilder(crawler.settings, self._on_response, self._on_failure)
        self._dispatcher = Dispatcher(crawler, self._rule, builder, self._user_rules, reads_pages)
        self._lifecycle = Lifecycle(crawler, self._dispatcher, self.link_extractor, worker)

    def _crawl_from(self, request: Request) -> None:
        """Add the page of a start request that has no callback, as CrawlSpider would follow its links."""
        if request.callback or request.method != "GET" or not request.meta.get("is_start_request"):
            return
        url = request_url(request.url)
        if not self._has_landed:
            self._seeds.append(url)
        elif not self.frontier.is_spent:
            self.frontier.follow_starts([url])

    def _set_up_rules(self, plan: Plan) -> None:
        self.plan, self.args = plan, plan.options
        self.link_extractor = SiteLinkExtractor(plan, known=self.frontier.taken)
        self.rules = [bind(rule, self) for rule in (*self.rules, *self.make_rules())]
        self._others = [rule for rule in self.rules if not isinstance(rule.link_extractor, SiteLinkExtractor)]
        ours = [rule for rule in self.rules if rule not in self._others]
        if len(ours) != 1:
            raise UsageError("make_rules should keep the one rule that uses `self.link_extractor`")
        self._rule = ours[0]

    def _allow_site(self) -> None:
        self.allowed_domains = [*dict.fromkeys([self.plan.policy.scope.hostname, *self._own_domains])]

    def _awaited(self, request: Request | None) -> PendingUrl | None:
        """Return the request's pending URL; None for a second copy of a request, made by a middleware."""
        return self.frontier.active.get(asked_url(request)) if request else None

    async def _on_response(self, response: Response, **_: Any) -> AsyncIterator[Any]:
        pending, rule = self._awaited(response.request), self._rule
        if not pending or not response.request:
            return
        async for result in self.parse_with_rules(response, rule.callback, rule.cb_kwargs, follow=False):
            yield result
        if not pending.is_settled:
            for item in await SitemapSpider.parse_resource(self, response):
                yield item
        is_page = pending.outcome and pending.outcome.notes.is_html and pending.outcome.verdict is Verdict.OK
        requests, dropped = (
            self._user_rules.apply(response) if is_page and not pending.is_probe else ([], set())
        )
        requests += self._user_rules.deliver(pending, response.request, response)
        if pending.is_start:
            self._allow_site()
        self._dispatcher.finish(pending, dropped)
        for result in chain(requests, self._dispatcher.advance(response)):
            yield result
        if is_page and not pending.is_probe and (pending.is_start or response.url in self._more_starts):
            async for result in self.parse_with_rules(response, self.parse_start_url, {}, follow=False):
                yield result

    def _on_failure(self, failure: Failure) -> Iterator[Any]:
        request = cast(Any, failure).request
        if isinstance(failure.value, Interrupted) or not (pending := self._awaited(request)):
            return
        if self._rule.errback:
            yield from cast(Any, self._rule.errback)(failure) or ()
        if not pending.is_settled:
            yield from SitemapSpider.parse_failure(self, failure)
        yield from self._user_rules.deliver(pending, request, failure)
        self._dispatcher.finish(pending)
        self._lifecycle.carry_on()

    def _parse_for_rule(self, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
        rule = self._others[response.meta["rule"]]
        return self.parse_with_rules(response, rule.callback, rule.cb_kwargs | kwargs, rule.follow)
