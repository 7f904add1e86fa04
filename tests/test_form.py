"""`sitemapper serve`, over HTTP and in Chromium."""

import json
import re
import socket
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from sitemapper.settings import FEED_EXPORTERS
from sitemapper.web.jobs import DOWNLOADS
from tests.support.long_crawls import tangled_site
from tests.support.product import spawn
from tests.support.services import wait_for
from tests.support.web import page, unused_port

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x onerror=alert(1)>"
ROUTES = {
    "/": page("guide/", "odd", "gone", title="Acme"),
    "/guide/": page("install.html", title="Guide"),
    "/guide/install.html": "<title>Installing</title>",
    "/odd": f"<title>{HOSTILE}</title>",
}


class Form:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().strip()
        _, self.host, self.root, *_ = urlsplit(self.url)

    def ask(self, path, fields=None, **headers):
        """The status, the body, and where a redirect leads."""
        connection = HTTPConnection(self.host, timeout=60)
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        path = path if path.startswith("/") else self.root + path
        connection.request("GET" if fields is None else "POST", path, fields and urlencode(fields), headers)
        with connection.getresponse() as response:
            answer = response.status, response.read().decode(), response.getheader("Location")
        connection.close()
        return answer

    def begin(self, **fields):
        status, body, job = self.ask("", {"result": "map"} | fields)
        assert status == 303, body
        return job

    def progress(self, job):
        return json.loads(self.ask(f"{job}/progress")[1])

    def scan(self, **fields):
        job = self.begin(**fields)
        wait_for(lambda: self.progress(job)["done"], "the crawl")
        return job


@pytest.fixture
def form(tmp_path):
    processes = []
    (tmp_path / "temp").mkdir()

    def start(*flags, **environment):
        environment |= {"TMPDIR": str(tmp_path / "temp")}
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        processes.append(spawn("sitemapper", "serve", *flags, cwd=tmp_path, env=environment, **options))
        return Form(processes[-1])

    yield start
    for process in processes:
        process.terminate()
        assert "Traceback" not in process.communicate(timeout=30)[1]
        assert process.returncode == 0
    assert list((tmp_path / "temp").glob("sitemapper-*")) == []


def error_beside(name, body):
    found = re.search(f'id="{name}-error"[^>]*>(.*?)</p>', body)
    return found and found[1]


def test_from_an_address_through_errors_and_a_cancel_to_a_downloaded_map(tmp_path, tab, form, serve):
    site, endless = serve(ROUTES), serve(tangled_site(100_000, delay=0.05))
    expect.set_options(timeout=30_000)

    def scan(address):
        tab.get_by_label("Address", exact=True).fill(address)
        tab.get_by_role("button", name="Scan").click()

    tab.goto(form().url)
    expect(tab.get_by_label("Ignore CGI arguments")).not_to_be_checked()
    expect(tab.get_by_label("Scan this website")).to_have_count(0)
    expect(tab.get_by_label("Most pages")).to_be_hidden()
    tab.screenshot(path=tmp_path / "1-form.png", full_page=True)

    tab.get_by_text("Other options").click()
    tab.get_by_label("Most pages").fill("many")
    scan("file:///etc/")
    expect(tab.get_by_label("Address", exact=True)).to_have_accessible_description(re.compile("Only http"))
    expect(tab.get_by_label("Most pages")).to_have_accessible_description(re.compile("whole number"))
    tab.screenshot(path=tmp_path / "2-errors.png", full_page=True)

    tab.get_by_label("Most pages").fill("")
    scan(f"http://127.0.0.1:{unused_port()}/")
    expect(tab.locator("#start-error")).to_contain_text("refused")

    scan(endless / "")
    expect(tab.get_by_role("status")).to_contain_text(re.compile(r"\d\d pages done"))
    tab.screenshot(path=tmp_path / "3-progress.png")
    tab.get_by_role("button", name="Cancel").click()
    expect(tab.get_by_role("status")).to_have_text("The scan was cancelled.")
    tab.screenshot(path=tmp_path / "4-cancelled.png", full_page=True)
    hits = len(endless.hits)

    scan(site / "")
    expect(tab.locator("#tree")).to_contain_text(HOSTILE)
    expect(tab.locator("#problems")).to_contain_text("/gone")
    tab.screenshot(path=tmp_path / "5-result.png", full_page=True)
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
    tab.screenshot(path=tmp_path / "6-tools.png", full_page=True)


def test_a_mistake_is_shown_and_loses_nothing(tab, form, serve):
    site = serve(ROUTES | {"/logo.png": b"\x89PNG\r\n\x1a\n" + bytes(50)})
    expect.set_options(timeout=30_000)
    tab.goto(form().url)
    tab.get_by_label("Address", exact=True).fill(site / "")
    tab.get_by_label("Audit: what to fix first").check()
    tab.get_by_text("Other options").click()
    tab.get_by_label("Login").fill("me:secret")
    tab.get_by_label("Deny").fill("*.pdf")
    tab.get_by_role("button", name="Scan").click()
    expect(tab.get_by_label("Deny")).to_be_focused()
    expect(tab.locator("#deny-error")).to_be_in_viewport()
    expect(tab.locator("#deny-error")).to_contain_text(r"type \.pdf$")
    assert "secret" not in tab.content()

    tab.route("**/progress", lambda route: route.abort(), times=1)
    tab.get_by_label("Deny").fill("")
    tab.get_by_label("Most pages").fill("2")
    tab.get_by_role("button", name="Scan").dblclick()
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


def test_each_list_is_shown(tab, form, serve):
    site, server = serve(ROUTES), form()
    for result, rows in {"pages": 4, "links": 4, "problems": 1}.items():
        tab.goto(f"http://{server.host}{server.scan(start=site / '', result=result)}")
        expect(tab.locator("#rows > ul > li")).to_have_count(rows)
        assert ("/gone" in tab.locator("#rows").inner_text()) == (result != "pages")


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
