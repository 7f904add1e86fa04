"""`-O map.svg`: the boxes, and the picture of them."""

import random
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest

from sitemapper.analysis.map.tree import Node
from sitemapper.exporters.labels import wrap
from sitemapper.exporters.svg import HEIGHT, MAP_AREA, WIDTH, Caption, draw, render
from sitemapper.exporters.treemap import GAP, MIN_HEIGHT, MIN_WIDTH, Shows, Tally, lay_out
from sitemapper.model.verdicts import Verdict
from tests.support.reading import site_of
from tests.support.web import page

SVG = "{http://www.w3.org/2000/svg}"
TITLES = [
    "About",
    "Delivery and returns, for customers at home and abroad " * 9,
    "WWWWWMMMMM" * 9,
    "Установка и настройка Щщ",
    "会社概要とお問い合わせの方法について" * 3,
    "من نحن وماذا نفعل في هذا الموقع (2024)",
    "אודות החברה שלנו!",
]


def node(title, children=(), type=None, verdict=Verdict.OK):
    return Node(f"https://site.test/{title[:20]}", title, verdict, type=type, children=[*children])


def run_of(count, type, name="Post"):
    return [node(f"{name} {number}", type=type) for number in range(count)]


def chain(length):
    return node(f"Level {length}", [chain(length - 1)] if length > 1 else [])


def random_tree(size, seed):
    """A few large sections and many small ones, with every kind of title and some bad links."""
    chance, nodes = random.Random(seed), [node("Home")]
    parents = [nodes[0]] * 3
    for number in range(size - 1):
        verdict = chance.choices([Verdict.OK, Verdict.BROKEN, Verdict.UNVERIFIED], [50, 2, 1])[0]
        kind = chance.choice(["posts", "/products/*"]) if verdict is Verdict.OK else None
        nodes.append(Node(f"https://site.test/{number}", chance.choice(TITLES), verdict, type=kind))
        parent = chance.choice(parents)
        parent.children.append(nodes[-1])
        parents += [parent, nodes[-1]] if verdict is Verdict.OK and chance.random() < 0.1 else []
    return nodes[0]


def bakery(posts=66):
    blog, shop = node("Blog", run_of(posts, "posts")), node("Shop", run_of(40, "/products/*", "Cake"))
    about, contact, privacy = (node(title, type="/*") for title in ("About", "Contact", "Privacy"))
    return node("Home", [about, shop, blog, contact, privacy])


TREES = {
    "one page": lambda: node("Home"),
    "flat": lambda: node("Home", run_of(11, "/*")),
    "wide": lambda: node("Home", [node(f"S{n}", run_of(1 + n % 9, "/*/*")) for n in range(400)]),
    "all of their own type": lambda: node("Home", [node(f"P{n}", type=f"/{n}") for n in range(400)]),
    "deep": lambda: chain(100),
    "one large section": lambda: bakery(10_000),
    **{f"random {size}": lambda size=size: random_tree(size, size) for size in (12, 60, 150, 900, 10_000)},
}


def every_seventh(tree):
    return {each.url for each, _ in [*tree.walk()][::7]}


def picture(tree, with_broken_link=()):
    return "".join(draw(lay_out(tree, with_broken_link, MAP_AREA), Caption("Site", "Summary"), str))


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def overlap(one, other):
    width = min(one.x + one.width, other.x + other.width) - max(one.x, other.x)
    return max(width, 0) * max(min(one.y + one.height, other.y + other.height) - max(one.y, other.y), 0)


def check_boxes(boxes, within, nodes, with_broken_link):
    """The boxes lie apart within the rectangle, and count each of the nodes once."""
    working = [each for each in nodes if not each.bad]
    assert Tally.total(box.group.tally for box in boxes) == (
        len(working),
        sum(each.url in with_broken_link for each in working),
        *(sum(each.verdict is verdict for each in nodes) for verdict in (Verdict.BROKEN, Verdict.UNVERIFIED)),
    )
    assert not any(overlap(one.rect, other.rect) for one, other in combinations(boxes, 2))
    for box in boxes:
        assert overlap(box.rect, within) == pytest.approx(box.rect.width * box.rect.height)
        assert box.rect.width > max(MIN_WIDTH - GAP, box.group.tally.width) - 0.01
        assert box.rect.height > MIN_HEIGHT - GAP - 0.01
        if box.children:
            assert not any(overlap(box.label, child.rect) for child in box.children)
            below = [each for each, level in box.group.nodes[0].walk() if level]
            check_boxes(box.children, box.rect, below, with_broken_link)


@pytest.mark.parametrize("shape", TREES)
def test_any_site_fits_the_page_and_its_numbers_add_up(shape):
    tree = TREES[shape]()
    marked = every_seventh(tree)
    check_boxes(lay_out(tree, marked, MAP_AREA), MAP_AREA, [each for each, _ in tree.walk()], marked)
    root = ElementTree.fromstring(picture(tree, marked))
    assert root.get("viewBox") == f"0 0 {WIDTH} {HEIGHT}"
    assert min(float(text.get("font-size")) for text in root.iter(f"{SVG}text")) >= 10


def test_sections_are_sized_by_their_pages_and_keep_their_order():
    sizes = {"A": 100, "B": 400, "C": 200}
    tree = node("Home", [node(title, run_of(size - 1, "posts")) for title, size in sizes.items()])
    _, *boxes = lay_out(tree, (), MAP_AREA)
    assert [box.group.nodes[0].title for box in boxes] == [*sizes]
    areas = [box.rect.width * box.rect.height for box in boxes]
    assert [area / areas[0] for area in areas] == pytest.approx([1, 4, 2], rel=0.05)


@pytest.mark.parametrize("posts", [66, 10_000])
def test_long_runs_are_folded_and_the_few_top_pages_keep_their_names(posts):
    shown = texts(picture(bakery(posts)))
    assert {"Home", "About", "Contact", "Privacy", "Shop", "Blog", f"{posts:,} posts"} <= {*shown}
    assert posts > 66 or shown[shown.index("40 pages") + 1] == "/products/*"


def test_a_page_with_children_is_never_folded():
    tree = node("Home", [*run_of(30, "posts"), node("Series", [node("Part")], type="posts")])
    kinds = [(box.group.shows, box.group.tally.pages) for box in lay_out(tree, (), MAP_AREA)]
    assert kinds == [(Shows.ENTRY, 1), (Shows.RUN, 30), (Shows.SECTION, 2)]


def test_a_short_run_is_folded_only_where_room_is_short():
    few = node("Few", run_of(20, "posts"))
    assert "20 posts" not in texts(picture(node("Home", [few])))
    assert "20 posts" in texts(picture(node("Home", [few, node("Many", run_of(150, "cakes"))])))


def test_what_has_no_room_is_counted_in_one_box():
    *named, more = lay_out(TREES["wide"](), (), MAP_AREA)
    assert (named[0].group.nodes[0].title, more.group.shows) == ("Home", Shows.MORE)
    assert f"{401 - len(named)} more" in texts(picture(TREES["wide"]()))


def test_text_from_pages_stays_text():
    title = '</text><script>&"\x00\x1b\u202e\ud800\uffff]]>'
    tree = node("Home", [Node("javascript:alert(1)", title, Verdict.OK), *run_of(30, title)])
    tree.url = 'https://site.test/?a="&b=<'
    root = ElementTree.fromstring(
        "".join(draw(lay_out(tree, (), MAP_AREA), Caption(*[title] * 4), str)).encode()
    )
    tags = {element.tag.removeprefix(SVG) for element in root.iter()}
    assert tags == {"svg", "title", "style", "rect", "text", "path", "a", "g"}
    assert {link.get("href") for link in root.iter(f"{SVG}a")} == {tree.url}
    assert "</text><script>" in "".join(root.itertext())
    assert "\u202e" not in "".join(root.itertext())


def test_lines_break_at_spaces_or_else_anywhere():
    assert wrap("Delivery and returns", 75, 10, 2) == ["Delivery and", "returns"]
    assert wrap("会社概要とお問い合わせ", 45, 10, 2) == ["会社概要", "とお問…"]


def test_a_browser_keeps_all_text_in_its_box_and_apart(tab):
    faults = """() => [...document.querySelectorAll('svg svg')].flatMap(label => {
        const boxes = [...label.querySelectorAll('text')].map(text => [text.textContent, text.getBBox()]);
        const [width, height] = [label.width.baseVal.value, label.height.baseVal.value];
        const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && Math.abs(a.y - b.y) < 5;
        return boxes.filter(([, a]) => a.x < 0 || a.x + a.width > width || a.y + a.height > height + 1
            || boxes.some(([, b]) => a !== b && meet(a, b))).map(([text]) => text);
    })"""
    for shape in ("random 12", "random 150", "random 10000", "wide"):
        tree = TREES[shape]()
        tab.set_content(picture(tree, every_seventh(tree)))
        assert tab.evaluate(faults) == [], shape


def test_problems_are_marked_on_the_pages_that_hold_them():
    site = site_of(
        {
            "/": page("/a", "/b", "/c", title="Home"),
            "/a": page("/gone", title="Links to a lost page"),
            "/b": page("/c#none", "/c#neither", title="Links to lost anchors"),
            "/c": page(title="Fine"),
        }
    )
    svg = "".join(render(site))
    assert {"pages with a broken link: 2 found", "broken URLs: 1 found"} <= {*texts(svg)}
    links = ElementTree.fromstring(svg).iter(f"{SVG}a")
    marked = [link.get("href")[-2:] for link in links if link.find(f".//{SVG}path") is not None]
    assert sorted(marked) == ["/a", "/b"]


def test_the_picture_says_what_the_crawl_did_not_see(tmp_path, crawl):
    routes = {"/": page("a", "b", "https://elsewhere.test/", title="Bakery"), "/a": "A", "/b": "B"}
    crawl(routes, output="map.svg")
    whole = "\n".join(texts((tmp_path / "map.svg").read_text()))
    assert re.match(r"Bakery\n3 pages, 0 broken links · \d+ \w+ \d{4} · http://", whole)
    assert "Not checked: 1 external link." in whole
    assert "incomplete" not in whole
    assert "The crawl is incomplete" in crawl(routes, also=["svg"], max_pages=2).raw("svg")


def test_a_folder_is_drawn_without_its_place_on_the_disk(tmp_path, files, sitemapper):
    files({"a.html": page("b.html", "../up.html", "a.css"), "b.html": "B"})
    sitemapper("map", "site", "-O", "map.svg")
    svg = (tmp_path / "map.svg").read_text()
    assert "/a.html" in texts(svg)
    assert tmp_path.name not in svg
