"""The item, `Resource`: what one fetch found, with its links and the crawl's own notes on it."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import InitVar, dataclass, field, fields
from functools import cache
from itertools import compress, count
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, Self

import orjson

from sitemapper.model.fingerprint import Controls, Fingerprint
from sitemapper.model.regions import REGIONS_BY_INITIAL, Region
from sitemapper.model.text import one_line
from sitemapper.model.urls import C0_OR_SPACE, split_route
from sitemapper.model.verdicts import Kind, Reason, Verdict

__all__ = ["Kind", "Link", "Reason", "Record", "RecordLink", "Resource", "Verdict"]


@cache
def _getter_of_fields(cls: type) -> Callable[[object], tuple[object, ...]]:
    return attrgetter(*(each.name for each in fields(cls)))


def _by_position(record: object) -> tuple[type, tuple[object, ...]]:
    """Pickle a record without its fields' names. Every page's records come from another process."""
    cls: type = type(record)
    return cls, _getter_of_fields(cls)(record)


@dataclass(frozen=True, slots=True)
class Link:
    """One use of a URL in a page."""

    url: str
    href: str
    fragment: str
    text: str
    element: str
    line: int
    nofollow: bool = False
    cut: bool = False


@dataclass(frozen=True, slots=True)
class RecordLink:
    href: str
    url: str
    text: str


@dataclass(frozen=True, slots=True)
class Record:
    """One entry of a page's list. `url` is its own page, and `fields` has its value in each column."""

    text: str
    links: list[RecordLink]
    url: str | None = field(default=None, compare=False)
    fields: dict[str, str] = field(default_factory=dict, compare=False)


@dataclass(slots=True)
class Targets:
    """The distinct URLs that one resource uses, in order."""

    pages: list[str] = field(default_factory=list)
    assets: list[str] = field(default_factory=list)
    # The whole URLs of links that `ignore_args` cut.
    uncut: list[str] = field(default_factory=list)
    # Those of its assets that are sitemaps to read.
    sitemaps: list[str] = field(default_factory=list)
    # How many of `pages`, from the end, only scripts link to.
    scripted: int = 0
    # Those of `pages` whose links are marked as doing something, and as leading to an unwritten page.
    actions: list[str] = field(default_factory=list)
    unwritten: list[str] = field(default_factory=list)
    # Those of `pages` whose links are marked for a script to follow.
    for_scripts: list[str] = field(default_factory=list)
    # The resource's encoding, which its style sheets inherit unless they name another.
    encoding: str = "utf-8"
    # What its scripts asked for and did not get, so that links may be missing.
    failed_load: str = ""
    # Why part of a listing on it was not reached, and the details.
    unreached: tuple[Reason, str] | None = None
    # It links to routes after `#/`, which a crawl that does not render cannot follow.
    has_routes: bool = False
    # The other address that its scripts showed it at, and the one that they tried to leave it for.
    shown_at: str = ""
    sent_to: str = ""
    # Its scripts listen for a change of the address, and read cookies.
    has_router: bool = False
    reads_cookies: bool = False
    # How many form fields and canvases it shows when rendered. A page may have nothing else.
    widgets: int = 0
    # For a sitemap: each page whose entry names a translation, with its language code and URL.
    alternates: list[tuple[str, str, str]] = field(default_factory=list)
    # For robots.txt: its text.
    robots: str = ""

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return _by_position(self)


@dataclass(slots=True)
class LinkTable:
    """A resource's links as columns, which are far quicker to build than a record for each."""

    # Indexes into Targets.pages or .assets; below 0 for a link that names no resource.
    targets: list[int] = field(default_factory=list)
    hrefs: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    elements: list[str] = field(default_factory=list)
    lines: list[int | None] = field(default_factory=list)
    # Places in the columns above.
    nofollow: list[int] = field(default_factory=list)
    cut: list[int] = field(default_factory=list)
    # Where each link begins on its line. It ends with the last link that has a column.
    columns: list[int] = field(default_factory=list)
    # The initial of each link's region.
    regions: str = ""

    def extend(
        self,
        targets: Iterable[int],
        hrefs: Iterable[str],
        texts: Iterable[str],
        elements: Iterable[str],
        lines: Iterable[int | None],
        regions: str,
    ) -> None:
        self.regions += regions
        self.targets += targets
        self.hrefs += hrefs
        self.texts += texts
        self.elements += elements
        self.lines += lines

    def note_columns(self, columns: list[int]) -> None:
        """Record the columns of the links that were added last."""
        self.columns += [0] * (len(self.targets) - len(columns) - len(self.columns)) + columns

    def pack(self) -> bytes:
        return orjson.dumps(self) if self.targets else b"{}"


class PlacedLink(NamedTuple):
    """A link, with what a feed does not show of its place."""

    link: Link
    # 0 unless the line is too long to search by eye.
    column: int
    region: Region


def unpack_links(packed: bytes, urls: list[str], only: Container[str] | None = None) -> Iterator[PlacedLink]:
    """Yield the links of a packed table, or just those that lead to one of *only*."""
    table = LinkTable(**orjson.loads(packed))
    wanted = {index for index in set(table.targets) if index >= 0 and (only is None or urls[index] in only)}
    nofollow, cut = set(table.nofollow), set(table.cut)
    for at in compress(count(), map(wanted.__contains__, table.targets)):
        href = table.hrefs[at].strip(C0_OR_SPACE)
        url, text = urls[table.targets[at]], one_line(table.texts[at])
        use = href, anchor_of(href, url), text, table.elements[at], table.lines[at] or 0
        link = Link(url, *use, at in nofollow, at in cut)
        column = table.columns[at] if at < len(table.columns) else 0
        yield PlacedLink(link, column, REGIONS_BY_INITIAL[table.regions[at]])


def fragment_of(href: str) -> str:
    fragment = href.partition("#")[2]
    # The URL parser drops tabs and line breaks wherever they stand.
    return fragment if fragment.isprintable() else fragment.translate({9: None, 10: None, 13: None})


def anchor_of(href: str, url: str) -> str:
    """Return a link's fragment, without the route that is part of its target's URL."""
    fragment = fragment_of(href)
    return split_route(fragment)[1] if "#" in url or fragment.startswith(("/#", "!#", "!/#")) else fragment


@dataclass(slots=True)
class FetchNotes:
    """What the crawl keeps of a fetch for its own use. None of it reaches a feed."""

    # What the crawl goes on to.
    targets: Targets = field(default_factory=Targets)
    # Replaces `targets` when links are recorded and not followed, as in a crawl of a list.
    unfollowed: Targets | None = None
    # Links stay packed as JSON until someone asks: a large site has millions, and few are ever shown.
    page_links: bytes = b"{}"
    asset_links: bytes = b"{}"
    outline: bytes = b"{}"
    # By page, the fragments that links ask of it.
    fragments: bytes = b"{}"
    # None unless it is an HTML page.
    controls: Controls | None = None
    # Only for a page that may be compared with another.
    fingerprint: Fingerprint | None = None
    # A Content as JSON, if the crawl reads that. It stays packed, as it is needed only after the crawl.
    content: bytes = b"null"
    # The page's source in UTF-8, with `keep_html`.
    html: bytes = b""
    # By name, why a field of `extract` was given up.
    failed_fields: dict[str, str] = field(default_factory=dict)
    # In bytes, if the answer says.
    size: int | None = None
    # From the request to the headers of its answer.
    seconds: float | None = None
    redirect_fragment: str | None = None
    # Only for folders and their index pages, to tell whether the two are the same.
    digest: int | None = None
    # A digest of its page links as written. A page that is served for many URLs has the same on all.
    links_digest: int | None = None
    is_html: bool = False
    has_scripts: bool = False
    sets_cookie: bool = False
    # It empties or expires a cookie that the user gave.
    ends_session: bool = False
    # It took a second try, with the cookie that its own redirects had set.
    needed_cookie: bool = False
    etag: str | None = None
    last_modified: str | None = None
    # The headers that a 304 must repeat, if the page is to mean what it did.
    directives: str = ""
    fetched: float = 0
    # It came from this crawl's own rows in the database.
    is_stored: bool = False

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return _by_position(self)

    @property
    def linked(self) -> Targets:
        """The URLs that the link tables refer to."""
        return self.unfollowed or self.targets

    def placed_links(self, only: Container[str] | None = None) -> list[PlacedLink]:
        """Return its page links and then its asset links, or just those that lead to one of *only*."""
        return [
            *unpack_links(self.page_links, self.linked.pages, only),
            *unpack_links(self.asset_links, self.linked.assets, only),
        ]


@dataclass
class Resource:
    """The outcome of one URL, the links that it uses and the anchors that it defines."""

    url: str
    kind: Kind
    verdict: Verdict = Verdict.OK
    reason: Reason | None = None
    status: int | None = None
    detail: str = ""
    redirect_to: str | None = None
    content_type: str = ""
    title: str = ""
    canonical: str | None = None
    noindex: bool = False
    modified: str | None = None
    anchors: list[str] = field(default_factory=list)
    links: list[Link] = field(init=False, repr=False)
    records: list[Record] = field(default_factory=list, repr=False)
    # By name, the values that `extract` found.
    fields: dict[str, list[str]] = field(default_factory=dict, repr=False, kw_only=True)
    kept: InitVar[FetchNotes | None] = None

    def __post_init__(self, kept: FetchNotes | None) -> None:
        self.notes = kept or FetchNotes()
        # dataclasses.replace takes it from here.
        vars(self)["kept"] = self.notes

    @classmethod
    def because(
        cls, reason: Reason, url: str, kind: Kind, status: int | None = None, detail: str = ""
    ) -> Self:
        return cls(url, kind, reason.verdict, reason, status, detail)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name != "links":
                raise AttributeError(name)
            self.links = sorted((each.link for each in self.notes.placed_links()), key=attrgetter("line"))
            return self.links
