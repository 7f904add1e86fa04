"""Resolving a resource's links and packing them for the database."""

import orjson

from sitemapper.items import LinkRow, Notes, Targets, fragment_of
from sitemapper.policy import Policy
from sitemapper.urls import C0_OR_SPACE, folder_of, without_credentials

# These hold their content or name no resource, so there is nothing to check or list.
_NOT_ADDRESSES = ("javascript:", "data:", "blob:", "about:")

# The target's index, the href as it is stored, and whether it was cut. The index is -1 for no address.
_Place = tuple[int, str, bool]


class LinkCollector:
    """Resolves each distinct href of one resource once, since pages repeat most of theirs."""

    def __init__(self, base: str, encoding: str, policy: Policy) -> None:
        self._base = base
        self._folder = folder_of(base)
        self._encoding = encoding
        self._policy = policy
        self._pages: dict[str, int] = {}
        self._assets: dict[str, int] = {}
        self._fragments: dict[str, dict[str, None]] = {}
        self._uncut: dict[str, None] = {}
        self._places: dict[str, _Place] = {}
        self._page_rows: list[LinkRow] = []
        self._asset_rows: list[LinkRow] = []

    def leads_only_to(self, url: str) -> bool:
        return all(page == self._policy.cut(url) for page in self._pages)

    def target(self, href: str) -> str:
        """The identity of *href*'s target. An invalid URL stands for itself, as written."""
        href = href.strip(C0_OR_SPACE)
        address = href[: href.find("#") + 1] or href
        # Most links resolve alike from a whole folder, which lets its pages share the cache.
        needs_page = not address or address[0] in "?#" or ":" in address
        url = self._policy.locate(address, self._base if needs_page else self._folder, self._encoding)
        return url or without_credentials(href)

    def index_of(self, url: str) -> int:
        return self._pages.get(url, -1)

    def page_index(self, href: str) -> int:
        """Where the target of a page link that was added stands in Targets.pages, or -1."""
        place = self._places.get(href) or self._places.get(href.strip())
        return place[0] if place else -1

    def add_page(self, href: str, text: str, element: str, line: int, nofollow: bool = False) -> None:
        index, stored, cut = self._places.get(href) or self._place(href)
        if index >= 0:
            self._page_rows.append((index, stored, text, element, line, nofollow, cut))

    def add_redirect(self, href: str, element: str, line: int) -> None:
        """Add the page link of a meta refresh that counts as a redirect, and so is never cut."""
        self._place(href, may_cut=False)
        self.add_page(href, "", element, line)

    def add_asset(self, href: str, text: str, element: str, line: int) -> None:
        href = href.strip(C0_OR_SPACE)
        # A lone fragment names part of the same document, as in <use href="#icon">.
        if href and not href.startswith(("#", "data:")):
            url = self.target(href)
            if not url.startswith(_NOT_ADDRESSES):
                index = self._assets.setdefault(url, len(self._assets))
                self._asset_rows.append((index, without_credentials(href), text, element, line, False, False))

    def _place(self, href: str, may_cut: bool = True) -> _Place:
        whole = self.target(href)
        if whole.startswith(_NOT_ADDRESSES):
            place = self._places[href] = (-1, href, False)
            return place
        url = self._policy.cut(whole) if may_cut else whole
        stored = without_credentials(href.strip(C0_OR_SPACE))
        if url != whole:
            self._uncut[whole] = None
        elif "#" in stored:
            self._fragments.setdefault(url, {})[fragment_of(stored)] = None
        place = self._places[href] = (self._pages.setdefault(url, len(self._pages)), stored, url != whole)
        return place

    def pack(self, notes: Notes) -> None:
        fragments = {url: list(names) for url, names in self._fragments.items()}
        notes.targets = Targets(list(self._pages), list(self._assets), fragments, list(self._uncut))
        notes.page_links = orjson.dumps(self._page_rows)
        notes.asset_links = orjson.dumps(self._asset_rows)
