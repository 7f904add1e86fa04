"""Scrapy's item exporters: one for all formats that describe a whole site, and safer CSV and XML."""

import re
from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from typing import IO, Any, Self, cast

import orjson
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter, CsvItemExporter, XmlItemExporter
from scrapy.extensions.postprocessing import PostProcessingManager
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from sitemapper.crawling.run import Run
from sitemapper.exporters import FORMATS
from sitemapper.feeds.drafts import Draft
from sitemapper.model.errors import SitemapperError
from sitemapper.model.text import printable, spreadsheet_text

# XML 1.0, section 2.3, less the rarer ranges.
_LETTERS = "A-Za-z_\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0386-\u1fff\u3041-\ud7a3"
_NOT_IN_XML_NAME = re.compile(f"^[^{_LETTERS}]|[^{_LETTERS}0-9.-]")


class SiteExporter(BaseItemExporter):
    """Ignores items as they pass, and writes from the crawl database at the end."""

    def __init__(self, file: IO[bytes], run: Run, **kwargs: Any) -> None:
        super().__init__(dont_fail=True, **kwargs)
        self._file = file
        self._run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **kwargs: Any) -> Self:
        if not (run := crawler.get_addon(Run)):
            raise SitemapperError("maps and reports need SitemapSpider, or a subclass of it")
        return cls(file, run, **kwargs)

    def export_item(self, item: Any) -> None:
        pass

    def finish_exporting(self) -> None:
        if self._run.site:
            draft_behind(self._file).render(self._run.site, self._file)


def draft_behind(file: Any) -> Draft:
    return cast("Draft", file.file if isinstance(file, PostProcessingManager) else file)


def known_formats(settings: BaseSettings) -> dict[str, Any]:
    return {name: path for name, path in settings.getwithbase("FEED_EXPORTERS").items() if path}


def describes_site(settings: BaseSettings, feed: dict[str, Any]) -> bool:
    """Whether the format is written from the database at the end, and not item by item."""
    exporter = load_object(known_formats(settings)[feed["format"]])
    return feed["format"] in FORMATS and issubclass(exporter, SiteExporter)


class CsvExporter(CsvItemExporter):
    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        if "serializer" in field:
            return super().serialize_field(field, name, value)
        if isinstance(value, list) or (isinstance(value, dict) and name == "fields"):
            return orjson.dumps(value).decode()
        return spreadsheet_text(value) if isinstance(value, str) else value


class XmlExporter(XmlItemExporter):
    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        return _plain(super().serialize_field(field, name, value))


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, dict):
        return {_element_name(name): _plain(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else printable(str(value))


def _element_name(name: object) -> str:
    """Return the name with _ for each character that XML does not allow there. A page may have chosen it."""
    return _NOT_IN_XML_NAME.sub("_", str(name))
