"""The user's own CSS and XPath, in the dialect that Scrapy users know."""

from collections.abc import Sequence

from sitemapper.model.urls import C0_OR_SPACE

_LINK_ATTRIBUTES = "descendant-or-self::*/@*[name() = 'href' or name() = 'src' or name() = 'xlink:href']"


def hrefs_in_regions(source: str, css: Sequence[str], xpaths: Sequence[str]) -> set[str]:
    # Imported here, as lxml would slow the start of every reader process.
    from parsel import Selector

    page = Selector(text=source, type="html")
    regions = [region for each in css for region in page.css(each)]
    regions += [region for each in xpaths for region in page.xpath(each)]
    hrefs: list[str] = []
    for region in regions:
        hrefs += [region.root] if isinstance(region.root, str) else region.xpath(_LINK_ATTRIBUTES).getall()
    return {href.strip(C0_OR_SPACE) for href in hrefs}
