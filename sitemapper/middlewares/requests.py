"""What the middlewares know of a request: whether it is the crawl's own, and its headers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from scrapy import Request
from scrapy.http import Response

from sitemapper.model.verdicts import Kind

URL_KEY, _KIND_KEY = "sitemapper_url", "sitemapper_kind"
# A rule's callback will get the response, so its body is read whatever it is.
WHOLE_BODY_KEY = "sitemapper_whole_body"
# No other worker of a shared crawl may fetch it.
UNSHARED_KEY = "sitemapper_unshared"
# The seconds that may be spent on reading a page of another site for its anchors.
ANCHORS_KEY = "sitemapper_anchors"
# It gets none of the user's credentials.
ANONYMOUS_KEY = "sitemapper_anonymous"
# It may do something, so it is sent again only if the server has surely not acted on it.
ONCE_KEY = "sitemapper_once"
# For what is no page. Asked for HTML, the server of a single-page application sends it for any address.
ACCEPT_ANYTHING = {"Accept": "*/*"}


def crawl_meta(url: str, kind: Kind | None = None) -> dict[str, Any]:
    """The crawl judges scope, redirects, statuses and referrers itself, so Scrapy's middlewares must not."""
    return {
        URL_KEY: url,
        _KIND_KEY: kind,
        "verbatim_url": True,
        "allow_offsite": True,
        "dont_redirect": True,
        "handle_httpstatus_all": True,
        "referrer_policy": "no-referrer",
    }


CRAWL_KEYS = frozenset({*crawl_meta(""), WHOLE_BODY_KEY, UNSHARED_KEY, ANCHORS_KEY, ANONYMOUS_KEY, ONCE_KEY})


def is_crawl_request(request: Request) -> bool:
    """A request that was given another URL, or another's meta, is its maker's own."""
    return request.meta.get(URL_KEY) == request.url


def asked_url(request: Request) -> str:
    """The URL that the crawl asked for, whatever a middleware has made of its request."""
    url: str = request.meta.get(URL_KEY, request.url)
    return url


def kind_of(request: Request) -> Kind | None:
    """None for what is read whatever its type: robots.txt, sitemaps, and what scripts or users ask for."""
    kind: Kind | None = request.meta[_KIND_KEY] if is_crawl_request(request) else None
    return kind


def wants_whole_body(request: Request) -> bool:
    return not is_crawl_request(request) or WHOLE_BODY_KEY in request.meta


def plain_headers(response: Response) -> dict[str, str]:
    return {
        name.decode("latin-1").lower(): b"\n".join(values).decode(errors="replace")
        for name, values in response.headers.items()
    }


class SecretHeadersMiddleware(ABC):
    """They are taken off again before any other component sees the request, so that no log, cache, retry or
    redirect ever holds them."""

    def __init__(self) -> None:
        self._replaced: dict[Request, dict[str, list[bytes]]] = {}

    @abstractmethod
    def headers_for(self, request: Request) -> Mapping[str, str | bytes]: ...

    def process_request(self, request: Request) -> None:
        if headers := self.headers_for(request):
            self._replaced[request] = {name: request.headers.getlist(name) for name in headers}
            request.headers.update(headers)

    def process_response(self, request: Request, response: Response) -> Response:
        self._restore(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._restore(request)

    def _restore(self, request: Request) -> None:
        for name, values in self._replaced.pop(request, {}).items():
            if values:
                request.headers.setlist(name, values)
            else:
                del request.headers[name]
