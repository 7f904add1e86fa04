"""Reading what one crawl recorded."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from sys import intern
from typing import Any, Literal, NamedTuple

import orjson

from sitemapper.extraction.evaluation import Extracted
from sitemapper.items import PlacedLink, Resource, Targets
from sitemapper.model.content import Content, MarkupFact, MarkupKind
from sitemapper.model.outline import Outline
from sitemapper.model.regions import Region
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.store.links import LinkRows, PackedLinks
from sitemapper.store.packing import ITEM_FIELDS, NOTE_FIELDS, from_values, unpack, unpack_ids
from sitemapper.store.schema import UrlRow
from sitemapper.store.writing import CONTENT_FIELDS, CONTROL_FIELDS

_RESOURCE_COLUMNS = ("id", *ITEM_FIELDS, *NOTE_FIELDS, *CONTROL_FIELDS)
_JOINS = {
    "structures": "JOIN structures ON structures.resource = id",
    "contents": "JOIN contents ON contents.page = id",
    "markup": "JOIN markup ON markup.page = id",
    "field_values": "JOIN field_values ON field_values.page = id",
    "sources": "JOIN sources ON sources.page = id",
}
_CONTENT_COLUMNS = ", ".join(["id", *(f"contents.{name}" for name in CONTENT_FIELDS)])
_MARKUP_COLUMNS = "markup.kind, markup.url, markup.detail, line, region"
# Quicker than calling the enums.
_KINDS, _VERDICTS, _REASONS = ({each.value: each for each in enum} for enum in (Kind, Verdict, Reason))


class StoredTargets(NamedTuple):
    """The ids of a resource and of those that it uses. `hints` has the other fields of its Targets."""

    resource: int
    pages: Sequence[int]
    assets: Sequence[int]
    hints: Targets | None


class CrawlReader:
    def __init__(self, connection: sqlite3.Connection, number: int) -> None:
        self.connection = connection
        self.number = number

    @cached_property
    def links(self) -> LinkRows | PackedLinks:
        return LinkRows(self.connection)

    def url_rows(self) -> Iterator[UrlRow]:
        for url, kind, verdict, reason, status, detail, redirect_to, content_type, *others in self._select(
            ", ".join(UrlRow._fields)
        ):
            outcome: Any = _KINDS[kind], _VERDICTS[verdict], _REASONS.get(reason), status, detail
            yield UrlRow._make((url, *outcome, redirect_to, intern(content_type), *others))

    def urls_and_ids(self) -> Iterator[tuple[str, int]]:
        return self._select("url, id")

    def urls_where(self, condition: str, join: str = "contents") -> Iterator[str]:
        """Yield the URLs for which a condition on the table `resources` and one other holds."""
        return (url for (url,) in self._select("resources.url", join, condition))

    def pages_without_content(self) -> set[str]:
        """Return the working HTML pages of which only the title and the anchors were read."""
        condition = "kind = 'page' AND verdict = 'ok' AND is_html AND id NOT IN (SELECT page FROM contents)"
        return set(self.urls_where(condition, join=""))

    def resources(self) -> Iterator[Resource]:
        """Yield the items, in the order in which the crawl gave them."""
        return map(self._as_resource, self._select(", ".join(_RESOURCE_COLUMNS), order="position"))

    def resource(self, url: str) -> Resource | None:
        row = self._select_one(", ".join(_RESOURCE_COLUMNS), url)
        return row and self._as_resource(row)

    def validators(self, url: str, kind: Kind) -> tuple[str | None, str | None]:
        """Return the ETag and Last-Modified of a URL that was read as this kind."""
        read_as, etag, last_modified = self._select_one("kind, etag, last_modified", url) or (None,) * 3
        return (etag, last_modified) if read_as == kind else (None, None)

    def targets(self) -> Iterator[StoredTargets]:
        """Yield those that the crawl went on to, for each resource that could have any."""
        rows = self._select("id, is_followed, pages, assets, link_hints", "structures")
        for number, is_followed, pages, assets, hints in rows:
            pages, assets = (unpack_ids(pages), unpack_ids(assets)) if is_followed else ((), ())
            yield StoredTargets(number, pages, assets, hints and Targets(**orjson.loads(unpack(hints))))

    def unfollowed_targets(self) -> Iterator[tuple[str, list[str], list[str]]]:
        """Yield each page whose links were only recorded, with the pages and the assets that it uses."""
        for url, pages, assets in self._select("url, pages, assets", "structures", "NOT is_followed"):
            yield url, self._urls_of(pages), self._urls_of(assets)

    def links_on(self, url: str, only: Mapping[str, int] | None = None) -> list[PlacedLink]:
        """Return a page's links, or just those to some URLs, which are given with their ids."""
        return self.links.links_on(self._select_one("id", url)[0], only)

    def fragments(self) -> Iterator[tuple[str, dict[str, list[str]]]]:
        """Yield each page with the fragments that its links ask of each URL."""
        for url, packed in self._select("url, fragments", "structures", "fragments IS NOT NULL"):
            yield url, orjson.loads(unpack(packed))

    def anchors_of(self, url: str) -> list[str]:
        (packed,) = self._select_one("anchors", url, "structures") or (None,)
        anchors: list[str] = orjson.loads(unpack(packed, b"[]"))
        return anchors

    def outlines(self) -> Iterator[tuple[str, Outline]]:
        """Yield them by URL, so that crawl order leaves no trace."""
        for url, packed in self._select("url, outline", "structures", "is_html", order="url"):
            yield url, Outline(**orjson.loads(unpack(packed)))

    def outline_of(self, url: str) -> Outline:
        (packed,) = self._select_one("outline", url, "structures") or (None,)
        return Outline(**orjson.loads(unpack(packed)))

    def asks_text(self, url: str) -> bool:
        return bool(self._select_one("asks_text", url)[0])

    def has_texts(self) -> bool:
        """Whether the crawl read its pages' text, as it does for a map or an audit."""
        return self._select("id", "contents").fetchone() is not None

    def lacks_prose_counts(self) -> bool:
        """Whether its pages were read by a release that kept less of them, as that of format 2 did."""
        return (
            self._select("id", "contents", "prose_words IS NOT NULL").fetchone() is None and self.has_texts()
        )

    def text_of(self, url: str) -> str:
        (packed,) = self._select_one("text", url, "contents") or ("",)
        return unpack(packed).decode()

    def content(self, url: str) -> Content | None:
        if not (row := self._select_one(_CONTENT_COLUMNS, url, "contents")):
            return None
        values = dict(zip(CONTENT_FIELDS, row[1:], strict=True))
        values["text"] = unpack(values["text"]).decode()
        query = f"SELECT {_MARKUP_COLUMNS} FROM markup WHERE page = ? ORDER BY position"
        return Content(
            **values, markup=[_as_markup(*each) for each in self.connection.execute(query, row[:1])]
        )

    def markup(self, kind: MarkupKind) -> Iterator[tuple[str, MarkupFact]]:
        """Yield the facts of one kind, page by page."""
        columns, condition = f"resources.url, {_MARKUP_COLUMNS}", f"markup.kind = '{kind}'"
        for page, *values in self._select(columns, "markup", condition, order="id, markup.position"):
            yield page, _as_markup(*values)

    def fields_of(self, page: int) -> Extracted:
        found = Extracted({}, {})
        query = "SELECT name, value, failure FROM field_values WHERE page = ? ORDER BY position"
        for name, value, failure in self.connection.execute(query, [page]):
            if failure:
                found.failures[name] = failure
            else:
                found.values.setdefault(name, []).append(value)
        return found

    def pages_by_field(self) -> dict[str, set[str]]:
        """Return, by name, the pages that have a value of each field."""
        pages: dict[str, set[str]] = {}
        for name, url in self._select("DISTINCT name, url", "field_values", "value IS NOT NULL"):
            pages.setdefault(name, set()).add(url)
        return pages

    def field_failures(self) -> dict[str, dict[str, str]]:
        """Return, by name and then by page, why a field was given up."""
        failures: dict[str, dict[str, str]] = {}
        for name, url, cause in self._select("name, url, failure", "field_values", "failure IS NOT NULL"):
            failures.setdefault(name, {})[url] = cause
        return failures

    def html_of(self, url: str) -> bytes:
        (packed,) = self._select_one("html", url, "sources") or ("",)
        return unpack(packed)

    def descriptions(self) -> dict[str, str]:
        """Return, by URL, the description of each page that has one."""
        return dict(self._select("url, description", "contents", "description != ''"))

    def repeats(self, column: Literal["title", "description"]) -> Iterator[tuple[str, list[str]]]:
        """Yield each title or description that several pages have, with their URLs."""
        query = f"""
            SELECT {column}, json_group_array(url) FROM resources {_JOINS["contents"]}
            WHERE crawl = ? AND {column} != '' GROUP BY {column} HAVING count(*) > 1
        """
        for text, urls in self.connection.execute(query, [self.number]):
            yield text, sorted(orjson.loads(urls))

    def sizes_over(self, size: int) -> dict[str, int]:
        return dict(self._select("url, size", condition=f"size > {size:d}"))

    def last_fetch(self) -> float:
        moment: float | None = self._select("max(fetched)").fetchone()[0]
        return moment or 0

    def _as_resource(self, row: tuple[Any, ...]) -> Resource:
        values = dict(zip(_RESOURCE_COLUMNS, row, strict=True))
        controls = {name: bool(values[name]) for name in CONTROL_FIELDS if values[name] is not None}
        query = "SELECT * FROM structures WHERE resource = ?"
        structure = self.connection.execute(query, [values["id"]]).fetchone() or (0, 1, b"", b"", *[None] * 6)
        _, is_followed, pages, assets, hints, fragments, anchors, outline, fingerprint, records = structure
        linked = {
            "pages": self._urls_of(pages),
            "assets": self._urls_of(assets),
            **orjson.loads(unpack(hints)),
        }
        values["page_links"], values["asset_links"] = (
            self.links.packed(values["id"], Targets(**linked)) if pages or assets else (b"{}", b"{}")
        )
        values["fields"], values["failed_fields"] = self.fields_of(values["id"])
        values.update(
            html=self.html_of(values["url"]),
            targets=linked if is_followed else {},
            unfollowed=None if is_followed else linked,
            controls=controls or None,
            fragments=unpack(fragments),
            outline=unpack(outline),
            anchors=orjson.loads(unpack(anchors, b"[]")),
            fingerprint=orjson.loads(unpack(fingerprint, b"null")),
            records=orjson.loads(unpack(records, b"[]")),
            content=orjson.dumps(self.content(values["url"]) if values["is_html"] else None, tuple),
        )
        return from_values(values)

    def _urls_of(self, packed_ids: bytes) -> list[str]:
        if not packed_ids:
            return []
        query = "SELECT url FROM json_each(?) AS each CROSS JOIN resources ON resources.id = each.value"
        rows = self.connection.execute(f"{query} ORDER BY each.key", [str(unpack_ids(packed_ids).tolist())])
        return [url for (url,) in rows]

    def _select(self, columns: str, join: str = "", condition: str = "1", order: str = "") -> sqlite3.Cursor:
        """Select from the crawl's resources that have an outcome."""
        query = f"""
            SELECT {columns} FROM resources {_JOINS.get(join, "")}
            WHERE +crawl = ? AND resources.kind IS NOT NULL AND ({condition}) {order and f"ORDER BY {order}"}
        """
        return self.connection.execute(query, [self.number])

    def _select_one(self, columns: str, url: str, join: str = "") -> Any:
        query = f"""
            SELECT {columns} FROM resources {_JOINS.get(join, "")}
            WHERE url = ? AND crawl = ? AND kind IS NOT NULL
        """
        return self.connection.execute(query, [url, self.number]).fetchone()


def _as_markup(kind: str, url: str, detail: str, line: int, region: str) -> MarkupFact:
    return MarkupFact(MarkupKind(kind), url, detail, line, Region(region))
