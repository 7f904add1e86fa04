"""Controls that only a script can work, as a crawl without `render` knows them."""

import pytest

from sitemapper.crawling.actions import ActionRules
from sitemapper.parsing.html.document import parse_document
from sitemapper.parsing.html.pagers import find_written_pager
from tests.support.web import Answer, page


def records(template='<li><a href="/pan{n}">Copper pan {n}</a></li>', count=6):
    return "".join(template.format(n=n) for n in range(count))


def numbers(template='<a href="#">{n}</a> ', shown=(1, 2, 3)):
    return "".join(template.format(n=n) for n in shown)


LIST = f"<ul>{records()}</ul>"
CARDS = records('<div class=card><a href="/pan{n}">Copper pan</a><button>Add to basket</button></div>')
TAGGED = records("<li>" + records('<a href="/tag{{n}}-{n}">tag</a> ', 4) + "<button>More</button></li>")


@pytest.mark.parametrize(
    ("html", "label"),
    [
        (LIST + numbers(), "2"),
        (f"<ul>{records('<li><a href=/{n}>Episode {n}</a>')}</ul><button>More</button>", "More"),
        (f"<p>{records('<a href=/{n}><img src={n}.png></a>')}</p>Photos <button>More</button>", "More"),
        (f"{LIST}<label>Per page <select></select></label><nav><h2>All posts</h2>{numbers()}</nav>", "2"),
        (f"{LIST}<aside><a href=/offer>An offer for you</a></aside><button>More</button>", "More"),
        (f"{LIST}<button>More</button>{LIST.replace('pan', 'pot')}<button>More</button>", "More"),
        (f"{LIST}<nav><ul>{numbers('<li><a href=# role=button>{n}</a>')}</ul></nav>", "2"),
        (f"{LIST}<p><b>1</b> <a href='javascript:go(2)'>2</a></p>", "2"),
        (f"{LIST}<p>Showing 1 to 6 of 95</p><div>{numbers('<span data-page={n}>{n}</span>')}</div>", "2"),
        (f"{LIST}<p><a href=#>1</a> <b>2</b> <a href=#>3</a></p>", "3"),
        (f"<form>{LIST}<p>{numbers('<button name=page value={n}>{n}</button>')}</p></form>", "2"),
        (f"<div>{CARDS}</div><nav>{numbers('<button>{n}</button>')}</nav>", "2"),
        (f"{LIST}<button>Load more</button><a href=#>Back to top</a>", "Load more"),
        (f"{LIST}<button>Näytä lisää</button>", "Näytä lisää"),
        (f"{LIST}<button disabled>Previous</button> Page 1 of 4 <button>Next</button>", "Next"),
        (
            records("<h2><a href=/post{n}>Post {n}</a></h2><p>A few words on it.</p>")
            + "<button>Older</button>",
            "Older",
        ),
        (f"<table>{records('<tr><td><a href=/pan{n}>Pan</a><td>£{n}')}</table><button>More</button>", "More"),
    ],
)
def test_a_control_after_a_list_is_a_pager(html, label):
    assert find_written_pager(parse_document(html), ActionRules())[1] == label


@pytest.mark.parametrize(
    "html",
    [
        LIST + numbers('<a href="?page={n}">{n}</a> ') + "<button>Next</button>",
        f"<link rel=next href=/2>{LIST}<button>Load more</button>",
        f"{LIST}<a href=#>Ylös</a>",
        f"{LIST}<button>Delete all</button>",
        f"{LIST}<button disabled>Load more</button>",
        f"{LIST}<button data-bs-toggle=collapse>Show more</button>",
        f"{LIST}<form><button>Lähetä</button></form>",
        f"{LIST}<h2>Newsletter</h2><button>Tilaa</button>",
        f"{LIST}<p>Was this helpful?</p><p>{numbers('<button>{n}</button>', range(1, 6))}</p>",
        f"{LIST}<p>{numbers('<button>{n}</button>', (10, 20, 50))}</p>",
        f"{LIST}<p>{numbers('<button>{n}</button>', (38, 39, 40))}</p>",
        f"<div class=carousel>{LIST}{numbers('<button>{n}</button>')}</div>",
        f"<nav>{LIST}<button>More</button></nav>",
        f"{LIST}<button title='Log out'><svg></svg></button>",
        f"{LIST}<button>全部删除</button>",
        f"{LIST}<button>Order more</button>",
        f"{LIST}<div class=rating>{numbers('<button>{n}</button>')}</div>",
        records("<a href=/pan{n}>Copper pan</a><button>More</button>"),
        f"<ul>{records('<li><input type=checkbox><a href=/pan{n}>Pan</a>')}</ul><button>Yhdistä</button>",
        f"<div>{CARDS}</div>",
        f"<ul>{TAGGED}</ul>",
        records("<a href=/pan{n}>Copper pan</a><button>Poista</button>"),
        f"<p>{'Some prose. ' * 200}</p>{LIST}<button>Osta</button>",
    ],
)
def test_other_controls_are_no_pagers(html):
    assert find_written_pager(parse_document(html), ActionRules()) is None


def test_a_pager_for_scripts_makes_the_crawl_incomplete_and_no_page_an_orphan(crawl):
    listed = (
        "<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'><url><loc>/pan9</loc></url></urlset>"
    )
    site = {f"/pan{n}": page("/", title=f"Pan {n}") for n in range(10)}
    site |= {"/": f"{LIST}{numbers()}<script></script>", "/sitemap.xml": Answer(listed, type="text/xml")}
    result = crawl(site, read_sitemaps=True)
    assert "/pan9" in result.pages
    assert not result.report["complete"]
    assert "render=true" in result.stderr
    assert "orphan" not in {finding["rule"] for finding in result.report["findings"]}
    assert "1 orphan" not in result.stderr
    assert not result.nodes["/pan9"]["orphan"]


def test_routes_that_are_not_followed_are_mentioned(crawl):
    assert "Links to routes after #/" in crawl({"/": page("#/guide")}).stderr
    assert "routes" not in crawl({"/": page("#/", "#!", "https://example.org/#/a")}).stderr


def test_script_cookies_are_sent_and_are_no_credential(crawl, serve):
    site = serve({"/": page("/notes/4/edit"), "/notes/4/edit": "Edit"})
    result = crawl(site, script_cookies="consent=yes")
    assert result.pages == ["/", "/notes/4/edit"]
    assert {hit.headers["Cookie"] for hit in site.hits} == {"consent=yes"}


def test_a_folder_with_such_a_pager_is_complete_and_has_no_orphans(crawl_folder):
    result = crawl_folder({"index.html": f"{LIST}{numbers()}<script></script>", "pan9.html": "A pan"})
    assert (result.report["complete"], result.report["orphans"]) == (True, [])
    assert "no page is called an orphan" in result.stderr


@pytest.mark.parametrize(
    "html",
    [
        f"{LIST}<button>Näytä lisää</button>",
        f"{LIST}<div class=pager><button>1-6</button><button>7-12</button></div>",
        f"<ul>{records()}<li hidden><a href=/last>Last</a></ul><button>Show more</button>",
    ],
)
def test_a_button_in_doubt_is_named_and_leaves_the_crawl_complete(crawl, html):
    result = crawl({"/": f"{html}<script></script>"})
    assert result.report["complete"]
    assert "A listing may go on behind" in result.stderr
