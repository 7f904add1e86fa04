"""Answering the requests of one page, and noting what it did not get."""

import re
from collections.abc import Callable

from scrapy.http import HtmlResponse, Response

from sitemapper.middlewares.rendering.requests import BrowserRequests, Loaded
from sitemapper.middlewares.rendering.tab import Answer, PageRequest
from sitemapper.model.urls import Mount, locate, request_url
from sitemapper.model.verdicts import Reason, Verdict

# Nothing else that a page loads can make a link. "Other" is a worker's script, preloaded data or the icon.
_FILES, _DATA = ("Script", "Stylesheet"), ("XHR", "Fetch", "Other")
# These are secret, describe the transfer, or would steer the browser. Others may tell a pager its total.
_WITHHELD_HEADERS = re.compile(
    r"set-cookie2?|.*-authenticate|content-(?:length|encoding|disposition|security.*)|transfer-encoding"
    r"|cache-control|expires|pragma|vary|age|date|access-control-.*|cross-origin-.*|clear-site-data|location"
    r"|strict-transport-security|report.*|nel|alt-svc"
)
_HEADER_NAME = re.compile(r"[\w-]+", re.ASCII)
_KEEP, _NEVER_KEEP = "max-age=31536000, immutable", "no-store"
_REDIRECT, _NO_CONTENT = 302, 204


class Traffic:
    def __init__(self, response: HtmlResponse, requests: BrowserRequests, mount: Mount | None) -> None:
        # A browser would read a file: URL by itself, so a local folder goes under its stand-in host.
        self.inward: Callable[[str], str] = mount.from_stand_in if mount else str
        self.outward: Callable[[str], str] = mount.to_stand_in if mount else str
        self.count = 0
        self.unanswered: list[str] = []
        # Where the page has tried to go.
        self.destinations: dict[str, None] = {}
        # By URL, the scripts and data that it asked for in vain, and why.
        self.withheld: dict[str, Reason] = {}
        self.failed: set[str] = set()
        # Broken or redirected. Only a chain's first URL is noted, as checking that covers the rest.
        self.doubtful_scripts: set[str] = set()
        self._redirect_targets: set[str] = set()
        # While a listing is being followed, one URL may give further records each time.
        self.may_repeat_answers = True
        # If set, no data is fetched that it does not admit.
        self.admits: Callable[[str], bool] | None = None
        self.asked: set[str] = set()
        self._response: HtmlResponse | None = response
        self._requests = requests

    async def answer(self, request: PageRequest) -> Answer | None:
        if request.type == "Document":
            return self._navigate(request)
        if request.method == "OPTIONS" and "access-control-request-method" in request.headers:
            return Answer(_NO_CONTENT, _permission_for(request))
        is_icon = request.type == "Other" and request.headers.get("accept", "").startswith("image/")
        # Until the document is asked for, a request is the last page's.
        if self._response or is_icon or request.type not in (*_FILES, *_DATA):
            return None
        url = self.inward(request_url(request.url))
        if request.method not in ("GET", "HEAD"):
            self.withheld[url] = self._requests.refuse_method(url)
            return None
        self.count += 1
        self.unanswered.append(url)
        try:
            loaded = await self._load(url, request)
        finally:
            self.unanswered.remove(url)
        if request.type != "Stylesheet":
            self._note(url, loaded, _is_script(request))
        return None if loaded.response is None else self._as_answer(loaded.response, url, request)

    def _navigate(self, request: PageRequest) -> Answer:
        if response := request.is_main_frame and self._response:
            self._response = None
            is_xhtml = b"application/xhtml+xml" in (response.headers.get("Content-Type") or b"")
            content_type = f"{'application/xhtml+xml' if is_xhtml else 'text/html'}; charset=utf-8"
            headers = {"Content-Type": content_type, "Cache-Control": _NEVER_KEEP}
            return Answer(200, headers, response.text.encode(errors="replace"))
        if request.is_main_frame and request.method == "GET":
            self.destinations[self.inward(request.url)] = None
        elif request.is_main_frame:
            self.withheld[self.inward(request_url(request.url))] = Reason.NOT_GET
        # Wherever it leads is crawled in its turn; 204 leaves this page standing.
        return Answer(_NO_CONTENT)

    async def _load(self, url: str, request: PageRequest) -> Loaded:
        if request.type in _FILES:
            return await self._requests.get_file(url, request.headers)
        if self.admits and not self.admits(url):
            return Loaded(None, Reason.ACTION)
        may_reuse = self.may_repeat_answers or url not in self.asked
        self.asked.add(url)
        return await self._requests.get_data(url, request.headers, may_reuse)

    def _note(self, url: str, loaded: Loaded, is_script: bool) -> None:
        if loaded.reason:
            self.withheld[url] = loaded.reason
        if loaded.has_failed:
            self.failed.add(url)
        elif is_script and url not in self._redirect_targets:
            is_broken = loaded.reason and loaded.reason.verdict is Verdict.BROKEN
            if is_broken or (loaded.response and loaded.response.status // 100 == 3):
                self.doubtful_scripts.add(url)

    def _as_answer(self, response: Response, url: str, request: PageRequest) -> Answer:
        received = ((name.decode("latin-1").lower(), values) for name, values in response.headers.items())
        headers = {
            name: value
            for name, values in received
            if _HEADER_NAME.fullmatch(name) and not _WITHHELD_HEADERS.fullmatch(name)
            if (value := b", ".join(values).decode("latin-1")).isprintable()
        }
        headers |= _permission_for(request) | {"Access-Control-Expose-Headers": ", ".join(headers)}
        location = response.status // 100 == 3 and response.headers.get("Location")
        if location and (target := locate(location.decode("latin-1"), url)):
            self._redirect_targets.add(request_url(target))
            return Answer(_REDIRECT, headers | {"Location": self.outward(target)})
        # The browser then keeps a script compiled, and asks no more for it.
        is_kept = request.type in _FILES and response.status == 200
        headers["Cache-Control"] = _KEEP if is_kept else _NEVER_KEEP
        return Answer(response.status, headers, b"" if request.method == "HEAD" else response.body)


def _is_script(request: PageRequest) -> bool:
    """Whether it asks for a script of the page or of a worker. A page that is fetched ahead asks for HTML."""
    return request.type == "Script" or (request.type == "Other" and request.headers.get("accept") == "*/*")


def _permission_for(request: PageRequest) -> dict[str, str]:
    """Return the headers that let the page read an answer. Its server was not told the page's origin."""
    return {
        "Access-Control-Allow-Origin": request.headers.get("origin", "*"),
        "Access-Control-Allow-Credentials": "true",
        "Access-Control-Allow-Headers": request.headers.get("access-control-request-headers", "*"),
        "Access-Control-Allow-Methods": request.headers.get("access-control-request-method", "GET"),
    }
