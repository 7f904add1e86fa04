"""Telling a listing's pagination from pages that merely have numbers."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from sitemapper.model.parameters import parameters_of, without

# list/2/, list/page/2/ and list/page-2, each after list/ or list.
_IN_SEGMENT = re.compile(r"(.*?://.+?)/(?:([^\W\d]+)[/_-]?)?(\d{1,6})(?:/|\.html?|/index\.html?)?")
# list2.html, after list.html.
_IN_FILE_NAME = re.compile(r"(.*/[^/]*[^/\d_-])[_-]?(\d{1,6})(\.html?)")
_LAST_NUMBER = re.compile(r"\d(?:/|\.html?|/index\.html?)?$")
_WORD = re.compile(r"\d+|[^\W\d]+")
# "Python 2" and "Manager2" are names, where "Python, page 2" and "Python (2)" count pages.
_BEFORE_TWO = re.compile(r"([^\W\d]+) ?2(?![\d/])")
# Not the end of a name, as in "Signals2", nor part of a section's number, as in "62.2".
_LONE_TWO = re.compile(r"(?<![A-Za-z\d])(?<!\d\.)2(?!\.?\d)")
_SMALLEST_OFFSET = 5
_MAX_DIGITS = 7
# How much of the end of a path is searched for a page number.
_SEARCHED_LENGTH = 13
FILE_NAME = "file name"


class Listing(NamedTuple):
    """The URL of the first page, and what carries the number: a parameter's name, or a word of the path."""

    first: str
    counter: str


class ListingPage(NamedTuple):
    url: str
    title: str
    # Its links to the site's other pages, and to those of this listing.
    items: Collection[str]
    links: Collection[str]


def numbered_by_parameter(url: str) -> Iterator[tuple[Listing, int]]:
    for parameter in parameters_of(url):
        if parameter.value.isdecimal() and len(parameter.value) <= _MAX_DIGITS:
            yield Listing(without(url, parameter.__eq__), parameter.name), int(parameter.value)


def numbered_by_path(url: str) -> Iterator[tuple[Listing, int]]:
    path, question_mark, query = url.partition("?")
    if not _LAST_NUMBER.search(path, max(0, len(path) - _SEARCHED_LENGTH)):
        return
    firsts = []
    if found := _IN_SEGMENT.fullmatch(path):
        folder, word, number = found[1], found[2] or "", int(found[3])
        firsts += [(folder + end, f"/{word}", number) for end in ("/", "", "/index.html")]
        if word and f"/{word}/" in path[len(folder) :]:
            firsts += [(f"{folder}/{word}{end}", "/", number) for end in ("/", "")]
    if found := _IN_FILE_NAME.fullmatch(path):
        firsts += [
            (first, FILE_NAME, int(found[2]))
            for first in (found[1] + found[3], found[1].removesuffix("index"))
        ]
    for first, counter, number in firsts:
        yield Listing(first + question_mark + query, counter), number


def _second_number(numbers: Collection[int]) -> int | None:
    """Return the second page's number, if these could count pages (2, 3, 4) or entries (25, 50, 75)."""
    later = sorted(number for number in numbers if number > 1)
    if not later or later[0] == 2:
        return later[0] if later else None
    steps = (step for step in (later[0], later[0] - 1) if step >= _SMALLEST_OFFSET)
    return later[0] if any(all((each - later[0]) % step == 0 for each in later) for step in steps) else None


def turns_pages(
    first: ListingPage,
    urls: Mapping[int, str],
    page_at: Callable[[str], ListingPage | None],
    needs_items: bool,
) -> bool:
    """Whether *urls* are further pages of *first*. *page_at* gives None for one that is not a page itself.

    The second page must have the first one's title, with at most its number added, and be linked from it.
    Without *needs_items* it may go on with text alone, as a long article or a forum's topic does.
    """
    low = {number: page_at(url) for number, url in urls.items() if number <= 1}
    distinct = [number for number, page in low.items() if page and not _repeats(page, first)]
    number = min(distinct, default=_second_number(urls))
    second = page_at(urls[number]) if number else None
    if not number or not second or second.url not in first.links:
        return False
    gained, lost = (len({*a.items} - {*b.items}) for a, b in ((second, first), (first, second)))
    # Counting from 0 is rarer than pages that are numbered from 1, so it needs more proof.
    lists_more = min(gained, lost) >= (2 if number == 1 else 1)
    third = urls.get(min((each for each in urls if each > number), default=-1))
    leads_on = third in second.links if third else lists_more or first.url in second.links
    if not leads_on or not (lists_more or (first.title and number > 1 and not needs_items)):
        return False
    ours, theirs = (set(_WORD.findall(page.title.lower())) for page in (second, first))
    # Whatever the URL counts, a title calls the second page 2.
    counts = "2" in ours - theirs and theirs.isdisjoint(_BEFORE_TWO.findall(second.title.lower()))
    counts &= bool(_LONE_TWO.search(second.title))
    # A home page's motto may be replaced by the number; a numbered file's title must stay whole.
    return ours == theirs or (counts and (theirs <= ours or (lists_more and not needs_items)))


def _repeats(page: ListingPage, first: ListingPage) -> bool:
    """Whether the page lists the same items as the first, as `?page=1` often does."""
    return [*page.items] == [*first.items]
