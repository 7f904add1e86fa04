"""`-O llms.txt`."""

import shutil
from html import escape

import pytest
import turbohtml
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sitemapper.exporters.llms import check_replacing, render
from sitemapper.feeds.outputs import format_of
from sitemapper.model.errors import SitemapperError
from tests.support.product import PROJECT
from tests.support.reading import ORIGIN, site_of
from tests.support.web import page

NOINDEX = "<meta name=robots content=noindex>"


def described(title, description, *hrefs):
    return page(*hrefs, title=escape(title), head=f'<meta name=description content="{escape(description)}">')


BAKERY = {
    "/": described("Home | Bakery", "Baked daily.", "/contact", "/cakes/", "/breads/", "/private", "/gone"),
    "/contact": described("Contact | Bakery", "Our hours."),
    "/cakes/": described("Cakes | Bakery", "Baked daily.", "/cakes/plum", "/cakes/apple"),
    "/cakes/plum": described("Plum | Bakery", "Buy it here.", "/cakes/plum/recipe"),
    "/cakes/plum/recipe": described("Recipe | Bakery", "Recipe"),
    "/cakes/apple": described("Apple | Bakery", "Buy it here."),
    "/breads/": described("Breads | Bakery", "Buy it here.", "/breads/rye"),
    "/breads/rye": described("Rye | Bakery", "A dark sourdough."),
    "/private": page(title="Private | Bakery", head=NOINDEX),
}


def llms(pages, **options):
    return "".join(render(site_of(pages, hierarchy="links", **options)))


def as_html(markdown):
    return turbohtml.parse(MarkdownIt().enable(["table", "strikethrough"]).render(markdown))


@pytest.mark.parametrize("map_all", [False, True])
def test_indexable_pages_are_listed_by_section_with_the_descriptions_that_say_something(map_all):
    assert llms(BAKERY, map_all=map_all).replace(ORIGIN, "") == (
        "# Bakery\n\n> Baked daily.\n\n</>\n\n"
        "## Pages\n\n- [Home](/)\n- [Contact](/contact): Our hours.\n\n"
        "## Cakes\n\n- [Cakes](/cakes/)\n- [Plum](/cakes/plum)\n- [Recipe](/cakes/plum/recipe)\n"
        "- [Apple](/cakes/apple)\n\n"
        "## Breads\n\n- [Breads](/breads/)\n- [Rye](/breads/rye): A dark sourdough.\n"
    )


PIECES = [*"\\`*_~[]()<>#!&-+=|: a1.", "&amp;", "&#35;", "<b>", "](x)", "1. ", "---", "\n", "<!--"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip))
@example("1) a")
@example("- [x](http://a.test) <script> ##")
@example("__init__ and snake_case\\")
def test_titles_and_descriptions_stay_text(text):
    pages = {"/": described("Home", text, "/a"), "/a": described(text, f"{text} a", "/b"), "/b": "B"}
    document, text = as_html(llms(pages)), " ".join(text.split())
    tags = " ".join(element.tag for element in document.select("body *"))
    assert tags == "h1 blockquote p p a h2 ul li a h2 ul li a li a"
    assert document.select_one("blockquote p").text == document.select("h2")[1].text == text
    assert document.select("li")[1].text == f"{text}: {text} a"


def test_urls_survive_a_parser_that_stops_at_any_parenthesis():
    pages = {"/": page("/a_(b", "/c d)"), "/a_(b": "A", "/c%20d)": "C"}
    links = [link.attr("href").removeprefix(ORIGIN) for link in as_html(llms(pages)).select("li a")]
    assert links == ["/", "/a_%28b", "/c%20d%29"]


def test_no_heading_repeats_or_marks_a_section_as_optional():
    titles = ["Docs", "Docs", "Optional", "Pages"]
    pages = {"/": page("/0", "/1", "/2", "/3")}
    for number, title in enumerate(titles):
        pages |= {f"/{number}": page(f"/{number}/a", title=title), f"/{number}/a": f"Page {number}"}
    headings = [heading.text for heading in as_html(llms(pages)).select("h2")]
    assert headings == ["Pages", "Docs", "Docs (2)", "Optional (2)", "Pages (2)"]


def test_it_lists_the_pages_of_the_sitemap(crawl):
    routes = {
        "/": page("a", "hidden", "copy"),
        "/a": page("a/b", title="A"),
        "/a/b": "<link rel=canonical href=/real>Some words",
        "/real": "<title>Real</title>Other words",
        "/hidden": NOINDEX + page("behind"),
        "/behind": "Behind",
        "/copy": "<link rel=canonical href=https://elsewhere.test/>",
    }
    result = crawl(routes, also=["llms", "sitemap"], hierarchy="links")
    links = [link.attr("href") for link in as_html(result.text("llms")).select("li a")]
    assert links == ["/", "/behind", "/a", "/real"]
    assert result.raw("sitemap").count("<loc>") == len(links)


@pytest.mark.parametrize(
    "line",
    [
        f"- [A]({ORIGIN}/{{}}.md): Notes",
        "* [A](docs/{}_(old).md)",
        "- [A](https://docs.elsewhere.test/{})",
        "[a]: /{}",
        f"See {ORIGIN}/{{}}",
    ],
)
def test_a_file_written_by_hand_stays_if_it_would_lose_most_links(line):
    site, kept = site_of(BAKERY), "- [Contact](/contact)\n"
    check_replacing(site, "llms.txt", lambda _: (kept + line.format("a")).encode())
    with pytest.raises(SitemapperError, match="would lose 2 of its 3"):
        check_replacing(site, "llms.txt", lambda _: f"{kept}{line.format('a')}\n{line.format('b')}".encode())


def test_only_that_name_chooses_the_format():
    assert [*map(format_of, ["www/llms.txt", "llms-full.txt", "map.txt"])] == ["llms", "txt", "txt"]


def test_it_is_refused_for_an_incomplete_crawl_but_the_text_map_is_not(tmp_path, serve, sitemapper):
    start, written = serve(BAKERY) / "", tmp_path / "llms.txt"
    refused = sitemapper("map", start, "--max-pages", "2", "--db", "site.db", "-O", "llms.txt", status=3)
    assert "the crawl is incomplete" in refused.stderr
    assert not written.exists()
    sitemapper("export", "site.db", "-O", "llms.txt", "--allow-partial")
    assert "> Baked daily." in written.read_text()
    sitemapper("export", "site.db", "-O", "llms.txt:txt")
    assert written.read_text().startswith(f"Home  {start}\n")


def test_it_is_refused_for_another_site(crawl):
    result = crawl(BAKERY, output="llms.txt", settings={"SITEMAPPER_HOME": "https://mine.test/"}, status=3)
    assert "is not your own site" in result.stderr


def test_a_folder_needs_its_public_url(tmp_path, files, sitemapper):
    files({"index.html": described("Home", "Baked daily.", "a.html"), "a.html": "<title>A</title>"})
    assert "needs --base-url" in sitemapper("map", "site", "-O", "llms.txt", status=2).stderr
    sitemapper("map", "site", "--base-url", "https://site.test/docs/", "-O", "llms.txt")
    written = (tmp_path / "llms.txt").read_text()
    assert "> Baked daily." in written
    assert "- [A](https://site.test/docs/a.html)" in written


def test_a_crawl_of_the_first_format_gives_links_without_descriptions(tmp_path, sitemapper):
    shutil.copy(PROJECT / "tests/samples/format-1.db", tmp_path)
    sitemapper("export", "format-1.db", "-O", "llms.txt", "--allow-partial")
    assert len(as_html((tmp_path / "llms.txt").read_text()).select("li a")) > 1
