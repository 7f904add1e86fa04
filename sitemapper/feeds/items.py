"""Scrapy's CSV and XML item formats, made fit for nested links and for text from crawled pages."""

from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from typing import Any

import orjson
from scrapy.exporters import CsvItemExporter, XmlItemExporter

from sitemapper.model.text import printable, spreadsheet_text


class CsvExporter(CsvItemExporter):
    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        if "serializer" in field:
            return super().serialize_field(field, name, value)
        if isinstance(value, list):
            return orjson.dumps(value).decode()
        return spreadsheet_text(value) if isinstance(value, str) else value


class XmlExporter(XmlItemExporter):
    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        return _plain(super().serialize_field(field, name, value))


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else printable(str(value))
