"""The crawl database's format, and how items become its rows."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from sys import intern
from typing import Any, NamedTuple, Self
from urllib.parse import unquote

import orjson

from sitemapper import __version__, items
from sitemapper.items import FetchDetails, Resource, Targets
from sitemapper.model.fingerprint import Fingerprint, Traits
from sitemapper.model.lessons import Lessons
from sitemapper.model.text import printable
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.options import Options

APPLICATION_ID = int.from_bytes(b"SMap")
# A change of format needs a new number, a migration, and a sample in tests/samples.
FORMAT_VERSION = 3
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
    fetched REAL, size INTEGER, targets BLOB, fragments BLOB, outline BLOB, asset_links BLOB, anchors BLOB,
    page_links BLOB, records BLOB, traits BLOB, directives TEXT, content BLOB, fingerprint BLOB,
    ends_session INTEGER,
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
    # The URLs of those files.
    chosen: list[str] = field(default_factory=list)
    # Its pages are Markdown files.
    is_repository: bool = False
    # By URL, the folder's index files that are not called index.html.
    index_files: dict[str, str] = field(default_factory=dict)
    # How many files of the other kind, HTML or Markdown, were not read.
    passed_over: int = 0
    has_content: bool = False
    has_credentials: bool = False
    # For a crawl of a list: where its second column says that each URL should end.
    expected: dict[str, str] = field(default_factory=dict)
    release: str = __version__
    lessons: Lessons = field(default_factory=Lessons)

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        values = orjson.loads(packed)
        return cls(**values | {"lessons": Lessons.from_json(values["lessons"])})

    def file_of(self, url: str) -> str | None:
        """The path of a page's file, if the site is a local folder."""
        if self.folder is None or not url.startswith(self.root):
            return None
        has_index = url.endswith("/") and not self.is_repository
        relative = unquote(url.removeprefix(self.root)) + self.index_files.get(url, "index.html") * has_index
        return printable(posixpath.normpath(posixpath.join(self.folder, relative)))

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


# Each column has the name of a field of Resource or of its FetchDetails.
_ITEM_COLUMNS = (
    *("url", "kind", "verdict", "reason", "status", "detail", "redirect_to", "content_type", "title"),
    *("canonical", "noindex", "modified"),
)
_DETAIL_COLUMNS = (
    *("redirect_fragment", "digest", "is_html", "has_scripts", "sets_cookie", "needed_cookie", "etag"),
    *(
        "ends_session",
        "last_modified",
        "directives",
        "size",
        "content",
        "fetched",
        "fragments",
        "outline",
        "asset_links",
        "page_links",
    ),
)
COLUMNS = (*_ITEM_COLUMNS, *_DETAIL_COLUMNS, "targets", "traits", "fingerprint", "anchors", "records")
# These hold JSON, as bytes.
JSON_COLUMNS = (
    "fragments",
    "outline",
    "asset_links",
    "page_links",
    "targets",
    "traits",
    "fingerprint",
    "content",
    "anchors",
    "records",
)

_item_values, _detail_values = attrgetter(*_ITEM_COLUMNS), attrgetter(*_DETAIL_COLUMNS)
# Quicker than calling the enums.
_KINDS = {kind.value: kind for kind in Kind}
_VERDICTS = {verdict.value: verdict for verdict in Verdict}


def to_row(resource: Resource) -> dict[str, Any]:
    details = resource.notes
    return dict(
        zip(_ITEM_COLUMNS + _DETAIL_COLUMNS, _item_values(resource) + _detail_values(details), strict=True),
        targets=orjson.dumps(details.targets),
        traits=orjson.dumps(details.traits),
        fingerprint=pack_fingerprint(details.fingerprint),
        anchors=orjson.dumps(resource.anchors),
        records=orjson.dumps(resource.records),
    )


def pack_fingerprint(fingerprint: Fingerprint | None) -> bytes:
    return orjson.dumps(fingerprint, tuple)


def to_resource(row: Mapping[str, Any]) -> Resource:
    traits, fingerprint = orjson.loads(row["traits"]), orjson.loads(row["fingerprint"])
    details = FetchDetails(
        **{name: row[name] for name in _DETAIL_COLUMNS},
        targets=to_targets(row["targets"]),
        traits=traits and Traits(**traits),
        fingerprint=fingerprint and Fingerprint.from_json(fingerprint),
    )
    typed: dict[str, Any] = {
        "kind": _KINDS[row["kind"]],
        "verdict": _VERDICTS[row["verdict"]],
        "reason": row["reason"] and Reason(row["reason"]),
        "noindex": bool(row["noindex"]),
        "anchors": orjson.loads(row["anchors"]),
        "records": [
            items.Record(record["text"], [items.RecordLink(**link) for link in record["links"]])
            for record in orjson.loads(row["records"])
        ],
    }
    return Resource(**{name: row[name] for name in _ITEM_COLUMNS} | typed, kept=details)


def to_url_row(
    url: str,
    kind: str,
    verdict: str,
    reason: str | None,
    status: int | None,
    detail: str,
    redirect_to: str | None,
    content_type: str,
    *others: Any,
) -> UrlRow:
    """From the columns that UrlRow's fields name."""
    outcome = _KINDS[kind], _VERDICTS[verdict], Reason(reason) if reason else None
    return UrlRow(url, *outcome, status, detail, redirect_to, intern(content_type), *others)


def to_targets(packed: bytes) -> Targets:
    return Targets(**orjson.loads(packed))
