"""The rules that `redirects` writes, as real servers and Netlify's matcher obey them."""

import json
import subprocess
from contextlib import closing
from http.client import HTTPConnection

import pytest

from sitemapper.exporters.redirects import apache, netlify, nginx
from sitemapper.model.redirects import Move, without_chains
from tests.support import services
from tests.support.product import need, need_npm

MOVES = {
    "/old.html": "/a/",
    "/top": "/a/#top",
    "/own": "/a/?from=old#top",
    "/away": "https://example.org/x%20y",
    "/Mercury_(planet)": "/a/",
    "/c%2B%2B/caf%C3%A9%20x": "/caf%C3%A9/",
    "/caf%E9": "/a/",
    "/%22;%7D$uri%5C%0A%23": "/a/$uri%22",
    "/index.php": "/",
    "/index.php?id=7": "/seven/",
    "/index.php?id=7&lang=de": "/sieben/#top",
    "/index.php?id=9": None,
    "/w?title=Caf%C3%A9:a+b&raw": "/a/?x=1",
    "/many?" + "&".join(f"p{n}={n}" for n in range(12)): "/a/",
    "/a/index.html": "/a/",
    "/clean.html": "/clean",
    "/item.html?id=3": "/item/3",
    "/s.html": "/s.html?v=2",
    "/s.html?id=1": "/s.html?id=1&v=2",
    "/s.html?old=1": "/s.html?id=2&v=2",
    "/s.html?id=3": "https://example.org/s.html?id=3&v=3",
}
ANSWERS = {
    "/old.html": "/a/",
    "/%6Fld%2ehtml?utm_source=a%20b+c&x=%3F": "/a/?utm_source=a%20b+c&x=%3F",
    "/oldxhtml": 404,
    "/top": "/a/#top",
    "/top?x=1": "/a/?x=1#top",
    "/own": "/a/?from=old#top",
    "/own?x=%26": "/a/?from=old&x=%26#top",
    "/away?x=1": "https://example.org/x%20y?x=1",
    "/Mercury_%28planet%29": "/a/",
    "/c++/caf%c3%a9%20x": "/caf%C3%A9/",
    "/caf%e9": "/a/",
    "/%22%3B%7D%24uri%5C%0A%23": "/a/%24uri%22",
    "/index.php": "/",
    "/index.php?x=1": "/?x=1",
    "/index.php?id=7": "/seven/",
    "/index%2Ephp?a=%20+&%69d=%37&b=%3f": "/seven/?a=%20+&b=%3f",
    "/index.php?id=70": "/?id=70",
    "/index.php?xid=7": "/?xid=7",
    "/index.php?lang=de&id=7": "/sieben/#top",
    "/index.php?lang=de&x=1&id=7": "/sieben/?x=1#top",
    "/index.php?x=1&id=9": 404,
    "/index.php%20&id=7&%0D%0Ax:y": 404,
    "/w?raw=&y=2&title=Caf%c3%a9%3Aa%20b": "/a/?x=1&y=2",
    "/w?raw&title=Caf%C3%A9:a%2Bb": 404,
    "/many?x=1&" + "&".join(f"p{n}={n}" for n in reversed(range(12))): "/a/?x=1",
    "/a/index.html": "/a/",
    "/a/": 200,
    "/clean.html": "/clean",
    "/clean": 200,
    "/item.html?id=3": "/item/3",
    "/item/3": 200,
    "/s.html?x=1": "/s.html?v=2&x=1",
    "/s.html?v=2&x=1": 200,
    "/s.html?id=1": "/s.html?id=1&v=2",
    "/s.html?id=1&v=2": 200,
    "/s.html?old=1": "/s.html?id=2&v=2",
    "/s.html?id=2&v=2": 200,
    "/s.html?id=3&v=3": 200,
}
# The site's own rewrites lead back to paths that have rules.
NGINX_SITE = (
    "location = /clean { rewrite ^ /clean.html last; } location /item/ { try_files $uri /item.html?id=3; }"
)
APACHE_SITE = "RewriteRule ^/?clean$ /clean.html [L]\nRewriteRule ^/?item/3$ /item.html?id=3 [L]\n"
MATCH_WITH_NETLIFY = """
const [rules, urls] = JSON.parse(require("fs").readFileSync(0));
require("netlify-redirector").parsePlain(rules, {}).then((matcher) => {
  const request = { scheme: "https", host: "example.org", getHeader: () => "", getCookie: () => "" };
  const target = ([path, query = ""]) => matcher.match({ ...request, path, query })?.to ?? null;
  console.log(JSON.stringify(urls.map((url) => target(url.split("?")))));
});
"""


def written(module, pairs):
    skipped = []
    moves = without_chains(Move(*pair) for pair in pairs.items())
    return "".join(module.render(moves, lambda move, _: skipped.append(move.source))), skipped


def answer(origin, path):
    with closing(HTTPConnection(origin.removeprefix("http://"))) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return (
            response.getheader("Location").removeprefix(origin) if response.status == 301 else response.status
        )


@pytest.mark.parametrize("place", ["nginx", "virtual host", ".htaccess"])
def test_a_server_matches_every_spelling_and_passes_other_parameters_on(tmp_path, place):
    (tmp_path / "www/a").mkdir(parents=True)
    for name in ("a/index.html", "clean.html", "item.html", "s.html"):
        (tmp_path / "www" / name).write_text("New")
    rules, skipped = written(nginx if place == "nginx" else apache, MOVES)
    if place == "nginx":
        server = services.nginx(tmp_path, rules + NGINX_SITE)
    elif place == "virtual host":
        server = services.apache(tmp_path, f"<VirtualHost *>\n{rules}{APACHE_SITE}</VirtualHost>")
    else:
        (tmp_path / "www/.htaccess").write_text(rules + APACHE_SITE)
        server = services.apache(tmp_path, "")
    with server as origin:
        assert {path: answer(origin, path) for path in ANSWERS} == ANSWERS
    assert not skipped


@pytest.mark.parametrize("module", [nginx, apache])
def test_a_rule_that_would_stop_the_server_is_left_out(module):
    assert written(module, {"/a?" + "x" * 5000: "/b", "/c": "/b"})[1] == ["/a?" + "x" * 5000]


def test_another_spelling_of_its_target_gets_no_rule():
    assert without_chains([Move("/a%28?x=1&y=2", "/a(?y=2&x=1"), Move("/b//c", "/b/c")]) == []


@pytest.mark.slow
def test_netlify_matches_its_rules():
    moves = {
        "/wiki/Category:Cats": "/wiki/Topic:Cats",
        "/caf%C3%A9": "/b",
        "/s?q=caf%C3%A9": "/c",
        "/s?q=caf%C3%A9&in=a%3Ab": "/d",
        "/s?tag%5B%5D=1": "/e",
        "/M_(a%3Ab)": "/f",
    }
    answers = moves | {
        "/M_(a:b)": "/f",
        "/M_%28a:b%29": "/f",
        "/wiki/Category:Dogs": None,
        "/caf%c3%a9?x=1": "/b",
        "/s?x=1&q=caf%c3%a9": "/c",
        "/s?in=a:b&q=caf%C3%A9": "/d",
    }
    rules, skipped = written(netlify, moves)
    folder = need_npm("netlify-redirector")
    command = [need("node"), "-e", MATCH_WITH_NETLIFY]
    found = subprocess.check_output(command, input=json.dumps([rules, [*answers]]), cwd=folder, text=True)
    assert (dict(zip(answers, json.loads(found), strict=True)), skipped) == (answers, [])


@pytest.mark.parametrize(
    "source",
    [
        "/a/:b",
        "/a*",
        "/s?q=a+b",
        "/s?q=:x",
        "/s?q=%0A/x",
        "/s?q=%E9",
        "/s?q",
        "/s?a[]=1",
        "/s?a=1&a=2",
        "/t?id=1",
        "/t",
    ],
)
def test_what_netlify_cannot_match_or_would_loop_on_is_named(source):
    assert written(netlify, {source: "/t?id=1&v=2"}) == ("", [source])


def test_a_hosts_limit_is_named(tmp_path, sitemapper):
    (tmp_path / "moves.csv").write_text("".join(f"/old/{n},/new/{n}\n" for n in range(2001)))
    said = sitemapper("redirects", "moves.csv", "--format", "_redirects").stderr
    assert "Cloudflare Pages takes at most 2,000" in said
    assert "Netlify" not in said
