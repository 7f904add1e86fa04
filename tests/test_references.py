"""Which of a page's URLs are checked, beyond its plain links."""

import pytest

from sitemapper.model.urls import meant_url
from sitemapper.model.verdicts import Kind
from sitemapper.parsing.css import sheet_urls
from sitemapper.parsing.sitemaps import sitemap_entries
from tests.support.reading import paths, read
from tests.support.web import Answer, page, redirect


@pytest.mark.parametrize(
    ("html", "pages", "assets"),
    [
        ("<meta property=og:image content=a><meta name=twitter:image content=b>", [], ["/a", "/b"]),
        (
            "<img src='' data-src=a data-srcset='b 1x, c 2x'><iframe data-src=d></iframe>",
            ["/d"],
            ["/a", "/b", "/c"],
        ),
        ("<img data-src='{{ url }}'><img data-src='holder.js/9x9'><iframe src=''></iframe>", [], []),
        ("<svg><script href=a></script></svg>", [], ["/a"]),
        ("<p style='--a: url(a); --b: url(/b); --c: url(c); top: var(--c)'>", [], ["/b", "/c"]),
        ("<x-y><template shadowrootmode=open><a href=a></a><template><a href=b>", ["/a"], []),
        ("<iframe src=no srcdoc='<a href=a></a><a href=#top></a><img src=b>'></iframe>", ["/a"], ["/b"]),
        ("<iframe srcdoc=\"<iframe srcdoc='<a href=a>'></iframe>\"></iframe>", ["/a"], []),
        ("<img usemap=#m><map name=m></map>", [], []),
    ],
)
def test_what_a_page_names(html, pages, assets):
    targets = read(html).notes.targets
    assert (paths(targets.pages), paths(targets.assets)) == (pages, assets)


def test_inner_documents_keep_their_lines_and_lend_no_anchor_or_title():
    resource = read(
        "<body>\n<iframe srcdoc='<title>Inner</title><p id=a>\n<a href=x>'></iframe>\n"
        "<p id=b><template shadowrootmode=closed><a id=c href=y></a></template>"
    )
    assert (resource.title, resource.anchors, [link.line for link in resource.links]) == ("", ["b"], [2, 4])


def test_a_relative_url_in_a_custom_property_belongs_to_the_sheet_that_uses_it():
    sheet = b":root { --a: url(a); --b: url(b); top: url(c) } @media print { p { top: var(--b) } }"
    assert sheet_urls(sheet, None).urls == [("b", 1), ("c", 1)]


@pytest.mark.parametrize(
    "html",
    [
        "<meta http-equiv=refresh content='2; new'>",
        "<noscript><meta http-equiv=refresh content='0; new'></noscript>",
        "<head><noscript><img src=pixel><meta http-equiv=refresh content='0; new'></noscript>",
    ],
)
def test_a_refresh_that_leaves_time_to_read_is_only_a_link(html):
    resource = read(html)
    assert (resource.redirect_to, paths(resource.notes.targets.pages)) == (None, ["/new"])


def test_a_canonical_url_in_a_header():
    link = '</s.css>; rel=preload; title="a, <b>; rel=canonical", <guide>; REL="alternate canonical"'
    for media in ("text/html", "application/pdf"):
        resource = read("<base href=/else/>", content_type=media, headers={"link": link})
        assert paths([resource.canonical, *resource.notes.targets.assets]) == ["/guide", "/guide"]


def test_a_style_sheet_of_millions_of_tokens_is_refused():
    assert read("a{}" * 1_000_001, content_type="text/css", kind=Kind.ASSET).reason == "too-large"


@pytest.mark.parametrize(
    ("url", "meant"),
    [
        *[(f"{typo}://a/", "https://a/") for typo in ("htps", "hhttps", "htpts")],
        ("http://https//a/", "https://a/"),
        ("htp://a/", "http://a/"),
        ("maito:a@b", "mailto:a@b"),
        *[(f"{scheme}:a", None) for scheme in ("ftps", "sftp", "rtsp", "shttp", "irc", "maps", "tel")],
    ],
)
def test_mistyped_schemes(url, meant):
    assert meant_url(url) == meant


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><link>/</link><item><link>/a</link></item></channel></rss> cached",
        "<feed xmlns='x'><link href='/'/><entry><link rel='edit' href='/e'/><link href='/a'/></entry></feed>",
    ],
)
def test_a_feed_is_a_sitemap(feed):
    assert [url for url, *_ in sitemap_entries(feed.encode())] == ["/a"]


def test_faults_of_markup_and_links_in_svg_files_are_reported(serve, crawl):
    other = serve({"/": "<p id=here><p id=user-content-readme>", "/late": "Late"}, host="127.0.0.2")
    svg = "<svg xmlns='http://www.w3.org/2000/svg'>\n<a href='gone'><use href='#x'/></a></svg>"
    links = [
        other / "#here",
        other / "#readme",
        other / "#nope",
        other / "late",
        "/cdn-cgi/l/email-protection#0f",
    ]
    result = crawl(
        {
            "/": page(*links, "htps://a.test/", "next", head="<img src=''><img src=a.svg usemap=#m>"),
            "/next": page(other / "late#nope"),
            "/a.svg": Answer(svg, type="image/svg+xml"),
        },
        check_external=True,
    )
    assert result.problems == {
        'src=""': "invalid-url",
        "htps://a.test/": "invalid-url",
        "/#m": "missing-anchor",
        "/gone": "not-found",
        other / "#nope": "external-anchor",
        other / "late#nope": "external-anchor",
    }
    assert result.problem("htps://a.test/")["suggestion"] == "https://a.test/"
    assert result.problem("/gone")["referrers"] == [{"page": "/a.svg", "line": 2, "text": ""}]
    assert sorted(other.asked) == ["/", "/late"]


def test_a_permanent_redirect_to_a_temporary_one_shows_its_chain(serve, sitemapper):
    site = serve({"/": page("a"), "/a": redirect("/b"), "/b": redirect("/c", 302), "/c": "C"})
    said = sitemapper("check", site / "").stdout.replace(site.origin, "")
    assert "/a  is now /b\n    /a (301) → /b (302) → /c\n" in said


def test_chains_of_imports_refreshes_canonicals_and_sitemaps_end(serve, crawl):
    def endless(hit):
        kind, _, number = hit.path[1:].partition("-")
        after = f"{kind}-{int(number) + 1:04}" if number.isdecimal() else ""
        return (
            after
            and {
                "css": Answer(f"@import '{after}';", type="text/css"),
                "refresh": f"<meta http-equiv=refresh content='0; {after}'>",
                "canonical": f"<link rel=canonical href={after}>",
                "map": f"<sitemapindex><sitemap><loc>{after}</loc></sitemap></sitemapindex>",
            }[kind]
        ) or None

    head = "<link rel=stylesheet href=css-0000><link rel=canonical href=canonical-0000>"
    robots = Answer("Sitemap: /map-0000", type="text/plain")
    site = serve({"/": page("refresh-0000", head=head), "/robots.txt": robots, "*": endless})
    result = crawl(site, read_sitemaps=True)
    assert len(site.asked) < 100
    assert (result.problems, result.report["complete"]) == ({"/refresh-0000": "too-many-redirects"}, False)
