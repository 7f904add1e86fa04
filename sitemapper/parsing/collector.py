"""Resolving a resource's links and packing them for the database."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import compress

import orjson

from sitemapper.items import FetchNotes, LinkTable, Targets, anchor_of, fragment_of
from sitemapper.model.fingerprint import digest_of
from sitemapper.model.parameters import MASK
from sitemapper.model.policy import Actions, Policy
from sitemapper.model.regions import Region
from sitemapper.model.urls import (
    C0_OR_SPACE,
    WEB,
    Mount,
    Preview,
    folder_of,
    names_route,
    without_credentials,
)

# These hold their content or name no resource, so there is nothing to check or list.
NOT_ADDRESSES = ("javascript:", "data:", "blob:", "about:")
# Steps up, and then names that the URL standard leaves as they are. Most relative links are such.
_PLAIN_PATH = re.compile(r"((?:\.\./)*)((?:\w[\w.-]*/)*\w[\w.-]*/?)#?", re.ASCII)
_QUOTED_ROUTE = re.compile(rb'"[/!]')
_MAX_KNOWN = 5_000
NOWHERE = -1
_IN_CONTENT = Region.CONTENT[0]


@lru_cache(maxsize=32)
def _known_in(
    folder: str, encoding: str, mapping: Mount | Preview | None, actions: Actions | None
) -> dict[str, str]:
    """Return the cache of targets, by address, for links that resolve alike from every page of a folder."""
    return {}


class LinkCollector:
    """Collects one resource's links.

    A site has millions of links, so they come a column at a time and each address is resolved once.
    """

    def __init__(self, base: str, encoding: str, policy: Policy) -> None:
        self._encoding = encoding
        self._policy = policy
        self.has_routes = policy.has_routes
        self.move_to(base, base)
        self._pages: dict[str, int] = {}
        self._assets: dict[str, int] = {}
        self._fragments: defaultdict[str, list[str]] = defaultdict(list)
        self._uncut: dict[str, None] = {}
        self._page_links = LinkTable()
        self._asset_links = LinkTable()

    def move_to(self, base: str, page: str) -> None:
        """Resolve the links from here on against *base*. *page* is the URL that they stand on."""
        self._base = base = base.partition("#")[0]
        self._own_route = page if page.startswith(f"{base}#") else ""
        self._folder = folder_of(base)
        policy = self._policy
        self._known = _known_in(self._folder, self._encoding, policy.mount or policy.preview, policy.actions)
        if len(self._known) > _MAX_KNOWN:
            self._known.clear()

    def leads_only_to(self, url: str) -> bool:
        return all(page == self._policy.cut(url) for page in self._pages)

    def target(self, href: str) -> str:
        """Return the identity of *href*'s target. An invalid URL stands for itself, as written."""
        href = href.strip(C0_OR_SPACE)
        if not (self.has_routes and "#" in href):
            return self.document_of(href)
        if self._own_route and href[0] == "#" and not href.startswith(("#/", "#!")):
            return self._own_route
        return self._policy.with_route(self.document_of(href), href)

    def document_of(self, href: str) -> str:
        """Return the identity of *href*'s target, without any route."""
        href = href.strip(C0_OR_SPACE)
        address = href[: href.find("#") + 1] or href
        if url := self._known.get(address):
            return url
        if (plain := _PLAIN_PATH.fullmatch(address)) and (folder := self._folder_at(plain[1] or "./")):
            url = self._known[address] = folder + plain[2]
        elif not address or address[0] in "?#" or (":" in address and not address.startswith(WEB)):
            url = self._policy.locate(address, self._base, self._encoding)
        elif url := self._policy.locate(address, self._folder, self._encoding):
            self._known[address] = url
        return url or without_credentials(href)

    def _folder_at(self, steps: str) -> str | None:
        url = self._known.get(steps) or self._policy.locate(steps, self._folder, self._encoding)
        return self._known.setdefault(steps, url) if url else None

    def index_of(self, url: str) -> int:
        return self._pages.get(url, NOWHERE)

    def has_target(self, prefix: str) -> bool:
        return any(url.startswith(prefix) for url in (*self._pages, *self._assets))

    def hrefs(self) -> set[str]:
        return {href.strip(C0_OR_SPACE) for href in (*self._page_links.hrefs, *self._asset_links.hrefs)}

    def add_pages(
        self,
        hrefs: Sequence[str],
        texts: Iterable[str],
        elements: Iterable[str],
        lines: Iterable[int | None],
        nofollow: Iterable[int] = (),
        may_cut: bool = True,
        columns: list[int] | None = None,
        regions: str = "",
    ) -> list[int]:
        """Add page links, and return the index of each one's target in Targets.pages.

        *nofollow* holds places in *hrefs*.
        """
        by_href, cut = self._place(hrefs, may_cut and self._policy.ignore_args)
        indexes = [*map(by_href.__getitem__, hrefs)]
        table, first = self._page_links, len(self._page_links.targets)
        table.nofollow += [first + place for place in nofollow]
        if cut:
            table.cut += [place for place, href in enumerate(hrefs, first) if href in cut]
        if NOWHERE in indexes or "@" in "".join(hrefs):
            pairs = zip(hrefs, indexes, strict=True)
            hrefs = [
                "" if at == NOWHERE else without_credentials(href.strip(C0_OR_SPACE)) for href, at in pairs
            ]
        table.extend(indexes, hrefs, texts, elements, lines, regions or _IN_CONTENT * len(hrefs))
        if columns:
            table.note_columns(columns)
        return indexes

    def note_pages(self, hrefs: Sequence[str], doubtful: Mapping[str, bool]) -> set[str]:
        """Note the targets of page links, and not the links. Return the hrefs whose targets are doubtful."""
        indexes, _ = self._place(hrefs, may_cut=False)
        # The last is for NOWHERE.
        is_doubtful = [*map(doubtful.__getitem__, self._pages), False]
        return {*compress(indexes, map(is_doubtful.__getitem__, indexes.values()))}

    def add_page(self, href: str, element: str, line: int, may_cut: bool = True) -> None:
        self.add_pages([href], [""], [element], [line], may_cut=may_cut)

    def add_asset(
        self, href: str, text: str, element: str, line: int, column: int = 0, region: Region = Region.CONTENT
    ) -> None:
        if url := self.note_asset(href):
            href = without_credentials(href.strip(C0_OR_SPACE))
            self._asset_links.extend([self._assets[url]], [href], [text], [element], [line], region[0])
            if column:
                self._asset_links.note_columns([column])

    def note_asset(self, href: str) -> str | None:
        """Note the target of an asset link, and not the link. Return it, unless the link names no file."""
        href = href.strip(C0_OR_SPACE)
        # A lone fragment names part of the same document, as in <use href="#icon">.
        if not href or href.startswith(("#", "data:")):
            return None
        if (url := self.document_of(href)).startswith(NOT_ADDRESSES):
            return None
        self._assets.setdefault(url, len(self._assets))
        return url

    def add_faulty(
        self, markup: str, text: str, element: str, line: int, region: Region = Region.CONTENT
    ) -> None:
        """Add an attribute that names nothing. Its markup stands as its target, as an invalid URL does."""
        self._asset_links.extend(
            [self._assets.setdefault(markup, len(self._assets))], [""], [text], [element], [line], region[0]
        )

    def forget_fragments(self, url: str, anchors: Iterable[str]) -> None:
        """Drop the fragments of *url* that are among *anchors*, as they need no check."""
        if url in self._fragments and (rest := set(self._fragments.pop(url)).difference(anchors)):
            self._fragments[url] = sorted(rest)

    def renumber(self, lines: Sequence[int]) -> None:
        """Give the links the lines of the text that the markup was made from.

        *lines* has one for each line.
        """
        for table in (self._page_links, self._asset_links):
            table.lines = [lines[line or 0] for line in table.lines]

    def pack(self, notes: FetchNotes) -> None:
        notes.targets = Targets([*self._pages], [*self._assets], [*self._uncut], encoding=self._encoding)
        notes.fragments = orjson.dumps(self._fragments)
        if not self.has_routes and _QUOTED_ROUTE.search(notes.fragments):
            own = (names for url, names in self._fragments.items() if url in self._policy.scope)
            notes.targets.has_routes = any(names_route(name) for names in own for name in names)
        _mask(self._page_links, notes.targets.pages)
        _mask(self._asset_links, notes.targets.assets)
        notes.page_links = self._page_links.pack()
        notes.links_digest = None if self._policy.is_folder else digest_of(notes.page_links)
        notes.asset_links = self._asset_links.pack()

    def _place(self, hrefs: Sequence[str], may_cut: bool) -> tuple[dict[str, int], set[str]]:
        """Note the targets. Return the index of each href's target, and the hrefs that were cut."""
        pages, fragments, known = self._pages, self._fragments, self._known
        indexes, cut = dict.fromkeys(hrefs, NOWHERE), set[str]()
        own_url, has_routes = "", self.has_routes
        for href in indexes:
            end = href.find("#") + 1
            if end and has_routes:
                url = self.target(href)
            elif end == 1:
                url = own_url = own_url or self.target(href)
            else:
                url = known.get(href[:end] if end else href) or self.target(href)
            if url not in pages and url.startswith(NOT_ADDRESSES):
                continue
            if may_cut and ("?" in url or ";" in url) and (shorter := self._policy.cut(url)) != url:
                self._uncut[url] = None
                cut.add(href)
                url = shorter
            elif end and has_routes:
                fragments[url].append(anchor_of(href.strip(C0_OR_SPACE), url))
            elif end:
                name = href[end:]
                fragments[url].append(name if name.isprintable() else fragment_of(href.strip(C0_OR_SPACE)))
            indexes[href] = pages.setdefault(url, len(pages))
        return indexes, cut


def _mask(table: LinkTable, urls: list[str]) -> None:
    """Replace the href of each link to a masked URL, and any text that could give the value away."""
    for at, target in enumerate(table.targets) if MASK in "".join(urls) else ():
        if target >= 0 and f"={MASK}" in urls[target]:
            table.hrefs[at] = urls[target]
            table.texts[at] = urls[target] if "=" in table.texts[at] else table.texts[at]
