"""A published file is whole, or the earlier one stands."""

import gzip
import json
import re
from dataclasses import replace
from pathlib import PureWindowsPath

import pytest

from sitemapper.exporters.sitemap import render
from sitemapper.folders.folder import file_url
from sitemapper.model.text import IN_JSON, without_commands
from sitemapper.model.urls import Mount, Scope
from tests.support.reading import read, site_of
from tests.support.web import Answer, page, redirect

PUBLISHED = ["sitemap", "llms", "shtml", "notfound"]


def locations(text):
    return re.findall("<loc>(.*?)</loc>", text)


def urlset(*urls):
    return Answer(
        f"<urlset>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</urlset>", type="text/xml"
    )


def test_a_file_that_would_lose_most_of_its_pages_stands(serve, crawl):
    site = serve({"/": page("a", "b", "c"), **{f"/{name}": name for name in "abc"}})
    first = crawl(site, also=PUBLISHED)
    earlier = [*map(first.raw, PUBLISHED)]
    site.routes = {"/": "Back soon"}
    refused = crawl(site, also=PUBLISHED, status=3)
    assert refused.stderr.count("would lose 3 of its 4 pages") == len(PUBLISHED)
    assert [*map(refused.raw, PUBLISHED)] == earlier
    site.routes = {"/": page("a", "b", "c"), **{f"/{name}": redirect(f"/new/{name}") for name in "abc"}}
    site.routes |= {f"/new/{name}": name for name in "abc"}
    assert len(locations(crawl(site, also=PUBLISHED).raw("sitemap"))) == 4
    site.routes = {"/": "Closed for good"}
    assert len(locations(crawl(site, also=PUBLISHED, allow_partial=True).raw("sitemap"))) == 1


def test_the_parts_of_an_earlier_sitemap_count_and_another_sites_do_not(tmp_path, serve, crawl):
    site = serve({"/": "Back soon"})
    (tmp_path / "part.gz").write_bytes(gzip.compress(urlset(site / "a", site / "b").body.encode()))
    index = f"<sitemapindex><sitemap><loc>{site / 'part.gz'}</loc></sitemap></sitemapindex>"
    (tmp_path / "out.sitemap").write_text(index)
    assert crawl(site, also=["sitemap"], status=3).raw("sitemap") == index
    assert len(locations(crawl({"/": "Another"}, also=["sitemap"]).raw("sitemap"))) == 1


def test_a_home_page_that_leads_to_another_host_makes_the_site_foreign(serve, crawl):
    robots = Answer("User-agent: *\nDisallow: /a", type="text/plain")
    other = serve({"/": page("a"), "/robots.txt": robots}, host="127.0.0.2")
    site = serve({"/": redirect(other / "")})
    result = crawl(
        site, also=["sitemap"], settings={"SITEMAPPER_HOME": site / ""}, obey_robots=False, status=3
    )
    assert "is not your own site" in result.stderr
    assert other.asked == ["/"]


@pytest.mark.parametrize(
    ("answer", "is_complete"),
    [
        (Answer(status=403), False),
        ("<html>Back soon", False),
        (Answer("<urlset>", type="text/xml"), False),
        (None, True),
    ],
)
def test_a_named_sitemap_that_fails_makes_the_crawl_incomplete(crawl, answer, is_complete):
    routes = {"/": "Home", "/robots.txt": Answer("Sitemap: /s.xml", type="text/plain"), "/s.xml": answer}
    assert crawl(routes, read_sitemaps=True).report["complete"] is is_complete


def test_a_sitemap_as_the_start(serve, crawl):
    site = serve(
        {"/": page("a"), "/a": "A", "/b": "B", "/all": urlset("/b", "/gone"), "/old": redirect("/all")}
    )
    result = crawl(site, start=site / "old")
    assert (result.pages, result.problems) == (["/", "/a", "/b"], {"/gone": "not-found"})
    assert result.report["orphans"] == ["/b"]


def test_canonical_pages_are_read_before_they_are_listed(crawl):
    def naming(url):
        return f"<link rel=canonical href={url}>"

    routes = {
        "/": page("a", "b", "c[1]", "c%5B1%5D"),
        "/c[1]": "C",
        "/c%5B1%5D": "C",
        "/a": naming("a2"),
        "/a2": naming("a3") + page("unlinked"),
        "/a3": "A",
        "/b": naming("b2"),
        "/b2": "<meta name=robots content=noindex>",
    }
    result = crawl(routes, also=["sitemap"], check_assets=False)
    assert (locations(result.text("sitemap")), result.problems) == (["/", "/a3", "/c%5B1%5D"], {})


def test_each_host_has_a_sitemap_of_its_own():
    site = site_of({"/": page("/a"), "/a": "A"})
    site.database.add(replace(read("Blog"), url="http://blog.site.test/"))
    files = {name: locations(b"".join(chunks).decode()) for name, chunks in render(site, "sitemap.xml")}
    assert files == {
        "sitemap.xml": ["http://site.test/", "http://site.test/a"],
        "sitemap-blog.site.test.xml": ["http://blog.site.test/"],
    }


def test_a_time_zone_that_does_not_exist_is_left_out():
    meta = "<meta property=article:modified_time content=2024-01-02T03:04:05{}>"
    assert (
        read(meta.format("+23:00"), headers={"last-modified": "2 Jan 2024 03:04:05 +2300"}).modified is None
    )
    assert read(meta.format("+14:00")).modified == "2024-01-02T03:04:05+14:00"


def test_a_folder_is_read_as_its_host_serves_it(files, crawl):
    root = files(
        {
            "index.html": page("/docs#no", "latest/a.html", "codes/404.html"),
            "all/v2/a.html": page("../../index.html"),
            "codes/404.html": "What 404 means",
            "404.html": page("de/404.html", "gone"),
            "de/404.html": page("../404.html"),
        }
    )
    (root / "latest").symlink_to("all/v2")
    (root / "all/up").symlink_to("..")
    result = crawl("https://site.test", start=root, base_url="https://site.test/docs/", also=["sitemap"])
    assert result.problems == {"/docs#no": "missing-anchor", "/docs/gone": "not-found"}
    assert result.items["/index.html"]["verdict"] == "skipped"
    listed = [url.removeprefix("/docs") for url in locations(result.text("sitemap"))]
    assert listed == ["/", "/all/v2/a.html", "/codes/404.html", "/latest/a.html"]
    assert result.report["orphans"] == ["/docs/all/v2/a.html"]


@pytest.mark.parametrize(
    ("folder", "url"), [("C:/My site", "file:///C:/My%20site/"), ("//pc/www/a", "file://pc/www/a/")]
)
def test_links_between_single_files_on_windows_stay_in_their_folder(folder, url):
    assert file_url(PureWindowsPath(folder)) == url
    assert Mount(url, is_certain=False).locate("b.html", f"{url}a.html", "utf-8") in Scope.around(
        url, "folder"
    )


def test_an_output_whose_name_cannot_be_made_stops_all_before_the_crawl(tmp_path, serve, sitemapper):
    site = serve({"/": "Home"})
    said = sitemapper("map", site / "", "-O", "%(date)s.txt", "-O", "ok.txt", status=2).stderr
    assert ("%(date)s is unknown" in said, site.hits, [*tmp_path.iterdir()]) == (True, [], [])


def test_a_304_with_other_directives_is_followed_by_a_whole_fetch(serve, crawl):
    def tagged(hit):
        return Answer(status=304 if hit.headers["If-None-Match"] else 200, headers={"ETag": '"1"', **more})

    site, more = serve({"/": page("a"), "/a": tagged}), {"X-Robots-Tag": "noindex"}
    assert crawl(site, db="site.db").items["/a"]["noindex"]
    assert "1 URL unchanged" in crawl(site, db="site.db").stderr
    more = {}
    assert not crawl(site, db="site.db").items["/a"]["noindex"]


def test_page_text_is_no_command_to_a_ci_runner(files, sitemapper):
    root = files({"index.html": '<title>::error::Hi</title><a href="gone">##[error]a ##vso[task.x]b</a>'})
    said = sitemapper("map", root).stdout + sitemapper("check", root, status=1).stdout
    report = sitemapper("map", root, "-O", "-:report").stdout
    assert not re.search(r"^\s*::|##\w*\[", said + report, re.MULTILINE)
    assert json.loads(report)["problems"][0]["referrers"][0]["text"] == "##[error]a ##vso[task.x]b"
    assert without_commands("std::vector ## C#", IN_JSON) == "std::vector ## C#"


def test_a_sitemap_vouches_for_pages_that_answer_as_any_address_does(crawl):
    result = crawl({"/robots.txt": None, "/sitemap.xml": urlset("/a"), "*": page("/b")}, read_sitemaps=True)
    assert (result.pages, result.problems) == (["/", "/a"], {"/b": "catch-all"})
