"""Reading one page without a crawl."""

import weakref

from sitemapper.analysis.site import Site
from sitemapper.model.policy import Policy, Reading
from sitemapper.model.urls import Scope
from sitemapper.model.verdicts import Kind
from sitemapper.options import Options
from sitemapper.parsing.responses import RawResponse, parse_response
from sitemapper.store.database import CrawlDatabase
from sitemapper.store.schema import CrawlFacts

ORIGIN = "http://site.test"


def read(body, path="/", content_type="text/html", headers=None, status=200, kind=Kind.PAGE, **policy):
    body = body.encode() if isinstance(body, str) else body
    answer = RawResponse(ORIGIN + path, kind, status, {"content-type": content_type, **(headers or {})}, body)
    return parse_response(answer, Policy(Scope.around(f"{ORIGIN}/"), **policy))


def paths(urls):
    return [url.removeprefix(ORIGIN) for url in urls]


def site_of(pages, **options):
    """The site that a crawl of these pages, fetched in this order, would give. Other paths are not found."""
    database = CrawlDatabase.begin(
        None, CrawlFacts(f"{ORIGIN}/", f"{ORIGIN}/", root=f"{ORIGIN}/", has_content=True)
    )
    resources = [read(html, path, reading=Reading.EVERYTHING) for path, html in pages.items()]
    linked = {link.url.removeprefix(ORIGIN) for resource in resources for link in resource.links}
    for resource in resources + [read("", path, status=404) for path in linked - pages.keys()]:
        database.add(resource)
    site = Site(database, Options(**options))
    weakref.finalize(site, database.close)
    return site
