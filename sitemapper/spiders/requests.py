"""From a URL whose turn has come to its request."""

from collections.abc import Callable
from typing import Any

from scrapy import Request
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings
from scrapy.spidermiddlewares.referer import RefererMiddleware, StrictOriginWhenCrossOriginPolicy

from sitemapper.crawling.pending import PendingUrl
from sitemapper.middlewares.requests import (
    ACCEPT_ANYTHING,
    ANCHORS_KEY,
    ANONYMOUS_KEY,
    ONCE_KEY,
    UNSHARED_KEY,
    WHOLE_BODY_KEY,
    crawl_meta,
)
from sitemapper.model.urls import WEB, origin_of
from sitemapper.model.verdicts import Kind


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
        """A user's rule may have *claimed* the URL with a request, whose headers and meta are kept."""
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


def linking_response(pending: PendingUrl, at_hand: Response | None) -> Response:
    """The page that links to a URL. Once that is no longer in memory, an empty response has its address."""
    url = pending.referrer or pending.url
    if at_hand and at_hand.url == url:
        return at_hand
    meta = {"depth": max(pending.depth - 1, 0), "verbatim_url": True}
    return HtmlResponse(url, request=Request(url, meta=meta))
