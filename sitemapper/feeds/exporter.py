"""The one item exporter for all the formats that describe a whole site."""

from typing import IO, Any, Self

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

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
        if not self._run.site:
            return
        draft = Draft.behind(self._file)
        try:
            for file in FORMATS[draft.format].files(self._run.site, draft.name):
                target = draft.add_part(file.name) if file.name and file.name != draft.name else self._file
                for chunk in file.chunks:
                    target.write(chunk)
        except SitemapperError as error:
            draft.fault = error
