"""The columns of the view `urls` that no single fetch says. The others are stored as they were read."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from sitemapper.analysis.crawl import is_working_page
from sitemapper.analysis.indexing import NotIndexable, why_not_indexable
from sitemapper.analysis.link_index import LinkIndex
from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.model.regions import most_of
from sitemapper.model.urls import LIST_SCHEME, host_of
from sitemapper.model.verdicts import Kind, Verdict
from sitemapper.store.schema import UrlRow

_SAMPLE = 1_000


class UrlResult(NamedTuple):
    """A row of the table `url_results` in store/schema.sql."""

    resource: int
    url: str
    verdict: str
    reason: str | None
    redirect_to: str | None
    indexable: bool | None
    why_not_indexable: str | None
    depth: int | None
    via: str | None
    inlinks: int
    outlinks: int | None
    in_map: bool
    parent: str | None
    section: str | None
    type: str | None
    visits: int | None


class LinkCounts:
    """How many other pages link to each URL, and to how many other pages each page links."""

    def __init__(self, site: MappedCrawl) -> None:
        self.outlinks: dict[str, int] = {}
        self._index = index = site.link_index
        self._pages = {page.url for page in site.map.pages}
        self._to_pages, self._to_others = Counter[str](), Counter[int]()
        self._count_to_pages(site, self._followed(site))
        if site.facts.is_list:
            self._count_to_pages(site, self._unfollowed(site))
        others = {number for number, url in enumerate(index.urls) if url not in self._pages}
        for number, targets in index.pages.by_number() if others else ():
            url = index.urls[number]
            is_list = site.outcomes[url].kind is not Kind.PAGE and targets
            if not is_list and url not in site.duplicates:
                self._to_others.update(others.intersection(targets + index.assets.rows[number]) - {number})

    def inlinks(self, url: str) -> int:
        """A page of the map counts the links to all of its addresses."""
        return self._to_pages[url] if url in self._pages else self._to_others[self._index.numbers[url]]

    def _count_to_pages(self, site: MappedCrawl, links: Iterator[tuple[str, set[str]]]) -> None:
        for _, linked in site.map.merged_by_page(links):
            self._to_pages.update(linked)

    def _followed(self, site: MappedCrawl) -> Iterator[tuple[str, set[str]]]:
        """Count each page's outlinks, and yield them."""
        for url, linked in site.map.linked_pages():
            # The links of a page that is only loaded, or named as canonical, are not read.
            if site.outcomes[url].kind is Kind.PAGE:
                self.outlinks[url] = len(linked)
                yield url, linked

    def _unfollowed(self, site: MappedCrawl) -> Iterator[tuple[str, set[str]]]:
        """Do the same for a list. A link within the host is taken for a page, unless known to be bad."""
        entries, numbers = site.map.entries, self._index.numbers
        for url, pages, assets in site.database.unfollowed_targets():
            linked = {entries.get(each, each) for each in pages if host_of(each) == host_of(url)}
            linked -= {entries.get(url, url)}
            if url in self.outlinks:
                self.outlinks[url] = len(linked - site.problems.keys())
            self._to_others.update(
                {numbers[each] for each in (*pages, *assets) if each in numbers and each != url}
            )
            yield url, linked


def store_url_results(site: MappedCrawl) -> None:
    """Fill the tables behind the views `urls` and `links`."""
    # The map is drawn first, as that takes the most memory.
    places = _places_in_map(site)
    counts, results, index = LinkCounts(site), site.database.results, site.link_index
    results.add_urls(_url_results(site, places, counts), UrlResult._fields)
    results.add_respellings(site.map.spellings)
    pages = [url for url in counts.outlinks if url not in site.duplicates]
    results.add_template_links(
        _common_targets(index, pages) if site.facts.is_whole else None, most_of(len(pages))
    )


def _common_targets(index: LinkIndex, pages: list[str]) -> list[int]:
    """Return the ids of the URLs that may be linked from most pages, as far as a sample tells."""
    sample = pages[:: len(pages) // _SAMPLE + 1]
    counts = Counter(chain.from_iterable(map(index.pages.__getitem__, sample)))
    return [index.ids[number] for number, count in counts.items() if count > len(sample) / 4]


def _url_results(
    site: MappedCrawl, places: dict[str, tuple[str | None, str | None]], counts: LinkCounts
) -> Iterator[UrlResult]:
    paths, shown = site.click_paths, site.map.address
    # The alias that a local page is shown as takes the page's own address in turn.
    aliases = {alias: url for url, alias in site.map.spellings.items()}
    for url, resource in zip(site.link_index.urls, site.link_index.ids, strict=True):
        if url.startswith(LIST_SCHEME):
            continue
        # The crawl and the links know it by `url`. The view and the tree know it by `address`.
        row, problem, address = site.outcomes[url], site.problems.get(url), aliases.get(url) or shown(url)
        why = why_not_indexable(site, row) if _is_for_search(row) else None
        if "#" in url and row.verdict is Verdict.OK:
            # A search engine takes a route for its document.
            why = why or NotIndexable.CANONICAL
        is_read = url not in site.partly_read
        is_indexable = row.verdict is Verdict.OK and _is_for_search(row) and is_read
        parent, section = places.get(address, (None, None))
        via = paths.via_of(url)
        yield UrlResult(
            resource=resource,
            url=address,
            verdict=(problem or row).verdict,
            reason=(problem or row).reason,
            redirect_to=row.redirect_to and shown(row.redirect_to),
            indexable=False if why else is_indexable or None,
            why_not_indexable=why,
            depth=paths.depth_of(url),
            via=via and shown(via),
            inlinks=counts.inlinks(url),
            outlinks=counts.outlinks.get(url, 0 if is_working_page(row) else None) if is_read else None,
            in_map=address in places,
            parent=parent,
            section=section,
            type=site.drawing.types.get(url),
            visits=site.facts.visits.get(address),
        )


def _is_for_search(row: UrlRow) -> bool:
    """Whether it is a page of the site, or a file that is linked as one."""
    return row.kind is Kind.PAGE or (row.kind is Kind.ASSET and bool(row.is_html))


def _places_in_map(site: MappedCrawl) -> dict[str, tuple[str | None, str | None]]:
    """Return each entry's parent and its ancestor on the top level."""
    places: dict[str, tuple[str | None, str | None]] = {site.tree.url: (None, None)}
    for top in site.tree.children:
        places[top.url] = site.tree.url, top.url
        for node, _ in top.walk():
            places.update(dict.fromkeys((child.url for child in node.children), (node.url, top.url)))
    return places
