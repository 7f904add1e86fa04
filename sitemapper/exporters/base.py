"""What the formats that describe a whole site have in common."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import IO, Any, Self

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from sitemapper.analysis.site import Site
from sitemapper.feeds.drafts import Draft
from sitemapper.model.errors import SitemapperError
from sitemapper.options import Options
from sitemapper.pipelines import CrawlPipeline


class SiteExporter(BaseItemExporter):
    """Ignores items as they pass, and writes from the crawl database at the end."""

    def __init__(self, file: IO[bytes], pipeline: CrawlPipeline, **kwargs: Any) -> None:
        super().__init__(dont_fail=True, **kwargs)
        self.file = file
        self.draft = Draft.behind(file)
        self._pipeline = pipeline

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **kwargs: Any) -> Self:
        return cls(file, CrawlPipeline.of(crawler), **kwargs)

    @classmethod
    def check_options(cls, options: Options) -> None:
        """Raise before the crawl if this format could not be written after it."""

    @abstractmethod
    def render(self, site: Site) -> Iterable[str]:
        raise NotImplementedError

    def export_item(self, item: Any) -> None:
        pass

    def finish_exporting(self) -> None:
        if not self._pipeline.run.ran_to_end:
            return
        try:
            self.write(self._pipeline.site)
        except SitemapperError as error:
            self.draft.fault = error

    def write(self, site: Site) -> None:
        for text in self.render(site):
            self.file.write(text.encode())
