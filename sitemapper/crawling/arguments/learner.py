"""Holding URLs that have arguments, and following those that lead to pages."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable

from sitemapper.crawling.arguments.bases import BaseComparer
from sitemapper.crawling.arguments.groups import Group, Groups
from sitemapper.crawling.arguments.judging import GroupJudge
from sitemapper.crawling.arguments.lessons import lessons_of
from sitemapper.crawling.arguments.listings import Listings
from sitemapper.crawling.arguments.pages import FetchedPages, Page
from sitemapper.crawling.arguments.sampling import choose_samples
from sitemapper.crawling.arguments.stand_ins import StandIns
from sitemapper.crawling.error_pages import ErrorPages
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.probes import Probing
from sitemapper.crawling.wording import Wording
from sitemapper.items import Resource
from sitemapper.model.lessons import Effect, Lessons, Variant
from sitemapper.model.queries import has_arguments, without_names
from sitemapper.model.verdicts import Kind, Reason

# An argument that has turned no listing's pages in this many tries is not taken for a pager again.
_MAX_PAGER_SAMPLES = 12


class ArgumentLearner:
    def __init__(self, plan: Plan, taken: set[str], error_pages: ErrorPages, lessons: Lessons) -> None:
        self._learns = plan.options.ignore_args is None
        self._taken = taken
        self._error_pages = error_pages
        self._lessons = lessons
        self._pages = FetchedPages(plan, taken)
        self._groups = Groups(self._pages, taken)
        self._listings = Listings(self._pages, lambda url: url not in lessons.variants)
        comparer = BaseComparer(self._pages, self._listings)
        self._judge = GroupJudge(self._pages, self._groups, comparer, lessons.variants)
        self.stand_ins = StandIns(plan.options.drop_params, self._pages)
        # URLs that may pass, and those of them that are samples.
        self._released: set[str] = set()
        self._samples: set[str] = set()
        self._in_sitemap: set[str] = set()
        # This round's pages that have arguments, and those that may link to some.
        self._arrived: list[Page] = []
        self._unread: list[Page] = []
        # What the pages of the map link to, as opposed to views and noindex pages.
        self._prominent: set[str] = set()
        self._second_pages: set[str] = set()
        self._unwritten: set[str] = set()

    def vouch_for(self, urls: Iterable[str]) -> None:
        """What the site's own sitemap lists is a page."""
        self._in_sitemap.update(filter(has_arguments, urls))

    def is_sample(self, url: str) -> bool:
        return url in self._samples

    def without_idle(self, url: str) -> str:
        if not has_arguments(url):
            return url
        url = self.stand_ins.without_given(url)
        return without_names(url, self._groups.of(url).idle or ())

    def holds(self, url: str) -> bool:
        if url in self._released or not has_arguments(url):
            return False
        if self.stand_ins.drops_given(url):
            return True
        if is_doubtful := self._is_doubtful(url):
            self._groups.hold(url)
        return is_doubtful

    def observe(self, resource: Resource, is_start: bool) -> None:
        if not self._learns:
            return
        page = self._pages.add(resource, is_start)
        if page:
            self._unread.append(page)
            self._unwritten.update(() if page.noindex else resource.notes.targets.unwritten)
        if has_arguments(resource.url) and self._is_doubtful(resource.url) and not is_start:
            self._arrived.append(page := page or self._pages.summarise(resource))
            page.wording = Wording.of(resource) if resource.url in self._samples else None

    def judge(self, new: Container[str]) -> Probing[None]:
        """Learn from the pages of the last round, given the URLs that it found."""
        arrived, self._arrived = sorted(self._arrived, key=lambda page: page.url), []
        later = self._listings.later_pages(arrived)
        by_names: defaultdict[tuple[str, ...], list[Page]] = defaultdict(list)
        for page in arrived:
            group = self._groups.of(page.url)
            if listing := later.get(page.url):
                self._lessons.variants[page.url] = Variant(Effect.TURNS, listing.first)
                group.counters.add(listing.counter)
            elif page.reason is not Reason.SOFT_404:
                by_names[group.names].append(page)
        for group in self._groups if by_names else ():
            if group.names in by_names:
                yield from self._judge_group(group, by_names[group.names], new)
        self._read_links()

    def release(self) -> Probing[list[str]]:
        """The held URLs that are known to be worth following."""
        urls = [*self.stand_ins.release()]
        for group in self._groups.with_held():
            urls += group.next_batch()
            if group.counters:
                urls += (url for url in group.held if self._listings.goes_on_to(url, group.counters))
        unwritten, self._unwritten = sorted(filter(self._groups.holds, self._unwritten)), set()
        for url in unwritten:
            if (yield from self._error_pages.probe_unwritten(url)):
                self._groups.of(url).note_sample(self._pages.address_of(url))
                urls.append(url)
        return self._let_through(urls)

    def sample(self) -> list[str]:
        """Later pages come first, since a view of a listing would show their entries as if they were new."""
        urls = self._sample_second_pages() or self._sample_smallest_groups()
        self._samples.update(urls)
        return self._let_through(urls)

    def outcome_of_held(self, url: str) -> Resource | None:
        if not (self.stand_ins.get(url) or self._groups.holds(url)):
            return None
        outcome = Resource.because(Reason.VARIANT, url, Kind.PAGE)
        outcome.redirect_to = self.stand_ins.get(url)
        return outcome

    def conclude(self, is_cut_off: bool) -> None:
        groups = () if is_cut_off else self._groups.with_held()
        skipped = Counter({group.names: len(group.held) for group in groups})
        skipped.update(self._groups.of(url).names for url in self.stand_ins.learned - self._taken)
        self._lessons.arguments = [*lessons_of(self._groups, skipped), *self.stand_ins.lessons()]

    def _is_doubtful(self, url: str) -> bool:
        return self._learns and url not in self._in_sitemap and bool(self._pages.address_of(url).parts)

    def _judge_group(self, group: Group, pages: list[Page], new: Container[str]) -> Probing[None]:
        was_cleared = group.is_cleared
        variants = yield from self._judge.judge(group, pages, new)
        self._lessons.variants.update(variants)
        for url, variant in variants.items():
            if variant.page and variant.page not in self._taken:
                self.stand_ins.add(url, variant.page)
        if group.chooses_pages and not was_cleared:
            samples = [page.wording for page in pages if page.wording]
            yield from self._error_pages.probe_argument(samples, self._pages.works)

    def _read_links(self) -> None:
        """Note what the pages of the map link to, now that it is known which those are."""
        unread, self._unread = self._unread, []
        for page in unread:
            variant, page.wording = self._lessons.variants.get(page.url), None
            links = [url for url in page.links if url not in self._taken and has_arguments(url)]
            if not variant:
                self._second_pages.update(self._listings.second_pages(page.url, links))
            if not page.noindex and (not variant or variant.effect is Effect.TURNS):
                self._prominent.update(links)

    def _sample_second_pages(self) -> list[str]:
        candidates, self._second_pages = sorted(filter(self._groups.holds, self._second_pages)), set()
        urls = []
        for url in candidates:
            group = self._groups.of(url)
            if group.samples < _MAX_PAGER_SAMPLES and not group.is_cleared:
                group.note_sample(group.held[url])
                urls.append(url)
        return urls

    def _sample_smallest_groups(self) -> list[str]:
        urls: list[str] = []
        size = 0
        for group in self._groups.with_held():
            if urls and len(group.names) > size:
                break
            size = len(group.names)
            samples = choose_samples(
                group, self._prominent, self._pages.works, self._groups.extends_view(group)
            )
            urls += samples or self._drop_idle(group)
        return urls

    def _drop_idle(self, group: Group) -> list[str]:
        if not group.idle or group.counters:
            return []
        for url in group.held:
            self.stand_ins.drop(url, group.idle)
        return [*group.held]

    def _let_through(self, urls: Iterable[str]) -> list[str]:
        urls = sorted(set(urls))
        for url in urls:
            self._groups.of(url).held.pop(url, None)
            if not self.stand_ins.get(url):
                self._released.add(url)
        return urls
