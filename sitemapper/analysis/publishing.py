"""Whether a map may be shown to visitors and search engines."""

from collections.abc import Iterable
from urllib.parse import unquote

from sitemapper.analysis.lookup import former_addresses
from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.model.errors import SitemapperError
from sitemapper.model.urls import bare_path, host_of
from sitemapper.model.verdicts import Kind, Verdict

_ANYWAY = "`allow_partial=true` writes it anyway"


def check_publishable(site: MappedCrawl) -> None:
    """Refuse to let such an output lose part of the site."""
    if not site.facts.own:
        raise SitemapperError(f"{site.facts.landing} is not your own site, which SITEMAPPER_HOME names")
    if site.options.allow_partial:
        return
    if omissions := site.coverage.omissions:
        raise SitemapperError(f"the crawl is incomplete ({'. '.join(map(str, omissions))}). {_ANYWAY}")
    unverified = [
        problem
        for url, problem in site.problems.items()
        if problem.verdict is Verdict.UNVERIFIED
        and url in site.outcomes
        and site.outcomes[url].kind is Kind.PAGE
    ]
    if len(unverified) > max(5, (len(site.pages) + len(unverified)) / 10):
        first = unverified[0]
        cause = f"{len(unverified):,} pages are unverified, such as {first.url} ({first.message})"
        raise SitemapperError(f"{cause}. {_ANYWAY}")


def check_keeps_pages(site: MappedCrawl, earlier: Iterable[str], now: Iterable[str]) -> None:
    """Refuse to replace a list of this site's pages with one that lacks most of them.

    This catches what no status shows, such as a "Back soon" page. A page that redirects is not lost.
    """
    facts = site.facts
    hosts = {host_of(url).removeprefix("www.") for url in (facts.start, facts.landing)}

    def path_of(url: str) -> str | None:
        if url.startswith("file:"):
            url = site.relative(url)
        elif not url.startswith("/") or url.startswith("//"):
            if (host := host_of(url)).removeprefix("www.") not in hosts or not host:
                return None
            url = url.partition(host)[2]
        # One page has several addresses, and which of them a site prefers may change.
        return bare_path(unquote(url.partition("#")[0]))

    listed = {path: url for url in earlier if (path := path_of(url)) is not None}
    kept = set(map(path_of, now))
    kept |= {path_of(url) for url, page in former_addresses(site).items() if path_of(page) in kept}
    lost = listed.keys() - kept
    if len(lost) > len(listed) / 2:
        cause = f"it would lose {len(lost):,} of its {len(listed):,} pages, such as {listed[min(lost)][:200]}"
        raise SitemapperError(f"{cause}. If the site has changed that much, {_ANYWAY}")
