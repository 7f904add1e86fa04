"""Recognising a site's error page when it is sent as a success."""

import mimetypes
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.probes import Probing, ask, ask_through_redirects
from sitemapper.crawling.wording import MADE_UP_NAME, Wording
from sitemapper.items import FetchDetails, Resource
from sitemapper.model.lessons import Lessons
from sitemapper.model.queries import arguments_of, has_arguments, names_of, path_of, with_value
from sitemapper.model.urls import folder_of
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.parsing.media import HTML_TYPES
from sitemapper.parsing.page import INDEX_PAGE

_MADE_UP_NUMBER = "987654321"
MAX_FOLDERS = 16
_ENDING = re.compile(r"(?:/|\.(?:html?|php|aspx?|jsp))$")


@dataclass(frozen=True, slots=True)
class ErrorPage:
    """How a made-up address was answered: with a page, or with a redirect's status and target."""

    reason: Reason
    wording: Wording | None = None
    redirect: tuple[int | None, str] | None = None
    has_own_title: bool = False

    def matches(self, resource: Resource) -> bool:
        if resource.redirect_to:
            return (resource.status, resource.redirect_to) == self.redirect
        if not self.wording:
            return False
        if resource.kind is Kind.ASSET:
            promised = mimetypes.guess_type(path_of(resource.url))[0] or ""
            is_file = promised.startswith(
                ("image/", "font/", "audio/", "video/", "text/css", "text/javascript")
            )
            if is_file:
                return resource.content_type in HTML_TYPES
        return self.wording.resembles(Wording.of(resource), self.has_own_title)


class ErrorPages:
    """Asks for a made-up address at the root and in the main folders, before any link there is followed."""

    def __init__(self, plan: Plan, lessons: Lessons) -> None:
        self._plan = plan
        self._lessons = lessons
        self._start: Wording | None = None
        self._start_title = ""
        self._by_folder: dict[str, ErrorPage | None] = {}
        self._by_arguments: dict[tuple[str, frozenset[str]], ErrorPage | None] = {}
        # URLs and their folders, in the order of their links.
        self._held: dict[str, str] = {}
        self.has_any = False
        # The site's own sitemap says that they exist, which settles an answer that says nothing.
        self.listed: set[str] = set()

    def holds(self, url: str) -> bool:
        if len(self._by_folder) > MAX_FOLDERS:
            return False
        if (folder := self._main_folder(url)) in self._by_folder:
            return False
        self._held[url] = folder
        return True

    def release(self) -> Probing[list[str]]:
        urls, self._held = self._held, {}
        if not urls:
            return []
        held: defaultdict[str, set[str]] = defaultdict(set)
        for url, folder in urls.items():
            held[folder].add(url)
        fullest = sorted(held, key=lambda folder: (-len(held[folder]), folder))
        folders = [each for each in dict.fromkeys([self._root, *fullest]) if each not in self._by_folder]
        folders = folders[: MAX_FOLDERS + 1 - len(self._by_folder)]
        made_up = {folder: folder + MADE_UP_NAME + _usual_ending(held[folder], folder) for folder in folders}
        chains = yield from ask_through_redirects(made_up.values())
        for folder, url in made_up.items():
            self._by_folder[folder] = found = yield from self._understand(folder, chains.get(url))
            self.has_any |= bool(found)
        return [*urls]

    def probe_argument(self, samples: list[Wording], is_page: Callable[[str], bool]) -> Probing[None]:
        """Make up a value for the argument that chooses among these pages."""
        if not samples:
            return
        url, path = samples[0].url, path_of(samples[0].url)
        samples = [each for each in samples if path_of(each.url) == path]
        values = Counter(each.name for each in {each for page in samples for each in arguments_of(page.url)})
        made_up = self._with_made_up_value(url, max(sorted(names_of(url)), key=values.__getitem__))
        wording = Wording.of((yield from ask(made_up))) if made_up else None
        if not wording or not wording.says_enough or all(map(wording.resembles, samples)):
            return
        # Where unknown values fall back on a real page, a link may well mean that one.
        if wording.resembles(self._start) or (
            is_page(path) and wording.resembles(Wording.of((yield from ask(path))))
        ):
            return
        self._add_for_arguments(url, wording)
        self._lessons.error_pages += [sample.url for sample in samples if wording.resembles(sample)]

    def probe_unwritten(self, url: str) -> Probing[bool]:
        """Whether a request will tell if nobody wrote the page that a wiki has marked as unwritten."""
        if made_up := self._with_made_up_value(url, arguments_of(url)[0].name):
            page = yield from ask(made_up)
            if page and page.noindex and (wording := Wording.of(page)) and MADE_UP_NAME in wording.words:
                self._add_for_arguments(url, wording)
        return bool(self._by_arguments.get(_key(url)))

    def observe(self, resource: Resource, pending: PendingUrl) -> None:
        if pending.is_start:
            self._start, self._start_title = Wording.of(resource), resource.title
        elif self.has_any and (found := self._error_page_for(resource.url)) and found.matches(resource):
            detail = f"redirected to {resource.redirect_to}" if resource.redirect_to else ""
            resource.verdict, resource.reason, resource.detail = found.reason.verdict, found.reason, detail
            # Its links are the error page's, and are not followed.
            resource.redirect_to, resource.canonical, resource.anchors = None, None, []
            resource.notes = FetchDetails(fetched=resource.notes.fetched)

    @property
    def _root(self) -> str:
        is_narrow = self._plan.options.scope == "folder"
        return folder_of(self._plan.landing) if is_narrow else self._plan.root

    def _main_folder(self, url: str) -> str:
        """/a/ is a page in the root, and /a/b one in the folder /a/."""
        root, path = self._root, url.partition("?")[0]
        end = path.find("/", len(root), -1) if path.startswith(root) else -1
        return path[: end + 1] if end > 0 else root

    def _error_page_for(self, url: str) -> ErrorPage | None:
        if has_arguments(url) and (found := self._by_arguments.get(_key(url))):
            return found
        folder = self._main_folder(url)
        found = self._by_folder.get(folder, self._by_folder.get(self._root))
        if found and found.redirect and url == found.redirect[1]:
            return None
        # What every address leads to is rightly there under its own.
        is_home = INDEX_PAGE.sub("", path_of(url)).rstrip("/") in (folder.rstrip("/"), self._root.rstrip("/"))
        return (
            None if found and found.reason is Reason.CATCH_ALL and (is_home or url in self.listed) else found
        )

    def _understand(self, folder: str, chain: list[Resource] | None) -> Probing[ErrorPage | None]:
        if not chain:
            return None
        end = chain[-1]
        for hop in chain:
            if hop.redirect_to and MADE_UP_NAME not in hop.redirect_to:
                return self._understand_redirect(hop, end, folder)
        if MADE_UP_NAME not in path_of(end.url) or not (wording := Wording.of(end)):
            return None
        if (at_root := self._by_folder.get(self._root)) and at_root.matches(end):
            return at_root
        if wording.resembles(self._start) or _asks_password(end):
            return ErrorPage(Reason.CATCH_ALL, wording)
        if not wording.says_enough:
            return None
        if folder != self._root and wording.resembles(Wording.of((yield from ask(folder)))):
            return ErrorPage(Reason.CATCH_ALL, wording)
        return ErrorPage(Reason.SOFT_404, wording, has_own_title=end.title not in ("", self._start_title))

    def _understand_redirect(self, hop: Resource, end: Resource, folder: str) -> ErrorPage | None:
        if end.verdict not in (Verdict.OK, Verdict.REDIRECT) or not hop.redirect_to:
            return None
        is_index = INDEX_PAGE.sub("", end.url).rstrip("/") == folder.rstrip("/")
        is_home = end.url in (self._plan.landing, self._root) or end.title == self._start_title
        is_unclear = is_index or is_home or end.redirect_to or _asks_password(end)
        return ErrorPage(
            Reason.CATCH_ALL if is_unclear else Reason.SOFT_404, None, (hop.status, hop.redirect_to)
        )

    def _with_made_up_value(self, url: str, name: str) -> str | None:
        """None if URLs like it have been probed already."""
        if _key(url) in self._by_arguments:
            return None
        self._by_arguments[_key(url)] = None
        argument = next(each for each in arguments_of(url) if each.name == name)
        return with_value(url, argument, _MADE_UP_NUMBER if argument.value.isdecimal() else MADE_UP_NAME)

    def _add_for_arguments(self, url: str, wording: Wording) -> None:
        self._by_arguments[_key(url)] = ErrorPage(Reason.SOFT_404, wording)
        self.has_any = True


def _key(url: str) -> tuple[str, frozenset[str]]:
    return path_of(url), names_of(url)


def _asks_password(page: Resource) -> bool:
    return bool(page.notes.traits and page.notes.traits.asks_password)


def _usual_ending(urls: set[str], folder: str) -> str:
    """A server may hand only addresses with some ending to the application."""
    paths = {path_of(url) for url in urls} - {folder}
    endings = sorted(found[0] if (found := _ENDING.search(path)) else "" for path in paths)
    return endings[len(endings) // 2] if endings else ""
