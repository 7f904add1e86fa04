"""Which URL to request next, and which never."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from inspect import GEN_CREATED, getgeneratorstate

from sitemapper.crawling.pending import MAX_GROWTH, PendingUrl, Probe, Probing
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.queues import AssetLimits, RequestQueue
from sitemapper.crawling.revisits import revisit
from sitemapper.crawling.screening.base import Screening
from sitemapper.crawling.sitemaps import SitemapFinder
from sitemapper.crawling.unqueued import REFUSALS, Unqueued
from sitemapper.items import Resource
from sitemapper.model.parameters import has_parameters, path_of
from sitemapper.model.policy import matches
from sitemapper.model.urls import MAX_HOPS, is_web_url
from sitemapper.model.verdicts import Kind, Reason, Verdict


class Frontier:
    """Gives every URL that the site mentions exactly one outcome, whatever order answers come in.

    A URL is *mentioned* by a page, *taken* once it is queued, and *active* while Scrapy has it. Pages go
    before assets, because a URL used both ways is a page; with `max_depth` they go one click at a time.
    """

    def __init__(self, plan: Plan, more_starts: Iterable[str] = ()) -> None:
        self.taken: set[str] = set()
        self.queue = RequestQueue(plan)
        self.active = self.queue.active
        self.screening = _screening_for(plan, self.taken)
        self.unqueued = Unqueued(plan, self.screening, self.taken)
        # Whether `leftovers` has begun, and whether it has yielded its last item.
        self.is_spent = self.is_whole = False
        self._plan = plan
        self._more_starts = more_starts
        self._sitemaps = SitemapFinder(plan, self.taken)
        self._assets = AssetLimits(plan)
        # External URLs wait until all pages are read, as any page may name one of their anchors.
        self._external: dict[str, PendingUrl] = {}
        self._next_click: dict[str, PendingUrl] = {}
        # By target, a temporary redirect that waits with it, as the target may set a cookie and lead back.
        self._held_hops: dict[str, Resource] = {}
        self._review: Probing[list[str]] | None = None
        self._probed: dict[str, Resource] = {}
        self._depth = 0
        self._has_last_review = False

    def __len__(self) -> int:
        """How many URLs are queued or being fetched."""
        return len(self.queue)

    @property
    def starts_at_sitemap(self) -> bool:
        return self._sitemaps.start is not None

    def open(self) -> None:
        """Queue the start: a site's first page, a list, or all the files of a folder."""
        if listing := self._plan.list_file:
            # Its numbers count, though only the list's URLs are requested.
            self._plan.visited_urls()
            self._take(PendingUrl(listing.url, listing.kind, outcome=listing))
            return
        if not self._plan.selection:
            self._take(PendingUrl(self._plan.start, Kind.PAGE, is_start=True))
            return
        for rules in self._plan.rule_files:
            self._take(PendingUrl(rules.url, rules.kind, outcome=rules))
        for url in self._plan.selection.seeds:
            pending = self.unqueued.add(url, Kind.PAGE)
            reason = self._plan.policy.refuse_link(url)
            # A whole folder's map needs its root. Any other start is just one of the files.
            if not reason or (
                url == self._plan.start and (self._plan.chosen is None or reason is not Reason.DENY)
            ):
                self._take(pending)
        self._take_all(self._sitemaps.first())
        self._follow_visited()

    def follow(self, urls: Iterable[str]) -> None:
        """Queue the targets of page links."""
        options = self._plan.options
        # Sitemaps are found first, or one that a page links to would be taken for a page.
        waits = options.max_depth is not None or (options.read_sitemaps and not self._depth)
        for url in urls:
            if url in self.taken:
                continue
            pending = self.unqueued.add(url, Kind.PAGE)
            if pending.doubt in REFUSALS:
                continue
            if pending.needs_anchors:
                self._take(pending)
            elif url not in self._plan.policy.scope:
                self._external[url] = pending
            elif pending.growth > MAX_GROWTH:
                pending.passed_over = Reason.TRAP
            elif waits:
                self._next_click[url] = pending
            elif not self.screening.holds(pending):
                self._take(pending)

    def follow_starts(self, urls: Iterable[str]) -> None:
        """Queue further starts, and warn of those on other sites. Call once the first has set the scope."""
        policy, warnings = self._plan.policy, self._plan.warnings
        for url in urls:
            if url in policy.scope:
                self.follow([] if policy.refuse(url) else [url])
            elif (warning := f"the start {url} is on another site, and is not in the map") not in warnings:
                warnings.append(warning)

    def settle(self, resource: Resource) -> list[Resource]:
        """Take note of what an active URL led to, and return the items that are now final."""
        pending = self.active[resource.url]
        pending.outcome, pending.is_settled = resource, True
        if pending.is_probe:
            self._probed[resource.url] = resource
            return []
        if pending.retry:
            self.queue.refund_page_request(pending)
            return []
        if pending.is_start and (home := self._sitemaps.home_in_place_of(resource)):
            self.taken.add(home.url)
            pending.retry = home
            return list(pending.hops)
        if pending.is_start and is_web_url(resource.redirect_to or "") and not self._sitemaps.start:
            self._plan.move_to(resource.redirect_to or "")
        resource.notes.needed_cookie = pending.has_cookie
        self.screening.observe(resource, pending)
        self.unqueued.add_targets(resource, pending)
        if resource is self._plan.list_file:
            self._take_listed(resource.notes.targets.pages)
        if pending.is_sitemap:
            self._take_all(self._sitemaps.named_by(pending, resource))
            listed = resource.notes.targets.pages
            self._plan.actions.vouch_for(listed)
            self.follow(url for url in listed if not self._plan.policy.refuse_link(url))
        if resource.verdict is Verdict.SKIPPED:
            self.queue.refund_page_request(pending)
        chain = (*pending.hops, resource)
        items = self._hop(pending, chain, resource.redirect_to) if resource.redirect_to else list(chain)
        if pending.is_start and items and (resource.verdict is Verdict.OK or self._sitemaps.start):
            self._take_all(self._sitemaps.first())
            self.follow_starts(self._more_starts)
            self._follow_visited()
        return items

    def finish(self, url: str) -> None:
        """Mark a settled URL as no longer active. Call once its links have been followed."""
        self.queue.finish(url)

    def release(self) -> list[PendingUrl]:
        """Return the URLs that may be requested now."""
        released = self.queue.release(self._open_next_stage)
        for pending in released:
            self.screening.prepare(pending)
        return released

    def leftovers(self) -> Iterator[Resource]:
        """Yield an outcome for each URL that was mentioned and never requested. Call when none is active."""
        if self.is_spent:
            return
        self.is_spent = True
        yield from self._held_hops.values()
        for pending in self.queue.over_limit:
            yield from pending.hops
            yield Resource.because(Reason.MAX_PAGES, pending.url, pending.kind)
        yield from self.unqueued.outcomes(is_cut_off=bool(self.queue.over_limit))
        # The map is drawn next, and can use the memory.
        self.screening.conclude(is_cut_off=bool(self.queue.over_limit))
        self.taken.clear()
        self.unqueued.forget_all_but_actions()
        self.queue.over_limit.clear()
        self.is_whole = True

    def _take(self, pending: PendingUrl) -> None:
        if self.unqueued.outside_base_path.holds(pending):
            return
        self.taken.add(pending.url)
        self.unqueued.pop(pending.url, None)
        if pending.url in self._held_hops and not pending.hops:
            pending.hops = (self._held_hops.pop(pending.url),)
        if pending.url not in self._plan.policy.scope and not pending.is_sitemap:
            pending.is_external_asset |= pending.kind is Kind.ASSET
            pending.kind = Kind.EXTERNAL
        self.queue.push(pending)

    def _take_listed(self, urls: list[str]) -> None:
        """Queue the URLs of a list file. The user named each, so it waits only to learn the error page."""
        policy = self._plan.policy
        for url in urls:
            is_held = url in policy.scope and self.screening.awaits_error_page(url)
            if policy.refuse(url) in (None, Reason.EXTERNAL) and not (is_held or url in self.taken):
                self._take(self.unqueued[url])

    def _follow_visited(self) -> None:
        """Follow the table of visits as if it were a page. Call once the start has settled the scope."""
        if listing := self._plan.visited_urls():
            self._take(pending := PendingUrl(listing.url, listing.kind, outcome=listing))
            self.unqueued.add_targets(listing, pending)
            self.follow(url for url in listing.notes.targets.pages if not self._plan.policy.refuse_link(url))

    def _take_all(self, urls: Iterable[PendingUrl]) -> None:
        for pending in urls:
            self._take(pending)

    def _hop(self, source: PendingUrl, chain: tuple[Resource, ...], url: str) -> list[Resource]:
        """Follow a redirect. Return the chain's items if it ends here, and otherwise none."""
        returns_to = next((hop for hop in chain if hop.url == url), None)
        onward = replace(source, url=url, hops=chain, outcome=None, is_settled=False)
        if returns_to and not source.has_cookie and any(hop.notes.sets_cookie for hop in chain):
            hops = tuple(hop for hop in chain if hop is not returns_to)
            source.retry = replace(onward, kind=returns_to.kind, hops=hops, has_cookie=True)
            return []
        if url in self.taken:
            return list(chain)
        policy, known = self._plan.policy, self.unqueued.get(url)
        is_sitemap = source.is_sitemap and self._plan.is_on_host(url)
        reason = None if is_sitemap else policy.refuse_redirect(url, source.is_start)
        if len(chain) > MAX_HOPS:
            reason = Reason.TOO_MANY_REDIRECTS
        if reason:
            self.unqueued.add(url, Kind.PAGE if source.kind is Kind.PAGE else Kind.ASSET).passed_over = reason
        elif source.kind is Kind.EXTERNAL and url in policy.scope:
            # Back on the site: it waits among the assets, in case a link makes it a page.
            self.unqueued.add(url, Kind.ASSET)
        elif self.unqueued.is_action(url):
            return list(chain)
        elif self._holds_hop(source, chain, url):
            if chain[0].reason is Reason.TEMPORARY and url not in self._held_hops:
                self._held_hops[url] = chain[0]
                return []
        else:
            kind = Kind.PAGE if known and known.kind is Kind.PAGE else source.kind
            self.unqueued.add(url, kind)
            # Any link that is still to come may name an anchor behind this redirect.
            onward.needs_anchors |= source.kind is Kind.PAGE or bool(known and known.needs_anchors)
            onward.kind, onward.is_sitemap = kind, is_sitemap
            self._take(onward)
            return []
        return list(chain)

    def _holds_hop(self, source: PendingUrl, chain: tuple[Resource, ...], url: str) -> bool:
        """Whether screening holds back the target of a redirect.

        A plain link that redirects to another path with query parameters is screened like a link to that.
        """
        is_plain_link = source.kind is Kind.PAGE and len(chain) == 1 and not has_parameters(source.url)
        if not is_plain_link or self._plan.list_file or source.is_start or chain[0].notes.sets_cookie:
            return False
        leads_elsewhere = (
            has_parameters(url) and path_of(url) != source.url and url in self._plan.policy.scope
        )
        return leads_elsewhere and self.screening.holds(self.unqueued.add(url, Kind.PAGE))

    def _open_next_stage(self) -> None:
        """Queue the first of these that has any URL: what screening lets through, the next click, assets."""
        while self.queue.is_site_idle and (self._review or self.screening.has_news or self._next_click):
            if self._review or self.screening.has_news:
                self._continue_review()
            else:
                self._go_one_click_deeper()
        if not (self.queue.has_internal or self._review or self.screening.has_news or self._next_click):
            external, self._external = self._external, {}
            self._take_all(pending for pending in external.values() if pending.url not in self.taken)
            for pending in self.unqueued.pop_new_assets():
                if pending.url not in self.taken and self._assets.admit(pending):
                    self._take(pending)
            if self.queue.is_site_idle and self.unqueued.outside_base_path.waiting:
                self._review = self._review_outside_base_path()
                self._open_next_stage()
            elif self.queue.is_site_idle and not self._has_last_review:
                self._has_last_review, self._review = True, self._last_review()
                self._open_next_stage()

    def _last_review(self) -> Probing[list[str]]:
        yield from self.screening.last_review()
        plan, conclusions = self._plan, self.screening.conclusions
        yield from self._sitemaps.read_robots(conclusions)
        yield from self._sitemaps.find_unlinked(self._is_known, conclusions)
        if plan.chosen is None:
            conclusions.revisits = yield from revisit(plan.former_pages(), self._is_known, self.screening)
        return []

    def _is_known(self, url: str) -> bool:
        return url in self.taken or url in self.unqueued

    def _review_outside_base_path(self) -> Probing[list[str]]:
        unsettled = yield from self.unqueued.outside_base_path.judge()
        self._take_all(pending for pending in unsettled if pending.url not in self.taken)
        return []

    def _continue_review(self) -> None:
        outcomes, self._probed = self._probed, {}
        try:
            self._review = self._review or self.screening.review()
            is_new = getgeneratorstate(self._review) == GEN_CREATED
            probes = next(self._review) if is_new else self._review.send(outcomes)
        except StopIteration as ended:
            self._review = None
            if self._plan.list_file:
                self._take_listed(ended.value)
            else:
                for url in ended.value:
                    self._admit(url)
            return
        for url, is_anonymous, is_sitemap in filter(self._may_probe, probes):
            pending = PendingUrl(
                url, Kind.ASSET if is_sitemap else Kind.PAGE, is_probe=True, is_sitemap=is_sitemap
            )
            pending.is_anonymous, pending.is_repeat = is_anonymous, is_anonymous or url in self.taken
            self.queue.push(pending)

    def _admit(self, url: str) -> None:
        if url in self.taken:
            return
        pending = self.unqueued.get(url)
        if source := self.screening.link_stripped_to(url):
            link, is_new = self.unqueued.get(source) or PendingUrl(source, Kind.PAGE), pending is None
            pending = self.unqueued.add(url, Kind.PAGE)
            pending.growth = link.growth if is_new else min(pending.growth, link.growth)
            if pending.referrer is None:
                pending.referrer, pending.depth = link.referrer, link.depth
            pending.passed_over = self._plan.policy.refuse(url)
            if pending.doubt is None:
                pending.doubt = link.doubt
        if pending and not (
            pending.passed_over or pending.doubt in REFUSALS or self.screening.holds(pending)
        ):
            self._take(pending)

    def _may_probe(self, probe: Probe) -> bool:
        policy, url = self._plan.policy, probe.url
        # Without credentials, a page of the administration can do no harm.
        if self.queue.over_limit or (self.unqueued.is_action(url) and not probe.is_anonymous):
            return False
        if probe.is_sitemap:
            return self._plan.is_on_host(url) and not matches(url, policy.deny)
        if url not in policy.scope and url in self._plan.first_scope:
            # The start redirects to another host, and this is an address that the site has left.
            return not replace(policy, scope=self._plan.first_scope).refuse_link(url)
        return url == self._plan.landing or (url in policy.scope and not policy.refuse_link(url))

    def _go_one_click_deeper(self) -> None:
        clicked, self._next_click = self._next_click, {}
        self._depth += 1
        max_depth = self._plan.options.max_depth
        for pending in clicked.values():
            if max_depth is not None and self._depth > max_depth:
                pending.passed_over = Reason.MAX_DEPTH
            elif pending.url not in self.taken and not self.screening.holds(pending):
                self._take(pending)


def _screening_for(plan: Plan, taken: set[str]) -> Screening:
    # Files are what they are, unless their scripts make pages of routes and query parameters.
    if plan.folder and not plan.options.render:
        return Screening()
    # Imported late, as importing this takes longer than checking a small folder.
    from sitemapper.crawling.screening.web import WebScreening

    return WebScreening(plan, taken)
