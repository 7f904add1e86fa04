"""What a client does with the HTML report, in Chromium."""

import re
from datetime import UTC, datetime
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.web import page

pytestmark = pytest.mark.slow

JAPANESE = "とても長い日本語の見出しは箱からはみ出してはいけません、本当に"
FOOTER = '<footer><a href="/zz-terms">Terms</a></footer>'
ROUTES = {
    "/": page("/many/", "/team", "/caf%C3%A9", "/ja", "/aa-once", title="Acme") + FOOTER,
    "/many/": page(*(f"/many/{number}" for number in range(230)), title="Many | Acme") + FOOTER,
    **{f"/many/{number}": f"<title>Item {number} | Acme</title>{FOOTER}" for number in range(1, 230)},
    "/many/0": "<title>Item 0 | Acme</title>" + '<a href="/zz-terms">again</a>\n' * 60 + FOOTER,
    "/team": '<title>L’équipe | Acme</title><meta name="description" content="Who we are"><h1>Us</h1>',
    "/caf%C3%A9": '<title>Coffee | Acme</title><p>It is roasted by our own <a href="/team">team</a>.',
    "/ja": f"<title>{JAPANESE}</title>",
}


@pytest.fixture
def report(tmp_path, crawl, tab):
    origin = crawl(ROUTES, output="report.html").origin
    tab.goto((tmp_path / "report.html").as_uri())
    return origin


def test_it_opens_with_what_to_mend_and_reaches_every_page(report, tab):
    expect(tab.locator("#state time")).to_have_attribute("datetime", str(datetime.now(UTC).date()))
    expect(tab.locator("#unchecked")).to_contain_text("were not looked for")
    expect(tab.locator(".counts")).not_to_contain_text("orphan")
    worst = tab.locator("#first a").first
    expect(worst).to_have_text("Broken link, in the footer of 232 pages")
    expect(worst).to_be_in_viewport()

    worst.click()
    entry = tab.locator("#problems > ul > li").first
    expect(entry.get_by_text("and 60 more on this page")).to_be_in_viewport()
    for _ in range(2):
        entry.get_by_role("button", name="Show more").click()
    expect(entry.locator("> details > ul > li")).to_have_count(232)

    fits = "g => g.querySelector('text').getBBox().width < 270"
    assert all(box.evaluate(fits) for box in tab.locator("svg g").all())
    tab.set_viewport_size({"width": 320, "height": 700})
    tab.locator(".counts b").first.evaluate("number => number.textContent = '100,136'")
    assert tab.locator(".counts b").first.bounding_box()["height"] < 40
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320

    tab.locator("#tree summary", has_text="Many").focus()
    tab.keyboard.press("ArrowRight")
    tab.locator("#tree").get_by_role("link", name="Item 199").focus()
    for _ in range(2):
        tab.keyboard.press("ArrowDown")
    expect(tab.locator("#tree").get_by_role("link", name="Item 201")).to_be_focused()


def test_a_page_is_found_chosen_and_shown_in_the_map(report, tab):
    search, first = tab.get_by_role("searchbox"), tab.locator("#results li a").first
    for typed, title in {
        f"{report}/many/22#top": "Item 22",
        f"{report}/{quote('café')}": "Coffee",
        report: "Acme",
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
