"""Values as they are stored: compressed text, arrays of ids, and whole items as JSON."""

import sys
from array import array
from collections.abc import Iterable
from typing import Any

import orjson

from sitemapper.items import FetchNotes, Record, RecordLink, Resource, Targets
from sitemapper.model.fingerprint import Controls, Fingerprint
from sitemapper.model.verdicts import Kind, Reason, Verdict

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# The fields of Resource that have a column each, and those of FetchNotes that do.
ITEM_FIELDS = (
    *("url", "kind", "verdict", "reason", "status", "detail", "redirect_to", "content_type", "title"),
    *("canonical", "noindex", "modified"),
)
NOTE_FIELDS = (
    *("size", "seconds", "fetched", "redirect_fragment", "digest", "links_digest", "is_html", "has_scripts"),
    *("sets_cookie", "ends_session", "needed_cookie", "etag", "last_modified", "directives"),
)
# The fields of FetchNotes that hold JSON or other text as bytes.
_TEXT_FIELDS = ("page_links", "asset_links", "outline", "fragments", "content", "html")
_EMPTY = (b"{}", b"[]", b"null")
# Less than this saves too little for the time that it takes.
_WORTH_COMPRESSING = 1_000
_compressor = zstd.ZstdCompressor(level=1)


def pack(text: bytes) -> str | bytes:
    """Return short UTF-8 as text, and any other compressed."""
    if len(text) < _WORTH_COMPRESSING:
        return text.decode()
    return _compressor.compress(text, _compressor.FLUSH_FRAME)


def pack_unless_empty(json: bytes) -> str | bytes | None:
    return None if json in _EMPTY else pack(json)


def unpack(value: str | bytes | None, empty: bytes = b"{}") -> bytes:
    if value is None:
        return empty
    return value.encode() if isinstance(value, str) else zstd.decompress(value)


def pack_ids(ids: Iterable[int]) -> bytes:
    return _little_endian(array("I", ids)).tobytes()


def unpack_ids(packed: bytes) -> "array[int]":
    return _little_endian(array("I", packed))


def _little_endian(ids: "array[int]") -> "array[int]":
    if sys.byteorder == "big":
        ids.byteswap()
    return ids


def as_json(resource: Resource) -> bytes:
    """Return an item with its notes, for `from_values` to make again."""
    notes = resource.notes
    values = {name: getattr(resource, name) for name in (*ITEM_FIELDS, "anchors", "records", "fields")}
    values |= {name: getattr(notes, name) for name in (*NOTE_FIELDS, "targets", "unfollowed", "controls")}
    values |= {name: getattr(notes, name).decode() for name in _TEXT_FIELDS}
    return orjson.dumps(
        values | {"fingerprint": notes.fingerprint, "failed_fields": notes.failed_fields}, tuple
    )


def from_values(values: dict[str, Any]) -> Resource:
    """Make an item from plain values, named as its fields and those of its notes are."""
    controls, fingerprint, unfollowed = values["controls"], values["fingerprint"], values["unfollowed"]
    notes = FetchNotes(
        **{name: values[name] for name in NOTE_FIELDS},
        **{name: _as_bytes(values[name]) for name in _TEXT_FIELDS},
        failed_fields=values["failed_fields"],
        targets=Targets(**values["targets"]),
        unfollowed=unfollowed and Targets(**unfollowed),
        controls=controls and Controls(**controls),
        fingerprint=fingerprint and Fingerprint.from_json(fingerprint),
    )
    typed: dict[str, Any] = {
        "kind": Kind(values["kind"]),
        "verdict": Verdict(values["verdict"]),
        "reason": values["reason"] and Reason(values["reason"]),
        "noindex": bool(values["noindex"]),
        "anchors": values["anchors"],
        "fields": values["fields"],
        "records": [
            Record(**record | {"links": [RecordLink(**link) for link in record["links"]]})
            for record in values["records"]
        ],
    }
    return Resource(**{name: values[name] for name in ITEM_FIELDS} | typed, kept=notes)


def _as_bytes(json: str | bytes) -> Any:
    return json if isinstance(json, bytes) else json.encode()
