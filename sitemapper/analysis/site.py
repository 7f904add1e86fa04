"""A finished crawl, and the answers that exporters need."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Self

import orjson

from sitemapper.analysis.anchors import missing_anchors
from sitemapper.analysis.clutter import Clutter, MapEntries, merge_variants, sort_entries
from sitemapper.analysis.completeness import Omission, cut_short, group_omissions, spoils_completeness
from sitemapper.analysis.graph import Graph
from sitemapper.analysis.hierarchy.evidence import Evidence, PageOutline
from sitemapper.analysis.hierarchy.links import by_links
from sitemapper.analysis.hierarchy.outline import by_outline
from sitemapper.analysis.hierarchy.paths import by_paths
from sitemapper.analysis.labels import shared_suffix
from sitemapper.analysis.link_index import LinkIndex
from sitemapper.analysis.map_all import add_clutter
from sitemapper.analysis.outcomes import Outcomes
from sitemapper.analysis.pages import find_entries, find_twins
from sitemapper.analysis.problems import Problem, find_problems
from sitemapper.analysis.scripted import reached_only_by_scripts
from sitemapper.analysis.traps import Trap, find_traps
from sitemapper.analysis.tree import Node, assemble
from sitemapper.analysis.variants import find_forms, find_variants
from sitemapper.items import Link, unpack_links
from sitemapper.model.errors import SitemapperError
from sitemapper.model.lessons import Variant
from sitemapper.model.text import counted, natural_order
from sitemapper.model.urls import cut_arguments
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.options import Options
from sitemapper.parsing.outline import Outline
from sitemapper.store.database import CrawlDatabase, JsonColumn
from sitemapper.store.schema import UrlRow


class Site:
    """Each answer is worked out when it is first asked for."""

    def __init__(
        self, database: CrawlDatabase, options: Options, baseline: dict[str, Verdict] | None = None
    ) -> None:
        self._baseline = baseline or {}
        self.database = database
        self.options = options
        self.facts = database.facts

    @classmethod
    def open(cls, path: Path, /, **overrides: object) -> Self:
        """A kept crawl, with the options that it was made with."""
        database = CrawlDatabase.open(path)
        return cls(database, Options.parse(database.facts.options | overrides))

    def relative(self, url: str) -> str:
        """A URL of the site as a path from its root; any other as it is."""
        root = self.facts.root
        return url[len(root) - 1 :] if url.startswith(root) else url

    def label(self, page: UrlRow) -> str:
        return page.title.removesuffix(self._suffix)

    @cached_property
    def outcomes(self) -> Outcomes:
        outcomes = Outcomes((record.url, record) for record in self.database.records())
        for url in outcomes.keys() & self.facts.lessons.error_pages:
            outcomes[url] = UrlRow(url, Kind.PAGE, Verdict.BROKEN, Reason.SOFT_404, outcomes[url].status)
        return outcomes

    @cached_property
    def link_index(self) -> LinkIndex:
        return LinkIndex(self.outcomes, self.database.targets())

    @cached_property
    def problems(self) -> dict[str, Problem]:
        fragments = self.database.fragments() if self.options.check_anchors else {}
        missing = missing_anchors(fragments, self.outcomes, self.anchors_of)
        found = find_problems(self.outcomes, missing, self.links_to, self._twins)
        return {url: problem for url, problem in found.items() if not self.is_ignored(url)}

    @cached_property
    def failing(self) -> set[str]:
        """The URLs of the problems that fail a check."""
        strict = self.options.fail_on == "unverified"
        serious = {
            url for url, problem in self.problems.items() if strict or problem.verdict is Verdict.BROKEN
        }
        return serious - self.known

    @cached_property
    def known(self) -> set[str]:
        """The URLs of the problems that were at least as bad in the baseline."""
        earlier = ((url, self._baseline.get(self.relative(url))) for url in self.problems)
        return {url for url, verdict in earlier if verdict in (Verdict.BROKEN, self.problems[url].verdict)}

    @cached_property
    def orphans(self) -> list[str]:
        """Working pages that no link leads to."""
        graph = self.graph
        return (
            sorted(graph.urls[page] for page in graph.walk.orphans - graph.leaves)
            if self.facts.is_whole
            else []
        )

    @cached_property
    def scripted(self) -> list[str]:
        """Working pages that cannot be reached without running scripts."""
        return sorted(self.graph.urls[page] for page in self._scripted)

    @property
    def unchecked_external(self) -> int:
        return sum(gap.number for gap in self.left_out if gap.reason is Reason.EXTERNAL)

    @property
    def headline(self) -> str:
        unverified = self.count(Verdict.UNVERIFIED)
        found = f"{counted(len(self.pages), 'page')}, {counted(self.count(Verdict.BROKEN), 'broken link')}"
        return f"{found}, {unverified:,} unverified" if unverified else found

    @cached_property
    def entries(self) -> dict[str, str]:
        """For each URL that the map shows in some way, the URL that it is shown as."""
        entries = find_entries(self.outcomes, self._twins, self.problems)
        return merge_variants(entries, self._variants, entries.get(self.facts.landing, ""))

    @property
    def clutter(self) -> dict[str, Clutter]:
        """The working URLs that the map leaves out, and what each is."""
        return self._map_entries.clutter

    @cached_property
    def traps(self) -> list[Trap]:
        return find_traps(self.outcomes.values())

    @cached_property
    def pages(self) -> list[UrlRow]:
        """The working pages, sorted."""
        views = {url for url, kind in self.clutter.items() if kind is Clutter.VIEW}
        urls = set(self.entries.values()) - self.problems.keys() - views
        return [self.outcomes[url] for url in sorted(urls)]

    @cached_property
    def graph(self) -> Graph:
        return Graph.build(self._root, self._map_entries, self.link_index, self.problems)

    @cached_property
    def tree(self) -> Node:
        if self.options.hierarchy == "outline":
            placement = by_outline(self.graph, Evidence(self.graph, self._outlines(), self._later_outlines()))
        else:
            placement = (by_links if self.options.hierarchy == "links" else by_paths)(self.graph)
        nodes = [self._node(url) for url in self.graph.urls]
        for page in self.graph.walk.orphans if self.facts.is_whole else ():
            nodes[page].orphan = True
        for page in self._scripted:
            nodes[page].scripted = True
        tree = assemble(nodes, placement)
        if self.options.map_all:
            add_clutter(
                tree, [*map(self._node, self.clutter)], self._map_entries, self.graph, self.link_index
            )
        return tree

    @cached_property
    def left_out(self) -> list[Omission]:
        return group_omissions(record for record in self._all_records() if record.verdict is Verdict.SKIPPED)

    @cached_property
    def gaps(self) -> list[Omission]:
        """Why the crawl is incomplete; empty if it is complete."""
        return group_omissions(
            each
            for each in self._all_records()
            if spoils_completeness(each) and not self.is_ignored(each.url)
        )

    def is_ignored(self, url: str) -> bool:
        return any(re.search(pattern, url) for pattern in self.options.ignore)

    def count(self, verdict: Verdict) -> int:
        return sum(problem.verdict is verdict for problem in self.problems.values())

    def anchors_of(self, url: str) -> list[str]:
        anchors: list[str] = orjson.loads(self.database.packed("anchors", url))
        return anchors

    def links_to(self, urls: set[str]) -> Iterator[tuple[str, Link]]:
        """Every link to one of *urls*, and the page that holds it."""
        columns: list[JsonColumn] = ["page_links", "asset_links"]
        for column, links in zip(columns, (self.link_index.pages, self.link_index.assets), strict=True):
            for page, targets in self.link_index.users(links, urls):
                for link in unpack_links(self.database.packed(column, page), targets, only=urls):
                    yield page, link

    def check_publishable(self) -> None:
        """Refuse to let an output that visitors or search engines will see lose part of the site."""
        if not self.facts.own:
            raise SitemapperError(f"{self.facts.landing} is not your own site, which SITEMAPPER_HOME names")
        if self.options.allow_partial:
            return
        anyway = "`allow_partial=true` writes it anyway"
        if self.gaps:
            raise SitemapperError(f"the crawl is incomplete ({'. '.join(map(str, self.gaps))}). {anyway}")
        unverified = [
            problem
            for url, problem in self.problems.items()
            if problem.verdict is Verdict.UNVERIFIED and self.outcomes[url].kind is Kind.PAGE
        ]
        if len(unverified) > max(5, (len(self.pages) + len(unverified)) / 10):
            first = unverified[0]
            cause = f"{len(unverified):,} pages are unverified, such as {first.url} ({first.explanation})"
            raise SitemapperError(f"{cause}. {anyway}")

    @cached_property
    def _suffix(self) -> str:
        # The home page's title is often the site's name alone.
        return shared_suffix(
            page.title for page in self.pages if page.url != self.graph.urls[0] or len(self.pages) < 3
        )

    @cached_property
    def _scripted(self) -> set[int]:
        return reached_only_by_scripts(self.graph, self.link_index)

    @property
    def _root(self) -> str:
        return self.entries.get(self.facts.landing, self.facts.landing)

    @cached_property
    def _variants(self) -> dict[str, Variant]:
        has_learned = self.options.ignore_args is None and self.facts.folder is None
        forms = find_forms(self.outcomes, self.facts.landing, self.database.asks_text)
        return forms | find_variants(
            self.outcomes, self.link_index, self.facts.lessons.variants, not has_learned
        )

    @cached_property
    def _map_entries(self) -> MapEntries:
        return sort_entries(
            self.entries, self._variants, self._root, self.outcomes, self.link_index, self.problems
        )

    @cached_property
    def _twins(self) -> dict[str, str]:
        return find_twins(self.outcomes)

    def _outlines(self) -> Iterator[PageOutline]:
        for url, outline in self.database.outlines():
            if self._map_entries.shown.get(url) == url and url in self.link_index.pages:
                yield self._page_outline(url, outline)

    def _later_outlines(self) -> Iterator[PageOutline]:
        later = (url for url, kind in self.clutter.items() if kind is Clutter.LATER_PAGE)
        for url in sorted(self._map_entries.shown.keys() & later, key=natural_order):
            yield self._page_outline(url, Outline(**orjson.loads(self.database.packed("outline", url))))

    def _page_outline(self, url: str, outline: Outline) -> PageOutline:
        numbers, entry_of = self.link_index.numbers, self.graph.entry_of
        crumbs = (numbers.get(each, numbers.get(cut_arguments(each))) for each in outline.trail)
        trail = [entry_of[number] for number in crumbs if number is not None]
        return PageOutline(
            entry_of[numbers[url]], [entry_of[each] for each in self.link_index.pages[url]], trail, outline
        )

    def _all_records(self) -> Iterator[UrlRow]:
        yield from self.outcomes.values()
        yield from cut_short(self.link_index.uncut - self.outcomes.keys())
        if url := self.facts.lessons.login_lost_at:
            yield UrlRow(url, Kind.PAGE, Verdict.UNVERIFIED, Reason.LOGIN_LOST)

    def _node(self, url: str) -> Node:
        if url == self.facts.landing and (url not in self.entries or url in self.problems):
            # A folder need not have an index page, but the map needs a root.
            return Node(url, "", Verdict.SKIPPED, noindex=True)
        if url in self.problems:
            return Node(url, "", self.problems[url].verdict)
        record = self.outcomes[url]
        return Node(url, self.label(record), record.verdict, noindex=bool(record.noindex))
