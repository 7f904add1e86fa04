"""Which pages belong in a sitemap, and how the site's own sitemaps compare."""

from sitemapper.analysis.chains import ChainEnds
from sitemapper.analysis.site import Site
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.parsing.media import HTML_TYPES
from sitemapper.store.schema import UrlRow


def indexable_pages(site: Site) -> dict[str, UrlRow]:
    """The working, canonical pages that search engines may index, by the URL to list, sorted."""

    def named_by(url: str) -> str | None:
        end = site.outcomes.canonical_of(url)
        works = (
            end and end.verdict is Verdict.OK and (end.kind is Kind.PAGE or end.content_type in HTML_TYPES)
        )
        return (
            site.map.entries.get(end.url, end.url) if end and (works or end.kind is Kind.EXTERNAL) else None
        )

    # No link need lead to a canonical URL; it is still the one to list.
    found, canonicals = {}, ChainEnds(named_by)
    for page in site.map.pages:
        chosen = site.outcomes[canonicals[page.url]] if page.canonical else page
        if _is_indexable(site, page) and _is_indexable(site, chosen):
            found[site.map.address(_preferred_address(site, chosen))] = chosen
    return dict(sorted(found.items()))


def _is_indexable(site: Site, page: UrlRow) -> bool:
    is_hidden = page.noindex or page.url in site.map.clutter
    return page.kind is not Kind.EXTERNAL and (page.status or 200) // 100 == 2 and not is_hidden


def _preferred_address(site: Site, page: UrlRow) -> str:
    """In a local folder, the page may prefer another spelling of itself, such as /x for x.html."""
    if not page.canonical or page.canonical not in site.outcomes:
        return page.url
    *hops, end = site.outcomes.chain(page.canonical)
    return page.canonical if end is page and all(hop.reason is Reason.ALIAS for hop in hops) else page.url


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
