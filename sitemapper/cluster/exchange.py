"""What passes between one owner and its helpers. It is all JSON: nothing from Redis is unpickled."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, cast

import orjson
from redis import Redis
from scrapy import Request, Spider
from scrapy_redis.queue import FifoQueue

from sitemapper.crawling.pending import PendingUrl
from sitemapper.items import Resource
from sitemapper.middlewares.requests import crawl_meta
from sitemapper.model.verdicts import Kind
from sitemapper.store.packing import as_json, from_values

# Seconds until the keys of a crawl whose workers all died go by themselves.
_LIFETIME = 3600
_ANSWERS_AT_ONCE = 500
_HEADERS = ("If-None-Match", "If-Modified-Since", "Referer", "Accept")
_FIELDS = ("kind", "needs_fingerprint", "depth", "encoding")
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError)


class RequestSerializer:
    """Turns a request into JSON and back.

    Only a few fixed fields are sent, so a message can name no class, callback or proxy, and holds no secret.
    """

    @staticmethod
    def dumps(request: dict[str, Any]) -> bytes:
        values = [b"".join(request["headers"].get(name.encode(), ())).decode() for name in _HEADERS]
        return orjson.dumps([request["url"], *map(request["meta"].get, _FIELDS), values])

    @staticmethod
    def loads(message: bytes) -> dict[str, Any]:
        url, kind, needs_fingerprint, depth, encoding, values = orjson.loads(message)
        meta = crawl_meta(url, Kind(kind)) | {
            "needs_fingerprint": bool(needs_fingerprint),
            "depth": int(depth),
        }
        meta |= {"encoding": str(encoding)}
        headers = {name: value for name, value in zip(_HEADERS, values, strict=True) if value}
        return {"url": url, "headers": headers, "meta": meta}


class Exchange:
    def __init__(self, server: Redis, spider: Spider, prefix: str) -> None:
        self._server = server
        self._requests = FifoQueue(server, spider, f"{prefix}:requests", RequestSerializer)
        self._answers = f"{prefix}:answers"
        self._done = f"{prefix}:done"

    def offer(self, request: Request, pending: PendingUrl) -> None:
        meta = {name: getattr(pending, name) for name in _FIELDS}
        self._requests.push(Request(request.url, headers=request.headers, meta=meta | {"verbatim_url": True}))

    def take(self) -> Request | None:
        while True:
            with suppress(*_MALFORMED):
                return cast("Request | None", self._requests.pop())

    def count_offers(self) -> int:
        self._server.expire(self._requests.key, _LIFETIME)
        return len(self._requests)

    def answer(self, url: str, resource: Resource | None) -> None:
        """Send the owner a URL's outcome. With None, the owner fetches the URL itself."""
        message = orjson.dumps([url, resource and orjson.Fragment(as_json(resource))])
        both = self._server.pipeline()
        both.rpush(self._answers, message)
        both.expire(self._answers, _LIFETIME)
        both.execute()

    def answers(self) -> Iterator[tuple[str, Resource | None]]:
        for message in cast("list[bytes] | None", self._server.lpop(self._answers, _ANSWERS_AT_ONCE)) or ():
            try:
                url, values = orjson.loads(message)
                resource = from_values(values) if values else None
            except _MALFORMED:
                continue
            yield str(url), resource

    def is_done(self) -> bool:
        return bool(self._server.exists(self._done))

    def close(self, is_done: bool) -> None:
        if is_done:
            self._server.set(self._done, 1, ex=_LIFETIME)
        self._server.delete(self._requests.key, self._answers)
