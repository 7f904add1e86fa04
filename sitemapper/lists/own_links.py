"""Choosing, among each record's links, the one to its own page."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from turbohtml import Element

from sitemapper.lists.columns import Column

_NO_PAGE = re.compile(r"\s*(?:#?\s*$|#!?$|(?:javascript|mailto|tel|sms|whatsapp|data):)", re.IGNORECASE)
# A hint, for a record whose title is no link.
_TOOL = re.compile(r"cart|basket|wish_?list|compare|share|quick.?view|log.?in|sign.?in|vote", re.IGNORECASE)
_TOOL_PATH = re.compile(r"/(?:cart|basket|wishlist|compare|share|intent|login|maps)(?:[/.]|$)")
OTHER_SUBJECT = re.compile(
    r"(?<![a-z])(?:authors?|people|users?|brands?|vendors?|compan(?:y|ies)|employers?|categor(?:y|ies)|tags?)(?![a-z])"
)
_WORD = re.compile(r"[^\W_]{3,}")
# With fewer different titles, the column is more likely a category.
_MIN_VARIETY = 0.6


class LinkElement(NamedTuple):
    element: Element
    href: str
    url: str


def leads_to_page(href: str | None) -> bool:
    """Whether it names another page, and not a place on this one or a script."""
    return href is not None and not _NO_PAGE.match(href) and not re.match(r"\s*#(?![/!])", href)


def leads_to_other_subject(link: Element) -> bool:
    """Whether its class, its rel or its folder says that it leads to an author, a brand or a category."""
    folders = (link.attr("href") or "").partition("?")[0].rstrip("/").rpartition("/")[0]
    return bool(OTHER_SUBJECT.search(f"{link.attr('class')} {link.attr('rel')} {folders.rpartition('/')[2]}"))


def own_urls(records: list[list[LinkElement]], titles: Column | None) -> list[str | None]:
    """Return each record's own URL: its title's link, or else the likeliest that no other record has."""
    records = [[link for link in links if not _NO_PAGE.match(link.href)] for links in records]
    cells = titles.cells if titles and len({*titles.texts}) >= _MIN_VARIETY * len(titles.cells) else {}
    # By URL, the records that link to it. Two with one title count as one, as a list may repeat an entry.
    users: defaultdict[str, set[str | int]] = defaultdict(set)
    titled: defaultdict[str, set[str]] = defaultdict(set)
    title_urls = {}
    for number, links in enumerate(records):
        title = cells.get(number)
        for link in links:
            users[link.url].add(title.text if title else number)
            if title and title.link == link.element:
                title_urls[number] = link.url
                titled[link.url].add(title.text)
    urls: list[str | None] = []
    for number, links in enumerate(records):
        if (url := title_urls.get(number)) and len(titled[url]) <= max(1, len(records) // 2):
            urls.append(url)
        else:
            own = [link for link in links if len(users[link.url]) == 1 and leads_to_page(link.href)]
            urls.append(_likeliest(own, cells[number].text if number in cells else ""))
    return urls


def _likeliest(links: list[LinkElement], title: str) -> str | None:
    uses = Counter(link.url.partition("#")[0] for link in links)
    words = {*_WORD.findall(title.lower())}

    def score(link: LinkElement) -> float:
        element, address = link.element, link.url.partition("#")[0]
        said = " ".join([element.text, element.attr("aria-label") or "", element.attr("title") or ""])
        path, _, query = address.partition("?")
        # A link to share the page has the page's address and its title in its query.
        is_tool = (
            _TOOL.search(f"{query} {element.attr('class')}")
            or _TOOL_PATH.search(path)
            or re.search("=https?(:|%3A)", query)
        )
        named = len(words & {*_WORD.findall(f"{said} {path}".lower())}) / len(words) if words else 0
        return (
            1
            + 3 * named
            + min(uses[address] - 1, 2)
            + (element.select_one("img") is not None)
            + 0.5 * bool(element.text.strip())
            - 0.5 * bool(query)
            - 0.5 * ("#" in link.href)
            - 2 * bool(is_tool)
            - 1.25 * leads_to_other_subject(element)
        )

    best = max(links, key=score, default=None)
    return best.url if best and score(best) > 0 else None
