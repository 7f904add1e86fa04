"""Running somebody's own SQL, which may only read."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from sitemapper.model.errors import UsageError
from sitemapper.model.text import distinct_names

Parameters = Sequence[Any] | Mapping[str, Any]
# `query_only` lets these through, though they write other files or could turn it off.
_REFUSED = {
    sqlite3.SQLITE_ATTACH,
    sqlite3.SQLITE_TRANSACTION,
    sqlite3.SQLITE_SAVEPOINT,
    sqlite3.SQLITE_PRAGMA,
}
_DESCRIBING_PRAGMAS = {
    *("table_list", "table_info", "table_xinfo", "index_list", "index_info", "index_xinfo"),
    *("foreign_key_list", "function_list", "integrity_check", "quick_check"),
}
# Python handles Ctrl-C only when it runs some code of its own.
_STEPS_BETWEEN_SIGNALS = 100_000


class Answer(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]

    def as_dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def run_query(connection: sqlite3.Connection, sql: str, parameters: Parameters = ()) -> Answer:
    """Run one statement. A mistake, or an attempt to write, raises UsageError with SQLite's message."""
    try:
        with _only_reading(connection):
            cursor = connection.execute(sql, parameters)
            rows = cursor.fetchall()
    except (sqlite3.Error, UnicodeError, OverflowError) as error:
        # Backticks would be taken for the name of an option.
        raise UsageError(f"the query failed: {error}".replace("`", "'")) from None
    if not cursor.description:
        raise UsageError("the query selects nothing; it should begin with SELECT or WITH")
    return Answer(distinct_names([column[0] for column in cursor.description]), rows)


@contextmanager
def _only_reading(connection: sqlite3.Connection) -> Iterator[None]:
    isolation, connection.isolation_level = connection.isolation_level, None
    connection.execute("PRAGMA query_only = ON")
    connection.set_authorizer(_authorise)
    connection.set_progress_handler(lambda: None, _STEPS_BETWEEN_SIGNALS)
    try:
        yield
    finally:
        connection.set_progress_handler(None, 0)
        connection.set_authorizer(None)
        connection.execute("PRAGMA query_only = OFF")
        connection.isolation_level = isolation


def _authorise(action: int, name: str | None, value: str | None, *_: str | None) -> int:
    if action == sqlite3.SQLITE_PRAGMA and name:
        is_version = name.lower() == "user_version" and value is None
        if is_version or name.lower() in _DESCRIBING_PRAGMAS:
            return sqlite3.SQLITE_OK
    return sqlite3.SQLITE_DENY if action in _REFUSED else sqlite3.SQLITE_OK
