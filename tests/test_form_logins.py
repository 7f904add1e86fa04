"""A login goes to its own site alone, and is never shown or stored."""

import json
import re
from base64 import b64encode

import pytest
from playwright.sync_api import expect

from tests.support.form import ROUTES, error_beside, scan_in
from tests.support.web import Answer

pytestmark = pytest.mark.slow

PASSWORD = "s3cr@t: ü"


def protected(hit):
    is_right = hit.headers["Authorization"] == f"Basic {b64encode(f'me:{PASSWORD}'.encode()).decode()}"
    return ROUTES.get(hit.path) if is_right else Answer(status=401)


def log_in(tab, password=PASSWORD):
    tab.get_by_label("Name", exact=True).fill("me")
    tab.get_by_label("Password").fill(password)


def test_a_mistyped_password_is_corrected_and_then_goes_to_no_other_site(tab, form, serve):
    site, other = serve({"*": protected}), serve(ROUTES)
    tab.goto(form().url)
    log_in(tab, f"{PASSWORD}x")
    scan_in(tab, site / "")
    password = tab.get_by_label("Password")
    expect(password).to_have_accessible_description(re.compile("The login was refused"))
    expect(password).to_have_value(f"{PASSWORD}x")
    expect(tab.locator("#start-error")).to_have_count(0)
    assert "s3cr" not in tab.content()
    for key in ("End", "Backspace", "Enter"):
        tab.keyboard.press(key)

    for address in (None, other / ""):
        tab.get_by_role("link", name="Scan again with changes").click()
        expect(tab.get_by_label("Name", exact=True)).to_have_value("me")
        expect(password).to_have_value("")
        scan_in(tab, address)
        expect(tab.locator("#tree")).to_contain_text("Guide")
    assert {hit.headers["Authorization"] for hit in other.hits} == {None}


def test_the_server_too_drops_a_kept_login_for_another_site(form, serve):
    site, other, server = serve({"*": protected}), serve(ROUTES), form()
    again = server.ask(f"{server.scan(start=site / '', auth=f'me:{PASSWORD}')}/again")[1]
    fields = {"kept_login": re.search(r'name="kept_login" value="(\w+)"', again)[1], "login_name": "me"}
    assert json.loads(server.ask("refused-password", fields)[1]) == ""
    assert "4 pages" in server.ask(server.scan(start=site / "", **fields))[1]
    server.scan(start=other / "", **fields)
    assert {hit.headers["Authorization"] for hit in other.hits} == {None}


def test_a_password_in_the_address_is_hidden_and_forgotten_at_the_end(tmp_path, tab, form, serve):
    site, server = serve({"*": protected}), form()
    address = (site / "").replace("://", "://me:s3cr%40t%3A%20%C3%BC@")
    tab.goto(server.url)
    scan_in(tab, address)
    expect(tab.locator("#tree")).to_contain_text("Guide")
    tab.go_back()
    expect(tab.get_by_label("Address", exact=True)).to_have_value(site / "")

    scan = server.scan(start=address)
    mistakes = [server.ask("", {"start": each})[1] for each in ("http://me:s3cr/t@a.test/", "me:s3cr@a.test")]
    bodies = [server.ask(path)[1] for path in ("", scan, f"{scan}/again", f"{scan}/download/html")]
    assert ("4 pages" in bodies[1], "s3cr" in "".join(bodies + mistakes)) == (True, False)
    server.stop()
    stored = (path.read_bytes() for path in (tmp_path / "home").rglob("*") if path.is_file())
    assert b"s3cr" not in b"".join(stored)
    assert "Type the login again" in error_beside("auth", form().ask(f"{scan}/again", {})[1])


def test_a_login_that_part_of_the_site_refuses_is_told(form, serve):
    server = form()
    scan = server.scan(start=serve(ROUTES | {"/odd": protected}) / "", auth="me:wrong")
    assert "The login was refused at 1 URL" in server.ask(scan)[1]


def test_the_page_tools_take_a_login_and_offer_a_download(tab, form, serve):
    site = serve({"*": protected})
    tab.goto(f"{form().url}tools")
    tab.get_by_label("Address").fill(site / "guide/")
    tab.get_by_label("Its links and images").check()
    for password, shown in (("wrong", "The login was refused"), (PASSWORD, site / "guide/install.html")):
        log_in(tab, password)
        tab.get_by_role("button", name="Look").click()
        expect(tab.locator("main")).to_contain_text(shown)
    assert "s3cr" not in tab.url + tab.content()
    with tab.expect_download() as download:
        tab.get_by_role("link", name="JSON").click()
    assert json.loads(download.value.path().read_text())["links"][0]["url"] == site / "guide/install.html"
