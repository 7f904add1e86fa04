"""Requests that are made to learn how a site answers, and not because a link leads there.

Code that needs one is a generator: it yields the URLs to request, and is sent their outcomes.
"""

from collections.abc import Generator, Iterable
from typing import TypeAlias, TypeVar

from sitemapper.items import Resource

T = TypeVar("T")
# A URL that the crawl may not request has no outcome.
Probing: TypeAlias = Generator[list[str], dict[str, Resource], T]

_MAX_HOPS = 5


def ask(url: str) -> Probing[Resource | None]:
    """The URL's own outcome, even if that is a redirect."""
    return (yield [url]).get(url)


def ask_through_redirects(urls: Iterable[str]) -> Probing[dict[str, list[Resource]]]:
    """By URL, its outcome and those of its redirects, as far as they may be followed."""
    chains: dict[str, list[Resource]] = {}
    wanted = {url: url for url in urls}
    for _ in range(_MAX_HOPS + 1):
        outcomes = yield sorted(set(wanted.values()))
        answered = {url: outcomes[hop] for url, hop in wanted.items() if hop in outcomes}
        for url, outcome in answered.items():
            chains.setdefault(url, []).append(outcome)
        wanted = {url: outcome.redirect_to for url, outcome in answered.items() if outcome.redirect_to}
    return chains
