"""Answering requests whose outcome is known already."""

from scrapy import Request
from scrapy.http import HtmlResponse, Response


class KnownMiddleware:
    """Sends them straight back, so that their links pass through the spider's rules like any others."""

    def process_request(self, request: Request) -> Response | None:
        return HtmlResponse(request.url) if "resource" in request.meta else None
