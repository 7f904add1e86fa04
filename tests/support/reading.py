"""Reading one page without a crawl."""

from sitemapper.markup.answers import Answer, describe
from sitemapper.policy import Policy
from sitemapper.urls import Scope
from sitemapper.verdicts import Kind

ORIGIN = "http://site.test"


def read(body, path="/", content_type="text/html", headers=None, status=200, kind=Kind.PAGE, **policy):
    body = body.encode() if isinstance(body, str) else body
    answer = Answer(ORIGIN + path, kind, status, {"content-type": content_type, **(headers or {})}, body)
    return describe(answer, Policy(Scope.around(f"{ORIGIN}/"), **policy))


def paths(urls):
    return [url.removeprefix(ORIGIN) for url in urls]
