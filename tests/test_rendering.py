"""`render=true`, in Chromium."""

import csv
import json
import os
import time

import pytest
from scrapy.settings import Settings

from sitemapper.middlewares.rendering import browser_settings
from tests.support.product import need
from tests.support.scripted import adding, script
from tests.support.web import Answer, page, redirect

pytestmark = pytest.mark.slow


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


def changing(head, code):
    return f"<!doctype html><head>{head}</head><body><a href=/>Home</a> Some text<script>{code}</script>"


def test_the_rendered_page_counts_and_its_changes_are_reported(render, sitemapper):
    drop = "document.querySelector('{}').remove()".format
    site = {
        "/canonical": changing(
            "<link rel=canonical href=/>", "document.querySelector('link').href = location"
        ),
        "/shown": changing("<meta name=robots content=noindex>", drop("meta")),
        "/hidden": changing("", "document.head.innerHTML = '<meta name=robots content=noindex>'"),
        "/title": changing("<title>Shop</title>", "document.title = 'Pans - Shop'"),
        "/described": changing("<meta name=description content=Shop>", drop("meta")),
        "/empty": f"<body><script>document.body.append('{'word ' * 20}'); {adding('/', '/title')}</script>",
        "/same": changing(
            "<title>Mail</title><noscript><img src=/></noscript><link rel=canonical href=/same>",
            "document.title = '(3) Mail'",
        ),
    }
    result = render(site | {"/": page(*site)}, db="site.db")
    assert [url for url in site if result.items[url]["noindex"]] == ["/hidden"]
    assert result.items["/canonical"]["canonical"].endswith("/canonical")
    assert result.items["/same"]["canonical"].endswith("/same")

    def ask(query):
        return json.loads(sitemapper("query", "site.db", query, "--format", "json").stdout)

    found = ask("SELECT url, detail FROM findings WHERE rule = 'script-changed'")
    assert sorted((each["url"].rpartition("/")[2], each["detail"].partition(":")[0]) for each in found) == [
        *[
            ("canonical", "canonical URL"),
            ("described", "description"),
            ("empty", "links"),
            ("empty", "text"),
        ],
        *[("hidden", "robots"), ("shown", "robots"), ("title", "title")],
    ]
    assert ask("SELECT value FROM raw_values WHERE url LIKE '%/title' AND name = 'title'") == [
        {"value": "Shop"}
    ]


LATE = {
    "timer": "setTimeout(show, 4000)",
    "chain": "let n = 0; const tick = () => ++n < 12 ? setTimeout(tick, 100) : show(); tick()",
    "debounced": "const t = Date.now(), go = () => new Date() - t < 3e3 ? setTimeout(go, 900) : show(); go()",
    "ticking": "setInterval(() => document.title = Math.random(), 5); setTimeout(show, 2000)",
    "frames": "const draw = time => time < 2500 ? requestAnimationFrame(draw) : show(); draw(0)",
    "animation": "document.body.animate({opacity: [0, 1]}, 3000).onfinish = show",
    "import": "setTimeout(() => import('/late.js').then(show), 700)",
    "race": "const end = setTimeout(() => show = null, 1000); fetch('/slow').then(() => show())",
    "database": "indexedDB.open('a').onsuccess = () => show()",
    "preload": """document.head.innerHTML = '<link rel=preload as=fetch crossorigin href=/late.js>';
        fetch('/late.js').then(() => show())""",
    "task": "scheduler.postTask(() => show(), {delay: 300})",
    "names": "function Map() {}; function Node() {}; show()",
    "passing": "show(); setTimeout(() => document.body.innerHTML = '', 3000)",
    "closed": "document.body.attachShadow({mode: 'closed'}).innerHTML = '<a href=closed.txt>x</a>'",
}


def test_a_page_is_read_only_when_nothing_is_pending(render):
    def slow(hit):
        time.sleep(0.3)
        return "."

    site = {
        f"/{name}": f"<body><script>let show = () => {{ {adding(f'{name}.txt')} }}; {code}</script>"
        for name, code in LATE.items()
    }
    files = {"/late.js": script(""), "/slow": slow}
    result = render(site | files | {"/": page(*site)})
    assert {*result.problems} == {f"/{name}.txt" for name in LATE}


WORKERS = {
    "quick": "postMessage(1)",
    "loading": "importScripts('/late.js'); fetch('/slow').then(() => setTimeout(postMessage, 50, 1))",
    "computing": "for (const end = Date.now() + 1500; Date.now() < end; ); postMessage(1)",
    "asked": "onmessage = () => { for (const end = Date.now() + 1500; Date.now() < end; ); postMessage(1) }",
    "reporting": "let n = 0; const go = () => { postMessage(++n > 15); n > 15 || setTimeout(go, 100) }; go()",
    "endless": "postMessage(1); for (;;);",
}


def test_a_page_is_read_only_when_its_workers_are_idle(render):
    def slow(hit):
        time.sleep(1.5)
        return "."

    def using(address, name):
        code = f"const worker = new Worker({address}); worker.postMessage(1)"
        show = f"if (event.data) {{ {adding(f'{name}.txt')} }}"
        return f"<body><script>{code}; worker.onmessage = event => {{ {show} }}</script>"

    site = {f"/{name}": using(f"'{name}.js'", name) for name in WORKERS}
    site["/blob"] = using("URL.createObjectURL(new Blob(['postMessage(1)']))", "blob")
    files = {f"/{name}.js": script(code) for name, code in WORKERS.items()}
    result = render(site | files | {"/": page(*site), "/late.js": script(""), "/slow": slow})
    assert result.problems == {f"{path}.txt": "not-found" for path in site}


def test_calls_through_a_port_to_a_worker_are_waited_for(render):
    code = f"""const {{port1, port2}} = new MessageChannel();
        new Worker("/w.js").postMessage(0, [port2]);
        const show = () => {{ {adding("a")} }};
        port1.onmessage = ({{data}}) => data < 15 ? port1.postMessage(data) : show();
        port1.postMessage(0)"""
    worker = """onmessage = ({ports: [port]}) =>
        port.onmessage = ({data}) => setTimeout(() => port.postMessage(data + 1), 100)"""
    routes = {"/": f"<body><script>{code}</script>", "/w.js": script(worker), "/a": "A"}
    assert render(routes).pages == ["/", "/a"]


def test_scripts_that_only_scripts_name_are_checked(render):
    code = """new Worker("/gone.js"); new Worker("/module.js", {type: "module"}); new Worker("/closed.js");
        import("/chunk.js"); import("/moved.js"); new Worker("/fetching.js");
        document.head.innerHTML = "<link rel=prefetch href=/login>" """
    routes = {
        "/": f"<body><script>{code}</script>",
        "/module.js": script("import '/part.js'"),
        **dict.fromkeys(["/closed.js", "/chunk.js"], redirect("/login", 302)),
        "/login": redirect("/login/"),
        "/login/": "Log in",
        "/moved.js": redirect("/new.js", 302),
        "/new.js": script(""),
        "/fetching.js": script("fetch('/optional.json')"),
    }
    assert render(routes).problems == {
        **dict.fromkeys(["/gone.js", "/part.js"], "not-found"),
        **dict.fromkeys(["/closed.js", "/chunk.js"], "page-for-file"),
    }


def test_no_page_sees_what_another_has_stored(render):
    code = f"""const check = seen => {{ if (seen) {{ {adding("/leak")} }} }};
        check(localStorage.length || sessionStorage.length || document.cookie != "consent=1" || name);
        const store = () => {{ localStorage.a = sessionStorage.a = name = 1; document.cookie = "consent=2" }};
        store(); onpagehide = store;
        indexedDB.databases().then(all => {{ check(all.length); indexedDB.open("a") }})"""
    site = {f"/{n}": f"<body><script>{code}</script>" for n in range(5)}
    result = render(site | {"/": page(*site)}, connections=1, script_cookies="consent=1")
    assert (len(result.pages), result.problems) == (6, {})


def test_a_script_and_a_style_sheet_are_fetched_once(render, serve):
    pages = {f"/{n}": "<link rel=stylesheet href=/a.css><script src=/a.js></script>" for n in range(6)}
    files = {
        "/a.js": script("import('/gone.js')"),
        "/a.css": Answer("p { background: url(b.png) }", type="text/css"),
    }
    site = serve({"/": page(*pages), **pages, **files})
    assert render(site).problems == {"/gone.js": "not-found", "/b.png": "not-found"}
    assert (site.asked.count("/a.js"), site.asked.count("/a.css")) == (1, 1)


def test_scripts_read_only_the_cookies_that_are_meant_for_them(render, serve):
    wall = f"<body><script>if (document.cookie == 'consent=1') {{ {adding('/tea')} }}</script>"
    site = serve({"/": Answer(wall, headers={"Set-Cookie": "own=1"}), "/tea": "Tea"})
    assert "script_cookies" in render(site).stderr
    assert render(site, script_cookies="consent=1", cookies="session=secret").pages == ["/", "/tea"]
    assert {"consent=1", "session=secret"} <= {*site.hits[-1].headers["Cookie"].split("; ")}


def test_an_allowed_site_can_be_read_with_headers(render, serve):
    other = serve({"/menu": Answer("", headers={"X-Next": "/tea"})})
    code = f"""fetch("{other / "menu"}", {{headers: {{"X-Key": "a"}}}})
        .then(answer => document.body.innerHTML = `<a href=${{answer.headers.get("X-Next")}}>Tea</a>`)"""
    result = render({"/": f"<body><script>{code}</script>", "/tea": "Tea"}, render_allow="menu")
    assert result.pages == ["/", "/tea"]
    assert [(hit.method, hit.headers["X-Key"]) for hit in other.hits] == [("GET", "a")]


@pytest.mark.parametrize(
    "load", ["<script src=https://cdn.example/a.js>", "<script>fetch('/q', {method: 'POST'})"]
)
def test_a_page_that_stays_blank_for_a_denied_request_makes_the_crawl_incomplete(render, load):
    assert not render({"/": f"Loading{load}</script>"}).report["complete"]
    assert render({"/": f"A page that has words without it{load}</script>"}).report["complete"]


def test_a_tag_that_scripts_add_counts_before_the_shells(render):
    tags = "<link rel=canonical href={0}><meta name=description content={0}>".format
    added = f"document.head.insertAdjacentHTML('beforeend', '{tags('/tea')}')"
    result = render({"/": page("tea"), "/tea": changing(tags("/"), added)}, also=["urls_csv"])
    row = next(row for row in csv.DictReader(result.text("urls_csv").splitlines()) if row["depth"] == "1")
    assert (row["canonical"], row["description"]) == ("/tea", "/tea")


def test_a_page_that_scripts_leave_at_once_stays_out_of_the_sitemap(render):
    site = {"/": page("old"), "/old": "Moved<script>location.replace('/new')</script>", "/new": "New"}
    listed = render(site, also=["sitemap"]).text("sitemap")
    assert ("<loc>/new<" in listed, "<loc>/old<" in listed) == (True, False)


def test_a_folders_scripts_make_pages_of_query_parameters(crawl_folder):
    need("chromium")
    code = "document.body.innerHTML = `<a href=${location.search.slice(4) || 'a'}.html>On</a>`"
    contents = {"index.html": page("p.html?id=a", "p.html?id=b"), "p.html": f"<body><script>{code}</script>"}
    result = crawl_folder(contents | {"a.html": "A"}, render=True)
    assert ("/a.html" in result.pages, result.problems) == (True, {"/b.html": "not-found"})
