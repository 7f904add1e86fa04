"""The URLs that the site has mentioned and the crawl has not taken."""

from collections.abc import Container, Iterator
from itertools import filterfalse

import orjson

from sitemapper.crawling.pending import Doubt, PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.screening import Screening
from sitemapper.crawling.surroundings import Surroundings
from sitemapper.items import Resource
from sitemapper.model.schemes import meant_url
from sitemapper.model.verdicts import Kind, Reason

# A URL with one of these doubts is never requested.
REFUSALS = {Doubt.ACTION: Reason.ACTION, Doubt.LOOP: Reason.TRAP}


class Mentions(dict[str, PendingUrl]):
    """Each gets its reason only at the end, since a later link may still bring it in."""

    def __init__(self, plan: Plan, screening: Screening, taken: Container[str]) -> None:
        self.surroundings = Surroundings(plan)
        self._plan = plan
        self._screening = screening
        self._taken = taken
        self._new_assets: list[PendingUrl] = []

    def add(self, url: str, kind: Kind, source: PendingUrl | None = None) -> PendingUrl:
        """Of all the pages that mention a URL, the nearest to the start is its referrer."""
        pending = self.get(url)
        growth = source.growth + 1 if source and len(url) > len(source.url) else 0
        nesting = source.nesting + 1 if source and source.kind is Kind.ASSET else 0
        if pending is None:
            pending = self[url] = PendingUrl(url, kind, growth, nesting=nesting)
            self._screening.note_new(url)
            self.surroundings.note(pending)
            if kind is Kind.ASSET:
                self._new_assets.append(pending)
        elif kind is Kind.PAGE:
            pending.kind = kind
        if source:
            pending.growth = min(pending.growth, growth)
            if nesting < pending.nesting:
                pending.nesting = nesting
            if pending.referrer is None or source.depth + 1 < pending.depth:
                pending.referrer, pending.depth = source.url, source.depth + 1
        return pending

    def add_targets(self, resource: Resource, source: PendingUrl) -> None:
        targets, doubt_of = resource.notes.targets, self._screening.doubts_on(resource)
        for kind, urls in ((Kind.PAGE, targets.pages), (Kind.ASSET, targets.assets)):
            for url in filterfalse(self._taken.__contains__, urls):
                pending = self.add(url, kind, source)
                if kind is Kind.PAGE and pending.doubt is not Doubt.NONE:
                    pending.doubt = min(doubt_of(url), pending.doubt or Doubt.ACTION)
        self._note_how_to_read(resource)

    def _note_how_to_read(self, resource: Resource) -> None:
        targets, policy = resource.notes.targets, self._plan.policy
        for url in filter(self.__contains__, targets.assets) if targets.encoding != "utf-8" else ():
            self[url].encoding = targets.encoding
        if (canonical := self.get(resource.canonical or "")) and not canonical.is_canonical:
            canonical.is_canonical = True
            self._new_assets.append(canonical)
        for url, names in orjson.loads(resource.notes.fragments).items() if policy.check_external else ():
            if url in self and url not in policy.scope and any(names):
                self[url].needs_anchors = True

    def pop_new_assets(self) -> list[PendingUrl]:
        assets, self._new_assets = self._new_assets, []
        return assets

    def is_action(self, url: str) -> bool:
        """Whether every link to the URL is marked as doing something, or its family is left alone."""
        return (url in self and self[url].doubt is Doubt.ACTION) or self._screening.leaves_alone(url)

    def outcomes(self, is_cut_off: bool) -> Iterator[Resource]:
        return (self._skipped(pending, is_cut_off) for pending in self.values())

    def forget_all_but_actions(self) -> None:
        actions = {url: self[url] for url in filter(self.is_action, self)}
        self.clear()
        self.update(actions)

    def _skipped(self, pending: PendingUrl, is_cut_off: bool) -> Resource:
        url, policy = pending.url, self._plan.policy
        reason = pending.passed_over or (
            policy.refuse_link(url) if pending.kind is Kind.PAGE else policy.refuse_asset(url)
        )
        if not reason and self.is_action(url):
            reason = Reason.ACTION
        if not reason and (held := self._screening.outcome_of_held(url)):
            # At the page limit, the crawl stops before it can tell what a link is worth.
            is_untried = is_cut_off and not held.redirect_to
            return Resource.because(Reason.MAX_PAGES, url, Kind.PAGE) if is_untried else held
        reason = reason or REFUSALS.get(pending.doubt or Doubt.NONE, Reason.RULES)
        is_internal = url in policy.scope or reason is Reason.INVALID_URL
        detail = "its scheme is mistyped" if reason is Reason.INVALID_URL and meant_url(url) else ""
        return Resource.because(reason, url, pending.kind if is_internal else Kind.EXTERNAL, detail=detail)
