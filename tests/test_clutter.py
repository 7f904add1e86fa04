"""What is crawled and checked, but is no entry of the map."""

import pytest

from tests.support.programs import NOINDEX, TREES, article, mapped
from tests.support.reading import site_of
from tests.support.web import page

POSTS = {f"/{name}": article(name) for name in TREES}
HIDDEN = {
    "/": page("changes", "ash", title="Home"),
    "/changes": page("ash", "oak", "log", "gone", title="Changes", head=NOINDEX),
    "/log": page("pear", head=NOINDEX),
    **POSTS,
}


@pytest.mark.parametrize("hierarchy", ["outline", "links", "paths"])
def test_a_noindex_page_is_checked_and_listed_but_is_nobodys_parent(crawl, hierarchy):
    result = crawl(HIDDEN, hierarchy=hierarchy)
    assert result.parents == {"/ash": "/", "/oak": "/", "/pear": "/"}
    assert (result.problems, result.report["orphans"]) == ({"/gone": "not-found"}, [])
    assert "/changes" in result.pages
    assert "Not in the map: 2 noindex pages; -a map_all=true shows them." in result.stderr


def test_map_all_shows_clutter_in_the_map_and_not_in_the_sitemap(crawl):
    result = crawl(HIDDEN, map_all=True, also=["sitemap"])
    assert result.parents == dict.fromkeys(["/changes", "/ash", "/oak", "/pear", "/log"], "/")
    assert result.raw("sitemap").count("<loc>") == 4


def test_a_staging_site_gets_its_map(crawl):
    routes = {"/": page("a/", head=NOINDEX), "/a/": page("b", head=NOINDEX), "/a/b": NOINDEX}
    assert crawl(routes).parents == {"/a/": "/", "/a/b": "/a/"}


@pytest.mark.parametrize("address", ["/blog/seite/{}/", "/blog/{}/", "/blog/index{}.html", "/blog/?s={}"])
@pytest.mark.parametrize("options", [{}, {"ignore_args": False}])
def test_what_a_later_page_lists_belongs_to_the_first(crawl, address, options):
    urls = ["/blog/", address.format(2), address.format(3)]
    listing = {
        url: page(*[*POSTS][at * 4 :][:4], *urls, title="Blog" + f", Seite {at + 1}" * bool(at))
        for at, url in enumerate(urls)
    }
    result = crawl({"/": page("blog/"), **listing, **POSTS}, **options)
    assert result.parents == {"/blog/": "/", **dict.fromkeys(POSTS, "/blog/")}
    assert result.report["not_in_map"] == {"noindex": 0, "later-page": 2, "view": 0}


def test_pages_that_are_only_numbered_or_alike_stay_in_the_map(crawl):
    chapters = {
        f"/book/{n}/": article(TREES[n], "/book/", f"/book/{n % 3 + 1}/", title="Site") for n in (1, 2, 3)
    }
    twins = {"/a": article("same"), "/b": article("same")}
    routes = {
        "/": page("book/", *twins, title="Site"),
        "/book/": page(*chapters, title="Site"),
        **chapters,
        **twins,
    }
    assert mapped(crawl(routes)) == sorted(routes)


@pytest.mark.parametrize(("url", "title"), [("/tool2.html", "Tool2"), ("/tool/2/", "Tool 2")])
def test_a_number_in_a_name_counts_no_pages(crawl, url, title):
    first = url.replace("2/", "").replace("2", "")
    routes = {"/": page(first), first: page(url, "/ash", title="Tool"), url: page(first, "/oak", title=title)}
    assert url in crawl(routes | POSTS).nodes


@pytest.mark.parametrize(
    ("first", "second", "title"),
    [
        ("/intro.html", "/intro2.html", "2. Algorithms"),
        ("/", "/signals2.html", "Signals2"),
        ("/", "/part2", "6.2. Use"),
    ],
)
def test_a_two_in_another_title_counts_no_pages(first, second, title):
    pages = {"/": page(first), **dict.fromkeys(["/a", "/b"], "Text")}
    pages |= {first: page(second, "/a", title="1. Overview"), second: page(first, "/b", title=title)}
    assert site_of(pages).map.clutter == {}
