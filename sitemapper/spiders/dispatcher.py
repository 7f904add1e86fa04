"""Between the frontier and Scrapy: its URLs become requests, and their responses become outcomes."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings
from scrapy.spidermiddlewares.referer import RefererMiddleware, StrictOriginWhenCrossOriginPolicy
from scrapy.spiders import Rule

from sitemapper.addons import part_of
from sitemapper.crawling.frontier import Frontier
from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.recording import Recording
from sitemapper.crawling.run import Run
from sitemapper.items import Resource
from sitemapper.linkextractors import SiteLinkExtractor
from sitemapper.middlewares.requests import (
    ACCEPT_ANYTHING,
    ANCHORS_KEY,
    ANONYMOUS_KEY,
    ONCE_KEY,
    UNSHARED_KEY,
    WHOLE_BODY_KEY,
    crawl_meta,
)
from sitemapper.model.urls import WEB, origin_of, request_url
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.scrapy_internals import is_stopping
from sitemapper.spiders.rules import UserRules

_DEFAULT_PROCESS_REQUEST = Rule().process_request


class RequestBuilder:
    def __init__(
        self, settings: BaseSettings, callback: Callable[..., Any], errback: Callable[..., Any]
    ) -> None:
        # A third of the time allowed, so that a slow body never makes a working link time out.
        self._anchors_time = settings.getfloat("DOWNLOAD_TIMEOUT") / 3
        self._callback, self._errback = callback, errback
        sends_referrer = settings.getbool("REFERER_ENABLED")
        self._referrer_policy = RefererMiddleware(settings).default_policy() if sends_referrer else None

    def build(self, pending: PendingUrl, claim: Request | None, is_read_by_user: bool) -> Request:
        """Return the request for a URL. It keeps the headers and meta of *claim*, a user's rule's request."""
        url, is_external = pending.url, pending.kind is Kind.EXTERNAL
        meta = crawl_meta(url, None if pending.is_sitemap else pending.kind)
        meta["depth"] = pending.depth
        if is_external or pending.is_sitemap:
            meta["dont_obey_robotstxt"] = True
        if pending.has_cookie or pending.is_repeat:
            # The cache would give the very answer that is being doubted.
            meta["dont_cache"] = True
        if pending.is_anonymous:
            meta |= {ANONYMOUS_KEY: True, "dont_merge_cookies": True}
        if pending.is_trial:
            meta |= {ONCE_KEY: True, UNSHARED_KEY: True}
        if is_external and pending.needs_anchors:
            meta[ANCHORS_KEY] = self._anchors_time
        if is_read_by_user:
            meta[UNSHARED_KEY] = True
        ours: dict[str, Any] = {"callback": self._callback, "errback": self._errback, "dont_filter": True}
        if claim:
            request: Request = claim.replace(url=url, meta=claim.meta | meta | {WHOLE_BODY_KEY: True}, **ours)
        else:
            request = Request(
                url, method="HEAD" if is_external and not pending.needs_anchors else "GET", meta=meta, **ours
            )
        if not pending.expects_html:
            request.headers.setdefault("Accept", ACCEPT_ANYTHING["Accept"])
        if referrer := self._referrer(pending):
            request.headers.setdefault("Referer", referrer)
        return request

    def _referrer(self, pending: PendingUrl) -> str | None:
        policy, referrer = self._referrer_policy, pending.referrer
        if not (policy and referrer and referrer.startswith(WEB)):
            return None
        # The usual case, spared the policy's parsing of both URLs.
        if type(policy) is StrictOriginWhenCrossOriginPolicy and origin_of(referrer) == origin_of(
            pending.url
        ):
            return referrer
        return policy.referrer(referrer, pending.url)


def _linking_response(pending: PendingUrl, at_hand: Response | None) -> Response:
    """Return the page that links to a URL, or an empty response with its URL if it is no longer in memory."""
    url = pending.referrer or pending.url
    if at_hand and at_hand.url == url:
        return at_hand
    meta = {"depth": max(pending.depth - 1, 0), "verbatim_url": True}
    return HtmlResponse(url, request=Request(url, meta=meta))


class Dispatcher:
    """Turns pending URLs into requests, and responses into outcomes.

    *rule* is the crawl's own. With *reads_pages*, a subclass needs responses, so no stored result is reused.
    """

    def __init__(
        self, crawler: Crawler, rule: Rule, builder: RequestBuilder, user_rules: UserRules, reads_pages: bool
    ) -> None:
        self._crawler = crawler
        self._rule = rule
        self._extractor = cast(SiteLinkExtractor, rule.link_extractor)
        self._builder = builder
        self._user_rules = user_rules
        self._reads_pages = reads_pages or rule.process_request is not _DEFAULT_PROCESS_REQUEST
        self._plan, self._run = part_of(crawler, Plan), part_of(crawler, Run)
        self._frontier, self._recording = part_of(crawler, Frontier), part_of(crawler, Recording)
        self._follows = rule.follow and crawler.settings.getbool("CRAWLSPIDER_FOLLOW_LINKS")
        # No conditional requests then: the cache would give a kept 304 to a crawl with no earlier page.
        self._is_caching = crawler.settings.getbool("HTTPCACHE_ENABLED")
        # The outcomes of requests that a middleware sent to another URL, by that URL.
        self._replacements: dict[str, Resource] = {}

    async def read(self, response: Response, pending: PendingUrl) -> Resource:
        if pending.outcome:
            return self._recording.stored.fill_in(pending.outcome, pending)
        if (url := request_url(response.url)) == pending.url.partition("#")[0]:
            return self._recording.stored.fill_in(await self._extractor.read(response, pending), pending)
        if pending.is_start:
            self._plan.move_to(url)
        if url not in self._frontier.taken and not pending.is_probe:
            kind = pending.kind if url in self._plan.policy.scope else Kind.EXTERNAL
            self._replacements[url] = await self._extractor.read(
                response, replace(pending, url=url, kind=kind)
            )
        return Resource(pending.url, pending.kind, Verdict.REDIRECT, Reason.REPLACED, redirect_to=url)

    def settle(self, resource: Resource) -> list[Resource]:
        """Take note of an active URL's outcome, and return the items that are now final."""
        pending = self._frontier.active[resource.url]
        # A page is asked for a second time to see what has changed, so only its fingerprint is kept.
        if pending.is_probe and not pending.is_repeat:
            self._recording.add_probe(resource)
        elif pending.is_probe and not pending.is_anonymous:
            self._recording.add_fingerprint(resource)
        items = self._frontier.settle(resource)
        if pending.is_start and items and not self._frontier.starts_at_sitemap:
            self._recording.check_start(resource)
        for item in items:
            self._recording.expect(item)
        return items

    def finish(self, pending: PendingUrl, dropped: Collection[str] = ()) -> None:
        """Follow the links of a settled URL, but for those that a user's rule has dropped."""
        if self._follows and pending.outcome and not (pending.is_probe or pending.is_sitemap):
            links = [link for link in self._extractor.links_of(pending.outcome) if link.url not in dropped]
            self._frontier.follow(link.url for link in cast(Any, self._rule.process_links)(links))
        self._frontier.finish(pending.url)

    def conclude(self, pending: PendingUrl, outcome: Resource) -> list[Resource]:
        """Settle and finish a URL that has no response."""
        items = [] if pending.is_settled else self.settle(outcome)
        self.finish(pending)
        return items

    def advance(self, at_hand: Response | None = None) -> Iterator[Request | Resource]:
        """Yield the requests whose turn has come, and the items of URLs that need none."""
        frontier = self._frontier
        while self._is_going_on() and (released := frontier.release()):
            for pending in released:
                if known := self._known_outcome(pending):
                    yield from self.conclude(pending, known)
                elif request := self._request_for(pending, at_hand):
                    yield request
                else:
                    yield from self.conclude(
                        pending, Resource.because(Reason.RULES, pending.url, pending.kind)
                    )
        if not frontier.active and self._is_going_on():
            for item in frontier.leftovers():
                self._recording.expect(item)
                yield item
                yield from self._user_rules.after_skipping(item)

    def _is_going_on(self) -> bool:
        if self._run.failures:
            raise CloseSpider("failed")
        return not is_stopping(self._crawler)

    def _known_outcome(self, pending: PendingUrl) -> Resource | None:
        if pending.outcome:
            return pending.outcome
        replacement = self._replacements.pop(pending.url, None)
        if self._is_read_by_user(pending):
            return None
        if replacement and replacement.kind is pending.kind:
            return replacement
        return self._recording.stored.recall(pending)

    def _request_for(self, pending: PendingUrl, at_hand: Response | None) -> Request | None:
        is_read_by_user = self._is_read_by_user(pending)
        request = self._builder.build(pending, self._user_rules.claim_on(pending), is_read_by_user)
        if not (is_read_by_user or self._is_caching) and (
            headers := self._recording.stored.conditions(pending)
        ):
            request.headers.update(headers)
        if self._rule.process_request is _DEFAULT_PROCESS_REQUEST:
            return request
        return cast(
            "Request | None",
            cast(Any, self._rule.process_request)(request, _linking_response(pending, at_hand)),
        )

    def _is_read_by_user(self, pending: PendingUrl) -> bool:
        return self._reads_pages and pending.kind is not Kind.EXTERNAL
