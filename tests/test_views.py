"""Views that live in the path, and second spellings of a URL."""

import pytest

from sitemapper.exporters import llms
from tests.support.reading import paths, site_of
from tests.support.texts import text_about
from tests.support.web import Answer, page

NAMES = ["Design", "Budget", "Roadmap", "Hiring", "Travel"]


def text(subject, sentences=5):
    return text_about(subject, words=9 * sentences)


def site(extras, **options):
    """A page for each name, which links to those that *extras* makes for it."""
    pages = {"/": page(*(f"/{name}" for name in NAMES), title="Wiki")}
    for name in NAMES:
        more = extras(name)
        pages |= {f"/{name}": f"<title>{name} - Wiki</title>{text(name)}" + icons(*more), **more}
    return site_of(pages, **options)


def icons(*hrefs):
    return "".join(f"<a href={href}>·</a>" for href in hrefs)


def titled(name, body, *hrefs):
    return f"<title>{name} - Wiki</title>{body}{icons(f'/{name}', *hrefs)}"


def mapped(found):
    return {*paths(node.url for node, _ in found.tree.walk())}


def wiki_tabs(name):
    old = {f"/{name}/revision/{at}": titled(name, text(name, at + 3)) for at in (1, 2)}
    old[f"/{name}/revision/0"] = titled(name, "A first draft, of which nothing at all is left by now.")
    changes = "".join(f"<li>{text(url, 1)}{icons(url)}" for url in old)
    return old | {
        f"/{name}/verlauf": titled(name, f"<ul>{changes}</ul>"),
        f"/{name}/source": titled(name, f"<pre>{text(name).replace(' ', ' **')}</pre>"),
        f"/blame/{name}": titled(name, text(name).replace("<p>", "<p>ann 2024 ")),
    }


PAGES = {"/", *(f"/{name}" for name in NAMES)}


def test_a_pages_source_versions_and_history_are_left_out():
    found = site(wiki_tabs)
    assert mapped(found) == PAGES
    assert len(found.pages) == len(PAGES) + 6 * len(NAMES)


def test_map_all_shows_each_view_under_its_page():
    design = next(node for node in site(wiki_tabs, map_all=True).tree.children if node.url.endswith("Design"))
    assert {*paths(node.url for node in design.children)} == wiki_tabs("Design").keys()


def test_a_history_is_known_by_its_name_if_it_links_to_no_version():
    def history(name):
        rows = "".join(f"<li>2024-03-0{day} 10:15 {text(f'{name}{day}', 1)}" for day in (1, 2))
        own = (
            "<li>1990-04-01 The first office opens in Leeds<li>2004-10-12 A move to larger rooms in York"
            if name == "Travel"
            else f"<ul>{rows}</ul>"
        )
        return {f"/{name}/history": titled(name, own)}

    assert mapped(site(history)) == PAGES | {"/Travel/history"}


@pytest.mark.parametrize(
    "body",
    [
        lambda name: text(f"reviews of {name}"),
        lambda name: text(name) + text(f"a review of {name}", 1),
        lambda name: text(name) + f"<img src=/photos/{name}.jpg>",
        lambda name: f"<table><tr><td>Weight<td>{ord(name[0])} kg</table>",
        lambda name: "There are no reviews yet.",
    ],
)
def test_a_tab_with_anything_of_its_own_or_in_doubt_is_a_page(body):
    found = site(lambda name: {f"/{name}/more": titled(name, body(name))})
    assert mapped(found) >= {f"/{name}/more" for name in NAMES}


def test_one_page_with_its_own_text_stays_among_copies():
    found = site(lambda name: {f"/{name}/print": titled(name, text("more" if name == "Budget" else name))})
    assert mapped(found) == PAGES | {"/Budget/print"}


def test_a_tab_that_other_pages_link_to_is_a_page_though_its_owner_shows_it_all():
    def project(name):
        return {
            f"/{name}/log": titled(name, text(name)),
            f"/{name}/a": titled("A", text(f"a {name}"), f"/{name}/log"),
        }

    assert mapped(site(project)) >= {f"/{name}/log" for name in NAMES}


def test_a_first_page_with_its_number_is_a_view_whoever_links_to_it():
    def topic(name):
        first = f"/{name}?page=1"
        return {first: titled(name, text(name)), f"/{name}/a": titled("A", text(f"a {name}"), first)}

    assert not [url for url in mapped(site(topic, ignore_args=False)) if "?" in url]


def test_an_untranslated_language_is_no_view():
    pages = {"/": page(*NAMES)}
    for name in NAMES:
        for folder, other in ("", "/de"), ("/de", ""):
            links = icons(f"{other}/{name}", *(f"{folder}/{each}" for each in NAMES))
            pages[f"{folder}/{name}"] = f"<title>{name}</title>{text(name)}{links}"
    assert mapped(site_of(pages)) == pages.keys()


def test_a_list_of_one_item_does_not_make_that_item_a_view():
    found = site(lambda name: {f"/{name}/1": f"<title>First post</title>{text(name)}"})
    assert mapped(found) == PAGES | {f"/{name}/1" for name in NAMES}


def test_views_are_checked_and_change_no_other_output(crawl):
    routes = {"/": page(*NAMES)}
    for name in NAMES:
        routes[f"/{name}"] = titled(name, text(name), f"/{name}/print")
        routes[f"/{name}/print"] = titled(name, text(name), "/gone")
    result = crawl(routes, also=["sitemap"])
    assert result.nodes.keys() == PAGES
    assert result.problems == {"/gone": "not-found"}
    assert "Not in the map: 5 views" in result.stderr
    assert result.raw("sitemap").count("<loc>") == 11


@pytest.mark.parametrize(
    ("short", "long", "title", "is_one"),
    [
        ("/topic/4", "/topic/4-its-title", "Its title", True),
        ("/t/4", "/t/uber-uns/4", "Über uns | Forum", True),
        ("/q/4/", "/q/4/top-10-tips", "Top 10 tips", True),
        ("/topic/4", "/topic/4-privet", "Привет", True),
        ("/rooms/12", "/rooms/12-a", "Rooms – Acme", False),
        ("/issues/2023", "/issues/2023-herbst", "Ausgaben für alle", False),
        ("/product/4", "/product/4/reviews", "Red hat", False),
        ("/report/2024", "/report/2024-de", "Annual report", False),
        ("/topic/4", "/topic/41-its-title", "Its title", False),
    ],
)
def test_a_second_spelling_is_the_same_entry(short, long, title, is_one):
    pages = {"/": page(short, long), short: page(title=title), long: page(title=title)}
    assert mapped(site_of(pages)) == pages.keys() - ({short} if is_one else set())


def test_the_pagination_of_a_second_spelling_is_too():
    def topic(number):
        pager = icons("/topic/4", "/topic/4?page=2")
        return f"<title>Its title</title>{text(number)}{pager}"

    pages = {"/topic/4-its-title": topic(1), "/topic/4": topic(1), "/topic/4?page=2": topic(2)}
    assert mapped(site_of({"/": page("/topic/4-its-title"), **pages})) == {"/", "/topic/4-its-title"}


def test_llms_txt_leaves_views_out():
    listed = "".join(llms.render(site(wiki_tabs)))
    assert "/Design)" in listed
    assert "/Design/" not in listed


@pytest.mark.parametrize(
    ("ending", "title", "own"),
    [
        ("ashford", "{name} in Ashford", "<address>3 High Street, Ashford</address>"),
        ("90x200", "{name}", "<p>£{number}"),
        ("4410", "{name}", "<img src=/media/{number}/large>"),
        ("print", "{name}", "<p>Framed, £{number}"),
        ("de", "{name}", ""),
    ],
)
def test_one_fact_of_its_own_or_another_language_makes_a_copy_a_page(ending, title, own):
    def copy(name):
        parts = {"name": name, "number": ord(name[0])}
        return {f"/{name}/{ending}": titled(title.format(**parts), text(name) + own.format(**parts))}

    assert mapped(site(copy)) >= {f"/{name}/{ending}" for name in NAMES}


@pytest.mark.parametrize(("ending", "title"), [("druck", "{}"), ("print", "Print: {}")])
def test_a_copy_with_only_a_label_added_is_a_view_and_its_neighbours_are_not(ending, title):
    def tabs(name):
        return {
            f"/{name}/{ending}": titled(title.format(name), f"{text(name)}<p>Back"),
            f"/{name}/prices": titled(name, f"£{ord(name[0])}"),
        }

    assert mapped(site(tabs)) == PAGES | {f"/{name}/prices" for name in NAMES}


@pytest.mark.parametrize(("owners", "is_view"), [(NAMES, True), (NAMES[:1], False)])
def test_a_form_under_its_pages_title_is_a_view_only_if_several_pages_have_it(owners, is_view):
    form = "<form><textarea></textarea></form>"
    found = site(lambda name: {f"/{name}/ask": titled(name, form)} if name in owners else {})
    assert ("/Design/ask" not in mapped(found)) == is_view


def test_a_film_from_another_site_makes_a_copy_a_page(crawl):
    routes = {"/": page(*NAMES)}
    for name in NAMES:
        routes[f"/{name}"] = titled(name, text(name), f"/{name}/film")
        routes[f"/{name}/film"] = titled(name, f"{text(name)}<iframe src=//film.example/{name}></iframe>")
    assert crawl(routes).nodes.keys() == routes.keys()


def test_an_event_as_a_calendar_entry_is_a_view_and_a_data_sheet_is_not(crawl):
    routes = {"/": page(*NAMES)}
    for name in NAMES:
        routes[f"/{name}"] = titled(name, text(name), f"/{name}/ics", f"/{name}/sheet")
        routes[f"/{name}/ics"] = Answer("BEGIN:VCALENDAR", type="text/calendar")
        routes[f"/{name}/sheet"] = Answer("%PDF", type="application/pdf")
    assert crawl(routes).nodes.keys() == PAGES | {f"/{name}/sheet" for name in NAMES}
