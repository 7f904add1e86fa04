import pytest

from tests.support.web import Answer, page, redirect


def refresh(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


def test_each_hop_is_an_item_and_links_resolve_against_the_last(serve, crawl):
    site = serve(
        {
            "/": page("a", "dir/"),
            "/a": redirect("dir", 302),
            "/dir": redirect("/dir/"),
            "/dir/": page("x"),
            "/dir/x": "X",
        }
    )
    result = crawl(site)
    assert result.pages == ["/", "/dir/", "/dir/x"]
    hops = [
        (item["verdict"], item["reason"], item["redirect_to"])
        for item in map(result.items.get, ["/a", "/dir"])
    ]
    assert hops == [("redirect", "temporary", "/dir"), ("redirect", "permanent", "/dir/")]
    assert site.asked.count("/dir/") == 1


def test_redirects_that_end_badly_are_listed_under_the_link(crawl):
    result = crawl(
        {
            "/": page("ping", "self", "moved", "stub", "bare", "far/0", "garbled"),
            "/ping": redirect("pong"),
            "/pong": redirect("ping"),
            "/self": redirect("self"),
            "/moved": redirect("gone"),
            "/stub": refresh("0; gone"),
            "/bare": Answer(status=301),
            "/garbled": redirect("http://[/"),
            **{f"/far/{n}": redirect(str(n + 1)) for n in range(50)},
        }
    )
    assert result.problems == {
        "/ping": "redirect-loop",
        "/self": "redirect-loop",
        "/moved": "not-found",
        "/stub": "not-found",
        "/bare": "no-location",
        "/far/0": "too-many-redirects",
        "/garbled": "invalid-url",
    }
    assert "/far/25" not in result.items


@pytest.mark.parametrize("longer", ["/en{}", "/in?next={}"])
def test_a_redirect_that_grows_for_ever_is_broken(serve, crawl, longer):
    def grow(hit):
        return redirect(longer.format(hit.path)) if "shop" in hit.path else None

    site = serve({"/": page("shop"), "*": grow})
    result = crawl(site)
    assert (result.problems, result.report["complete"]) == ({"/shop": "too-many-redirects"}, True)
    assert "redirect loop" in crawl(site, start=site / "shop", status=3).stderr


def test_a_page_that_first_sends_its_visitor_for_a_cookie_is_read(crawl):
    def door(hit):
        if f"{hit.path[1:]}=1" in hit.headers.get("Cookie", ""):
            return page(f"{hit.path}-gone", title=hit.path)
        return redirect(f"/desk?next={hit.path}", 302)

    routes = {"/": page("a", "b"), "/a": door, "/b": door}
    routes |= {
        f"/desk?next=/{name}": redirect(f"/{name}", 302, **{"Set-Cookie": f"{name}=1"}) for name in "ab"
    }
    result = crawl(routes)
    assert (result.pages, result.problems) == (
        ["/", "/a", "/b"],
        dict.fromkeys(["/a-gone", "/b-gone"], "not-found"),
    )


def test_a_file_that_redirects_to_a_page_is_unverified(crawl):
    loads = "<img src=a.png><script src=b.js></script><img src=c.png><img src=d.png><iframe src=e></iframe>"
    routes = {
        "/": loads
        + "<link rel=stylesheet href=f.css><a href=a.png><img src=avatar/7></a><link rel=prefetch href=e>",
        **dict.fromkeys(["/a.png", "/b.js", "/e", "/f.css", "/avatar/7"], redirect("/news/")),
        "/news/": page(title="News"),
        "/c.png": redirect("/picture"),
        "/picture": Answer(b"", type="image/png"),
        "/d.png": redirect("/mislabelled.png"),
        "/mislabelled.png": Answer(b"\x89PNG"),
    }
    result = crawl(routes)
    assert result.problems == dict.fromkeys(["/a.png", "/b.js", "/f.css", "/avatar/7"], "page-for-file")
    assert [each["url"] for each in result.report["redirects"]] == ["/c.png", "/d.png", "/e"]


def test_advice_about_a_redirect_heeds_its_fragment(crawl):
    routes = {
        "/": page("old", "bad#a"),
        "/old": redirect("new#a"),
        "/bad": redirect("new#b"),
        "/new": "<p id=a>",
    }
    report = crawl(routes).report
    assert [each["moved_to"].rpartition("/")[2] for each in report["redirects"]] == ["new#b", "new#a"]
    assert [each["suggestion"] for each in report["problems"]] == [None]


def test_a_cookie_earns_one_more_try(serve, crawl):
    def door(hit):
        return page("room") if "key=1" in hit.headers.get("Cookie", "") else redirect("/desk", 302)

    site = serve(
        {
            "/": page("door", "endless"),
            "/door": door,
            "/desk": redirect("/door", 302, **{"Set-Cookie": "key=1"}),
            "/room": "Welcome",
            "/endless": redirect("/endless", 302, **{"Set-Cookie": "other=1"}),
        }
    )
    result = crawl(site)
    assert result.pages == ["/", "/door", "/room"]
    assert result.problems == {"/endless": "redirect-loop"}
    assert site.asked.count("/endless") == 2
    assert result.items["/desk"]["verdict"] == "redirect"


def test_a_hop_obeys_scope_deny_and_robots(serve, crawl):
    other = serve({"/": page("more")}, host="127.0.0.2")
    site = serve(
        {
            "/robots.txt": Answer("User-agent: *\nDisallow: /hidden", type="text/plain"),
            "/": page("1", "2", "3"),
            "/1": redirect(other / ""),
            "/2": redirect("/denied"),
            "/3": redirect("/hidden"),
        }
    )
    result = crawl(site, deny="denied")
    assert sorted(site.asked) == ["/", "/1", "/2", "/3"]
    assert other.hits == []
    assert (result.pages, result.problems) == (["/"], {})


def test_the_starts_redirects_move_the_scope(serve, crawl):
    new = serve({"/": refresh("0;URL='en/'"), "/en/": page("a", "/outside"), "/en/a": "A"}, host="127.0.0.2")
    result = crawl({"/": redirect(new / "")}, scope="folder")
    assert result.pages == [new / "en/", new / "en/a"]
    assert result.parents == {new / "en/a": new / "en/"}


def test_a_refresh_neither_loses_a_page_nor_hides_a_404(serve, crawl):
    site = serve(
        {
            "/": page("ticker", "notice", "dead"),
            "/ticker": refresh("30") + page("x"),
            "/notice": refresh("5; y") + page("x"),
            "/dead": Answer(refresh("0; /"), 404),
            "/x": "X",
            "/y": "Y",
        }
    )
    result = crawl(site)
    assert result.pages == ["/", "/notice", "/ticker", "/x", "/y"]
    assert result.problems == {"/dead": "not-found"}
    assert site.asked.count("/ticker") == 1


def test_a_location_in_raw_bytes_is_sent_back_as_it_came(crawl):
    result = crawl({"/": page("a"), "/a": redirect("/caf\xe9"), "/caf%E9": "Open"})
    assert result.pages == ["/", "/caf%E9"]
