"""Whether a URL with query parameters is a page of its own, or repeats, continues or rearranges another.

The crawl asks in order to spend its requests well. The map asks again, of everything that was stored.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from sys import intern

from sitemapper.items import Resource
from sitemapper.model.fingerprint import TITLE, Block, Fingerprint, Noise, Role
from sitemapper.model.lessons import Effect, Variant
from sitemapper.model.queries import Address, Argument, address_of, has_arguments, is_token, without
from sitemapper.model.verdicts import Verdict

# As much as a filter's labels and its count of results may take.
_MAX_LABEL_LENGTH = 150
_WORD = re.compile(r"\d+|[^\W\d]+")


@dataclass(slots=True)
class Summary:
    """What is remembered of a page, to compare others with it."""

    url: str
    address: Address
    title: str
    heading: str
    # Hashes of its blocks in order, and of the shapes of those with numbers.
    texts: Sequence[int]
    shapes: Sequence[int]
    links: Sequence[str]
    # Outside the frame, its links by their place.
    links_at: dict[int, list[str]]
    list_places: Sequence[int]
    # It continues or rearranges a listing.
    is_listing_view: bool = False


class PageComparer:
    """Takes pages from the fewest parameters, as text belongs to the first page that has it.

    A page's *bases* are the pages whose URL is its own with fewer parameters.
    """

    def __init__(self, kept_parameters: Sequence[str], noise: Noise) -> None:
        self._kept = tuple(kept_parameters)
        self._noise = noise
        self._pages: dict[Address, Summary] = {}
        self._by_content: dict[tuple[str, int], str] = {}
        # Hashes of the blocks seen so far, and of those that were more than a mention in a list or a link.
        self._mentioned: set[int] = set()
        self._shown: set[int] = set()
        # By first page and parameters, what a listing's pagination has listed.
        self._listed: defaultdict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)

    def address_of(self, url: str) -> Address:
        return address_of(url, self._kept)

    def remember(self, page: Resource) -> None:
        """Take in a page that stands for itself."""
        if fingerprint := page.notes.fingerprint:
            self._remember(self._summarise(page, fingerprint), fingerprint.blocks)

    def judge(self, page: Resource) -> Variant | None:
        """Take in a page with parameters, and return what it is. None means a page of its own."""
        if not (fingerprint := page.notes.fingerprint):
            return None
        summary, blocks = self._summarise(page, fingerprint), self._noise.steady_blocks(fingerprint)
        variant = self._repeated(summary, blocks) or self._view(summary, blocks)
        self._remember(summary, fingerprint.blocks)
        return variant

    def own_blocks(self, blocks: Iterable[Block]) -> list[Block]:
        """Return those that no earlier page has. A mention in a list takes nothing from the page itself."""
        return [
            block
            for block in blocks
            if _hash(block) not in (self._shown if block.role < Role.LISTED else self._mentioned)
        ]

    def repeats(self, page: Resource, other: Resource | None = None) -> dict[str, bool]:
        """Return, by URL, whether the page is the same as *other*, or else as each of its bases."""
        if not (fingerprint := page.notes.fingerprint):
            return {}
        summary, blocks = self._summarise(page, fingerprint), self._noise.steady_blocks(fingerprint)
        if not other:
            return {base.url: _is_same(summary, blocks, base) for base in self._bases_of(summary)}
        theirs = other.notes.fingerprint
        return {other.url: bool(theirs and _is_same(summary, blocks, self._summarise(other, theirs)))}

    def has_text_of_base(self, page: Resource) -> bool:
        """Whether one of its bases has all of its steady text."""
        if not (fingerprint := page.notes.fingerprint):
            return False
        texts = {_hash(each) for each in self._noise.steady_blocks(fingerprint) if each.role is Role.TEXT}
        return any(texts <= {*base.texts} for base in self._bases_of(self._summarise(page, fingerprint)))

    def _summarise(self, page: Resource, fingerprint: Fingerprint) -> Summary:
        links, links_at = tuple(map(intern, page.notes.targets.pages)), defaultdict[int, list[str]](list)
        for place, target in fingerprint.links:
            # A fingerprint from a second fetch may count more links.
            links_at[place] += links[target : target + 1]
        return Summary(
            *(page.url, self.address_of(page.url), page.title, fingerprint.heading),
            texts=array("q", map(_hash, fingerprint.blocks)),
            shapes=array(
                "q", [hash(shape) for each in fingerprint.blocks if (shape := each.shape) != each.text]
            ),
            links=links,
            links_at=dict(links_at),
            list_places=array("I", fingerprint.list_places),
        )

    def _remember(self, page: Summary, blocks: list[Block]) -> None:
        if page.address not in self._pages or page.url < self._pages[page.address].url:
            self._pages[page.address] = page
        self._mentioned.update(page.texts)
        self._shown.update(
            text for text, each in zip(page.texts, blocks, strict=True) if each.role < Role.LISTED
        )

    def _bases_of(self, page: Summary) -> list[Summary]:
        """From the nearest, which is the same URL with its parameters in another order."""
        found = map(self._pages.get, (page.address, *page.address.shorter()))
        return [base for base in found if base and base.url != page.url]

    def _repeated(self, page: Summary, blocks: list[Block]) -> Variant | None:
        for base in reversed(self._bases_of(page)):
            if _is_same(page, blocks, base):
                return Variant(Effect.NOTHING, base.url)
        content = hash((*(each.text for each in blocks), *_plain(page.links, page.address.names)))
        first = self._by_content.setdefault((page.address.stem, content), page.url)
        return Variant(Effect.NOTHING, first) if first != page.url else None

    def _view(self, page: Summary, blocks: list[Block]) -> Variant | None:
        bases, own = self._bases_of(page), self.own_blocks(blocks)
        if variant := self._listing_view(page, bases, own):
            page.is_listing_view = True
            return variant
        is_kept = not bases and has_arguments(page.address.stem)
        if own or is_kept or any(self._is_entry_of(page, base) for base in bases):
            return None
        if same_title := [base for base in bases if (base.title, base.heading) == (page.title, page.heading)]:
            return Variant(Effect.VIEWS, same_title[0].url)
        # Pagination whose first page has a parameter too.
        entries = {url for place in page.list_places for url in self._entries(page, place, page)}
        if self._siblings_in(page.links, page) and self._lists_more(page.address.stem, page, entries):
            return None
        return Variant(Effect.VIEWS)

    def _listing_view(self, page: Summary, bases: list[Summary], own: list[Block]) -> Variant | None:
        """Return what the page is to a listing, if it has other entries and only labels of its own."""
        nearest = bases[0] if bases else None
        for base in bases:
            is_pager = (base.url, page.address.names) in self._listed
            is_filter = self._combines(page, bases) or self._offers_filters(page, base)
            if not (_has_title_of(page, base, is_pager) or self._combines(page, bases)):
                continue
            if not _has_only_labels(own, base, is_filter or is_pager):
                continue
            lists = [*self._changed_lists(page, base)]
            if ours := [entries for entries, _ in lists if entries]:
                goes_on = any(entries and entries.isdisjoint(theirs) for entries, theirs in lists)
                # Another order lists other entries too, but it has a name, and pagination of its own.
                is_order = is_filter and any(
                    each.value.isalpha() for each in page.address.parts - base.address.parts
                )
                is_first = base is nearest and not (base.is_listing_view or is_order)
                turns = goes_on and is_first and self._lists_more(base.url, page, set().union(*ours))
                return Variant(Effect.TURNS if turns else Effect.VIEWS, base.url)
            # An empty listing, or a page that is none: only its place among the others can tell.
            if base.is_listing_view or (lists and base is nearest and (is_filter or is_pager)):
                return Variant(Effect.VIEWS, base.url)
        return None

    def _changed_lists(self, page: Summary, base: Summary) -> Iterator[tuple[set[str], list[str]]]:
        """Yield the page's entries and the base's, for each list of the base in which they differ."""
        for place in base.links_at.keys() & base.list_places:
            theirs, ours = (self._entries(each, place, page) for each in (base, page))
            if len(theirs) > 1 and ours != theirs:
                yield {*ours}, theirs

    def _entries(self, holder: Summary, place: int, page: Summary) -> list[str]:
        """Return the links at a place, without the pagers, filters and records that share *page*'s path."""
        names, entries = {*page.address.names}, []
        for url in holder.links_at.get(place, ()):
            address = self.address_of(url)
            if address.stem != page.address.stem:
                entries.append(without(url, page.address.parts.__contains__))
            elif address.parts and names.isdisjoint(address.names):
                entries.append(url)
        return [*dict.fromkeys(entries)]

    def _lists_more(self, first: str, page: Summary, entries: set[str]) -> bool:
        if not entries - self._listed.get((first, page.address.names), set()):
            return False
        self._listed[first, page.address.names] |= entries
        return True

    def _siblings_in(self, urls: Iterable[str], page: Summary) -> set[str]:
        family = page.address.stem, page.address.names
        return {url for url in urls if ((each := self.address_of(url)).stem, each.names) == family} - {
            page.url
        }

    def _is_entry_of(self, page: Summary, base: Summary) -> bool:
        """Whether the base lists it among its like, and it shows something else in place of that list."""
        return not {*page.texts} <= {*base.texts} and any(
            page.url in urls and self._siblings_in(urls, page) and place not in page.links_at
            for place, urls in base.links_at.items()
        )

    def _combines(self, page: Summary, bases: list[Summary]) -> bool:
        """Whether each of its parameters is also used without one of the others."""
        parts = page.address.parts
        return len(parts) > 1 and parts == {
            part for base in bases if base.address.parts < parts for part in base.address.parts
        }

    def _offers_filters(self, page: Summary, base: Summary) -> bool:
        """Whether it offers to add to its own parameters one that the base offers too."""

        def offers(holder: Summary) -> set[Argument]:
            own, links = holder.address, map(self.address_of, holder.links)
            longer = (each for each in links if each.stem == own.stem and each.parts > own.parts)
            return {part for each in longer for part in each.parts - own.parts}

        return bool(offers(page) & offers(base))


def is_comparable(page: Resource) -> bool:
    return page.verdict is Verdict.OK and page.notes.fingerprint is not None


def _hash(block: Block) -> int:
    return hash((block.text, block.place == TITLE))


def _is_same(page: Summary, blocks: list[Block], base: Summary) -> bool:
    """*blocks* are the page's steady ones. The base may have as many others as the page has."""
    steady = [*map(_hash, blocks)]
    known = set(steady)
    if len(base.texts) > len(page.texts) or [text for text in base.texts if text in known] != steady:
        return False
    names = page.address.names
    return _plain(page.links, names, page.address.stem) == _plain(base.links, names, page.address.stem)


def _plain(links: Iterable[str], names: Collection[str], own: str = "") -> list[str]:
    """Return links without the parameters that pass from page to page, or that say where to return."""
    shorter = (
        without(url, lambda each: each.name in names or is_token(each.value) or each.is_address)
        for url in links
    )
    return [url for url in dict.fromkeys(shorter) if url != own]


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
        block
        for block in own
        if block.role < Role.LISTED and block.place != TITLE and block.place not in base.list_places
    ]
    if any(block.role is Role.PICTURE for block in others):
        return False
    words = [block.shape for block in others if hash(block.shape) not in base.shapes and block.shape != "0"]
    return sum(map(len, words)) <= (_MAX_LABEL_LENGTH if may_have_words else 0)
