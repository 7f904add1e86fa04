"""The options that decide how much of a site is crawled."""

import time

import pytest

from tests.support.web import Answer, page, redirect

PROGRAMS = ["/cgi-bin/x", "/run.CGI", "/find?q=a", "/find?q=b", "/bag;id=7"]
SHOP = {"/": page(*PROGRAMS, "/x.sh.html"), "*": lambda hit: None if "robots" in hit.path else hit.path}
ROW = {"/": page("1"), **{f"/{n}": page(n + 1) for n in range(1, 30)}}


def test_ignore_args_cuts_every_argument(serve, crawl):
    site = serve(SHOP)
    result = crawl(site, ignore_args=True)
    assert (
        result.pages == sorted(site.asked) == ["/", "/bag", "/cgi-bin/x", "/find", "/run.CGI", "/x.sh.html"]
    )
    assert (result.report["complete"], result.report["left_out"]) == (False, {"ignore-args": 3})
    assert "-a ignore_args=false" in result.stderr


def test_arguments_are_all_kept_on_request(crawl):
    result = crawl(SHOP, ignore_args="OFF")
    assert result.pages == sorted(["/", *PROGRAMS, "/x.sh.html"])
    assert result.report["complete"]


def test_skip_cgi_requests_no_program(serve, crawl):
    site = serve(SHOP)
    result = crawl(site, skip_cgi="yes")
    assert site.asked == ["/", "/x.sh.html"]
    assert (result.report["complete"], result.report["left_out"]) == (False, {"skip-cgi": 5})


def test_a_setting_replaces_the_cgi_patterns(crawl):
    result = crawl(SHOP, skip_cgi=True, settings={"SITEMAPPER_CGI_PATTERNS": ["find", "bag"]})
    assert result.pages == ["/", "/cgi-bin/x", "/run.CGI", "/x.sh.html"]


def test_cutting_never_makes_a_link_broken(crawl):
    result = crawl(
        {"/": page("file?n=1", "gone?n=1", "gone", "doc?n=1#nowhere"), "/doc": "Doc"}, ignore_args=True
    )
    assert result.problems == {"/gone": "not-found", "/file": "arguments-cut"}
    assert result.problem("/file")["verdict"] == "unverified"
    assert [referrer["line"] for referrer in result.problem("/gone")["referrers"]] == [3]


def test_the_order_and_form_of_a_query_count(crawl):
    result = crawl({"/": page("?b&amp;a", "?a&amp;b", "?a=&amp;b"), "/?b&a": "Yes"}, ignore_args=False)
    assert set(result.problems) == {"/?a&b", "/?a=&b"}


def test_allow_and_deny_see_whole_urls(serve, crawl):
    links = ["in/a", "in/secret", "out", "list?in/", "in/b?secret", "in/quit?now"]
    site = serve(
        {"/": page(*links, head="<img src=logo>"), "*": lambda hit: None if "robots" in hit.path else "."}
    )
    result = crawl(site, allow="in/", deny=["secret", "quit$"], ignore_args=True)
    assert sorted(site.asked) == ["/", "/in/a", "/list", "/logo"]
    assert result.report["left_out"] == {"allow": 1, "deny": 3, "ignore-args": 2}


@pytest.mark.parametrize(
    "region", [{"restrict_css": "main"}, {"restrict_xpaths": "//main"}, {"restrict_xpaths": "//main/a/@href"}]
)
def test_links_come_only_from_the_chosen_regions(crawl, region):
    routes = {
        "/": "<nav><a href=menu>M</a></nav><main><a href=story>S</a></main>",
        "/menu": ".",
        "/story": ".",
    }
    assert crawl(routes, **region).pages == ["/", "/story"]


def test_folder_scope(serve, crawl):
    site = serve({"/v1/start": page("a", "/v10/a", "/"), "/v1/a": "A"})
    crawl(site, start=site / "v1/start", scope="folder")
    assert site.asked == ["/v1/start", "/v1/a"]


def test_robots_txt_is_obeyed_through_a_redirect_and_a_byte_order_mark(serve, crawl):
    rules = Answer("\ufeffUser-agent: Sitemapper\nDisallow: /staff", type="text/plain")
    site = serve(
        {"/robots.txt": redirect("/rules"), "/rules": rules, "/": page("staff/a", "open"), "/open": "."}
    )
    result = crawl(site, max_pages=2)
    assert site.asked == ["/rules", "/", "/open"]
    assert (result.report["complete"], result.report["left_out"]) == (True, {"robots": 1})


def test_max_pages_counts_requests(serve, crawl):
    site = serve(ROW)
    result = crawl(site, max_pages=4)
    assert result.pages == site.asked == ["/", "/1", "/2", "/3"]
    assert not result.report["complete"]
    assert "max_pages" in result.stderr


def test_depth_is_the_fewest_clicks_however_slow_that_path_is(crawl):
    def slow(hit):
        time.sleep(0.4)
        return page("moved")

    routes = {
        "/": page("slow", "a"),
        "/slow": slow,
        "/a": page("b"),
        "/b": page("goal"),
        "/moved": redirect("/goal"),
        "/goal": page("last"),
        "/last": page("beyond", head="<img src=missing>"),
    }
    result = crawl(routes, max_depth=3)
    assert result.pages == ["/", "/a", "/b", "/goal", "/last", "/slow"]
    assert (result.report["complete"], result.report["left_out"]) == (False, {"max-depth": 1})
    assert result.problems == {"/missing": "not-found"}


def test_a_foreign_site_is_cut_short_and_never_published(crawl):
    settings = {"SITEMAPPER_HOME": "https://mine.test/", "SITEMAPPER_FOREIGN_MAX_PAGES": 3}
    result = crawl(ROW, also=["shtml"], settings=settings, allow_partial=True, status=3)
    assert len(result.pages) == 3
    assert "not your own site" in result.stderr
    assert not (result.folder / "out.shtml").exists()
