"""Holding URLs with query parameters for their turn, and telling which of them brought something new."""

from collections import Counter
from collections.abc import Callable, Container, Iterable

from sitemapper.analysis.comparing import PageComparer
from sitemapper.crawling.error_pages import ErrorPages
from sitemapper.crawling.families import Families
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.probes import Probing, ask_all
from sitemapper.crawling.stripping import Stripping
from sitemapper.items import Resource
from sitemapper.model.fingerprint import Fingerprint, Noise
from sitemapper.model.lessons import Effect, Lessons, Variant
from sitemapper.model.queries import Argument, has_arguments, path_of
from sitemapper.model.text import natural_order
from sitemapper.model.verdicts import BAD, Kind, Reason, Verdict


class ParameterScreen:
    def __init__(
        self,
        plan: Plan,
        taken: set[str],
        error_pages: ErrorPages,
        lessons: Lessons,
        is_left_alone: Callable[[str], bool],
    ) -> None:
        self._plan = plan
        self._taken = taken
        self._error_pages = error_pages
        self._lessons = lessons
        self._noise = Noise()
        self._comparer = PageComparer(plan.options.keep_params, self._noise)
        self._families = Families(self._comparer.address_of, taken, is_left_alone)
        self.stripping = Stripping(plan, taken, self._comparer)
        self._start: Resource | None = None
        self._in_sitemap: set[str] = set()
        self._released: set[str] = set()
        self._paths: set[str] = set()
        # The pages that have no fingerprint, as they link to no URL with parameters.
        self._unread: set[str] = set()
        # What this round has held and fetched, and the links that it has seen marked as unwritten.
        self._waiting: set[str] = set()
        self._arrived: list[Resource] = []
        self._unwritten: set[str] = set()
        # By URL, the first page that led to it.
        self._found_on: dict[str, str] = {}
        self._links: list[tuple[str, list[str]]] = []
        self._plain: dict[str, tuple[bool, Verdict, str | None]] = {}
        # The URLs that a page links to which is not noindex, and one which is no view either.
        self._shown: set[str] = set()
        self._prominent: set[str] = set()
        self._useless: set[str] = set()
        self._redirect_targets: set[str] = set()
        self._uses: Counter[Argument] = Counter()
        # By parameter names, how many hits the family must have before a page of it is fetched twice again.
        self._next_recheck: Counter[tuple[str, ...]] = Counter()

    def vouch_for(self, urls: Iterable[str]) -> None:
        """What the site's own sitemap lists is a page."""
        self._in_sitemap.update(filter(has_arguments, urls))

    def holds(self, url: str) -> bool:
        if url in self._released or not has_arguments(url):
            return False
        if self.stripping.drops_given(url):
            return True
        if is_member := self._is_member(url):
            self._waiting.add(url)
        return is_member

    def observe(self, page: Resource, is_start: bool) -> None:
        if self._plan.options.ignore_args is not None:
            return
        if is_start:
            self._start = page
            self._noise.expect_clock(page.notes.fingerprint or Fingerprint())
        self.stripping.observe(page)
        is_member = self._is_member(page.url) and not is_start
        if is_member:
            self._arrived.append(page)
        else:
            self._comparer.remember(page)
            self._unread.update([page.url] if page.notes.is_html and not page.notes.fingerprint else ())
            self._plain[page.url] = self._is_hidden(page), page.verdict, page.redirect_to
        if page.notes.fingerprint or page.redirect_to:
            self._unwritten.update(() if self._is_hidden(page) else page.notes.targets.unwritten)
            links = [url for url in _targets_of(page) if is_member or has_arguments(url)]
            self._links.append((page.url, links))
            self._shown.update(() if self._is_hidden(page) else links)
            self._prominent.update(() if self._is_hidden(page) or is_member else links)

    def judge(self, new: Container[str]) -> Probing[set[str]]:
        """Return the URLs that have brought nothing new, given the links that the round has found."""
        address_of, families = self._comparer.address_of, self._families
        arrived, self._arrived = self._arrived, []
        arrived.sort(key=lambda page: (len(address_of(page.url).parts), natural_order(page.url)))
        self._note_links(new)
        for url in sorted({*self._waiting, *(page.url for page in arrived)}):
            families.add(url, self._found_on.get(url, ""))
        for page in arrived:
            families.note_request(page.url)
            self._paths.add(address_of(page.url).stem)
            self._useless.add(page.url)
        yield from self._read_paths({address_of(page.url).stem for page in arrived if page.notes.fingerprint})
        yield from self._learn_noise(arrived)
        own_pages = []
        for page in arrived:
            yield from self.stripping.try_without_parameters(page)
            variant = self._comparer.judge(page)
            self.stripping.learn(page, variant)
            if (not variant or variant.effect is Effect.TURNS) and self._has_content(page, variant):
                self._note_hit(page.url, has_content=True)
                own_pages += [] if variant else [page]
                self._prominent.update(() if self._is_hidden(page) else _targets_of(page))
                # Pagination is often noindex, where its first page is not.
                self._shown.update(_targets_of(page) if variant else ())
            elif self._has_failed(page) or self._leads_elsewhere(page):
                self._note_hit(page.url, has_content=False)
        self._credit_links()
        yield from self._error_pages.probe_parameters(own_pages, arrived, self._comparer)
        return self._useless

    def release(self) -> Probing[list[str]]:
        """Return the URLs to offer again: those that cannot be done without, or else the families' next."""
        waiting, self._waiting = sorted(self._waiting - self._taken), set()
        unwritten, self._unwritten = sorted(filter(self._families.is_held, self._unwritten)), set()
        if stripped := self.stripping.release(waiting):
            self._waiting, self._unwritten = set(waiting), set(unwritten)
            return stripped
        needed = [url for url in waiting if self._families.is_held(url) and self._is_only_way(url)]
        for url in unwritten:
            needed += [url] if (yield from self._error_pages.probe_unwritten(url)) else []
        for url in needed:
            self._families.note_request(url)
        urls = needed or self._families.release()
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

    def conclude(self, is_cut_off: bool) -> None:
        unfetched = () if is_cut_off else self._families.unfetched()
        self._lessons.unfetched = sorted(unfetched, key=lambda each: (-each.urls, each.like))
        self._lessons.noise = sorted(self._noise.spots)

    def _is_member(self, url: str) -> bool:
        is_learning = self._plan.options.ignore_args is None and url not in self._in_sitemap
        return is_learning and has_arguments(url) and bool(self._comparer.address_of(url).parts)

    def _is_only_way(self, url: str) -> bool:
        """Whether nothing else has led to its path, or to the page that it names beside idle parameters."""
        path = self._comparer.address_of(url).stem
        is_new_path = path not in self._taken and path not in self._paths
        self._paths.add(path)
        return self.stripping.needs_whole(url) or is_new_path

    def _note_links(self, new: Container[str]) -> None:
        links, self._links = sorted(self._links), []
        for page, urls in links:
            for url in urls:
                if url in new and url not in self._found_on:
                    self._found_on[url] = page
                    self._uses.update(self._comparer.address_of(url).parts)

    def _credit_links(self) -> None:
        """A link to a URL without parameters was new if that is a page of the map, or is broken."""
        plain, self._plain = self._plain, {}
        for url in sorted(plain.keys() & self._found_on.keys()):
            is_hidden, verdict, target = plain[url]
            if target:
                is_hidden, verdict, _ = plain.get(target, (True, verdict, None))
            if not is_hidden and (
                verdict is Verdict.OK or (verdict is Verdict.BROKEN and url in self._shown)
            ):
                self._note_hit(self._found_on[url], has_content=False)

    def _is_hidden(self, page: Resource) -> bool:
        """A site that hides even its start from search engines says nothing by noindex."""
        return page.reason is Reason.ACCESS_DENIED or (
            page.noindex and not (self._start and self._start.noindex)
        )

    def _has_content(self, page: Resource, variant: Variant | None) -> bool:
        """Most files and hidden pages are other views of a page, such as its history. Records are not."""
        if self._is_hidden(page):
            return page.url in self._shown and (variant is not None or self._is_record(page.url))
        is_file = not page.notes.is_html
        return page.verdict is Verdict.OK and (
            not is_file or page.url in self._prominent or self._is_record(page.url)
        )

    def _is_record(self, url: str) -> bool:
        """Whether it has a value of its own: on the site or, if that is its only one, in its family."""
        parts, family = self._comparer.address_of(url).parts, self._families.of(url)
        if len(parts) == 1:
            return all(family.groups[each.name, each.value].size == 1 for each in parts)
        return any(self._uses[each] == 1 for each in parts)

    def _has_failed(self, page: Resource) -> bool:
        """Some shops answer 404 wherever filters leave nothing, so among combinations that is no news."""
        is_bad = page.verdict in BAD and not self._is_hidden(page)
        return is_bad and page.url in self._shown and not self._is_combination(page)

    def _leads_elsewhere(self, page: Resource) -> bool:
        """Whether it redirects to a path that no URL before it did, as short links do."""
        target, count = path_of(page.redirect_to or page.url), len(self._redirect_targets)
        self._redirect_targets.update(
            [target] if target != path_of(page.url) and page.url in self._prominent else ()
        )
        return len(self._redirect_targets) > count

    def _is_combination(self, page: Resource) -> bool:
        return self._families.is_combination(self._families.of(page.url))

    def _note_hit(self, url: str, has_content: bool) -> None:
        """A URL that seemed useless has a hit too, once one of another family that it led to has."""
        while url in self._useless:
            self._useless.remove(url)
            self._families.note_hit(url, has_content)
            source = self._found_on.get(url, url)
            if self._comparer.address_of(source).names == self._comparer.address_of(url).names:
                break
            url, has_content = source, False

    def _read_paths(self, urls: set[str]) -> Probing[None]:
        """Fetch again those that were read without a fingerprint, now that another URL may repeat them."""
        urls &= self._unread
        self._unread -= urls
        for page in (yield from ask_all(urls)).values():
            self._comparer.remember(page)

    def _learn_noise(self, arrived: list[Resource]) -> Probing[None]:
        """Fetch twice a family's first page with unknown text, and another whenever its hits double."""
        twice: dict[str, Resource] = {}
        for page in arrived:
            family, fingerprint = self._families.of(page.url), page.notes.fingerprint
            if not fingerprint or family.whole.hits < self._next_recheck[family.names]:
                continue
            if self._comparer.own_blocks(self._noise.steady_blocks(fingerprint)):
                self._next_recheck[family.names] = 2 * family.whole.hits + 1
                # Logged in, no link is followed twice.
                chosen = self._start if self._plan.has_credentials and self._start else page
                twice[chosen.url] = chosen
        for url, again in (yield from ask_all(twice)).items():
            if (first := twice[url].notes.fingerprint) and again.notes.fingerprint:
                self._noise.learn(first, again.notes.fingerprint)


def _targets_of(page: Resource) -> list[str]:
    return [page.redirect_to] if page.redirect_to else page.notes.targets.pages
