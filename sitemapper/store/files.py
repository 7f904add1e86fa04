"""Opening a crawl database's file, and telling what is wrong with it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.store import schema

_SQLITE_MAGIC = b"SQLite format 3\0"
# Its place in the file's header.
_APPLICATION_ID = slice(68, 72)


@contextmanager
def opening(path: Path | None, name: str) -> Iterator[sqlite3.Connection]:
    """A connection that stays open unless the block fails. Without a path, the file dies with the process."""
    with translated(name):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        # Never read-only: after a crash, SQLite must be able to roll its journal back.
        connection = sqlite3.connect(path.absolute() if path else "", timeout=0, check_same_thread=False)
        try:
            # The lock is then held until the connection closes, and the system frees it if the process dies.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            yield connection
        except BaseException:
            connection.close()
            raise


def temporary_copy(connection: sqlite3.Connection) -> sqlite3.Connection:
    copy = sqlite3.connect("", check_same_thread=False)
    connection.backup(copy)
    return copy


def is_database(path: Path) -> bool:
    """Whether it is a database, and not a page or a folder. An absent x.db counts, as it is no host."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC or path.suffix == ".db"
    return path.suffix == ".db" and not path.is_dir() and ":/" not in str(path)


def is_crawl_file(path: Path) -> bool:
    """Whether a file has the header of a crawl database. It takes no lock, and reads no pipe or device."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                header = file.read(_APPLICATION_ID.stop)
            is_ours = int.from_bytes(header[_APPLICATION_ID]) == schema.APPLICATION_ID
            return header.startswith(_SQLITE_MAGIC) and is_ours
    return False


def holds_crawls(connection: sqlite3.Connection, name: str) -> bool:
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


@contextmanager
def translated(name: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_NOTADB:
            raise UsageError(f"{name} is not a Sitemapper crawl database") from None
        if code == sqlite3.SQLITE_BUSY:
            raise SitemapperError(f"{name} is in use by another process") from None
        raise SitemapperError(f"cannot use {name}: {error}") from None
