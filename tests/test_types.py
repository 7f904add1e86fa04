"""Page types, and what they decide together."""

import random
from collections import defaultdict

import pytest

from sitemapper.analysis.findings import where_used
from sitemapper.analysis.map.types import name_types
from sitemapper.model.errors import UsageError
from sitemapper.options import Options
from tests.support.reading import paths, site_of
from tests.support.web import page
from tests.test_outline import parents, ul

POSTS = [f"/2023/{month:02}/post-{letter}/" for month in (1, 2, 3, 4) for letter in "abcdef"]
CATEGORIES = {f"/category/{name}/": POSTS[at::3] for at, name in enumerate(["roses", "trees", "ponds"])}
MONTHS = {f"/2023/{month:02}/": POSTS[month * 6 - 6 :][:6] for month in (1, 2, 3, 4)}
TAGS = {f"/about-{name}/": random.Random(name).sample(POSTS, 7) for name in ("sun", "shade", "frost")}


def blog(post_extra=lambda url: ""):
    def listing(posts):
        return "".join(f"<article class=teaser><h2><a href={url}>Title</a></h2></article>" for url in posts)

    def named(lists, url, name):
        return f"<p class={name}>{page(*(each for each in lists if url in lists[each]))}</p>"

    bodies = {"/": "Welcome", "/team/": "<div class=text>Us</div>", "/blog/": listing(POSTS)}
    bodies |= {url: listing(posts) for url, posts in (CATEGORIES | MONTHS | TAGS).items()}
    for url in POSTS:
        meta = named(CATEGORIES, url, "filed") + named(TAGS, url, "keywords")
        bodies[url] = f"<article class=post><time>Today</time>{meta}{post_extra(url)}</article>"
    header = f"<header><nav>{ul('/', '/blog/', '/team/')}</nav></header>"
    aside = f"<aside>{ul(*MONTHS)}<section>{ul(*CATEGORIES)}</section></aside>"
    return {url: f"{header}<main><h1>Title</h1>{body}</main>{aside}" for url, body in bodies.items()}


def types(site):
    found = defaultdict(set)
    for node, _ in site.tree.walk():
        found[node.type].update(paths([node.url]))
    return found


@pytest.mark.parametrize("hierarchy", ["outline", "paths"])
def test_pages_are_grouped_by_template_and_named_by_their_urls(hierarchy):
    found = types(site_of(blog(), hierarchy=hierarchy))
    assert (found["/"], found["/2023/*/*/"]) == ({"/"}, {*POSTS})
    assert (found["/2023/*/"], found["/category/*/"]) == ({*MONTHS}, {*CATEGORIES})


def test_the_owners_table_overrules_types_and_the_first_match_counts():
    site = site_of(blog(), types={"post-a": "firsts", "/post-": "posts", "/nothing": "none"})
    found = types(site)
    assert (len(found["firsts"]), len(found["posts"])) == (4, 20)
    assert site.drawing.warnings == ["`types`: '/nothing' matches no page"]
    assert site.select_urls("SELECT count(*) FROM urls WHERE type = 'posts'").fetchone() == (20,)


@pytest.mark.parametrize("table", ["posts", {"(": "posts"}, {"/post": " "}, {"/post": 1}])
def test_a_bad_table_is_refused(table):
    with pytest.raises(UsageError, match="types"):
        Options.parse({"types": table})


@pytest.mark.parametrize(
    ("urls", "name"),
    [
        (["/products/hat", "/products/cap"], "/products/*"),
        ([*(f"/products/{n}" for n in "abcde"), "/offer"], "/products/*"),
        ([*(f"/a/b/issues/{n}" for n in range(9)), "/c/d/issues/2"], "/*/*/issues/*"),
        (["/wiki/Category:Trees", "/wiki/Category:Herbs"], "/wiki/Category:*"),
        (["/?p=1", "/?p=2"], "/?p=…"),
        (["/docs/a", "/docs/b/c"], "/docs/**"),
        (["https://shop.site.test/a", "https://shop.site.test/b"], "shop.site.test/*"),
    ],
)
def test_a_types_name(urls, name):
    assert {*name_types(urls, [0] * len(urls))} == {name}


def test_two_types_never_share_a_name():
    assert name_types(["/a", "/b", "/c", "/dd", "/e"], [0, 0, 0, 1, 1])[2:4] == ["/*", "/* (such as /e)"]


def test_a_large_site_of_pages_that_are_all_unlike_has_a_limited_number_of_types():
    chance = random.Random(1)

    def word():
        return "".join(chance.choices("abcdefghiklmnoprstuvw", k=8))

    pages = {f"/{word()}/{word()}": "".join(f"<div class={word()}>" for _ in range(9)) for _ in range(350)}
    home = "".join(f"<div class={word()}><a href={url}>Title</a></div>" for url in pages)
    assert 100 < len(types(site_of({"/": home, **pages}, hierarchy="paths"))) <= 201


def test_archives_stand_together_at_the_end_and_never_under_a_category():
    site, found = site_of(blog()), parents(blog())
    assert all(found[post] == category for category, posts in CATEGORIES.items() for post in posts)
    assert {found[url] for url in CATEGORIES} <= {"/", "/blog/"}
    for archives in MONTHS, TAGS:
        (home,) = {found[url] for url in archives}
        assert home in ("/", "/blog/")
        node = next(node for node, _ in site.tree.walk() if paths([node.url]) == [home])
        is_archive = [url in MONTHS | TAGS for url in paths(child.url for child in node.children)]
        assert is_archive == sorted(is_archive)


def test_a_post_belongs_to_its_category_though_its_trail_goes_by_date():
    pages = blog()
    for url in POSTS:
        pages[url] = f"<nav class=breadcrumb>{page('/', url[:9])}</nav>{pages[url]}"
    found = parents(pages)
    assert all(found[post] == category for category, posts in CATEGORIES.items() for post in posts)


@pytest.mark.parametrize(
    ("menu", "parent"),
    [(ul("/shop/", "/shop/sale/", "/news/"), "/"), (ul(("/shop/", "/shop/sale/"), "/news/"), "/shop/")],
)
def test_an_item_of_the_main_menu_is_on_the_top_level_unless_the_menu_nests_it(menu, parent):
    items = ["/shop/hat", "/shop/cap", "/shop/sale/"]
    bodies = {"/": "", "/news/": "", **dict.fromkeys(items, ""), "/shop/": ul(*items)}
    found = parents({url: f"<header><nav>{menu}</nav></header>{body}" for url, body in bodies.items()})
    assert (found["/shop/sale/"], found["/shop/hat"]) == (parent, "/shop/")


def causes(site, rule):
    found = (each for each in site.causes if each.rule.name == rule)
    return [(each.subject, where_used(each.uses, site.page_types)) for each in found]


@pytest.mark.parametrize(
    ("href", "subject"), [("#comments", "/2023/*/*/#comments"), ("a.pdf", "/2023/*/*/a.pdf")]
)
def test_the_same_bad_link_on_most_pages_of_a_type_is_one_cause(href, subject):
    site = site_of(blog(lambda url: page(href) * (url != POSTS[0])))
    assert causes(site, "broken-link") == [(subject, "on 23 of the 24 pages like /2023/*/*/")]
    assert len(site.problems) == 23


def test_bad_links_on_a_few_pages_stay_apart():
    assert len(causes(site_of(blog(lambda url: page("#comments") * (url in POSTS[:4]))), "broken-link")) == 4


def test_a_fault_of_one_template_is_told_from_those_of_single_pages():
    pages = blog(lambda url: "<img src=data:,>")
    pages["/team/"] += "<main><img src=data:,></main>"
    found = causes(site_of(pages, types={"/post-": "posts"}), "alt-missing")
    assert found == [("", "on all 24 pages of the type posts"), ("", "on 1 page")]


def test_a_bad_link_on_a_page_of_another_type_stays_apart():
    pages = blog(
        lambda url: page(f"/files/{url[6:8]}-{url[-2]}.pdf", *["/files/terms.pdf"] * (url == POSTS[0]))
    )
    pages["/team/"] += page("/files/staff.pdf")
    assert sorted(subject for subject, _ in causes(site_of(pages), "broken-link")) == [
        "/files/*",
        "http://site.test/files/staff.pdf",
    ]


def test_pages_that_list_posts_stay_under_the_indexes_that_list_them():
    offices = {
        f"/offices/{town}/": [f"/staff/{town}{at}/" for at in "abc"] for town in ("bonn", "kiel", "ulm")
    }
    staff = [each for people in offices.values() for each in people]
    posts = {f"/news/{at}-{person[7:]}": person for person in staff for at in "xyz"}
    bodies = {"/": "", "/news/": ul(*posts), "/offices/": ul(*offices)}
    bodies |= {
        url: f"<div class=office>{ul(*people).replace('<ul', '<ul class=staff')}</div>"
        for url, people in offices.items()
    }
    bodies |= {
        url: f"<p class=biography></p>{ul(*(each for each in posts if posts[each] == url))}" for url in staff
    }
    bodies |= {url: f"<p class=author>{page(person)}</p>" for url, person in posts.items()}
    header = f"<header><nav>{ul('/', '/news/', '/offices/')}</nav></header>"
    found = parents({url: f"{header}<main>{body}</main>" for url, body in bodies.items()})
    assert all(found[person] == office for office, people in offices.items() for person in people)
