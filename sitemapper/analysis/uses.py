"""The places that use a URL, by page, and what they have in common."""

from collections.abc import Iterable, Mapping
from itertools import islice

import orjson

from sitemapper.analysis.referrers import Referrer
from sitemapper.analysis.results import CrawlResults
from sitemapper.model.outline import Mark, Outline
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
    for referrer in sorted(set(referrers)):
        uses.setdefault(referrer.page, []).append(referrer)
    return uses


def where_used(results: CrawlResults, url: str, pages: Mapping[str, object]) -> str:
    """Such as "in the footer of 12 pages", which tells its owner that one template needs mending."""
    spread = (
        islice(pages, 0, None, max(1, len(pages) // _PAGES_LOOKED_AT)) if len(pages) >= MIN_SHARED else ()
    )
    found = [_regions_of(results, url.partition("#")[0], page) for page in spread]
    region = next((name for name in _REGIONS.values() if found and all(name in each for each in found)), None)
    return f"{f'in the {region} of' if region else 'on'} {counted(len(pages), 'page')}"


def _regions_of(results: CrawlResults, url: str, page: str) -> set[str]:
    index, database = results.link_index, results.database
    if not results.outcomes[page].is_html or url not in index.numbers:
        return set()
    targets = index.pages[page]
    if index.numbers[url] not in targets:
        content = database.content(page)
        return {content.image_regions.get(url, "")} if content else set()
    outline, wanted = (
        Outline(**orjson.loads(results.packed_outline(page))),
        targets.index(index.numbers[url]),
    )
    marks = (mark for mark, length in zip(outline.marks, outline.lengths, strict=True) for _ in range(length))
    used = (mark for mark, target in zip(marks, outline.targets, strict=True) if target == wanted)
    # An article's own header and footer are no part of the template.
    return {
        name for mark in used if not mark & Mark.MAIN for region, name in _REGIONS.items() if mark & region
    }
