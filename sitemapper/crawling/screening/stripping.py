"""Following links without the query parameters that change nothing, such as session ids."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from sitemapper.analysis.map.comparing import PageComparer
from sitemapper.crawling.pending import Probing, ask
from sitemapper.crawling.plan import Plan
from sitemapper.items import Resource
from sitemapper.model.conclusions import Effect, Variant
from sitemapper.model.parameters import PROGRAM, is_named, is_token, parameters_of, without, without_names
from sitemapper.model.verdicts import BAD

Names = frozenset[str]
# Parameter names, and the script's path if they belong to one.
Key = tuple[tuple[str, ...], str]
# How often a parameter is taken off to see what it does, when no link shows that.
_TRIALS = 3
_MAX_NAMES = 6


class Stripping:
    """Learns which query parameters change nothing, and follows links without them.

    The stripped URL is fetched as well as the link, until a run of the link's family shows no difference.
    From then on its outcome and its anchors count for both. With credentials, none is ever requested.
    """

    def __init__(self, plan: Plan, taken: set[str], comparer: PageComparer) -> None:
        self._given = plan.options.drop_params
        self._may_strip = not plan.has_credentials
        self._taken = taken
        self._comparer = comparer
        # By family, the sets of names whose removal has left a page the same, and has changed one.
        self._same: defaultdict[Key, set[Names]] = defaultdict(set)
        self._changed: defaultdict[Key, set[Names]] = defaultdict(set)
        self._trials: Counter[Key] = Counter()
        # Held links. They move from `_links` to `_stripped` once their family has a parameter that changes
        # nothing, and wait there for their stripped URL's outcome.
        self._links: defaultdict[Key, list[str]] = defaultdict(list)
        self._stripped: list[str] = []
        self._dropped: set[str] = set()
        self._failed: set[str] = set()
        self._covered: set[str] = set()
        # By stripped URL, a link that it stands for.
        self.sources: dict[str, str] = {}

    def without_idle(self, url: str) -> str:
        url = self._without_given(url)
        idle = self._same[key] - self._changed[key] if (key := self._key(url)) in self._same else ()
        return without_names(url, max(idle, key=lambda each: (len(each), sorted(each)), default=()))

    def drops_given(self, url: str) -> bool:
        if is_dropped := self._without_given(url) != url:
            self._dropped.add(url)
        return is_dropped

    def stripped(self, url: str) -> str | None:
        """Return the URL whose outcome counts for a link that was not requested, if there is one."""
        shorter = self._without_given(url)
        if shorter == url and (
            (shorter := self.without_idle(url)) not in self._taken or shorter in self._failed
        ):
            return None
        return shorter if shorter != url else None

    def needed_whole(self) -> list[str]:
        """Return the links whose stripped URL has failed, or is unknown and may not be asked for."""
        links, self._stripped = sorted(self._stripped), []
        first = {} if self._may_strip else {self.without_idle(url): url for url in reversed(links)}
        uncovered = {url for url in first if url not in self._taken and url not in self._covered}
        self._covered |= uncovered
        return [
            *map(first.__getitem__, uncovered),
            *(url for url in links if self.without_idle(url) in self._failed),
        ]

    def observe(self, page: Resource) -> None:
        if page.verdict in BAD:
            self._failed.add(page.url)

    def try_without_parameters(self, page: Resource) -> Probing[None]:
        """Ask for the first pages of a family without each parameter, to find their shortest URL."""
        key, shortest = self._key(page.url), page.url
        is_mapped = page.notes.fingerprint and not (page.noindex or page.canonical not in (None, page.url))
        if not (self._may_strip and is_mapped) or self._trials[key] >= _TRIALS:
            return
        self._trials[key] += 1
        # A value that is neither random nor shared names the page, if only as a slug does.
        tokens = (each for each in parameters_of(page.url) if is_token(each.value))
        for name in sorted({each.name for each in (*tokens, *self._comparer.modes_of(page.url))})[
            :_MAX_NAMES
        ]:
            shorter = without_names(shortest, [name])
            if shorter not in self._taken and self._removed(page.url, shorter) not in self._changed[key]:
                other = yield from ask(shorter)
                is_same = bool(other and self._comparer.is_same(page, other))
                self._note(page.url, shorter, is_same)
                shortest = shorter if is_same else shortest

    def learn(self, page: Resource, variant: Variant | None) -> None:
        if variant and variant.effect is Effect.NOTHING and variant.page:
            is_shorter = {*parameters_of(variant.page)} < {*parameters_of(page.url)}
            if is_shorter or not self._may_strip:
                self._note(page.url, variant.page, is_same=True)
        elif page.notes.fingerprint and (shorter := self.without_idle(page.url)) in self._taken:
            self._note(page.url, shorter, is_same=False)

    def release(self, held: Iterable[str]) -> list[str]:
        """Return the stripped URLs that are yet to be requested, given the links that were held lately."""
        for url in held:
            self._links[self._key(url)].append(url)
        links, self._dropped = [(url, self._without_given(url)) for url in self._dropped], set()
        for key in [each for each in self._links if self._same[each] - self._changed[each]]:
            self._stripped += (urls := self._links.pop(key))
            links += ((url, self.without_idle(url)) for url in urls if self._may_strip)
        new = {
            shorter: url
            for url, shorter in sorted(links)
            if shorter not in self._taken and shorter not in self.sources
        }
        self.sources |= new
        return [*new]

    def _key(self, url: str) -> Key:
        path, _, names = self._comparer.address_of(url)
        return names, path if PROGRAM.search(path) else ""

    def _without_given(self, url: str) -> str:
        return without(url, lambda each: is_named(each.name, self._given)) if self._given else url

    def _removed(self, url: str, other: str) -> Names:
        return frozenset(each.name for each in {*parameters_of(url)} - {*parameters_of(other)})

    def _note(self, url: str, other: str, is_same: bool) -> None:
        if removed := self._removed(url, other):
            (self._same if is_same else self._changed)[self._key(url)].add(removed)
