"""Whether a crawl saw the whole site, what it left out, and patterns that match its traps and actions."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from sitemapper.analysis.crawl import Crawl
from sitemapper.model.families import TOKEN_MARK, describe, from_root, pattern_for, shape_of
from sitemapper.model.parameters import parameters_of, path_of, without_tokens
from sitemapper.model.text import counted, printable
from sitemapper.model.verdicts import LISTING_CUT_SHORT, NOT_READ, Kind, Reason, Verdict, explain
from sitemapper.parsing.http.media import HTML_TYPES
from sitemapper.store.schema import UrlRow

# A path segment or a query parameter that comes twice.
_REPEATING = r"[/?&;]([^/?&;]+)[/?&;](?:.*[/?&;])?\1(?:[/?&;]|$)"
_REPEATS = re.compile(_REPEATING)
# Up to this depth, a number that comes twice may be a date.
_MAX_SERIES_DEPTH = 6
# This many URLs of a folder, each of which is alone in its family, are named together.
_MIN_IN_FOLDER = 4
# A parameter with more words than this for its values names records.
_MAX_COMMANDS = 6
# A pattern for a URL that grows with each link leaves out at most this much of its end.
_MAX_TRIMMED = 24
# How much of a URL a message shows.
_SHOWN_LENGTH = 200

# How to bring in what each reason left out.
_HINTS = {
    Reason.SKIP_CGI: "`skip_cgi=false` brings them in",
    Reason.IGNORE_ARGS: "`ignore_args=false` brings them in",
    Reason.ACTION: "`allow_actions=REGEX` requests them anyway",
    Reason.VARIANT: "`keep_params=NAME` or `ignore_args=false` brings them in",
    Reason.UNTRIED: "`drop_params` or `deny` spares the useless ones, and `ignore_args=false` requests all",
    Reason.SITE_DOWN: "crawl again when it is back",
    Reason.LOGIN_LOST: "log in again, and keep the crawl from what ended the session with `deny`",
    Reason.MAX_PAGES: "a higher `max_pages` brings them in",
    Reason.MAX_DEPTH: "a higher `max_depth` brings them in",
    Reason.TRAP: "fix the links, or exclude them with `deny`",
    Reason.URL_TOO_LONG: "fix the links, or exclude them with `deny`",
    Reason.ROBOTS: "on your own site, `obey_robots=false` brings them in",
    Reason.ROBOTS_UNAVAILABLE: "on your own site, `obey_robots=false` brings them in",
    Reason.ASSET: "`check_assets=true` checks them",
    Reason.PRIVATE_ADDRESS: "`allow_private=true` brings them in",
    Reason.OUTSIDE_ROOT: "a wider `root` brings them in",
    Reason.SCRIPT_PAGER: "`render=true` presses it",
    Reason.NOT_PRESSED: "`render_press=SELECTOR` presses it anyway",
    Reason.RENDER_STEPS: "a higher `render_steps` brings the rest in",
    Reason.TIMEOUT: "a longer `timeout` may help",
    Reason.RATE_LIMITED: "a `delay` may help",
    Reason.BOT_CHECK: "let Sitemapper through in the site's firewall",
    Reason.TOO_LARGE: "`deny` leaves it out of the site",
}
_INCOMPLETE = {
    *NOT_READ,
    *(Reason.SKIP_CGI, Reason.IGNORE_ARGS, Reason.MAX_PAGES, Reason.MAX_DEPTH),
    *(Reason.TRAP, Reason.URL_TOO_LONG, Reason.ROBOTS_UNAVAILABLE, Reason.LOGIN_LOST, Reason.SCRIPT_FAILED),
    *(Reason.REFUSED, Reason.BAD_CERTIFICATE, Reason.UNKNOWN_ISSUER, Reason.NO_TLS),
    *(Reason.UNTRIED, Reason.SITE_DOWN),
    *LISTING_CUT_SHORT,
}


class Trap(NamedTuple):
    deny: str
    example: str
    urls: int


class LeftAlone(NamedTuple):
    like: str
    urls: int
    allow_actions: str


def _find_left_alone(urls: list[str]) -> list[LeftAlone]:
    """Return the families of the URLs that were taken for actions, from the largest."""
    by_name: defaultdict[tuple[str, tuple[str, ...]], list[tuple[str, str]]] = defaultdict(list)
    by_folder: defaultdict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    words = {each for url in urls for each in parameters_of(url) if each.value.isalpha()}
    counts = Counter(each.name for each in words)
    # One pattern must not admit both `?action=edit` and `?action=delete`.
    commands = {each for each in words if counts[each.name] <= _MAX_COMMANDS}
    for url in urls:
        folder, _, name = shape_of(path_of(url)).rstrip("/").rpartition("/")
        query = tuple(each.text if each in commands else each.name for each in parameters_of(url))
        by_name[f"{folder}/{name}" if name == "0" else name, query].append((folder, url))
    families = [[url for _, url in members] for members in by_name.values() if len(members) > 1]
    for (_, query), ((folder, url), *others) in by_name.items():
        by_folder[folder or url, query] += [] if others else [url]
    for members in by_folder.values():
        families += [members] if len(members) >= _MIN_IN_FOLDER else ([url] for url in members)
    by_look: defaultdict[str, list[str]] = defaultdict(list)
    for members in families:
        by_look[describe(members)] += members
    found = (LeftAlone(like, len(members), pattern_for(members)) for like, members in by_look.items())
    return sorted(found, key=lambda family: (-family.urls, family.like))


def _find_traps(rows: Iterable[UrlRow]) -> list[Trap]:
    """Return the traps, each with a `deny` pattern, from the largest."""
    by_pattern: defaultdict[str, list[str]] = defaultdict(list)
    for row in rows:
        if row.reason is Reason.TRAP:
            by_pattern[_trap_pattern(row.url)].append(row.url)
    traps = (Trap(pattern, min(urls), len(urls)) for pattern, urls in by_pattern.items())
    return sorted(traps, key=lambda trap: (-trap.urls, trap.deny))


def pattern_for_all(urls: Iterable[str]) -> str:
    """Return a pattern for URLs alike only in response: their folder, or else their first segments."""
    places = sorted(map(from_root, urls))
    folder = posixpath.commonpath(
        [posixpath.dirname(place.partition("?")[0].rstrip("/")) or "/" for place in places]
    ).rstrip("/")
    names = dict.fromkeys(re.escape(re.split("[/?]", place[1:])[0]) for place in places)
    return f"{re.escape(folder)}/." if folder else f"//[^/]+/(?:{'|'.join(names)})(?:[/?]|$)"


def _trap_pattern(url: str) -> str:
    """Return a `deny` pattern for the trap that a URL belongs to."""
    shape = shape_of(url)
    if "0" not in shape and TOKEN_MARK not in shape:
        # It repeats itself, or grows with each link: then its first half is already too long.
        return (
            _REPEATING
            if _REPEATS.search(shape)
            else re.escape(shape[: max(len(shape) // 2, len(shape) - _MAX_TRIMMED)])
        )
    if _REPEATS.search(from_root(url)) and shape.count("/") > _MAX_SERIES_DEPTH:
        return _REPEATING
    pattern = re.escape(shape).replace("0", r"\d+").replace(TOKEN_MARK, r"\w+").replace(r"\&", "&")
    return pattern.replace(r"\-", "-") + "$"


class Omission(NamedTuple):
    """The URLs that one reason kept out of a crawl."""

    reason: Reason
    number: int
    example: UrlRow

    @property
    def cause(self) -> str:
        if self.reason is Reason.LOGIN_LOST:
            return f"{self.reason.phrase}: {printable(self.example.url[:_SHOWN_LENGTH])} no longer lets it in"
        shown = without_tokens(self.example.url) if self.reason is Reason.ACTION else self.example.url
        what = explain(self.reason, self.example.status, self.example.detail)
        return f"{counted(self.number, 'URL')}: {what}, such as {printable(shown[:_SHOWN_LENGTH])}"

    def __str__(self) -> str:
        return f"{self.cause}; {_HINTS[self.reason]}" if self.reason in _HINTS else self.cause


def group_omissions(rows: Iterable[UrlRow]) -> list[Omission]:
    groups: defaultdict[Reason, list[UrlRow]] = defaultdict(list)
    for row in rows:
        assert row.reason
        groups[row.reason].append(row)
    return [
        Omission(reason, len(groups[reason]), min(groups[reason], key=attrgetter("url")))
        for reason in Reason
        if reason in groups
    ]


class Coverage:
    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl

    @cached_property
    def left_out(self) -> list[Omission]:
        return group_omissions(row for row in self._rows() if row.verdict is Verdict.SKIPPED)

    @cached_property
    def omissions(self) -> list[Omission]:
        """Why the crawl is incomplete; empty if it is complete."""
        pages = (row for row in self._rows() if row.kind is Kind.PAGE and row.reason in _INCOMPLETE)
        rows = {*pages, *self._failed_sitemaps(), *self._failed_canonicals()}
        return group_omissions(row for row in rows if not self._crawl.is_ignored(row.url))

    @property
    def unchecked_external(self) -> int:
        return sum(each.number for each in self.left_out if each.reason is Reason.EXTERNAL)

    @property
    def passed_over(self) -> str:
        """In words, the files that were not read because HTML and Markdown lie together."""
        facts = self._crawl.facts
        kind, pattern = ("HTML", "**/*.html") if facts.is_repository else ("Markdown", "**/*.md")
        files = counted(facts.passed_over, f"{kind} file")
        return f"{files} not read; a start such as '{pattern}' checks {kind}." if facts.passed_over else ""

    @cached_property
    def traps(self) -> list[Trap]:
        return _find_traps(self._crawl.outcomes.values())

    @cached_property
    def left_alone(self) -> list[LeftAlone]:
        rows = self._crawl.outcomes.values()
        return _find_left_alone(
            [row.url for row in rows if row.reason is Reason.ACTION and row.kind is not Kind.EXTERNAL]
        )

    def _failed_sitemaps(self) -> Iterator[UrlRow]:
        """Yield the sitemaps that could not be read.

        One that is not found lists nothing, so it does not count. If its URL was only guessed, neither does a
        denial or a page in its place.
        """
        crawl, facts = self._crawl, self._crawl.facts
        index, outcomes = crawl.link_index, crawl.outcomes
        named = index.sitemaps | {facts.start} if facts.folder is None else index.sitemaps
        guessed = (
            [f"{facts.root}robots.txt", f"{facts.root}sitemap.xml"] if crawl.options.read_sitemaps else []
        )
        for url in outcomes.keys() & {*named, *guessed}:
            end = outcomes.destination(url)
            if end.kind is not Kind.ASSET:
                continue
            if end.reason in _INCOMPLETE or (url in named and end.reason is Reason.ACCESS_DENIED):
                yield end
            elif url in named and end.content_type in HTML_TYPES and not index.pages.get(end.url):
                yield end._replace(reason=Reason.UNREADABLE, detail="a page in place of a sitemap")

    def _failed_canonicals(self) -> Iterator[UrlRow]:
        """Return the canonical URLs that could not be read. A sitemap would list other pages instead."""
        outcomes = self._crawl.outcomes
        named = {row.canonical for row in outcomes.values() if row.canonical and row.canonical in outcomes}
        ends = map(outcomes.destination, named)
        return (end for end in ends if end.kind is Kind.ASSET and end.reason in NOT_READ)

    def _rows(self) -> Iterator[UrlRow]:
        crawl = self._crawl
        yield from crawl.outcomes.values()
        for url in crawl.link_index.uncut - crawl.outcomes.keys():
            yield UrlRow(url, Kind.PAGE, Verdict.SKIPPED, Reason.IGNORE_ARGS)
        for url, (reason, detail) in crawl.link_index.unreached.items():
            # Every file of a folder is read, whatever links to it.
            if reason is not Reason.SCRIPT_PAGER or crawl.facts.folder is None:
                shown = printable(detail[:_SHOWN_LENGTH])
                yield UrlRow(url, Kind.PAGE, Verdict.UNVERIFIED, reason, detail=shown)
        if lost_at := crawl.facts.conclusions.login_lost_at:
            yield UrlRow(lost_at, Kind.PAGE, Verdict.UNVERIFIED, Reason.LOGIN_LOST)
