"""Scrapy's depth limit and priority, for a user's own requests."""

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares import depth

from sitemapper.middlewares.requests import is_crawl_request


class DepthMiddleware(depth.DepthMiddleware):
    def get_processed_request(self, request: Request, response: Response | None) -> Request | None:
        # The frontier has set its depth: the response at hand is seldom the page that links to it.
        return request if is_crawl_request(request) else super().get_processed_request(request, response)
