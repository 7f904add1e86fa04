"""The places that use a URL, by page, and what they have in common."""

from collections.abc import Iterable

from sitemapper.analysis.referrers import Referrer, in_order
from sitemapper.analysis.results import CrawlResults
from sitemapper.model.outline import Mark
from sitemapper.model.text import counted

Uses = dict[str, list[Referrer]]

# On fewer pages, it is as likely to be a coincidence as a template.
MIN_SHARED = 3
_PAGES_LOOKED_AT = 5
_REGIONS = {
    Mark.FOOTER: "footer",
    Mark.NAVIGATION: "navigation",
    Mark.HEADER: "header",
    Mark.ASIDE: "sidebar",
}


def by_page(referrers: Iterable[Referrer]) -> Uses:
    uses: Uses = {}
    for referrer in in_order(referrers):
        uses.setdefault(referrer.page, []).append(referrer)
    return uses


def where_used(results: CrawlResults, url: str, pages: Uses) -> str:
    """Such as "in the footer of 12 pages", which tells its owner that one template needs mending."""

    def link_count(page: str) -> int:
        return len(results.link_index.pages.get(page, ())) + len(pages[page])

    # Of each part of the site, the page that is quickest to read.
    names, size = [*pages] if len(pages) >= MIN_SHARED else [], max(1, len(pages) // _PAGES_LOOKED_AT)
    parts = (names[first : first + size] for first in range(0, len(names), size))
    spread = [min(part, key=link_count) for part in parts]
    shared = set(_REGIONS.values() if spread else ())
    for page in sorted(spread, key=link_count):
        shared = shared and shared & _regions_of(results, url.partition("#")[0], page)
    region = next(filter(shared.__contains__, _REGIONS.values()), None)
    return f"{f'in the {region} of' if region else 'on'} {counted(len(pages), 'page')}"


def _regions_of(results: CrawlResults, url: str, page: str) -> set[str]:
    index, database = results.link_index, results.database
    if not results.outcomes[page].is_html or url not in index.numbers:
        return set()
    if index.numbers[url] not in index.pages[page]:
        content = database.content(page)
        return {content.image_regions.get(url, "")} if content else set()
    outline, urls = results.outline_of(page)
    wanted = urls.index(url) if url in urls else None
    marks = (mark for mark, length in zip(outline.marks, outline.lengths, strict=True) for _ in range(length))
    used = (mark for mark, target in zip(marks, outline.targets, strict=True) if target == wanted)
    # An article's own header and footer are no part of the template.
    return {
        name for mark in used if not mark & Mark.MAIN for region, name in _REGIONS.items() if mark & region
    }
