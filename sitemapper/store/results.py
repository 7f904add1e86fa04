"""The tables for what is worked out from a crawl, and the public views over them."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count, groupby, islice
from operator import itemgetter
from typing import NamedTuple

from sitemapper.model.findings import Finding, Rule, Source, Use
from sitemapper.model.regions import Region
from sitemapper.store.files import translated

_TABLES = ("url_results", "respellings", "template_links", "finding_results", "finding_uses")
_FINDINGS_AT_ONCE = 1_000
_ADD_TEMPLATE_LINKS = """
    INSERT INTO template_links
    SELECT target, text
    FROM list_links AS link CROSS JOIN (
        SELECT list, count(DISTINCT page) AS pages
        FROM page_lists JOIN url_results ON resource = page
        WHERE region = 'content' AND NOT is_asset GROUP BY list
    ) AS used ON used.list = link.list
    WHERE (?1 IS NULL OR +target IN (SELECT value FROM json_each(?1))) AND element IN ('a', 'area')
    GROUP BY target, text HAVING sum(pages) >= ?2
"""


def hide_table(connection: sqlite3.Connection, name: str) -> None:
    """Make an empty temporary table, or a view, like the file's. Statements then use it instead."""
    query = "SELECT type, sql FROM main.sqlite_master WHERE name = ?"
    kind, statement = connection.execute(query, [name]).fetchone()
    connection.execute(f"DROP {kind} IF EXISTS temp.{name}")
    connection.execute(statement.replace("CREATE", "CREATE TEMP", 1))


class Results:
    """Temporary tables, which hide those of the file until `publish` copies them there.

    So a kept crawl can be asked with other options, and its file stays as it is.
    """

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._connection = connection
        self._name = name
        self._finding_ids = count(1)
        with translated(name), connection:
            views = connection.execute("SELECT name FROM main.sqlite_master WHERE type = 'view'").fetchall()
            for table in (*_TABLES, *(view for (view,) in views)):
                hide_table(connection, table)

    def add_urls(self, results: Iterable[NamedTuple], fields: Collection[str]) -> None:
        """Store records whose *fields* are named as the columns of `url_results` are."""
        insert = f"INSERT INTO url_results ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
        with translated(self._name), self._connection as connection:
            connection.executemany(insert, results)

    def add_respellings(self, shown: Mapping[str, str]) -> None:
        with translated(self._name), self._connection as connection:
            connection.executemany("INSERT INTO respellings VALUES (?, ?)", shown.items())

    def add_template_links(self, targets: list[int] | None, min_pages: int) -> None:
        """Note the links that so many pages have in their content. Call after `add_urls`.

        Only the ids in *targets* are looked at, unless that is None.
        """
        if targets != []:
            with translated(self._name), self._connection as connection:
                connection.execute(_ADD_TEMPLATE_LINKS, [targets and str(targets), min_pages])

    def add_findings(self, findings: Iterable[Finding]) -> range:
        """Store them, and return their ids."""
        first = last = next(self._finding_ids)
        numbered = zip(findings, self._finding_ids, strict=False)
        with translated(self._name), self._connection as connection:
            while batch := [*islice(numbered, _FINDINGS_AT_ONCE)]:
                rows = (
                    (
                        number,
                        each.rule.name,
                        each.rule.severity.value,
                        each.url,
                        each.subject,
                        each.detail,
                        each.message,
                    )
                    for each, number in batch
                )
                connection.executemany("INSERT INTO finding_results VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
                uses = (
                    (number, at, use.page, use.line, use.text, use.column, *use.source, use.region.value)
                    for each, number in batch
                    for at, use in enumerate(each.uses)
                )
                connection.executemany("INSERT INTO finding_uses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", uses)
                last = batch[-1][1]
        return range(first + 1, last + 1)

    def findings(self, rule: Rule, ids: range) -> Iterator[Finding]:
        """Read findings of one rule back."""
        query = """
            SELECT id, url, detail, subject, page, line, text, "column", source_file, source_line, region
            FROM finding_results LEFT JOIN finding_uses ON finding = id
            WHERE id >= ? AND id < ? ORDER BY id, position
        """
        rows = self._connection.execute(query, [ids.start, ids.stop])
        for _, (first, *others) in groupby(rows, itemgetter(0)):
            _, url, detail, subject, page = first[:5]
            uses = () if page is None else tuple(_as_use(*row[4:]) for row in (first, *others))
            yield Finding(url, detail, subject, uses, rule)

    def publish(self) -> None:
        """Replace the file's own results. Call within a transaction."""
        for table in _TABLES:
            self._connection.execute(f"DELETE FROM main.{table}")
            self._connection.execute(f"INSERT INTO main.{table} SELECT * FROM temp.{table}")


def _as_use(page: str, line: int, text: str, column: int, file: str, source_line: int, region: str) -> Use:
    return Use(page, line, text, column, Source(file, source_line), Region(region))
