"""The parts of a page: the regions that its markup names, and those that the user's selectors do."""

from collections.abc import Sequence

from turbohtml import Element

from sitemapper.model.regions import LANDMARKS, Region
from sitemapper.model.urls import C0_OR_SPACE

# A header or footer inside the content belongs to the content.
_SCOPES = dict.fromkeys(
    [Region.HEADER, Region.FOOTER], ":not(main *, article *, [role=main] *, [role=article] *)"
)
_SELECTORS = {
    region: f"{tag}{_SCOPES.get(region, '')}, [role~={role} i]" for region, (tag, role) in LANDMARKS.items()
}
# Everything but the content. A drop-down list has no links, but its options are as good as a menu's text.
FRAME = ", ".join([*_SELECTORS.values(), "select"])
_LINK_TAGS = ("a", "area", "iframe", "link")
_LINK_ATTRIBUTES = "descendant-or-self::*/@*[name() = 'href' or name() = 'src' or name() = 'xlink:href']"


def region_of(element: Element) -> Region:
    if not element.closest(FRAME):
        return Region.CONTENT
    return next((region for region, css in _SELECTORS.items() if element.closest(css)), Region.CONTENT)


def links_in_frame(landmarks: list[Element]) -> dict[Element, str]:
    """Return the initial of the region of each link outside the content. It is quicker than asking each."""
    found = {}
    for region, css in reversed(_SELECTORS.items()):
        for landmark in landmarks:
            if landmark.matches(css):
                found.update(dict.fromkeys([landmark, *landmark.iter_elements(_LINK_TAGS)], region[0]))
    return found


def hrefs_within(source: str, css: Sequence[str], xpaths: Sequence[str]) -> set[str]:
    """Return the addresses inside the user's CSS and XPath, in the dialect that Scrapy users know."""
    # Imported here, as lxml would slow the start of every reader process.
    from parsel import Selector

    page = Selector(text=source, type="html")
    regions = [region for each in css for region in page.css(each)]
    regions += [region for each in xpaths for region in page.xpath(each)]
    hrefs: list[str] = []
    for region in regions:
        hrefs += [region.root] if isinstance(region.root, str) else region.xpath(_LINK_ATTRIBUTES).getall()
    return {href.strip(C0_OR_SPACE) for href in hrefs}
