"""`diff` as a weekly watch."""

import json

from tests.support.texts import text_about
from tests.support.web import Answer, page, redirect

NAMES = ["hidden", "staged", "spammed", "failing", "moving/page"]


def article(name, *hrefs, head="", text=None):
    return page("/", *hrefs, title=name, head=head + text_about(text or name))


def test_one_database_tells_what_changed_since_the_crawl_before(serve, sitemapper):
    routes = {f"/{name}": article(name) for name in NAMES}
    routes |= {"/": page(*NAMES, "go"), "/go": redirect("/hidden"), "/moving/page": article("mover", "lost")}
    site = serve(routes)

    def crawl(*flags):
        sitemapper("map", site / "", "--db", "site.db", *flags)

    crawl()
    assert "one" in sitemapper("diff", "site.db", status=2).stderr
    routes |= {"/": page("post", *NAMES, "go"), "/post": article("post")}
    crawl()
    assert (
        "UTC.\n\nAdded:\n  /post\n\nNew warnings" in sitemapper("diff", "site.db", "--fail-on", "harm").stdout
    )
    sitemapper("diff", "site.db", "--fail-on", "change", status=1)

    routes |= {
        "/hidden": article("hidden", head="<meta name=robots content=noindex>"),
        "/staged": article("staged", head="<link rel=canonical href=https://staging.test/staged>"),
        "/spammed": article("spammed", "https://pills.test/", text="<b>pills"),
        "/failing": Answer(status=410),
        "/go": redirect("/post"),
        "/moving/page": redirect("/moved/page"),
        "/moved/page": article("mover", "lost"),
    }
    crawl("--max-depth", "9")
    done = sitemapper("diff", "site.db", "--fail-on", "harm", "--format", "json", status=1)
    changes = json.loads(done.stdout)
    assert "different options (--max-depth)" in done.stderr
    assert [url for url, _ in changes["unindexable"]] == ["/hidden", "/staged"]
    assert changes["canonicals"] == [["/staged", "", "https://staging.test/staged"]]
    assert (changes["rewritten"], changes["lost"]) == (["/spammed"], ["/failing"])
    assert ["pills.test", "/spammed"] in changes["hosts"]
    assert ["/failing", "200 ok", "410 not-found"] in changes["statuses"]
    assert ["/go", "/hidden", "/post"] in changes["redirects"]
    assert ("canonical-foreign", "/staged") in {(each["rule"], each["url"]) for each in changes["findings"]}
    # The mover's broken link moved with it.
    assert (changes["broken"], changes["mended"]) == (["/failing"], [])
    assert "## Largely rewritten\n\n- `/spammed`" in sitemapper("diff", "site.db", "--format", "md").stdout
    assert "<h3>Largely rewritten" in sitemapper("diff", "site.db", "--format", "html").stdout


def test_a_page_that_now_refuses_access_is_harm(serve, sitemapper):
    routes = {"/": page("a"), "/a": article("a")}
    site = serve(routes)
    sitemapper("map", site / "", "--db", "site.db")
    routes["/a"] = Answer(status=403)
    sitemapper("map", site / "", "--db", "site.db")
    done = sitemapper("diff", "site.db", "--fail-on", "harm", "--format", "json", status=1)
    assert json.loads(done.stdout)["unindexable"] == [["/a", "it answers 403"]]


def test_every_command_says_that_a_later_crawl_failed(serve, sitemapper):
    routes = {"/": article("home")}
    site = serve(routes)
    for _ in range(2):
        sitemapper("map", site / "", "--db", "site.db")
    routes.clear()
    sitemapper("map", site / "", "--db", "site.db", status=3)
    for command in ("audit", "export", "redirects"):
        assert "warning: the last crawl failed" in sitemapper(command, "site.db").stderr


def test_a_list_says_nothing_of_what_it_did_not_request(tmp_path, serve, sitemapper):
    site = serve({"/": article("home", "a", "b"), "/a": article("a", "gone"), "/b": article("b")})
    sitemapper("check", site / "", "--db", "site.db", "-O", "known.txt:baseline", status=1)
    (tmp_path / "list.txt").write_text("/\n/a\n")
    done = sitemapper("audit", site / "", "--urls", "list.txt", "--db", "site.db", "--baseline", "known.txt")
    assert "No longer needed" not in done.stdout
    assert "Only the listed URLs" in done.stdout
    done = sitemapper("diff", "site.db", "--fail-on", "harm", "--format", "json")
    assert [json.loads(done.stdout)[key] for key in ("lost", "removed", "mended")] == [[], [], []]
    assert "only one of the two crawls was of the whole site" in done.stderr
