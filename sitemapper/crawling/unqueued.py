"""The URLs that the site has mentioned and the crawl has not queued, such as those outside its base path."""

from collections.abc import Container, Iterator
from itertools import filterfalse

import orjson

from sitemapper.crawling.pending import MADE_UP_NAME, Doubt, PendingUrl, Probing, ask_through_redirects
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.screening.base import Screening
from sitemapper.items import Resource
from sitemapper.model.urls import WEB, Scope, meant_url, origin_of, with_prefix
from sitemapper.model.verdicts import Kind, Reason, Verdict

# A URL with one of these doubts is never requested.
REFUSALS = {Doubt.ACTION: Reason.ACTION, Doubt.LOOP: Reason.TRAP}
_NO_URL = (Reason.INVALID_URL, Reason.UNDEFINED_REFERENCE, Reason.TEMPLATE, Reason.GENERATED)


class OutsideBasePath:
    """URLs on the site's host that lie outside its base path.

    Each waits until the site is done, and is then tried with the prefix that it may have lost.
    """

    def __init__(self, plan: Plan) -> None:
        self.waiting: dict[str, PendingUrl] = {}
        self._plan = plan
        self._base = plan.folder.url if plan.folder else plan.preview.public if plan.preview else ""
        has_path = self._base.startswith(WEB) and self._base != f"{origin_of(self._base)}/"
        self._host = Scope.around(self._base) if has_path and not plan.options.urls else None
        # Those that `check_external` would have requested by now.
        self._wanted: set[str] = set()

    def note(self, pending: PendingUrl) -> None:
        url, policy = pending.url, self._plan.policy
        if not self._host or url not in self._host or url in policy.scope:
            return
        path = url.removeprefix(origin_of(url)).partition("?")[0]
        is_a_home = path in ("/", "/index.html") or self._base == f"{origin_of(self._base)}{path}/"
        if not is_a_home and policy.refuse(url) in (None, Reason.EXTERNAL):
            self.waiting[url] = pending

    def holds(self, pending: PendingUrl) -> bool:
        if pending.url not in self.waiting or pending.hops or pending.is_sitemap:
            return False
        self._wanted.add(pending.url)
        return True

    def judge(self) -> Probing[list[PendingUrl]]:
        """Probe the waiting URLs with the prefix and set their reasons. Return those that need a request."""
        waiting, self.waiting, options = self.waiting, {}, self._plan.options
        prefixed_urls = {
            url: with_prefix(url, self._base)
            for url, pending in waiting.items()
            if pending.kind is not Kind.ASSET or options.check_assets
        }
        # A preview server may answer every URL with its home page.
        cannot_exist = [self._base + MADE_UP_NAME] if self._plan.preview else []
        chains = yield from ask_through_redirects([*prefixed_urls.values(), *cannot_exist])
        answers_all = any(_works(chains.get(url)) for url in cannot_exist)
        for url, prefixed in prefixed_urls.items():
            if _works(chains.get(prefixed)) and not answers_all:
                waiting[url].passed_over = Reason.MISSING_PREFIX
            elif not options.check_external:
                waiting[url].passed_over = Reason.OUTSIDE_BASE
        return [each for url, each in waiting.items() if url in self._wanted and not each.passed_over]


def _works(chain: list[Resource] | None) -> bool:
    return bool(chain and chain[-1].verdict is Verdict.OK)


class Unqueued(dict[str, PendingUrl]):
    """The unqueued URLs. Each gets its reason only at the end, since a later link may still queue it."""

    def __init__(self, plan: Plan, screening: Screening, taken: Container[str]) -> None:
        self.outside_base_path = OutsideBasePath(plan)
        self._plan = plan
        self._screening = screening
        self._taken = taken
        self._new_assets: list[PendingUrl] = []

    def add(self, url: str, kind: Kind, source: PendingUrl | None = None) -> PendingUrl:
        """Record a mention of a URL and return its entry. Its referrer is the page nearest to the start."""
        pending = self.get(url)
        growth = source.growth + 1 if source and len(url) > len(source.url) else 0
        nesting = source.nesting + 1 if source and source.kind is Kind.ASSET else 0
        if pending is None:
            pending = self[url] = PendingUrl(url, kind, growth, nesting=nesting)
            self._screening.note_new(url)
            self.outside_base_path.note(pending)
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
        is_internal = url in policy.scope or reason in _NO_URL
        detail = "its scheme is mistyped" if reason is Reason.INVALID_URL and meant_url(url) else ""
        return Resource.because(reason, url, pending.kind if is_internal else Kind.EXTERNAL, detail=detail)
