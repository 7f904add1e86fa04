"""Links that are followed without their idle arguments."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from sitemapper.crawling.arguments.pages import FetchedPages, is_named
from sitemapper.model.lessons import ArgumentLesson, Effect
from sitemapper.model.queries import names_of, without, without_names


class StandIns:
    """The shorter URL *stands in* for the link: its outcome and its anchors count for both."""

    def __init__(self, given: Sequence[str], pages: FetchedPages) -> None:
        # The URLs that lost arguments which samples showed to be idle.
        self.learned: set[str] = set()
        self._given = given
        self._pages = pages
        self._shorter: dict[str, str] = {}
        self._unreleased: list[str] = []
        self._unconfirmed: defaultdict[str, list[str]] = defaultdict(list)
        self._retried: set[str] = set()
        self._dropped: Counter[str] = Counter()

    def get(self, url: str) -> str | None:
        return self._shorter.get(url)

    def add(self, url: str, shorter: str) -> None:
        self._shorter[url] = shorter
        self._unreleased.append(url)

    def without_given(self, url: str) -> str:
        return without(url, lambda each: is_named(each.name, self._given)) if self._given else url

    def drops_given(self, url: str) -> bool:
        """Whether the URL has a stand-in, once `drop_params` has had its say."""
        if url not in self._shorter and (shorter := self.without_given(url)) != url:
            self.add(url, shorter)
            self._dropped[min(names_of(url) - names_of(shorter))] += 1
        return url in self._shorter

    def drop(self, url: str, names: Collection[str]) -> None:
        self._shorter[url] = shorter = without_names(url, names)
        self.learned.add(url)
        self._unconfirmed[shorter].append(url)

    def release(self) -> Iterator[str]:
        """Cutting must not break a link, so where a stand-in fails, the links are asked for as written."""
        unreleased, self._unreleased = self._unreleased, []
        yield from unreleased
        for shorter in [each for each in self._unconfirmed if self._pages.is_taken(each)]:
            urls = self._unconfirmed.pop(shorter)
            if self._pages.has_failed(shorter) and shorter not in self._retried:
                self._retried.add(shorter)
                for url in urls:
                    del self._shorter[url]
                    yield url

    def lessons(self) -> list[ArgumentLesson]:
        return [
            ArgumentLesson([name], Effect.NOTHING, count) for name, count in sorted(self._dropped.items())
        ]
