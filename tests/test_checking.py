"""Anchors, assets and external links."""

import pytest

from sitemapper.analysis.links.anchors import is_found
from sitemapper.parsing.css import sheet_urls
from tests.support.services import ftp_server
from tests.support.web import HANG_UP, Answer, page, redirect, reserve_port

IMAGE = Answer("GIF89a", type="image/gif")


@pytest.mark.parametrize(
    ("fragment", "found"),
    [
        ("plain", True),
        ("Plain", False),
        ("naïve", True),
        ("na%C3%AFve", True),
        ("50%25", True),
        ("a b", True),
        ("a+b", False),
        ("plain:~:text=word", True),
        ("other:~:text=word", False),
        *((fragment, True) for fragment in ("", "TOP", "/users/1", "!old", ":~:text=word")),
    ],
)
def test_a_fragment_is_matched_raw_and_then_decoded(fragment, found):
    assert is_found(fragment, {"plain", "naïve", "50%25", "a%20b"}) is found


def test_anchors(serve, crawl):
    links = ["doc#id", "doc#name", "doc#input", "doc#hidden", "#self", "old#id", "old#lost", "jump#lost"]
    site = serve(
        {
            "/": page(*links, "stub#id", "stub#lost", "book#page=9", "gone#x", "doc#instalation"),
            "/doc": "<p id=id><a name=name></a><input name=input>"
            "<template><p id=hidden></template><p id=installation>",
            "/old": redirect("/doc"),
            "/jump": redirect("/doc#name"),
            "/stub": "<meta http-equiv=refresh content='0;doc'>",
            "/book": Answer("%PDF", type="application/pdf"),
        }
    )
    result = crawl(site)
    missing = ["/#self", "/doc#hidden", "/doc#input", "/doc#instalation", "/old#lost", "/stub#lost"]
    assert result.problems == dict.fromkeys(missing, "missing-anchor") | {"/gone": "not-found"}
    assert result.problem("/doc#input")["referrers"] == [{"page": "/", "line": 3, "text": "doc#input"}]
    assert result.problem("/doc#instalation")["suggestion"] == "/doc#installation"
    assert site.asked.count("/doc") == 1
    assert "/doc#input" not in result.nodes


def test_what_a_style_sheet_loads():
    sheet = b"""@import "a.css" supports(background: url(no));
        @import url(b.css); @namespace svg url(no); /* url(no) */
        @media print { p { content: "url(no)"; background: URL( 'c\\2e png' ) } }
        @supports (mask: url(no)) { q { background: image-set("d.png" type("a/b"), url(e.png) 2x) } }"""
    assert sheet_urls(sheet, None).urls == [
        ("a.css", 1),
        ("b.css", 2),
        ("c.png", 3),
        ("d.png", 4),
        ("e.png", 4),
    ]


ASSETS = {
    "/": "<link rel=stylesheet href='css/a.css?v=1'><script src=no.js></script>\n"
    "<img src=ok.gif srcset='x,y/ok.gif 2x, no.gif 3x'><audio src=no.ogg></audio>"
    "<link rel=dns-prefetch href=never><form action=never></form><a href=/ ping=never></a>",
    "/css/a.css?v=1": Answer("@import 'b.css';", type="text/css"),
    "/css/b.css": Answer("p {}\np { background: url(no.png), url(../ok.gif#x) }", type="text/css"),
    "/ok.gif": IMAGE,
    "/x,y/ok.gif": IMAGE,
}


def test_assets_are_checked_through_style_sheets(crawl):
    result = crawl(ASSETS)
    assert set(result.problems) == {"/no.js", "/no.gif", "/no.ogg", "/css/no.png"}
    assert result.problem("/css/no.png")["referrers"] == [{"page": "/css/b.css", "line": 2, "text": ""}]
    assert list(result.nodes) == ["/"]


def test_assets_and_anchors_can_be_left_unchecked(serve, crawl):
    site = serve(ASSETS | {"/": ASSETS["/"] + page("#none")})
    assert crawl(site, check_assets=False, check_anchors=False).problems == {}
    assert site.asked == ["/"]


def test_external_links_are_checked_and_never_crawled(serve, crawl):
    def dislikes_head(answer):
        return lambda hit: answer if hit.method == "HEAD" else "Fine"

    site = serve({})
    other = serve(
        {
            "/robots.txt": Answer("User-agent: *\nDisallow: /", type="text/plain"),
            "/good": page("deeper"),
            "/405": dislikes_head(Answer(status=405)),
            "/404": dislikes_head(Answer(status=404)),
            "/cut": dislikes_head(HANG_UP),
            "/astray": dislikes_head(redirect("/gone", 302)),
            "/moved": redirect("/gone"),
            "/back": redirect(site / "lost"),
            **{f"/{status}": Answer(status=status) for status in (401, 403, 999)},
        },
        host="127.0.0.2",
    )
    closed = f"http://127.0.0.1:{reserve_port()}/"
    paths = ["good", "405", "404", "cut", "astray", "moved", "back", "401", "403", "999"]
    site.routes["/"] = page(*(other / path for path in paths), closed, head=f"<img src={other / 'img'}>")
    result = crawl(site, check_external=True)
    assert result.problems == {
        **{other / path: "not-found" for path in ("moved", "back", "img")},
        **{other / path: "access-denied" for path in ("401", "403", "999")},
        closed: "refused",
    }
    assert [hit.method for hit in other.hits if hit.path in ("/good", "/deeper", "/robots.txt")] == ["HEAD"]
    assert (result.pages, result.report["complete"]) == (["/"], True)


def test_ftp_links(tmp_path, crawl):
    (tmp_path / "pub").mkdir()
    (tmp_path / "pub/read me").write_text("Hello")
    with ftp_server(tmp_path) as public, ftp_server(tmp_path, anonymous=False) as closed:
        urls = [
            f"ftp://{public}/{path}" for path in ("", "pub/", "pub/read%20me", "pub/none", "x%0D%0ADELE%20y")
        ]
        urls += [f"ftp://{closed}/", f"ftp://127.0.0.1:{reserve_port()}/"]
        result = crawl({"/": page(*urls)}, check_external=True)
    reasons = [result.problems.get(url) for url in urls]
    assert reasons == [None, None, None, "not-found", "connection-failed", "access-denied", "refused"]


def test_ignore_and_accept(serve, crawl):
    other = serve({}, host="127.0.0.2")
    routes = {"/": page("known", "busy", "gone", "#known", other / "known"), "/busy": Answer(status=503)}
    result = crawl(routes, ignore="known$", accept="418,500-599", check_external=True)
    assert (result.problems, result.report["complete"], other.hits) == ({"/gone": "not-found"}, True, [])
