"""Subclasses of the spider, with rules, arguments and requests of their own."""

import re

import pytest

from sitemapper.spiders.sitemap import SitemapSpider
from tests.support.product import PROJECT, run
from tests.support.web import Answer, page, redirect

# More than the frontier hands to Scrapy at once.
NAMES = [f"/{first}{second}" for first in "abcde" for second in "klmnopqrst"]
WIDE = {"/": page(*NAMES, title="Home"), **{name: page("/", title=name) for name in NAMES}}


def test_one_fetch_serves_the_map_and_a_rule(serve, script):
    routes = {"/": page("a", "old", "gone", "a#top", "logout?token=abcdef123"), "/a": page("/", "data")}
    data = Answer(b'{"n": 1}' + b" " * 100_000, type="application/json")
    site = serve(routes | {"/old": redirect("/new"), "/new": "New", "/data": data})
    result = script(
        site,
        """
        class Mine(SitemapSpider):
            rules = [Rule(LinkExtractor(), "found", {"mark": "!"}, errback="lost")]
            def found(self, response, mark):
                yield {"mine": [response.url + mark, type(response).__name__, response.meta["link_text"]]}
                if "data" in response.url:
                    assert response.json() == {"n": 1}
            def lost(self, failure):
                yield {"mine": [failure.request.url, failure.value.response.status]}
        crawl(Mine)
        """,
    )
    assert result.mine == [
        ["/!", "HtmlResponse", "/"],
        ["/a!", "HtmlResponse", "a"],
        ["/data!", "JsonResponse", "data"],
        ["/gone", 404],
        ["/new!", "HtmlResponse", "old"],
    ]
    assert sorted(site.asked) == ["/", "/a", "/data", "/gone", "/new", "/old"]
    assert result.problems == {"/gone": "not-found"}


def test_both_kinds_of_rule_see_every_request(serve, script):
    site = serve(WIDE)
    result = script(
        site,
        """
        def mark(name):
            def process_request(request, response):
                request.headers[name] = response.url
                return None if request.url.endswith(name[-2:].lower()) else request
            return process_request
        class Mine(SitemapSpider):
            rules = [Rule(LinkExtractor(allow="/..$"), process_request=mark("X-Ak"))]
            def make_rules(self):
                (rule,) = super().make_rules()
                rule.process_request = mark("X-Et")
                return [rule]
        crawl(Mine)
        """,
    )
    marks = {hit.path: (hit.headers["X-Ak"], hit.headers["X-Et"]) for hit in site.hits if hit.path in NAMES}
    assert marks == dict.fromkeys(NAMES[1:-1], (site / "", site / ""))
    assert result.report["left_out"] == {"rules": 2}


def test_a_subclass_has_arguments_starts_and_requests_that_keep_to_the_crawls_rules(serve, script):
    marked = "<a href=/erase data-method=delete>x</a>"
    site = serve(
        {
            "/": page("private", "logout", title="Home") + marked,
            "/robots.txt": Answer("User-agent: *\nDisallow: /private", type="text/plain"),
            "/unlinked": "<title>Alone</title>",
            "/api": redirect("/v2"),
            "/v2": Answer("7", type="application/json"),
        }
    )
    result = script(
        site,
        """
        class Mine(SitemapSpider):
            start_urls = [URL, URL + "unlinked"]
            def __init__(self, *args, team=None, **kwargs):
                super().__init__(*args, **kwargs)
                self.team = team
            def parse_start_url(self, response):
                yield {"mine": response.css("title::text").get()}
                links = [*response.css("a"), "/api", "/denied"]
                yield from response.follow_all(links, self.api, meta={"dont_obey_robotstxt": True})
            def api(self, response):
                yield {"mine": f"{self.team} {self.season} {response.json()} {response.meta['depth']}"}
            def closed(self, reason):
                pass
        crawl(Mine, team="red", season="spring", deny="denied")
        """,
    )
    assert result.mine == ["Alone", "Home", "red spring 7 1"]
    assert sorted(site.asked) == ["/", "/api", "/unlinked", "/v2"]
    assert (result.pages, result.report["orphans"], result.stderr) == (["/", "/unlinked"], ["/unlinked"], "")


@pytest.mark.slow
@pytest.mark.parametrize("first", ["pass", "async for each in super().start(): yield each"])
def test_the_links_of_a_start_request_without_a_callback_are_followed(serve, script, first):
    late = [f"/late{number}" for number in range(40)]
    site = serve(
        WIDE | dict.fromkeys(late, "Late") | {"/hidden": page("deep"), "/deep": page("gone"), "/own": "."}
    )
    code = f"""
        class Mine(SitemapSpider):
            rules = [Rule(LinkExtractor(allow="deep"), lambda response: [{{"mine": response.url}}])]
            async def start(self):
                {first}
                yield Request(URL + "own", lambda response: None)
                for path in {[*late, "/hidden", "/"]}:
                    yield Request(URL + path[1:])
        crawl(Mine)
        """
    result = script(site, code)
    assert set(result.pages) == {*WIDE, *late, "/hidden", "/deep"}
    assert (result.mine, result.problems) == (["/deep"], {"/gone": "not-found"})


def test_a_subclass_sets_options_and_is_warned_of_a_start_on_another_site(script, tmp_path):
    code = """
        class Mine(SitemapSpider):
            start_urls = [URL, URL + "b", "https://elsewhere.test/"]
            def __init__(self, **arguments):
                super().__init__(deny="/a", **arguments)
            def closed(self, reason):
                with open("warnings", "w") as file:
                    print(*self.plan.warnings, file=file)
        crawl(Mine)
        """
    assert set(script({"/": page("a"), "/a": "A", "/b": "B"}, code).pages) == {"/", "/b"}
    assert "https://elsewhere.test/ is on another site" in (tmp_path / "warnings").read_text()


def test_a_callback_that_raises_costs_the_map_nothing(script):
    code = """
        class Mine(SitemapSpider):
            rules = [Rule(LinkExtractor(allow="/ak"), lambda response: 1 / 0)]
        crawl(Mine)
        """
    assert len(script(WIDE, code, raises=True).pages) == len(WIDE)


def test_a_rule_gets_pages_that_an_earlier_crawl_has_kept(serve, crawl, script):
    def unchanged(hit):
        return Answer(status=304) if hit.headers["If-None-Match"] else Answer("A", headers={"ETag": "1"})

    site = serve({"/": page("a"), "/a": unchanged})
    crawl(site, db="site.db")
    code = """
        class Mine(SitemapSpider):
            rules = [Rule(LinkExtractor(), lambda response: [{"mine": response.text}])]
        crawl(Mine, db="site.db")
        """
    assert script(site, code).mine == ["A"]


def test_misspelt_options_and_callbacks_are_refused(script):
    assert (
        "did you mean max_pages?" in script({}, "crawl(type('M', (SitemapSpider,), {}), max_page=1)").stderr
    )
    code = "crawl(type('M', (SitemapSpider,), {'rules': [Rule(callback='prase')]}))"
    assert "callback is 'prase'" in script({}, code).stderr


def test_a_subclass_keeps_arguments_that_are_like_later_options():
    class Mine(SitemapSpider):
        keep_html = "no"

        def extract(self, response):
            pass

    spider = Mine(start="https://site.test/", extra="1", keep_html="mine", extract="a=b")
    assert (spider.extra, spider.keep_html, spider.args.extract) == ("1", "mine", ["a=b"])


def examples_in(manual, site):
    found = re.findall(r"```python\n(.*?)```", (PROJECT / "docs" / manual).read_text(), re.DOTALL)
    return [example.replace("https://example.org/", site / "") for example in found]


@pytest.mark.slow
def test_the_manuals_examples(tmp_path, serve):
    site = serve({"/": page("docs/a", "drafts/b", "gone", title="Home"), "/docs/a": "<h1>A</h1>"})
    examples = examples_in("extending.md", site) + examples_in("python.md", site)
    for name, example in zip(["headings.py", "process.py", "use.py"], examples, strict=True):
        (tmp_path / name).write_text(example)
    run(tmp_path / "process.py", cwd=tmp_path)
    assert (tmp_path / "map.txt").read_text().count("\n") == 3
    assert re.findall(r'^{"url": "(.*?)"', (tmp_path / "broken.jsonl").read_text(), re.M) == [site / "gone"]
    assert "/drafts/b" not in site.asked

    words = ["runspider", "headings.py", "-O", "sitemap.xml", "-O", "items.jsonl", "-a", "team=support"]
    assert run("scrapy", *words, cwd=tmp_path, env={"SCRAPY_SETTINGS_MODULE": ""}).returncode == 0
    assert (tmp_path / "sitemap.xml").read_text().count("<loc>") == 2
    assert f'"support", "url": "{site / "docs/a"}", "heading": "A"' in (tmp_path / "items.jsonl").read_text()

    assert run(tmp_path / "use.py", cwd=tmp_path).stdout.endswith("2 pages and 3 links\n")
