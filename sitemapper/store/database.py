"""One crawl in its SQLite file."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import starmap
from math import inf
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal, Self

import orjson

from sitemapper.items import Resource, Targets
from sitemapper.model.content import Content
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.model.fingerprint import Fingerprint
from sitemapper.model.outline import Outline
from sitemapper.model.verdicts import Kind
from sitemapper.store import schema
from sitemapper.store.migrations import is_outdated, migrate, migrated_copy
from sitemapper.store.schema import CrawlFacts, UrlRow
from sitemapper.store.storage import holds_crawls, opening, translated

_COLUMNS = ", ".join(schema.COLUMNS)
_INSERT = f"INSERT OR REPLACE INTO resources (crawl, {_COLUMNS}) VALUES (?{', ?' * len(schema.COLUMNS)})"
_HAS_FINGERPRINT = "length(fingerprint) > length('null')"
_values_of = itemgetter(*schema.COLUMNS)

JsonColumn = Literal["targets", "outline", "asset_links", "anchors", "page_links"]


class CrawlDatabase:
    """One crawl in a database. The file holds the last two that finished, and any that has not."""

    def __init__(self, connection: sqlite3.Connection, name: str, number: int, facts: CrawlFacts) -> None:
        self.name = name
        self.facts = facts
        self.is_resumed = False
        # The URLs that were stored before an interruption, and that the crawl has not come to again.
        self.unclaimed: set[str] = set()
        self._connection = connection
        self._number = number

    @classmethod
    def begin(cls, path: Path | None, facts: CrawlFacts) -> Self:
        """Start a crawl, or take up the unfinished one."""
        name = str(path or "the temporary database")
        with opening(path, name) as connection:
            if not holds_crawls(connection, name):
                connection.executescript(schema.SCHEMA)
            connection.execute("BEGIN EXCLUSIVE")
            migrate(connection)
            if unfinished := _find_crawl(connection, finished=False):
                database = cls(connection, name, unfinished[0], facts)
                database._resume(unfinished[1])
            else:
                added = connection.execute("INSERT INTO crawls VALUES (NULL, 0, ?)", [orjson.dumps(facts)])
                database = cls(connection, name, added.lastrowid or 0, facts)
            connection.commit()
        return database

    @classmethod
    def open(cls, path: Path, as_copy: bool = False) -> Self:
        """Read the finished crawl in a file. With a temporary copy, the file is free for others at once."""
        name = str(path)
        if not path.is_file():
            raise UsageError(f"there is no crawl database at {name}")
        with opening(path, name) as connection:
            if not holds_crawls(connection, name):
                raise UsageError(f"{name} is not a Sitemapper crawl database")
            if as_copy or is_outdated(connection):
                connection = migrated_copy(connection)
            if not (finished := _find_crawl(connection, finished=True)):
                connection.close()
                raise SitemapperError(f"{name} holds no finished crawl; run the crawl again to finish it")
        return cls(connection, name, *finished)

    def earlier(self) -> Self | None:
        """The finished crawl before this one, if it read its pages just as this one would."""
        finished = _find_crawl(self._connection, finished=True)
        if not finished or finished[1].release != self.facts.release or self.facts.difference(finished[1]):
            return None
        return type(self)(self._connection, self.name, *finished)

    def previous(self) -> Self:
        """The finished crawl before this finished one."""
        if not (finished := _find_crawl(self._connection, finished=True, before=self._number)):
            raise UsageError(
                f"{self.name} holds only one finished crawl; crawl into it again, or name two databases"
            )
        return type(self)(self._connection, f"the crawl before the last in {self.name}", *finished)

    def add(self, resource: Resource) -> None:
        self.unclaimed.discard(resource.url)
        if not resource.notes.is_stored:
            with translated(self.name):
                self._connection.execute(_INSERT, (self._number, *_values_of(schema.to_row(resource))))

    def add_probe(self, resource: Resource) -> None:
        with translated(self.name):
            self._connection.execute(_INSERT, (-self._number, *_values_of(schema.to_row(resource))))

    def probes(self) -> dict[str, Resource]:
        query = f"SELECT {_COLUMNS} FROM resources WHERE crawl = ?"
        found = map(_to_resource, self._connection.execute(query, [-self._number]))
        return {resource.url: resource for resource in found}

    def commit(self) -> None:
        with translated(self.name):
            self._connection.commit()

    def drop_unclaimed(self) -> None:
        """No link leads to them any more, as the site changed during the interruption."""
        with translated(self.name), self._connection as connection:
            rows = ((self._number, url) for url in self.unclaimed)
            connection.executemany("DELETE FROM resources WHERE crawl = ? AND url = ?", rows)

    def fill_in_fingerprints(self, fingerprints: Mapping[str, Fingerprint]) -> None:
        update = (
            f"UPDATE resources SET fingerprint = ? WHERE crawl = ? AND url = ? AND NOT {_HAS_FINGERPRINT}"
        )
        with translated(self.name), self._connection as connection:
            rows = ((schema.pack_fingerprint(each), self._number, url) for url, each in fingerprints.items())
            connection.executemany(update, rows)

    def finish(self) -> None:
        """Mark the crawl as having run to its end; only then does the last but one go."""
        with translated(self.name), self._connection as connection:
            update = "UPDATE crawls SET finished = 1, facts = ? WHERE id = ?"
            connection.execute(update, [orjson.dumps(self.facts), self._number])
            _delete_crawls(
                connection, "id NOT IN (SELECT id FROM crawls WHERE finished ORDER BY id DESC LIMIT 2)"
            )
            connection.execute("DELETE FROM resources WHERE crawl < 0")

    def discard(self) -> None:
        with translated(self.name), self._connection as connection:
            _delete_crawls(connection, f"id = {self._number}")
            connection.execute("DELETE FROM resources WHERE crawl < 0")

    def close(self) -> None:
        self._connection.close()

    def url_rows(self) -> Iterator[UrlRow]:
        return starmap(schema.to_url_row, self._select(", ".join(UrlRow._fields)))

    def resources(self) -> Iterator[Resource]:
        return map(_to_resource, self._select(_COLUMNS))

    def resource(self, url: str) -> Resource | None:
        row = self._select_one(_COLUMNS, url)
        return row and _to_resource(row)

    def validators(self, url: str, kind: Kind) -> tuple[str | None, str | None]:
        """The ETag and Last-Modified of a URL that was read as this kind."""
        read_as, etag, last_modified = self._select_one("kind, etag, last_modified", url) or (None,) * 3
        return (etag, last_modified) if read_as == kind else (None, None)

    def targets(self) -> Iterator[tuple[str, Targets]]:
        """Each URL that uses others, and those that it uses."""
        for url, packed in self._select(
            "url, targets", "is_html OR length(asset_links) + length(page_links) > 4"
        ):
            yield url, schema.to_targets(packed)

    def fragments(self) -> dict[str, set[str]]:
        """By URL, every fragment that a link asks of it."""
        asked: defaultdict[str, set[str]] = defaultdict(set)
        for (packed,) in self._select("fragments"):
            for url, names in orjson.loads(packed).items():
                asked[url].update(names)
        return asked

    def users_of(self, fragments: Mapping[str, set[str]]) -> dict[str, set[str]]:
        """By page, the URLs of which it asks one of *fragments*."""
        users = {}
        for page, packed in self._select("url, fragments") if fragments else ():
            used = orjson.loads(packed)
            if urls := {url for url in used.keys() & fragments if not fragments[url].isdisjoint(used[url])}:
                users[page] = urls
        return users

    def outlines(self) -> Iterator[tuple[str, Outline]]:
        """By URL, so that crawl order leaves no trace."""
        query = "SELECT url, outline FROM resources WHERE crawl = ? AND is_html ORDER BY url"
        for url, packed in self._connection.execute(query, [self._number]):
            yield url, Outline(**orjson.loads(packed))

    def contents(self) -> Iterator[tuple[str, Content]]:
        for url, packed in self._select("url, content", "is_html"):
            if values := orjson.loads(packed):
                yield url, Content(**values)

    def content(self, url: str) -> Content | None:
        values = orjson.loads(self._select_one("content", url)[0])
        return Content(**values) if values else None

    def sizes_over(self, size: int) -> dict[str, int]:
        return dict(self._select("url, size", f"size > {size:d}"))

    def last_fetch(self) -> float:
        moment: float | None = self._select("max(fetched)").fetchone()[0]
        return moment or 0

    def fingerprinted(self) -> list[str]:
        """The URLs of the pages that have a fingerprint."""
        return [url for (url,) in self._select("url", _HAS_FINGERPRINT)]

    def asks_text(self, url: str) -> bool:
        traits = orjson.loads(self._select_one("traits", url)[0])
        return bool(traits and traits["asks_text"])

    def packed(self, column: JsonColumn, url: str) -> bytes:
        packed: bytes = self._select_one(column, url)[0]
        return packed

    def _resume(self, begun_with: CrawlFacts) -> None:
        if difference := self.facts.difference(begun_with):
            raise UsageError(
                f"{self.name} holds an unfinished crawl that was begun with {difference}; "
                "finish that one, or name another `db`"
            )
        self.is_resumed = True
        urls = self._connection.execute("SELECT url FROM resources WHERE crawl = ?", [self._number])
        self.unclaimed = {url for (url,) in urls}

    def _select(self, columns: str, condition: str = "1") -> sqlite3.Cursor:
        # The + keeps SQLite off the index: rows are read in the order they lie in the file.
        query = f"SELECT {columns} FROM resources WHERE +crawl = ? AND ({condition})"
        return self._connection.execute(query, [self._number])

    def _select_one(self, columns: str, url: str) -> Any:
        query = f"SELECT {columns} FROM resources WHERE crawl = ? AND url = ?"
        return self._connection.execute(query, [self._number, url]).fetchone()


def _to_resource(values: tuple[Any, ...]) -> Resource:
    return schema.to_resource(dict(zip(schema.COLUMNS, values, strict=True)))


def _find_crawl(
    connection: sqlite3.Connection, finished: bool, before: float = inf
) -> tuple[int, CrawlFacts] | None:
    query = "SELECT id, facts FROM crawls WHERE finished = ? AND id < ? ORDER BY id DESC"
    row = connection.execute(query, [finished, before]).fetchone()
    return (row[0], CrawlFacts.unpack(row[1])) if row else None


def _delete_crawls(connection: sqlite3.Connection, condition: str) -> None:
    connection.execute(f"DELETE FROM resources WHERE crawl IN (SELECT id FROM crawls WHERE {condition})")
    connection.execute(f"DELETE FROM crawls WHERE {condition}")
