"""Which pages belong in a sitemap, and how the site's own sitemaps compare."""

from sitemapper.analysis.site import Site
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.parsing.media import HTML_TYPES
from sitemapper.store.schema import UrlRow


def indexable_pages(site: Site) -> dict[str, UrlRow]:
    """The working, canonical pages that search engines may index, by the URL to list, sorted."""
    found = {}
    for page in site.map.pages:
        if page.url in site.map.clutter:
            continue
        if (page.status or 200) // 100 == 2 and not page.noindex and (chosen := _canonical(site, page)):
            found[site.map.address(chosen[0])] = chosen[1]
    return dict(sorted(found.items()))


def _canonical(site: Site, page: UrlRow) -> tuple[str, UrlRow] | None:
    if not page.canonical or page.canonical not in site.outcomes:
        return page.url, page
    chain = site.outcomes.chain(page.canonical)
    end = chain[-1]
    if end.kind is Kind.EXTERNAL:
        return None
    # In a local folder, the page may prefer another spelling of itself, such as /x for x.html.
    if end is page and all(hop.reason is Reason.ALIAS for hop in chain[:-1]):
        return page.canonical, page
    # No link leads to the canonical URL, so it was only checked; it is still the one to list.
    if end.kind is Kind.ASSET and end.verdict is Verdict.OK and end.content_type in HTML_TYPES:
        return None if end.noindex else (end.url, end)
    return page.url, page


def compare_sitemaps(site: Site) -> dict[str, list[str]]:
    """The sitemaps that were read, their entries that are bad, and the pages that they lack."""
    link_index = site.link_index
    files = sorted(
        url for url in link_index.pages if site.outcomes[url].kind is Kind.ASSET and link_index.pages[url]
    )
    listed = link_index.targets({url: link_index.pages[url] for url in files})
    covered = {site.map.entries.get(url, url) for url in listed}
    return {
        "read": files,
        "broken": [url for url in listed if url in site.problems],
        "lacking": [
            url for url, page in indexable_pages(site).items() if covered.isdisjoint((url, page.url))
        ],
    }
