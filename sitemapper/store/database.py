"""One crawl in its SQLite file, from its beginning to its end."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from math import inf
from pathlib import Path
from typing import Self

import orjson

from sitemapper.extraction.evaluation import Extracted
from sitemapper.items import Resource
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.model.fingerprint import Fingerprint
from sitemapper.model.verdicts import UNANSWERED, Reason
from sitemapper.store.files import holds_crawls, opening, temporary_copy, translated
from sitemapper.store.migrations import is_outdated, migrate
from sitemapper.store.packing import from_values
from sitemapper.store.reading import CrawlReader
from sitemapper.store.results import Results, hide_table
from sitemapper.store.schema import Attempt, Counts, CrawlFacts, CrawlSummary, schema_script
from sitemapper.store.writing import PARTS, CrawlWriter, add_fields

_NOW = "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')"
# As schema.sql has them.
_LINK_INDEXES = {"page_lists_by_list": "page_lists (list)", "list_links_by_target": "list_links (target)"}


class CrawlDatabase(CrawlReader):
    """One crawl in a database. The file holds the last few that finished, and any that has not."""

    def __init__(self, connection: sqlite3.Connection, name: str, number: int, facts: CrawlFacts) -> None:
        super().__init__(connection, number)
        self.name = name
        self.facts = facts
        self.is_resumed = False
        # The URLs that were stored before an interruption, and that the crawl has not come to again.
        self.unclaimed: set[str] = set()
        self._writer: CrawlWriter

    @classmethod
    def begin(cls, path: Path | None, facts: CrawlFacts) -> Self:
        """Start a crawl, or take up the unfinished one. Without a path, the file dies with the process."""
        name = str(path or "the temporary database")
        with opening(path, name) as connection:
            if not holds_crawls(connection, name):
                layout = f"PRAGMA page_size = 8192; PRAGMA auto_vacuum = {'INCREMENTAL' if path else 'NONE'};"
                connection.executescript(f"{layout} BEGIN EXCLUSIVE; {schema_script()}")
            elif is_outdated(connection):
                migrate(connection)
            else:
                connection.execute("BEGIN EXCLUSIVE")
            if unfinished := _find_crawl(connection, "unfinished"):
                database = cls(connection, name, unfinished[0], facts)
                database._resume(unfinished[1])
            else:
                insert = f"INSERT INTO crawl_log (state, start, started, facts) VALUES (?, ?, {_NOW}, ?)"
                added = connection.execute(insert, ["unfinished", facts.start, orjson.dumps(facts).decode()])
                database = cls(connection, name, added.lastrowid or 0, facts)
            for index in _LINK_INDEXES:
                connection.execute(f"DROP INDEX IF EXISTS {index}")
            database._writer = CrawlWriter(connection, database.number, is_kept=bool(path))
            database.links = database._writer.links
            connection.commit()
        return database

    @classmethod
    def open(cls, path: Path, as_copy: bool = False) -> Self:
        """Read the last finished crawl in a file. With a temporary copy, the file is free at once."""
        connection = open_for_reading(path, as_copy)
        if not (database := cls.last_finished(connection, str(path))):
            connection.close()
            raise SitemapperError(f"{path} holds no finished crawl; run the crawl again to finish it")
        return database

    @classmethod
    def last_finished(cls, connection: sqlite3.Connection, name: str) -> Self | None:
        finished = _find_crawl(connection, "kept")
        return cls(connection, name, *finished) if finished else None

    def numbered(self, number: int) -> Self | None:
        """Return the finished crawl with this id, on the same connection, if it is still kept."""
        found = _find_crawl(self.connection, "kept", before=number + 1)
        return type(self)(self.connection, self.name, *found) if found and found[0] == number else None

    def history(self, with_later: bool = False) -> list[CrawlSummary]:
        """Return the file's crawls up to this one, the oldest first."""
        return [each for each in list_crawls(self.connection) if with_later or each.id <= self.number]

    def copy(self) -> Self:
        """Return the same crawl in a temporary file, to work out other results from it."""
        with translated(self.name):
            return type(self)(temporary_copy(self.connection), self.name, self.number, self.facts)

    def earlier(self) -> Self | None:
        """Return the finished crawl before this unfinished one, if it read its pages as this one would."""
        last = self.last_finished(self.connection, self.name)
        if not last or last.facts.release != self.facts.release or self.facts.difference(last.facts):
            return None
        return last

    def previous(self) -> Self:
        """Return the finished crawl before this finished one, on the same connection."""
        if not (finished := _find_crawl(self.connection, "kept", before=self.number)):
            raise UsageError(
                f"{self.name} holds only one finished crawl; crawl into it again, or name two databases"
            )
        return type(self)(self.connection, f"the crawl before the last in {self.name}", *finished)

    @classmethod
    def uncounted(cls, connection: sqlite3.Connection, name: str) -> list[Self]:
        """Return the finished crawls, from the oldest, that a migration has left without their results."""
        query = "SELECT id, facts FROM crawl_log WHERE state = 'kept' AND pages IS NULL ORDER BY id"
        rows = connection.execute(query).fetchall()
        return [cls(connection, name, number, CrawlFacts.unpack(facts)) for number, facts in rows]

    def former_pages(self) -> list[str]:
        """Return the pages of the finished crawl before this one: working, failing for a time, or moved."""
        last = self.last_finished(self.connection, self.name)
        # What only shows something to a visitor may do something for a member.
        if not last or last.facts.has_credentials < self.facts.has_credentials:
            return []
        reasons = [*UNANSWERED, Reason.PERMANENT]
        query = f"""
            SELECT url FROM main.urls
            WHERE kind = 'page' AND (type IS NOT NULL OR reason IN ({", ".join("?" * len(reasons))}))
        """
        urls = [url for (url,) in self.connection.execute(query, reasons)]
        return urls + [url for url, each in last.facts.conclusions.revisits.items() if each.reason in reasons]

    @property
    def finished(self) -> str:
        """When it ended, in the form of ISO 8601."""
        query = "SELECT coalesce(finished, '') FROM crawl_log WHERE id = ?"
        return str(self.connection.execute(query, [self.number]).fetchone()[0])

    def later_attempt(self, name: str = "") -> str | None:
        """Return in words that the file's last crawl failed or is unfinished, if that is so."""
        if not (attempt := last_attempt(self.connection)):
            return None
        how = "failed" if attempt.has_failed else "is unfinished"
        return f"the last crawl {how}, so {name or self.name} shows the site as it was at {self.finished}"

    @cached_property
    def results(self) -> Results:
        """Empty tables for what is worked out from the crawl. A connection has room for one crawl's."""
        return Results(self.connection, self.name)

    @property
    def shows_kept_results(self) -> bool:
        """Whether the public views are still those of the file."""
        return "results" not in vars(self)

    def add(self, resource: Resource) -> None:
        is_replaced = resource.url in self.unclaimed
        self.unclaimed.discard(resource.url)
        if not resource.notes.is_stored:
            with translated(self.name):
                if is_replaced:
                    self._writer.forget([resource.url])
                self._writer.add(resource)

    def replace_fields(self, names: Collection[str], found: Iterable[tuple[int, Extracted]]) -> None:
        """Give some fields other values, by page. They go to a temporary table, and not to the file."""
        with translated(self.name), self.connection as connection:
            hide_table(connection, "field_values")
            connection.execute("INSERT INTO temp.field_values SELECT * FROM main.field_values")
            connection.executemany("DELETE FROM field_values WHERE name = ?", ([name] for name in names))
            (last,) = connection.execute("SELECT max(position) FROM field_values").fetchone()
            for page, extracted in found:
                add_fields(connection, page, *extracted, first_position=(last or 0) + 1)

    def add_probe(self, resource: Resource) -> None:
        with translated(self.name):
            self._writer.add_probe(resource)

    def probes(self) -> dict[str, Resource]:
        rows = self.connection.execute("SELECT url, resource FROM probes")
        return {url: from_values(orjson.loads(packed)) for url, packed in rows}

    def commit(self) -> None:
        with translated(self.name):
            self.connection.commit()

    def stop_writing(self, fingerprints: Mapping[str, Fingerprint]) -> None:
        """Give pages that lack a fingerprint that of their second fetch, and drop what is unclaimed.

        No link leads to an unclaimed URL any more, as the site changed during the interruption.
        """
        with translated(self.name), self.connection:
            self._writer.forget(self.unclaimed)
            for url, fingerprint in fingerprints.items():
                self._writer.fill_in_fingerprint(url, fingerprint)
        del self._writer

    def finish(self, keep: int = 2, counts: Counts | None = None) -> None:
        """Mark the crawl as having run to its end. Only then do all crawls but the last *keep* go."""
        with translated(self.name), self.connection as connection:
            update = f"UPDATE crawl_log SET state = 'kept', finished = {_NOW}, facts = ? WHERE id = ?"
            connection.execute(update, [orjson.dumps(self.facts).decode(), self.number])
            if counts:
                self._publish(counts)
            kept = connection.execute("SELECT id FROM crawl_log WHERE state = 'kept' ORDER BY id DESC")
            for (number,) in kept.fetchall()[keep:]:
                connection.execute(
                    "UPDATE crawl_log SET state = 'dropped', facts = NULL WHERE id = ?", [number]
                )
                _delete_rows(connection, number)
            _tidy_up(connection)

    def publish(self, counts: Counts) -> None:
        """Make the public views show this finished crawl's results."""
        with translated(self.name), self.connection:
            self._publish(counts)

    def fail(self, cause: str) -> None:
        """Keep only the note that the crawl was tried, and why it failed."""
        self.facts.failure = cause
        with translated(self.name), self.connection as connection:
            failed = f"state = 'failed', finished = {_NOW}, complete = 0, pages = 0"
            update = f"UPDATE crawl_log SET {failed}, facts = ? WHERE id = ?"
            connection.execute(update, [orjson.dumps(self.facts).decode(), self.number])
            _delete_rows(connection, self.number)
            _tidy_up(connection)

    def close(self) -> None:
        self.connection.close()

    def _publish(self, counts: Counts) -> None:
        update = "UPDATE crawl_log SET complete = ?, pages = ?, errors = ?, warnings = ? WHERE id = ?"
        self.connection.execute(update, [*counts, self.number])
        self.results.publish()

    def _resume(self, begun_with: CrawlFacts) -> None:
        if difference := self.facts.difference(begun_with):
            raise UsageError(
                f"{self.name} holds an unfinished crawl that was begun with {difference}; "
                "finish that one, or name another `db`"
            )
        self.is_resumed = True
        self.unclaimed = {url for url, _ in self.urls_and_ids()}


def open_for_reading(path: Path, as_copy: bool = False) -> sqlite3.Connection:
    """Connect to a crawl database. One of an earlier format is migrated in a copy, to leave it as it is."""
    name = str(path)
    if not path.is_file():
        raise UsageError(f"there is no crawl database at {name}")
    with opening(path, name) as connection:
        if not holds_crawls(connection, name):
            raise UsageError(f"{name} is not a Sitemapper crawl database")
        if not (as_copy or is_outdated(connection)):
            return connection
        copy = temporary_copy(connection)
        connection.close()
        if is_outdated(copy):
            with copy:
                migrate(copy)
        return copy


def list_crawls(connection: sqlite3.Connection) -> list[CrawlSummary]:
    columns = "id, state, coalesce(finished, started), complete, pages, errors, warnings"
    return [*map(CrawlSummary._make, connection.execute(f"SELECT {columns} FROM crawl_log ORDER BY id"))]


def last_attempt(connection: sqlite3.Connection) -> Attempt | None:
    """Return the file's last crawl, if that failed or is unfinished."""
    query = "SELECT state, start, started, json_extract(facts, '$.failure') FROM crawl_log ORDER BY id DESC"
    state, start, started, cause = connection.execute(query).fetchone() or ("kept", "", "", "")
    return None if state == "kept" else Attempt(start, started or "", state == "failed", cause or "")


def _find_crawl(
    connection: sqlite3.Connection, state: str, before: float = inf
) -> tuple[int, CrawlFacts] | None:
    query = "SELECT id, facts FROM crawl_log WHERE state = ? AND id < ? ORDER BY id DESC"
    row = connection.execute(query, [state, before]).fetchone()
    return (row[0], CrawlFacts.unpack(row[1])) if row else None


def _delete_rows(connection: sqlite3.Connection, crawl: int) -> None:
    ids = f"(SELECT id FROM resources WHERE crawl = {crawl:d})"
    connection.execute(f"DELETE FROM list_links WHERE target IN {ids}")
    for table, column in PARTS.items():
        connection.execute(f"DELETE FROM {table} WHERE {column} IN {ids}")
    connection.execute("DELETE FROM resources WHERE crawl = ?", [crawl])


def _tidy_up(connection: sqlite3.Connection) -> None:
    """Leave the file ready for questions, and no larger than it need be."""
    connection.execute("DELETE FROM probes")
    for index, columns in _LINK_INDEXES.items():
        connection.execute(f"CREATE INDEX IF NOT EXISTS {index} ON {columns}")
    # This commits. Only a script runs the pragma to its end.
    connection.executescript("PRAGMA incremental_vacuum")
