"""The undocumented names of Scrapy's that we use, tried on a plain spider."""

import inspect

from scrapy.commands import runspider
from scrapy.extensions.feedexport import FTPFeedStorage

from tests.support.product import run

PLAIN = """
    from scrapy import signals
    from scrapy.exceptions import DontCloseSpider
    from sitemapper import addons, scrapy_internals as internals

    class Refusing:
        def process_request(self, request):
            raise IgnoreRequest

    class Plain(scrapy.Spider):
        name = "plain"
        start_urls = []
        custom_settings = {"FEEDS": {}, "DOWNLOADER_MIDDLEWARES": {Refusing: 1}}

        async def start(self):
            addons.register(self.crawler, ValueError("registered"))
            print(addons.part_of(self.crawler, ValueError))
            print("stopping:", internals.is_stopping(self.crawler))
            response = await internals.download_directly(self.crawler, request := Request(URL, self.parse))
            # With no heartbeat, only `scrape` can tell the engine that it is idle.
            self.crawler.engine._slot.heartbeat.stop()
            internals.scrape(self.crawler, request, response)
            yield {}

        async def parse(self, response):
            await __import__("asyncio").sleep(0.05)
            print(response.text)

        def closed(self, reason):
            print("stopping:", internals.is_stopping(self.crawler), reason)

    crawl(Plain)
    """


def test_add_ons_downloading_scraping_and_stopping(script):
    said = script({"/": "scraped"}, PLAIN).stdout.splitlines()
    assert said == ["registered", "stopping: False", "scraped", "stopping: True finished"]


def test_a_command_that_replaces_the_start_is_known(tmp_path, serve):
    assert (
        run("scrapy", "fetch", "--spider", "sitemap", serve({"/": "Hi"}) / "", cwd=tmp_path).stdout == "Hi\n"
    )


def test_the_ftp_storage_stores_through_the_method_that_we_override():
    assert "self._store_in_thread" in inspect.getsource(FTPFeedStorage.store)


def test_runspider_imports_a_file_through_the_function_that_we_call():
    assert "_import_file(" in inspect.getsource(runspider.Command.run)
