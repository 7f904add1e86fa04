"""Finding a site's administration, so that a crawl with credentials does not go on into it."""

from collections import Counter
from collections.abc import Iterator, Set
from http import HTTPStatus

from sitemapper.analysis.map.comparing import is_comparable
from sitemapper.crawling.pending import Probe, Probing
from sitemapper.items import Resource
from sitemapper.model.families import from_root
from sitemapper.model.fingerprint import Block, Role
from sitemapper.model.parameters import path_of
from sitemapper.model.urls import origin_of

# A link's place in the template, and its target.
PlacedLink = tuple[int, str]
# A bar with fewer links may be no more than a member's own menu.
_SMALLEST_TOOLBAR = 8
_SMALLEST_FRAME = 3


class Administration:
    """Recognises the pages of a site's administration.

    They are closed to an anonymous visitor, and lack the site's frame or are the items of an editor's
    toolbar. The frame is the links that the start shares with most pages, so an area that holds the start
    has it.
    """

    def __init__(self, has_cookies: bool) -> None:
        self._has_cookies = has_cookies
        # One password guards the whole server, as on a staging site, so being closed says nothing of an area.
        self._is_all_closed = False
        self._frame: set[PlacedLink] = set()
        self._shared: Counter[PlacedLink] = Counter()
        self._page_count = 0
        # The start's links without credentials. None until they are needed; empty if the start is closed.
        self._public: set[PlacedLink] | None = None
        self._site_folders: set[str] = set()
        self._pages: set[str] = set()
        self._folders: set[str] = set()

    def covers(self, url: str, referrers: Set[str]) -> bool:
        return not self._folders.isdisjoint(_folders_of(url)) or bool(referrers and referrers <= self._pages)

    def find(self, start: Resource, arrived: list[Resource], requested: Set[str]) -> Probing[None]:
        """Learn from a round's pages, given the URLs that have been requested so far."""
        pages = {page.url: page for page in arrived if is_comparable(page)}
        links = {url: _links_of(page) for url, page in pages.items()}
        self._learn_frame(start, [each for url, each in links.items() if url != start.url])
        # Only a page that leads somewhere new is worth a second request.
        hubs = {url for url, page in pages.items() if not requested >= {*page.notes.targets.pages}} - {
            start.url
        }
        if self._public is None and self._frame and hubs:
            anonymous = (yield [Probe(start.url, is_anonymous=True)]).get(start.url)
            self._public = _links_of(anonymous) if anonymous and _is_same_page(anonymous, start) else set()
            is_refused = anonymous is not None and anonymous.status == HTTPStatus.UNAUTHORIZED
            self._is_all_closed = is_refused and not self._has_cookies
        if self._is_all_closed:
            return
        frame, toolbar = self._frame & (self._public or self._frame), self._toolbar()
        # An administration links to the site's home page too.
        frame = {link for link in frame if link[1] != start.url} or frame
        suspects = {
            url for url, each in links.items() if url in toolbar or (frame and frame.isdisjoint(each))
        }
        self._site_folders.update(folder for url in links.keys() - suspects for folder in _folders_of(url))
        probes = [Probe(url, is_anonymous=True) for url in sorted(suspects & hubs)]
        for url, anonymous in ((yield probes) if probes else {}).items():
            if not _is_same_page(anonymous, pages[url]):
                self._pages.add(url)
                self._folders.update(
                    [each for each in _folders_of(url) if each not in self._site_folders][:1]
                )

    def _learn_frame(self, start: Resource, others: list[set[PlacedLink]]) -> None:
        of_start = _links_of(start)
        self._shared.update(link for links in others for link in of_start & links)
        self._page_count += len(others)
        common = {link for link, count in self._shared.items() if 2 * count >= self._page_count}
        self._frame |= _in_landmarks(start)
        # A few links that pages share are no frame, unless one of them leads home.
        if len(common) >= _SMALLEST_FRAME or any(url == start.url for _, url in common):
            self._frame |= common

    def _toolbar(self) -> set[str]:
        """Return the targets of the start's shared links in places that an anonymous visitor is not shown."""
        places = {place for place, _ in self._public or ()}
        urls = {url for place, url in (*self._frame, *self._shared) if places and place not in places}
        urls -= {url for _, url in self._public or ()}
        return urls if len(urls) >= _SMALLEST_TOOLBAR else set()


def _links_of(page: Resource) -> set[PlacedLink]:
    links = page.notes.fingerprint.links if page.notes.fingerprint else ()
    return {(place, page.notes.targets.pages[target]) for place, target in links}


def _in_landmarks(page: Resource) -> set[PlacedLink]:
    places = {block.place for block in _blocks_of(page) if block.role is Role.FRAME}
    return {link for link in _links_of(page) if link[0] in places}


def _folders_of(url: str) -> Iterator[str]:
    """Yield the folders that a URL lies in below the root, from the outermost, and then its own path."""
    segments = from_root(path_of(url)).strip("/").split("/")
    return ("/".join([origin_of(url), *segments[: at + 1]]) for at in range(len(segments)))


def _is_same_page(anonymous: Resource, member: Resource) -> bool:
    """Whether an anonymous visitor gets the member's page, and not a refusal or a login form."""
    seen, own = ({each.text for each in _blocks_of(page)} for page in (anonymous, member))
    asks = [bool(page.notes.controls and page.notes.controls.asks_password) for page in (anonymous, member)]
    asks_more = asks[0] and not asks[1]
    return (
        is_comparable(anonymous)
        and anonymous.title == member.title
        and 2 * len(seen & own) > len(seen)
        and not asks_more
    )


def _blocks_of(page: Resource) -> list[Block]:
    return page.notes.fingerprint.blocks if page.notes.fingerprint else []
