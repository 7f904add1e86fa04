"""The `sitemapper` command reads local files without Scrapy, and gives what Scrapy gives."""

import os
import re
import signal
import sys
import time
from pathlib import Path
from subprocess import PIPE

import pytest

from sitemapper.exporters import FORMATS
from tests.support.product import run, spawn
from tests.support.web import page


def built_site(pages):
    menu = f"<nav>{page('/docs/', '/docs/p0.html', '/docs/gone', '/p1.html', '/blog/')}</nav>"
    site = {
        f"p{at}.html": f"<title>Page {at}</title>{menu}\n" + page(f"p{at * 2 + 1}", f"p{at * 2 + 2}.html#x")
        for at in range(pages)
    }
    home = (
        f"<title>Home</title>{menu}{page('old', 'a', 'https://other.test/')}<link rel=stylesheet href=a.css>"
    )
    return site | {
        "index.html": home,
        "a/index.html": "<meta http-equiv=refresh content='0; url=../p1.html'>",
        "a.css": "p { background: url(none.png) }",
        "orphan.html": "Alone",
        "_redirects": "/docs/old /docs/p2.html\n/docs/dead /docs/none",
    }


MARKDOWN = {"README.md": "# Top\n[a](docs/a.md#no) [b](docs) [c](gone)", "docs/a.md": "# A\n[up](..)"}
WITHOUT_HOST = [name for name in FORMATS if name not in ("sitemap", "llms", "notfound")]


def undated(path):
    """The report says when its scan was made."""
    return re.sub(rb"<time .*?</time>", b"", path.read_bytes())


@pytest.mark.parametrize(
    ("contents", "groups"),
    [
        (built_site(8), [["md"], ["report"], ["txt"], ["sarif", "github", "baseline", "junit"]]),
        (MARKDOWN, [WITHOUT_HOST]),
        pytest.param(built_site(150), [[*FORMATS], *([name] for name in FORMATS)], marks=pytest.mark.slow),
    ],
    ids=["site", "markdown", "on every core"],
)
def test_both_ways_write_the_same_bytes(tmp_path, files, sitemapper, contents, groups):
    """Formats go one at a time too, as a crawl works out only what its outputs need."""
    files(contents)
    for folder in ("scrapy", "direct"):
        (tmp_path / folder).mkdir()
    names = sorted({name for group in groups for name in group})
    arguments = "crawl", "sitemap", "-a", "start=site", "-a", "base_url=https://site.test/docs/"
    assert (
        run("scrapy", *arguments, *(f"-Oscrapy/{name}:{name}" for name in names), cwd=tmp_path).returncode
        == 0
    )
    for group in groups:
        outputs = (f"-Odirect/{name}:{name}" for name in group)
        sitemapper("map", "site", "--base-url", "https://site.test/docs/", *outputs)
        for name in group:
            assert undated(tmp_path / "direct" / name) == undated(tmp_path / "scrapy" / name), name


def test_a_check_of_a_folder_loads_no_crawl_engine(files, sitemapper):
    files({"index.html": page("gone")})
    stderr = sitemapper("check", "site", status=1, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    packages = set(re.findall(r"^import time:.*\| +(\w+)", stderr, re.MULTILINE))
    assert "turbohtml" in packages
    assert not packages & {"scrapy", "twisted", "aiohttp", "asyncio", "numpy", "jinja2", "markdown_it"}


@pytest.mark.slow
@pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs /proc and two cores"
)
@pytest.mark.parametrize("victim", ["the command", "a reader"])
def test_a_killed_process_leaves_no_other_behind_and_no_output(tmp_path, files, victim):
    files({f"{number}.html": "<p><a href=0.html>x</a>" * 10_000 for number in range(200)})
    arguments = "check", "site", "-O", "out.md"
    with spawn("sitemapper", *arguments, cwd=tmp_path, fresh=True, stderr=PIPE) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while not (readers := children.read_text().split()):
            time.sleep(0.005)
        os.kill(process.pid if victim == "the command" else int(readers[0]), signal.SIGKILL)
        # The pipe ends only when every reader has.
        stderr = process.communicate(timeout=60)[1]
    assert not (tmp_path / "out.md").exists()
    assert ("was killed" in stderr) == (victim == "a reader")
