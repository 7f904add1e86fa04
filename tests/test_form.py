"""`sitemapper serve`, over HTTP and in Chromium."""

import json
import re
import socket
import ssl
from contextlib import closing
from http.client import HTTPConnection

import pytest
import trustme
from playwright.sync_api import expect

from sitemapper.settings import FEED_EXPORTERS
from sitemapper.web.downloads import DOWNLOADS
from tests.support.form import HOSTILE, ROUTES, error_beside, scan_in
from tests.support.long_crawls import tangled_site
from tests.support.services import wait_for
from tests.support.web import page, reserve_port

pytestmark = pytest.mark.slow


def test_from_an_address_through_errors_and_a_cancel_to_a_downloaded_map(tab, form, serve):
    site, endless = serve(ROUTES), serve(tangled_site(100_000, delay=0.05))
    tab.goto(form().url)
    expect(tab.get_by_label("Ignore CGI arguments")).not_to_be_checked()
    expect(tab.get_by_label("Scan this website")).to_have_count(0)
    expect(tab.get_by_label("Most pages")).to_be_hidden()

    tab.get_by_text("Other options").click()
    tab.get_by_label("Most pages").fill("many")
    scan_in(tab, "file:///etc/")
    expect(tab.get_by_label("Address", exact=True)).to_have_accessible_description(re.compile("Only http"))
    expect(tab.get_by_label("Most pages")).to_have_accessible_description(re.compile("whole number"))

    tab.get_by_label("Most pages").fill("")
    scan_in(tab, f"http://127.0.0.1:{reserve_port()}/")
    expect(tab.locator("#start-error")).to_contain_text("refused")

    scan_in(tab, endless / "")
    expect(tab.get_by_role("status")).to_contain_text(re.compile(r"\d\d pages done"))
    tab.get_by_role("button", name="Cancel").click()
    expect(tab.get_by_role("status")).to_have_text("The scan was cancelled.")
    hits = len(endless.hits)

    scan_in(tab, site / "")
    expect(tab.locator("#tree")).to_contain_text(HOSTILE)
    expect(tab.locator("#problems")).to_contain_text("/gone")
    expect(tab.locator("a[href*='/download/']:visible")).to_have_text(["Report", "Excel workbook", "Sitemap"])
    tab.get_by_text("Other downloads").click()
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Map as text").click()
    assert download.value.suggested_filename == "map.txt"
    assert f"    Installing  {site / 'guide/install.html'}" in download.value.path().read_text()
    assert len(endless.hits) == hits

    tab.get_by_role("link", name="Look inside a page").click()
    tab.get_by_label("Address").fill(site / "odd")
    tab.get_by_label("Its text and tags").check()
    tab.get_by_role("button", name="Look").click()
    expect(tab.locator("pre")).to_contain_text("title")


def test_a_mistake_is_shown_and_loses_nothing(tab, form, serve):
    site = serve(ROUTES | {"/logo.png": b"\x89PNG\r\n\x1a\n" + bytes(50)})
    tab.goto(form().url)
    tab.get_by_label("Address", exact=True).fill(site / "")
    tab.get_by_label("Audit: what to fix first").check()
    tab.get_by_text("Other options").click()
    tab.get_by_label("Name", exact=True).fill("me")
    tab.get_by_label("Password").fill("secret")
    tab.get_by_label("Deny").fill("*.pdf")
    tab.get_by_role("button", name="Scan", exact=True).click()
    expect(tab.get_by_label("Deny")).to_be_focused()
    expect(tab.locator("#deny-error")).to_be_in_viewport()
    expect(tab.locator("#deny-error")).to_contain_text(r"type \.pdf$")
    assert "secret" not in tab.content().replace("no secret", "")

    tab.route("**/progress", lambda route: route.abort(), times=1)
    tab.get_by_label("Deny").fill("")
    tab.get_by_label("Most pages").fill("2")
    tab.get_by_role("button", name="Scan", exact=True).dblclick()
    expect(tab.locator("#first")).to_be_visible()
    assert {hit.headers["Authorization"] for hit in site.hits} == {"Basic bWU6c2VjcmV0"}
    assert not re.search("max.pages|SITEMAPPER_", tab.inner_text("main").replace("Most pages", ""))
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Workbook").click()
    assert download.value.path().read_bytes().startswith(b"PK")

    tab.go_back()
    expect(tab.get_by_label("Address", exact=True)).to_have_value(site / "")
    tab.go_forward()
    tab.get_by_role("link", name="Scan again with changes").click()
    expect(tab.get_by_label("Most pages")).to_have_value("2")
    expect(tab.locator("#recent li")).to_have_text([re.compile(r"\d\d:\d\d.*2 pages.*incomplete", re.DOTALL)])

    tab.get_by_role("link", name="Look inside a page").click()
    for path in ("guide/", "logo.png"):
        tab.get_by_label("Address").fill(site / path)
        tab.get_by_label("Its links and images").check()
        tab.get_by_role("button", name="Look").click()
    expect(tab.get_by_role("alert")).to_contain_text("is a PNG image")
    tab.go_back()
    expect(tab.locator("pre a")).to_have_attribute("href", site / "guide/install.html")


def test_the_forms_address_is_sent_to_no_other_site(form):
    served = form()
    with closing(HTTPConnection(served.host, timeout=60)) as connection:
        connection.request("GET", served.root)
        with connection.getresponse() as response:
            assert response.getheader("Referrer-Policy") == "same-origin"


def test_failed_scans_push_out_no_result(form, serve):
    server = form()
    kept, endless = server.scan(start=serve(ROUTES) / ""), serve(tangled_site(100_000, delay=0.05))
    for _ in range(22):
        server.ask(f"{server.begin(start=endless / '')}/cancel", {})
    assert "4 pages" in server.ask(kept)[1]


def test_a_result_leads_with_what_was_asked_for(tab, form, serve):
    server = form()
    for result, heading, rows in [
        ("pages", "All pages", 4),
        ("links", "All links", 5),
        ("problems", "Broken links", 1),
        ("audit", "Fix these first", 5),
        ("map", "Map", 4),
    ]:
        server.visit(tab, server.scan(start=serve(ROUTES) / "", result=result))
        first = tab.locator("section").first
        expect(first.locator("h2")).to_have_text(heading)
        expect(first.locator("tbody > tr, .rows > li, ol > li, .node")).to_have_count(rows)


def test_an_option_that_applies_is_visible_after_going_back(tab, form, serve):
    tab.goto(form().url)
    tab.get_by_text("Other options").click()
    tab.get_by_label("Deny").fill("odd")
    scan_in(tab, serve(ROUTES) / "")
    expect(tab.locator(".counts")).to_contain_text("3pages")
    tab.go_back()
    expect(tab.get_by_label("Deny")).to_have_value("odd")
    expect(tab.get_by_label("Deny")).to_be_visible()


def test_broken_links_offers_to_check_those_to_other_sites(tab, form, serve):
    other = serve({})
    tab.goto(form().url)
    choice = tab.locator("fieldset > .choice", has_text="Broken links")
    expect(choice.get_by_label("Also check links to other sites")).to_be_visible()
    choice.get_by_role("radio").check()
    scan_in(tab, serve({"/": page(other / "gone")}) / "")
    expect(tab.locator("#broken")).to_contain_text("Not checked: 1 link to other sites")
    expect(tab.locator(".counts .good")).to_have_count(0)
    assert other.hits == []
    tab.get_by_role("button", name="Scan again and check 1 link to other sites").click()
    expect(tab.locator("#broken")).to_contain_text(other / "gone")


def test_a_scan_goes_through_https(tmp_path, tab, form, serve):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").configure_cert(context)
    site = serve(ROUTES, tls=context)
    tab.goto(form(SSL_CERT_FILE=str(tmp_path / "ca.pem")).url)
    scan_in(tab, site.origin.removeprefix("https://"))
    expect(tab.get_by_role("heading", level=1)).to_have_text(site / "")
    expect(tab.locator("#tree")).to_contain_text("Guide")


def test_other_websites_are_refused(form, serve):
    site, server = serve(ROUTES), form()
    job, fields = server.scan(start=site / ""), {"start": site / "", "result": "map"}
    site.hits.clear()
    for headers in (
        {"Origin": site.origin},
        {"Origin": "null"},
        {"Host": f"rebound.test:{server.host[10:]}"},
    ):
        assert server.ask("", fields, **headers)[0] == 403
        assert server.ask(job, **headers)[0] == 403
    for root in ("/", "/guess/", "/%C3%A9/"):
        assert server.ask(root, fields)[0] == 403
        assert server.ask(f"{root}crawls/1")[0] == 403
    assert server.ask(job, Origin=f"http://{server.host}")[0] == 200
    assert server.ask("crawls/2")[0] == 404
    assert site.hits == []


def test_only_web_addresses_are_taken(tmp_path, form, files):
    folder, server = files({"index.html": "Secret"}), form()
    for start in (
        folder.as_uri(),
        str(folder),
        "site",
        "~",
        "ftp://127.0.0.1/",
        json.dumps([str(folder)]),
        "-",
        "",
    ):
        for path, fields in (("", {"result": "map"}), ("tools", {"tool": "analyse"})):
            status, body, _ = server.ask(path, fields | {"start": start})
            assert (status, bool(error_beside("start", body))) == (400, True), start


def test_the_form_cannot_choose_where_to_write(tmp_path, form, serve):
    names = {name: str(tmp_path / "chosen.txt") for name in ("output", "db", "include", "template", "config")}
    server = form()
    assert "Download" in server.ask(server.scan(start=serve(ROUTES) / "", **names))[1]
    assert not (tmp_path / "chosen.txt").exists()
    assert error_beside("result", server.ask("", {"start": "site.test", "result": "include"})[1])


def test_the_include_is_saved_from_a_scan_of_home_alone(tmp_path, form, serve):
    home, other = serve(ROUTES), serve(ROUTES, host="127.0.0.2")
    server = form("--include", "100% map.shtml", SITEMAPPER_HOME=home / "")
    assert error_beside("result", server.ask("", {"start": other / "", "result": "include"})[1])
    partial = server.scan(home="on", result="include", max_pages="1")
    assert "incomplete" in server.ask(partial)[1]
    assert "the include was not saved" in server.ask("")[1]
    assert server.ask(f"{partial}/download/sitemap")[0] == 409
    assert list(tmp_path.glob("*.shtml")) == []
    assert "was saved" in server.ask(server.scan(start=other / "", home="on", result="include"))[1]
    assert "Installing" in (tmp_path / "100% map.shtml").read_text()
    assert other.hits == []


def test_the_include_needs_a_home(sitemapper):
    assert "SITEMAPPER_HOME" in sitemapper("serve", "--include", "map.shtml", status=2).stderr


def test_a_port_in_use_is_named(sitemapper):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = sitemapper("serve", "--port", str(port), status=3)
    assert done.stderr == f"error: cannot listen on port {port}: Address already in use\n"


def test_secrets_of_the_environment_do_not_go_to_a_typed_address(form, serve):
    site = serve(ROUTES)
    form(SITEMAPPER_AUTH="me:secret").scan(start=site / "")
    assert {hit.headers["Authorization"] for hit in site.hits} == {None}


def test_crawls_beyond_the_cap_wait_their_turn(form, serve):
    endless, site, server = serve(tangled_site(100_000, delay=0.05)), serve(ROUTES), form("--max-crawls", "1")
    first, second = server.begin(start=endless / ""), server.begin(start=site / "")
    wait_for(lambda: len(endless.hits) > 20, "the first crawl")
    assert (server.progress(second), site.hits) == ({"done": False, "counts": None}, [])
    server.ask(f"{first}/cancel", {})
    wait_for(lambda: server.progress(second)["done"], "the second crawl")
    assert "4 pages" in server.ask(second)[1]


def test_every_format_is_offered_and_made_on_demand(form, serve):
    assert DOWNLOADS.keys() == {*FEED_EXPORTERS, "json", "jsonl"}
    server = form()
    job = server.scan(start=serve(ROUTES) / "")
    for name in ("html", "shtml", "sitemap", "csv"):
        status, body, _ = server.ask(f"{job}/download/{name}")
        assert (status, "install" in body or "gone" in body) == (200, True), name
