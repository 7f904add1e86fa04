"""The spider."""

from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import Response
from scrapy.link import Link
from scrapy.settings import BaseSettings
from scrapy.spiders import CrawlSpider, Rule
from scrapy_spider_metadata import Args
from twisted.python.failure import Failure

from sitemapper.addons import Fetching
from sitemapper.crawling.frontier import Frontier
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.run import Run
from sitemapper.crawling.stored import StoredResults
from sitemapper.handlers.failures import FetchError, Interrupted, diagnose
from sitemapper.items import Resource
from sitemapper.linkextractors import SiteLinkExtractor
from sitemapper.model.errors import SitemapperError
from sitemapper.model.verdicts import Kind, Reason
from sitemapper.options import Options
from sitemapper.options.config import gather_options
from sitemapper.spiders._setup import prepare, wants_results
from sitemapper.spiders.wiring import install_defaults

if TYPE_CHECKING:
    from sitemapper.cluster.worker import Worker

__all__ = ["SitemapSpider"]

# scrapyd adds these to every job's arguments.
_SCRAPYD_ARGUMENTS = ("_job", "_version")


class SitemapSpider(CrawlSpider, Args[Options]):
    """Crawls one site and yields a Resource for each URL that it mentions."""

    name = "sitemap"
    fetching: Fetching
    worker: "Worker | None" = None

    def __init__(self, plan: Plan, run: Run, **kwargs: Any) -> None:
        self.args = plan.options
        self.plan = plan
        self.run = run
        self.frontier = Frontier(plan)
        self.memory = StoredResults(plan, run.database)
        self.link_extractor = SiteLinkExtractor(plan, known=self.frontier.taken)
        self.allowed_domains = [plan.policy.scope.hostname]
        self.rules = self.make_rules()
        super().__init__(**kwargs)

    def make_rules(self) -> list[Rule]:
        rule = Rule(
            self.link_extractor,  # type: ignore[arg-type]
            callback=self.parse_resource,
            errback=self.parse_failure,
            process_links=self.queue_links,
            follow=True,
        )
        return [rule]

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        install_defaults(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        # Arguments stay off the spider, where `start` would hide the method of that name.
        job = {name: kwargs.pop(name) for name in _SCRAPYD_ARGUMENTS if name in kwargs}
        options = gather_options(kwargs, crawler.settings)
        may_own = wants_results(crawler.settings, options, is_scrapyd_job=bool(job))
        plan, worker = prepare(crawler, options), None
        if options.redis:
            from sitemapper.cluster.worker import Worker

            worker = Worker(crawler, plan, may_own)
        fetching = Fetching.prepare(plan, crawler)
        spider = super().from_crawler(crawler, plan, Run.begin(plan), **job)
        spider.fetching, spider.worker = fetching, worker
        crawler.signals.connect(spider.link_extractor.close, signals.spider_closed)
        crawler.signals.connect(spider._close_run, signals.engine_stopped)
        return spider

    async def start(self) -> AsyncIterator[Request | Resource]:
        if self.worker and not await self._comes_to_own(self.worker):
            return
        self.frontier.open()
        for result in self._release():
            yield result

    async def parse_resource(self, response: Response) -> list[Resource]:
        pending = self.frontier.active[response.meta["link"]]
        resource = response.meta.get("resource") or await self.link_extractor.read(response, pending)
        resource = response.meta["resource"] = self.memory.fill_in(resource, pending)
        return self._settle(resource)

    def parse_failure(self, failure: Failure) -> Iterator[Request | Resource]:
        if failure.check(Interrupted):  # type: ignore[no-untyped-call]
            return
        pending = self.frontier.active[failure.request.meta["link"]]  # type: ignore[attr-defined]
        assert failure.value
        error = (
            FetchError(Reason.RULES) if isinstance(failure.value, IgnoreRequest) else diagnose(failure.value)
        )
        yield from self._settle(
            Resource.because(error.reason, pending.url, pending.kind, error.status, error.detail)
        )
        yield from self._move_on(pending.url)

    def queue_links(self, links: list[Link]) -> list[Link]:
        """Hand a page's links to the frontier, and return those whose turn has come."""
        self.frontier.follow(link.url for link in links)
        return [Link(pending.url) for pending in self.frontier.release()]

    async def parse_with_rules(
        self, response: Response, callback: Any, cb_kwargs: dict[str, Any], follow: bool = True
    ) -> AsyncIterator[Any]:
        async for result in super().parse_with_rules(response, callback, cb_kwargs, follow):
            yield result
        for result in self._move_on(response.meta["link"]):
            yield result

    def closed(self, reason: str) -> None:
        is_lost = reason == "finished" and not (self.frontier.is_spent or self.run.is_helping)
        self.run.database.facts.lessons = self.frontier.screening.lessons
        self.run.end(self.plan, "lost" if is_lost else reason)

    async def _comes_to_own(self, worker: "Worker") -> bool:
        try:
            if await worker.wait_for_turn(self.link_extractor):
                self.run.take_over(self.plan)
                self.memory = StoredResults(self.plan, self.run.database)
        except SitemapperError as error:
            self.run.fail(str(error))
        return not self.run.is_helping

    def _close_run(self) -> None:
        self.run.close()
        # Only now, as the next owner may want the same database.
        if self.worker:
            self.worker.leave(is_done=self.run.ran_to_end)

    def _build_request(self, rule_index: int, link: Link) -> Request:
        pending = self.frontier.active[link.url]
        external = pending.kind is Kind.EXTERNAL
        meta: dict[str, Any] = {
            "rule": rule_index,
            "link": link.url,
            "kind": None if pending.is_sitemap else pending.kind,
            "verbatim_url": True,
            "allow_offsite": external,
            "is_probe": pending.is_probe,
        }
        if known := self.memory.recall(pending):
            meta["resource"] = known
        method, headers = "HEAD" if external else "GET", self.memory.conditions(pending)
        return Request(link.url, self._callback, method, headers, errback=self._errback, meta=meta)

    def _settle(self, resource: Resource) -> list[Resource]:
        pending = self.frontier.active[resource.url]
        # A page is asked for a second time to see what has changed, so that answer is not kept.
        if pending.is_probe and pending.url not in self.frontier.taken:
            self.run.keep_probe(resource)
        items = self.frontier.settle(resource)
        if pending.is_start:
            self.allowed_domains = [self.plan.policy.scope.hostname]
            if items:
                self.run.land(self.plan, resource)
        return items

    def _move_on(self, finished: str) -> Iterator[Request | Resource]:
        if self.run.failures:
            raise CloseSpider("failed")
        self.frontier.finish(finished)
        yield from self._release()

    def _release(self) -> Iterator[Request | Resource]:
        for pending in self.frontier.release():
            yield self._build_request(0, Link(pending.url))
        if not self.frontier.active:
            yield from self.frontier.leftovers()
