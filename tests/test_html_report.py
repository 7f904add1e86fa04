"""What a client does with the HTML report, in Chromium."""

import re
import statistics
import subprocess
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.product import need
from tests.support.web import page

pytestmark = pytest.mark.slow

JAPANESE = "とても長い日本語の見出しは箱からはみ出してはいけません、本当に"
FOOTER = '<footer><a href="/zz-terms">Terms</a></footer>'
ROUTES = {
    "/": page("/many/", "/team", "/caf%C3%A9", "/ja", "/pl", "/hidden", "/aa-once", "/PL", title="Acme")
    + FOOTER,
    "/many/": page(*(f"/many/{number}" for number in range(230)), title="Many | Acme") + FOOTER,
    **{f"/many/{number}": f"<title>Item {number} | Acme</title>{FOOTER}" for number in range(1, 230)},
    "/many/0": "<title>Item 0 | Acme</title>" + '<a href="/zz-terms">again</a>\n' * 60 + FOOTER,
    "/team": '<title>L’équipe | Acme</title><meta name="description" content="Who we are"><h1>Us</h1>',
    "/caf%C3%A9": '<title>Coffee | Acme</title><p>It is roasted by our own <a href="/team">team</a>.',
    "/pl": "<title>Łódź | Acme</title>",
    "/PL": "<title>Capitals | Acme</title>",
    "/hidden": "<title>Draft | Acme</title><meta name=robots content=noindex><img src=/lost.png>",
    "/ja": f"<title>{JAPANESE}</title>",
}


@pytest.fixture
def report(tmp_path, crawl, tab):
    origin = crawl(ROUTES, output="report.html").origin
    tab.goto((tmp_path / "report.html").as_uri())
    return origin


def test_it_opens_with_what_to_mend_and_reaches_every_page(report, tab):
    expect(tab.locator("#state time")).to_contain_text(re.compile(r"\d\d:\d\d GMT\+9"))
    expect(tab.locator("#unchecked")).to_contain_text("were not looked for")
    expect(tab.locator(".counts")).not_to_contain_text("orphan")
    worst = tab.locator("#first a").first
    expect(worst).to_have_text("Broken link, in the footer of 232 pages")
    expect(worst).to_be_in_viewport()

    worst.click()
    entry = tab.locator("#problems > ul > li").first
    expect(entry.get_by_text("and 60 more on this page")).to_be_in_viewport()
    for _ in range(3):
        entry.get_by_role("button", name="Show more").click()
    expect(entry.locator("> details > ul > li")).to_have_count(232)

    tab.set_viewport_size({"width": 320, "height": 700})
    tab.locator(".counts b").first.evaluate("number => number.textContent = '100,136'")
    assert tab.locator(".counts b").first.bounding_box()["height"] < 40
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320

    tab.locator("#tree").get_by_role("link", name="Many").focus()
    tab.keyboard.press("ArrowRight")
    tab.locator("#tree").get_by_role("link", name="Item 99").focus()
    for _ in range(2):
        tab.keyboard.press("ArrowDown")
    expect(tab.locator("#tree").get_by_role("link", name="Item 101")).to_be_focused()


def test_a_page_is_found_chosen_and_shown_in_the_map(report, tab):
    search, first = tab.get_by_label("Search pages"), tab.locator("#results li a").first
    for typed, title in {
        f"{report}/many/22#top": "Item 22",
        f"{report}/{quote('café')}": "Coffee",
        report: "Acme",
        f"{report}/many/23?utm_source=mail&utm_medium=a": "Item 23",
        f"{report}?utm_source=mail": "Acme",
        "lodz": "Łódź",
        "/PL": "Capitals",
        "/pl": "Łódź",
        "Item 7 | Acme": "Item 7",
        "café": "Coffee",
        "equipe": "L’équipe",
        "l'équipe": "L’équipe",
    }.items():
        search.fill(typed)
        expect(first).to_have_text(title)

    first.click()
    details = tab.get_by_role("dialog")
    for text in ("Acme › L’équipe", "Who we are", "Linked from 2 pages", "Language not stated"):
        expect(details).to_contain_text(text)
    details.get_by_role("link", name="Coffee").click()
    expect(details.get_by_role("heading", level=2)).to_have_text("Coffee")
    tab.go_back()
    expect(details.get_by_role("heading", level=2)).to_have_text("L’équipe")
    tab.go_back()
    expect(details).to_be_hidden()
    expect(search).to_have_value("l'équipe")

    search.fill("item 225")
    tab.locator("#results").get_by_role("link", name="Show in the map").click()
    item = tab.locator("#tree").get_by_role("link", name="Item 225")
    expect(item).to_be_focused()
    expect(item).to_be_in_viewport()
    place = tab.evaluate("scrollY")
    item.click()
    expect(details).to_contain_text("/zz-terms")
    tab.go_back()
    expect(details).to_be_hidden()
    assert tab.evaluate("scrollY") == place

    search.fill("aa-once")
    expect(tab.locator("#found-problems > li")).to_have_text([re.compile("Broken link, on 1 page")])


def test_a_client_sees_no_option_and_no_local_path(tmp_path, files, crawl):
    links = page("a.html", "b.html", "c.html", "gone.html", "../outside.html", title="Acme")
    folder = files({"index.html": links, "a.html": page("gone.html"), "b.html": "", "c.html": ""})
    crawl("", start=folder, output="report.html", max_pages=3)
    text = (tmp_path / "report.html").read_text()
    assert "its limit of pages" in text
    assert [word for word in ("max_pages", "max-pages", tmp_path.name, "file:///") if word in text] == []


def test_results_are_in_view_and_enter_opens_the_first(report, tab):
    tab.keyboard.type("/noindex")
    expect(tab.locator("#results li")).to_have_text([re.compile("Draft")])
    expect(tab.locator("#found-problems li")).to_have_text([re.compile("hidden from search engines")])
    expect(tab.locator("#found-problems li")).to_be_in_viewport(ratio=1)
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("dialog")).to_contain_text("no, as it is marked noindex")


def test_a_jump_can_be_repeated_and_back_returns_to_the_same_place(report, tab):
    for link, target in [(".counts a", "#map h2"), ("#first a", "#problems .rows > li")] * 2:
        tab.locator(link).first.click()
        tab.evaluate("scrollTo(0, 0)")
        tab.locator(link).first.click()
        expect(tab.locator(target).first).to_be_in_viewport()

    tab.goto(f"{tab.url.partition('#')[0]}#page=/zz-terms")
    details = tab.get_by_role("dialog")
    details.get_by_role("button", name="Show more").click()
    link = details.get_by_role("link", name="/many/150", exact=True)
    link.scroll_into_view_if_needed()
    place = link.bounding_box()
    link.click()
    expect(details).to_contain_text("Acme › Many › Item 150 (2 clicks)")
    assert details.evaluate("each => each.scrollTop") == 0
    tab.go_back()
    expect(link).to_be_focused()
    assert link.bounding_box() == place


def test_a_broken_row_of_the_map_shows_the_page_and_line_that_hold_it(report, tab):
    expect(tab.locator("#map")).to_contain_text("has 237 of the 238 pages")
    expect(tab.locator(".node").first).to_contain_text("3 errors")
    expect(tab.locator("#picture")).to_contain_text("outside the map that have one too: 1")
    tab.locator("#tree").get_by_role("link", name="/aa-once").click()
    expect(tab.locator("dialog li")).to_have_text(["/ line 7 “/aa-once”"])


def shop(section, faulty):
    """A section of twelve pages, of which the first few have a broken link."""
    menu = f"<nav><a href=/>Home</a> <a href=/{section}/>Up</a></nav>"
    items = {
        f"/{section}/{n}": f"<title>{section} {n}</title>{menu}"
        + f"<img src=/{section}{n}.png>" * (n < faulty)
        for n in range(12)
    }
    return {f"/{section}/": page(*items, title=section.title()), **items}


def test_the_picture_the_map_and_the_tables_show_where_problems_lie(tmp_path, crawl, tab):
    crawl({"/": page("pans/", "pots/", title="Shop"), **shop("pans", 3), **shop("pots", 0)}, output="a.html")
    tab.goto((tmp_path / "a.html").as_uri())
    expect(tab.locator(".node", has_text="Pans")).to_contain_text("3 errors")
    expect(tab.locator(".node", has_text="Pots")).not_to_contain_text("error")

    pans, pots = (tab.locator(".box.section", has_text=name) for name in ("Pans", "Pots"))
    expect(pans).to_contain_text("3 of 13 pages")
    colour = "each => getComputedStyle(each).backgroundColor"
    assert pans.evaluate(colour) != pots.evaluate(colour)
    pans.locator("b").click()
    expect(tab.locator("#trail")).to_have_text("Shop › Pans 3 of 13 pages")
    tab.go_back()
    expect(tab.locator("#trail")).to_have_text("Shop 3 of 27 pages")

    addresses = tab.locator("#urls tbody td:first-child")
    assert sum(map(int, tab.locator("#types td:nth-child(3)").all_inner_texts())) == 27
    tab.locator("#types tbody a").first.click()
    expect(addresses.first).to_have_text("/pans/0")
    expect(addresses.first).to_be_in_viewport()
    tab.locator("#url-within").click()
    tab.get_by_label("Kind of URL").select_option("Broken links")
    for order in ("012", "210"):
        tab.locator("#urls").get_by_role("button", name="Address").click()
        expect(addresses).to_have_text([f"/pans{n}.png" for n in order])
    tab.get_by_label("Filter by address").fill("s1")
    expect(addresses).to_have_text(["/pans1.png"])


def test_no_press_adds_thousands_of_elements(tmp_path, files, sitemapper, tab):
    sections = {f"s{n}/index.html": page(*(f"{at}.html" for at in range(90))) for n in range(20)}
    sections["s0/index.html"] = page(*(f"{at}.html" for at in range(2_000)))
    files({"index.html": page(*sections), **sections})
    sitemapper("map", "site", "-O", "a.html")
    tab.goto((tmp_path / "a.html").as_uri())
    count = "document.querySelectorAll('*').length"
    for press in (tab.locator("#expand").click, lambda: tab.goto(f"{tab.url}#map=/s0/1999.html")):
        before = tab.evaluate(count)
        press()
        assert tab.evaluate(count) - before < 2_000
    expect(tab.locator("[aria-current]")).to_contain_text("/s0/1999.html")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_print_is_whole_and_on_white(tmp_path, crawl, tab, scheme):
    pages = {f"/p{n}": page(*(f"/{name}/{name}" for name in "abcdefghijklmn"[: 14 - n])) for n in range(8)}
    crawl({"/": page(*pages, title="Acme"), **pages}, output="report.html")
    tab.emulate_media(color_scheme=scheme)
    tab.goto(f"{(tmp_path / 'report.html').as_uri()}#page=/p0")
    tab.pdf(path=tmp_path / "a.pdf", print_background=True)
    text = " ".join(subprocess.check_output([need("pdftotext"), tmp_path / "a.pdf", "-"], text=True).split())
    for line, name in enumerate("abcdefghijklmn", 1):
        assert f"/p0 line {line} “/{name}/{name}”" in text
    assert "and 3 more" in text
    assert [words for words in ("Show more", "Close", "Click path") if words in text] == []
    assert not re.search(r"Where the problems lie A box is", text)
    first_sheet = subprocess.check_output(["pdftoppm", "-gray", "-r", "20", "-l", "1", tmp_path / "a.pdf"])
    assert statistics.mean(first_sheet) > 230
    expect(tab.locator("#problems > ul > li")).to_have_count(11)


def test_a_report_takes_a_title_a_logo_and_a_note(tmp_path, crawl, sitemapper, tab):
    (tmp_path / "logo").write_text(
        '<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg" width="9"/>'
    )
    sender = {"report_title": "<b>May</b>", "report_note": "Dear <i>Ann</i>", "report_logo": "logo"}
    crawl({"/": "Home"}, output="report.html", **sender)
    tab.goto((tmp_path / "report.html").as_uri())
    expect(tab.get_by_role("heading", level=1)).to_have_text("<b>May</b>")
    expect(tab.get_by_text("Dear <i>Ann</i>")).to_be_visible()
    expect(tab.locator("header img")).to_have_js_property("naturalWidth", 9)
    refusal = sitemapper("map", ".", "-O", "a.html", "--report-logo", "report.html", status=2)
    assert "--report-logo: the file is no PNG" in refusal.stderr


def test_the_changes_have_dates_harm_first_and_plain_words(tmp_path, files, sitemapper, tab):
    links = page("größe.html", "a.html", title="Acme")
    folder = files({"index.html": links, "größe.html": "<title>Sizes</title>", "a.html": "<title>A</title>"})
    sitemapper("map", folder, "--db", tmp_path / "site.db")
    (folder / "größe.html").unlink()
    files({"a.html": "<title>B</title><img src=a.html>"})
    sitemapper("map", folder, "--db", tmp_path / "site.db", "--max-depth", "9")
    html = sitemapper("diff", tmp_path / "site.db", "--format", "html").stdout
    assert [word for word in (tmp_path.name, "page-lost", "alt-missing", "%C3") if word in html] == []
    tab.set_content(html)
    expect(tab).to_have_title("Changes to Acme")
    expect(tab.locator("#changes time")).to_have_text([re.compile(r"\d{4} at \d\d:\d\d GMT\+9")] * 2)
    first = tab.locator("#changes .rows > li").first
    for words in (
        "harm Page that is gone",
        "/größe.html Sizes",
        "in / line 1",
        "What to do: Links and search",
    ):
        expect(first).to_contain_text(words)
    expect(tab.locator("#trend tbody tr")).to_have_count(2)
