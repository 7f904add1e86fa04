"""Holding URLs with query parameters for their turn, and telling which of them brought something new."""

from collections import Counter
from collections.abc import Callable, Container, Iterable

from sitemapper.analysis.map.comparing import PageComparer
from sitemapper.crawling.pending import Probing, ask_all
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.screening.error_pages import ErrorPages
from sitemapper.crawling.screening.families import Families
from sitemapper.crawling.screening.stripping import Stripping
from sitemapper.items import Resource
from sitemapper.model.conclusions import Conclusions, Effect, Variant
from sitemapper.model.fingerprint import Fingerprint, Noise
from sitemapper.model.parameters import has_parameters, path_of
from sitemapper.model.text import natural_order
from sitemapper.model.verdicts import BAD, Kind, Reason, Verdict


class ParameterScreen:
    def __init__(
        self, plan: Plan, taken: set[str], error_pages: ErrorPages, is_left_alone: Callable[[str], bool]
    ) -> None:
        self._plan = plan
        self._error_pages = error_pages
        self._is_on = plan.options.ignore_args is None and not plan.list_file
        self._noise = Noise()
        self._comparer = PageComparer(plan.options.keep_params, self._noise)
        self._families = Families(self._comparer.address_of, taken, is_left_alone)
        self.stripping = Stripping(plan, taken, self._comparer)
        self._start = Resource(plan.start, Kind.PAGE)
        self._released: set[str] = set()
        # What this round has held and fetched, and the links that it has seen marked as unwritten.
        self._waiting: set[str] = set()
        self._arrived: list[Resource] = []
        self._plain: list[tuple[str, Verdict]] = []
        self._links: list[tuple[str, list[str]]] = []
        self._unwritten: set[str] = set()
        # By URL, the first page that led to it.
        self._found_on: dict[str, str] = {}
        self._useless: set[str] = set()
        self._hidden: set[str] = set()
        self._redirect_targets: set[str] = set()
        # The pages that have no fingerprint, as they link to no URL with parameters.
        self._unread: set[str] = set()
        # By family, how many hits it must have before a page of it is fetched twice again.
        self._next_recheck: Counter[tuple[tuple[str, ...], str]] = Counter()

    def vouch_for(self, urls: Iterable[str]) -> None:
        """Exempt the URLs that the site's own sitemap lists from screening, so that they are fetched."""
        self._released.update(filter(has_parameters, urls))

    def holds(self, url: str) -> bool:
        if url in self._released or not has_parameters(url):
            return False
        if self.stripping.drops_given(url):
            return True
        if is_member := self._is_member(url):
            self._waiting.add(url)
        return is_member

    def observe(self, page: Resource, is_start: bool) -> None:
        if not self._is_on:
            return
        if is_start:
            self._start = page
            self._noise.expect_clock(page.notes.fingerprint or Fingerprint())
        self.stripping.observe(page)
        # A site that hides even its start from search engines says nothing by noindex.
        if page.reason is Reason.ACCESS_DENIED or page.noindex > self._start.noindex:
            self._hidden.add(page.url)
        else:
            self._unwritten.update(page.notes.targets.unwritten)
        if is_member := self._is_member(page.url) and not is_start:
            self._arrived.append(page)
        else:
            self._comparer.remember(page)
            self._plain.append((page.url, page.verdict))
            if page.notes.is_html and not page.notes.fingerprint:
                self._unread.add(page.url)
        if page.notes.fingerprint or page.redirect_to:
            links = [page.redirect_to] if page.redirect_to else page.notes.targets.pages
            self._links.append((page.url, links if is_member else [*filter(has_parameters, links)]))

    def judge(self, new: Container[str]) -> Probing[set[str]]:
        """Return the URLs that have brought nothing new, given the links that the round has found."""
        address_of, arrived, own_pages = self._comparer.address_of, self._arrived, []
        arrived.sort(key=lambda page: (len(address_of(page.url).parts), natural_order(page.url)))
        for source, urls in sorted(self._links):
            self._found_on |= {url: source for url in urls if url in new and url not in self._found_on}
        for url in sorted({*self._waiting, *(page.url for page in arrived)}):
            if self._families.add(url, self._found_on.get(url, "")):
                self._comparer.count_parameters(url)
        yield from self._fetch_again(arrived)
        for page in arrived:
            yield from self.stripping.try_without_parameters(page)
            # A file cannot be noindex, so it is hidden with the page that has it.
            holder = page.url if page.notes.is_html or page.verdict in BAD else self._found_on.get(page.url)
            variant = self._comparer.judge(page, is_hidden=holder in self._hidden)
            self.stripping.learn(page, variant)
            self._families.note_request(page.url)
            self._useless.add(page.url)
            if page.verdict is Verdict.SKIPPED:
                # robots.txt kept it from being requested, which must not end its family.
                self._families.note_hit(page.url, has_content=False)
            elif self._is_new(page, variant):
                self._note_hit(page.url, has_content=page.verdict is Verdict.OK)
                own_pages += [] if variant else [page]
        for url, verdict in sorted(self._plain):
            source = self._found_on.get(url, "")
            if url not in self._hidden and (verdict is Verdict.OK or source not in self._hidden):
                self._note_hit(source, has_content=False)
        self._arrived, self._plain, self._links = [], [], []
        yield from self._error_pages.probe_parameters(own_pages, arrived, self._comparer)
        return self._useless

    def release(self) -> Probing[list[str]]:
        """Return the URLs to offer again: those that cannot be done without, or else the families' next."""
        waiting, self._waiting = self._waiting, set()
        if stripped := self.stripping.release(waiting):
            return stripped
        needed = [*self.stripping.needed_whole(), *self._families.on_new_paths()]
        unwritten, self._unwritten = sorted(filter(self._families.is_held, self._unwritten)), set()
        for url in unwritten:
            needed += [url] if (yield from self._error_pages.probe_unwritten(url)) else []
        urls = sorted({*filter(self._families.is_held, needed)}) or self._families.release()
        for url in urls:
            self._families.note_request(url)
        self._released.update(urls)
        return urls

    def outcome_of_held(self, url: str) -> Resource | None:
        stripped = self.stripping.stripped(url)
        if not (stripped or self._families.is_held(url)):
            return None
        is_cut_off = not stripped and self._families.is_cut_off(url)
        outcome = Resource.because(Reason.UNTRIED if is_cut_off else Reason.VARIANT, url, Kind.PAGE)
        outcome.redirect_to = stripped
        return outcome

    def conclude(self, conclusions: Conclusions, is_cut_off: bool) -> None:
        unfetched = () if is_cut_off else self._families.unfetched()
        conclusions.unfetched = sorted(unfetched, key=lambda each: (-each.urls, each.like))
        conclusions.noise = sorted(spots := self._noise.spots)
        conclusions.steady = {
            family: sorted(spots & each) for family, each in sorted(self._noise.steady.items())
        }

    def _is_member(self, url: str) -> bool:
        return self._is_on and has_parameters(url) and bool(self._comparer.address_of(url).parts)

    def _is_new(self, page: Resource, variant: Variant | None) -> bool:
        """Whether the answer counts as a hit for its family.

        A URL that only hidden pages or views lead to must be a page itself, as there is no end of such URLs.
        """
        source = self._found_on.get(page.url, "")
        is_shown = source not in self._hidden
        is_prominent = is_shown and source not in self._useless
        if page.redirect_to:
            # Short links lead to many places, and links for members only to the login.
            is_known = (target := path_of(page.redirect_to)) in self._redirect_targets
            self._redirect_targets.add(target)
            return is_prominent and not is_known and target != path_of(page.url)
        if page.verdict in BAD and page.url not in self._hidden:
            # Some shops answer 404 wherever filters leave nothing.
            return is_shown and not self._families.is_combination(self._families.of(page.url))
        if variant and variant.effect is not Effect.TURNS:
            return is_prominent and page.verdict is Verdict.OK and not page.notes.is_html
        if variant and is_shown:
            # Pagination is often noindex, where its first page is not.
            self._hidden.discard(page.url)
        return is_shown or page.url not in self._hidden

    def _note_hit(self, url: str, has_content: bool) -> None:
        """Count a hit for the URL, and for the seemingly useless URLs of other families that led to it."""
        while url in self._useless:
            self._useless.remove(url)
            self._families.note_hit(url, has_content)
            source = self._found_on.get(url, url)
            if self._comparer.address_of(source).names == self._comparer.address_of(url).names:
                break
            url, has_content = source, False

    def _fetch_again(self, arrived: list[Resource]) -> Probing[None]:
        """Fetch the pages' paths that lack a fingerprint, and a few pages to see what changes by itself.

        Those are a family's first page with unknown text, and another whenever its hits double.
        """
        unread = self._unread & {self._comparer.address_of(page.url).stem for page in arrived}
        self._unread -= unread
        for page in (yield from ask_all(unread)).values():
            self._comparer.remember(page)
        twice: dict[str, Resource] = {}
        for page in arrived:
            family = self._families.of(page.url)
            if family.whole.hits >= self._next_recheck[
                family.names, family.script
            ] and self._comparer.has_unknown_text(page):
                self._next_recheck[family.names, family.script] = 2 * family.whole.hits + 1
                # Logged in, no link is followed twice.
                chosen = self._start if self._plan.has_credentials else page
                twice[chosen.url] = chosen
        for url, again in (yield from ask_all(twice)).items():
            self._comparer.learn_noise(twice[url], again)
