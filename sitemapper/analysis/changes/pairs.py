"""Which page of the later crawl each page of the earlier one has become, and which have new parents."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

from sitemapper.analysis.changes.matching import Matcher
from sitemapper.analysis.crawl import Outcomes
from sitemapper.analysis.map.tree import Node, Why
from sitemapper.analysis.rules.page_roles import much_visited
from sitemapper.analysis.site import Site
from sitemapper.model.families import folder_shape
from sitemapper.model.redirects import Confidence
from sitemapper.model.regions import MIN_TEMPLATE_PAGES, most_of
from sitemapper.model.urls import split_anchor
from sitemapper.model.verdicts import BAD, RESPELLINGS, UNANSWERED, Kind, Reason, Verdict
from sitemapper.store.schema import UrlRow

# By the earlier URL of a page, what has befallen it, in words.
Losses = dict[str, str]

# Parents that the site or its owner states. These can change while every link stays.
_STATED = (Why.UP, Why.BREADCRUMB, Why.NESTING, Why.CONFIG)
_GONE = (Reason.NOT_FOUND, Reason.SOFT_404, Reason.CATCH_ALL)


def much_of(count: int) -> float:
    """Return how many pages are more than an editor would change: a third of few, and a tenth of many."""
    return max(MIN_TEMPLATE_PAGES, min(count / 3, max(15, count / 10), 100))


class PagePairs:
    """Pairs each page of the earlier crawl with the page that it has become.

    URLs are relative to each crawl's root, so that a build folder compares with the live site.
    """

    def __init__(self, old: Site, new: Site) -> None:
        self.old, self.new = old, new
        self._answers = _with_revisits(new)
        # By URL, whatever the later crawl found there.
        self.outcomes_after = {new.relative(url): row for url, row in self._answers.items()}
        self.before = {url: page for url, page in _pages(old).items() if self.was_looked_for(url)}
        self.after = _pages(new)
        self.moves = self._by_redirects()
        self.moves |= self._by_titles()
        self.moves |= self._by_likeness()
        self.kept = {url: url for url in self.before.keys() & self.after.keys()} | self.moves

    def moved(self, url: str) -> str:
        """Return where a URL of the earlier crawl is now, with its fragment."""
        page, anchor = split_anchor(url)
        return self.moves.get(page, page) + anchor

    def absolute(self, url: str) -> str:
        return self.new.facts.root + url[1:] if url.startswith("/") else url

    def was_looked_for(self, url: str) -> bool:
        """Whether the later crawl can tell what became of a URL. A partial crawl knows only what it met."""
        is_partial = not self.new.facts.is_whole or self.new.coverage.omissions
        return not is_partial or split_anchor(url)[0] in self.outcomes_after

    @cached_property
    def wanted(self) -> set[str]:
        """The earlier pages that visitors and search engines would miss, which views and noindex are not."""
        return {url for url, page in self.before.items() if page.url not in self.old.drawing.left_out}

    @cached_property
    def important(self) -> set[str]:
        """The earlier pages that each matter as much as a whole type."""
        old, new = self.old, self.new
        urls = {old.relative_address(url) for url in old.audit.facts.roles.important}
        return urls | {new.relative(url) for url in much_visited(new.facts.visits)}

    @cached_property
    def unread_before(self) -> dict[str, Reason | None]:
        """By earlier page that failed, as in an outage, why. Nothing is known of how it was."""
        rows = (row for row in self.old.outcomes.values() if row.kind is Kind.PAGE)
        return {self.old.relative(row.url): row.reason for row in rows if row.reason in UNANSWERED}

    @cached_property
    def left_behind(self) -> dict[str, str]:
        """If the site has moved to another host or scheme: by whole earlier URL, the page that it was."""
        asked = self.new.facts.conclusions.revisits
        urls = ((self.before[url].url, url) for url in self.wanted)
        return {whole: url for whole, url in urls if whole in asked and self.new.relative(whole) == whole}

    @cached_property
    def former_addresses(self) -> list[str]:
        """The URLs that redirected for good in the earlier crawl."""
        answers = _with_revisits(self.old)
        moved = (
            row.url for row in answers.values() if row.reason is Reason.PERMANENT and row.kind is Kind.PAGE
        )
        return [self.old.relative(url) for url in moved if answers.destination(url).verdict is Verdict.OK]

    @cached_property
    def have_same_options(self) -> bool:
        """Whether the two crawls looked at the same things."""
        old, new = (
            (site.options.crawl_options(), site.facts.is_whole, site.database.lacks_prose_counts())
            for site in (self.old, self.new)
        )
        # These differ between a build folder and its live site, and neither changes what is looked at.
        return old[1:] == new[1:] and all(
            old[0][name] == new[0][name] for name in old[0].keys() - {"base_url", "user_agent"}
        )

    def by_type(self, urls: Iterable[str]) -> defaultdict[str, list[str]]:
        """Group earlier pages by their type."""
        groups: defaultdict[str, list[str]] = defaultdict(list)
        for url in urls:
            groups[self.old.drawing.types.get(self.before[url].url, url)].append(url)
        return groups

    def widespread(
        self, losses: Losses, among: Collection[str], enough: Callable[[int], float] = much_of
    ) -> Losses:
        """Return the losses that are on much of the site or of a type, or on most of a folder.

        The folder counts as the pages of two templates may look so alike that they are of one type.
        *enough* says how many are much of a number of pages.
        """
        if not losses or len(losses) >= enough(len(among)):
            return losses
        folder_of = {url: folder_shape(self.before[url].url) for url in among}
        types, folders = self.by_type(among), Counter(folder_of.values())
        common = {
            url
            for name, urls in self.by_type(losses).items()
            if len(urls) >= enough(len(types[name]))
            for url in urls
        }
        counts = Counter(folder_of[url] for url in losses)
        common.update(url for url in losses if counts[folder_of[url]] >= most_of(folders[folder_of[url]]))
        return {url: losses[url] for url in losses if url in common}

    def now_at(self, url: str) -> UrlRow | None:
        return self.after.get(self.moved(url)) or self.outcomes_after.get(url)

    def end_of(self, url: str) -> UrlRow | None:
        """Return where an earlier address leads now, if the later crawl met it."""
        row = self.outcomes_after.get(url)
        return row and self._answers.destination(row.url)

    def redirects_of(self, url: str) -> list[UrlRow]:
        """Return the redirects on the way there, without those that only respell a URL."""
        hops = self._answers.chain(self.outcomes_after[url].url)[:-1] if url in self.outcomes_after else []
        return [hop for hop in hops if hop.reason not in RESPELLINGS]

    def is_gone(self, url: str) -> bool:
        """Whether an earlier address leads nowhere, as far as is known."""
        end = self.end_of(url)
        return not end or end.reason in _GONE or self.outcomes_after[url].url in self._fallbacks

    def has_failed(self, url: str) -> bool:
        """Whether it has an error for an answer, or none. That does not show that the page is gone."""
        end = self.end_of(url)
        return bool(end and end.verdict in BAD and end.reason not in (*_GONE, Reason.ACCESS_DENIED))

    @cached_property
    def _fallbacks(self) -> set[str]:
        return {*self.new.facts.conclusions.fallbacks}

    def _unpaired(self, moves: dict[str, str]) -> tuple[list[str], set[str]]:
        """Return the old pages and the new ones that have no partner yet.

        A page that still answers at its address has not moved, even if it has left the map.
        """
        gone = sorted(self.before.keys() - self.after.keys() - moves.keys())
        gone = [url for url in gone if self.is_gone(url) or self.redirects_of(url)]
        return gone, self.after.keys() - self.before.keys() - set(moves.values())

    def _by_redirects(self) -> dict[str, str]:
        new, (gone, come) = self.new, self._unpaired({})
        entries = {url: new.map.entries.get(end.url) for url in gone if (end := self.end_of(url))}
        leads_to = {url: new.relative_address(entry) for url, entry in entries.items() if entry}
        return {url: page for url, page in leads_to.items() if page in come}

    def _by_titles(self) -> dict[str, str]:
        gone, come = self._unpaired(self.moves)
        by_title: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for url in gone:
            by_title[self.before[url].title][0].append(url)
        for url in come:
            by_title[self.after[url].title][1].append(url)
        return {
            was[0]: now[0] for title, (was, now) in by_title.items() if title and len(was) == len(now) == 1
        }

    def _by_likeness(self) -> dict[str, str]:
        gone, come = self._unpaired(self.moves)
        if not (gone and come):
            return {}
        same = {url: url for url in self.before.keys() & self.after.keys()} | self.moves
        settled = {self.before[then].url: self.after[now].url for then, now in same.items()}
        matches = Matcher(self.old, self.new, [self.before[url] for url in gone], settled).matches()
        sure = {
            url: self.new.relative_address(match.page.url)
            for url in gone
            if (match := matches[self.before[url].url]).page and match.confidence is Confidence.SURE
        }
        claims = Counter(sure.values())
        return {then: now for then, now in sure.items() if now in come and claims[now] == 1}


def _with_revisits(site: Site) -> Outcomes:
    answers = Outcomes(site.outcomes)
    for url, each in site.facts.conclusions.revisits.items():
        verdict = each.reason.verdict if each.reason else Verdict.OK
        answers[url] = UrlRow(url, Kind.PAGE, verdict, each.reason, each.status, "", each.redirect_to)
    for target in [row.redirect_to for row in answers.values() if row.redirect_to]:
        answers.setdefault(target, UrlRow(target, Kind.EXTERNAL, Verdict.SKIPPED, Reason.EXTERNAL))
    return answers


def _pages(site: Site) -> dict[str, UrlRow]:
    return {site.relative_address(page.url): page for page in site.map.pages}


def reparented(pairs: PagePairs) -> Iterator[tuple[str, str, str]]:
    """Yield each page that has a new parent, with its old parent and its new one.

    A parent is inferred, so a change anywhere in a site may tip a close choice. It counts only if something
    about these very pages has changed.
    """
    before, after = _places(pairs.old), _places(pairs.new)
    was_linked, is_linked = _Links(pairs.old), _Links(pairs.new)
    earlier = {now: then for then, now in pairs.kept.items()}
    for then, now in pairs.kept.items():
        if then not in before or now not in after:
            continue
        (old_node, old_parent), (node, parent) = before[then], after[now]
        if pairs.moved(old_parent) == parent:
            continue
        is_stated = node.why in _STATED and not (node.is_doubtful or old_node.is_doubtful)
        was_tied, is_tied = was_linked.between(then, earlier.get(parent, "")), is_linked.between(now, parent)
        is_newly_tied = is_tied > was_tied and (parent in earlier or not node.is_doubtful)
        if is_stated or is_newly_tied or then != now:
            yield now, old_parent, parent


def _places(site: Site) -> dict[str, tuple[Node, str]]:
    return {
        site.relative(child.url): (child, site.relative(node.url))
        for node, _ in site.tree.walk()
        for child in node.children
    }


class _Links:
    def __init__(self, site: Site) -> None:
        self._links_of = site.map.graph.links_of
        self._numbers = {site.relative_address(url): at for at, url in enumerate(site.map.graph.urls)}

    def between(self, one: str, other: str) -> int:
        """Return in how many directions the two are linked."""
        if one not in self._numbers or other not in self._numbers:
            return 0
        first, second = self._numbers[one], self._numbers[other]
        return (first in self._links_of(second)) + (second in self._links_of(first))
