"""The working URLs that are no pages of their own: views, repeats, and later pages of listings."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from sitemapper.analysis.link_index import LinkIndex
from sitemapper.analysis.outcomes import Outcomes
from sitemapper.analysis.pages import is_working_page
from sitemapper.model.lessons import Effect, Variant
from sitemapper.model.pagination import (
    FILE_NAME,
    Listing,
    ListingPage,
    numbered_by_argument,
    numbered_by_path,
    turns_pages,
)

# A title that more pages have is the site's, and says nothing.
_MAX_SAME_TITLE = 4


def find_variants(
    outcomes: Outcomes, link_index: LinkIndex, learned: dict[str, Variant], by_arguments: bool
) -> dict[str, Variant]:
    """What the crawl *learned*, and the later pages that it followed without asking what they were."""
    variants = {
        url: each for url, each in learned.items() if url in outcomes and is_working_page(outcomes[url])
    }
    listings: defaultdict[Listing, dict[int, str]] = defaultdict(dict)
    for url in link_index.urls:
        if url in link_index.pages and url not in variants:
            for listing, number in chain(
                numbered_by_path(url), numbered_by_argument(url) if by_arguments else ()
            ):
                if listing.first in link_index.pages:
                    listings[listing].setdefault(number, url)
    for listing, urls in sorted(listings.items()):
        if listing.first not in variants:
            for url in _later_pages(listing, urls, outcomes, link_index):
                variants.setdefault(url, Variant(Effect.TURNS, listing.first))
    return variants


def _later_pages(
    listing: Listing, urls: dict[int, str], outcomes: Outcomes, link_index: LinkIndex
) -> Iterator[str]:
    members = {listing.first, *urls.values()}

    def page_at(url: str) -> ListingPage | None:
        if not is_working_page(record := outcomes[url]):
            return None
        links = [outcomes.destination(link_index.urls[number]).url for number in link_index.pages[url]]
        return ListingPage(url, record.title, [each for each in links if each not in members], links)

    first = page_at(listing.first)
    # A number alone says little: then the title must count the pages, or they must list different things.
    is_bare = listing.counter == "/" or not listing.counter.startswith("/")
    if first and turns_pages(
        first,
        urls,
        page_at,
        listing.counter == FILE_NAME or (is_bare and _share_title(first, urls, outcomes)),
    ):
        yield from (url for url in urls.values() if is_working_page(outcomes[url]))


def _share_title(first: ListingPage, urls: dict[int, str], outcomes: Outcomes) -> bool:
    return all(outcomes[url].title == first.title for url in urls.values())


def find_forms(outcomes: Outcomes, root: str, asks_text: Callable[[str], bool]) -> dict[str, Variant]:
    """Pages like product/reviews/add/, which is the product's page again with a form to write in."""
    by_title: defaultdict[str, list[str]] = defaultdict(list)
    for url, record in outcomes.items():
        if record.title and record.is_html and is_working_page(record) and "?" not in url and url != root:
            by_title[record.title].append(url)
    forms = {}
    for first, *others in (sorted(urls) for urls in by_title.values() if 1 < len(urls) <= _MAX_SAME_TITLE):
        for url in others:
            if url.startswith(f"{first.rstrip('/')}/") and asks_text(url) and not asks_text(first):
                forms[url] = Variant(Effect.VIEWS, first)
    return forms
