"""A folder is answered for as its host would: redirect rules, index names, and a base URL's path."""

import itertools
import json
import subprocess

import pytest

from sitemapper.folders.redirect_rules import RedirectRules
from sitemapper.folders.rule_files import read_redirects
from tests.support.product import need, need_npm
from tests.support.web import page


def check(crawl_folder, rules, *hrefs, files=None, **arguments):
    contents = {"index.html": page(*hrefs), "new/index.html": "<p id=here>", "_redirects": rules}
    return crawl_folder(contents | (files or {}), **arguments)


@pytest.mark.parametrize(
    ("rules", "href"),
    [
        ("/old /new/", "/old"),
        ("/old /new/ 302", "/old/"),
        ("/old/ /new/ 301 # moved in spring", "/old?from=menu#here"),
        ("\ufeff# Rules\r\n\r\n  /old\t/new/\t308\r\n", "/old"),
        ("# Rules\r/old /new/\r", "/old"),
        ("/v1/* /:splat", "/v1/new/"),
        ("/v1/* /new/:splat", "/v1"),
        ("/:year/:month/:slug /:slug/", "/2020/05/new"),
        ("/store id=:id /:id/", "/store?id=new"),
        ("/a/:id type=aid /:id/", "/a/new?type=aid"),
        ("/settings /new/index.html 200", "/settings"),
        ("/docs/* /:splat 200", "/docs/new/#here"),
        ("/größe /new/", "/gr%C3%B6%C3%9Fe"),
        ("https://site.test/old /new/", "/old"),
        ("/a /b\n/b /new/", "/a"),
        ("/new /new/ 301", "/new/"),
        ("/x/:post-id /:post-id/", "/x/new"),
        ("/new/* 200! Role=admin", "/new/"),
        ("/* /new/ 404", "/new/"),
        ("/api/* https://api.elsewhere.test/:splat 200", "/api/users"),
        ("/api/* /.netlify/functions/:splat 200", "/api/users"),
        ("", "/_vercel/insights/script.js"),
    ],
)
def test_a_rule_makes_a_link_work(crawl_folder, rules, href):
    assert check(crawl_folder, rules, href).problems == {}


@pytest.mark.parametrize(
    ("rules", "href", "reason"),
    [
        ("/old /new/", "/Old", "not-found"),
        ("/old /new/", "/old/more", "not-found"),
        ("/old /new/", "/old#there", "missing-anchor"),
        ("/v1/* /:splat", "/v1/none", "not-found"),
        ("/:year/:slug /:slug/", "/2020/05/new", "not-found"),
        ("/store id=:id /:id/", "/store", "not-found"),
        ("/old /new/ 302 Country=de", "/old", "not-found"),
        ("https://other.test/old /new/", "/old", "not-found"),
        ("/old /new/ 410", "/old", "not-found"),
        ("/* /new/ 404", "/none", "not-found"),
        ("/* /index.html 200", "/none", "catch-all"),
        ("/old/* /new/ 404\n/old/a /new/", "/old/a", "not-found"),
    ],
)
def test_a_rule_does_not_hide_a_bad_link(crawl_folder, rules, href, reason):
    assert check(crawl_folder, rules, href).problems == {href: reason}


@pytest.mark.parametrize(("status", "problems"), [("301", {"/a.html#here": "missing-anchor"}), ("301!", {})])
def test_a_file_wins_over_a_rule_unless_that_is_forced(crawl_folder, status, problems):
    result = check(crawl_folder, f"/a.html /new/ {status}", "/a.html#here", files={"a.html": "A"})
    assert result.problems == problems


def test_a_rule_that_leads_nowhere_is_reported_with_its_line(files, sitemapper):
    rules = "/a /\n/b /none/\n/c/* /lost/:splat\n/d /e\n/e /d\n/alone\n/f/* /:splat\n/g /#no"
    files({"index.html": "Home", "_redirects": rules})
    printed = sitemapper("check", "site", status=1).stdout
    assert '/none/  404 not found\n    in site/_redirects:2 "/b"' in printed
    assert '/lost/  404 not found\n    in site/_redirects:3 "/c/*"' in printed
    assert '/e  redirect loop\n    in site/_redirects:4 "/d"' in printed
    assert 'rule "/alone"  invalid URL\n    in site/_redirects:6' in printed
    assert '/#no  missing anchor\n    in site/_redirects:8 "/g"' in printed
    assert printed.count("in site/") == 6


def test_rules_name_paths_from_the_root_of_the_host(files, crawl):
    rules = "/docs/old /docs/new\n/docs/b /new"
    root = files({"index.html": page("old"), "new.html": "New", "_redirects": rules})
    result = crawl("https://site.test", start=root, base_url="https://site.test/docs/")
    assert result.problems == {"/new": "missing-prefix"}


def test_other_index_names_come_before_index_html(files, sitemapper):
    files(
        {
            "default.htm": page("a/", "b/", "c/"),
            "a/home.php": "<p>" + page("none"),
            "b/index.html": "B",
            "c/x.txt": "",
        }
    )
    printed = sitemapper("check", "site", "--index-files", "default.htm,home.php", status=1).stdout
    assert "/c/  404 not found\n    in site/default.htm:" in printed
    assert "/a/none  404 not found\n    in site/a/home.php:" in printed
    assert printed.count("404 not") == 2


def test_an_index_name_is_no_path(files, sitemapper):
    files({"index.html": "Home"})
    assert "not the plain name" in sitemapper("check", "site", "--index-files", "../x", status=2).stderr


OUTSIDE = {
    "index.html": page("/a", "/guide", "/blog/", "/", "/?x", "/docs", "https://other.test/a")
    + "<img src=/i.png>",
    "a.html": "A",
    "guide/index.html": "Guide",
    "i.png": "",
}
JUDGED = {"/a": "missing-prefix", "/guide": "missing-prefix", "/i.png": "missing-prefix"}


def test_a_link_that_leaves_the_base_path_is_broken_if_the_prefix_would_mend_it(files, crawl, sitemapper):
    result = crawl("https://site.test", start=files(OUTSIDE), base_url="https://site.test/docs/")
    assert result.problems == JUDGED | {"/blog/": "outside-base"}
    printed = sitemapper("check", "site", "--base-url", "https://site.test/docs/", status=1).stdout
    assert "did you mean https://site.test/docs/a?" in printed


def test_check_external_settles_the_rest_and_asks_for_nothing_that_the_prefix_mends(files, serve, crawl):
    host = serve({"/blog/": "<p id=new>", "/a": "Another page"})
    root = files({"index.html": page("/a#x", "/blog/#new", "/shop/"), "a.html": "A"})
    result = crawl(host, start=root, base_url=host / "docs/", check_external=True)
    assert result.problems == {"/a": "missing-prefix", "/shop/": "not-found"}
    assert {hit.path for hit in host.hits} == {"/blog/", "/shop/"}


def test_a_preview_is_asked_for_the_mended_link(serve, crawl):
    preview = serve({"/": page("/unlinked", "/blog/", "/"), "/unlinked": "A"})
    result = crawl("https://site.test", start=preview / "", base_url="https://site.test/docs/")
    assert result.problems == {"/unlinked": "missing-prefix", "/blog/": "outside-base"}
    assert result.pages == ["/docs/"]


MATCH_EACH_RULE = """
const [rules, urls] = JSON.parse(require("fs").readFileSync(0));
const request = { scheme: "https", host: "a.test", getHeader: () => "", getCookie: () => "" };
(async () => {
  const targets = [];
  for (const rule of rules) {
    const matcher = await require("netlify-redirector").parsePlain(rule, {});
    const target = ([path, query = ""]) => matcher.match({ ...request, path, query })?.to ?? null;
    targets.push(urls.map((url) => target(url.split("?"))));
  }
  console.log(JSON.stringify(targets));
})();
"""


def test_rules_match_as_in_netlifys_own_engine(tmp_path):
    sources = "/ /a /a/ /a/b /* /a/* /a* /*.html /:x /a/:x /:x/:y /:x/* /a/:x-y /a-:x /:x.html /*/b a"
    targets = "/to", "/to/:splat", "/:x/:y/", "/:x-y/:x", "to", "id=:x /:x", "/to 302 junk", "200!", "404"
    rules = [" ".join(pair) for pair in itertools.product(sources.split(), targets)]
    urls = ["/", "/A", "/ab", "/a.html", "/a-b", "/a?id=1", "/a?x=1"]
    urls += ["/a", "/a/", "/a/b", "/a/b/", "/a/b/c", "/b", "/c/b", "/c/d/b"]
    command, folder = [need("node"), "-e", MATCH_EACH_RULE], need_npm("netlify-redirector")
    answers = json.loads(
        subprocess.check_output(command, input=json.dumps([rules, urls]).encode(), cwd=folder)
    )
    wrong = []
    for rule, expected in zip(rules, answers, strict=True):
        (tmp_path / "_redirects").write_text(rule)
        ours = RedirectRules(read_redirects(tmp_path / "_redirects").rules, "https://a.test")
        for url, target in zip(urls, expected, strict=True):
            found = next((each for _, each in ours.matching(*url.partition("?")[::2])), None)
            wrong += [(rule, url, found, target)] if found != target else []
    assert not wrong, wrong


NETLIFY = """[build]
publish = "{}"
[[redirects]]
from = "/old/*"
to = "/new/:splat"
[[redirects]]
from = "/lost"
to = "/none"
"""
VERCEL = """{{"outputDirectory": "{}", "headers": [{{"source": "/(.*)"}}],
"redirects": [
  {{"source": "/old/:rest*", "destination": "/new/:rest*"}},
  {{"source": "/old/(.*)", "destination": "/new/$1"}},
  {{"source": "/for/some", "destination": "/new/", "has": [{{"type": "cookie", "key": "a"}}]}},
  {{"source": "/lost", "destination": "/none"}}]}}
"""


@pytest.mark.parametrize(("name", "text"), [("netlify.toml", NETLIFY), ("vercel.json", VERCEL)])
def test_a_hosts_config_file_beside_the_build_is_read(tmp_path, files, sitemapper, name, text):
    files({"index.html": page("/old/", "/old/a.html", "/for/some"), "new/index.html": "", "new/a.html": ""})
    (tmp_path / name).write_text(text.format("site"), "utf-8-sig", newline="\r\n")
    printed = sitemapper("check", "site", status=1).stdout
    assert (printed.count("404 not"), f'/none  404 not found\n    in {name}:6 "/lost"' in printed) == (
        2,
        True,
    )
    (tmp_path / name).write_text(text.format("other"))
    done = sitemapper("check", "site", status=1)
    assert done.stdout.count("404 not") == 3
    assert f"the rules in {name} were not used, as it publishes other" in done.stderr
    (tmp_path / name).write_text("{[")
    assert f"cannot read the redirects in {tmp_path / name}" in sitemapper("check", "site", status=3).stderr


@pytest.fixture
def problems(tmp_path, files, sitemapper):
    """Check a build beside some files of its project. Return the reason for each bad URL, and stderr."""

    def go(build, project=None):
        files(build)
        for name, text in (project or {}).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text))
        done = sitemapper("check", "site", "--base-url", "https://a.test", "-O", "-:report", status=1)
        found = json.loads(done.stdout)["problems"]
        return {each["url"].removeprefix("https://a.test"): each["reason"] for each in found}, done.stderr

    return go


def test_a_wildcard_that_sends_every_name_to_one_page_proves_nothing(problems):
    rules = """
        /en/* /404.html 200
        /app/* /app/index.html 200!
        /shop/:id /a.html?id=:id 200
        /retired/* /a.html
        /live/* /a.html
        /find/:word /a.html?q=:word
        /moved/* /:splat
        /:lang/about /a.html
        /api/* /.netlify/functions/api 200
        /circle/* /circle/start
        /* / 302
        """
    doubted = ["/en/gone", "/app/route", "/app/gone.js", "/shop/1", "/live/x/", "/gone?x=1", "/gone.png"]
    working = ["/app/", "/retired/", "/retired/x/", "/find/x", "/moved/a.html", "/de/about", "/api/x"]
    build = {"index.html": page(*doubted, *working), "a.html": "", "404.html": "", "app/index.html": ""}
    found, _ = problems(build | {"_redirects": rules, "live/index.html": ""})
    assert found == dict.fromkeys(doubted, "catch-all") | {"/circle/start": "redirect-loop"}


def test_a_page_is_read_if_a_rule_leads_back_to_it(problems):
    rules = """
        /staff/* 200! Role=admin
        /staff/* /login.html 302!
        /board/* 200! Role=admin
        /board/* /login.html 401!
        /p.html /p 301!
        /circle /circle/ 301!
        """
    build = {f"{name}/index.html": page(f"/{name}-gone") for name in ("staff", "board", "circle")}
    build |= {"index.html": page("/staff/", "/board", "/p", "/p.html", "/circle/"), "login.html": ""}
    found, _ = problems(build | {"p.html": page("/p-gone"), "_redirects": rules})
    gone = dict.fromkeys(["/staff-gone", "/board-gone", "/p-gone"], "not-found")
    assert found == gone | {"/circle/": "redirect-loop"}


def test_paths_in_netlify_toml_need_no_first_slash(problems):
    config = 'redirects = [{from = "a/b", to = "new.html"}, {from = "/c/d", to = "gone.html"}]'
    found, _ = problems({"index.html": page("/a/b"), "new.html": ""}, {"netlify.toml": config})
    assert found == {"/gone.html": "not-found"}


def rules_of(pairs):
    return [{"source": source, "destination": target} for source, target in pairs.items()]


def test_vercels_patterns_functions_and_settings(problems):
    redirects = {"/docs/(.*)": "/docs", "/old{/}?": "/a", "/v{-:n}?/:page": "/:page", "/x/y": "gone"}
    config = {
        "cleanUrls": True,
        "trailingSlash": False,
        "routes": [{"src": "/r", "dest": "/a"}],
        "redirects": rules_of(redirects | {"/a/*": "/", "/half": "/\ud800"}),
        "rewrites": rules_of({"/hello": "/api/hello"}),
    }
    links = page("/docs", "/docs/", "/old", "/old.html", "/v-1/a", "/v/a", "/a/", "/hello", "/api/hello")
    build = {"index.html": links, "a.html": "", "docs/index.html": page("/docs-gone")}
    found, said = problems(build, {"vercel.json": config, "api/hello.js": ""})
    assert found == {
        "/docs-gone": "not-found",
        "/x/gone": "not-found",
        'malformed rule "/a/* /"': "invalid-url",
        'malformed rule "/half /\ufffd"': "invalid-url",
    }
    assert "warning: vercel.json: routes is not read" in said


def test_vercels_rules_that_cannot_work_are_told(problems):
    has = [{"type": "query", "key": "id", "value": "(?<id>.*)"}]
    redirects = [
        {"source": "/s", "has": has, "destination": "/docs/:id"},
        {"from": "/b"},
        {"source": "/c", "destination": "/a", "permanent": True, "statusCode": 301},
        *rules_of({"/a": "/a.html", "/d": "/a.html"}),
    ]
    config = {"cleanUrls": True, "redirects": redirects, "rewrites": rules_of({"/e": "/a.html", "/f": "/a"})}
    found, said = problems({"index.html": "", "a.html": "", "docs/b.html": ""}, {"vercel.json": config})
    assert {*found} == {'malformed rule "{"from": "/b"}"', 'malformed rule "/c /a"'}
    assert said.count("must not end in .html") == 2


def test_a_redirect_to_the_error_page_is_broken(problems):
    rules = "/blog/* /404.html\n/old /404\n/help /status/404.html"
    links = page("/blog/a", "/old", "/help", "/404.html")
    found, _ = problems({"index.html": links, "404.html": "", "status/404.html": "", "_redirects": rules})
    assert found == {"/blog/a": "not-found", "/old": "not-found"}


@pytest.mark.parametrize("has_slash", [True, False])
def test_vercel_drops_a_slash_after_a_files_name(problems, has_slash):
    build = {
        "index.html": page("/a.html/", "/b.pdf/", "/c.pdf/", "/d/"),
        "a.html": "",
        "b.pdf": "",
        "d/e.pdf": "",
    }
    found, _ = problems(build, {"vercel.json": {"trailingSlash": has_slash, "cleanUrls": False}})
    assert found == {"/c.pdf/": "not-found", "/d/": "not-found"}


@pytest.mark.parametrize(("config", "missing"), [({"cleanUrls": False}, {"/a", "/api/x"}), ({}, {"/api/x"})])
def test_vercel_needs_a_setting_for_clean_urls_and_a_file_for_functions(problems, config, missing):
    found, said = problems({"index.html": page("/a", "/api/x"), "a.html": ""}, {"vercel.json": config})
    assert found == dict.fromkeys(missing, "not-found")
    assert ("does not set cleanUrls" in said) == (not config)
