"""Whether a map may be shown to visitors and search engines."""

from sitemapper.analysis.site import Site
from sitemapper.model.errors import SitemapperError
from sitemapper.model.verdicts import Kind, Verdict


def check_publishable(site: Site) -> None:
    """Refuse to let such an output lose part of the site."""
    if not site.facts.own:
        raise SitemapperError(f"{site.facts.landing} is not your own site, which SITEMAPPER_HOME names")
    if site.options.allow_partial:
        return
    anyway = "`allow_partial=true` writes it anyway"
    if omissions := site.coverage.omissions:
        raise SitemapperError(f"the crawl is incomplete ({'. '.join(map(str, omissions))}). {anyway}")
    unverified = [
        problem
        for url, problem in site.problems.items()
        if problem.verdict is Verdict.UNVERIFIED and site.outcomes[url].kind is Kind.PAGE
    ]
    if len(unverified) > max(5, (len(site.pages) + len(unverified)) / 10):
        first = unverified[0]
        cause = f"{len(unverified):,} pages are unverified, such as {first.url} ({first.explanation})"
        raise SitemapperError(f"{cause}. {anyway}")
