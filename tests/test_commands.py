import os
import pty
import re
import subprocess
import time

import pytest
from scrapy_spider_metadata import get_spider_metadata

from sitemapper import __version__
from sitemapper.options import Options
from sitemapper.spiders.sitemap import SitemapSpider
from tests.support.product import BIN, ENVIRONMENT, PROJECT, crawl_arguments, run
from tests.support.web import page, reserve_port


def test_the_map_goes_to_stdout_and_a_short_summary_to_stderr(serve, sitemapper):
    site = serve({"/": page("a?x", "https://elsewhere.test/", title="Home"), "/a": "A"})
    done = sitemapper("map", site / "", "--ignore-args")
    assert done.stdout == f"Home  {site / ''}\n  {site / 'a'}\n"
    assert re.sub(r"[\d.]+ s\b", "T", done.stderr).splitlines() == [
        "2 pages, 0 broken links in T.",
        "1 external link not checked; --check-external checks them.",
        f"Left out 1 URL: cut short by --ignore-args, such as {site / 'a?x'}; "
        "--no-ignore-args brings them in.",
    ]


@pytest.mark.parametrize("flags", [["--no-ignore-args"], ["--ignore-args=No"], ["--ignore-args", "false"]])
def test_a_switch_can_be_spelt_three_ways(serve, sitemapper, flags):
    site = serve({"/": page("a?x"), "/a?x": "A"})
    assert sitemapper("map", *flags, site / "", "-O", "-:pages").stdout.split() == [site / "", site / "a?x"]


def test_the_home_site_is_the_default_start(serve, sitemapper):
    site = serve({"/": "Home"})
    assert sitemapper("map", env={"SITEMAPPER_HOME": site / ""}).stdout == f"{site / ''}\n"


def test_a_log_level_brings_scrapys_log_back(tmp_path, serve):
    done = run("scrapy", *crawl_arguments(serve({"/": "Home"}) / "", []), "-L", "INFO", cwd=tmp_path)
    assert "Spider closed (finished)" in done.stderr
    assert "Telnet" not in done.stderr


def test_a_start_page_of_scripts_alone_earns_a_warning(crawl):
    summary = crawl({"/": "<div id=app></div><script>start()</script>"}).stderr
    assert "search engines may not see them either; -a render=true finds them" in summary


def test_a_terminal_shows_progress(serve):
    def slow(hit):
        time.sleep(0.6)
        return "Slow"

    site = serve({"/": page("slow", "gone"), "/slow": slow})
    screen, terminal = pty.openpty()
    command = [BIN / "sitemapper", "map", site / ""]
    done = subprocess.run(
        command, env=ENVIRONMENT | {"TERM": "xterm"}, stdout=subprocess.PIPE, stderr=terminal
    )
    shown = b""
    while b"broken link" not in shown:
        shown += os.read(screen, 65536)
    os.close(terminal)
    os.close(screen)
    assert re.search(r"2 pages done · 1 queued · 1 bad · \d+/s", re.sub(r"\x1b\[[\d;]*m", "", shown.decode()))
    assert b"\x1b" not in done.stdout


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["-a", "start="], 2, "no site to crawl"),
        (["-a", "start=http://[x"], 2, "not a valid URL"),
        (["-a", "deny=(x"], 2, "deny: '(x' is not a regular expression"),
        (["-a", "restrict_css=a[["], 2, "not a CSS selector"),
        (["-a", "restrict_xpaths=//a["], 2, "not an XPath expression"),
        (["-a", "maxdepth=1"], 2, "did you mean max_depth?"),
        (["-a", "max_pages=0"], 2, "max_pages should be greater than or equal to 1"),
        (["-a", "skip_cgi=perhaps"], 2, "should be true or false"),
        (["-a", "accept=500-400"], 2, "is not a status or a range"),
        (["-a", "skip_cgi"], 2, "NAME=VALUE"),
        (["-O", "map.doc"], 2, "unknown format 'doc'"),
        (["-O", "gopher://host/map.txt"], 2, "no storage for gopher"),
        (["-O", "m.shtml", "-a", "template=absent"], 2, "cannot read absent"),
        (["-O", "/dev/null/map.txt"], 3, "cannot write /dev/null/map.txt"),
        (["-O", ".:txt"], 3, "it is a folder"),
    ],
)
def test_bad_input_gets_one_line_before_any_request(tmp_path, serve, words, status, message):
    site = serve({"/": "Home"})
    done = run("scrapy", *crawl_arguments(site / "", []), *words, cwd=tmp_path)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout, site.hits) == (status, "", [])
    assert message in line


def test_an_unreachable_start_gets_one_line(sitemapper):
    start = f"http://127.0.0.1:{reserve_port()}/"
    assert sitemapper("map", start, status=3).stderr == f"error: cannot crawl {start}: connection refused\n"


def test_a_misspelt_flag_gets_the_nearest(sitemapper):
    assert "did you mean --max-pages?" in sitemapper("map", "site.test", "--max-page", "1", status=2).stderr


def test_version(sitemapper):
    assert sitemapper("--version").stdout == f"sitemapper {__version__}\n"


def test_every_option_is_in_the_help_the_metadata_and_the_manual(sitemapper):
    shown, manual = sitemapper("check", "--help").stdout, (PROJECT / "docs/options.md").read_text()
    assert list(get_spider_metadata(SitemapSpider)["param_schema"]["properties"]) == list(
        Options.model_fields
    )
    for name, field in Options.model_fields.items():
        assert name == "start" or f"--{name.replace('_', '-')}" in shown
        assert re.search(rf"^\| `{name}` \|.*\| {re.escape(field.description)} \|$", manual, re.MULTILINE), (
            name
        )


def test_the_help_begins_with_examples_and_groups_the_options(sitemapper):
    headings = re.findall(r"^(\w.*):$", sitemapper("map", "--help").stdout, re.MULTILINE)
    assert headings[0] == "examples"
    assert {"outputs", "what is crawled", "private sites"} < set(headings)


def test_the_spider_follows_its_rules_in_a_script_of_ones_own(tmp_path, serve):
    site = serve({"/": page("keep", "drop"), "/keep": ".", "/drop": "."})
    (tmp_path / "script.py").write_text(f"""
from scrapy.crawler import AsyncCrawlerProcess
from sitemapper.spiders.sitemap import SitemapSpider

class Choosy(SitemapSpider):
    def queue_links(self, links):
        assert self.allowed_domains == ["127.0.0.1"]
        return super().queue_links([link for link in links if "drop" not in link.url])

process = AsyncCrawlerProcess({{"FEEDS": {{"out.pages": {{"format": "pages"}}}}, "LOG_LEVEL": "ERROR"}})
process.crawl(Choosy, start={site / ""!r})
process.start()
""")
    run(tmp_path / "script.py", cwd=tmp_path)
    assert (tmp_path / "out.pages").read_text().split() == [site / "", site / "keep"]


def test_the_readme_shows_what_the_example_prints(tmp_path):
    done = run("python", PROJECT / "examples/map_example.py", cwd=tmp_path)
    assert re.sub(r"127\.0\.0\.1:\d+", "127.0.0.1:8000", done.stdout) in (PROJECT / "README.md").read_text()
