"""Holding doubtful links back until the site has shown what they are worth."""

from collections.abc import Callable

from sitemapper.crawling.caution import Caution
from sitemapper.crawling.error_pages import ErrorPages
from sitemapper.crawling.health import HealthCheck
from sitemapper.crawling.parameters import ParameterScreen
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
    held for its spelling, until its folder is probed, as a step in a series, for its query parameters and,
    with credentials, for its family's first answer.
    """

    def __init__(self, plan: Plan, taken: set[str]) -> None:
        super().__init__()
        self._plan = plan
        self._taken = taken
        # It outlasts the crawl, as a user's own requests may.
        self._caution = Caution(plan) if plan.has_credentials else None
        self._begin()

    def _begin(self) -> None:
        # The URLs that were first mentioned in this round.
        self._new: set[str] = set()
        # Those that it has held, and with what doubt: only less doubt can change that before the review.
        self._held: dict[str, Doubt | None] = {}
        self._spellings = Spellings(self._plan.start, self._taken)
        self._error_pages = ErrorPages(self._plan, self.lessons)
        self._parameters = ParameterScreen(self._plan, self._taken, self._error_pages, self.leaves_alone)
        self._traps = Traps(self._taken, self.lessons)
        self._health = HealthCheck(self._plan.has_credentials, self.lessons)

    def note_new(self, url: str) -> None:
        self._new.add(url)

    def prepare(self, pending: PendingUrl) -> None:
        """Say how a URL whose turn has come is to be requested and read."""
        url = pending.url
        is_compared = self._error_pages.has_any or self._traps.is_watching(url) or self.link_stripped_to(url)
        pending.needs_fingerprint = bool(is_compared or self._caution or pending.is_start or pending.is_probe)
        pending.is_trial = bool(self._caution and self._caution.is_trial(pending.url))

    def observe(self, resource: Resource, pending: PendingUrl) -> None:
        """Learn from an outcome, and correct it if it is an error page."""
        if pending.kind is Kind.EXTERNAL:
            return
        if pending.is_sitemap:
            self._parameters.vouch_for(resource.notes.targets.pages)
            self._error_pages.listed.update(resource.notes.targets.pages)
            return
        if self._caution and pending.kind is Kind.PAGE:
            self._caution.observe(resource, pending.is_start)
        self._error_pages.observe(resource, pending)
        self._health.observe(resource, pending.is_start)
        if pending.kind is Kind.PAGE:
            self.has_news = True
            self._parameters.observe(resource, pending.is_start)
            self._traps.observe(resource)

    def doubts_on(self, page: Resource) -> Callable[[str], Doubt]:
        """What speaks against each of a page's links."""
        actions = set(page.notes.targets.actions)
        trap_doubt = self._traps.doubts_on(page, self._parameters.stripping.without_idle)
        return (lambda url: Doubt.ACTION if url in actions else trap_doubt(url)) if actions else trap_doubt

    def holds(self, pending: PendingUrl) -> bool:
        url = pending.url
        if self._held.get(url, ()) is pending.doubt:
            return True
        is_held = (
            self._spellings.holds(url)
            or self._error_pages.holds(url)
            or self._parameters.holds(url)
            or (pending.doubt is Doubt.STEP and self._traps.holds(url))
            or bool(self._caution and self._caution.holds(url))
        )
        if is_held:
            self.has_news, self._held[url] = True, pending.doubt
        return is_held

    def review(self) -> Probing[list[str]]:
        """End a round, and return the URLs to offer again. Those without parameters go first."""
        followed = {url for url in self._new if url in self._taken or url in self._held}
        new, self._new, self._held = self._new, set(), {}
        if self._caution:
            yield from self._caution.judge()
        useless = yield from self._parameters.judge(new)
        self._traps.judge(followed, useless)
        urls = (
            (yield from self._error_pages.release())
            or self._spellings.release()
            or (self._caution.release() if self._caution else [])
            or (yield from self._traps.release())
            or (yield from self._parameters.release())
        )
        self.has_news = bool(urls)
        return urls

    def last_review(self) -> Probing[None]:
        """Call when the site's pages and assets are all done."""
        yield from self._health.check()

    def leaves_alone(self, url: str) -> bool:
        return bool(self._caution and self._caution.leaves_alone(url))

    def link_stripped_to(self, url: str) -> str | None:
        """The link that a URL from a review stands for, if it was made by taking parameters off one."""
        return self._parameters.stripping.sources.get(url)

    def outcome_of_held(self, url: str) -> Resource | None:
        if self._traps.has_stopped(url):
            return Resource.because(Reason.TRAP, url, Kind.PAGE)
        return self._spellings.outcome_of_held(url) or self._parameters.outcome_of_held(url)

    def conclude(self, is_cut_off: bool) -> None:
        """Complete the lessons, and forget the pages that they came from."""
        self._parameters.conclude(self.lessons, is_cut_off)
        if not is_cut_off:
            self._traps.conclude()
        self.lessons.variants = dict(sorted(self.lessons.variants.items()))
        self.lessons.corrections = dict(sorted(self.lessons.corrections.items()))
        self.lessons.fallbacks.sort()
        self._begin()
