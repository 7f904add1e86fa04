"""Holding doubtful links back until the site has shown what they are worth."""

from collections.abc import Callable

from sitemapper.crawling.arguments.learner import ArgumentLearner
from sitemapper.crawling.error_pages import ErrorPages
from sitemapper.crawling.login import LoginWatch
from sitemapper.crawling.pending import Doubt, PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.probes import Probing
from sitemapper.crawling.screening import Screening
from sitemapper.crawling.spellings import Spellings
from sitemapper.crawling.traps import Traps
from sitemapper.items import Resource
from sitemapper.model.verdicts import Kind, Reason


class WebScreening(Screening):
    """A crawl goes in *rounds*. Within one, links are followed as they come, or held.

    Held links are reviewed only between rounds, when no request is under way, and in sorted order. So no
    decision depends on the order of answers, and a resumed crawl makes the same ones again. A link may be
    held for its spelling, until its folder is probed, for its arguments, and as a step in a series.
    """

    def __init__(self, plan: Plan, taken: set[str]) -> None:
        super().__init__()
        self._plan = plan
        self._taken = taken
        self._begin()

    def _begin(self) -> None:
        # The URLs that were first mentioned in this round.
        self._new: set[str] = set()
        # Those that it has held, and with what doubt: only less doubt can change that before the review.
        self._held: dict[str, Doubt | None] = {}
        self._spellings = Spellings(self._plan.start, self._taken)
        self._error_pages = ErrorPages(self._plan, self.lessons)
        self._arguments = ArgumentLearner(self._plan, self._taken, self._error_pages, self.lessons)
        self._traps = Traps(self._taken, self.lessons)
        self._login = LoginWatch(self.lessons) if self._plan.has_credentials else None

    def note_new(self, url: str) -> None:
        self._new.add(url)

    def needs_words(self, pending: PendingUrl) -> bool:
        is_compared = self._error_pages.has_any or self._arguments.is_sample(pending.url)
        return is_compared or pending.is_start or pending.is_probe

    def observe(self, resource: Resource, pending: PendingUrl) -> None:
        """Learn from an outcome, and correct it if it is an error page."""
        if pending.kind is Kind.EXTERNAL:
            return
        if pending.is_sitemap:
            self._arguments.vouch_for(resource.notes.targets.pages)
            self._error_pages.listed.update(resource.notes.targets.pages)
            return
        self._error_pages.observe(resource, pending)
        if pending.kind is Kind.PAGE:
            self.has_news = True
            self._arguments.observe(resource, pending.is_start)
            self._traps.observe(resource)
            if self._login:
                self._login.observe(resource, pending.is_start)

    def doubts_on(self, page: Resource) -> Callable[[str], Doubt]:
        """What speaks against each of a page's links."""
        actions, trap_doubt = (
            set(page.notes.targets.actions),
            self._traps.doubts_on(page, self._arguments.without_idle),
        )
        return (lambda url: Doubt.ACTION if url in actions else trap_doubt(url)) if actions else trap_doubt

    def holds(self, pending: PendingUrl) -> bool:
        url = pending.url
        if self._held.get(url, ()) is pending.doubt:
            return True
        is_held = (
            self._spellings.holds(url)
            or self._error_pages.holds(url)
            or self._arguments.holds(url)
            or (pending.doubt is Doubt.STEP and not self._arguments.is_sample(url) and self._traps.holds(url))
        )
        if is_held:
            self.has_news, self._held[url] = True, pending.doubt
        return is_held

    def review(self) -> Probing[list[str]]:
        """End a round, and return the URLs to offer again. Sure pages go first, so that samples add less."""
        new, self._new, self._held = self._new, set(), {}
        yield from self._arguments.judge(new)
        self._traps.judge(new)
        urls = (
            (yield from self._error_pages.release())
            or self._spellings.release()
            or (yield from self._arguments.release())
            or (yield from self._traps.release())
            or self._arguments.sample()
        )
        self.has_news = bool(urls)
        if self._login and not urls:
            yield from self._login.check()
        return urls

    def stand_in_for(self, url: str) -> str | None:
        """The URL to request in place of one that a review has returned, if that has idle arguments."""
        return self._arguments.stand_ins.get(url)

    def outcome_of_held(self, url: str) -> Resource | None:
        if self._traps.has_stopped(url):
            return Resource.because(Reason.TRAP, url, Kind.PAGE)
        return self._spellings.outcome_of_held(url) or self._arguments.outcome_of_held(url)

    def conclude(self, is_cut_off: bool) -> None:
        """Complete the lessons, and forget the pages that they came from."""
        self._arguments.conclude(is_cut_off)
        if not is_cut_off:
            self._traps.conclude()
        self.lessons.variants = dict(sorted(self.lessons.variants.items()))
        self._begin()
