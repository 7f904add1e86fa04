"""The hierarchy that authors meant."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemapper.analysis.map.tree import shared_suffix
from sitemapper.model.outline import SELF, TOP
from tests.support.reading import ORIGIN, paths, read, site_of
from tests.support.web import page


def ul(*entries):
    """A path is an item; a tuple is an item with a list nested in it."""
    items = (entry if isinstance(entry, tuple) else (entry,) for entry in entries)
    return (
        "<ul>"
        + "".join(f"<li><a href={top}>Title</a>{ul(*below) if below else ''}" for top, *below in items)
        + "</ul>"
    )


def cards(*hrefs):
    return "".join(f"<div><a href={href}>Title</a></div>" for href in hrefs)


def parents(pages):
    tree = site_of(pages).tree
    return {paths([child.url])[0]: paths([node.url])[0] for node, _ in tree.walk() for child in node.children}


@pytest.mark.parametrize(
    "contents",
    [
        ul(("/z", "/z2", ("/z1", "/deep")), "/a"),
        "<ul><li><a href=z>Z</a></li><ul><li><a href=z2>2</a><li><a href=z1>1</a>"
        + ul("deep")
        + "</ul><li><a href=a>A</a></ul>",
        "<dl><dt><a href=z>Z</a><dd>" + ul("z2", ("z1", "deep")) + "<dt><a href=a>A</a></dl>",
        "<ul><li><span>A label</span>" + ul(("z", "z2", ("z1", "z1#part", "deep")), "a") + "</ul>",
    ],
)
def test_nested_lists_give_parents_in_the_authors_order(contents):
    tree = site_of({"/": contents, **dict.fromkeys(["/a", "/z", "/z1", "/z2", "/deep"], "Text")}).tree
    shown = [(node.url.removeprefix(ORIGIN), level) for node, level in tree.walk()]
    assert shown == [("/", 0), ("/z", 1), ("/z2", 2), ("/z1", 2), ("/deep", 3), ("/a", 1)]
    assert tree.children[0].children[0].why == "nesting"


def test_the_current_item_of_a_menu_owns_its_list_and_not_the_items_after_it():
    menu = f"<ul><li class=current>Plants{ul('/roses')}</li><li><a href=/projects>Projects</a></ul>"
    outline = json.loads(read(menu, "/plants").notes.outline)
    assert outline["owners"] == [SELF, TOP]


JSON_LD = {
    "@graph": [
        {
            "@type": "BreadcrumbList",
            "itemListElement": [
                {"position": "3", "item": {"@id": "/item"}},
                {"position": 2, "item": f"{ORIGIN}/shelf"},
                {"position": 1, "item": {"url": "/"}},
            ],
        }
    ]
}


@pytest.mark.parametrize(
    ("markup", "why"),
    [
        ("<link rel=up href=shelf>", "up"),
        ("<a rel='UP nofollow' href=shelf>Up</a>", "up"),
        (
            f"<script type=application/ld+json>{{oops</script>"
            f"<script type=application/ld+json>{json.dumps(JSON_LD)}</script>",
            "up",
        ),
        (
            f"<script type=application/ld+json>{json.dumps(JSON_LD)}</script><p class=crumbs>{page('shelf')}",
            "breadcrumb",
        ),
        (
            "<nav aria-label=Breadcrumb><a href=/>Home</a><a href=shelf>Shelf</a>"
            "<a aria-current=page href=item>It</a></nav>",
            "breadcrumb",
        ),
        (
            "<p itemscope itemtype=https://schema.org/BreadcrumbList>"
            "<b itemprop=itemListElement><a itemprop=item href=shelf>S</a>"
            "<meta itemprop=position content=2></b>"
            "<b itemprop=itemListElement><a itemprop=item href=/>H</a><meta itemprop=position content=1></b>",
            "breadcrumb",
        ),
    ],
)
def test_what_a_page_declares_beats_all_else(markup, why):
    site = site_of(
        {"/": ul(("/other", "/item"), "/shelf"), "/other": ul("/item"), "/shelf": ".", "/item": markup}
    )
    (shelf,) = (node for node in site.tree.children if node.url.endswith("/shelf"))
    assert [(node.url, node.why) for node in shelf.children] == [(f"{ORIGIN}/item", why)]


def trail(*crumbs, title=""):
    links = " › ".join(f"<a href={href}>{text}</a>" if href else text for href, text in crumbs)
    return f"<title>{title}</title><nav class=breadcrumb>{links}</nav>"


@pytest.mark.parametrize("names_page", [True, False])
def test_a_heading_that_links_to_its_first_child_does_not_make_it_a_parent(names_page):
    def with_trail(title, *above):
        return trail(("/", "Home"), *above, *[(None, title)] * names_page, title=title)

    guides, manual = ("/install", "Guides"), ("/manual", "Manual")
    pages = {
        f"/{name.lower()}": with_trail(name, manual, guides) for name in ("Install", "Upgrade", "Remove")
    }
    pages |= {"/linux": with_trail("Linux", manual, guides, ("/install", "Install"))}
    found = parents({"/": ul("/manual"), "/manual": with_trail("Manual") + cards(*pages), **pages})
    assert found == {"/manual": "/", **dict.fromkeys(pages, "/manual"), "/linux": "/install"}


def test_the_page_of_a_folder_is_a_parent_whatever_its_own_crumb_says():
    pages = {
        f"/guides/{name}": trail(("/", "Home"), ("/guides/", "Guides"), (None, title), title=title)
        for name, title in (("", "Overview"), ("a", "First"), ("b", "Second"))
    }
    assert parents({"/": ul(*pages), **pages})["/guides/a"] == "/guides/"


@pytest.mark.parametrize("name", ["breadcrumb", "title"])
def test_a_header_of_owner_and_project_only_begins_a_trail(name):
    pages = {"/": ul("/ann"), "/ann": ul("/ann/kite", "/ann/boat")}
    for project in "/ann/kite", "/ann/boat":
        issues = [f"{project}/issues/{word}" for word in ("slow", "wet", "torn")]
        header = f"<div class={name}>{page('/ann', project)}</div><h1>Title</h1>"
        pages |= {project: header + ul(f"{project}/issues"), f"{project}/issues": header + ul(*issues)}
        pages |= dict.fromkeys(issues, header)
    assert parents(pages)["/ann/kite/issues/slow"] == "/ann/kite/issues"


def test_links_to_categories_below_the_text_are_no_breadcrumbs():
    posts = [f"/post-{letter}" for letter in "abcdef"]
    pages = {"/": ul("/plants"), "/plants": f"<h1>Plants</h1>{ul('/roses')}"}
    pages["/roses"] = f"<h1>Roses</h1>{ul(*posts)}<p>{page('/plants')}</p>"
    pages |= dict.fromkeys(posts, f"<h1>Post</h1><p>{page('/plants', '/roses')}</p>")
    assert "breadcrumb" not in {node.why for node, _ in site_of(pages).tree.walk()}


def test_pages_that_declare_a_ring_are_still_a_tree():
    pages = {
        "/": page("a", head="<link rel=up href=a>"),
        "/a": "<link rel=up href=b>",
        "/b": "<link rel=up href=a>",
    }
    assert parents(pages) == {"/a": "/", "/b": "/a"}


def test_an_index_and_a_contents_page_own_nothing():
    terms = ul(
        *[(f"{one}#{n}", f"{other}#{n}") for n in range(6) for one, other in (("b1", "a1"), ("a1", "b1"))]
    )
    pages = {
        "/": cards("a", "b", "contents", "terms"),
        "/contents": ul(("a", "a1"), ("b", "b1")),
        "/terms": terms,
    }
    found = parents(pages | dict.fromkeys(["/a", "/b", "/a1", "/b1"], "Text"))
    assert found == {"/a": "/", "/b": "/", "/contents": "/", "/terms": "/", "/a1": "/a", "/b1": "/b"}


@pytest.mark.parametrize("address", ["/blog/post-{}", "/2024/05/post-{}/"])
def test_posts_belong_to_their_blog_and_not_to_tags_neighbours_or_the_home_page(address):
    chance, posts = random.Random(1), [address.format(n) for n in range(30)]
    topics = {f"/topic/{n}": chance.sample(posts, 12) for n in range(5)}
    frame = cards("/", "/blog/", "/topic/") + ul(*posts[:3])
    pages = {"/": cards(*posts[:8]), "/blog/": cards(*posts[:10], "/blog/page/2/"), "/topic/": ul(*topics)}
    pages |= {"/blog/page/2/": cards(*posts[10:])} | {
        topic: ul(*members) for topic, members in topics.items()
    }
    for post in posts:
        pages[post] = ul(*chance.sample(posts, 3)) + cards(*(each for each in topics if post in topics[each]))
    found = parents({path: frame + html for path, html in pages.items()})
    assert {found[post] for post in posts} == {"/blog/"}
    assert "/blog/page/2/" not in found
    assert {found[topic] for topic in topics} == {"/topic/"}


def test_products_belong_to_their_narrowest_category():
    chance, products = random.Random(2), [f"/product/{name}" for name in "abcdefghijklmnop"]
    shelves = {f"/shop/{name}": products[at::4] for at, name in enumerate(["hats", "caps", "boots", "bags"])}
    pages = {"/": cards("/shop/", *products[:3]), "/shop/": cards(*shelves, *products)}
    pages |= {shelf: cards(*members) for shelf, members in shelves.items()}
    pages |= {product: ul(*chance.sample(products, 4)) for product in products}
    found = parents(pages)
    assert all(found[product] == shelf for shelf, members in shelves.items() for product in members)


PATHS = ["/", "/a", "/a/", "/a/b", "/a/index.html", "/a/page/2", "/c", "/c/d", "/gone"]
SHAPES = [ul, cards, lambda *to: ul(to), lambda *to: f"<nav class=breadcrumb>{page(*to)}</nav>"]
SHAPES += [lambda to, *_, rel=rel: f"<link rel={rel} href={to}>" for rel in ("up", "next", "canonical")]
SHAPES += [lambda to, *_: f"<meta http-equiv=refresh content='0;{to}'>"]
PARTS = st.builds(
    lambda shape, to: shape(*to),
    st.sampled_from(SHAPES),
    st.lists(st.sampled_from(PATHS), min_size=1, max_size=4),
)


@pytest.mark.parametrize("hierarchy", ["outline", "links", "paths"])
@given(st.lists(st.lists(PARTS, max_size=3).map("".join), min_size=8, max_size=8), st.randoms())
def test_any_links_give_one_tree_with_every_page_once(hierarchy, bodies, chance):
    pages = list(zip(PATHS, [bodies[0] + page("a", "c"), *bodies[1:]], strict=False))
    site = site_of(dict(pages), hierarchy=hierarchy)
    urls = [node.url for node, _ in site.tree.walk()]
    assert len(urls) == len(set(urls))
    working = {node.url for node, _ in site.tree.walk() if not node.bad}
    assert working == {page.url for page in site.pages} - site.drawing.left_out.keys()
    chance.shuffle(pages)
    assert site_of(dict(pages), hierarchy=hierarchy).tree == site.tree


@pytest.mark.parametrize(
    ("titles", "suffix"),
    [
        (["os — Files — Manual 3", "sys — Manual 3", ""], " — Manual 3"),
        (["A | Docs | Acme", "B | Docs | Acme"], " | Docs | Acme"),
        (["Start (Manual)", "Lists (Manual)"], " (Manual)"),
        (["Red hats", "Blue hats"], ""),
        (["Alone - Acme"], ""),
    ],
)
def test_the_suffix_that_titles_share(titles, suffix):
    assert shared_suffix(titles) == suffix


def test_labels_drop_it_and_items_keep_it():
    pages = {
        "/": page("a", "b", title="Acme"),
        "/a": "<title>A | Acme</title>",
        "/b": "<title>B | Acme</title>",
    }
    assert [node.title for node, _ in site_of(pages).tree.walk()] == ["Acme", "A", "B"]
    assert read(pages["/a"]).title == "A | Acme"
