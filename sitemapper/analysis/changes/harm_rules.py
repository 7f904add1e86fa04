"""The kinds of harm that only a comparison of two crawls shows."""

from sitemapper.model.findings import BROKEN_LINK, Rule, Severity

RULES = [BROKEN_LINK]


def _rule(name: str, title: str, advice: str, is_site_wide: bool = False) -> Rule:
    RULES.append(Rule(name, Severity.ERROR, title, advice, is_site_wide))
    return RULES[-1]


CRAWL_FAILED = _rule(
    "crawl-failed",
    "The last crawl failed",
    "Visitors and search engines may be shut out too. Open the site in a browser, and then crawl again.",
    is_site_wide=True,
)
ROBOTS_FAILED = _rule(
    "robots-failed",
    "robots.txt fails",
    "If it is not found, crawlers go everywhere; if its server fails, Google stops crawling. Bring it back.",
    is_site_wide=True,
)
CRAWLER_SHUT_OUT = _rule(
    "crawler-shut-out",
    "robots.txt shuts out a search engine",
    "The site will drop out of its results. Undo the change if that is not meant.",
    is_site_wide=True,
)
SITEMAP_FAILED = _rule(
    "sitemap-failed",
    "Sitemap that fails, or has lost most of its pages",
    "Search engines no longer learn of new and changed pages from it. Check what writes it.",
    is_site_wide=True,
)
PAGE_FAILING = _rule(
    "page-failing",
    "Page that fails",
    "Visitors cannot read it, and search engines drop it if this lasts. The server's log should say why.",
)
PAGE_LOST = _rule(
    "page-lost",
    "Page that is gone",
    "Links and search results now lead nowhere. Bring it back, or redirect its address.",
)
REDIRECT_LOST = _rule(
    "redirect-lost",
    "Old address that no longer redirects",
    "Links from other sites now lead nowhere. Restore the redirect; Google advises keeping it for a year.",
)
PAGES_REDIRECTED = _rule(
    "pages-redirected",
    "Pages that now redirect elsewhere",
    "Search engines drop a page that leads to an unrelated one. Undo the rule, or redirect each page for "
    "good to its own successor.",
)
PAGE_UNINDEXABLE = _rule(
    "page-unindexable",
    "Page that can no longer be indexed",
    "Search engines will drop it. Undo the change if that is not meant.",
)
PAGES_UNLINKED = _rule(
    "pages-unlinked",
    "Pages that no link leads to any more",
    "They still answer, but visitors cannot reach them. Restore the menu or the list that led to them.",
)
FILE_BLOCKED = _rule(
    "file-blocked",
    "File that pages no longer get",
    "They are drawn without it, for visitors or for Googlebot. Undo the rule that keeps it from them.",
)
BROKEN_LINK_SPREAD = _rule(
    "broken-link-spread",
    "Broken link that has spread",
    "It has most likely entered a menu or a template. Correct it there.",
)
TEXT_LOST = _rule(
    "text-lost",
    "Pages that have lost their text",
    "They may show an error message with a status of success. Open one, and check its template and its data.",
)
TITLE_LOST = _rule(
    "title-lost",
    "Pages that have lost their own titles",
    "Search results can no longer tell them apart. Check their template, and any plug-in that writes titles.",
)
DESCRIPTION_LOST = _rule(
    "description-lost",
    "Pages that have lost their own descriptions",
    "Search results show other text in their place. Check their template, and any plug-in that writes them.",
)
CANONICAL_LOST = _rule(
    "canonical-lost",
    "Pages that have lost their canonical URLs",
    "Search engines may list their copies in their place. Check that the link is still in the head.",
)
STRUCTURED_DATA_LOST = _rule(
    "structured-data-lost",
    "Pages that have lost structured data",
    "Their rich results will go. Check that their template still writes it, and that it is valid.",
)
HREFLANG_LOST = _rule(
    "hreflang-lost",
    "Pages that have lost their translations",
    "Search engines may offer the wrong language. Check that the hreflang links are still in the head.",
)
IMAGES_LOST = _rule(
    "images-lost",
    "Pages that have lost their images",
    "Visitors and image search no longer see them. Check their template, and where the images are kept.",
)
NOFOLLOW_ADDED = _rule(
    "nofollow-added",
    "Pages whose links search engines no longer follow",
    "The pages behind them are found later and rank lower. Take nofollow out of their robots directives.",
)
FIELD_LOST = _rule(
    "field-lost",
    "Pages that have lost an extracted field",
    "Open one. If the value is gone, check its template; if only the markup has changed, correct the field.",
)
