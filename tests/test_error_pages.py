"""Error pages that are sent as a success."""

import random
from secrets import token_hex

import pytest

from tests.support.programs import NOINDEX, TREES, article, program
from tests.support.web import Answer, page, redirect

REAL = {"/robots.txt": "", "/oak": article("oak"), "/blog/": article("blog"), "/blog/elm": article("elm")}
HOME = article("home", "oak", "blog/", "blog/elm", "gone", "blog/gone-2", head="<img src=gone.png>")
DEAD = ["/gone", "/blog/gone-2", "/gone.png"]


def sorry(hit):
    suggested = TREES[len(hit.path) % 12]
    return page(
        "/never", f"/{suggested}", title="Tut uns leid", head=f"<p>{hit.path} gibt es nicht. Anfrage {hit.at}"
    )


def test_a_link_to_the_error_page_is_broken_and_its_links_are_not_followed(serve, crawl):
    site = serve({"/": HOME, **REAL, "*": sorry})
    result = crawl(site)
    assert result.problems == dict.fromkeys(DEAD, "soft-404")
    assert result.pages == ["/", "/blog/", "/blog/elm", "/oak"]
    assert "/never" not in site.asked


def test_a_folder_may_have_an_error_page_of_its_own(crawl):
    result = crawl(
        {"/": HOME, **REAL, "*": lambda hit: sorry(hit) if hit.path.startswith("/blog/") else None}
    )
    assert result.problems == {"/gone": "not-found", "/gone.png": "not-found", "/blog/gone-2": "soft-404"}


@pytest.mark.parametrize(
    ("answer", "reason"),
    [(redirect("/sorry", 302), "soft-404"), (redirect("/", 302), "catch-all"), (HOME, "catch-all")],
)
def test_unknown_addresses_may_lead_to_an_error_page_or_home(crawl, answer, reason):
    result = crawl({"/": HOME, **REAL, "/sorry": sorry, "*": answer})
    assert result.problems == dict.fromkeys(DEAD, reason)
    assert result.pages == ["/", "/blog/", "/blog/elm", "/oak"]


def test_real_redirects_and_the_index_page_are_no_catch_all(crawl):
    routes = {"/": article("home", "old", "index.html"), "/old": redirect("/", 301), "/robots.txt": ""}
    assert crawl(routes | {"*": redirect("/", 302)}).problems == {}


def test_pages_that_differ_from_the_fallback_only_in_a_number_are_real(crawl):
    routes = {f"/{n}": page(n + 1, title=f"Chapter {n}") for n in range(2, 5)}
    result = crawl({"/robots.txt": "", "*": page(2, title="Chapter 1"), **routes})
    assert result.problems == {"/5": "catch-all"}


def test_an_unknown_value_of_an_argument_that_chooses_pages(crawl):
    def wiki(path, query):
        name = query.get("id", "start")
        if path == "/" and name in ("start", *TREES[:9]):
            return article(name, *(f"/?id={each}" for each in TREES))
        return page("/", title=name, head=f"<p>Nobody has written {name} yet.") if path == "/" else None

    result = crawl(program(wiki))
    assert result.problems == {f"/?id={name}": "soft-404" for name in TREES[9:]}
    assert len(result.pages) == 10


def test_a_wiki_marks_its_links_to_unwritten_pages(crawl):
    def wiki(path, query):
        if path == "/w":
            verb = "Changing" if query["title"] == "oak" else "Nobody has written"
            return page(title=query["title"], head=f"{NOINDEX}<p>{verb} {query['title']}")
        red = "".join(f"<a class=new href='/w?title={name}&open=1'>x</a>" for name in TREES)
        return article("home") + red if path == "/" else None

    result = crawl(program(wiki))
    assert result.problems == {f"/w?title={name}&open=1": "soft-404" for name in TREES if name != "oak"}


def test_made_up_addresses_obey_the_users_rules(serve, crawl):
    site = serve({"/": HOME, **REAL, "/robots.txt": "User-agent: *\nDisallow: /blog/"})
    crawl(site, deny="probe$")
    assert [hit.path for hit in site.hits if "probe" in hit.path] == []


def test_a_fresh_reference_and_a_teaser_do_not_hide_the_error_page(crawl):
    def noisy(hit):
        teaser = " ".join("".join(random.choices("abcdef", k=6)) for _ in range(8))
        return (
            f"<title>Sorry</title><p>Nothing is here.<p>Reference {token_hex(8)}<p>{teaser}<p>Try the search."
        )

    assert crawl({"/": HOME, **REAL, "*": noisy}).problems == dict.fromkeys(DEAD, "soft-404")


def test_a_redirect_to_a_real_page_is_followed_even_if_unknown_urls_go_there_too(crawl):
    manual = {f"/docs/{name}": article(name, *TREES[1:4]) for name in TREES[:4]}
    fallback = {"*": lambda hit: redirect("/docs/ash", 302) if hit.path.startswith("/docs/") else None}
    result = crawl({"/": article("home", "/docs/latest"), **manual, **fallback})
    assert (result.pages, result.problems) == (["/", *manual], {"/docs/latest": "catch-all"})


@pytest.mark.parametrize(("status", "lasts"), [(502, 1000), (404, 1000), (404, 12)])
def test_links_that_fail_while_the_site_is_down_are_unverified(crawl, status, lasts):
    failures = []

    def answer(hit):
        if (failures or hit.path[1:] in TREES) and len(failures) < lasts:
            failures.append(hit)
            return Answer(status=status)
        return page(*TREES) if hit.path[1:] in ("", *TREES) else None

    result = crawl({"*": answer})
    assert (result.problems, result.report["complete"]) == (
        {f"/{name}": "site-down" for name in TREES},
        False,
    )


def test_many_broken_links_on_a_working_site_stay_broken(crawl):
    assert set(crawl({"/": page(*TREES)}).problems.values()) == {"not-found"}


def test_a_failing_link_is_unverified_if_only_scripts_follow_it(crawl):
    remote = "<a href=/new data-remote=true>Add</a> <a href=/gone hx-get=/gone>More</a>"
    result = crawl({"/": remote + page("/oak"), "/oak": page("/gone"), "/new": Answer(status=406)})
    assert result.problems == {"/new": "for-scripts", "/gone": "not-found"}


@pytest.mark.parametrize("notice", [redirect("/later", 302), "<h1>Database error</h1>"])
def test_a_notice_that_takes_the_place_of_every_page_makes_the_crawl_incomplete(serve, crawl, notice):
    def answer(hit):
        if hit.path[1:] in TREES or any(each.path[1:] in TREES for each in site.hits):
            return "Back soon" if hit.path == "/later" else notice
        return page(*TREES, title="Home") if hit.path == "/" else None

    site = serve({"*": answer})
    result = crawl(site)
    assert (result.problems, result.report["complete"]) == (
        {f"/{name}": "site-down" for name in TREES},
        False,
    )


def test_deleted_records_may_redirect_to_an_error_page(crawl):
    def answer(path, query):
        if path == "/news":
            return article(query["id"]) if query.get("id") in TREES[:9] else redirect("/sorry", 302)
        return {"/": page(*(f"/news?id={name}" for name in TREES)), "/sorry": "No such news."}.get(path)

    result = crawl(program(answer))
    assert (result.problems, "/sorry" in result.pages) == (
        {f"/news?id={name}": "soft-404" for name in TREES[9:]},
        False,
    )


def test_records_that_differ_from_the_empty_template_in_a_number_are_real(crawl):
    def answer(path, query):
        if not query:
            return page(*(f"/?n={n}" for n in range(12))) if path == "/" else None
        number = int(query["n"])
        note = TREES[number] if number in (0, 5, 11) else ""
        reading = number * 71 + 100 if number < 12 else 0
        return f"<title>Meter</title><p>Reading of the meter<p>{reading}<p>{note}"

    assert crawl(program(answer)).problems == {}
