"""Turning items into rows."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields
from itertools import count, filterfalse
from operator import attrgetter

import orjson

from sitemapper.items import Resource, Targets
from sitemapper.model.content import Content
from sitemapper.model.fingerprint import Controls, Fingerprint
from sitemapper.store.links import LinkRows, PackedLinks
from sitemapper.store.packing import ITEM_FIELDS, NOTE_FIELDS, as_json, pack, pack_ids, pack_unless_empty

CONTROL_FIELDS = tuple(each.name for each in fields(Controls))
_COLUMNS = (*ITEM_FIELDS[1:], *NOTE_FIELDS, *CONTROL_FIELDS)
_UPDATE = f"UPDATE resources SET position = ?, {' = ?, '.join(_COLUMNS)} = ? WHERE id = ?"
_item_values, _note_values, _control_values = (
    attrgetter(*names) for names in (ITEM_FIELDS[1:], NOTE_FIELDS, CONTROL_FIELDS)
)
# Each has a column of its name in the table `contents`.
CONTENT_FIELDS = tuple(each.name for each in fields(Content) if each.name != "markup")
_ADD_CONTENT = (
    f"INSERT INTO contents (page, {', '.join(CONTENT_FIELDS)}) VALUES (?{', ?' * len(CONTENT_FIELDS)})"
)
_NO_CONTROLS = (None,) * len(CONTROL_FIELDS)
# The other fields of Targets, which most pages leave at their defaults.
_HINT_FIELDS = tuple(each.name for each in fields(Targets)[2:])
_hint_values = attrgetter(*_HINT_FIELDS)
_NO_HINTS = _hint_values(Targets())
# By table, the column that names the resource that a row belongs to.
PARTS = {
    "structures": "resource",
    **dict.fromkeys(["contents", "markup", "field_values", "sources", "page_lists"], "page"),
}


def add_fields(
    connection: sqlite3.Connection,
    page: int,
    values: Mapping[str, list[str]],
    failures: Mapping[str, str],
    first_position: int = 0,
) -> None:
    rows: list[tuple[str, str | None, str | None]] = [(name, None, why) for name, why in failures.items()]
    for name, found in values.items():
        # A user's pipeline may have put anything there.
        rows += ((name, str(each), None) for each in (found if isinstance(found, list) else [found]))
    numbered = ((page, position, *row) for position, row in enumerate(rows, first_position))
    connection.executemany("INSERT INTO field_values VALUES (?, ?, ?, ?, ?)", numbered)


class CrawlWriter:
    """Writes the rows of one crawl."""

    def __init__(self, connection: sqlite3.Connection, crawl: int, is_kept: bool) -> None:
        self._connection = connection
        self._crawl = crawl
        self._ids = dict(connection.execute("SELECT url, id FROM resources WHERE crawl = ?", [crawl]))
        last_id, last_position = connection.execute("SELECT max(id), max(position) FROM resources").fetchone()
        self._new_ids, self._positions = count((last_id or 0) + 1), count((last_position or 0) + 1)
        # Only a temporary database has them here. It holds one crawl, so its ids count from 1.
        self._urls = None if is_kept else [""]
        self.links = LinkRows(connection) if self._urls is None else PackedLinks(connection, self._urls)

    def add(self, resource: Resource) -> None:
        notes, linked = resource.notes, resource.notes.linked
        (own,), pages, assets = map(self._ids_of, ([resource.url], linked.pages, linked.assets))
        controls = _control_values(notes.controls) if notes.controls else _NO_CONTROLS
        values = next(self._positions), *_item_values(resource), *_note_values(notes), *controls, own
        self._connection.execute(_UPDATE, values)
        if notes.is_html or pages or assets or resource.records:
            self._add_structure(own, resource, pages, assets)
        if pages or assets:
            self.links.add(own, notes, pages, assets)
        if resource.fields or notes.failed_fields:
            add_fields(self._connection, own, resource.fields, notes.failed_fields)
        if notes.html:
            self._connection.execute("INSERT INTO sources VALUES (?, ?)", (own, pack(notes.html)))
        if content := orjson.loads(notes.content):
            content["text"] = pack(content["text"].encode())
            self._connection.execute(_ADD_CONTENT, (own, *map(content.get, CONTENT_FIELDS)))
            if markup := [(own, position, *fact) for position, fact in enumerate(content["markup"])]:
                self._connection.executemany("INSERT INTO markup VALUES (?, ?, ?, ?, ?, ?, ?)", markup)

    def add_probe(self, resource: Resource) -> None:
        insert = "INSERT OR REPLACE INTO probes VALUES (?, ?)"
        self._connection.execute(insert, (resource.url, as_json(resource).decode()))

    def fill_in_fingerprint(self, url: str, fingerprint: Fingerprint) -> None:
        update = "UPDATE structures SET fingerprint = ? WHERE resource = ? AND fingerprint IS NULL"
        self._connection.execute(update, (pack(orjson.dumps(fingerprint, tuple)), self._ids.get(url)))

    def forget(self, urls: Iterable[str]) -> None:
        """Delete the outcomes of some URLs, and all that was read of them."""
        ids = [(self._ids[url],) for url in urls]
        cleared = ", ".join(f"{name} = NULL" for name in ("position", *_COLUMNS))
        self._connection.executemany(f"UPDATE resources SET {cleared} WHERE id = ?", ids)
        for table, column in PARTS.items():
            self._connection.executemany(f"DELETE FROM {table} WHERE {column} = ?", ids)

    def _ids_of(self, urls: Collection[str]) -> list[int]:
        """Return their ids. A URL that is new gets a row."""
        if new := [*filterfalse(self._ids.__contains__, urls)]:
            self._ids.update(zip(new, self._new_ids, strict=False))
            rows = [(self._ids[url], self._crawl, url) for url in new]
            self._connection.executemany("INSERT INTO resources (id, crawl, url) VALUES (?, ?, ?)", rows)
            if self._urls:
                self._urls += new
        return [*map(self._ids.__getitem__, urls)]

    def _add_structure(self, own: int, resource: Resource, pages: list[int], assets: list[int]) -> None:
        notes = resource.notes
        hints = _hint_values(notes.linked)
        parts = (
            b"{}" if hints == _NO_HINTS else orjson.dumps(dict(zip(_HINT_FIELDS, hints, strict=True))),
            notes.fragments,
            orjson.dumps(resource.anchors),
            notes.outline,
            orjson.dumps(notes.fingerprint, tuple),
            orjson.dumps(resource.records),
        )
        self._connection.execute(
            "INSERT INTO structures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                own,
                int(not notes.unfollowed),
                pack_ids(pages),
                pack_ids(assets),
                *map(pack_unless_empty, parts),
            ),
        )
