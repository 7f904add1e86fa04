"""The SQLite file that holds a crawl."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

import orjson

from sitemapper.errors import SitemapperError, UsageError
from sitemapper.items import Resource, Targets
from sitemapper.markup.outline import Outline
from sitemapper.site import schema
from sitemapper.site.schema import CrawlFacts, Record

# At most this much work is lost when the process is killed.
_COMMIT_INTERVAL = 1.0
_INSERT = f"INSERT OR REPLACE INTO resources VALUES (?{', ?' * len(schema.COLUMNS)})"

JsonColumn = Literal["targets", "outline", "asset_links", "anchors", "page_links"]


class CrawlDatabase:
    """One crawl in a database. The file also holds the crawl before it, until this one finishes."""

    def __init__(self, connection: sqlite3.Connection, name: str, number: int, facts: CrawlFacts) -> None:
        self.name = name
        self.facts = facts
        self._connection = connection
        self._number = number
        self._committed = time.monotonic()

    @classmethod
    def begin(cls, path: Path | None, facts: CrawlFacts) -> Self:
        """Start a crawl. Without a path it is kept in a temporary file that cannot outlive the process."""
        name = str(path or "the temporary database")
        with _translated(name), _closed_on_error(_connect(path)) as connection:
            if not _holds_crawls(connection, name):
                connection.executescript(schema.SCHEMA)
            connection.execute("BEGIN EXCLUSIVE")
            _delete_crawls(connection, "NOT finished")
            added = connection.execute("INSERT INTO crawls VALUES (NULL, 0, ?)", [orjson.dumps(facts)])
            connection.commit()
        return cls(connection, name, added.lastrowid or 0, facts)

    @classmethod
    def open(cls, path: Path) -> Self:
        """Read the finished crawl in a file."""
        name = str(path)
        if not path.is_file():
            raise UsageError(f"there is no crawl database at {name}")
        # Not read-only: after a crash, SQLite must be able to roll its journal back.
        with _translated(name), _closed_on_error(_connect(path)) as connection:
            if not _holds_crawls(connection, name):
                raise UsageError(f"{name} is not a Sitemapper crawl database")
            row = connection.execute("SELECT id, facts FROM crawls WHERE finished").fetchone()
            if row is None:
                raise SitemapperError(f"{name} holds no finished crawl; run the crawl again to finish it")
        return cls(connection, name, row[0], CrawlFacts(**orjson.loads(row[1])))

    def add(self, resource: Resource) -> None:
        with _translated(self.name):
            self._connection.execute(_INSERT, (self._number, *schema.to_row(resource)))
        if time.monotonic() - self._committed > _COMMIT_INTERVAL:
            self.commit()

    def commit(self) -> None:
        with _translated(self.name):
            self._connection.commit()
        self._committed = time.monotonic()

    def finish(self) -> None:
        """Mark the crawl as having run to its end; only then does the earlier one go."""
        with _translated(self.name), self._connection as connection:
            update = "UPDATE crawls SET finished = 1, facts = ? WHERE id = ?"
            connection.execute(update, [orjson.dumps(self.facts), self._number])
            _delete_crawls(connection, f"id != {self._number}")

    def discard(self) -> None:
        with _translated(self.name), self._connection as connection:
            _delete_crawls(connection, f"id = {self._number}")

    def close(self) -> None:
        self._connection.close()

    def records(self) -> Iterator[Record]:
        return map(schema.to_record, self._select(", ".join(Record._fields)))

    def resources(self) -> Iterator[Resource]:
        return map(schema.to_resource, self._select(", ".join(schema.COLUMNS)))

    def resource(self, url: str) -> Resource | None:
        row = self._select_one(", ".join(schema.COLUMNS), url)
        return row and schema.to_resource(row)

    def targets(self) -> Iterator[tuple[str, Targets]]:
        """Each URL that uses others, and those that it uses."""
        for url, packed in self._select(
            "url, targets", "is_html OR length(asset_links) + length(page_links) > 4"
        ):
            yield url, schema.to_targets(packed)

    def outlines(self) -> Iterator[tuple[str, Outline]]:
        for url, packed in self._select("url, outline", "is_html"):
            yield url, Outline(**orjson.loads(packed))

    def packed(self, column: JsonColumn, url: str) -> bytes:
        packed: bytes = self._select_one(column, url)[0]
        return packed

    def _select(self, columns: str, condition: str = "1") -> sqlite3.Cursor:
        # The + keeps SQLite off the index: rows are read in the order they lie in the file.
        query = f"SELECT {columns} FROM resources WHERE +crawl = ? AND ({condition})"
        return self._connection.execute(query, [self._number])

    def _select_one(self, columns: str, url: str) -> Any:
        query = f"SELECT {columns} FROM resources WHERE crawl = ? AND url = ?"
        return self._connection.execute(query, [self._number, url]).fetchone()


def _connect(path: Path | None) -> sqlite3.Connection:
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path.absolute() if path else "", timeout=0)
    # The lock is then held until the connection closes, and the system frees it if the process dies.
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection


def _holds_crawls(connection: sqlite3.Connection, name: str) -> bool:
    """False for an empty file; anything else that is not a crawl database of a known format is refused."""
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if (application, version, tables) == (0, 0, 0):
        return False
    if application != schema.APPLICATION_ID:
        raise UsageError(f"{name} is not a Sitemapper crawl database")
    if version > schema.FORMAT_VERSION:
        raise UsageError(f"{name} has format {version}, from a newer Sitemapper; upgrade to open it")
    return True


def _delete_crawls(connection: sqlite3.Connection, condition: str) -> None:
    connection.execute(f"DELETE FROM resources WHERE crawl IN (SELECT id FROM crawls WHERE {condition})")
    connection.execute(f"DELETE FROM crawls WHERE {condition}")


@contextmanager
def _closed_on_error(connection: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    try:
        yield connection
    except BaseException:
        connection.close()
        raise


@contextmanager
def _translated(name: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_NOTADB:
            raise UsageError(f"{name} is not a Sitemapper crawl database") from None
        if code == sqlite3.SQLITE_BUSY:
            raise SitemapperError(f"{name} is in use by another process") from None
        raise SitemapperError(f"cannot use {name}: {error}") from None
