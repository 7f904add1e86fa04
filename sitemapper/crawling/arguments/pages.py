"""What is remembered of fetched pages, to compare others with them."""

import re
from array import array
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from itertools import combinations
from sys import intern
from typing import NamedTuple, Self
from urllib.parse import unquote

from sitemapper.crawling.plan import Plan
from sitemapper.crawling.wording import Wording
from sitemapper.items import Resource
from sitemapper.model.queries import arguments_of, without
from sitemapper.model.traits import Traits
from sitemapper.model.verdicts import Reason, Verdict

_LIST_SEPARATOR = re.compile(r"[,|]|%2C|%7C", re.IGNORECASE)
# Beyond this, only one argument at a time and all at once are taken away.
_MAX_COMBINED = 5

Part = tuple[str, str]


class Address(NamedTuple):
    """A URL taken apart, so that the order of its arguments does not count."""

    # The URL with just the arguments that the user keeps.
    stem: str
    # Names and values. `size=s,m` has two parts, as `size=s&size=m` has.
    parts: frozenset[Part]

    @classmethod
    def of(cls, url: str, kept: Sequence[str]) -> Self:
        arguments = [each for each in arguments_of(url) if not is_named(each.name, kept)]
        parts = (
            (each.name, value)
            for each in arguments
            for value in _LIST_SEPARATOR.split(each.value or each.text)
        )
        return cls(without(url, arguments.__contains__), frozenset(parts))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(sorted(name for name, _ in self.parts))

    def shorter(self) -> Iterator["Address"]:
        """The same with fewer arguments, from the nearest."""
        count = len(self.parts)
        sizes = range(count - 1, -1, -1) if count <= _MAX_COMBINED else (count - 1, 0)
        for size in sizes:
            for parts in combinations(sorted(self.parts), size):
                yield Address(self.stem, frozenset(parts))


def is_named(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(unquote(name), each.replace("[", "[[]")) for each in patterns)


@dataclass(slots=True)
class Page:
    url: str
    verdict: Verdict
    reason: Reason | None
    redirect_to: str | None
    is_html: bool
    title: str
    heading: str
    phrases: Sequence[int]
    links: Sequence[str]
    canonical: str | None
    noindex: bool
    wording: Wording | None = None


class FetchedPages:
    """Only pages that have arguments, or link to any, are kept whole."""

    def __init__(self, plan: Plan, taken: Container[str]) -> None:
        self._plan = plan
        self._address_of = lru_cache(maxsize=4096)(partial(Address.of, kept=plan.options.keep_params))
        self._taken = taken
        self._by_address: dict[Address, Page] = {}
        self._by_url: dict[str, Page] = {}
        # They redirect, or fail.
        self._not_working: set[str] = set()
        self._failed: set[str] = set()
        self._noindex: set[str] = set()
        self._is_staging = False

    def address_of(self, url: str) -> Address:
        return self._address_of(url)

    def summarise(self, resource: Resource) -> Page:
        traits = resource.notes.traits or Traits()
        return Page(
            *(resource.url, resource.verdict, resource.reason, resource.redirect_to, resource.notes.is_html),
            title=resource.title,
            heading=traits.heading,
            phrases=array("I", traits.phrases or ()),
            links=tuple(map(intern, resource.notes.targets.pages)),
            canonical=resource.canonical,
            noindex=resource.noindex and not self._is_staging,
        )

    def add(self, resource: Resource, is_start: bool) -> Page | None:
        # A site that hides even its start from search engines says nothing by noindex.
        self._is_staging |= is_start and resource.noindex
        if resource.verdict is not Verdict.OK:
            self._not_working.add(resource.url)
            if not resource.redirect_to:
                self._failed.add(resource.url)
        elif resource.noindex and not self._is_staging:
            self._noindex.add(resource.url)
        traits = resource.notes.traits
        if resource.verdict is not Verdict.OK or not traits or traits.phrases is None:
            return None
        page = self._by_url[resource.url] = self.summarise(resource)
        address = self.address_of(page.url)
        if address not in self._by_address or page.url < self._by_address[address].url:
            self._by_address[address] = page
        return page

    def get(self, url: str) -> Page | None:
        return self._by_url.get(url)

    def works(self, url: str) -> bool:
        return url in self._taken and url not in self._not_working

    def is_taken(self, url: str) -> bool:
        return url in self._taken

    def has_failed(self, url: str) -> bool:
        return url in self._failed

    def is_indexable(self, url: str) -> bool:
        return self.works(url) and url not in self._noindex and url in self._plan.policy.scope

    def bases_of(self, url: str) -> list[Page]:
        """The fetched pages whose URL is this one in another order, or with fewer arguments."""
        address = self.address_of(url)
        found = (self._by_address.get(each) for each in (address, *address.shorter()))
        return [page for page in found if page and page.url != url]
