"""A crawl only reads, and says when it has lost its login."""

import re
import shlex
from itertools import count

import pytest

from sitemapper.crawling.actions import ActionRules
from tests.support.programs import TREES, article
from tests.support.web import Answer, page, redirect

ACTIONS = [
    *(
        "/logout",
        "/accounts/logout/",
        "/users/sign_out",
        "/de/abmelden",
        "/logout.php",
        "/ucp.php?mode=logout",
    ),
    *(
        "/notes/5/delete",
        "/delete/5",
        "/post.php?id=4&action=trash",
        "/?delete=4",
        "/index.php?do=supprimer&id=2",
    ),
    *("/basket/add/7/", "/?add-to-cart=7", "/warenkorb/hinzufuegen/7", "/index.php?route=checkout/cart/add"),
    *("/x?id=4&_wpnonce=5f3a9c01be", "/course/view.php?sesskey=Ab3dEf9h", "/confirm?token=a1b2c3d4"),
]
LIKELY_ACTIONS = [
    "/comments/5/approve",
    "/admin/x?action=frobnicate",
    "/x?id=4&k=5f3a9c01be",
    "/topic/7/subscribe",
    *(
        "/deleteUser?id=3",
        "/remove-item?id=3",
        "/cgi-bin/cancel_order.py?id=3",
        "/index.php?r=post/delete&id=3",
    ),
    *("/files/delete/report.pdf", "/notes/5/delete.html", "/news/oak/edit", "/feed?key=5f3a9c01be77"),
    # A visitor's crawl takes these for pages.
    *("/trash-collection/2024", "/services/trash.aspx", "/abmeldung/hund", "/products/stain-remover/1234"),
]
PAGES = [
    *(
        "/sql-delete.html",
        "/commands/delete/",
        "/help/how-to-log-out",
        "/2024/05/delete-a-branch/",
        "/basket/",
    ),
    *(
        "/search?q=delete",
        "/list?pageToken=a1b2c3d4",
        "/icons/delete.png?v=2",
        "/?p=7",
        "/x?action=view&id=3",
        "/hoteles/playa-del-carmen/2",
        "/price?token=bitcoin",
    ),
]


@pytest.mark.parametrize("has_credentials", [False, True])
def test_a_url_may_say_that_it_does_something(has_credentials):
    rules = ActionRules(has_credentials)
    found = [path for path in ACTIONS + LIKELY_ACTIONS + PAGES if rules.acts(f"http://site.test{path}")]
    assert found == ACTIONS + LIKELY_ACTIONS * has_credentials


MARKED = """
<a href=/a data-method=delete>x</a> <a href=/b onclick="return confirm('Sure?')">x</a>
<a href=/c hx-post=/c>x</a> <a href=/d rel=nofollow>x</a> <a href=/e>Se déconnecter</a>
<a href=/note data-turbo-method=delete>x</a> <a href=/note>Read</a> <img src="/logout"> <a href=/out>x</a>
"""


@pytest.mark.parametrize(("options", "also"), [({}, ["/d", "/e"]), ({"cookies": "sid=1"}, [])])
def test_marked_links_are_skipped_and_more_so_with_credentials(serve, crawl, options, also):
    site = serve({"/": MARKED, "/out": redirect("/logout"), "/note": ".", "/d": ".", "/e": "."})
    result = crawl(site, **options)
    assert sorted(set(site.asked)) == ["/", *also, "/note", "/out"]
    assert (result.report["left_out"], result.report["complete"]) == ({"action": 6 - len(also)}, True)


def test_allow_actions_requests_them_anyway(serve, crawl):
    site = serve({"/": MARKED})
    crawl(site, allow_actions=["/a$", "logout"], cookies="sid=1")
    assert sorted(site.asked) == ["/", "/a", "/logout", "/note", "/out"]


LOGIN = page(title="Log in", head="<form method=post><input type=password></form>")


def members(refusal, lasts):
    """A public home page, and private pages that are there for so many requests."""
    requests = count()

    def private(hit):
        return article(hit.path) if next(requests) < lasts else refusal

    pages = {f"/club/{name}": private for name in TREES}
    return {"/": page(*pages, "/staff/", "/login"), "/staff/": Answer(status=403), "/login": LOGIN, **pages}


@pytest.mark.parametrize("refusal", [Answer(status=401), Answer(status=404), redirect("/login", 302), LOGIN])
def test_a_lost_login_is_said_and_makes_the_crawl_incomplete(crawl, refusal):
    result = crawl(members(refusal, lasts=5), cookies="sid=1", also=["sitemap"], status=3)
    assert "Incomplete: the login was lost during the crawl" in result.stderr
    assert not result.report["complete"]


def test_a_page_that_is_closed_to_members_too_is_no_lost_login(crawl):
    assert crawl(members(LOGIN, lasts=100), cookies="sid=1").report["complete"]


def test_a_login_is_lost_when_pages_no_longer_offer_to_log_out(crawl):
    requests = count()

    def answer(hit):
        return article(hit.path, *TREES) + "<a href=/bye>Log out</a>" * (next(requests) < 5)

    assert not crawl({f"/{name}": answer for name in ["", *TREES]}, cookies="sid=1").report["complete"]


ROWS = [f"<td>{name} of the wood<td><a href=/x/{n}>Vaihda</a>" for n, name in enumerate(TREES[:4])]
DOUBTFUL = {
    "icon": "<a href=/x/1><i class=fa-power></i></a>",
    "icon font": "<a href=/x/1><span class=material-icons>power</span></a>",
    "label": "<a href=/x/1 title=Delete>Oak</a>",
    "shared value": page(*(f"/x/{name}?sid=5f3a9c01be" for name in TREES[:3])),
    "beside every record": "<table><tr>" + "<tr>".join(ROWS) + "</table>",
}


@pytest.mark.parametrize("markup", DOUBTFUL)
def test_with_credentials_a_link_in_doubt_is_left_alone_until_its_pattern_admits_it(serve, crawl, markup):
    site = serve({"/": DOUBTFUL[markup] + page("/oak"), "/oak": "."})
    result = crawl(site, cookies="id=1")
    assert ({*site.asked}, "5f3a9c01be" in result.stderr) == ({"/", "/oak"}, False)
    patterns = [shlex.split(each)[0] for each in re.findall(r"-a allow_actions=(\S+) admits", result.stderr)]
    assert crawl(site, cookies="id=1", allow_actions=patterns).report["left_out"] == {}


@pytest.mark.parametrize("address", ["/notes/{}/x", "/x/{}", "/x?note={}"])
@pytest.mark.parametrize(
    "answer",
    [
        redirect("/?done", 302),
        "<meta http-equiv=refresh content='3;url=/'>",
        Answer("Bye", headers={"Set-Cookie": "id=; Max-Age=0"}),
    ],
)
def test_a_family_is_dropped_if_its_first_answer_looks_like_an_actions(serve, crawl, address, answer):
    links = [address.format(name) for name in TREES]
    site = serve({"/": page(*links, "/oak"), "/oak": ".", **dict.fromkeys(links, answer)})
    result = crawl(site, cookies="id=1")
    assert (len([path for path in site.asked if path in links]), "/oak" in result.pages) == (1, True)


def test_with_credentials_no_parameter_is_taken_off_and_no_first_request_is_repeated(serve, crawl):
    links = ["/migrate?dry_run=1", "/fails?n=1", *(f"/send?list={n}&preview=1" for n in range(3))]
    site = serve(
        {"/": page(*links), **{url: article(url) for url in links}, "/fails?n=1": Answer(status=500)}
    )
    crawl(site, cookies="id=1")
    assert sorted(path for path in site.asked if path != "/" and "987654321" not in path) == sorted(links)


def test_the_administration_is_entered_only_if_the_start_lies_there(serve, crawl):
    def private(body):
        return lambda hit: body if hit.headers["Cookie"] else redirect("/login", 302)

    frame, panel = (
        f"<nav>{page('/', '/club/')}</nav>",
        f"<nav class=panel>{page('/panel/', '/panel/mail')}</nav>",
    )
    routes = {
        "/": frame + page("/panel/"),
        "/club/": private(frame + page("minutes")),
        "/club/minutes": private(frame),
    }
    site = serve(routes | {"/panel/": private(panel), "/panel/mail": private(panel)})
    result = crawl(site, cookies="id=1")
    assert (result.pages, result.report["left_out"]) == (
        ["/", "/club/", "/club/minutes", "/panel/"],
        {"action": 1},
    )
    assert "/panel/mail" in crawl(site, site / "panel/", cookies="id=1").pages


def test_secrets_in_links_reach_no_output(serve, crawl, tmp_path):
    session, key = "A1B2C3D4E5F60718", "9f8e7d6c5b4a3f2e"
    home = page(f"/oak;jsessionid={session}", f"/elm?s={session}&n=1", f"/{session}/ash")
    home += f"<a href=/feed.xml?key={key}>Feed</a>"
    site = serve({"/": home, "/oak": "Oak", "/elm?n=1": "Elm", f"/{session}/ash": "Ash"})
    result = crawl(site, cookies=f"JSESSIONID={session}", db="site.db", also=["html"])
    assert (result.pages, result.problems) == (["/", "/elm?n=1", "/oak", "/sitemapper-secret-0/ash"], {})
    written = result.stderr.encode() + b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert (session.encode() in written, key.encode() in written) == (False, False)


def test_a_login_form_on_the_home_page_of_a_staging_site_is_no_lost_login(crawl):
    assert crawl(
        {"/": LOGIN + page("/oak", "/old"), "/oak": LOGIN, "/old": redirect("/oak", 302)}, auth="a:b"
    ).report["complete"]


def test_with_credentials_an_icon_may_lead_to_the_next_page_of_a_series(crawl):
    photos = {f"/photo/{n}": f"<p>Photo {n}<a href={n % 3 + 1}><i class=next></i></a>" for n in (1, 2, 3)}
    assert crawl({"/": page("/photo/1"), **photos}, cookies="sid=1").pages == ["/", *photos]


def test_a_page_that_redirects_to_its_section_does_not_drop_the_section(crawl):
    posts = {f"/blog/{name}": article(name) for name in TREES}
    routes = {"/": page("/blog/"), "/blog/": page("a", *posts), "/blog/a": redirect("/blog/", 302), **posts}
    assert crawl(routes, cookies="sid=1").pages == ["/", "/blog/", *posts]
