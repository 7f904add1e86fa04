"""URLs that have no outcome yet: those that links lead to, and probes that test how the site answers.

Code that needs a probe is a generator: it yields what to request, and is sent the outcomes by URL.
"""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, TypeAlias, TypeVar

from sitemapper.items import Resource
from sitemapper.model.verdicts import Kind, Reason

# After more links in a row than this, each to a longer URL than the last, a URL is taken for a trap.
MAX_GROWTH = 32
# The name in a URL that cannot exist. It is one word, so that a page which repeats it is easy to compare,
# and it explains itself in a server's log.
MADE_UP_NAME = "sitemapperprobe"
_MAX_PROBE_HOPS = 5


class Doubt(IntEnum):
    """What speaks against following a link, from the least. A URL has the least doubt of all its links."""

    NONE = 0
    # It leads to the next page of a series, which may have no end.
    STEP = 1
    # It leads deeper from a page that is the same at every depth.
    LOOP = 2
    ACTION = 3


@dataclass(slots=True)
class PendingUrl:
    url: str
    kind: Kind
    # How many links in a row, each to a longer URL than the last, led here.
    growth: int = 0
    # The page that links to it, and the fewest clicks from the start that are known to reach it.
    referrer: str | None = None
    depth: int = 0
    # The redirects that led here. They are held back, since a cookie may yet change their outcome.
    hops: tuple[Resource, ...] = ()
    # For a style sheet, the encoding of the page that uses it.
    encoding: str = "utf-8"
    # How many files that are no pages, each named by the last, lie between a page and it.
    nesting: int = 0
    is_start: bool = False
    has_cookie: bool = False
    is_sitemap: bool = False
    is_canonical: bool = False
    # It is on another site, and no link leads to it.
    is_external_asset: bool = False
    # It is on another site, and a link names one of its anchors.
    needs_anchors: bool = False
    # Its 304 has shown that the stored page cannot be reused.
    needs_body: bool = False
    # The crawl asks for it to learn how the site answers. It yields no item.
    is_probe: bool = False
    # A probe for a URL that the crawl has fetched, and one that is sent without credentials.
    is_repeat: bool = False
    is_anonymous: bool = False
    # It is the first request of its family in a crawl with credentials.
    is_trial: bool = False
    # Its answer will be compared with another.
    needs_fingerprint: bool = False
    # None until a page links to it.
    doubt: Doubt | None = None
    # A request that replaces or repeats this one. It is queued once this one is finished.
    retry: "PendingUrl | None" = None
    # Why it was passed over, when its URL alone does not say.
    passed_over: Reason | None = None
    # Set once it is known, by a response or by another worker.
    outcome: Resource | None = None
    # The frontier has taken note of its outcome.
    is_settled: bool = False

    @property
    def finds_pages(self) -> bool:
        return self.kind is Kind.PAGE or self.is_sitemap

    @property
    def expects_html(self) -> bool:
        return self.is_canonical or not (self.kind is Kind.ASSET or self.is_external_asset)


class Probe(NamedTuple):
    url: str
    # It is sent without the user's credentials and the site's cookies.
    is_anonymous: bool = False
    is_sitemap: bool = False


T = TypeVar("T")
# A generator that yields probes and is sent their outcomes. A URL that may not be requested has none.
Probing: TypeAlias = Generator[list[Probe], dict[str, Resource], T]


def ask(url: str) -> Probing[Resource | None]:
    """Request a URL and return its own outcome, even if that is a redirect."""
    return (yield [Probe(url)]).get(url)


def ask_all(urls: Iterable[str]) -> Probing[dict[str, Resource]]:
    probes = [*map(Probe, sorted(set(urls)))]
    return (yield probes) if probes else {}


def ask_through_redirects(urls: Iterable[str], **manner: bool) -> Probing[dict[str, list[Resource]]]:
    """Return, by URL, its outcome and those of its redirects, as far as they may be followed."""
    chains: dict[str, list[Resource]] = {}
    wanted = {url: url for url in urls}
    for _ in range(_MAX_PROBE_HOPS + 1):
        outcomes = yield [Probe(url, **manner) for url in sorted(set(wanted.values()))]
        answered = {url: outcomes[hop] for url, hop in wanted.items() if hop in outcomes}
        for url, outcome in answered.items():
            chains.setdefault(url, []).append(outcome)
        wanted = {url: outcome.redirect_to for url, outcome in answered.items() if outcome.redirect_to}
    return chains
