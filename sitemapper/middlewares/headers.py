"""Headers as the core reads them, and those that a request has only while it is being sent."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from scrapy import Request
from scrapy.http import Response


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
