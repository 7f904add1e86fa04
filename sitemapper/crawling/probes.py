"""Requests that are made to learn how a site answers, and not because a link leads there.

Code that needs one is a generator: it yields what to request, and is sent the outcomes by URL.
"""

from collections.abc import Generator, Iterable
from typing import NamedTuple, TypeAlias, TypeVar

from sitemapper.items import Resource

# One word, so that a page which repeats it is easy to compare, and one that explains itself in a log.
MADE_UP_NAME = "sitemapperprobe"
_MAX_HOPS = 5


class Probe(NamedTuple):
    url: str
    # It is sent without the user's credentials and the site's cookies.
    is_anonymous: bool = False
    is_sitemap: bool = False


T = TypeVar("T")
# A URL that the crawl may not request has no outcome.
Probing: TypeAlias = Generator[list[Probe], dict[str, Resource], T]


def ask(url: str) -> Probing[Resource | None]:
    """Return the URL's own outcome, even if that is a redirect."""
    return (yield [Probe(url)]).get(url)


def ask_all(urls: Iterable[str]) -> Probing[dict[str, Resource]]:
    probes = [*map(Probe, sorted(set(urls)))]
    return (yield probes) if probes else {}


def ask_through_redirects(urls: Iterable[str], **manner: bool) -> Probing[dict[str, list[Resource]]]:
    """Return, by URL, its outcome and those of its redirects, as far as they may be followed."""
    chains: dict[str, list[Resource]] = {}
    wanted = {url: url for url in urls}
    for _ in range(_MAX_HOPS + 1):
        outcomes = yield [Probe(url, **manner) for url in sorted(set(wanted.values()))]
        answered = {url: outcomes[hop] for url, hop in wanted.items() if hop in outcomes}
        for url, outcome in answered.items():
            chains.setdefault(url, []).append(outcome)
        wanted = {url: outcome.redirect_to for url, outcome in answered.items() if outcome.redirect_to}
    return chains
