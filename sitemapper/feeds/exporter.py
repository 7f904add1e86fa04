"""The one item exporter for all the formats that describe a whole site."""

from typing import IO, Any, Self, cast

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter
from scrapy.extensions.postprocessing import PostProcessingManager
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from sitemapper.crawling.run import Run
from sitemapper.exporters import FORMATS
from sitemapper.feeds.drafts import Draft
from sitemapper.model.errors import SitemapperError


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
