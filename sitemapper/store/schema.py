"""The crawl database's format, and how items become its rows."""

from dataclasses import dataclass, field
from operator import attrgetter
from sys import intern
from typing import Any, NamedTuple, Self

import orjson

from sitemapper import __version__, items
from sitemapper.items import FetchDetails, Resource, Targets
from sitemapper.model.lessons import Lessons
from sitemapper.model.traits import Traits
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.options import Options

APPLICATION_ID = int.from_bytes(b"SMap")
# A change of format needs a new number, a migration, and a sample in tests/samples.
FORMAT_VERSION = 2
_FIRST_RELEASE = "0.1.0"

# The long JSON columns come last, so that reading the short ones never touches their pages.
# Until a crawl is finished, its probes are rows too, under the negative of its number.
SCHEMA = f"""
PRAGMA page_size = 16384;
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE crawls (id INTEGER PRIMARY KEY, finished INTEGER NOT NULL, facts BLOB NOT NULL);
CREATE TABLE resources (
    crawl INTEGER NOT NULL, url TEXT NOT NULL, kind TEXT NOT NULL, verdict TEXT NOT NULL, reason TEXT,
    status INTEGER, detail TEXT, redirect_to TEXT, content_type TEXT, title TEXT, canonical TEXT,
    noindex INTEGER, modified TEXT, redirect_fragment TEXT, digest TEXT, is_html INTEGER,
    has_scripts INTEGER, sets_cookie INTEGER, needed_cookie INTEGER, etag TEXT, last_modified TEXT,
    fetched REAL, targets BLOB, fragments BLOB, outline BLOB, asset_links BLOB, anchors BLOB,
    page_links BLOB, records BLOB, traits BLOB,
    PRIMARY KEY (crawl, url)
);
COMMIT;
"""


@dataclass
class CrawlFacts:
    """What is known of a crawl as a whole."""

    start: str
    # Where the start's redirects ended: the root of the map.
    landing: str
    own: bool = True
    options: dict[str, Any] = field(default_factory=dict)
    # The URL that / stands for, and the local folder behind it if there is one.
    root: str = ""
    folder: str | None = None
    # False when only some files of a folder were read.
    is_whole: bool = True
    release: str = __version__
    lessons: Lessons = field(default_factory=Lessons)

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        values = orjson.loads(packed)
        return cls(**values | {"lessons": Lessons.from_json(values["lessons"])})

    def difference(self, other: "CrawlFacts") -> str | None:
        """In words, the first thing about *other* that would make it fetch or read differently."""
        if other.start != self.start:
            return f"the start {other.start}"
        if other.folder != self.folder or other.is_whole != self.is_whole:
            return "other files"
        ours, theirs = (Options.parse(facts.options).crawl_options() for facts in (self, other))
        if other.release == _FIRST_RELEASE and ours["ignore_args"] is None:
            # It chose a value by itself, and none of its pages is reused.
            theirs["ignore_args"] = None
        return next(
            (f"another `{name}` ({theirs[name]})" for name in ours if ours[name] != theirs[name]), None
        )


class UrlRow(NamedTuple):
    """The short columns of one URL, light enough to hold for a whole site."""

    url: str
    kind: Kind
    verdict: Verdict
    reason: Reason | None = None
    status: int | None = None
    detail: str = ""
    redirect_to: str | None = None
    content_type: str = ""
    title: str = ""
    canonical: str | None = None
    noindex: bool = False
    modified: str | None = None
    redirect_fragment: str | None = None
    digest: str | None = None
    is_html: bool = False


COLUMNS = (
    *UrlRow._fields,
    *("has_scripts", "sets_cookie", "needed_cookie", "etag", "last_modified", "fetched"),
    *("targets", "fragments", "outline", "asset_links", "anchors", "page_links", "records", "traits"),
)
_ITEM_COLUMNS = UrlRow._fields[:12]
_NOTE_COLUMNS = COLUMNS[12 : COLUMNS.index("targets")]
_item_values, _note_values = attrgetter(*_ITEM_COLUMNS), attrgetter(*_NOTE_COLUMNS)
# Quicker than calling the enums.
_KINDS = {kind.value: kind for kind in Kind}
_VERDICTS = {verdict.value: verdict for verdict in Verdict}


def to_row(resource: Resource) -> tuple[Any, ...]:
    notes = resource.notes
    return (
        *_item_values(resource),
        *_note_values(notes),
        *(orjson.dumps(notes.targets), notes.fragments, notes.outline, notes.asset_links),
        *(orjson.dumps(resource.anchors), notes.page_links, orjson.dumps(resource.records)),
        orjson.dumps(notes.traits),
    )


def to_url_row(row: tuple[Any, ...]) -> UrlRow:
    outcome = _KINDS[row[1]], _VERDICTS[row[2]], row[3] and Reason(row[3])
    return UrlRow._make((row[0], *outcome, *row[4:7], intern(row[7]), *row[8:]))


def to_targets(packed: bytes) -> Targets:
    return Targets(**orjson.loads(packed))


def to_resource(row: tuple[Any, ...]) -> Resource:
    values = dict(zip(COLUMNS, row, strict=True)) | to_url_row(row[: len(UrlRow._fields)])._asdict()
    item = {name: values.pop(name) for name in _ITEM_COLUMNS}
    item |= {"anchors": orjson.loads(values.pop("anchors")), "noindex": bool(item["noindex"])}
    item["records"] = [
        items.Record(record["text"], [items.RecordLink(**link) for link in record["links"]])
        for record in orjson.loads(values.pop("records"))
    ]
    values["targets"] = to_targets(values["targets"])
    traits = orjson.loads(values["traits"])
    values["traits"] = traits and Traits(**traits)
    return Resource(**item, kept=FetchDetails(**values))
