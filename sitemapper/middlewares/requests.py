"""What the middlewares share: the meta of the crawl's own requests, and reading and adding headers."""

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
# The request gets none of the user's credentials.
ANONYMOUS_KEY = "sitemapper_anonymous"
# The request may be an action, so it is sent again only if the server has surely not acted on it.
ONCE_KEY = "sitemapper_once"
# For anything but pages: a single-page application answers any URL with HTML if HTML is asked for.
ACCEPT_ANYTHING = {"Accept": "*/*"}


def crawl_meta(url: str, kind: Kind | None = None) -> dict[str, Any]:
    """Return the meta for one of the crawl's own requests.

    The crawl judges scope, redirects, statuses and referrers itself, so Scrapy's middlewares must not.
    """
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
    """Whether the crawl made this request. Not if it was given another URL, or copies another's meta."""
    return request.meta.get(URL_KEY) == request.url


def asked_url(request: Request) -> str:
    """Return the URL that the crawl asked for, whatever a middleware has made of its request."""
    url: str = request.meta.get(URL_KEY, request.url)
    return url


def kind_of(request: Request) -> Kind | None:
    """Return the kind of resource that the crawl asked for.

    None is for what is read whatever its type: robots.txt, sitemaps, and what scripts or users ask for.
    """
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
    """A base for middlewares that add secret headers.

    They are taken off again before any other component sees the request, so that no log, cache, retry or
    redirect ever holds them.
    """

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
