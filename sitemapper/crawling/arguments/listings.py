"""Following a listing's later pages for as long as they list something new."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from urllib.parse import unquote

from sitemapper.crawling.arguments.likeness import has_new_text
from sitemapper.crawling.arguments.pages import FetchedPages, Page
from sitemapper.model.pagination import Listing, ListingPage, numbered_by_argument, second_number, turns_pages
from sitemapper.model.queries import is_token, without

_MAX_EMPTY_PAGES = 3


@dataclass(slots=True)
class Contents:
    """What the pages of one listing have had so far."""

    counter: str
    items: set[str]
    phrases: set[int] = field(default_factory=set)
    empty_pages: int = 0


class Listings:
    def __init__(self, pages: FetchedPages, is_own_page: Callable[[str], bool]) -> None:
        self._pages = pages
        self._is_own_page = is_own_page
        # By the URL of the first page.
        self._contents: dict[str, Contents] = {}

    def phrases_after(self, first: str) -> Collection[int]:
        return self._contents[first].phrases if first in self._contents else ()

    def second_pages(self, first: str, links: Iterable[str]) -> list[str]:
        """Of one page's links, those that would show whether it is a listing with further pages."""
        return [
            urls[number]
            for listing, urls in _by_listing(links).items()
            if listing.first == first and (second := second_number(urls))
            for number in sorted(urls)
            if number <= 1 or number == second
        ]

    def goes_on_to(self, url: str, counters: Collection[str]) -> bool:
        """Whether the URL is a further page of a listing that has not run dry."""
        for listing, _ in numbered_by_argument(url):
            if listing.counter in counters and self._first_page(listing):
                contents = self._contents.get(listing.first)
                return not contents or contents.empty_pages < _MAX_EMPTY_PAGES
        return False

    def later_pages(self, pages: Iterable[Page]) -> dict[str, Listing]:
        """Those of a round's pages that go on with a listing."""
        fetched = _by_listing(page.url for page in pages if page.is_html)
        # A filter may pass for a pager, but the real one has more that the first page lacks.
        for _, listing in sorted((-self._gain(listing), listing) for listing in fetched):
            if (
                listing.first not in self._contents
                and self._gain(listing)
                and (first := self._first_page(listing))
            ):
                self._contents[first.url] = Contents(
                    listing.counter, _items(first, listing), {*first.phrases}
                )
        later = {}
        for listing, urls in fetched.items():
            contents = self._contents.get(listing.first)
            for _, url in sorted(urls.items()) if contents and contents.counter == listing.counter else ():
                if page := self._pages.get(url):
                    self._add(page, listing)
                    later[url] = listing
        return later

    def _first_page(self, listing: Listing) -> Page | None:
        return self._pages.get(listing.first) if self._is_own_page(listing.first) else None

    def _gain(self, listing: Listing) -> int:
        """How much the second page adds to the first; 0 if it is no second page."""
        first = self._first_page(listing)
        if not first or listing.first in self._contents:
            return 0
        urls = _by_listing(first.links).get(listing, {})
        second = self._pages.get(urls.get(second_number(urls) or 1, ""))
        if not second:
            return 0

        def page_at(url: str) -> ListingPage | None:
            page = self._pages.get(url)
            return _as_listing_page(page, listing) if page else None

        goes_on = turns_pages(
            _as_listing_page(first, listing), urls, page_at, not has_new_text(second, first.phrases)
        )
        return 1 + len(_items(second, listing) - _items(first, listing)) if goes_on else 0

    def _add(self, page: Page, listing: Listing) -> None:
        contents, items = self._contents[listing.first], _items(page, listing)
        is_empty = items <= contents.items and not has_new_text(page, contents.phrases)
        contents.empty_pages = contents.empty_pages + 1 if is_empty else 0
        contents.items |= items
        contents.phrases.update(page.phrases)


def _by_listing(urls: Iterable[str]) -> dict[Listing, dict[int, str]]:
    found: defaultdict[Listing, dict[int, str]] = defaultdict(dict)
    for url in urls:
        for listing, number in numbered_by_argument(url):
            found[listing][number] = min(url, found[listing].get(number, url))
    return found


def _items(page: Page, listing: Listing) -> set[str]:
    """Not the links that carry the page's number, if only in an address to return to."""
    counts = re.compile(rf"[?&;]{re.escape(unquote(listing.counter))}=")
    links = (without(url, lambda each: is_token(each.value)) for url in page.links)
    return {url for url in links if url != listing.first and not counts.search(unquote(url))}


def _as_listing_page(page: Page, listing: Listing) -> ListingPage:
    title = f"{page.title} {page.heading}"
    return ListingPage(page.url, title, sorted(_items(page, listing)), page.links, hash(tuple(page.phrases)))
