"""Where an element stands in its page: in the content, or in one of the regions around it."""

from enum import StrEnum


class Region(StrEnum):
    """A part of a page. Where regions nest, the earlier one here counts. Initials are unique, for packing."""

    FOOTER = "footer"
    NAVIGATION = "navigation"
    HEADER = "header"
    SIDEBAR = "sidebar"
    CONTENT = "content"


REGIONS_BY_INITIAL = {region[0]: region for region in Region}
# The element and the ARIA role that mark each.
LANDMARKS = {
    Region.FOOTER: ("footer", "contentinfo"),
    Region.NAVIGATION: ("nav", "navigation"),
    Region.HEADER: ("header", "banner"),
    Region.SIDEBAR: ("aside", "complementary"),
}
# On fewer pages, a repeat is as likely to be a coincidence as a template.
MIN_TEMPLATE_PAGES = 3


def most_of(page_count: int) -> int:
    """Return on how many pages something must be the same to be part of the template, with no markup."""
    return max(MIN_TEMPLATE_PAGES, page_count // 2 + 1)
