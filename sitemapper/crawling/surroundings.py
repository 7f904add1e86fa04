"""Links that stay on a site's host and leave the path of its base URL."""

from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.probes import MADE_UP_NAME, Probing, ask_through_redirects
from sitemapper.items import Resource
from sitemapper.model.urls import WEB, Scope, origin_of, with_prefix
from sitemapper.model.verdicts import Kind, Reason, Verdict


class Surroundings:
    """Each waits until the site is done, and is then tried with the prefix that it may have lost."""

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
        """Give each its reason, and return those that only a request can settle."""
        waiting, self.waiting, options = self.waiting, {}, self._plan.options
        mended = {
            url: with_prefix(url, self._base)
            for url, pending in waiting.items()
            if pending.kind is not Kind.ASSET or options.check_assets
        }
        # A preview server may answer every address with its home page.
        made_up = [self._base + MADE_UP_NAME] if self._plan.preview else []
        chains = yield from ask_through_redirects([*mended.values(), *made_up])
        answers_all = any(_works(chains.get(url)) for url in made_up)
        for url, prefixed in mended.items():
            if _works(chains.get(prefixed)) and not answers_all:
                waiting[url].passed_over = Reason.MISSING_PREFIX
            elif not options.check_external:
                waiting[url].passed_over = Reason.OUTSIDE_BASE
        return [each for url, each in waiting.items() if url in self._wanted and not each.passed_over]


def _works(chain: list[Resource] | None) -> bool:
    return bool(chain and chain[-1].verdict is Verdict.OK)
