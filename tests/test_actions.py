"""A crawl only reads, and says when it has lost its login."""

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


@pytest.mark.parametrize("refusal", [Answer(status=401), redirect("/login", 302), LOGIN])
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
