"""Installing Sitemapper changes nothing for a spider that does not inherit from ours."""

import os

import pytest

from tests.support.product import PROJECT, run

pytestmark = pytest.mark.slow

SPIDER = """
import scrapy
class Spider(scrapy.Spider):
    name, start_urls = "{}", ["data:,hi"]
    def parse(self, response): yield {{"ok": 1}}
"""
REACTOR = "from twisted.internet import reactor\n"
ELSEWHERE = {"SCRAPY_SETTINGS_MODULE": ""}


def scrapy(folder, *arguments):
    return run("scrapy", *arguments, cwd=folder, env=ELSEWHERE, fresh=True)


def test_runspider_loads_a_spider_after_the_reactor_and_writes_its_items(files):
    folder = files({"a.py": REACTOR + SPIDER.format("like_sitemapper")})
    assert scrapy(folder, "runspider", "a.py", "-O", "sitemap.xml").returncode == 0
    assert "<ok>1</ok>" in (folder / "sitemap.xml").read_text()


@pytest.mark.parametrize("first_line", ["os.chdir('/')", "sys.path.insert(0, 'lib')"])
def test_runspider_lets_a_spider_change_the_folder_or_the_path(files, first_line):
    late = "import beside; " if "path" in first_line else ""
    code = SPIDER.format("mine").replace("yield", f"{late}yield")
    folder = files({"sub/a.py": f"import os, sys; {first_line}{code}", "sub/beside.py": ""})
    assert scrapy(folder, "runspider", "sub/a.py", "-o", "-:jsonl").stdout == '{"ok": 1}\n'


def test_runspider_runs_a_file_that_fails_only_once(files):
    done = scrapy(files({"a.py": "print('ran'); import absent"}), "runspider", "a.py")
    assert (done.returncode, done.stdout.count("ran\n"), "Unable to load" in done.stderr) == (2, 1, True)


def test_crawl_needs_a_project_and_loads_only_the_modules_that_are_set(files):
    folder = files({"one.py": "raise SystemExit(9)", "two.py": SPIDER.format("two")})
    done = scrapy(folder, "crawl", "two")
    assert (done.returncode, "not available from this location" in done.stdout) == (2, True)
    files({"scrapy.cfg": "[settings]\ndefault = mine", "mine.py": "SPIDER_MODULES = ['one']"})
    env = {"SCRAPY_SETTINGS_MODULE": "mine", "PYTHONPATH": str(folder)}
    assert run("scrapy", "crawl", "two", "-s", "SPIDER_MODULES=two", cwd=folder, env=env).returncode == 0


def test_a_spider_that_inherits_through_another_file_gets_our_outputs(files):
    base = "from sitemapper.spiders.sitemap import SitemapSpider as Base"
    folder = files(
        {"base.py": base, "mine.py": "import base\nclass Mine(base.Base): name = 'mine'", "s/index.html": ""}
    )
    scrapy(
        folder, "runspider", "mine.py", "-a", "start=s", "-a", "base_url=https://a.test/", "-O", "sitemap.xml"
    )
    assert "<urlset" in (folder / "sitemap.xml").read_text()


SUBCLASS = "from sitemapper.spiders.sitemap import SitemapSpider\nclass Mine(SitemapSpider): name = 'mine'"


def test_a_projects_own_crawl_command_writes_the_outputs_that_are_named(files):
    folder = files(
        {
            "scrapy.cfg": "[settings]\ndefault = conf",
            "conf.py": "SPIDER_MODULES = ['mine']\nCOMMANDS_MODULE = 'own'",
            "mine.py": SUBCLASS,
            "own/__init__.py": "",
            "own/crawl.py": "from scrapy.commands import crawl\nclass Command(crawl.Command): pass",
            "s/index.html": "",
        }
    )
    words = "mine -a start=s -a base_url=https://a.test/ -O sitemap.xml -Oreport.json -O sitemap2.xml:xml"
    env = {"SCRAPY_SETTINGS_MODULE": "conf", "PYTHONPATH": os.pathsep.join(map(str, [folder, PROJECT]))}
    run("scrapy", "crawl", *words.split(), cwd=folder, env=env)
    assert "<urlset" in (folder / "sitemap.xml").read_text()
    assert '"problems"' in (folder / "report.json").read_text()
    assert "<items>" in (folder / "sitemap2.xml").read_text()


@pytest.mark.parametrize(
    ("setting", "status", "said"),
    [("TWISTED_REACTOR=", 2, "needs asyncio"), ("FORCE_CRAWLER_PROCESS=1", 3, "cannot crawl")],
)
def test_a_failure_has_its_exit_status_under_any_reactor(files, serve, setting, status, said):
    words = ["runspider", "mine.py", "-a", f"start={serve({}) / ''}", "-s", setting]
    done = scrapy(files({"mine.py": SUBCLASS}), *words)
    assert (done.returncode, said in done.stderr) == (status, True)
