"""Finding the page that a visitor was looking for."""

from sitemapper.analysis.guesses import PLAUSIBLE, Guesser
from sitemapper.analysis.site import Site
from sitemapper.model.verdicts import Reason
from sitemapper.store.schema import UrlRow


def findable_pages(site: Site) -> list[UrlRow]:
    """The pages to offer a visitor, with their labels for titles."""
    return [
        page._replace(url=site.map.address(page.url), title=site.map.label(page))
        for page in site.map.pages
        if not (page.noindex or page.url in site.map.clutter)
    ]


def former_addresses(site: Site) -> dict[str, str]:
    """URLs that redirect to a page, and that page."""
    redirects = (
        url
        for url, record in site.outcomes.items()
        if record.redirect_to and record.reason not in (Reason.ALIAS, Reason.VARIANT)
    )
    return {
        url: site.map.address(site.map.entries[url])
        for url in sorted(redirects)
        if site.map.entries.get(url, url) != url
    }


def pages_meant(site: Site, address: str, limit: int = 5) -> list[UrlRow]:
    """The pages that a URL, or a path from the root, most likely stands for."""
    pages = findable_pages(site)
    guesses = Guesser(pages, site.facts.root).guess(address, PLAUSIBLE, limit)
    former = {site.relative(url): entry for url, entry in former_addresses(site).items()}
    known = [page for page in pages if page.url == former.get(site.relative(address))]
    return list(dict.fromkeys(known + guesses))[:limit]
