import gc
import json
import os
import shutil
from subprocess import PIPE
from textwrap import dedent

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from tests.support.form import Form
from tests.support.product import CHROMIUM, ENVIRONMENT, PROJECT, Crawl, crawl_arguments, need, run, spawn
from tests.support.web import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

SCRIPT_PRELUDE = """
import scrapy
from scrapy import Request
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import DropItem, IgnoreRequest
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import Rule
from sitemapper.spiders.sitemap import SitemapSpider

def crawl(spider=SitemapSpider, settings={}, **arguments):
    feeds = {f"out.{name}": {"format": name, "overwrite": True} for name in ("pages", "report", "jsonl")}
    process = AsyncCrawlerProcess({"FEEDS": feeds, "LOG_LEVEL": "ERROR", **settings})
    start = {} if hasattr(spider, "start_urls") else {"start": URL}
    task = process.crawl(spider, **start | arguments)
    process.start()
    task.exception()
"""


def pytest_xdist_auto_num_workers():
    """More than the cores, as many tests mostly wait: for a slow site, a lease or a timeout."""
    return min((os.cpu_count() or 1) + 1, 12)


def pytest_collection_finish():
    # What was imported stays to the end, so the collector need not keep walking it.
    gc.freeze()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nIn CI, no test may be skipped.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def serve():
    sites = []

    def start(routes, **options):
        sites.append(Site(routes, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


@pytest.fixture
def crawl(tmp_path, serve):
    """Crawl a Site, or a dict of routes. `also` names formats beside the usual ones."""

    def go(site, start=None, also=(), status=0, env=None, fresh=False, **arguments):
        site = serve(site) if isinstance(site, dict) else site
        formats = ["report", "pages", "tree", "jsonl", *also]
        words = crawl_arguments(start or site / "", formats, **arguments)
        done = run("scrapy", *words, cwd=tmp_path, env=env, fresh=fresh)
        assert done.returncode == status, done.stderr
        return Crawl(done, tmp_path, site.origin if isinstance(site, Site) else site)

    return go


@pytest.fixture
def render(crawl):
    need("chromium")
    return lambda site, **arguments: crawl(site, render=True, **arguments)


@pytest.fixture
def script(tmp_path, serve):
    """Run a user's own code, in which URL is the site's and `crawl()` runs a spider."""

    def go(site, code, **options):
        site = serve(site) if isinstance(site, dict) else site
        path = tmp_path / "mine.py"
        path.write_text(f"URL = {site / ''!r}\n{SCRIPT_PRELUDE}{dedent(code)}")
        return Crawl(run(path, cwd=tmp_path, **options), tmp_path, site.origin)

    return go


@pytest.fixture
def sitemapper(tmp_path):
    def go(*arguments, status=0, **options):
        done = run("sitemapper", *arguments, cwd=tmp_path, **options)
        assert done.returncode == status, done.stderr
        return done

    return go


@pytest.fixture
def files(tmp_path):
    """Write files under the folder `site`, and return it."""

    def write(contents):
        for name, content in contents.items():
            path = tmp_path / "site" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8")
        return tmp_path / "site"

    return write


@pytest.fixture
def crawl_folder(files, crawl):
    """Crawl files as if they were published at https://site.test/."""

    def go(contents, **arguments):
        return crawl("https://site.test", start=files(contents), base_url="https://site.test", **arguments)

    return go


@pytest.fixture
def check(tmp_path, sitemapper):
    """Write a repository, and return its problems as (file, line, target, reason)."""

    def check(contents, *starts, status=1):
        (tmp_path / ".git").mkdir(exist_ok=True)
        for name, text in contents.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        report = json.loads(sitemapper("check", *starts or ["."], "-O", "-:report", status=status).stdout)
        return sorted(
            (use["source"]["file"], use["line"], each["url"].removeprefix(tmp_path.as_uri()), each["reason"])
            for each in report["problems"]
            for use in each["referrers"]
        )

    return check


@pytest.fixture
def project(tmp_path):
    """A copy of the project, as building leaves files behind."""
    copy = tmp_path / "project"
    shutil.copytree(PROJECT / "sitemapper", copy / "sitemapper", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "scrapy.cfg", "README.md"):
        shutil.copy(PROJECT / name, copy)
    return copy


@pytest.fixture
def without(tmp_path):
    """The environment of a Python that lacks a module."""

    def environment(module):
        (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules[{module!r}] = None")
        return {"PYTHONPATH": str(tmp_path)}

    return environment


@pytest.fixture
def form(tmp_path):
    """Start `sitemapper serve`. The user's data folder is `home`."""
    servers = []
    (tmp_path / "temp").mkdir()

    def start(*flags, **environment):
        environment |= {"TMPDIR": str(tmp_path / "temp"), "XDG_DATA_HOME": str(tmp_path / "home")}
        pipes = {"stdout": PIPE, "stderr": PIPE}
        servers.append(Form(spawn("sitemapper", "serve", *flags, cwd=tmp_path, env=environment, **pipes)))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
    assert list((tmp_path / "temp").glob("sitemapper-*")) == []


@pytest.fixture
def tab():
    """A laptop's window, nine hours ahead of UTC."""
    need("chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, env=ENVIRONMENT)
        tab, trouble = browser.new_page(viewport={"width": 1366, "height": 657}, timezone_id="Asia/Tokyo"), []
        tab.on("pageerror", lambda error: trouble.append(error))
        tab.on("dialog", lambda dialog: trouble.append(dialog.message) or dialog.dismiss())
        yield tab
        browser.close()
    assert trouble == []
