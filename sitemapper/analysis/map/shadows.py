"""Comparing the pages of one rewrite with their owners: is each a copy, a history, or a page of its own?"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sitemapper.analysis.crawl import Crawl
from sitemapper.analysis.map.graph import NO_ENTRY, ROOT, Graph
from sitemapper.analysis.map.rewrites import ANY, Rewrite, Shadow
from sitemapper.analysis.similarity import RUN_LENGTH, run_hashes
from sitemapper.model.regions import most_of
from sitemapper.model.verdicts import Kind
from sitemapper.parsing.http.media import MARKDOWN
from sitemapper.store.schema import UrlRow

Runs = NDArray[np.uint32]
ShadowTest = Callable[[Shadow], bool]
_T = TypeVar("_T")

_SAMPLE = 9
# A page's source, or its event or person as a calendar or an address book takes it.
_EXPORTS = ("text/plain", MARKDOWN, "text/calendar", "text/vcard")
_HASH = re.compile(r"[/=+@](?=\d*[a-f])(?=[a-f]*\d)[\da-f]{6,}(?![^/&])")
_NOT_LETTERS = re.compile(r"[\W_]+")
_WORD = re.compile(r"[^\W_]+")
# A revision has a time, where an event in a real history has only a date.
_TIME = re.compile(r"\d:\d\d(?::\d\d)?")
# Only hints, as programs keep these names in any language. A page with text of its own is still a page.
_HISTORY = re.compile(r"[\W_]?(?:history|revisions|blame)", re.IGNORECASE)
_REVISION = re.compile(r"(?<![a-z])(?:rev|revision|version|blame|annotate|source)s?(?![a-z])", re.IGNORECASE)
_PRINT = re.compile(r"print", re.IGNORECASE)
_RELEASE = re.compile(r"/(?:v\d+|v?\d+(?:\.[\dx]+)+)/")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][a-z\d]{2,4})?", re.IGNORECASE)
_IMAGE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|mp[34]|webm|ogg)(?:$|\?)", re.IGNORECASE)

# Sizes of text are in bytes of letters and digits. A shorter stretch may be markup, a name or a date.
_SENTENCE = 40
# What the author, the date and the summary of one revision may take.
_REVISION_SIZE = 100
# A copy has this share of its page's text, and of the words of its title.
_COPIED_TEXT, _COPIED_TITLE = 0.3, 0.6
# For each byte that it has from its page, a revision may have this much in sentences of its own, and in all.
_OWN_SENTENCES, _OWN_TEXT = 0.05, 0.5
# The share of views that a rewrite needs: for old versions, which differ; as a rule; and for pages that form
# a site of their own, as an old manual does.
_HALF, _MOST, _NEARLY_ALL = 0.5, 0.7, 0.9


def _share(test: ShadowTest, shadows: list[Shadow]) -> float:
    return sum(map(test, shadows)) / len(shadows)


class _Holdings(NamedTuple):
    """The sizes of a shadow's text, without its template's."""

    copied: int
    # The same, as a share of its owner's.
    copied_share: float
    own: int
    own_sentences: int


class ShadowSet:
    """The shadows of one rewrite. What most of a sample of them have is their template."""

    def __init__(self, crawl: Crawl, graph: Graph, rewrite: Rewrite, shadows: list[Shadow]) -> None:
        self._crawl, self._graph = crawl, graph
        self.rewrite, self.shadows = rewrite, shadows
        self.is_named = any(map(_HISTORY.fullmatch, rewrite.added))
        one_each = [*{each.owner: each for each in shadows}.values()]
        self.sample = one_each[:: -(-len(one_each) // _SAMPLE)]

    @cached_property
    def gives_copies(self) -> bool:
        is_numbered, copies = ANY in self.rewrite.added, partial(_share, self.is_copy, self.sample)
        if any(map(_LANGUAGE.fullmatch, self.rewrite.added)):
            return False
        if self._forms_a_site:
            # With no number in its paths, it is another region or branch.
            return is_numbered and copies() >= _NEARLY_ALL
        return copies() >= (_HALF if is_numbered else _MOST)

    def is_copy(self, shadow: Shadow) -> bool:
        row, owner = map(self._row, shadow)
        if not (row.is_html and owner.is_html):
            # An export is a copy, unless it has a file name of its own.
            last = self.rewrite.added[-1] if self.rewrite.is_at_end else ""
            return owner.is_html and row.content_type in _EXPORTS and "." not in last[1:] and last != ANY
        # A list of one item has all that item's text too, but another title.
        if not self._has_owners_title(shadow) or self._heads_a_folder(shadow):
            return False
        if (holds := self._holdings(shadow)).copied_share < _COPIED_TEXT:
            return False
        if not self._is_revision(shadow):
            # A price, a date or a town is all that a page needs of its own.
            return self._adds_nothing(shadow)
        links = {*self._graph.links_of(shadow.entry)} - self._template_links
        commits = sum(bool(_HASH.search(self._graph.urls[each])) for each in links - {*shadow, NO_ENTRY})
        return (
            holds.own_sentences <= _OWN_SENTENCES * holds.copied + _REVISION_SIZE * commits
            and holds.own <= _OWN_TEXT * holds.copied + _REVISION_SIZE * commits + _SENTENCE
            and not self._has_own_picture(shadow)
        )

    def may_be_old_version(self, shadow: Shadow) -> bool:
        return ANY in self.rewrite.added and not self._forms_a_site and not self._has_own_picture(shadow)

    def history_test(self, copies: Mapping[int, int], versions: Mapping[int, int]) -> ShadowTest | None:
        """Return a test for lists of revisions, unless few of the shadows pass it.

        *copies* has each copy's page, and *versions* has those of them that add a number or a hash.
        """
        with_copies = {*copies.values()}

        def is_history(shadow: Shadow) -> bool:
            page, row = copies.get(shadow.owner, shadow.owner), self._row(shadow.entry)
            if not (row.is_html and (self.is_named or page in with_copies)) or self._has_own_picture(shadow):
                return False
            revisions = sum(versions.get(each) == page for each in {*self._graph.links_of(shadow.entry)})
            if self.is_named:
                revisions = max(revisions, len(_TIME.findall(self._crawl.database.text_of(row.url))))
            return revisions > 0 and self._holdings(shadow).own <= _SENTENCE + _REVISION_SIZE * revisions

        return is_history if _share(is_history, self.sample) >= _HALF else None

    @cached_property
    def _forms_a_site(self) -> bool:
        """Whether the shadows link to each other where their owners do, and not as the pages of a commit."""
        owner_of, links_of = dict(self.shadows), self._graph.links_of

        def mirrors_owner(shadow: Shadow) -> bool:
            linked = {owner_of.get(each) for each in links_of(shadow.entry)} - {shadow.owner}
            is_commit = _HASH.search(self._graph.urls[shadow.entry])
            return not (is_commit or linked.isdisjoint(links_of(shadow.owner)))

        return not self.rewrite.is_at_end and _share(mirrors_owner, self.sample) >= _HALF

    def _is_revision(self, shadow: Shadow) -> bool:
        """Whether what its URL adds names a revision, a commit or a release."""
        url, owners_url = (self._graph.urls[each] for each in shadow)
        is_numbered = any(each.search(url) and not each.search(owners_url) for each in (_HASH, _RELEASE))
        return is_numbered or any(map(_REVISION.search, self.rewrite.added))

    def _adds_nothing(self, shadow: Shadow) -> bool:
        """Whether each of its words, numbers and files is its owner's or its template's."""
        row, owner = map(self._row, shadow)
        words, owners_words = map(self._words_of, shadow)
        files, owners_files = map(self._files_of, shadow)
        return (
            (_words(row.title) <= _words(owner.title) or any(map(_PRINT.search, self.rewrite.added)))
            and words <= owners_words | self._template_words | _words(row.url)
            and files <= owners_files | self._template_files
        )

    def _heads_a_folder(self, shadow: Shadow) -> bool:
        """Whether it leads to pages below its own path that its owner lacks, and is no old version."""
        urls = self._graph.urls
        folder = f"{urls[shadow.entry].rstrip('/')}/"
        below = (urls[each].startswith(folder) for each in self._own_links(shadow))
        return ANY not in self.rewrite.added and self.rewrite.is_at_end and any(below)

    def _has_owners_title(self, shadow: Shadow) -> bool:
        title, owners_title, site_name = (self._row(each).title for each in (*shadow, ROOT))
        wanted = {*filter(str.isalpha, _words(owners_title) - _words(site_name, *self.rewrite.removed))}
        return len(wanted & _words(title)) >= _COPIED_TITLE * len(wanted)

    def _holdings(self, shadow: Shadow) -> _Holdings:
        runs, owners_runs = map(self._runs_of, shadow)
        in_template, in_owner = _covered(runs, self._template_runs), _covered(runs, owners_runs)
        copied = int(np.count_nonzero(in_owner & ~in_template))
        whole = int(np.count_nonzero(~_covered(owners_runs, self._template_runs)))
        edges = np.flatnonzero(np.diff(~(in_template | in_owner), prepend=False, append=False))
        own = edges[1::2] - edges[::2]
        return _Holdings(copied, copied / max(whole, 1), int(own.sum()), int(own[own >= _SENTENCE].sum()))

    def _own_links(self, shadow: Shadow) -> set[int]:
        links, owners_links = ({*self._graph.links_of(each)} for each in shadow)
        return links - owners_links - self._template_links - {*shadow, NO_ENTRY}

    def _has_own_picture(self, shadow: Shadow) -> bool:
        files, owners_files = map(self._files_of, shadow)
        own = files - owners_files - self._template_files
        return any(_IMAGE.search(self._crawl.link_index.urls[each]) for each in own)

    @cached_property
    def _template_runs(self) -> Runs:
        # Of those at both ends of the rewrite, as the owners' template is no content either.
        sides = ([np.unique(self._runs_of(each)) for each in side] for side in zip(*self.sample, strict=True))
        counted = (np.unique(np.concatenate(side), return_counts=True) for side in sides)
        return np.concatenate([runs[counts >= most_of(len(self.sample))] for runs, counts in counted])

    @cached_property
    def _template_words(self) -> set[str]:
        return _in_most([self._words_of(each.entry) for each in self.sample])

    @cached_property
    def _template_links(self) -> set[int]:
        return _in_most([{*self._graph.links_of(each.entry)} for each in self.sample])

    @cached_property
    def _template_files(self) -> set[int]:
        return _in_most([self._files_of(each.entry) for each in self.sample])

    def _row(self, entry: int) -> UrlRow:
        return self._crawl.outcomes[self._graph.urls[entry]]

    def _runs_of(self, entry: int) -> Runs:
        # Without spaces and punctuation, a page's source reads much as the page does.
        return run_hashes(_NOT_LETTERS.sub("", self._crawl.database.text_of(self._graph.urls[entry])))

    def _words_of(self, entry: int) -> set[str]:
        return _words(self._crawl.database.text_of(self._graph.urls[entry]))

    def _files_of(self, entry: int) -> set[int]:
        """Return what it loads, and what it links to or frames outside the site."""
        index, url = self._crawl.link_index, self._graph.urls[entry]
        linked = index.pages.get(url, ())
        outside = (each for each in linked if self._crawl.outcomes[index.urls[each]].kind is Kind.EXTERNAL)
        return {*index.assets.get(url, ()), *outside}


def _covered(runs: Runs, known: Runs) -> NDArray[np.bool_]:
    """Return, by byte of a text, whether it lies in one of the known runs."""
    return np.convolve(np.isin(runs, known), np.ones(RUN_LENGTH, bool)).astype(bool)


def _in_most(sets: list[set[_T]]) -> set[_T]:
    return {each for each, count in Counter(chain(*sets)).items() if count >= most_of(len(sets))}


def _words(*texts: str) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text.casefold())}
