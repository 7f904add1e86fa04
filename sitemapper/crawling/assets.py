"""Which assets to request."""

from sitemapper.crawling.pending import MAX_GROWTH, PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.model.verdicts import Kind, Reason

# Style sheets import others, and canonical pages name others. No site needs a longer chain of them.
MAX_NESTING = 20
# A chain may branch too, so only this many assets are requested beyond the first few steps.
_MAX_DEEP_ASSETS = 500
_USUAL_NESTING = 4


class AssetLimits:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._deep = 0

    def admit(self, pending: PendingUrl) -> bool:
        if pending.kind is not Kind.ASSET or pending.passed_over:
            return False
        policy = self._plan.policy
        # The sitemap depends on a canonical page, whether or not assets are checked.
        is_needed = pending.is_canonical and pending.url in policy.scope
        if (policy.refuse if is_needed else policy.refuse_asset)(pending.url):
            return False
        is_deep = pending.nesting > _USUAL_NESTING
        self._deep += is_deep
        if (
            pending.growth > MAX_GROWTH
            or pending.nesting > MAX_NESTING
            or (is_deep and self._deep > _MAX_DEEP_ASSETS)
        ):
            pending.passed_over = Reason.TRAP
        return not pending.passed_over
