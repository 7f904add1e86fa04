import pytest

from sitemapper.page import find_lists

MENU = "<ul>" + "".join(f"<li><a href=/m{n}>Department number {n}</a>" for n in range(30)) + "</ul>"
WORDS = "has a few words of description, as real entries do"


def entries(form, numbers=range(6)):
    return "".join(form.format(link=f"<a href=/{n}>Entry {n}</a>", words=WORDS) for n in numbers)


LAYOUTS = {
    "items": f"<ul>{entries('<li>{link} {words}')}</ul>",
    "rows under a heading": f"<table><tr><th>Name<th>Notes{entries('<tr><td>{link}<td>{words}')}</table>",
    "two rows a record": f"<table>{entries('<tr><td>{link}<tr><td><small>{words}</small>')}</table>",
    "terms": f"<dl>{entries('<dt>{link}<dd>{words}')}</dl>",
    "headings and paragraphs": f"<h1>Results</h1>{entries('<h3>{link}</h3><p>{words}</p>')}<form>More</form>",
    "lines": entries("{link}<br>{words}<br><br>"),
    "rules between": f"<div>{entries('<hr><b>{link}</b><p>{words}</p>').removeprefix('<hr>')}</div>",
    "optional fields": entries("<div><h3>{link}</h3><p>{words}</p></div>", range(4))
    + entries("<div><img><h3>{link}</h3><p>{words}</p><span>Sale</span></div>", (4, 5)),
    "a grid": "".join(
        f"<div class=row>{entries('<div class=card>{link}<p>{words}</div>', row)}</div>"
        for row in ((0, 1, 2), (3, 4, 5))
    ),
    "unclosed formatting": entries("<font><div>{link} {words}</div>"),
    "an indented entry": entries("<p>{link} {words}</p>", range(3))
    + entries("<blockquote><p>{link} {words}</p></blockquote>", [3])
    + entries("<p>{link} {words}</p>", (4, 5)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_main_list_has_a_record_for_each_entry_and_beats_a_longer_menu(layout):
    main, *others = find_lists(f"{MENU}<main>{LAYOUTS[layout]}</main>")
    assert [[link.href for link in record.links] for record in main.records] == [[f"/{n}"] for n in range(6)]
    assert all(record.text.startswith(f"Entry {n} {WORDS}") for n, record in enumerate(main.records))
    assert 30 in [len(other.records) for other in others]


def test_ten_plain_items_are_ten_records():
    (found,) = find_lists("<ol>" + "".join(f"<li>Item {n}" for n in range(10)))
    assert [record.text for record in found.records] == [f"Item {n}" for n in range(10)]


def test_scripts_are_no_text_and_one_paragraph_is_no_list():
    assert find_lists("<p>Alone<script>a</script><script>b</script>") == []


def test_a_crawl_puts_each_main_list_in_its_item_and_keeps_it(crawl, sitemapper):
    site = {"/": entries("<p>{link} {words}", (1, 2)).replace("/2", "/2#more"), "*": "A leaf"}
    done = crawl(site, lists=True, db="site.db")
    records = done.items["/"]["records"]
    assert [record["text"] for record in records] == [f"Entry {n} {WORDS}" for n in (1, 2)]
    assert records[1]["links"] == [{"href": "/2#more", "url": "/2#more", "text": "Entry 2"}]
    assert done.items["/1"]["records"] == []
    exported = sitemapper("export", "site.db", "-O", "-:jsonl").stdout
    assert sorted(exported.splitlines()) == sorted(done.raw("jsonl").splitlines())
