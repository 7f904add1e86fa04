"""scrapyd nodes that have the package installed."""

import json
from contextlib import ExitStack

import pytest

from tests.support.product import BIN, PROJECT, need, run
from tests.support.services import fetch, service, wait_for
from tests.support.web import page, reserve_port

pytestmark = pytest.mark.slow

SPIDER = """
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import Rule
from sitemapper.spiders.sitemap import SitemapSpider

class Signing:
    def process_request(self, request):
        request.headers["X-Mine"] = "1"

class Shouting:
    def process_item(self, item):
        return {"mine": item["mine"].upper()} if isinstance(item, dict) else item

class Mine(SitemapSpider):
    name = "mine"
    rules = [Rule(LinkExtractor(allow="/a$"), callback="parse_title")]
    custom_settings = {"DOWNLOADER_MIDDLEWARES": {Signing: 300}, "ITEM_PIPELINES": {Shouting: 300}}

    def parse_title(self, response):
        yield {"mine": response.css("title::text").get() + self.suffix}
"""


class Node:
    def __init__(self, home, stack, installed=False):
        home.mkdir()
        port = reserve_port()
        self.api = f"http://127.0.0.1:{port}"
        (home / "scrapyd.conf").write_text(
            f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\npoll_interval = 0.1\n"
            "items_dir = items\njobs_dir = jobs\n"
            + "[settings]\nsitemapper = sitemapper.settings\n"
            * installed
        )
        # Ahead of any egg on the path, as a copy that pip installed would be.
        variables = {"PYTHONPATH": str(PROJECT)}
        if installed:
            variables["SCRAPY_SETTINGS_MODULE"] = "sitemapper.settings"
        stack.enter_context(service([BIN / "scrapyd"], port, home, **variables))

    def schedule(self, spider, **arguments):
        answer = fetch(f"{self.api}/schedule.json", project="sitemapper", spider=spider, **arguments)
        return f"{spider}/{json.loads(answer)['jobid']}"

    def wait(self, job):
        status = f"{self.api}/status.json?job={job.partition('/')[2]}"
        wait_for(lambda: json.loads(fetch(status))["currstate"] == "finished", "the job")

    def result(self, job):
        """Its items and its log."""
        self.wait(job)
        return fetch(f"{self.api}/items/sitemapper/{job}.jl"), self.log(job)

    def log(self, job):
        return fetch(f"{self.api}/logs/sitemapper/{job}.log")


def append(path, text):
    path.write_text(path.read_text() + text)


def test_scrapyd_runs_the_deployed_egg(tmp_path, project, serve):
    append(project / "sitemapper/exporters/templates/map.shtml", "<!-- from the egg -->")
    append(project / "sitemapper/settings.py", "USER_AGENT = 'Deployed'")
    (project / "sitemapper/spiders/mine.py").write_text(SPIDER)
    sites = [serve({"/": page("a", title="Home"), "/a": "<title>A</title>"}) for _ in range(2)]
    with ExitStack() as stack:
        node = Node(tmp_path / "scrapyd", stack)
        config = project / "scrapy.cfg"
        config.write_text(config.read_text().replace("http://localhost:6800", node.api))
        assert '"status": "ok"' in run("scrapyd-deploy", cwd=project).stdout
        plain = node.schedule("sitemap", start=sites[0] / "", output=f"{tmp_path}/map.shtml:shtml")
        mine = node.schedule("mine", start=sites[1] / "", output=f"{tmp_path}/sitemap.xml", suffix="-z")
        (items, log), (my_items, _) = node.result(plain), node.result(mine)
    assert [json.loads(line)["title"] for line in items.splitlines()] == ["Home", "A"]
    assert ">A</a>" in (tmp_path / "map.shtml").read_text()
    assert "from the egg" in (tmp_path / "map.shtml").read_text()
    assert "Spider closed (finished)" in log
    assert "2 pages, 0 broken links" in log
    assert '{"mine": "A-Z"}' in my_items
    assert (tmp_path / "sitemap.xml").read_text().count("<loc>") == 2
    assert {(hit.headers["User-Agent"], hit.headers["X-Mine"]) for hit in sites[1].hits} == {
        ("Deployed", "1")
    }


def test_two_nodes_share_a_crawl(tmp_path, serve):
    port, names = reserve_port(), [f"p{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(40)]

    def once_both_work(hit):
        wait_for(lambda: any(each.headers["User-Agent"] == "helper" for each in site.hits), "the helper")
        return f"<title>{hit.path}</title>"

    site = serve({"/": page(*names), **{f"/{name}": once_both_work for name in names}})
    job = {"start": site / "", "redis": f"redis://127.0.0.1:{port}", "connections": 1}
    with ExitStack() as stack:
        redis = [need("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        stack.enter_context(service(redis, port, tmp_path))
        # With no egg, a node runs the installed package.
        owner, helper = (Node(tmp_path / name, stack, installed=True) for name in ("owner", "helper"))
        helping = helper.schedule("sitemap", setting="USER_AGENT=helper", **job)
        owning = owner.schedule("sitemap", setting="USER_AGENT=owner", output=f"{tmp_path}/out:pages", **job)
        assert "This worker owns the crawl" in owner.result(owning)[1]
        helper.wait(helping)
        assert "the owner has the results" in helper.log(helping)
    assert len((tmp_path / "out").read_text().split()) == 41
    assert {hit.headers["User-Agent"] for hit in site.hits if hit.path[1:] in names} == {"owner", "helper"}
