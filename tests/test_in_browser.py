"""The HTML report and the 404 page, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.web import Answer, page, redirect

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x onerror=alert(1)><!--"
ROUTES = {
    "/": page("guide/", "odd", "old", "guide/instal", "javascript:alert(2)", title="Acme"),
    "/guide/": page("install.html", "upgrade.html", "2020.html", title="Guide"),
    "/guide/install.html": "<title>Installing</title>",
    "/guide/upgrade.html": "<title>Moving to version 2</title>",
    "/guide/2020.html": "<title>Changes</title>",
    "/odd": f"<title>{HOSTILE}</title>",
    "/old": redirect("/guide/upgrade.html"),
}


def test_the_report_works_offline_by_keyboard_in_the_dark_and_on_a_phone(tmp_path, crawl, tab):
    crawl(ROUTES, output="report.html")
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto((tmp_path / "report.html").as_uri())
    expect(tab.locator(".counts a")).to_have_text(
        ["6pages", "1broken link", "0unverified links", "1redirect"]
    )
    expect(tab.locator("#tree")).to_contain_text(HOSTILE)
    expect(tab.locator("#problems")).to_contain_text("Did you mean /guide/install.html")
    expect(tab.locator("#problems")).to_contain_text("line 4 “guide/instal”")
    expect(tab.locator("#redirects")).to_contain_text("Now at /guide/upgrade.html")

    tab.locator("#tree a").first.focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowDown"):
        tab.keyboard.press(key)
    expect(tab.locator("#tree").get_by_role("link", name="Installing")).to_be_focused()
    for key in ("ArrowLeft", "ArrowLeft"):
        tab.keyboard.press(key)
    expect(tab.locator("#tree").get_by_text("Installing")).to_be_hidden()
    tab.keyboard.type("/version mov")
    expect(tab.locator("#results li")).to_have_text(
        ["Moving to version 2  Show in the mapGuide › /guide/upgrade.html"]
    )

    light = tab.evaluate("getComputedStyle(document.body).backgroundColor")
    tab.emulate_media(color_scheme="dark")
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") != light
    tab.set_viewport_size({"width": 360, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert len(requests) == 1


def test_the_404_page_suggests_what_the_command_does(tmp_path, serve, crawl, sitemapper, tab):
    result = crawl(ROUTES, output="404.html", db="site.db")
    host = serve({"*": Answer((tmp_path / "404.html").read_text(), 404)})
    first = {}
    for path in (
        "Guide/Instal",
        "deep/down/upgarde.php",
        "old",
        "moving-to-version-2",
        "guide/2021",
        "%ff<b>",
        "od",
    ):
        tab.goto(host / path)
        shown = [link.get_attribute("href") for link in tab.locator("#guesses a").all()]
        answer = json.loads(sitemapper("suggest", "site.db", f"/{path}", "--format", "json").stdout)
        assert shown == [each["url"].removeprefix(result.origin) for each in answer["suggestions"]]
        first[path] = next(iter(shown), None)
    upgrade = "/guide/upgrade.html"
    assert list(first.values()) == ["/guide/install.html", upgrade, upgrade, upgrade, None, None, "/odd"]


def test_the_404_page_takes_a_redirect_map_and_leads_to_the_start(tmp_path, files, serve, sitemapper, tab):
    files({"index.html": page("rye.html", title="Bakery"), "rye.html": "<title>Rye</title>"})
    (tmp_path / "moves.csv").write_text("from,to\n/shop/?p=27,/shop/rye.html\n")
    flags = "--base-url", "https://site.test/shop/", "--redirect-map", "moves.csv"
    sitemapper("map", "site", *flags, "-O", "404.html")
    host = serve({"*": Answer((tmp_path / "404.html").read_text(), 404)})
    tab.goto(host / "shop/?p=27")
    expect(tab.locator("#guesses a").first).to_have_attribute("href", "/shop/rye.html")
    expect(tab.get_by_role("link", name="Bakery")).to_have_attribute("href", "/shop/")
    tab.goto(host / "shop/rye.html")
    expect(tab.locator('#guesses a[href="/shop/rye.html"]')).to_have_count(0)
