"""Recognising a site's error page when it is sent as a success."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from urllib.parse import unquote

from sitemapper.analysis.map.comparing import PageComparer, is_comparable
from sitemapper.crawling.pending import MADE_UP_NAME, PendingUrl, Probing, ask, ask_all, ask_through_redirects
from sitemapper.crawling.plan import Plan
from sitemapper.items import FetchNotes, Resource
from sitemapper.model.conclusions import Conclusions
from sitemapper.model.families import NUMBER, from_root
from sitemapper.model.fingerprint import TIME, TITLE, Fingerprint, Noise, Role
from sitemapper.model.parameters import has_parameters, names_of, parameters_of, path_of, with_value
from sitemapper.model.urls import folder_of, request_url, root_of_routes, without_index_name
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.parsing.http.media import HTML_TYPES, names_embedded_file

_PROBE_NUMBER = "987654321"
MAX_FOLDERS = 16
# The site has a root, and so has each document with routes.
_MAX_ROOTS = 50
_ENDING = re.compile(r"(?:/|\.(?:html?|php|aspx?|jsp))$")
_WORD = re.compile(r"[^\W\d_]+")
# With less text than this, pages are alike by chance.
_MIN_TEXT_BYTES = 8
# A page is real if it has more words of its own. So is a redirect's target if one of its first links works.
_MAX_ERROR_WORDS, _LINKS_TRIED = 60, 3
_MAX_REFETCHES = 3


@dataclass(slots=True)
class ErrorText:
    """The page that a URL which cannot exist was answered with."""

    page: Resource
    noise: Noise = field(default_factory=Noise)
    has_own_title: bool = False
    # Its numbers came the same each time, so a page with others is a record that fills in its template.
    has_steady_numbers: bool = False

    @property
    def says_enough(self) -> bool:
        return len("".join(self.words_of(self.page)[0] - {MADE_UP_NAME}).encode()) >= _MIN_TEXT_BYTES

    def words_of(self, page: Resource) -> tuple[set[str], set[str]]:
        """Return the steady words of a page's text, and those of its links, lists and pictures."""
        blocks = self.noise.steady_blocks(_without_numbers(page))
        text = " ".join(each.text for each in blocks if each.role is Role.TEXT)
        others = " ".join(each.text for each in blocks if each.role in (Role.PICTURE, Role.LISTED))
        links, urls = page.notes.fingerprint.links if page.notes.fingerprint else (), page.notes.targets.pages
        paths = " ".join(from_root(path_of(urls[target])) for _, target in links)
        return _words(text), _words(f"{others} {unquote(paths)}")

    def resembles(self, other: Resource | None) -> bool:
        """Whether *other* is the same answer, whatever URL each of them repeats."""
        if not other or not is_comparable(other):
            return False
        page = self.page
        addresses = unquote(f"{from_root(page.url)} {from_root(other.url)}")
        # Numbers in the text may be a clock's, but those in a title tell pages apart.
        in_title = f"{page.title} {addresses}" if MADE_UP_NAME in page.title.lower() else page.title
        if not {*NUMBER.findall(other.title)} <= {*NUMBER.findall(in_title)}:
            return False
        if self.has_steady_numbers and not _numbers_of(other) <= {
            *_numbers_of(page),
            *NUMBER.findall(addresses),
        }:
            return False
        (text, links), (other_text, other_links), echoed = (
            self.words_of(page),
            self.words_of(other),
            _words(addresses),
        )
        if not text ^ other_text <= (echoed if MADE_UP_NAME in text else set()):
            return False
        # An error page may suggest other pages each time, if something else marks it as one.
        is_marked = (self.has_own_title and page.title == other.title) or (page.noindex and other.noindex)
        return is_marked or links ^ other_links <= echoed


@dataclass(frozen=True, slots=True)
class ErrorPage:
    """How a URL that cannot exist was answered: with a page, or with a redirect's status and target."""

    reason: Reason
    text: ErrorText | None = None
    redirect: tuple[int | None, str] | None = None
    # The redirect leads to a real page, and so is followed.
    is_fallback: bool = False

    def matches(self, resource: Resource) -> bool:
        if resource.redirect_to:
            return (resource.status, resource.redirect_to) == self.redirect
        if not self.text or (
            self.reason is Reason.CATCH_ALL and not _behaves_alike(self.text.page, resource)
        ):
            return False
        if resource.kind is Kind.ASSET and names_embedded_file(path_of(resource.url)):
            return resource.content_type in HTML_TYPES
        return self.text.resembles(resource)


class ErrorPages:
    """Probes a URL that cannot exist, at the root and in each main folder, before links there are taken."""

    def __init__(self, plan: Plan, conclusions: Conclusions) -> None:
        self._plan = plan
        self._conclusions = conclusions
        self._start = Resource(plan.start, Kind.PAGE)
        self._by_folder: dict[str, ErrorPage | None] = {}
        self._by_parameters: dict[tuple[str, frozenset[str]], ErrorPage | None] = {}
        # URLs and their folders, in the order of their links.
        self._held: dict[str, str] = {}
        # By root, how many of its folders have been probed, itself included.
        self._probed = Counter[str]()
        self.has_any = False
        # The URLs in the site's own sitemap. They count as real even if they answer like a catch-all.
        self.listed: set[str] = set()

    def holds(self, url: str) -> bool:
        folder = self._main_folder(url)
        if folder in self._by_folder or not self._may_probe(folder):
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
        roots = [self._root_of(each) for each in fullest]
        folders = []
        for folder in dict.fromkeys([*roots, *fullest]):
            if folder not in self._by_folder and self._may_probe(folder):
                self._probed[self._root_of(folder)] += 1
                folders.append(folder)
        probe_urls = {
            folder: folder + MADE_UP_NAME + _usual_ending(held[folder], folder) for folder in folders
        }
        chains = yield from ask_through_redirects(probe_urls.values())
        for folder, url in probe_urls.items():
            self._by_folder[folder] = found = yield from self._error_page_from(folder, chains.get(url))
            self.has_any |= bool(found)
        return [*urls]

    def probe_parameters(
        self, pages: list[Resource], arrived: list[Resource], comparer: PageComparer
    ) -> Probing[None]:
        """Probe a value that cannot exist for the query parameter that chooses among a path's pages.

        This is done once for each path that has several pages.
        """
        by_key: defaultdict[tuple[str, frozenset[str]], list[Resource]] = defaultdict(list)
        for page in filter(is_comparable, pages):
            by_key[_key(page.url)].append(page)
        for key, samples in ((key, each) for key, each in by_key.items() if len(each) > 1):
            values = Counter(
                each.name for each in {each for page in samples for each in parameters_of(page.url)}
            )
            # A numeric parameter wins a tie, as a slug beside it is only decoration.
            numeric = {each.name for each in parameters_of(samples[0].url) if each.value.isdecimal()}
            name = max(sorted(key[1]), key=lambda name: (values[name], name in numeric))
            if not (url := self._with_probe_value(samples[0].url, name)):
                continue
            chain = (yield from ask_through_redirects([url])).get(url)
            found = chain and (yield from self._error_page_from_value(chain, samples, comparer))
            if found and found.reason is Reason.SOFT_404:
                self._by_parameters[key], self.has_any = found, True
                errors = [page.url for page in arrived if _key(page.url) == key and found.matches(page)]
                errors += found.redirect[1:] if found.redirect else ()
                self._conclusions.corrections |= dict.fromkeys(errors, Reason.SOFT_404)

    def _error_page_from_value(
        self, chain: list[Resource], samples: list[Resource], comparer: PageComparer
    ) -> Probing[ErrorPage | None]:
        """Return the error page that an unknown parameter value got, if it got one.

        It may get a real page instead: the first, the last, or the one that needs no value.
        """
        if chain[0].redirect_to and _key(chain[-1].url) == _key(chain[0].url):
            return None
        if chain[0].redirect_to:
            return (yield from self._error_page_from_redirect(chain[0], chain[-1], path_of(chain[0].url)))
        text = yield from _error_text(chain[0])
        if (
            not text
            or not text.says_enough
            or text.resembles(self._start)
            or comparer.has_text_of_base(text.page)
        ):
            return None
        text.has_own_title = text.page.title not in ("", self._start.title) and any(
            page.title != text.page.title for page in samples
        )
        alike = [*filter(text.resembles, samples)]
        is_default = (
            alike in (samples[:1], samples[-1:], samples) or self._own_words(text.page) > _MAX_ERROR_WORDS
        )
        return None if is_default else ErrorPage(Reason.SOFT_404, text)

    def probe_unwritten(self, url: str) -> Probing[bool]:
        """Probe a wiki's missing page, and return whether links marked as unwritten can be checked by it."""
        if probe_url := self._with_probe_value(url, parameters_of(url)[0].name):
            text = yield from _error_text((yield from ask(probe_url)))
            if text and text.page.noindex and MADE_UP_NAME in text.words_of(text.page)[0]:
                self._by_parameters[_key(url)], self.has_any = ErrorPage(Reason.SOFT_404, text), True
        return bool(self._by_parameters.get(_key(url)))

    def observe(self, resource: Resource, pending: PendingUrl) -> None:
        if pending.is_start:
            self._start = resource
        elif self.has_any and (found := self._matching(resource)):
            if found.is_fallback and resource.kind is Kind.PAGE:
                self._conclusions.fallbacks.append(resource.url)
                return
            detail = f"redirected to {resource.redirect_to}" if resource.redirect_to else ""
            resource.verdict, resource.reason, resource.detail = found.reason.verdict, found.reason, detail
            # Its links are the error page's, and are not followed.
            resource.redirect_to, resource.canonical, resource.anchors = None, None, []
            resource.notes = FetchNotes(
                fetched=resource.notes.fetched, ends_session=resource.notes.ends_session
            )

    def reason_for(self, resource: Resource) -> Reason | None:
        return found.reason if (found := self._matching(resource)) else None

    def _matching(self, resource: Resource) -> ErrorPage | None:
        if (found := self._error_page_for(resource.url)) and found.matches(resource):
            return found
        # A router has one error page for what it does not know, whatever a folder says of a missing record.
        at_root = (
            self._by_folder.get(self._root_of(resource.url)) if resource.notes.targets.has_router else None
        )
        return (
            at_root if at_root and at_root.reason is Reason.SOFT_404 and at_root.matches(resource) else None
        )

    @property
    def _root(self) -> str:
        is_narrow = self._plan.options.scope == "folder"
        return folder_of(self._plan.landing) if is_narrow else self._plan.root

    def _may_probe(self, folder: str) -> bool:
        root = self._root_of(folder)
        has_room = root in self._probed or root == self._root or len(self._probed) < _MAX_ROOTS
        return has_room and self._probed[root] <= MAX_FOLDERS

    def _root_of(self, url: str) -> str:
        """Return the site's root; or for a route, that of its document's routes."""
        return root_of_routes(url) if "#" in url else self._root

    def _main_folder(self, url: str) -> str:
        """Return the URL's top-level folder: the root for /a/, which is a page in it, and /a/ for /a/b."""
        root = self._root_of(url)
        path = root + url[len(root) :].partition("?")[0] if url.startswith(root) else ""
        end = path.find("/", len(root), -1) if path.startswith(root) else -1
        return path[: end + 1] if end > 0 else root

    def _error_page_for(self, url: str) -> ErrorPage | None:
        if has_parameters(url) and (found := self._by_parameters.get(_key(url))):
            return found
        folder = self._main_folder(url)
        found = self._by_folder.get(folder, self._by_folder.get(self._root_of(url)))
        if found and found.redirect and url == found.redirect[1]:
            return None
        # The page that a catch-all serves for every URL is real at its own URL.
        is_home = without_index_name(path_of(url)).rstrip("/") in (folder.rstrip("/"), self._root.rstrip("/"))
        return (
            None if found and found.reason is Reason.CATCH_ALL and (is_home or url in self.listed) else found
        )

    def _error_page_from(self, folder: str, chain: list[Resource] | None) -> Probing[ErrorPage | None]:
        # A document without scripts stands for all of its routes.
        if not chain or ("#" in folder and "#" not in chain[-1].url):
            return None
        end = chain[-1]
        for hop in chain:
            if hop.redirect_to and MADE_UP_NAME not in hop.redirect_to:
                return (yield from self._error_page_from_redirect(hop, end, folder))
        if MADE_UP_NAME not in path_of(end.url):
            return None
        if (at_root := self._by_folder.get(self._root_of(folder))) and at_root.matches(end):
            return at_root
        if not (text := (yield from _error_text(end))):
            return None
        hints, root = end.notes.targets, self._root_of(folder)
        # The home page of a route is its document.
        home = self._start if root == self._root else (yield from ask(request_url(root))) or self._start
        # Routes are fragments like any other to a document that has no router.
        if_alike = ErrorPage(Reason.CATCH_ALL, text) if hints.has_router or "#" not in folder else None
        if text.resembles(home) or _asks_password(end):
            return if_alike
        is_scripted = hints.has_router or hints.sent_to
        if not text.says_enough or (is_scripted and _texts_of(end) <= _texts_of(home)):
            return if_alike if is_scripted else None
        if folder != root and text.resembles((yield from ask(folder))):
            return if_alike
        text.has_own_title = end.title not in ("", home.title)
        return ErrorPage(Reason.SOFT_404, text)

    def _error_page_from_redirect(
        self, hop: Resource, end: Resource, folder: str
    ) -> Probing[ErrorPage | None]:
        if end.verdict not in (Verdict.OK, Verdict.REDIRECT) or not hop.redirect_to:
            return None
        redirect = hop.status, hop.redirect_to
        is_home = end.url in (self._plan.landing, self._root)
        if is_home or end.redirect_to or _asks_password(end):
            return ErrorPage(Reason.CATCH_ALL, None, redirect)
        is_index = without_index_name(end.url).rstrip("/") == folder.rstrip("/")
        is_real = is_index or end.title == self._start.title != "" or (yield from self._is_real(end))
        return ErrorPage(Reason.CATCH_ALL if is_real else Reason.SOFT_404, None, redirect, is_real)

    def _is_real(self, page: Resource) -> Probing[bool]:
        """Whether the page that unknown URLs redirect to is more than an error page."""
        known = {self._start.url, *self._start.notes.targets.pages}
        if (
            page.noindex
            or page.url in known
            or self._own_words(page) > _MAX_ERROR_WORDS
            or self._plan.has_credentials
        ):
            return not page.noindex
        paths = {*map(path_of, (*known, page.url))}
        links = [
            url
            for url in page.notes.targets.pages
            if path_of(url) not in paths and url not in page.notes.targets.actions
        ]
        outcomes = yield from ask_all([*filter(self._plan.policy.scope.__contains__, links)][:_LINKS_TRIED])
        return any(each.verdict is Verdict.OK for each in outcomes.values())

    def _own_words(self, page: Resource) -> int:
        """Return the number of words in its text that the start page does not have too."""
        blocks = {*_without_numbers(page).blocks} - {*_without_numbers(self._start).blocks}
        return sum(len(each.text.split()) for each in blocks if each.role is Role.TEXT)

    def _with_probe_value(self, url: str, name: str) -> str | None:
        """Return the URL with a value that cannot exist for *name*, or None if its like was probed before."""
        if _key(url) in self._by_parameters:
            return None
        self._by_parameters[_key(url)] = None
        parameter = next(each for each in parameters_of(url) if each.name == name)
        return with_value(url, parameter, _PROBE_NUMBER if parameter.value.isdecimal() else MADE_UP_NAME)


def _error_text(page: Resource | None) -> Probing[ErrorText | None]:
    """Return the page as an ErrorText, fetching it again to learn what changes by itself."""
    if not page or not is_comparable(page):
        return None
    text = ErrorText(page, has_steady_numbers=has_parameters(page.url))
    for _ in range(_MAX_REFETCHES):
        again = yield from ask(page.url)
        text.has_steady_numbers &= again is not None and _numbers_of(again) == _numbers_of(page)
        # A rotating teaser may come twice in a row, so one equal answer does not end the loop.
        if again and is_comparable(again) and _without_numbers(again) != _without_numbers(page):
            text.noise.learn(_without_numbers(page), _without_numbers(again))
            break
    return text


def _without_numbers(page: Resource) -> Fingerprint:
    blocks = page.notes.fingerprint.blocks if page.notes.fingerprint else []
    return Fingerprint(blocks=[each._replace(text=each.shape) for each in blocks])


def _numbers_of(page: Resource) -> set[str]:
    blocks = page.notes.fingerprint.blocks if page.notes.fingerprint else []
    texts = (each.text for each in blocks if each.role is Role.TEXT and not TIME.search(each.text))
    return {number for text in texts for number in NUMBER.findall(text)}


def _texts_of(page: Resource) -> set[str]:
    return {
        each.text for each in _without_numbers(page).blocks if each.role is Role.TEXT and each.place != TITLE
    }


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _key(url: str) -> tuple[str, frozenset[str]]:
    return path_of(url), names_of(url)


def _behaves_alike(error_page: Resource, other: Resource) -> bool:
    """Whether two pages have as many widgets, and their scripts take both to one address or to none."""
    hints = error_page.notes.targets, other.notes.targets
    ours, theirs = (path_of(each.shown_at or each.sent_to) for each in hints)
    return hints[0].widgets == hints[1].widgets and (ours == theirs or MADE_UP_NAME in ours)


def _asks_password(page: Resource) -> bool:
    return bool(page.notes.controls and page.notes.controls.asks_password)


def _usual_ending(urls: set[str], folder: str) -> str:
    """Return the usual ending of the URLs' paths, as a server may route only those to the application."""
    paths = {path_of(url) for url in urls} - {folder}
    endings = sorted(found[0] if (found := _ENDING.search(path)) else "" for path in paths)
    return endings[len(endings) // 2] if endings else ""
