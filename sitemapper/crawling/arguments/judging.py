"""Learning what a group's arguments do from the URLs of it that were fetched."""

from collections import Counter
from collections.abc import Container

from sitemapper.crawling.arguments.bases import BaseComparer
from sitemapper.crawling.arguments.groups import Group, Groups
from sitemapper.crawling.arguments.pages import FetchedPages, Page
from sitemapper.crawling.probes import Probing
from sitemapper.model.lessons import Effect, Variant
from sitemapper.model.queries import names_of, path_of
from sitemapper.model.verdicts import Reason, Verdict


class GroupJudge:
    def __init__(
        self, pages: FetchedPages, groups: Groups, comparer: BaseComparer, variants: dict[str, Variant]
    ) -> None:
        self._pages = pages
        self._groups = groups
        self._comparer = comparer
        self._variants = variants

    def judge(self, group: Group, pages: list[Page], new: Container[str]) -> Probing[dict[str, Variant]]:
        """Count hits and misses, and return the variants. *new* has the URLs that the round has found."""
        may_ask, variants = not group.is_cleared, {}
        addresses = [*group.held.values(), *(self._pages.address_of(page.url) for page in pages)]
        uses = Counter(part for address in addresses for part in address.parts)
        for page in pages:
            address = self._pages.address_of(page.url)
            if page.verdict not in (Verdict.OK, Verdict.REDIRECT) and page.reason is not Reason.ACCESS_DENIED:
                group.note_failure(address)
                continue
            variant = None
            if page.verdict is Verdict.OK:
                variant = yield from self._comparer.variant_of(page, may_ask)
                # A hidden profile has a value of its own; `?action=history` follows many paths.
                if not variant and page.noindex and any(uses[part] > 1 for part in address.parts):
                    variant = Variant(Effect.VIEWS)
            if variant:
                variants[page.url] = variant
            is_page = page.verdict is Verdict.OK and not variant
            group.chooses_pages |= is_page
            if is_page or self._leads_to_pages(page, group, new):
                group.note_hit(address)
            else:
                group.note_miss(address, self._idle_names(page, variant))
        # `?id=1` may be what the path alone shows, and is a page all the same if the other values are.
        return {
            url: variant
            for url, variant in variants.items()
            if not (group.chooses_pages and variant.page and not self._pages.is_taken(variant.page))
        }

    def _leads_to_pages(self, page: Page, group: Group, new: Container[str]) -> bool:
        if page.redirect_to and (target := path_of(page.redirect_to)) != path_of(page.url):
            # Short links lead to many places, and links for members only to the login.
            earlier, group.redirects_to = group.redirects_to, target
            if earlier not in (None, target):
                return True
        links = [page.redirect_to] if page.redirect_to else page.links
        return any(url in new and self._is_page(url, page) for url in links)

    def _is_page(self, url: str, found_on: Page) -> bool:
        if self._pages.is_taken(url):
            # Each further page of a view would otherwise vouch for the last.
            is_sibling = self._groups.of(url) is self._groups.of(found_on.url)
            return self._pages.is_indexable(url) and url not in self._variants and not is_sibling
        return self._groups.holds(url) and self._groups.of(url).chooses_pages

    def _idle_names(self, page: Page, variant: Variant | None) -> frozenset[str]:
        same = variant.page if variant and variant.effect is Effect.NOTHING else page.redirect_to
        if not same:
            return frozenset()
        ours, theirs = (self._pages.address_of(url) for url in (page.url, same))
        is_shorter = ours.stem == theirs.stem and theirs.parts <= ours.parts
        return names_of(page.url) - names_of(same) if is_shorter else frozenset()
