"""One line of facts for each working page."""

from collections import Counter, deque
from typing import TYPE_CHECKING, NamedTuple

from sitemapper.analysis.sitemaps import indexable_pages

if TYPE_CHECKING:
    from sitemapper.analysis.site import Site


class PageFacts(NamedTuple):
    url: str
    title: str
    # Empty for the root, and for what the map leaves out.
    parent: str
    # Clicks from the start; None if no link leads there.
    depth: int | None
    # The other pages of the site that link to it, and that it links to.
    inlinks: int
    outlinks: int
    indexable: bool
    canonical: str
    description: str
    h1: str
    # None unless it is HTML.
    words: int | None


def linked_pages(site: "Site") -> dict[str, set[str]]:
    """By working page, the others that it links to, under whichever address."""
    index, entries, bad = site.link_index, site.map.entries, site.problems
    entry_of = [None if url in bad else entries.get(url) for url in index.urls]
    linked = {}
    for page in site.map.pages:
        targets = set(map(entry_of.__getitem__, index.pages.get(page.url, ())))
        linked[page.url] = {target for target in targets if target} - {page.url}
    return linked


def click_depths(site: "Site") -> dict[str, int]:
    """By entry of the map. A redirect is no click, and the next page of a listing is one."""
    index, outcomes = site.link_index, site.outcomes
    start = site.home or site.facts.landing
    clicks, queue, seen = {start: 0}, deque([start]), set[int]()
    while queue:
        page = queue.popleft()
        new = set(index.pages.get(page, ())) - seen
        seen |= new
        for url in (outcomes.destination(index.urls[number]).url for number in new):
            if url not in clicks:
                clicks[url] = clicks[page] + 1
                queue.append(url)
    # The nearest of a page's addresses counts.
    return {
        site.map.entries[url]: depth for url, depth in reversed(clicks.items()) if url in site.map.entries
    }


def page_facts(site: "Site") -> dict[str, PageFacts]:
    linked, depths, indexable = site.linked_pages, click_depths(site), indexable_pages(site)
    inlinks = Counter(target for targets in linked.values() for target in targets)
    parents = {child.url: node.url for node, _ in site.tree.walk() for child in node.children}
    listed = {page.url for page in indexable.values()}
    said = {url: (each.description, each.h1 or "", each.words) for url, each in site.database.contents()}
    facts = (
        PageFacts(
            url := site.map.address(page.url),
            page.title,
            parents.get(url, ""),
            depths.get(page.url),
            inlinks[page.url],
            len(linked[page.url]),
            page.url in listed,
            page.canonical or "",
            *said.get(page.url, ("", "", None)),
        )
        for page in site.map.pages
    )
    return {each.url: each for each in sorted(facts, key=lambda each: each.url)}
