"""Which URL to request next, and which never."""

from collections import deque
from collections.abc import Iterable, Iterator

from sitemapper.crawling.pending import HostQueues, PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.items import Resource
from sitemapper.urls import MAX_HOPS, is_web_url
from sitemapper.verdicts import Kind, Reason, Verdict

MAX_GROWTH = 32
# As many as one index may name.
MAX_SITEMAPS = 50_000
# Requests handed to Scrapy for each connection: enough to keep it busy while answers are being read.
_REQUESTS_PER_CONNECTION = 4


class Frontier:
    """Gives every URL that the site mentions exactly one outcome, whatever order answers come in.

    A URL is *mentioned* by a page, *taken* once it is queued, and *active* while Scrapy has it. Those never
    taken get their reason at the end, since a later link may still bring them in. Pages go before assets,
    because a URL used both ways is a page; with `max_depth` they go one click at a time. Only a few
    requests exist at once: a million waiting URLs cost far less than a million Request objects.
    """

    def __init__(self, plan: Plan) -> None:
        self.taken: set[str] = set()
        self.active: dict[str, PendingUrl] = {}
        self.is_spent = False
        # Active URLs that other workers are fetching, and that take no room here.
        self.lent = 0
        self._plan = plan
        self._mentioned: dict[str, PendingUrl] = {}
        self._queue: deque[PendingUrl] = deque()
        self._next_click: dict[str, PendingUrl] = {}
        self._assets: list[PendingUrl] = []
        self._sitemaps: set[str] = set()
        self._over_limit: deque[PendingUrl] = deque()
        self._external = HostQueues(per_host=4, in_all=64)
        self._room = plan.options.connections * _REQUESTS_PER_CONNECTION
        self._depth = self._active_pages = self._page_requests = self._finished = 0

    def __len__(self) -> int:
        """How many URLs are queued or being fetched."""
        return len(self.taken) - self._finished - len(self._over_limit)

    def open(self) -> None:
        """Queue the start: a site's first page, or all the files of a folder."""
        if not self._plan.folder:
            self._take(PendingUrl(self._plan.start, Kind.PAGE, is_start=True))
            return
        for url in self._plan.seeds:
            lead = self._mention(url, Kind.PAGE)
            if url == self._plan.start or not self._plan.policy.refuse_link(url):
                self._take(lead)
        self._look_for_sitemaps()

    def follow(self, urls: Iterable[str]) -> None:
        """Queue the targets of page links."""
        options = self._plan.options
        # Sitemaps are found first, or one that a page links to would be taken for a page.
        waits = options.max_depth is not None or (options.read_sitemaps and not self._depth)
        for url in urls:
            if url in self.taken:
                continue
            lead = self._mention(url, Kind.PAGE)
            if url not in self._plan.policy.scope:
                self._take(lead)
            elif lead.growth > MAX_GROWTH:
                lead.passed_over = Reason.TRAP
            elif waits:
                self._next_click[url] = lead
            else:
                self._take(lead)

    def settle(self, resource: Resource) -> list[Resource]:
        """Take note of what an active URL led to, and return the items that are now final."""
        lead = self.active[resource.url]
        if lead.is_start and resource.redirect_to and is_web_url(resource.redirect_to):
            self._plan.move_to(resource.redirect_to)
        resource.notes.needed_cookie = lead.has_cookie
        targets = resource.notes.targets
        for kind, urls in ((Kind.PAGE, targets.pages), (Kind.ASSET, targets.assets)):
            for url in urls:
                if url not in self.taken:
                    self._mention(url, kind, lead.growth + 1 if len(url) > len(lead.url) else 0)
        if lead.is_sitemap:
            self._read_sitemaps(targets.sitemaps or self._usual_sitemap(lead, resource))
            self.follow(url for url in targets.pages if not self._plan.policy.refuse_link(url))
        if resource.verdict is Verdict.SKIPPED and lead.kind is Kind.PAGE:
            self._refund_page_request()
        if lead.is_start and resource.verdict is Verdict.OK:
            self._look_for_sitemaps()
        chain = (*lead.hops, resource)
        return self._hop(lead, chain, resource.redirect_to) if resource.redirect_to else list(chain)

    def finish(self, url: str) -> None:
        """Call once the links of a settled URL have been followed."""
        lead = self.active.pop(url)
        self._finished += 1
        if lead.kind is Kind.EXTERNAL:
            self._external.finish(lead)
        else:
            self._room += 1
            self._active_pages -= lead.finds_pages
        if lead.retry:
            self._finished -= 1
            self._enqueue(lead.retry)

    def release(self) -> list[PendingUrl]:
        """The leads that may be requested now."""
        leads = []
        while self._room + self.lent > 0 and (lead := self._next_internal()):
            self._room -= 1
            self._active_pages += lead.finds_pages
            leads.append(lead)
        while lead := self._external.pop():
            leads.append(lead)
        self.active.update((lead.url, lead) for lead in leads)
        return leads

    def leftovers(self) -> Iterator[Resource]:
        """The outcome of everything that was mentioned and never requested. Call when nothing is active."""
        if self.is_spent:
            return
        self.is_spent = True
        policy = self._plan.policy
        for lead in self._over_limit:
            yield from lead.hops
            yield Resource.because(Reason.MAX_PAGES, lead.url, lead.kind)
        for url, lead in self._mentioned.items():
            refusal = policy.refuse_link(url) if lead.kind is Kind.PAGE else policy.refuse_asset(url)
            reason = lead.passed_over or refusal or Reason.RULES
            internal = url in policy.scope or reason is Reason.INVALID_URL
            yield Resource.because(reason, url, lead.kind if internal else Kind.EXTERNAL)
        # The map is drawn next, and can use the memory.
        self.taken.clear()
        self._mentioned.clear()
        self._over_limit.clear()
        self._finished = 0

    def _look_for_sitemaps(self) -> None:
        if self._plan.options.read_sitemaps:
            self._read_sitemaps([f"{self._plan.root}robots.txt"])

    def _usual_sitemap(self, lead: PendingUrl, resource: Resource) -> list[str]:
        began_at = lead.hops[0].url if lead.hops else lead.url
        names_none = began_at.endswith("/robots.txt") and not resource.redirect_to
        return [f"{self._plan.root}sitemap.xml"] if names_none else []

    def _read_sitemaps(self, urls: list[str]) -> None:
        """They serve the whole host, so a narrower scope does not exclude them; other hosts' are not read."""
        for url in urls:
            if url not in self.taken and self._plan.is_on_host(url) and len(self._sitemaps) < MAX_SITEMAPS:
                self._sitemaps.add(url)
                self._take(PendingUrl(url, Kind.ASSET, is_sitemap=True))

    def _mention(self, url: str, kind: Kind, growth: int | None = None) -> PendingUrl:
        lead = self._mentioned.get(url)
        if lead is None:
            lead = self._mentioned[url] = PendingUrl(url, kind, growth or 0)
            if kind is Kind.ASSET:
                self._assets.append(lead)
        elif kind is Kind.PAGE:
            lead.kind = kind
        if growth is not None:
            lead.growth = min(lead.growth, growth)
        return lead

    def _take(self, lead: PendingUrl) -> None:
        self.taken.add(lead.url)
        self._mentioned.pop(lead.url, None)
        if lead.url not in self._plan.policy.scope and not lead.is_sitemap:
            lead.kind = Kind.EXTERNAL
        self._enqueue(lead)

    def _enqueue(self, lead: PendingUrl) -> None:
        if lead.kind is Kind.EXTERNAL:
            self._external.push(lead)
        elif lead.hops:
            self._queue.appendleft(lead)
        else:
            self._queue.append(lead)

    def _hop(self, lead: PendingUrl, chain: tuple[Resource, ...], url: str) -> list[Resource]:
        """Follow a redirect. Its items are final if the chain ends here."""
        returns_to = next((hop for hop in chain if hop.url == url), None)
        if returns_to and not lead.has_cookie and any(hop.notes.sets_cookie for hop in chain):
            others = tuple(hop for hop in chain if hop is not returns_to)
            lead.retry = PendingUrl(
                url,
                returns_to.kind,
                hops=others,
                is_start=lead.is_start,
                has_cookie=True,
                is_sitemap=lead.is_sitemap,
            )
            return []
        if url in self.taken:
            return list(chain)
        policy = self._plan.policy
        is_sitemap = lead.is_sitemap and self._plan.is_on_host(url)
        reason = None if is_sitemap else policy.refuse(url, is_start=lead.is_start)
        if len(chain) > MAX_HOPS:
            reason = Reason.TOO_MANY_REDIRECTS
        if reason:
            self._mention(url, Kind.PAGE if lead.kind is Kind.PAGE else Kind.ASSET).passed_over = reason
        elif lead.kind is Kind.EXTERNAL and url in policy.scope:
            # Back on the site: it waits among the assets, in case a link makes it a page.
            self._mention(url, Kind.ASSET)
        else:
            known = self._mentioned.get(url)
            kind = Kind.PAGE if known and known.kind is Kind.PAGE else lead.kind
            self._take(PendingUrl(url, kind, lead.growth, chain, lead.is_start, lead.has_cookie, is_sitemap))
            return []
        return list(chain)

    def _next_internal(self) -> PendingUrl | None:
        while self._queue or (not self._active_pages and self._open_next_stage()):
            lead = self._queue.popleft()
            if lead.kind is not Kind.PAGE:
                return lead
            if self._page_requests < self._plan.max_pages or lead.is_start:
                self._page_requests += 1
                return lead
            self._over_limit.append(lead)
        return None

    def _open_next_stage(self) -> bool:
        clicked, self._next_click = self._next_click, {}
        self._depth += 1
        max_depth = self._plan.options.max_depth
        for lead in clicked.values():
            if max_depth is not None and self._depth > max_depth:
                lead.passed_over = Reason.MAX_DEPTH
            elif lead.url not in self.taken:
                self._take(lead)
        if not self._queue:
            assets, self._assets = self._assets, []
            for lead in assets:
                self._consider_asset(lead)
        return bool(self._queue)

    def _consider_asset(self, lead: PendingUrl) -> None:
        if lead.kind is not Kind.ASSET or lead.url in self.taken or lead.passed_over:
            return
        if lead.growth > MAX_GROWTH:
            lead.passed_over = Reason.TRAP
        elif not self._plan.policy.refuse_asset(lead.url):
            self._take(lead)

    def _refund_page_request(self) -> None:
        """A page that robots.txt forbids was never requested."""
        self._page_requests -= 1
        if self._over_limit:
            self._queue.append(self._over_limit.popleft())
