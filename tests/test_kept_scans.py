"""What the form keeps from one run to the next."""

import re
import socket

import pytest
from playwright.sync_api import expect

from sitemapper.web.archive import MAX_RESULTS, Archive, site_key
from tests.support.firefox import ENTER, firefox
from tests.support.form import ROUTES, scan_in
from tests.support.long_crawls import tangled_site
from tests.support.product import need_npm
from tests.support.web import Answer, page

slow = pytest.mark.slow


@slow
def test_next_week_the_bookmark_works_and_a_scan_opens_on_what_changed(tmp_path, tab, form, serve):
    site, server = serve(dict(ROUTES)), form()
    tab.goto(server.url)
    scan_in(tab, site / "")
    expect(tab.locator("#tree")).to_contain_text("Guide")
    expect(tab.locator("#changes")).to_have_count(0)
    bookmark = tab.url
    server.stop()
    data = tmp_path / "home/sitemapper"
    assert [path for path in (data, *data.rglob("*")) if path.stat().st_mode & 0o077] == []

    del site.routes["/guide/install.html"]
    server = form()
    tab.goto(bookmark)
    expect(tab.locator("#state")).to_contain_text("GMT+9")
    assert server.ask("", Origin=site.origin)[0] == server.ask("/crawls/1")[0] == 403
    tab.get_by_role("link", name="Your sites").click()
    expect(tab.locator("#sites")).to_contain_text("First scan")
    tab.get_by_role("button", name="Scan again").click()
    expect(tab.locator("#changes h3").first).to_contain_text("Page that is gone")
    expect(tab.locator("#changes h3").first).to_be_in_viewport()
    assert "What changed" in server.ask("crawls/2/download/html")[1]
    assert ["install" in server.ask(f"crawls/{n}/download/pages")[1] for n in (1, 2)] == [True, False]

    tab.goto(server.url)
    expect(tab.locator("#sites")).to_contain_text(re.compile(r"Harm found: 1 change.*GMT\+9", re.DOTALL))
    expect(tab.locator("#sites").get_by_role("img")).to_have_accessible_name("Errors in each scan: 1 2")
    site.routes["/"] = Answer(status=410)
    server.scan(start=site / "")
    expect(tab.locator("#sites")).to_contain_text("The last scan failed")

    tab.get_by_role("link", name="All its scans").click()
    tab.get_by_text("Delete this site's scans").click()
    tab.get_by_role("button", name="Delete for good").click()
    expect(tab.get_by_role("heading", level=1)).to_have_text("Scan a website")
    assert [*(data / "sites").iterdir()] == []
    assert site.origin.encode() not in (data / "scans.sqlite").read_bytes()
    assert tab.goto(bookmark).status == 404
    tab.get_by_role("link", name="Back to your sites").click()
    expect(tab.get_by_label("Address")).to_be_focused()
    assert not server.scan(start=site / "").endswith("/1")


@slow
def test_a_running_scan_updates_itself_and_leaves_the_last_result_whole(tab, form, serve):
    site, server = serve(dict(ROUTES)), form()
    first = server.scan(start=site / "")
    site.routes = tangled_site(100_000, delay=0.05)
    second = server.begin(start=site / "", deny="odd")
    tab.goto(server.url)
    row = tab.locator("#recent li").first
    expect(row).to_contain_text(re.compile(r"running, \d{3} pages done"))
    assert "install" in server.ask(f"{first}/download/pages")[1]
    server.ask(f"{second}/cancel", {})
    expect(row).to_contain_text("cancelled")
    site.routes = ROUTES
    assert "No changes." in server.ask(server.scan(start=site / ""))[1]


@slow
@pytest.mark.parametrize(
    ("options", "routes"),
    [
        ({"max_pages": "1"}, {}),
        ({"ignore": "gone"}, {}),
        ({}, {"/odd": page("new", title="Odd"), "/new": Answer(status=403)}),
    ],
)
def test_a_scan_that_saw_less_gets_no_all_clear(form, serve, options, routes):
    site, server = serve(dict(ROUTES)), form()
    server.scan(start=site / "")
    site.routes |= routes
    body = server.ask(server.scan(start=site / "", **options))[1]
    assert ("this comparison has limits" in body, "No changes." in body) == (True, False)
    assert "the comparison has limits" in server.ask("")[1]


@slow
def test_links_to_other_sites_are_asked_for_anew_and_only_then_called_fixed(form, serve):
    other, server = serve({"/": "Other"}), form()
    start = serve({"/": page(other / "")}) / ""
    server.scan(start=start, check_external="on")
    other.routes = {}
    assert "Harm was found" in server.ask(server.scan(start=start, check_external="on"))[1]
    assert "<h3>Fixed" not in server.ask(server.scan(start=start))[1]


@slow
def test_a_rows_buttons_move_with_it(tab, form, serve):
    server, starts = form(), [serve(ROUTES) / "" for _ in range(2)]
    for start in starts:
        server.scan(start=start)
    tab.goto(server.url)
    scan, row = server.scan(start=starts[0]), tab.locator(".site").first
    expect(row).to_contain_text(starts[0])
    expect(row.locator("form")).to_have_attribute("action", f"{scan}/again")


@slow
def test_a_second_form_and_a_port_in_use_lose_nothing(tmp_path, form, serve, sitemapper):
    (tmp_path / "data").mkdir(0o755)
    (tmp_path / "data/mine.txt").touch()
    first = form("--data", "data")
    scan = first.scan(start=serve(ROUTES) / "")
    assert "in use" in sitemapper("serve", "--data", "data", status=3).stderr
    first.stop()
    with socket.create_server(("127.0.0.1", int(first.host.partition(":")[2]))):
        elsewhere = form("--data", "data")
        assert elsewhere.ask(scan)[0] == 200
        elsewhere.stop()
    assert form("--data", "data").url == first.url
    assert (tmp_path / "data").stat().st_mode & 0o777 == 0o755
    assert form().url != form().url


@slow
def test_the_senders_title_and_logo_are_kept_for_the_site(tab, form, serve):
    site, server = serve(ROUTES), form()
    server.visit(tab, server.scan(start=site / ""))
    tab.get_by_text("Your title and logo").click()
    tab.get_by_label("Title", exact=True).fill("Für Acme")
    tab.get_by_label("Logo").set_input_files({"name": "a.gif", "mimeType": "image/gif", "buffer": b"GIF89a"})
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Save and download").click()
    later = server.ask(f"{server.scan(start=site / '')}/download/html")[1]
    for report in (download.value.path().read_text(), later):
        assert ("<h1>Für Acme</h1>" in report, "data:image/gif" in report) == (True, True)
    tab.get_by_label("Logo").set_input_files(
        {"name": "a.gif", "mimeType": "image/gif", "buffer": bytes(3 << 20)}
    )
    tab.get_by_role("button", name="Save and download").click()
    expect(tab.get_by_role("alert")).to_contain_text("larger than 1 MB")


@slow
def test_no_screen_has_a_serious_fault_of_accessibility(tmp_path, tab, form, serve):
    axe = (need_npm("axe-core") / "axe.min.js").read_text()
    site, server = serve(dict(ROUTES)), form()
    server.scan(start=site / "")
    site.routes["/guide/install.html"] = Answer(status=404)
    scan = server.scan(start=site / "", result="problems").removeprefix(server.root)
    (tmp_path / "report.html").write_text(server.ask(f"{scan}/download/html")[1])
    running = server.begin(start=serve(tangled_site(100_000, delay=0.5)) / "").removeprefix(server.root)
    paths = [
        "",
        scan,
        running,
        f"sites/{site_key(site / '')}",
        "crawls/0",
        f"tools?tool=links&start={site / ''}",
    ]
    report = (tmp_path / "report.html").as_uri()
    for url in (*(server.url + path for path in paths), report, f"{report}#page=/guide/"):
        tab.goto(url)
        tab.evaluate(f"{axe}; document.querySelectorAll('details').forEach(each => each.open = true)")
        for scheme, width in (("light", 1366), ("dark", 360)):
            tab.emulate_media(color_scheme=scheme)
            tab.set_viewport_size({"width": width, "height": 700})
            found = tab.evaluate("axe.run()")["violations"]
            serious = (each for each in found if each["impact"] in ("serious", "critical"))
            assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == [], url
            assert tab.evaluate("document.documentElement.scrollWidth") <= width, url


@slow
def test_the_main_paths_in_firefox(tmp_path, form, serve):
    site, server = serve(dict(ROUTES)), form()
    with firefox(tmp_path / "profile") as browser:
        browser.send("Navigate", url=server.url)
        browser.click("#options summary")
        browser.type("#deny", "odd")
        browser.type("#start", f"{site / ''}{ENTER}")
        assert "1 error" in browser.text("#tree .node")
        browser.send("Back")
        # Firefox forgets what was typed, so no option applies unseen.
        assert browser.text("#deny:placeholder-shown") == ""

        del site.routes["/guide/install.html"]
        browser.click("#sites button")
        assert "Page that is gone" in browser.text("#changes h3")
        browser.click(".box.section b")
        assert browser.text("#trail a") == "Acme"
        browser.type("#search", f"guide{ENTER}")
        assert "Acme › Guide (1 click)" in browser.text("dialog[open]")
        browser.click("dialog dd a[href^='#page']")
        browser.send("Back")
        assert browser.text("#details-title") == "Guide"
        browser.click("dialog .close")
        browser.type("#url-words", "gone")
        assert browser.text("#urls td") == "/gone"
        assert browser.send("Print").startswith("JVBER")


def test_a_site_is_one_whatever_its_scheme_www_and_index_page():
    same = ["http://example.org/", "https://www.example.org/", "https://example.org/index.html"]
    others = [
        "https://example.org/blog/",
        "https://example.org:8443/",
        "https://[::1]/",
        "https://example.org/?a",
    ]
    assert len({*map(site_key, same + others)}) == 1 + len(others)


def test_only_the_oldest_results_of_a_site_are_deleted(tmp_path):
    archive = Archive.open(tmp_path)
    for url in ["https://b.test/"] + ["https://a.test/"] * (MAX_RESULTS + 1):
        archive.add(url, {}).crawl = 1
    for number in range(9):
        archive.add(f"https://{number}.test/", {})
    archive.remove_oldest([*archive])
    assert [len(scans) for scans in archive.sites().values()] == [MAX_RESULTS, 1]
    assert (archive.get("2"), len([*(tmp_path / "sites").iterdir()])) == (None, 7)
    archive.close()
