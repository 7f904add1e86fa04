"""A user's own middlewares, pipelines, handlers and settings."""

import json
from base64 import b64encode

import pytest

from tests.support.product import run
from tests.support.web import Answer, page, redirect
from tests.test_user_rules import NAMES, WIDE

ROBOTS = {"/robots.txt": Answer("User-agent: *\nDisallow: /private", type="text/plain")}
STOCK_HANDLER = {"http": "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"}


def test_a_downloader_middleware_adds_to_drops_and_replaces_requests(serve, script):
    site = serve({"/": page("private", "drop", "old"), "/new": page("deep"), "/deep": "."} | ROBOTS)
    result = script(
        site,
        """
        class Mine:
            def process_request(self, request):
                request.cookies["depth"] = request.meta.get("depth", "none")
                if request.url.endswith("drop"):
                    raise IgnoreRequest
                if request.url.endswith("old"):
                    return request.replace(url=URL + "new")
            def process_response(self, request, response):
                assert "Authorization" not in request.headers
                return response
        crawl(settings={"DOWNLOADER_MIDDLEWARES": {Mine: 990}, "CONCURRENT_REQUESTS": 1}, auth="me:secret")
        """,
    )
    reasons = {url: item["reason"] for url, item in result.items.items() if item["reason"]}
    assert reasons == {"/private": "robots", "/drop": "rules", "/old": "replaced"}
    assert (site.asked, result.pages) == (["/", "/new", "/deep"], ["/", "/deep", "/new"])
    last = site.hits[-1].headers
    assert (last["Cookie"], last["Referer"], "Authorization" in last) == ("depth=2", site / "new", True)


FILTER = """
    class Mine:
        async def process_spider_output(self, response, result):
            async for each in result:
                if not isinstance(each, Request) or {keeps}:
                    yield each
    crawl(settings={{"SPIDER_MIDDLEWARES": {{Mine: 500}}}})
    """


def test_a_spider_middleware_may_drop_most_requests(serve, script):
    site = serve(WIDE)
    result = script(site, FILTER.format(keeps="each.url.endswith('/et')"))
    assert (site.asked, result.report["left_out"]) == (["/", "/et"], {"rules": len(NAMES) - 1})


def test_requests_that_an_error_lost_are_not_taken_for_dropped(tmp_path, script):
    result = script(WIDE, FILTER.format(keeps="1 / ('/am' not in each.url)"), raises=True)
    assert "ERROR: some requests never came back" in result.stderr
    assert not (tmp_path / "out.pages").exists()


def test_pipelines_change_the_map_and_drop_from_feeds_only(script):
    result = script(
        {"/": page("a", "b", "c"), "/a": ".", "/b": ".", "/c": "."},
        """
        class Mine:
            def process_item(self, item):
                if item.url.endswith("a"):
                    raise DropItem("no")
                item = __import__("dataclasses").replace(item, title="Changed")
                return {"mine": "b"} if item.url.endswith("b") else item
        class Own(SitemapSpider):
            custom_settings = {"ITEM_PIPELINES": {Mine: 300}}
        crawl(Own, output="-")
        """,
    )
    assert (result.pages, [*result.items], result.mine) == (["/", "/a", "/b", "/c"], ["/", "/c"], ["b"])
    assert result.stdout.count("Changed") == 2
    assert (len(result.items["/"]["links"]), result.report["orphans"]) == (3, [])


def test_closespider_keeps_the_items_and_no_map(tmp_path, crawl):
    result = crawl(WIDE, settings={"CLOSESPIDER_PAGECOUNT": 6}, connections=1, status=3)
    assert 3 <= len(result.items) < len(NAMES)
    assert not (tmp_path / "out.pages").exists()


def test_another_handler_keeps_the_pace_robots_secrets_and_previews(serve, crawl):
    site = serve({"/": page("https://site.test/a", "private"), "/a": redirect("/b"), "/b": "."} | ROBOTS)
    options = {"delay": 0.1, "auth": "me:secret", "base_url": "https://site.test/"}
    result = crawl(site, settings={"DOWNLOAD_HANDLERS": json.dumps(STOCK_HANDLER)}, **options)
    assert (result.pages, site.asked) == (["https://site.test/", "https://site.test/b"], ["/", "/a", "/b"])
    assert all("Authorization" in hit.headers for hit in site.hits)
    result = crawl(
        site,
        settings={"DOWNLOAD_HANDLERS": '{"http": "scrapy.absent.Handler"}', "LOG_ENABLED": False},
        status=3,
    )
    assert "scrapy.absent" in result.stderr
    assert site.hits[-1].at - site.hits[0].at > 0.05 * (len(site.hits) - 1)


def test_a_crawl_needs_no_reactor(crawl):
    assert crawl({"/": page("a"), "/a": "."}, settings={"TWISTED_REACTOR_ENABLED": False}).pages == [
        "/",
        "/a",
    ]


@pytest.mark.parametrize(
    ("setting", "component"),
    [
        ("DOWNLOADER_MIDDLEWARES", "sitemapper.middlewares.robots.RobotsMiddleware"),
        ("DOWNLOADER_MIDDLEWARES", "sitemapper.middlewares.addresses.AddressMiddleware"),
        ("ITEM_PIPELINES", "sitemapper.pipelines.CrawlPipeline"),
        ("DOWNLOAD_HANDLERS", "https"),
    ],
)
def test_a_crawl_does_not_start_without_what_it_needs(serve, crawl, setting, component):
    site = serve({})
    result = crawl(site, settings={setting: json.dumps({component: None})}, status=2)
    assert (f"{setting} switches off {component}, which" in result.stderr, site.hits) == (True, [])


def test_the_twisted_process_and_a_retry_middleware_of_ones_own(serve, script):
    site = serve({"/": page("flaky", "again", "faulty"), "/flaky": Answer(status=500), "/again": "."})
    code = """
        from scrapy.crawler import CrawlerProcess
        from scrapy.downloadermiddlewares.retry import RetryMiddleware
        class Retry(RetryMiddleware):
            def process_response(self, request, response):
                if request.url.endswith("again") and request.errback:
                    return Request(request.url, request.callback, dont_filter=True)
                assert not request.url.endswith("faulty")
                return super().process_response(request, response)
        stock = "scrapy.downloadermiddlewares.retry.RetryMiddleware"
        settings = {"DOWNLOADER_MIDDLEWARES": {stock: None, Retry: 550}, "LOG_LEVEL": "ERROR"}
        process = CrawlerProcess(settings)
        process.crawl(SitemapSpider, start=URL, output=["out.report:report", "out.pages:pages"])
        process.start()
        """
    result = script(site, code, raises=True)
    assert (result.pages, site.asked.count("/flaky")) == (["/", "/again"], 3)
    assert result.problem("/faulty")["detail"] == "a component raised AssertionError"


def test_a_failure_is_logged_in_a_process_of_ones_own(script):
    assert "ERROR: cannot crawl http" in script({}, "crawl()").stderr


def test_another_site_learns_only_the_origin_that_links_to_it(serve, crawl):
    other = serve({"/": "."}, host="127.0.0.2")
    site = serve({"/": page("secret?id=1"), "/secret?id=1": page(other / "")})
    crawl(site, check_external=True)
    assert [hit.headers["Referer"] for hit in other.hits] == [site / ""]


def test_a_proxy_gets_its_login_and_its_refusal_is_named(serve, script):
    login = "Basic " + b64encode(b"me:secret").decode()
    proxy = serve(
        {"*": lambda hit: "." if hit.headers["Proxy-Authorization"] == login else Answer(status=407)}
    )
    code = """
        import os
        os.environ.update(no_proxy="", NO_PROXY="", http_proxy={0!r}, https_proxy={0!r})
        crawl(start=URL.replace("http", {1!r}))
        """
    assert script({}, code.format(proxy.origin.replace("//", "//me:secret@"), "http")).pages == ["/"]
    for scheme in ("http", "https"):
        assert "407 the proxy wants a login" in script({}, code.format(proxy.origin, scheme)).stderr


def test_the_http_cache_keeps_only_real_answers(tmp_path, serve, crawl):
    site, cache = serve(WIDE), {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": tmp_path / "cache"}
    crawl(site, db="site.db", settings={"CLOSESPIDER_PAGECOUNT": 10}, connections=1, status=3)
    assert "Resumed" in crawl(site, db="site.db", settings=cache).stderr
    assert len(crawl(site, db="site.db", settings=cache).pages) == len(WIDE)
    site.hits.clear()
    assert (len(crawl(site, settings=cache).pages), site.hits) == (len(WIDE), [])


def test_parse_and_shell_look_at_one_page(tmp_path, serve):
    site = serve({"/": page("next", "logout", title="Home")})
    for rules in ([], ["--rules"]):
        shown = run(
            "scrapy", "parse", "--spider", "sitemap", "--nocolour", *rules, site / "", cwd=tmp_path
        ).stdout
        assert "'title': 'Home'" in shown
        assert shown.rpartition("-\n")[2].strip() == f"[<GET {site / 'next'}>]"
    shell = run("scrapy", "shell", "--spider", "sitemap", site / "", "-c", "response.status", cwd=tmp_path)
    assert shell.stdout == "200\n"
