"""Bringing a database of an earlier format up to today's."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import asdict, fields

import orjson

from sitemapper.model.fingerprint import Traits
from sitemapper.model.lessons import Lessons
from sitemapper.model.outline import TOP, Mark, Outline
from sitemapper.model.verdicts import Reason
from sitemapper.store.schema import FORMAT_VERSION

_NULL = f"BLOB DEFAULT x'{b'null'.hex()}'"


def is_outdated(connection: sqlite3.Connection) -> bool:
    return _version_of(connection) < FORMAT_VERSION


def migrate(connection: sqlite3.Connection) -> None:
    """Call within a transaction, so that the file has one format or the other."""
    version = _version_of(connection)
    if version < 2:
        _add_outline_places(connection)
    if version < 3:
        _add_fingerprints(connection)
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _version_of(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    return version


def _add_outline_places(connection: sqlite3.Connection) -> None:
    for column in (f"traits {_NULL}", f"content {_NULL}", "directives TEXT DEFAULT ''", "size INTEGER"):
        connection.execute(f"ALTER TABLE resources ADD COLUMN {column}")
    connection.create_function("as_runs", 2, _as_runs)
    connection.execute("UPDATE resources SET outline = as_runs(outline, targets) WHERE is_html")


def _add_fingerprints(connection: sqlite3.Connection) -> None:
    """A finished crawl keeps what it decided. An unfinished one loses its traits, to read its pages again."""
    for column in (f"fingerprint {_NULL}", "ends_session INTEGER DEFAULT 0"):
        connection.execute(f"ALTER TABLE resources ADD COLUMN {column}")
    connection.create_function("kept_traits", 2, _kept_traits)
    connection.execute(
        "UPDATE resources SET traits = kept_traits(traits, crawl IN (SELECT id FROM crawls WHERE finished))"
    )
    for number, packed in connection.execute("SELECT id, facts FROM crawls").fetchall():
        facts = orjson.loads(packed)
        old = facts.get("lessons", {})
        corrections = dict.fromkeys(old.pop("error_pages", ()), Reason.SOFT_404)
        facts["lessons"] = asdict(Lessons(corrections=corrections)) | old
        connection.execute("UPDATE crawls SET facts = ? WHERE id = ?", [orjson.dumps(facts), number])


def _kept_traits(packed: bytes, is_finished: bool) -> bytes:
    old = orjson.loads(packed) if is_finished else None
    return orjson.dumps(old and {each.name: old[each.name] for each in fields(Traits)})


def _as_runs(packed: bytes, packed_targets: bytes) -> bytes:
    """Format 1 kept no places, only which links head a list item, stand in a sentence or stand aside."""
    old = {"entries": [], "prose": [], "aside": []} | orjson.loads(packed)
    marks = dict.fromkeys(range(len(orjson.loads(packed_targets)["pages"])), Mark(0))
    marks |= dict.fromkeys(old.pop("prose"), Mark.PARAGRAPH | Mark.AFTER_WORDS)
    marks |= dict.fromkeys(old.pop("aside"), Mark.NAVIGATION)
    runs: defaultdict[tuple[Mark, int], list[int]] = defaultdict(list)
    for target, owner, trust in old.pop("entries"):
        mark = Mark.LIST | Mark.FIRST_IN_ITEM | marks.pop(target, Mark(0)) & Mark.NAVIGATION
        # Little trust meant a link to an anchor, or one that only mentions a page.
        mark |= Mark.FRAGMENT if trust < 0.5 else Mark(0)
        runs[mark if owner == TOP else mark | Mark.LIST_NESTING, owner].append(target)
    for target, mark in marks.items():
        runs[mark, TOP].append(target)
    outline = Outline(**old)
    for (mark, owner), targets in runs.items():
        first = len(outline.targets)
        outline.add_run(int(mark), int(mark), owner, targets, [*range(first, first + len(targets))])
    return orjson.dumps(outline)


def migrated_copy(connection: sqlite3.Connection) -> sqlite3.Connection:
    """A temporary copy in place of *connection*: reading a crawl must not change its file."""
    copy = sqlite3.connect("", check_same_thread=False)
    with closing(connection):
        connection.backup(copy)
    with copy:
        copy.execute("BEGIN")
        migrate(copy)
    return copy
