"""Which URLs with query parameters are fetched, and which of them are pages."""

import random
import time
from itertools import count
from secrets import token_hex
from urllib.parse import urlencode

import pytest

from sitemapper.model.parameters import names_of, without_names
from tests.support.long_crawls import FORMATS, results
from tests.support.programs import NOINDEX, TREES, article, lessons, mapped, program, prose
from tests.support.web import Answer, page, redirect

POSTS = sorted(f"/?artikel={n}" for n in range(12))
GOODS = sorted(f"/{name}" for name in TREES)


def blog(path, query):
    if path != "/" or int(query.get("artikel", 0)) > 11:
        return None
    if "artikel" not in query:
        return article("blog", *POSTS, "/?artikel=3&antwort=1#nowhere", "/?artikel=77")
    number = int(query["artikel"])
    return article(TREES[number], "/", *(f"/?artikel={number}&antwort={number * 10 + n}" for n in range(10)))


def shop(path, query):
    if path != "/":
        return article(path[1:], "/") if path[1:] in TREES else None
    number = int(query.pop("seite", 1))
    goods = [name for at, name in enumerate(TREES) if all(str(at % 4) != query.get(key) for key in "abc")]
    goods.sort(reverse="folge" in query)
    choices = [query | {key: value} for key in "abc" for value in range(4)] + [query | {"folge": "ab"}]
    # The pager never ends.
    choices.append(query | {"seite": number + 1})
    cards = "".join(
        f"<div><a href=/{name}>{name}</a>{prose(name)}</div>" for name in goods[number * 4 - 4 :][:4]
    )
    return page(*(f"/?{urlencode(sorted(each.items()))}" for each in choices), title="Shop", head=cards)


def test_an_argument_that_chooses_is_followed_and_an_idle_one_dropped(serve, crawl):
    site = serve(program(blog))
    result = crawl(site, also=["html"])
    assert result.pages == ["/", *POSTS]
    assert result.problems == {"/?artikel=77": "not-found", "/?artikel=3&antwort=1#nowhere": "missing-anchor"}
    assert lessons(result) == {"artikel": ("chooses-page", 0), "antwort": ("changes-nothing", 91)}
    said = "91 URLs like `/?artikel=…&antwort=…` were not fetched; the last 30 showed nothing new."
    assert (said in result.stderr, said.replace("`", "").replace("&", "&amp;") in result.raw("html")) == (
        True,
        True,
    )
    assert (result.report["complete"], len(site.asked) < 60) == (True, True)


@pytest.mark.slow
def test_later_pages_are_followed_until_they_run_dry_and_views_are_sampled(serve, crawl):
    site = serve(program(shop))
    result = crawl(site, also=["sitemap"])
    assert result.parents == dict.fromkeys(GOODS, "/")
    assert result.raw("sitemap").count("<loc>") == 13
    effects = {name: effect for name, (effect, _) in lessons(result).items()}
    assert effects == {"seite": "turns-pages", **dict.fromkeys(["a", "b", "c", "folge"], "gives-view")}
    assert result.report["complete"]
    assert len(site.asked) < 250


@pytest.mark.parametrize("address", ["/{}?sitzung={}", "/{};jsessionid={}"])
@pytest.mark.slow
def test_fresh_session_ids_are_dropped(serve, crawl, address):
    def answer(path, _):
        name = path[1:].partition(";")[0]
        links = (address.format(each, token_hex(16)) for each in TREES)
        return article(name or "home", *links) if name in ("", *TREES) else None

    site = serve(program(answer))
    assert crawl(site).pages == ["/", *GOODS]
    assert len(site.asked) < 150


def test_a_session_id_beside_the_argument_that_chooses(crawl):
    def answer(path, query):
        number, session = int(query.get("id", -1)), query.get("s") or token_hex(16)
        links = (f"/show?id={n}&s={session}" for n in range(12) if n // 3 - 1 == number)
        return (
            article(TREES[number] if query else "home", *links)
            if path in ("/", "/show") and number < 12
            else None
        )

    assert crawl(program(answer)).pages == sorted(["/", *(f"/show?id={n}" for n in range(12))])


@pytest.mark.parametrize("frame", ["", "".join(prose(f"frame{n}") for n in range(6))])
def test_pages_that_share_a_title_are_told_apart_by_their_text(crawl, frame):
    def answer(path, query):
        number = int(query.get("id", -1))
        name = TREES[number] if 0 <= number < 12 else "welcome"
        return (
            article(name, *(f"/?id={n}" for n in range(12)), title="Club", head=frame)
            if path == "/"
            else None
        )

    assert mapped(crawl(program(answer))) == sorted(["/", *(f"/?id={n}" for n in range(12))])


def test_a_view_that_brings_a_new_page_clears_its_argument(crawl):
    def answer(path, query):
        if path != "/":
            return article(path[1:]) if path[1:] in TREES else None
        shown = [TREES[int(query["regal"])]] if "regal" in query else []
        return article("store", *(f"/?regal={n}" for n in range(12)), *shown)

    assert mapped(crawl(program(answer))) == ["/", *GOODS]


def test_one_argument_may_choose_on_one_path_and_do_nothing_on_others(crawl):
    def answer(path, query):
        if path == "/":
            return page(
                "/item", *(f"{each}?id=1" for each in GOODS), *(f"/item?id={n}" for n in range(5)), *GOODS
            )
        if path == "/item":
            return article(f"item{'abcdef'[int(query.get('id', 5)) % 6]}")
        return article(path[1:]) if path in GOODS else None

    assert mapped(crawl(program(answer))) == sorted(
        ["/", "/item", *GOODS, *(f"/item?id={n}" for n in range(5))]
    )


def test_one_word_may_choose_pages_while_others_give_views(serve, crawl):
    names = [a + b for a in TREES for b in TREES[:5]]

    def answer(path, query):
        if path == "/":
            return page(*(f"/w?tun=zeigen&name={name}" for name in names))
        if path != "/w" or query.get("name") not in names:
            return None
        tools = (f"/w?tun={tool}&name={query['name']}" for tool in ("quelle", "verlauf", "drucken"))
        tool = query.get("tun")
        return article(query["name"], *tools) if tool == "zeigen" else article(f"{tool}", head=NOINDEX)

    site = serve(program(answer))
    assert len(crawl(site).nodes) == 61
    assert len(site.asked) < 250


def test_a_path_that_only_tracked_links_lead_to_is_found_and_checked(crawl):
    routes = {"/": page(*(f"{each}?utm=mail" for each in [*GOODS, "/gone"]))}
    result = crawl(routes | program(lambda path, _: article(path[1:]) if path in GOODS else None))
    assert result.pages == ["/", *GOODS]
    assert result.problems == {"/gone?utm=mail": "not-found"}


def test_a_link_is_asked_for_as_written_if_it_fails_without_an_idle_argument(crawl):
    def answer(path, query):
        if path == "/":
            return page(*(f"{each}?v=1" for each in GOODS), "/more")
        if path == "/more":
            return page("/later?x=1&y=2")
        if path == "/later":
            return article("later", "/needy?v=1")
        return article(path[1:]) if path in GOODS or (path == "/needy" and query) else None

    result = crawl(program(answer))
    assert "/needy?v=1" in result.pages
    assert result.problems == {}


def test_downloads_are_pages_and_other_formats_are_views(crawl):
    def answer(path, query):
        if query:
            return Answer(b"%PDF", type="application/pdf")
        if path == "/":
            return page(*GOODS, *(f"/?file={n}" for n in range(8)))
        return article(path[1:], "?format=pdf") if path in GOODS else None

    assert mapped(crawl(program(answer))) == ["/", *(f"/?file={n}" for n in range(8)), *GOODS]


def test_short_links_that_redirect_are_all_followed(crawl):
    routes = {f"/go?to={n}": redirect(url) for n, url in enumerate(GOODS)}
    assert crawl({"/": page(*routes), **routes, **{url: article(url) for url in GOODS}}).pages == [
        "/",
        *GOODS,
    ]


def test_the_user_overrules_what_is_learned(serve, crawl):
    site = serve(program(blog))
    result = crawl(site, drop_params="ant*")
    assert not [path for path in site.asked if "antwort" in path]
    assert lessons(result)["antwort"] == ("changes-nothing", 121)
    assert len(crawl(site, keep_params="antwort").pages) == 1 + 12 + 120 + 1
    assert "no effect" in crawl(site, keep_params="antwort", ignore_args=True, status=2).stderr


@pytest.mark.parametrize("answer", [blog, shop])
@pytest.mark.slow
def test_neither_the_order_of_answers_nor_the_outputs_change_the_crawl(serve, crawl, answer):
    chance = random.Random(3)
    site = serve(program(answer))
    in_order, asked = results(crawl(site, also=FORMATS, connections=1)), sorted(site.asked)
    site.routes = program(lambda *request: time.sleep(chance.random() / 30) or answer(*request))
    assert results(crawl(site, also=FORMATS)) == in_order
    site.hits.clear()
    crawl(site)
    assert sorted(site.asked) == asked


def test_at_the_page_limit_no_link_is_called_a_variant(crawl):
    assert set(crawl(program(blog), max_pages=3).report["left_out"]) == {"max-pages"}


@pytest.mark.parametrize(
    ("url", "names", "shorter"),
    [
        ("http://a/x;s=1?b=2&s=3", {"s", "b"}, "http://a/x?b=2"),
        ("http://a/?s=1;b=%20", {"s", "b"}, "http://a/?b=%20"),
        ("http://a/?f[0]=1&f%5B1%5D=2&s", {"f[N]", "s"}, "http://a/?f[0]=1&f%5B1%5D=2"),
    ],
)
def test_an_argument_is_taken_out_and_the_rest_stays_as_written(url, names, shorter):
    assert (names_of(url), without_names(url, ["s"])) == (names, shorter)


@pytest.mark.slow
def test_useless_requests_hardly_grow_with_the_site(serve, crawl):
    def useless_requests(size):
        names = [f"{TREES[n % 12]}-{n}" for n in range(size)]

        def answer(path, query):
            if path == "/":
                return page(*(f"/posts/{name}" for name in names))
            if (name := path.removeprefix("/posts/")) not in names:
                return None
            if query.get("do") == "log":
                return article(f"log of {name}", head=NOINDEX)
            return article(name, "?do=print", "?do=log", *(f"?reply={name}{n}" for n in range(6)))

        site = serve(program(answer))
        result = crawl(site)
        assert (len(result.nodes), result.report["complete"]) == (size + 1, True)
        return len(site.asked) - size

    assert useless_requests(400) <= 2 * useless_requests(40)


@pytest.mark.slow
def test_a_rare_word_that_chooses_pages_is_tried_after_the_run(crawl):
    def answer(path, query):
        if not query:
            shown = (f"/?do=show&n={n}" for n in range(6))
            return (
                article("home", *shown, *(f"/?do=mail&n={n}" for n in range(1000))) if path == "/" else None
            )
        return article(TREES[int(query["n"]) % 12] if query["do"] == "show" else "mail")

    assert {f"/?do=show&n={n}" for n in range(6)} <= crawl(program(answer)).nodes.keys()


def test_a_wrong_canonical_keeps_pages_out_of_the_sitemap_and_their_links_are_checked(crawl):
    def answer(path, query):
        if path == "/" and query:
            return article(f"item {query['id']}", f"/gone{query['id']}", head="<link rel=canonical href=/>")
        return page(*(f"/?id={n}" for n in range(50))) if path == "/" else None

    result = crawl(program(answer), also=["sitemap"])
    assert (len(result.problems), result.raw("sitemap").count("<loc>")) == (50, 1)


def test_a_clock_that_moves_during_the_crawl_makes_no_pages(crawl):
    requests = count()

    def answer(path, query):
        clock = f"<footer>It is 12:{next(requests) // 15:02}</footer>"
        return article("home", *(f"/?ref={n}" for n in range(25)), head=clock) if path == "/" else None

    assert mapped(crawl(program(answer))) == ["/"]


@pytest.mark.slow
def test_the_allowance_ends_a_crawl_of_countless_families_and_makes_it_incomplete(serve, crawl):
    links = [f"/?{a}{b}={n}" for a in TREES for b in TREES[:6] for n in range(35)]
    site = serve(
        program(lambda path, query: article("home", *links[: 0 if query else None]) if path == "/" else None)
    )
    result = crawl(site)
    assert (result.report["complete"], "untried" in result.report["left_out"]) == (False, True)
    assert len(site.asked) < 2000


def test_a_hidden_copy_takes_nothing_from_its_page(crawl):
    def answer(path, query):
        if path.startswith("/print/") and path[7:] in TREES:
            return article(path[7:], f"/?name={path[7:]}", head=NOINDEX)
        links = [f"/print/{name}" for name in TREES]
        return (article(query["name"]) if query else page(*links)) if path == "/" else None

    assert mapped(crawl(program(answer))) == ["/", *(f"/?name={name}" for name in TREES)]


def test_a_script_is_not_judged_by_another_with_the_same_parameter(crawl):
    links = [f"/report.php?id={n}" for n in range(200)] + ["/info.php?id=1", "/info.php?id=2"]
    routes = {url: article(url if "info" in url else "report") for url in links}
    assert {*links[-2:]} <= crawl({"/": page(*links), **routes}).nodes.keys()


@pytest.mark.parametrize("default", ["bare", "unknown"])
def test_the_record_that_a_script_shows_by_default_keeps_its_url_and_is_no_error_page(crawl, default):
    def answer(path, query):
        if path != "/car":
            return page("/car?id=0") if path == "/" else None
        number = int(query.get("id", 0 if default == "bare" else 1)) % 987654321
        return article(TREES[number], *[f"/car?id={n}" for n in range(12)] * (number == 0))

    result = crawl(program(answer))
    assert ({f"/car?id={n}" for n in range(12)} <= result.nodes.keys(), result.problems) == (True, {})


def test_urls_that_robots_txt_forbids_do_not_end_their_family(crawl):
    links = [f"/?name=x{n}" for n in range(300)] + [f"/?name={name}" for name in TREES[:3]]
    routes = {"/robots.txt": "User-agent: *\nDisallow: /?name=x", "/": page(*links)}
    result = crawl(routes | {url: article(url) for url in links[-3:]})
    assert (result.pages, result.report["left_out"]) == (["/", *links[-3:]], {"robots": 300})


@pytest.mark.parametrize("options", [{}, {"cookies": "sid=1"}])
def test_a_page_that_only_a_tracked_link_leads_to_is_not_skipped_with_the_tracked_copies(crawl, options):
    def answer(path, query):
        if path != "/":
            return article(f"item {query.get('n')}") if path == "/item" else None
        return page(*(f"/item?n={n}" for n in range(1, 90)), *(f"/item?n={n}&from=home" for n in range(90)))

    assert len(crawl(program(answer), **options).nodes) == 91


def test_topics_under_one_title_are_pages_though_their_text_stands_in_a_list(crawl):
    def answer(path, query):
        if path != "/":
            return article(path) if path.startswith("/by/") else None
        name = query.get("t", "all")
        posts = "".join(
            f"<div><a href=/by/{name}{n}>Author</a>{prose(name + 'x' * n)}</div>" for n in range(3)
        )
        topics = "" if query else "".join(f"<li><a href=?t={n}>{name}</a>" for n, name in enumerate(TREES))
        return f"<title>Forum</title><ul>{topics}</ul><section>{posts}</section>"

    assert {f"/?t={n}" for n in range(12)} <= crawl(program(answer)).nodes.keys()


@pytest.mark.slow
def test_attachments_and_pages_that_differ_in_a_background_are_in_the_map(crawl):
    files = {f"{url}?file={n}": Answer(b"%PDF", type="application/pdf") for url in GOODS for n in (1, 2)}
    views = {f"/?v={n}": f"<div style='background: url(/oak#{n})'></div>" for n in range(3)}
    routes = {url: article(url, "?file=1", "?file=2") for url in GOODS} | files | views
    assert mapped(crawl({"/": page(*GOODS, *views), **routes})) == sorted(["/", *routes])


def test_pagination_may_begin_with_a_parameter_and_a_slug_stays_in_its_url(crawl):
    items = [f"/item?id={n}&name={name}" for n, name in enumerate(TREES)]

    def answer(path, query):
        if path == "/list" and query.get("page") in ("1", "2", "3"):
            entries = "".join(
                f"<li><a href={url}>Item</a>" for url in items[int(query["page"]) * 4 - 4 :][:4]
            )
            return f"<title>List</title><ul>{entries}</ul>" + page("?page=2", "?page=3")
        if path == "/item":
            return article(TREES[int(query["id"])]) if int(query.get("id", 12)) < 12 else None
        return page("/list?page=1") if path == "/" else None

    assert mapped(crawl(program(answer))) == sorted(["/", "/list?page=1", *items])
