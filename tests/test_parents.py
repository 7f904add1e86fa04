"""Evidence that needs no words, confidence, the owner's corrections, labels and addresses."""

import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemapper.analysis.hierarchy.arborescence import best_tree
from tests.support.reading import ORIGIN, site_of
from tests.support.web import Answer, page
from tests.test_outline import cards, parents, ul

SECTIONS = {
    f"/{top}": [f"/{top}{end}"[::-1].replace("/", "") for end in "hijklm"] for top in ("xa", "yb", "zc")
}
TRUTH = {f"/{leaf}": top for top, leaves in SECTIONS.items() for leaf in leaves} | dict.fromkeys(
    SECTIONS, "/"
)


def test_a_trail_needs_no_telling_name():
    pages = {"/": ul(*TRUTH)}
    for url, parent in TRUTH.items():
        pages[url] = f"<div id=x>{page(*dict.fromkeys(['/', parent]))}</div><h1>Titre</h1>"
    assert parents(pages) == TRUTH


def test_a_plain_up_link_is_known_among_next_and_previous():
    order = [
        "/",
        *(url for top, leaves in SECTIONS.items() for url in (top, *(f"/{each}" for each in leaves))),
    ]
    pages = {"/": cards(*order[1:])}
    for at, url in enumerate(order[1:], 1):
        pages[url] = f"<p>{page(order[at - 1], TRUTH[url], [*order, '/'][at + 1])}</p><h1>Titel</h1>"
    assert parents(pages) == TRUTH


def test_a_sidebar_may_be_nested_with_sections_and_a_heading_with_no_page_passes_its_children_up():
    def group(label, leaves):
        items = "".join(f"<div class=e><div class=item><a href=/{leaf}>T</a></div></div>" for leaf in leaves)
        return f"<section><div class=item>{label}</div><div class=items>{items}</div></section>"

    groups = "".join(group(f"<a href={top}>T</a>", leaves) for top, leaves in SECTIONS.items())
    loose = "<div class=e><div class=item><a href=/n>T</a></div></div>" + group("<h3>Label</h3>", "op")
    menu = f"<nav>{groups}{loose}{ul(('/q', '/q', '/r'))}</nav>"
    truth = TRUTH | dict.fromkeys(["/n", "/o", "/p", "/q", "/r"], "/")
    assert parents(dict.fromkeys(["/", *truth], menu)) == truth


def test_children_keep_the_order_of_the_fullest_list_that_has_them():
    menu = (
        f"<nav><ul><li><a href=/s>T</a><ul><li><a href=/z>T</a><li>Label{ul('/y', '/b')}<li><a href=/a>T</a>"
    )
    pages = dict.fromkeys(["/", "/z", "/y", "/b", "/a"], menu) | {
        "/s": f"{menu}</nav><h1>S</h1>{cards('/a')}"
    }
    (section,) = site_of(pages).tree.children
    assert [node.url.removeprefix(ORIGIN) for node in section.children] == ["/z", "/y", "/b", "/a"]


def test_a_post_belongs_to_the_one_topic_that_it_names_in_any_language():
    chance, posts = random.Random(3), [f"/beitrag-{a}{b}" for a, b in product("abcde", "vwxyz")]
    topic_of = {post: f"/thema/{chance.choice('abcd')}" for post in posts}
    words_of = {post: chance.sample([f"/wort/{each}" for each in "abcdefg"], 3) for post in posts}
    month_of = {post: f"/2025/0{at // 7 + 1}/" for at, post in enumerate(posts)}
    pages, lists = {"/": cards(*posts)}, {}
    for post in posts:
        named = [topic_of[post]], words_of[post], [month_of[post]]
        pages[post] = "<h1>Titel</h1>" + "".join(
            f"<p class={n}>{page(*to)}</p>" for n, to in zip("abc", named, strict=True)
        )
        for url in (url for urls in named for url in urls):
            lists.setdefault(url, []).append(post)
    found = parents(pages | {url: cards(*members) for url, members in lists.items()})
    assert {post: found[post] for post in posts} == topic_of


def test_a_list_of_visited_pages_is_no_trail():
    def crawled(seed):
        chance, pages = random.Random(seed), {"/": ul(*SECTIONS)}
        for url in TRUTH:
            visited = f"<div class=breadcrumbs>{page(*chance.sample([*TRUTH], 3))}</div>"
            pages[url] = visited + ul(*SECTIONS.get(url, ()))
        return parents(pages)

    assert crawled(1) == crawled(2) == TRUTH


@given(st.integers(2, 5).flatmap(lambda n: st.lists(st.integers(0, 9), min_size=n * n, max_size=n * n)))
def test_the_tree_is_the_best_of_all(numbers):
    size = int(len(numbers) ** 0.5)

    def edges_of(child):
        return [(numbers[child * size + parent], child, parent) for parent in range(size) if parent != child]

    def worth(tree):
        tops = range(size)
        for _ in range(size):
            tops = [tree[each] for each in tops]
        return -1 if any(tops) else sum(numbers[child * size + tree[child]] for child in range(1, size))

    found = best_tree([0, *(max(edges_of(child))[2] for child in range(1, size))], edges_of)
    assert worth(found) == max(worth((0, *rest)) for rest in product(range(size), repeat=size - 1))


def test_a_doubt_is_told_and_the_owner_settles_it(tmp_path, crawl, sitemapper):
    lists = {"/a": ul("/shared", "/one"), "/b": ul("/shared", "/two")}
    routes = {"/": ul("/a", "/b"), **lists, **dict.fromkeys(["/shared", "/one", "/two"], "Text")}
    result = crawl(routes, db="site.db")
    assert result.nodes["/shared"]["confidence"] < 0.6 < result.nodes["/one"]["confidence"]
    assert f"doubtful for 1 page, such as {result.origin}/shared" in result.stderr
    (tmp_path / "sitemapper.toml").write_text(
        '[parents]\n"/shared$" = "/b"\n"/old/" = "/a"\n"/one$" = "/gone"'
    )
    done = sitemapper("export", "site.db", "-O", "out.tree")
    del result.nodes
    assert (result.parents["/shared"], result.nodes["/shared"]["why"]) == ("/b", "config")
    assert "doubtful" not in done.stderr
    assert "'/old/' matches no page" in done.stderr
    assert "/gone is no page of the map" in done.stderr


@pytest.mark.parametrize("hierarchy", ["outline", "links", "paths"])
def test_corrections_never_close_a_ring(hierarchy):
    pages = {"/": ul("/a/"), "/a/": ul("/a/b"), "/a/b": "Text"}
    site = site_of(pages, hierarchy=hierarchy, parents={"/a/$": "/a/b", "/a/b": f"{ORIGIN}/a/"})
    assert [node.url.removeprefix(ORIGIN) for node, _ in site.tree.walk()] == ["/", "/a/b", "/a/"]
    assert len(site.drawing.warnings) == 1


def test_a_page_with_no_title_is_labelled_by_its_links(crawl):
    links = "<a href=a.pdf>Price list</a> <a href=a.pdf>here</a> <a href=a.pdf>Price list</a> <a href=b>b</a>"
    nodes = crawl({"/": links, "/a.pdf": Answer(type="application/pdf"), "/b": "."}).nodes
    assert (nodes["/a.pdf"]["title"], nodes["/b"]["title"]) == ("Price list", "")


def test_a_file_is_shown_under_the_address_that_the_site_uses(crawl_folder):
    canonical = "<link rel=canonical href=/c>"
    contents = {
        "index.html": page("a", "b.html", "c.html"),
        "a.html": "A",
        "b.html": "B",
        "c.html": canonical,
    }
    result = crawl_folder(contents, also=["sitemap"])
    assert result.pages == sorted(result.nodes) == ["/", "/a", "/b.html", "/c"]
    assert "<loc>/a</loc>" in result.text("sitemap")
