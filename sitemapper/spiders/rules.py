"""A subclass's own rules, in a crawl and for the one page of `scrapy parse` and `scrapy shell`."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Any, cast

from scrapy import Request, Spider
from scrapy.http import HtmlResponse, Response
from scrapy.link import Link
from scrapy.spiders import Rule
from twisted.python.failure import Failure

from sitemapper.addons import part_of
from sitemapper.crawling.frontier import Frontier
from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.items import Resource
from sitemapper.linkextractors import SiteLinkExtractor
from sitemapper.middlewares.requests import CRAWL_KEYS
from sitemapper.model.errors import UsageError
from sitemapper.model.urls import locate, request_url
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.scrapy_internals import scrape

# The map has no use for these, but nothing forbids them.
_NOT_NEEDED = (Reason.VARIANT, Reason.ASSET)


def bind(rule: Rule, spider: Spider) -> Rule:
    """Return a copy with the spider's methods in place of their names. Scrapy would ignore a misspelt one."""
    bound = copy(rule)
    for part in ("callback", "errback", "process_links", "process_request"):
        if isinstance(name := getattr(rule, part), str):
            if not hasattr(spider, name):
                raise UsageError(f"a rule's {part} is {name!r}, but the spider has no such method")
            setattr(bound, part, getattr(spider, name))
    return bound


def _rule_requests(
    rules: Sequence[Rule], response: Response, callback: Callable[..., Any], is_new: Callable[[str], bool]
) -> Iterator[tuple[Link, Request | None]]:
    """Yield each new link with its request, as CrawlSpider makes them.

    The first rule that matches a link has it, and may drop its request.
    """
    seen: set[Link] = set()
    if not isinstance(response, HtmlResponse):
        return
    for number, rule in enumerate(rules):
        links = [link for link in rule.link_extractor.extract_links(response) if link not in seen]
        for link in cast(Any, rule.process_links)(links):
            seen.add(link)
            if is_new(link.url):
                meta = {"rule": number, "link_text": link.text}
                request = Request(link.url, callback, errback=cast(Any, rule.errback), meta=meta)
                yield link, cast(Any, rule.process_request)(request, response)


class UserRules:
    """Applies a subclass's rules in a crawl.

    A rule's request for a URL that the crawl has yet to fetch is not sent. It *claims* the URL: the crawl's
    request takes its headers and meta, and its callback gets the response.
    """

    def __init__(self, spider: Spider, rules: Sequence[Rule], callback: Callable[..., Any]) -> None:
        self._crawler = spider.crawler
        self._rules = rules
        self._callback = callback
        self._plan, self._frontier = part_of(spider.crawler, Plan), part_of(spider.crawler, Frontier)
        self._claims: dict[str, Request] = {}
        self._requested: set[str] = set()
        self._sent: set[str] = set()
        # The start is fetched before any rule can ask for it.
        self._start: Response | None = None

    def __bool__(self) -> bool:
        return bool(self._rules)

    def apply(self, response: Response) -> tuple[list[Request], set[str]]:
        """Return the rules' requests that need a fetch of their own, and the URLs that a rule dropped."""
        own, dropped = [], set()
        for link, request in _rule_requests(self._rules, response, self._callback, self._is_new):
            if request is None:
                dropped.add(_identity(link.url))
            elif not self._claim(request):
                own.append(request)
        return own, dropped

    def claim_on(self, pending: PendingUrl) -> Request | None:
        """Return the request that claimed the URL, if any.

        Call it as the URL's request is made: any claim after that comes too late.
        """
        if not self._rules or pending.is_probe or pending.kind is Kind.EXTERNAL:
            return None
        self._sent.add(pending.url)
        return self._claims.get(pending.url)

    def deliver(self, pending: PendingUrl, request: Request, result: Response | Failure) -> Iterator[Request]:
        """Give a fetch's result to the rule that claimed its URL, or pass the claim on along a redirect."""
        outcome = pending.outcome
        if not self._rules or not outcome or pending.is_probe or pending.retry:
            return
        if pending.is_start and outcome.verdict is Verdict.OK and isinstance(result, Response):
            self._start = result
        if not (claim := self._claims.pop(pending.url, None)):
            return
        if not outcome.redirect_to:
            self._call_back(claim, request, result)
        elif self._is_new(outcome.redirect_to) and not self._plan.policy.refuse_link(outcome.redirect_to):
            passed_on = claim.replace(url=outcome.redirect_to)
            if not self._claim(passed_on):
                yield passed_on

    def after_skipping(self, skipped: Resource) -> Iterator[Request]:
        claim = self._claims.pop(skipped.url, None)
        if claim and skipped.reason in _NOT_NEEDED and self._is_read(claim):
            yield claim

    def _is_new(self, url: str) -> bool:
        return _identity(url) not in self._requested

    def _claim(self, request: Request) -> bool:
        """Try to claim the request's URL. Return False if the request must be sent as it is."""
        url, frontier = self._plan.policy.masked(_identity(request.url)), self._frontier
        if request.method != "GET" or request.body or url not in self._plan.policy.scope:
            return False
        if url in self._requested:
            return True
        self._requested.add(url)
        if self._start and self._start.request and url == self._plan.landing:
            self._call_back(request, self._start.request, self._start)
        elif url not in self._sent and (url in frontier.unqueued or url in frontier.taken):
            self._claims[url] = request
        else:
            return not self._is_read(request)
        return True

    def _is_read(self, request: Request) -> bool:
        """Whether a callback reads the response. A rule with none only follows links, as the crawl does."""
        return request.callback != self._callback or bool(self._rules[request.meta["rule"]].callback)

    def _call_back(self, claim: Request, sent: Request, result: Response | Failure) -> None:
        meta = claim.meta | {name: value for name, value in sent.meta.items() if name not in CRAWL_KEYS}
        request = sent.replace(
            callback=claim.callback, errback=claim.errback, cb_kwargs=claim.cb_kwargs, meta=meta
        )
        if isinstance(result, Response):
            scrape(self._crawler, request, result.replace(request=request))
        elif claim.errback:
            scrape(self._crawler, request, copy(result))


def _identity(url: str) -> str:
    """Return the URL as the crawl spells it, since Scrapy spells some otherwise than browsers do."""
    return locate(url, url) or request_url(url)


def inspect_page(
    response: Response,
    plan: Plan,
    user_rules: Sequence[Rule],
    callback: Callable[..., Any],
    rule_callback: Callable[..., Any],
) -> Iterator[Resource | Request]:
    """Yield the page's item, and a request for each link within the site that a crawl could follow."""
    extractor = SiteLinkExtractor(plan)
    resource = extractor.read_here(response, PendingUrl(response.url, Kind.PAGE))
    yield resource
    done = set(resource.notes.targets.actions)

    def is_new(url: str) -> bool:
        return url not in done and extractor.matches(url)

    for link, request in _rule_requests(user_rules, response, rule_callback, is_new):
        done.add(link.url)
        if request:
            yield request
    yield from (Request(link.url, callback) for link in extractor.links_of(resource) if is_new(link.url))
