"""map_site and open_site."""

import asyncio
import dataclasses
import re

import pytest

import sitemapper
from sitemapper.page import find_links
from tests.support.product import run
from tests.support.web import page

ROUTES = {"/": page("about", "abuot", "slow", title="Home"), "/about": "<title>Us</title>", "/slow": "."}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "*")


def test_a_site_is_mapped_and_written_inside_a_running_loop(tmp_path, serve):
    server = serve(ROUTES)

    async def notebook():
        site = sitemapper.map_site(server / "", deny=re.compile("slow"), settings={"USER_AGENT": "Mine"})
        site.write(tmp_path / "sitemap.xml")
        return site

    site = asyncio.run(notebook())
    assert [node.title for node in site.tree.walk()] == ["Home", "Us", ""]
    assert [each.url for each in site.pages] == [server / "", server / "about"]
    assert [(link.text, link.line, link.verdict) for link in site.links] == [
        *[("about", 1, "ok"), ("abuot", 2, "broken"), ("slow", 3, "skipped")]
    ]
    (problem,) = site.problems
    assert (problem.status, problem.suggestion, problem.referrers[0].line) == (404, server / "about", 2)
    assert site.complete
    assert (tmp_path / "sitemap.xml").read_text().count("<loc>") == 2
    assert server.hits[0].headers["User-Agent"] == "Mine"
    for target, name in ((site, "pages"), (site.tree, "title")):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(target, name, "")


def test_a_kept_crawl_is_opened_without_being_locked(tmp_path, serve, crawl):
    server = serve(ROUTES)
    crawl(server, db="site.db", max_pages=2)
    site = sitemapper.open_site("site.db")
    crawl(server, db="site.db")
    assert (site.complete, sitemapper.open_site("site.db").complete) == (False, True)
    with pytest.raises(sitemapper.SitemapperError, match="incomplete"):
        site.write("sitemap.xml")
    site.write("sitemap.xml", allow_partial=True)
    site.write("urls:jsonl")
    assert (tmp_path / "urls").read_text().count("\n") == 4
    with pytest.raises(sitemapper.SitemapperError, match="steers a crawl"):
        sitemapper.open_site("site.db", max_pages=1)


def test_failures_are_raised(serve):
    with pytest.raises(sitemapper.SitemapperError, match="404 not found") as raised:
        sitemapper.map_site(serve({}) / "")
    assert raised.value.option == "start"
    with pytest.raises(sitemapper.SitemapperError, match="cannot import Local"):
        sitemapper.map_site(
            ".", settings={"ITEM_PIPELINES": {type("Local", (), {"__module__": "__main__"}): 1}}
        )
    with pytest.raises(sitemapper.SitemapperError, match="no crawl database"):
        sitemapper.open_site("absent.db")
    with pytest.raises(sitemapper.SitemapperError, match=r"pass load\(URL\)"):
        find_links("https://site.test/")


def test_importing_the_package_loads_nothing_else(tmp_path):
    code = "import sys, sitemapper; print([m for m in sys.modules if m.startswith(('sitemapper', 'scrapy'))])"
    assert run("python", "-c", code, cwd=tmp_path).stdout == "['sitemapper']\n"
