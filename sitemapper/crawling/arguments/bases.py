"""Deciding what a fetched URL with arguments is."""

import re

from sitemapper.crawling.arguments.likeness import Likeness, compare, lists_only
from sitemapper.crawling.arguments.listings import Listings
from sitemapper.crawling.arguments.pages import FetchedPages, Page
from sitemapper.crawling.probes import Probing, ask
from sitemapper.model.lessons import Effect, Variant
from sitemapper.model.queries import arguments_of, is_token, without_names
from sitemapper.model.verdicts import Verdict

# A URL with more arguments is not asked for without each of them.
_MAX_CONTROLS = 6
_FORMAT = re.compile(r"[A-Za-z_]+\d?")


class BaseComparer:
    """Compares a page with its *bases*: the same URL with fewer arguments.

    A base that no link has led to is asked for as a *control*.
    """

    def __init__(self, pages: FetchedPages, listings: Listings) -> None:
        self._pages = pages
        self._listings = listings
        self._controls: dict[str, Page | None] = {}

    def variant_of(self, page: Page, may_ask: bool) -> Probing[Variant | None]:
        """None for a page of its own."""
        address = self._pages.address_of(page.url)
        bases = self._pages.bases_of(page.url)
        if not page.is_html:
            return self._variant_of_file(page, bases)
        has_stem = any(base.url == address.stem for base in bases)
        if not has_stem and self._pages.works(address.stem):
            bases += filter(None, [(yield from self._control(address.stem))])
        likenesses = [(compare(page, base, self._listings.phrases_after(base.url)), base) for base in bases]
        same = [base for likeness, base in likenesses if likeness is Likeness.SAME]
        if (
            may_ask
            and not same
            and not (page.noindex and not page.canonical)
            and not _vouches_for_itself(page)
        ):
            same += filter(None, [(yield from self._shortest_twin(page))])
        if same:
            return Variant(Effect.NOTHING, same[-1].url)
        if page.canonical and page.canonical != page.url and self._pages.works(page.canonical):
            named = self._pages.get(page.canonical)
            # Two pages that name each other are one page, and not two views.
            return None if named and named.canonical == page.url else Variant(Effect.VIEWS, page.canonical)
        for likeness, base in likenesses:
            if likeness is Likeness.VIEW:
                return Variant(Effect.VIEWS, base.url)
        if len(address.parts) > 1 and self._combines_filters(page, bases):
            return Variant(Effect.VIEWS, bases[-1].url)
        if page.noindex and (len(address.parts) > 1 or any(base.title == page.title for base in bases)):
            return Variant(Effect.VIEWS)
        return None

    def _variant_of_file(self, page: Page, bases: list[Page]) -> Variant | None:
        """`?format=csv` is another form of a page, and `?file=3` is a download."""
        address = self._pages.address_of(page.url)
        base = bases[0].url if bases else address.stem
        extra = address.parts - self._pages.address_of(base).parts
        is_form = self._pages.works(base) and any(_FORMAT.fullmatch(value) for _, value in extra)
        return Variant(Effect.VIEWS, base) if is_form else None

    def _combines_filters(self, page: Page, bases: list[Page]) -> bool:
        count = len(self._pages.address_of(page.url).parts)
        nearest = [base for base in bases if len(self._pages.address_of(base.url).parts) == count - 1]
        listed = {phrase for base in bases for phrase in self._listings.phrases_after(base.url)}
        return len(nearest) > 1 and lists_only(page, bases, listed)

    def _shortest_twin(self, page: Page) -> Probing[Page | None]:
        """Take away one argument after another, and leave out those whose loss changes nothing."""
        twin = None
        names = {name for name, _ in self._pages.address_of(page.url).parts}
        tokens = {each.name for each in arguments_of(page.url) if is_token(each.value)}
        for name in sorted(names, key=lambda name: (name not in tokens, name))[:_MAX_CONTROLS]:
            control = yield from self._control(without_names((twin or page).url, [name]))
            if control and compare(page, control) is Likeness.SAME:
                twin = control
        return twin

    def _control(self, url: str) -> Probing[Page | None]:
        if page := self._pages.get(url):
            return page
        if url not in self._controls and (not self._pages.is_taken(url) or self._pages.works(url)):
            outcome = yield from ask(url)
            works = outcome and outcome.verdict is Verdict.OK and outcome.notes.is_html
            self._controls[url] = self._pages.summarise(outcome) if outcome and works else None
        return self._controls.get(url)


def _vouches_for_itself(page: Page) -> bool:
    """A canonical link that has a token in it only repeats the request."""
    return page.canonical == page.url and not any(is_token(each.value) for each in arguments_of(page.url))
