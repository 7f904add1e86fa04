import csv
import json
import os
import signal
import stat
import subprocess
import threading
from xml.etree import ElementTree

import pytest

from sitemapper.feeds.outputs import parse_outputs
from tests.support.product import BIN, ENVIRONMENT, crawl_arguments, run
from tests.support.web import Answer, page

NASTY = '<title>=&lt;!--#include file="x" --&gt;&lt;b&gt;\x1b[31m\u202e\nend</title>'
NASTY += '<a href="/\x01" id="\x02">\x03</a>'


@pytest.mark.parametrize(
    ("output", "uri", "name"),
    [
        ("map.TXT", "map.TXT", "txt"),
        ("out/report.json", "out/report.json", "report"),
        ("report.json:json", "report.json", "json"),
        ("items.json", "items.json", "json"),
        ("s3://bucket/tree.json", "s3://bucket/tree.json", "tree"),
        ("ftp://me:pw@host:21/a.txt", "ftp://me:pw@host:21/a.txt", "txt"),
        ("-:tree", "stdout:", "tree"),
    ],
)
def test_the_format_follows_from_the_name(output, uri, name):
    feeds = parse_outputs([output], ["txt", "report", "json", "tree"])
    assert {key: feed["format"] for key, feed in feeds.items()} == {uri: name}


def test_text_from_a_page_stays_text_everywhere(crawl):
    result = crawl({"/": NASTY}, also=["txt", "shtml", "csv", "xml", "json"])
    title = '=<!--#include file="x" --><b>\ufffd[31m\ufffd end'
    assert result.text("txt") == f"{title}  /\n"
    assert "<!--" not in result.raw("shtml")
    assert "<b>" not in result.raw("shtml")
    (row,) = csv.DictReader(result.raw("csv").splitlines())
    assert row["title"] == f"'{title}"
    assert json.loads(row["links"])[0]["element"] == "a"
    (item,) = ElementTree.fromstring(result.raw("xml"))
    assert (item.findtext("title"), item.findtext("reason"), item.findtext("links/value/line")) == (
        title,
        "",
        "2",
    )
    assert json.loads(result.raw("json"))[0]["title"] == title


def test_the_include_is_a_styled_fragment_without_noindex_pages(crawl):
    routes = {
        "/": page("tags", "gone", title="Home"),
        "/tags": page("post", head="<meta name=robots content=none>"),
        "/post": ".",
    }
    assert crawl(routes, also=["shtml"]).text("shtml") == (
        '<ul class="sitemap" data-sitemapper>\n'
        '<li class="sitemap-page"><a href="/">Home</a>\n'
        '<ul class="sitemap-children">\n'
        '<li class="sitemap-bad sitemap-broken">!/gone</li>\n'
        '<li class="sitemap-page"><a href="/post">/post</a></li>\n'
        "</ul></li>\n"
        "</ul>\n"
    )


def test_a_users_template_is_escaped_too(tmp_path, crawl):
    (tmp_path / "mine.j2").write_text(
        "{% for node in nodes %}<p>{{ node.title }}</p>{% endfor %}", "utf-8-sig"
    )
    assert (
        crawl({"/": "<title>R&D</title>"}, also=["shtml"], template="mine.j2").raw("shtml")
        == "<p>R&amp;D</p>"
    )


@pytest.mark.parametrize(
    ("routes", "arguments", "cause"),
    [
        ({"/": page("a.php")}, {"skip_cgi": True}, "skip_cgi"),
        ({"/": page("a"), "/a": Answer(status=502)}, {}, "502"),
        (
            {"/": page(*range(6)), **{f"/{n}": Answer(status=403) for n in range(6)}},
            {},
            "6 pages are unverified",
        ),
    ],
)
def test_an_include_that_would_lose_pages_is_refused(tmp_path, crawl, routes, arguments, cause):
    (tmp_path / "out.shtml").write_text("earlier")
    result = crawl(routes, also=["shtml"], status=3, **arguments)
    assert result.raw("shtml") == "earlier"
    assert cause in result.stderr.splitlines()[-1]
    assert "allow_partial" in result.stderr
    assert result.pages == ["/"]


def test_allow_partial_writes_it_anyway(crawl):
    assert "<ul" in crawl({"/": page("a")}, also=["shtml"], max_pages=1, allow_partial=True).raw("shtml")


def test_a_dead_start_replaces_nothing(tmp_path, crawl):
    for name in ("tree", "jsonl"):
        (tmp_path / f"out.{name}").write_text("earlier")
    result = crawl({}, status=3)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {
        "out.tree": "earlier",
        "out.jsonl": "earlier",
    }
    assert result.stderr == f"error: cannot crawl {result.origin}/: 404 not found\n"


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 3), (signal.SIGTERM, 3), (signal.SIGKILL, -9)])
@pytest.mark.slow
def test_a_stopped_crawl_replaces_nothing_and_leaves_nothing(tmp_path, serve, stop, status):
    under_way = threading.Event()

    def endless(hit):
        if hit.path == "/20":
            under_way.set()
        return page(int(hit.path[1:]) + 1)

    site = serve({"/robots.txt": None, "*": endless})
    (tmp_path / "out.jsonl").write_text("earlier")
    command = [BIN / "scrapy", *crawl_arguments(site / "0", ["jsonl", "txt"], delay=0.01)]
    with subprocess.Popen(
        command, cwd=tmp_path, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True
    ) as process:
        assert under_way.wait(60)
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == status
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"out.jsonl": "earlier"}


def test_a_replaced_file_keeps_its_mode_and_its_symlink(tmp_path, crawl):
    real = tmp_path / "real"
    real.touch(0o640)
    (tmp_path / "out.pages").symlink_to(real)
    crawl({"/": "Home"})
    umask = os.umask(0)
    os.umask(umask)
    assert real.read_text().startswith("http")
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert stat.S_IMODE((tmp_path / "out.tree").stat().st_mode) == 0o666 & ~umask


def test_appending_adds_items_but_replaces_a_map(tmp_path, serve):
    site = serve({"/": "Home"})
    for _ in range(2):
        run("scrapy", *crawl_arguments(site / "", []), "-o", "all.jsonl", "-o", "new/map.txt", cwd=tmp_path)
    assert len((tmp_path / "all.jsonl").read_text().splitlines()) == 2
    assert (tmp_path / "new/map.txt").read_text() == f"{site / ''}\n"


def test_a_full_disk_is_reported_and_other_outputs_are_written(crawl):
    result = crawl({"/": "Home"}, output="/dev/full:txt", status=3)
    assert "/dev/full was not written: No space left" in result.stderr
    assert result.pages == ["/"]
