import time

import pytest

from tests.support.web import Answer, page, redirect


def test_a_site_is_mapped_and_each_url_is_requested_once(serve, crawl):
    other = serve({}, host="127.0.0.2")
    site = serve(
        {
            "/": page("fruit/", "fruit/#top", "lost", other / "away", title="Garden"),
            "/fruit/": page("pear", "/", "../lost", title="Fruit"),
            "/fruit/pear": "A pear",
        }
    )
    result = crawl(site, also=["txt", "links"])
    assert result.text("txt") == "Garden  /\n  Fruit  /fruit/\n    /fruit/pear\n  !/lost\n"
    assert result.pages == ["/", "/fruit/", "/fruit/pear"]
    assert result.text("links").split() == ["/", "/fruit/", "/fruit/pear", "!/lost", other / "away"]
    assert result.problem("/lost")["referrers"] == [
        {"page": "/", "line": 3, "text": "lost"},
        {"page": "/fruit/", "line": 3, "text": "../lost"},
    ]
    assert sorted(site.asked) == ["/", "/fruit/", "/fruit/pear", "/lost"]
    assert other.hits == []
    assert result.items[other / "away"]["kind"] == "external"
    assert result.report["complete"]


def test_links_that_the_stock_extractor_loses_are_followed(crawl):
    long = "l" * 3000
    result = crawl(
        {
            "/": f"<!--{' ' * 6000}--><base href=/in/><A\nHREF=' frames '>x</a></html><a href=lib.js>"
            f"<a href={long}><!-- <a href=no> --><script>'<a href=no>'</script>",
            "/in/frames": "<frameset><frame src=left></frameset>",
            "/in/left": "<iframe src=inner></iframe><map><area href=spot></map>",
            "/in/lib.js": page("guide.pdf"),
            "/in/guide.pdf": Answer("<a href=no>", type="application/pdf"),
            **{f"/in/{name}": "Here" for name in ("inner", "spot", long)},
        }
    )
    names = ["frames", "guide.pdf", "inner", "left", "lib.js", long, "spot"]
    assert result.pages == ["/", *(f"/in/{name}" for name in names)]
    assert result.problems == {}


def test_a_malformed_link_is_broken_and_costs_no_other(crawl):
    result = crawl(
        {"/": page("https://a b/", "mailto:x@site.test", "javascript:x()", "good"), "/good": "Good"}
    )
    assert result.problems == {"https://a b/": "invalid-url"}
    assert result.pages == ["/", "/good"]
    assert result.items["mailto:x@site.test"]["reason"] == "scheme"


def test_a_legacy_encoding_reaches_the_title_and_the_query(crawl):
    body = "<title>Привет</title><a href='я?я'>x</a><a href=odd>".encode("koi8-r")
    routes = {
        "/": Answer(body, type="text/html; charset=koi8-r"),
        "/%D1%8F?%D1": "Found",
        "/odd": Answer("<title>Grüße</title>", type="text/html; charset=unheard-of"),
    }
    result = crawl(routes, ignore_args=False)
    assert {url: node["title"] for url, node in result.nodes.items()} == {
        "/": "Привет",
        "/%D1%8F?%D1": "",
        "/odd": "Grüße",
    }


def test_pictures_and_feeds_are_checked_but_not_mapped(crawl):
    result = crawl(
        {
            "/": page(
                "photo", "atom", "plain-feed", "untyped", head="<link rel=alternate hreflang=fr href=fr>"
            ),
            "/photo": Answer("PNG", type="image/png"),
            "/atom": Answer("<feed/>", type="application/atom+xml"),
            "/plain-feed": Answer("<?xml version='1.0'?><rss version='2.0'/>", type="text/xml"),
            "/untyped": Answer("<html><a href=deeper>", type=None),
            "/deeper": "Deeper",
            "/fr": "Bonjour",
        }
    )
    assert result.pages == ["/", "/deeper", "/fr", "/untyped"]
    assert result.items["/photo"]["verdict"] == "ok"


def test_a_url_used_both_ways_is_a_page_whichever_comes_first(serve, crawl):
    def slow(hit):
        time.sleep(0.3)
        return page("both")

    site = serve(
        {
            "/": page("slow", head="<link rel=prefetch href=both>"),
            "/slow": slow,
            "/both": page("end"),
            "/end": ".",
        }
    )
    assert crawl(site).pages == ["/", "/both", "/end", "/slow"]
    assert site.asked.count("/both") == 1


def test_our_own_published_map_keeps_no_page_alive(serve, crawl):
    site = serve({"/": "<ul data-sitemapper><li><a href=retired>Old</a></ul>", "/retired": "Still here"})
    assert crawl(site).pages == ["/"]
    assert site.asked == ["/"]


def test_one_page_has_one_entry(crawl):
    home = page("index.html", "docs/", "docs/index.html", "print", "old", "ring1")
    result = crawl(
        {
            "/": home,
            "/index.html": home,
            "/docs/": "One text",
            "/docs/index.html": "Another text",
            "/print": page("only-here", head="<link rel=canonical href=docs/>"),
            "/only-here": "<link rel=canonical href=nowhere>",
            "/old": redirect("/docs/"),
            "/ring1": page("ring2", head="<link rel=canonical href=ring2>"),
            "/ring2": "<link rel=canonical href=ring1>",
        },
        hierarchy="links",
    )
    assert result.parents == {"/docs/": "/", "/docs/index.html": "/", "/ring1": "/", "/only-here": "/docs/"}


def test_a_page_cannot_make_the_crawler_read_a_local_file(tmp_path, crawl):
    secret = tmp_path / "diary.html"
    secret.write_text("<title>Private thoughts</title>")
    result = crawl(
        {"/": page(secret.as_uri(), f"file://127.0.0.1{secret}", "hop"), "/hop": redirect(secret.as_uri())}
    )
    assert "Private" not in result.raw("jsonl")
    assert result.items[secret.as_uri()]["verdict"] == "skipped"


@pytest.mark.slow
def test_a_large_site_gives_the_same_bytes_twice(serve, crawl):
    def numbered(hit):
        if hit.path[1:].isdigit() or hit.path == "/":
            number = int(hit.path[1:] or 0)
            return page(*[f"/{(number * 7 + step) % 300}" for step in range(8)], "/gone") + "Words " * 2000
        return None

    site, formats = serve({"*": numbered}), ["txt", "links", "shtml", "tree", "pages"]
    first = crawl(site, also=formats[:3])
    texts = [first.raw(name) for name in formats]
    assert len(first.pages) == 301
    # A fresh interpreter has another hash seed, and so another order in its sets.
    second = crawl(site, also=formats[:3], connections=3, fresh=True)
    assert [second.raw(name) for name in formats] == texts


def test_the_paths_hierarchy_follows_folders(crawl):
    paths = ["/a.html", "/a/b/c", "/d/index.html", "/d/e", "/d/e?f=1", "/g/h"]
    result = crawl(
        {"/": page(*paths), **{path: path for path in paths}}, hierarchy="paths", ignore_args=False
    )
    assert result.parents == {
        "/a.html": "/",
        "/a/b/c": "/a.html",
        "/d/index.html": "/",
        "/d/e": "/d/index.html",
        "/d/e?f=1": "/d/e",
        "/g/h": "/",
    }


@pytest.mark.slow
def test_a_very_deep_site_is_listed_flat_below_a_hundred_levels(crawl):
    routes = {"/": page("1"), **{f"/{n}": page(n + 1) for n in range(1, 1100)}, "/1100": "End"}
    result = crawl(routes, also=["txt", "shtml"], hierarchy="links")
    assert len(result.nodes) == 1101
    assert result.parents["/100"] == result.parents["/1100"] == "/99"
    assert result.text("txt").endswith(" " * 200 + "/1100\n")
    assert result.text("shtml").count("<a ") == 1101
