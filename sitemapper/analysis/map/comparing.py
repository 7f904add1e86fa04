"""Whether a URL with query parameters is a page of its own, or repeats, continues or rearranges another.

The crawl asks in order to spend its requests well. The map asks again, of everything that was stored.
"""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import product
from mimetypes import guess_extension
from sys import intern

from sitemapper.items import Resource
from sitemapper.model.conclusions import Effect, Variant
from sitemapper.model.fingerprint import LINKS, TITLE, Block, Fingerprint, Noise, Role
from sitemapper.model.parameters import (
    Address,
    Parameter,
    address_of,
    has_parameters,
    is_token,
    path_of,
    with_value,
    without,
)
from sitemapper.model.verdicts import Verdict

# As much as a filter's labels and its count of results may take.
_MAX_LABEL_LENGTH = 150
# Fewer links than this to URLs of one family may be "previous", "next" and "last".
_MIN_RECORDS = 4
_WORD = re.compile(r"\d+|[^\W\d]+")


class Summary:
    """What is remembered of a page, to compare others with it."""

    def __init__(self, page: Resource, kept: tuple[str, ...]) -> None:
        fingerprint = page.notes.fingerprint or Fingerprint()
        self.url, self.canonical, self.address = page.url, page.canonical, address_of(page.url, kept)
        # The site hides it from search engines, so its text never makes an indexable page a duplicate.
        self.is_hidden = page.noindex or page.canonical not in (None, page.url)
        self.title, self.heading = page.title, fingerprint.heading
        self.texts = array("q", map(_hash, fingerprint.blocks))
        self.shown = array("q", (_hash(each) for each in fingerprint.blocks if each.role < Role.LISTED))
        labels = (
            each
            for each in fingerprint.blocks
            if each.role is Role.TEXT and len(each.text) < _MAX_LABEL_LENGTH
        )
        self.shapes = array("q", (hash(each.shape) for each in labels))
        self.links = tuple(map(intern, page.notes.targets.pages))
        self.list_places, self.named_places = fingerprint.list_places, fingerprint.named_places
        self.links_at: dict[int, list[str]] = {}
        for place, target in fingerprint.links:
            # A fingerprint from a second fetch may count more links.
            self.links_at.setdefault(place, []).extend(self.links[target : target + 1])
        self._kept = kept
        self._entries: dict[tuple[int, tuple[str, ...]], dict[str, None]] = {}

    def entries(self, place: int, names: tuple[str, ...]) -> dict[str, None]:
        """Return the links at a place, but for pagers and others to its own path with one of *names*."""
        if (place, names) not in self._entries:
            links = ((url, address_of(url, self._kept)) for url in self.links_at.get(place, ()))
            self._entries[place, names] = dict.fromkeys(
                without(url, self.address.parts.__contains__)
                for url, to in links
                if to.stem != self.address.stem or (to.parts and {*names}.isdisjoint(to.names))
            )
        return self._entries[place, names]

    @cached_property
    def offers(self) -> set[Parameter]:
        """The parameters that its links add to its own."""
        own, links = self.address, (address_of(url, self._kept) for url in self.links)
        return {
            part
            for to in links
            if to.stem == own.stem and to.parts > own.parts
            for part in to.parts - own.parts
        }

    def names_among_records(self, page: "Summary") -> bool:
        """Whether it links to the page by a name, in a list of others like it."""
        lists = (self.links_at.get(place, ()) for place in self.named_places)
        return any(
            len(urls) >= _MIN_RECORDS and page.url in urls and _has_sibling(page, urls) for urls in lists
        )

    def is_repeated_by(self, page: "Summary", steady: list[Block]) -> bool:
        """Whether *page* has this one's text and links, but for the blocks that change by themselves."""
        if (
            self.is_hidden > page.is_hidden
            or len(self.texts) > len(page.texts)
            or len(self.links) > 2 * len(page.links) + 1
        ):
            return False
        texts = [*map(_hash, steady)]
        if [*filter({*texts}.__contains__, self.texts)] != texts:
            return False
        return _plain(page.links, page.address) == _plain(self.links, page.address)


class PageComparer:
    """Compares each page with those that it has seen before.

    Give it the pages with the fewest parameters first, as text belongs to the first page that has it. A
    page's *bases* are the pages whose URL is its own with fewer parameters.
    """

    def __init__(self, kept_parameters: Sequence[str], noise: Noise) -> None:
        self._kept = tuple(kept_parameters)
        self._noise = noise
        self._pages: dict[Address, Summary] = {}
        self._by_content: dict[tuple[str, int], str] = {}
        # Hashes of the blocks seen so far, and of those that were more than a mention in a list or a link.
        self._mentioned: set[int] = set()
        self._shown: set[int] = set()
        self._hidden: set[int] = set()
        # By first page and parameters, what a listing's pagination has listed.
        self._listed: defaultdict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
        self._variants: set[str] = set()
        # By parameter names, or none for the whole site, how often each is used and with which values.
        self._uses: Counter[tuple[tuple[str, ...], str]] = Counter()
        self._values: defaultdict[tuple[tuple[str, ...], str], set[str]] = defaultdict(set)

    def address_of(self, url: str) -> Address:
        return address_of(url, self._kept)

    def remember(self, page: Resource) -> None:
        """Remember a page that needs no judging, to compare others with it."""
        if page.notes.fingerprint:
            self._remember(Summary(page, self._kept))

    def count_parameters(self, url: str) -> None:
        _, parts, names = self.address_of(url)
        for each, family in product(parts, [(), names]):
            self._uses[family, each.name] += 1
            self._values[family, each.name].add(each.value)

    def modes_of(self, url: str) -> set[Parameter]:
        """Return its parameters that have few values, and so choose a form of a record: `?do=history`."""
        _, parts, names = self.address_of(url)
        return {
            each
            for each, family in product(parts, [(), names])
            if len(self._values[family, each.name]) ** 2 <= self._uses[family, each.name] > 1
        }

    def judge(self, page: Resource, is_hidden: bool) -> Variant | None:
        """Remember a URL with parameters, and return which variant it is, or None for a page of its own."""
        variant = self._judge_text(page) if page.notes.fingerprint else None
        parts, modes = self.address_of(page.url).parts, self.modes_of(page.url)
        kinds = f"{page.content_type} {guess_extension(page.content_type)}"
        is_format = not page.notes.is_html and any(
            each.value.isalpha() and each.value.lower() in kinds for each in modes
        )
        is_form = is_format and any(parts - base.address.parts <= modes for base in self._bases_of(page.url))
        return variant or (Variant(Effect.VIEWS) if is_form or (modes and is_hidden) else None)

    def has_unknown_text(self, page: Resource) -> bool:
        return bool(
            page.notes.fingerprint and self._own_blocks(page.notes.fingerprint.blocks, is_hidden=True)
        )

    def learn_noise(self, page: Resource, again: Resource) -> None:
        if page.notes.fingerprint and again.notes.fingerprint:
            self._noise.learn(page.notes.fingerprint, again.notes.fingerprint, self._family_of(page.url))
            first, second = (Summary(each, self._kept) for each in (page, again))
            self._noise.spots.update(
                (place, LINKS)
                for place in first.list_places
                if {*first.entries(place, ())} != {*second.entries(place, ())} and first.title == second.title
            )

    def is_same(self, page: Resource, other: Resource) -> bool:
        ours, theirs = Summary(page, self._kept), Summary(other, self._kept)
        return is_comparable(other) and theirs.is_repeated_by(ours, self._steady(page))

    def has_text_of_base(self, page: Resource) -> bool:
        texts = {_hash(each) for each in self._steady(page) if each.role is Role.TEXT}
        return any(texts.issubset(base.texts) for base in self._bases_of(page.url))

    def _judge_text(self, page: Resource) -> Variant | None:
        summary, steady = Summary(page, self._kept), self._steady(page)
        bases, own = self._bases_of(page.url), self._own_blocks(steady, summary.is_hidden)
        same = next((base for base in reversed(bases) if base.is_repeated_by(summary, steady)), None)
        variant = (
            (same and Variant(Effect.NOTHING, same.url))
            or self._listing_view(summary, own, bases)
            or self._duplicate(summary, steady)
            or self._other_view(summary, steady, own, bases)
        )
        self._remember(summary)
        self._variants.update([page.url] if variant else ())
        return variant

    def _own_blocks(self, blocks: Iterable[Block], is_hidden: bool) -> list[Block]:
        """Return the blocks that no earlier page has. A mention in a list does not make a page's text old."""
        return [
            block
            for block in blocks
            if _hash(block) not in (self._shown if block.role < Role.LISTED else self._mentioned)
            and not (is_hidden and _hash(block) in self._hidden)
        ]

    def _steady(self, page: Resource) -> list[Block]:
        return self._noise.steady_blocks(page.notes.fingerprint or Fingerprint(), self._family_of(page.url))

    def _family_of(self, url: str) -> str:
        return "&".join(self.address_of(url).names)

    def _remember(self, page: Summary) -> None:
        if page.address not in self._pages or page.url < self._pages[page.address].url:
            self._pages[page.address] = page
        (self._hidden if page.is_hidden else self._mentioned).update(page.texts)
        self._shown.update(() if page.is_hidden else page.shown)

    def _bases_of(self, url: str) -> list[Summary]:
        """Return the URL's bases from the nearest, which has the same parameters in another order."""
        found = map(self._pages.get, (address := self.address_of(url), *address.shorter()))
        return [base for base in found if base and base.url != url]

    def _duplicate(self, page: Summary, steady: list[Block]) -> Variant | None:
        """Return the page as a duplicate of an earlier one on its path with the same text, if any."""
        content = hash(
            (page.is_hidden, *(each.text for each in steady), *dict.fromkeys(map(path_of, page.links)))
        )
        first = self._by_content.setdefault((page.address.stem, content), page.url)
        return Variant(Effect.NOTHING, first) if first != page.url else None

    def _other_view(
        self, page: Summary, steady: list[Block], own: list[Block], bases: list[Summary]
    ) -> Variant | None:
        """Return the page as a view, unless it has content of its own."""
        same_title = [base for base in bases if base.title == page.title]
        if (own and not same_title) or (not bases and has_parameters(page.address.stem)):
            return None
        # A listing of records may show all that a record does, and several records may share each fact.
        listings = [base for base in bases if page.url in base.links and _has_sibling(page, base.links)]
        if any(_is_entry_of(page, steady, base) for base in listings):
            return None
        for base in same_title:
            own = own if base in listings else [block for block in own if _hash(block) not in base.texts]
            # If the site says that it is that page, a few words do not prove the site wrong.
            if not own or (page.canonical == base.url and _has_only_labels(own, base, may_have_words=True)):
                return Variant(Effect.VIEWS, base.url)
        # Pagination whose first page has a parameter too is not told from a page.
        entries = {url for place in page.list_places for url in page.entries(place, page.address.names)}
        if own or (_has_sibling(page, page.links) and self._lists_more(page.address.stem, page, entries)):
            return None
        return Variant(Effect.VIEWS)

    def _listing_view(self, page: Summary, own: list[Block], bases: list[Summary]) -> Variant | None:
        """Return the page as pagination or a view of a listing, if only its entries and labels differ."""
        parts, names = page.address.parts, page.address.names
        # Each of its parameters is also used without one of the others.
        combines = parts == {
            part for base in bases if base.address.parts < parts for part in base.address.parts
        }
        for base in (*bases, *self._first_pages(page)):
            is_pager = (base.url, names) in self._listed
            if not (combines or _has_title_of(page, base, is_pager)):
                continue
            is_filter = combines or not page.offers.isdisjoint(base.offers)
            places = (place for place in base.list_places if (place, LINKS) not in self._noise.spots)
            lists = ((page.entries(place, names), base.entries(place, names)) for place in places)
            changed = [(ours, theirs) for ours, theirs in lists if len(theirs) > 1 and [*ours] != [*theirs]]
            if not changed or not _has_only_labels(own, base, is_filter or is_pager):
                continue
            following = {url for ours, theirs in changed for url in _following([*ours], [*theirs])}
            if self._may_turn(page, base, bases, is_filter) and self._lists_more(base.url, page, following):
                return Variant(Effect.TURNS, base.url)
            if (
                is_filter
                or is_pager
                or (base in bases and any(ours for ours, _ in changed) and not _says_more(page, own, base))
            ):
                return Variant(Effect.VIEWS, base.url)
        return None

    def _first_pages(self, page: Summary) -> list[Summary]:
        """Return the pages with 0 or 1 in place of one of its numbers, whose pager leads to it."""
        numbers = (each for each in page.address.parts if each.value.isdecimal())
        urls = (with_value(page.url, each, first) for each in sorted(numbers) for first in "01")
        found = (self._pages.get(self.address_of(url)) for url in urls if url != page.url)
        return [
            first
            for first in found
            if first and first.url not in self._variants
            if (first.url, page.address.names) in self._listed
            or (page.url in first.links and _is_long_list(first, page))
        ]

    def _may_turn(self, page: Summary, base: Summary, bases: list[Summary], is_filter: bool) -> bool:
        """Whether the page could be pagination of the base. A sort order, a tab or a record has a name."""
        words = {each for each in page.address.parts - base.address.parts if each.value.isalpha()}
        is_named = (words and (is_filter or words & self.modes_of(page.url))) or base.names_among_records(
            page
        )
        return base not in bases[1:] and base.url not in self._variants and not is_named

    def _lists_more(self, first: str, page: Summary, entries: set[str]) -> bool:
        if is_new := bool(entries - self._listed.get((first, page.address.names), set())):
            self._listed[first, page.address.names] |= entries
        return is_new


def is_comparable(page: Resource) -> bool:
    return page.verdict is Verdict.OK and page.notes.fingerprint is not None


def _hash(block: Block) -> int:
    return hash((block.text, block.place == TITLE))


def _plain(links: Iterable[str], page: Address) -> list[str]:
    """Return links without the parameters that pass from page to page, or that say where to return."""
    shorter = (
        without(url, lambda each: each.name in page.names or is_token(each.value) or each.is_address)
        for url in links
    )
    return [url for url in dict.fromkeys(shorter) if url != page.stem]


def _has_sibling(page: Summary, urls: Collection[str]) -> bool:
    """Whether one of *urls* differs from the page's own only in its values."""
    others = (address_of(url) for url in urls if url != page.url)
    own = address_of(page.url)
    return any((each.stem, each.names) == (own.stem, own.names) for each in others)


def _is_entry_of(page: Summary, steady: list[Block], base: Summary) -> bool:
    """Whether it shows other text in place of the base's list that has it."""
    if not any(
        page.url in base.links_at.get(place, ()) for place in base.list_places if place not in page.links_at
    ):
        return False
    return any(_hash(each) not in base.shown for each in steady if each.role < Role.LISTED)


def _following(ours: list[str], theirs: list[str]) -> list[str]:
    """Return our entries after those pinned to the top of both lists, if theirs has none of them."""
    pinned = next(
        (at for at, (one, other) in enumerate(zip(ours, theirs, strict=False)) if one != other), len(ours)
    )
    return ours[pinned:] if {*theirs}.isdisjoint(ours[pinned:]) else []


def _is_long_list(first: Summary, page: Summary) -> bool:
    return any(len(first.entries(place, page.address.names)) >= _MIN_RECORDS for place in first.list_places)


def _says_more(page: Summary, own: list[Block], base: Summary) -> bool:
    """Whether its entries have text that no other page has, or its text names its value, as a year's does."""
    values = {each.value for each in page.address.parts - base.address.parts}
    is_named = any(not values.isdisjoint(_WORD.findall(each.text)) for each in own if each.role is Role.TEXT)
    listed = [each.text for each in own if each.role is Role.LISTED]
    return is_named or len(listed) >= _MIN_RECORDS or len("".join(listed)) > _MAX_LABEL_LENGTH


def _has_title_of(page: Summary, base: Summary, is_pager: bool) -> bool:
    """Whether it has the base's title and heading, with at most the number of a page added."""
    ours, theirs = ({*_WORD.findall(f"{each.title} {each.heading}".lower())} for each in (page, base))
    numbers = {word for word in ours - theirs if word.isdecimal()}
    if numbers and (is_pager or "2" in numbers):
        return all(word.isdecimal() for word in theirs - ours)
    return ours == theirs


def _has_only_labels(own: list[Block], base: Summary, may_have_words: bool) -> bool:
    """Whether, outside its lists, it differs from the base only in numbers, or in a few words if it may."""
    others = [
        each for each in own if each.role < Role.LISTED and each.place not in (TITLE, *base.list_places)
    ]
    if any(block.role is Role.PICTURE for block in others):
        return False
    words = [each.shape for each in others if hash(each.shape) not in base.shapes and each.shape != "0"]
    return sum(map(len, words)) <= (_MAX_LABEL_LENGTH if may_have_words else 0)
