"""The redirects that a site needs after a move."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from sitemapper.analysis.changes.files import FileMatcher, is_static_file
from sitemapper.analysis.changes.matching import Matcher, parents_in
from sitemapper.analysis.map.identity import Clutter
from sitemapper.analysis.similarity import resemblance, signature
from sitemapper.analysis.site import Site
from sitemapper.model.parameters import names_of, without_names
from sitemapper.model.redirects import Address, Confidence, Move, without_chains
from sitemapper.model.urls import bare_path
from sitemapper.model.verdicts import RESPELLINGS, Reason, Verdict
from sitemapper.parsing.http.media import HTML_SUFFIXES
from sitemapper.store.schema import UrlRow

_TRACKING = re.compile(
    r"utm_\w+|[gd]clid|[gw]braid|fbclid|msclkid|ttclid|mc_[ce]id|_ga|_gl|phpsessid|jsessionid", re.IGNORECASE
)
_FILE_VERSION = re.compile(rf"v|ver|version|{_TRACKING.pattern}", re.IGNORECASE)
# Two texts are versions of one if this share of their runs of bytes is in both.
_ALIKE = 0.4
_UNSEEN = "the new crawl did not ask for it, and it may still work"


def plan_moves(old: Site, new: Site) -> list[Move]:
    """Return a move for each URL that worked on the old site, unless the new crawl saw it work too."""
    live = _working_paths(new)
    moves = [*_Planner(old, new, live).moves()]
    moves += [*_without_tracking(moves, live.values()), *_lost_routes(old, new)]
    pages = (path for url, path in live.items() if new.map.entries.get(url) == url)
    return without_chains(sorted([*moves, *_exceptions(moves, pages)], key=lambda move: move.source))


def _lost_routes(old: Site, new: Site) -> Iterator[Move]:
    """Yield a row without a target for each route that is gone, as no rule on a server can catch one."""
    kept = {new.path_of(page.url) for page in new.map.pages}
    for path in (old.path_of(page.url) for page in old.map.pages if "#" in page.url):
        if path not in kept:
            yield Move(path, None, why="a server never sees what follows #, so a script must redirect it")


def _without_tracking(moves: list[Move], live: Iterable[str]) -> Iterator[Move]:
    """Yield a move for the plain form of each URL that is known only with a tracker or a file's version."""
    taken = {*map(Address.of, (*live, *(move.source for move in moves)))}
    for move in (move for move in moves if move.target):
        is_file = is_static_file(move.source) and not move.source.partition("?")[0].endswith(HTML_SUFFIXES)
        idle = _FILE_VERSION if is_file else _TRACKING
        plain = without_names(move.source, [*filter(idle.fullmatch, names_of(move.source))])
        if Address.of(plain) not in taken:
            taken.add(Address.of(plain))
            yield replace(move, source=plain, why=f"the plain form of {move.source}")


def _exceptions(moves: list[Move], pages: Iterable[str]) -> Iterator[Move]:
    """Yield a row without a target for each page of the new site that a more general rule would catch."""
    sources, general = {Address.of(move.source) for move in moves}, defaultdict(list)
    for move in (move for move in moves if move.target):
        path, parameters = Address.of(move.source)
        general[path].append({*parameters})
    for page in (page for page in pages if "?" in page):
        address = Address.of(page)
        if address not in sources and any(each <= {*address.parameters} for each in general[address.path]):
            yield Move(page, None, why="a page of the new site, which no rule must catch")


class _Planner:
    def __init__(self, old: Site, new: Site, working: dict[str, str]) -> None:
        self._old, self._new = old, new
        self._answered, self._working = _working_paths(old), working
        # By address, the URL that the new crawl knows. Of several spellings, one that works.
        paths = (
            (url, new.path_of(url)) for url in new.outcomes if url not in self._working and "#" not in url
        )
        self._known = {Address.of(path): url for url, path in (*paths, *self._working.items())}
        # By old URL, the new one that it has become, and its move unless it is still there.
        self._became: dict[str, str] = {}
        self._moves: dict[str, Move] = {}

    def moves(self) -> Iterator[Move]:
        gone = [url for url in self._answered if not self._settle(url)]
        own = [self._old.outcomes[url] for url in gone if self._has_own_content(url)]
        self._match_pages([row for row in own if row.is_html])
        self._match_files([row for row in own if not row.is_html])
        # A redirect may lead to a page that itself stands for another.
        for url in sorted(gone, key=lambda url: bool(self._old.outcomes[url].redirect_to)):
            if (original := self._original_of(url)) != url:
                self._follow(url, original)
        sources = set()
        for url, move in self._moves.items():
            if (source := Address.of(move.source)) not in sources:
                sources.add(source)
                if (
                    url not in self._old.map.entries
                    and self._old.outcomes.destination(url).url in self._answered
                ):
                    yield replace(move, is_asset=True)
                else:
                    yield move if move.target else self._with_section(url, move)

    def _settle(self, url: str) -> bool:
        """Record what the new site answers at an old URL. Return False if it is gone or was not met."""
        new, path = self._new, self._answered[url]
        if not (known := self._known.get(Address.of(path))):
            return False
        *steps, end = new.outcomes.chain(known)
        reasons = {row.reason for row in steps} - RESPELLINGS
        if known in self._working:
            if not reasons and self._shows_another_page(url, known):
                return False
            self._became[url] = new.map.entries.get(end.url, end.url)
            if reasons:
                target = new.path_of(
                    new.map.address(end.url if self._became[url] == known else self._became[url])
                )
                self._moves[url] = (
                    Move(path, target, Confidence.GUESS, "the new site redirects it, but only temporarily")
                    if Reason.TEMPORARY in reasons and self._old.outcomes[url].reason is not Reason.TEMPORARY
                    else Move(path, target, why="the new site redirects it already")
                )
        elif end.verdict in (Verdict.BROKEN, Verdict.OK) or end.reason is Reason.CATCH_ALL:
            return False
        else:
            doubt = end.reason.phrase if end.reason else end.verdict
            self._moves[url] = Move(path, None, why=f"the new site links to it, but it is untested: {doubt}")
        return True

    def _shows_another_page(self, url: str, known: str) -> bool:
        """Whether the new site answers only as it ignores the query, and with a page of another title."""
        old, new = self._old, self._new
        shown = new.outcomes[new.map.entries.get(known, known)]
        was_page = "?" in url and old.map.entries.get(url) == url and url not in old.map.clutter
        return was_page and shown.url != known and shown.title != old.outcomes[url].title

    def _original_of(self, url: str) -> str:
        """Return the URL that an old one redirects to, repeats or continues, or else the URL itself."""
        old = self._old
        if old.outcomes[url].redirect_to:
            return old.outcomes.destination(url).url
        entry = old.map.entries.get(url, url)
        first = old.map.sorted_entries.shown.get(url, entry)
        return first if first in self._answered else url

    def _has_own_content(self, url: str) -> bool:
        """Whether a URL is worth matching by itself. A canonical URL may be wrong, or name a whole series."""
        old = self._old
        row, entry = old.outcomes[url], old.map.entries.get(url, url)
        if row.redirect_to:
            return False
        if entry == url or entry not in self._answered:
            return True
        if url in old.map.variants:
            return False
        texts = [old.database.text_of(each) for each in (url, entry)]
        return row.title != old.outcomes[entry].title or resemblance(*map(signature, texts)) < _ALIKE

    def _match_pages(self, gone: list[UrlRow]) -> None:
        matches = Matcher(self._old, self._new, gone, self._became).matches() if gone else {}
        for row in gone:
            place, confidence, why, others = matches[row.url]
            # Of a file, only the name and the text of links could be compared.
            confidence = confidence if row.is_html else Confidence.GUESS
            runners_up = tuple(each.path for each in others)
            self._moves[row.url] = Move(
                self._answered[row.url], place and place.path, confidence, why, runners_up
            )
            if place and confidence is not Confidence.GUESS:
                self._became[row.url] = place.url

    def _match_files(self, gone: list[UrlRow]) -> None:
        if not gone:
            return
        rows = map(self._new.outcomes.__getitem__, self._working)
        places = [row for row in rows if not (row.is_html or row.redirect_to)]
        found = FileMatcher(self._old, self._new, gone, places, self._became).matches()
        for row in gone:
            path = self._answered[row.url]
            move = found.get(row.url) or Move(path, None, why="no file is like it")
            # A version in the query, as in style.css?v=2, is not worth a rule that outlives it.
            if (
                move.target
                and _have_one_path(path, move.target)
                and is_static_file(path)
                and self._is_unseen(path)
            ):
                move = Move(path, None, why=_UNSEEN, runners_up=(move.target,))
            self._moves[row.url] = move
        # A document may have become a page.
        self._match_pages([row for row in gone if row.url not in found and row.url in self._old.map.entries])

    def _follow(self, url: str, original: str) -> None:
        """Send a URL where its original went, unless it has a good match of its own."""
        if url in self._became:
            return
        old, path = self._old, self._answered[url]
        if original not in self._answered:
            self._moves[url] = Move(path, old.path_of(original), why="the old site redirected it there")
            return
        original_path = self._answered[original]
        move = self._moves.get(original) or Move(original_path, original_path)
        why = f"{self._relation(url)} {original_path}"
        if not move.target:
            self._moves.setdefault(url, replace(move, source=path, why=f"{why}, which is unmatched"))
        elif self._may_still_work(url, original):
            self._moves[url] = Move(path, None, why=_UNSEEN, runners_up=(move.target,))
        else:
            # One that was worth matching by itself differs from its original.
            confidence = Confidence.GUESS if url in self._moves else move.confidence
            target = self._same_turn(url, original) or self._same_view(path, original_path, move.target)
            self._moves[url] = Move(path, target, confidence, why, move.runners_up)

    def _may_still_work(self, url: str, original: str) -> bool:
        """Whether a URL is an untried view or spelling of a page that stayed. A rule could break that."""
        path = self._answered[url]
        is_view = url in self._old.map.clutter or _have_one_path(path, self._answered[original])
        row = self._old.outcomes[url]
        is_served = row.reason is Reason.ALIAS if row.redirect_to else is_view
        return is_served and original not in self._moves and self._is_unseen(path)

    def _is_unseen(self, path: str) -> bool:
        return Address.of(path) not in self._known

    def _relation(self, url: str) -> str:
        if self._old.outcomes[url].reason is Reason.ALIAS:
            return "another spelling of"
        if self._old.outcomes[url].redirect_to:
            return "the old site redirected it to"
        kind = self._old.map.clutter.get(url)
        if kind in (Clutter.PAGINATION, Clutter.VIEW):
            return "pagination of" if kind is Clutter.PAGINATION else "a view of"
        return "canonicalised to" if self._old.outcomes[url].canonical not in (None, url) else "a copy of"

    def _same_turn(self, url: str, first: str) -> str | None:
        """Return, for a page of pagination, the one with its number in the successor of its first page."""
        if self._old.map.clutter.get(url) is not Clutter.PAGINATION:
            return None
        numbers = _added_numbers(self._answered[url], self._answered[first])
        return self._turns.get((self._became.get(first, ""), numbers))

    @cached_property
    def _turns(self) -> dict[tuple[str, tuple[str, ...]], str]:
        """The paths of the new site's pagination, by first page and by number."""
        new, working = self._new.map, self._working
        firsts = {
            url: new.sorted_entries.shown.get(url)
            for url, kind in new.clutter.items()
            if kind is Clutter.PAGINATION
        }
        return {
            (first, _added_numbers(working[url], working[first])): working[url]
            for url, first in firsts.items()
            if url in working and first in working
        }

    def _same_view(self, path: str, original: str, target: str) -> str:
        """Return the target with the parameters that a view adds to its page, if that is known to work."""
        view, page, place = map(Address.of, (path, original, target))
        added = set(view.parameters) - set(page.parameters) if view.path == page.path else set()
        url = self._known.get(place._replace(parameters=tuple(sorted({*place.parameters, *added}))))
        is_served = added and url in self._working and not self._new.outcomes[url].redirect_to
        return self._working[url] if url and is_served else target

    def _with_section(self, url: str, move: Move) -> Move:
        """Offer first the successor of the nearest page above an unmatched one, short of the home page."""
        if move.why == _UNSEEN or url not in self._old.map.entries:
            return move
        for section in self._sections_of(self._old.map.entries[url]):
            successor = self._became.get(section)
            if successor and section != self._old.home and successor != self._new.home:
                path = self._new.path_of(self._new.map.address(successor))
                return replace(move, runners_up=tuple(dict.fromkeys((path, *move.runners_up))))
        return move

    def _sections_of(self, page: str) -> Iterator[str]:
        """Yield the pages above one in the map, and then those of its folders."""
        folder = bare_path(self._old.path_of(page).partition("?")[0])
        page = self._original_of(page) if page in self._answered else page
        while page := self._parents.get(page, ""):
            yield page
        while folder := folder.rpartition("/")[0]:
            yield self._by_folder.get(folder, "")

    @cached_property
    def _parents(self) -> dict[str, str]:
        return parents_in(self._old)

    @cached_property
    def _by_folder(self) -> dict[str, str]:
        return {bare_path(path): url for url, path in self._answered.items() if url in self._became}


def _added_numbers(path: str, first: str) -> tuple[str, ...]:
    numbers, others = (Counter(re.findall(r"\d+", each)) for each in (path, first))
    return tuple(sorted((numbers - others).elements()))


def _have_one_path(one: str, other: str) -> bool:
    return one.partition("?")[0] == other.partition("?")[0]


def _working_paths(site: Site) -> dict[str, str]:
    """Return, by URL, the path of each of the site's URLs that works or redirects to another site."""
    found, fallbacks = {}, set(site.facts.conclusions.fallbacks)
    for url in sorted(site.outcomes):
        path, end = site.path_of(url), site.outcomes.destination(url)
        leaves_site = end.url != url and end.reason is Reason.EXTERNAL
        is_error_page = url in fallbacks or site.map.clutter.get(end.url) is Clutter.ERROR_PAGE
        is_seen_by_server = path.startswith("/") and "#" not in path
        if is_seen_by_server and (end.verdict is Verdict.OK or leaves_site) and not is_error_page:
            # After two slashes, a table would read a host. Servers take them for one.
            found[url] = f"/{path.lstrip('/')}"
    return found
