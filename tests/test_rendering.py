"""`render=true`, in Chromium."""

import json
import os

import pytest
from scrapy.settings import Settings

from sitemapper.middlewares.rendering import browser_settings
from tests.support.product import need
from tests.support.web import Answer, page, redirect

pytestmark = pytest.mark.slow


def script(code):
    return Answer(code, type="text/javascript")


def adding(*hrefs):
    return f"document.body.insertAdjacentHTML('beforeend', {json.dumps(page(*hrefs))});"


@pytest.fixture
def render(crawl):
    need("chromium")
    return lambda site, **arguments: crawl(site, render=True, **arguments)


MENU_SITE = {
    "/": page("about", title="Shop") + '<script src="menu.js"></script>',
    "/menu.js": script(
        """fetch("/menu.json").then(answer => answer.json()).then(items => setTimeout(() => {
          for (const href of items) {
            document.body.append(Object.assign(document.createElement("a"), {href, textContent: href}));
          }
        }, 100))"""
    ),
    "/menu.json": Answer('["/tea", "/gone", "/about#team"]', type="application/json"),
    "/about": "<body><script>document.title = 'Us'; document.body.id = 'team'</script>",
    "/tea": page("green", title="Tea"),
    "/green": page(title="Green"),
}


def test_a_menu_built_by_a_script_is_mapped_and_its_pages_are_marked(render):
    result = render(MENU_SITE, also=["txt", "html"])
    assert result.pages == ["/", "/about", "/green", "/tea"]
    assert result.report["scripted"] == ["/green", "/tea"]
    assert [url for url, node in sorted(result.nodes.items()) if node["scripted"]] == ["/green", "/tea"]
    assert "Tea  /tea  (needs scripts)" in result.text("txt")
    assert "Pages that only scripts lead to" in result.raw("html")
    assert "2 pages only reachable through scripts" in result.stderr
    assert result.problems == {"/gone": "not-found"}
    assert result.items["/about"]["title"] == "Us"
    assert [(link["href"], link["line"]) for link in result.items["/"]["links"]] == [
        *[("/tea", 0), ("/gone", 0), ("/about#team", 0), ("about", 1), ("menu.js", 1)]
    ]


def test_links_in_shadow_trees_and_scripted_redirects_are_followed(render):
    shadow = "document.body.attachShadow({mode: 'open'}).innerHTML = '<a href=/shadow>x</a>'"
    routes = {"/": f"<body><script>{shadow}</script>", "/shadow": "<script>location = '/moved'</script>"}
    assert render(routes | {"/moved": "here"}).report["scripted"] == ["/moved", "/shadow"]


def test_the_crawls_rules_hold_for_what_scripts_ask_for(render, serve):
    other, allowed = serve({"*": script(adding("/no"))}), serve({"*": script(adding("/yes"))})
    attempts = f"""
        <script src="{other / "a.js"}"></script><script src="{allowed / "b.js"}"></script>
        <script src="/hop.js"></script><iframe src="{other / "frame"}"></iframe><img src="{other / "i"}">
        <script>
        fetch("/private/data"); fetch("/denied"); fetch("/order", {{method: "POST"}}); fetch("/open");
        new WebSocket("{other.origin.replace("http", "ws")}"); navigator.sendBeacon("{other / "beacon"}");
        window.open("{other / "popup"}"); new Worker("/worker.js");
        </script>"""
    site = serve(
        {
            "/": f"<body>{attempts}",
            "/robots.txt": Answer("User-agent: *\nDisallow: /private", type="text/plain"),
            "/hop.js": redirect(other / "hopped.js"),
            "/worker.js": script(f"fetch('{other / 'from-worker'}')"),
            "*": "fine",
        }
    )
    result = render(site, deny="denied", render_allow="b\\.js$", auth="me:secret")
    assert result.pages == ["/", "/yes"]
    assert other.hits == []
    assert {"/private/data", "/denied", "/order"}.isdisjoint(site.asked)
    assert next(hit for hit in site.hits if hit.path == "/open").headers["Authorization"]
    assert [hit.headers["Authorization"] for hit in allowed.hits] == [None]
    assert "on other sites" in result.stderr
    assert "robots.txt" in result.stderr


def test_a_script_that_never_ends_costs_only_its_page(render):
    result = render({"/": page("loop", "ok"), "/loop": "<script>for (;;);</script>", "/ok": ""}, timeout=1)
    assert result.problems == {"/loop": "timeout"}
    assert result.pages == ["/", "/ok"]


def test_a_local_folder_is_rendered_too(crawl_folder):
    need("chromium")
    contents = {"index.html": '<body><script src="/m.js"></script>', "m.js": adding("a.html"), "a.html": "A"}
    assert crawl_folder(contents, render=True).report["scripted"] == ["/a.html"]


def test_a_kept_crawl_is_exported_with_no_browser(render, sitemapper):
    result = render(MENU_SITE, db="crawl.db")
    assert sitemapper("export", "crawl.db", "-O", "-:tree", env={"PATH": ""}).stdout == result.raw("tree")


def test_a_missing_browser_gets_one_line(crawl):
    result = crawl({"/": ""}, render=True, env={"PATH": ""}, status=2)
    assert len(result.stderr.splitlines()) == 1
    assert "apt install chromium" in result.stderr


def test_a_missing_extra_gets_one_line(crawl, without):
    result = crawl({"/": ""}, render=True, env=without("scrapy_playwright"), status=2)
    assert len(result.stderr.splitlines()) == 1
    assert "pip install '.[render]'" in result.stderr


def test_no_script_and_no_link_that_it_makes_triggers_an_action(serve, render):
    links = "<a href=/note/4 data-method=delete>x</a><a href=/basket/add/7>x</a><a href=/tea>x</a>"
    code = f"""fetch("/logout"); document.body.innerHTML = "{links}<p></p>";
        const shadow = document.querySelector("p").attachShadow({{mode: "open"}});
        shadow.innerHTML = "<a href=/x data-confirm=?>x</a>";"""
    site = serve({"/": f"<body><script>{code}</script>", "/tea": "."})
    assert render(site).report["left_out"] == {"action": 3}
    assert site.asked == ["/", "/tea"]


def test_a_redirected_module_imports_from_where_it_ends_and_a_failed_load_is_told(render):
    routes = {
        "/": "<body><script type=module src=/app.js></script>",
        "/app.js": redirect("/v2/app.js", 302),
        "/v2/app.js": script("import './menu.js'; fetch('/more.json')"),
        "/v2/menu.js": script(adding("/tea")),
        "/more.json": Answer(status=503),
        "/tea": "Tea",
    }
    result = render(routes, settings={"RETRY_TIMES": 0})
    assert (result.pages, result.report["complete"]) == (["/", "/tea"], False)
    assert "/more.json" in result.stderr


@pytest.mark.parametrize("user", [0, 1000])
def test_the_sandbox_is_on_unless_the_user_is_root(monkeypatch, user):
    need("chromium")
    monkeypatch.setattr(os, "geteuid", lambda: user)
    assert browser_settings(Settings())["PLAYWRIGHT_LAUNCH_OPTIONS"]["chromium_sandbox"] is bool(user)


def test_fields_and_the_kept_html_are_those_that_scripts_made(render, sitemapper):
    site = {"/": "<p></p><script>document.querySelector('p').innerHTML = '<b>$5</b><i>Red</i>'</script>"}
    done = render(site, extract="price=b", keep_html=True, db="site.db")
    assert done.items["/"]["fields"] == {"price": ["$5"]}
    item = json.loads(sitemapper("export", "site.db", "--extract", "colour=i", "-O", "-:jsonl").stdout)
    assert item["fields"]["colour"] == ["Red"]
