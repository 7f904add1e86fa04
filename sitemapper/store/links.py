"""Storing each page's links, and reading them back."""

import sqlite3
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import compress, count, pairwise, repeat
from operator import itemgetter, ne
from typing import Any

import orjson

from sitemapper.items import FetchNotes, Link, LinkTable, PlacedLink, Targets, anchor_of, fragment_of
from sitemapper.model.regions import REGIONS_BY_INITIAL
from sitemapper.model.text import one_line
from sitemapper.model.urls import C0_OR_SPACE
from sitemapper.store.packing import unpack_ids

# A list also ends at each target whose id is a multiple of this. So a menu is cut alike on every page,
# wherever it begins, and an entry that differs spoils only one of its lists.
_MEAN_LIST_LENGTH = 32
_LISTS_REMEMBERED = 10_000
_REGION_NAMES = {initial: region.value for initial, region in REGIONS_BY_INITIAL.items()}
_LINKS_OF_PAGE = """
    SELECT target.url, href, text, element, first_line + line_offset, first_column + column_offset,
        nofollow, is_cut, region, is_asset
    FROM page_lists AS place
    CROSS JOIN list_links AS link ON link.list = place.list
    CROSS JOIN resources AS target ON target.id = link.target
    WHERE place.page = ? {}
    ORDER BY place.position, link.position
"""


class LinkRows:
    """A kept crawl's links, as rows that anyone can query."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        # By the digest of their links, the lists that were used last.
        self._lists: OrderedDict[bytes, int] = OrderedDict()
        self._list_ids = count(self._one("SELECT coalesce(max(list), 0) + 1 FROM list_links"))

    def add(self, page: int, notes: FetchNotes, pages: list[int], assets: list[int]) -> None:
        """Store the links of a resource, given the ids of its targets."""
        places: list[tuple[Any, ...]] = []
        rows: list[tuple[Any, ...]] = []
        for is_asset, (packed, ids) in enumerate([(notes.page_links, pages), (notes.asset_links, assets)]):
            for columns, *place in _lists_of(LinkTable(**orjson.loads(packed)), ids) if ids else ():
                digest = blake2b(orjson.dumps(columns), digest_size=16).digest()
                if not (number := self._lists.pop(digest, 0)):
                    number = next(self._list_ids)
                    rows += zip(repeat(number), count(), *columns)
                self._lists[digest] = number
                places.append((page, len(places), number, is_asset, *place))
        while len(self._lists) > _LISTS_REMEMBERED:
            self._lists.popitem(last=False)
        self._connection.executemany("INSERT INTO list_links VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        self._connection.executemany("INSERT INTO page_lists VALUES (?, ?, ?, ?, ?, ?, ?)", places)

    def links_on(self, page: int, only: Mapping[str, int] | None) -> list[PlacedLink]:
        """Return a page's links, or just those to some URLs, which are given with their ids."""
        if only is None:
            rows = self._connection.execute(_LINKS_OF_PAGE.format(""), [page])
        else:
            query = _LINKS_OF_PAGE.format("AND +link.target IN (SELECT value FROM json_each(?))")
            rows = self._connection.execute(query, [page, str([*only.values()])])
        return [
            PlacedLink(
                Link(url, href, anchor_of(href, url), text, element, line, bool(nofollow), bool(is_cut)),
                column,
                REGIONS_BY_INITIAL[region[0]],
            )
            for url, href, text, element, line, column, nofollow, is_cut, region, _ in rows
        ]

    def packed(self, page: int, targets: Targets) -> tuple[bytes, bytes]:
        """Return the tables of its page links and of its asset links, as an item has them."""
        tables = LinkTable(), LinkTable()
        indexes = [dict(zip(urls, count())) for urls in (targets.pages, targets.assets)]
        rows = self._connection.execute(_LINKS_OF_PAGE.format(""), [page])
        for url, href, text, element, line, column, nofollow, is_cut, region, is_asset in rows:
            table = tables[is_asset]
            if nofollow:
                table.nofollow.append(len(table.targets))
            if is_cut:
                table.cut.append(len(table.targets))
            table.extend([indexes[is_asset][url]], [href], [text], [element], [line], region[0])
            if column:
                table.note_columns([column])
        return tables[0].pack(), tables[1].pack()

    def _one(self, query: str) -> Any:
        return self._connection.execute(query).fetchone()[0]


class PackedLinks:
    """The links of a crawl that is not kept. Nobody will query them, so it spares itself a row for each."""

    def __init__(self, connection: sqlite3.Connection, urls: Sequence[str]) -> None:
        """*urls* has each resource's URL under its id."""
        self._connection = connection
        self._urls = urls
        connection.execute("CREATE TABLE packed_links (page INTEGER PRIMARY KEY, pages BLOB, assets BLOB)")

    def add(self, page: int, notes: FetchNotes, pages: list[int], assets: list[int]) -> None:
        insert = "INSERT OR REPLACE INTO packed_links VALUES (?, ?, ?)"
        self._connection.execute(insert, (page, notes.page_links, notes.asset_links))

    def links_on(self, page: int, only: Mapping[str, int] | None) -> list[PlacedLink]:
        query = "SELECT pages, assets FROM structures WHERE resource = ?"
        ids = self._connection.execute(query, [page]).fetchone() or (b"", b"")
        pages, assets = ([*map(self._urls.__getitem__, unpack_ids(each))] for each in ids)
        notes = FetchNotes(Targets(pages, assets))
        page_links, asset_links = self.packed(page, notes.targets)
        # Unpacking is the slow part.
        if only is None or not only.keys().isdisjoint(pages):
            notes.page_links = page_links
        if only is None or not only.keys().isdisjoint(assets):
            notes.asset_links = asset_links
        return notes.placed_links(only)

    def packed(self, page: int, targets: Targets) -> tuple[bytes, bytes]:
        query = "SELECT pages, assets FROM packed_links WHERE page = ?"
        return self._connection.execute(query, [page]).fetchone() or (b"{}", b"{}")


def _lists_of(table: LinkTable, ids: list[int]) -> Iterator[tuple[list[list[Any]], str, int, int]]:
    """Cut a table into lists. Yield the columns of each, its region, and the line and column of its start."""
    length = len(table.targets)
    columns: list[list[Any]] = [
        [*map(ids.__getitem__, table.targets)],
        _tidy_hrefs(table.hrefs),
        _tidy_texts(table.texts),
        table.elements,
        [line or 0 for line in table.lines] if None in table.lines else table.lines,
        table.columns + [0] * (length - len(table.columns)),
        _flags(table.nofollow, length),
        _flags(table.cut, length),
    ]
    regions = table.regions
    if min(table.targets, default=0) < 0:
        is_kept = [index >= 0 for index in table.targets]
        columns = [[*compress(column, is_kept)] for column in columns]
        regions = "".join(compress(regions, is_kept))
    ends = {0, len(regions), *compress(count(1), map(ne, regions, regions[1:]))}
    ends.update(at for at, target in enumerate(columns[0], 1) if not target % _MEAN_LIST_LENGTH)
    for start, end in pairwise(sorted(ends)):
        targets, hrefs, texts, elements, lines, offsets, *flags = map(itemgetter(slice(start, end)), columns)
        line, column = lines[0], offsets[0]
        lines = [each - line for each in lines]
        offsets = [each - column for each in offsets] if column else offsets
        yield (
            [targets, hrefs, texts, elements, lines, offsets, *flags],
            _REGION_NAMES[regions[start]],
            line,
            column,
        )


def _tidy_hrefs(hrefs: list[str]) -> list[str]:
    joined = "".join(hrefs)
    if joined.isprintable() and " " not in joined:
        return hrefs
    parts = (href.strip(C0_OR_SPACE).partition("#") for href in hrefs)
    return [address + hash_sign + fragment_of(f"#{fragment}") for address, hash_sign, fragment in parts]


def _tidy_texts(texts: list[str]) -> list[str]:
    joined = f" {' '.join(filter(None, texts))} "
    return texts if joined.isprintable() and "  " not in joined else [*map(one_line, texts)]


def _flags(places: list[int], length: int) -> list[int]:
    flags = [0] * length
    for place in places:
        flags[place] = 1
    return flags
