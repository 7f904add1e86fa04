"""A finished crawl, for a Python program."""

import os
import weakref
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from sitemapper.analysis import site as analysis
from sitemapper.analysis.findings import by_url
from sitemapper.analysis.map import tree
from sitemapper.api.records import Finding, Link, Node, Page, Problem, Referrer
from sitemapper.model.errors import UsageError
from sitemapper.model.verdicts import Verdict
from sitemapper.options import EXPORT_OPTIONS, Options
from sitemapper.store.database import CrawlDatabase
from sitemapper.store.query import Parameters, run_query
from sitemapper.store.schema import UrlRow


@dataclass(frozen=True, eq=False, init=False)
class Site:
    """It reads a temporary copy of the crawl database, so it needs no closing and locks no file."""

    start: str
    _site: analysis.Site
    _has_options: bool

    def __init__(self, database: CrawlDatabase, options: Mapping[str, Any]) -> None:
        weakref.finalize(self, database.close)
        analysis.finish_migration(database.connection, database.name)
        site = analysis.Site(database, _with_options(database.facts.options, options))
        vars(self).update(start=database.facts.start, _site=site, _has_options=bool(options))

    def __repr__(self) -> str:
        return f"<Site {self.start}: {self._site.headline}>"

    @cached_property
    def tree(self) -> Node:
        """The root of the map."""
        return _frozen(self._site.tree)

    @cached_property
    def pages(self) -> tuple[Page, ...]:
        """The working pages, by URL."""
        added = ", ".join(each.name for each in fields(Page) if not each.compare and each.name != "fields")
        columns = {row.pop("url"): row for row in self.query(f"SELECT url, {added} FROM urls")}
        for url, name, value in (each.values() for each in self.query("SELECT url, name, value FROM fields")):
            columns[url].setdefault("fields", {}).setdefault(name, []).append(value)
        return tuple(_page(row, columns[row.url]) for row in self._site.pages)

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """Every link and asset on every page, by page and line."""
        outcomes = self._site.outcomes
        verdicts = {url: outcomes.destination(url).verdict for url in outcomes}
        links = (
            Link(
                page,
                each.url,
                each.fragment,
                each.text,
                each.element,
                each.line,
                verdicts.get(each.url, Verdict.SKIPPED),
            )
            for page in self._site.link_index.pages
            for each, *_ in self._site.database.links_on(page)
        )
        return tuple(sorted(links, key=lambda link: (link.page, link.line)))

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        """The broken targets, and then the unverified."""
        meant = self._site.bad_links.suggestions
        return tuple(
            Problem(
                url,
                each.verdict,
                each.reason,
                each.status,
                each.detail,
                meant.get(url),
                tuple(
                    Referrer(
                        use.page, use.line, use.text, use.column, use.source if use.source.file else None
                    )
                    for use in each.uses
                ),
            )
            for url, each in self._site.problems.items()
            if each.reason
        )

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """The audit's, the gravest first."""
        self._site.require_content()
        found = by_url(self._site.audit.findings())
        return tuple(
            Finding(each.rule.name, str(each.rule.severity), each.url, each.detail) for each in found
        )

    @property
    def complete(self) -> bool:
        """False if a limit, a trap or a failure may have kept pages out."""
        return not self._site.coverage.omissions

    def query(self, sql: str, parameters: Parameters = ()) -> list[dict[str, Any]]:
        """Run one SQL statement on the public views, such as `urls` and `links`. It may only read."""
        database = self._site.database
        if self._has_options or not database.shows_kept_results:
            self._site.store_results()
        return run_query(database.connection, sql, parameters).as_dicts()

    def write(self, uri: str | os.PathLike[str], **options: Any) -> None:
        """Write one output, named as for `-O`: a file or a URI, with `:FORMAT` if its name does not say."""
        from sitemapper.cli.settings import own_settings
        from sitemapper.feeds.setup import export

        asked = _with_options(dict(self._site.options), options | {"output": [os.fspath(uri)]})
        # A site of its own, as options change the answers, and some formats change the tree.
        with closing(self._site.database.copy()) as database:
            failures = export(analysis.Site(database, asked), own_settings()).all_failures()
        if failures:
            raise failures[0]


def _with_options(kept: Mapping[str, Any], given: Mapping[str, Any]) -> Options:
    options = Options.parse({**kept, **given})
    if steering := sorted(given.keys() - EXPORT_OPTIONS):
        raise UsageError(f"`{steering[0]}` steers a crawl, so it cannot change a finished one")
    return options


def _page(row: UrlRow, columns: dict[str, Any]) -> Page:
    columns |= {name: bool(columns[name]) for name in ("indexable", "in_map") if columns[name] is not None}
    return Page(
        row.url,
        row.title,
        row.status,
        row.content_type,
        row.canonical,
        bool(row.noindex),
        row.modified,
        **columns,
    )


def _frozen(node: tree.Node) -> Node:
    children = tuple(map(_frozen, node.children))
    why = str(node.why)
    return Node(node.url, node.title, node.verdict, why, node.confidence, node.orphan, children, node.type)
