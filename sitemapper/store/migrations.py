"""Bringing a database of an earlier format up to today's."""

import sqlite3
from contextlib import closing

import orjson

from sitemapper.model.lessons import Lessons
from sitemapper.store.schema import FORMAT_VERSION


def is_outdated(connection: sqlite3.Connection) -> bool:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    return version < FORMAT_VERSION


def migrate(connection: sqlite3.Connection) -> None:
    """Call within a transaction, so that the file has one format or the other."""
    if not is_outdated(connection):
        return
    connection.execute(f"ALTER TABLE resources ADD COLUMN traits BLOB DEFAULT x'{b'null'.hex()}'")
    for number, packed in connection.execute("SELECT id, facts FROM crawls").fetchall():
        facts = orjson.loads(packed) | {"lessons": Lessons()}
        connection.execute("UPDATE crawls SET facts = ? WHERE id = ?", [orjson.dumps(facts), number])
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def migrated_copy(connection: sqlite3.Connection) -> sqlite3.Connection:
    """A temporary copy in place of *connection*: reading a crawl must not change its file."""
    copy = sqlite3.connect("", check_same_thread=False)
    with closing(connection):
        connection.backup(copy)
    with copy:
        copy.execute("BEGIN")
        migrate(copy)
    return copy
