"""Finding the page that a visitor was looking for."""

from sitemapper.analysis.guesses import Guesser
from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.model.urls import WEB, origin_of, resolve
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.options.redirect_maps import read_redirect_map
from sitemapper.store.schema import UrlRow


def findable_pages(site: MappedCrawl) -> list[UrlRow]:
    """The pages to offer a visitor, with their labels for titles."""
    return [
        page._replace(url=site.map.address(page.url), title=site.map.label(page))
        for page in site.map.pages
        if not (page.noindex or page.url in site.map.clutter)
    ]


def former_addresses(site: MappedCrawl) -> dict[str, str]:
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


def known_moves(site: MappedCrawl) -> dict[str, str]:
    """By path, where the crawl's redirects or else the user's `redirect_map` lead."""
    moves = {site.path_of(url): site.path_of(entry) for url, entry in former_addresses(site).items()}
    if site.options.redirect_map:
        given = read_redirect_map(site.options.redirect_map)
        moves = {move.source: move.target for move in given if move.target} | moves
    return moves


def pages_meant(site: MappedCrawl, address: str, limit: int = 5) -> list[UrlRow]:
    """The pages that a URL, or a path from the root, most likely stands for."""
    pages, moves = findable_pages(site), known_moves(site)
    path = address.removeprefix(origin_of(address)) if address.startswith(WEB) else site.relative(address)
    target = moves.get(path) or moves.get(path.partition("?")[0])
    known = [page for page in pages if site.path_of(page.url) == target]
    if target and not known:
        known = [UrlRow(resolve(target, site.facts.root) or target, Kind.PAGE, Verdict.OK)]
    return list(dict.fromkeys(known + Guesser(pages, site.facts.root).guess(address, limit)))[:limit]
