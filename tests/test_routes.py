"""With `render`, routes after `#/` and `#!` are pages."""

import json

import pytest

from tests.support.product import need
from tests.support.web import Answer, page, redirect

pytestmark = pytest.mark.slow


def application(routes, otherwise="document.body.innerHTML = '<h1>No such page here</h1>'", head=""):
    """A shell that shows the HTML of each route, and then its name."""
    return f"""<!doctype html>{head}<body><script>
    const draw = () => {{
      const route = location.hash.split("?")[0], html = {json.dumps(routes)}[route];
      if (html === undefined) {{ {otherwise} }} else {{
        document.title = `At ${{route}}`;
        document.body.innerHTML = `${{html}}<p>About ${{route.slice(2)}}</p>` }}
    }};
    addEventListener("hashchange", draw); draw()</script>"""


@pytest.mark.parametrize("mark", ["#/", "#!", "#!/"])
def test_routes_are_mapped_and_checked_and_stay_out_of_the_sitemap(render, serve, mark):
    routes = {
        "": page(f"{mark}use", f"{mark}gone", mark),
        f"{mark}use": page(f"{mark}use/more", f"{mark}logout"),
    }
    site = serve({"/": application(routes | {f"{mark}use/more": ""}, head="<link rel=canonical href=/>")})
    result = render(site, also=["sitemap"], db="site.db")
    assert result.pages == ["/", f"/{mark}use", f"/{mark}use/more"]
    assert result.problems == {f"/{mark}gone": "soft-404"}
    assert result.report["left_out"] == {"action": 1}
    assert result.raw("sitemap").count("<loc>") == 1
    assert "Not in sitemap.xml: 2 pages" in result.stderr
    assert {*site.asked} <= {"/", "/sitemap.xml"}


def test_anchors_in_routes_are_checked(render, sitemapper):
    def heading(route, name):
        return f'<h2 id={name}><a href="{route}?id={name}">{name}</a></h2>'

    home = heading("#/", "start") + page("#/use?id=install", "#/use?id=gone", "#/use#instal", "#/?id=start")
    result = render(
        {"/": application({"": home, "#/use": heading("#/use", "install") + page("#install")})}, db="s.db"
    )
    assert result.pages == ["/", "/#/use"]
    assert result.problems == {"/#/use#gone": "missing-anchor", "/#/use#instal": "missing-anchor"}
    asked = sitemapper("query", "s.db", "SELECT DISTINCT fragment FROM links ORDER BY 1", "--format", "csv")
    assert asked.stdout.replace('"', "").split()[1:] == ["gone", "instal", "install", "start"]


def test_an_address_that_scripts_replace_is_no_page_of_its_own(render):
    routes = {"#/home": page("#/home", "#/old", "#/gone"), "#/new": ""}
    moving = "location.replace(route == '#/old' ? '#/new' : '#/home')"
    result = render({"/": application(routes, moving)})
    assert result.pages == ["/", "/#/new"]
    assert result.problems == {"/#/gone": "catch-all"}


def test_a_route_that_shows_nothing_is_unverified(render):
    result = render({"/": application({"": page("#/use", "#/gone"), "#/use": ""}, otherwise="")})
    assert (result.pages, result.problems) == (["/", "/#/use"], {"/#/gone": "catch-all"})


def test_a_fragment_that_only_looks_like_a_route_is_no_page(render):
    site = {"/": page("#!close", "/plain#/a", "/old#/a") + "<script></script>", "/plain": "Plain"}
    site |= {"/old": redirect("/app/"), "/app/": application({"#/a": ""})}
    result = render(site | {"/robots.txt": Answer("User-agent: *\nDisallow: /*a$", type="text/plain")})
    assert (result.pages, result.problems) == (["/", "/app/#/a", "/plain"], {})


def test_a_local_folder_has_routes_too(crawl_folder):
    need("chromium")
    result = crawl_folder(
        {"index.html": application({"": page("#/use", "#/gone"), "#/use": ""})}, render=True
    )
    assert (result.pages, result.problems) == (["/", "/#/use"], {"/#/gone": "soft-404"})


def test_a_lost_route_is_a_change_and_gets_no_redirect_rule(render, serve, sitemapper):
    site = serve({"/": application({"": page("#/use", "#/faq"), "#/use": "", "#/faq": ""})})
    render(site, db="old.db")
    site.routes["/"] = application({"": page("#/use"), "#/use": ""})
    render(site, db="new.db")
    assert "/#/faq" in sitemapper("diff", "old.db", "new.db").stdout
    table = sitemapper("redirects", "old.db", "new.db").stdout
    assert "a script must redirect it" in table
    assert "/#/use" not in table


def test_a_route_that_shows_only_a_form_is_a_page(render):
    shown = "route == '#/join' ? '<input><input>' : ''"
    site = {"/": application({"": page("#/join", "#/gone")}, f"document.body.innerHTML = {shown}")}
    result = render(site)
    assert (result.pages, result.problems) == (["/", "/#/join"], {"/#/gone": "catch-all"})
