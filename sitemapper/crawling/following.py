"""Which of a page's links to offer to the frontier."""

from collections.abc import Container
from functools import lru_cache
from itertools import filterfalse

from sitemapper.crawling.plan import Plan
from sitemapper.items import Resource
from sitemapper.model.urls import cut_arguments

_VERDICTS_KEPT = 20_000


class LinkFilter:
    def __init__(self, plan: Plan, known: Container[str]) -> None:
        self._plan = plan
        self._known = known
        # A link that is refused or held back comes up again on page after page.
        self._is_followable = lru_cache(_VERDICTS_KEPT)(lambda url: not plan.policy.refuse_link(url))

    def new_targets(self, resource: Resource) -> list[str]:
        targets, policy = resource.notes.targets, self._plan.policy
        # A refresh is followed as a redirect, within the limit for those.
        urls = [
            url for url in filterfalse(self._known.__contains__, targets.pages) if url != resource.redirect_to
        ]
        # `allow` has already seen these whole.
        cut = set(map(cut_arguments, targets.uncut))
        return [url for url in urls if (not policy.refuse(url) if url in cut else self._is_followable(url))]
