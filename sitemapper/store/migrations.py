"""Bringing a database of an earlier format up to today's.

Formats 1 and 2 have one row for each URL, with its links and content as JSON. Each becomes an item again,
and is written as a crawl would write it.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import orjson

from sitemapper.items import Resource
from sitemapper.model.conclusions import Conclusions
from sitemapper.model.content import Content, MarkupFact, MarkupKind
from sitemapper.model.fingerprint import digest_of
from sitemapper.model.outline import LANDMARK_MARKS, TOP, Mark, Outline
from sitemapper.model.regions import LANDMARKS, Region
from sitemapper.model.verdicts import Reason
from sitemapper.store.packing import from_values
from sitemapper.store.schema import schema_script
from sitemapper.store.writing import CONTROL_FIELDS, CrawlWriter

# For the columns that an earlier format lacks.
_ABSENT = {
    **dict.fromkeys(["size", "seconds", "links_digest", "unfollowed"]),
    **dict.fromkeys(["traits", "content", "fingerprint"], b"null"),
    "directives": "",
    "html": b"",
    "ends_session": False,
}
# An earlier format has no dates but those of its answers.
_ADD_CRAWL = """
    INSERT INTO crawl_log (id, state, start, started, finished, facts)
    SELECT :id, :state, :start, strftime(:time, min(nullif(fetched, 0)), 'unixepoch'),
        CASE WHEN :state = 'kept' THEN strftime(:time, max(nullif(fetched, 0)), 'unixepoch') END, :facts
    FROM old_resources WHERE crawl = :id
"""


def is_outdated(connection: sqlite3.Connection) -> bool:
    """Whether it has the tables of format 1 or 2. A later format would alter today's, by `user_version`."""
    return not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'crawl_log'").fetchone()


def migrate(connection: sqlite3.Connection) -> None:
    """Rewrite every crawl in a transaction, which the caller commits. Results are worked out later."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    renaming = "ALTER TABLE crawls RENAME TO old_crawls; ALTER TABLE resources RENAME TO old_resources;"
    connection.executescript(f"BEGIN EXCLUSIVE; {renaming} {schema_script()}")
    for number, is_finished, packed in connection.execute("SELECT * FROM old_crawls ORDER BY id").fetchall():
        facts = _facts(packed)
        crawl = {"id": number, "state": "kept" if is_finished else "unfinished", "start": facts["start"]}
        connection.execute(
            _ADD_CRAWL, crawl | {"time": "%Y-%m-%dT%H:%M:%SZ", "facts": orjson.dumps(facts).decode()}
        )
        writer = CrawlWriter(connection, number, is_kept=True)
        rows = connection.execute("SELECT * FROM old_resources WHERE +crawl = ? ORDER BY rowid", [number])
        names = [column[0] for column in rows.description]
        for row in rows:
            writer.add(_resource(_ABSENT | dict(zip(names, row, strict=True)), version, is_finished))
    connection.execute("DROP TABLE old_resources")
    connection.execute("DROP TABLE old_crawls")


def _facts(packed: bytes) -> dict[str, Any]:
    facts: dict[str, Any] = orjson.loads(packed)
    old = facts.pop("lessons", {})
    corrections = dict.fromkeys(old.pop("error_pages", ()), Reason.SOFT_404)
    return facts | {"conclusions": asdict(Conclusions(corrections=corrections)) | old}


def _resource(row: dict[str, Any], version: int, is_finished: bool) -> Resource:
    """Make an item of a row. In an unfinished crawl it lacks its controls, so that it is fetched again."""
    for name in ("targets", "traits", "fingerprint", "anchors", "records"):
        row[name] = orjson.loads(row[name])
    controls, pages, assets = row["traits"], row["targets"]["pages"], row["targets"]["assets"]
    if version == 1 and row["is_html"]:
        row["outline"] = _as_runs(row["outline"], len(pages))
    content = orjson.loads(row["content"])
    places = _regions_in(Outline(**orjson.loads(row["outline"])), pages)
    images = content.get("image_regions", {}) if content else {}
    return from_values(
        row
        | {
            "controls": {name: controls[name] for name in CONTROL_FIELDS}
            if controls and is_finished
            else None,
            "fields": {},
            "failed_fields": {},
            "digest": row["digest"] and digest_of(row["digest"]),
            "page_links": _with_regions(row["page_links"], [places.get(url, []) for url in pages]),
            "asset_links": _with_regions(
                row["asset_links"], [[Region(images[url])] if url in images else [] for url in assets]
            ),
            "content": orjson.dumps(content and _content(content, places), tuple),
        }
    )


def _regions_in(outline: Outline, pages: list[str]) -> dict[str, list[Region]]:
    """Return the regions of the links to each URL, in the page's order, as far as the outline tells them."""
    marks = (mark for mark, length in zip(outline.marks, outline.lengths, strict=True) for _ in range(length))
    regions = defaultdict(list)
    for _, target, mark in sorted(zip(outline.positions, outline.targets, marks, strict=True)):
        mark &= ~(Mark.HEADER | Mark.FOOTER) if mark & Mark.MAIN else mark
        marked = (region for region, (tag, _) in LANDMARKS.items() if mark & LANDMARK_MARKS[tag])
        regions[pages[target]].append(next(marked, Region.CONTENT))
    return regions


def _with_regions(packed: bytes, regions: list[list[Region]]) -> bytes:
    """Give each link in a table the next of its target's regions."""
    table, remaining = orjson.loads(packed), [*map(iter, regions)]
    initials = (
        (next(remaining[target], Region.CONTENT) if target >= 0 else Region.CONTENT)[0]
        for target in table.get("targets", ())
    )
    return orjson.dumps(table | {"regions": "".join(initials)}) if table else packed


def _content(old: dict[str, Any], regions: dict[str, list[Region]]) -> Content:
    said = (old[name] for name in ("language", "description", "h1", "text", "words", "digest"))
    content = Content(*said)
    content.markup += _markup(old, regions)
    return content


def _markup(old: dict[str, Any], regions: dict[str, list[Region]]) -> Iterator[MarkupFact]:
    yield from (MarkupFact(MarkupKind.CANONICAL, url) for url in old["canonicals"])
    yield from (MarkupFact(MarkupKind.ALTERNATE, url, code) for code, url in old["alternates"])
    yield from (MarkupFact(MarkupKind.IMAGE, url) for url in old["images"])
    for kind, name in (
        (MarkupKind.IMAGE_WITHOUT_ALT, "images_without_alt"),
        (MarkupKind.LINK_WITHOUT_TEXT, "links_without_text"),
        (MarkupKind.INSECURE_LOAD, "insecure_loads"),
    ):
        for url, line in old[name]:
            region = old["image_regions"].get(url) or regions.get(url, [Region.CONTENT])[0]
            yield MarkupFact(kind, url, "", line, Region(region))
    for fault, line in old["structured_data_faults"]:
        yield MarkupFact(MarkupKind.INVALID_JSON_LD, "", fault, line)


def _as_runs(packed: bytes, page_count: int) -> bytes:
    """Convert an outline of format 1, which says only which links head an item, are in prose or aside."""
    old = {"entries": [], "prose": [], "aside": []} | orjson.loads(packed)
    marks = dict.fromkeys(range(page_count), Mark(0))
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
