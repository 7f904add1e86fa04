"""`lists --like`: all pages of one type as a table."""

import csv
import io
import json
from contextlib import closing

import pytest

from sitemapper.analysis import type_table
from sitemapper.analysis.site import Site
from tests.support.nursery import GUIDES, ORIGIN, PLANTS, PRODUCTS, as_files, framed, listing, nursery
from tests.support.product import run
from tests.support.texts import text_about


def plant(number):
    name, others = (
        PLANTS[number].title(),
        [(number + step) % len(PLANTS) for step in range(1, number % 3 + 1)],
    )
    data = {"@type": "Product", "name": name, "offers": [{"price": number, "priceCurrency": "GBP"}]}
    price = f"<span class=sum>£{number}</span>"
    price = f"<del><span class=sum>£20</span></del><ins>{price}</ins>" if number in (2, 5) else price
    height = f"<tr><th>Height<td>{number}0 cm" if number % 2 else ""
    related = "".join(
        f"<li class=card><a href={PRODUCTS[n]}>{PLANTS[n]}</a><span class=sum>£{n}</span>" for n in others
    )
    main = (
        f"<div class=price>{price}</div><p class=stock><span class=sr-only>{name}:</span>{number} left</p>"
        f"<table>{height}<tr><th>Soil<td>{['Sand', 'Clay', 'Loam'][number % 3]}<tr><th>Pot<td>Yes</table>"
        f"<div class=text>{text_about(name)}</div><ul>{related}</ul>"
    )
    return framed(
        PRODUCTS[number], name, main, f"<script type=application/ld+json>{json.dumps(data)}</script>"
    )


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plants")
    site = nursery() | {path: plant(number) for number, path in enumerate(PRODUCTS)}
    for name, text in as_files(site).items():
        (folder / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "site" / name).write_text(text)
    flags = "--base-url", ORIGIN, "--db", "site.db", "--keep-html"
    run("sitemapper", "map", "site", *flags, cwd=folder).check_returncode()
    return folder / "site.db"


def test_each_page_is_a_row_and_what_varies_is_a_column(kept, sitemapper):
    done = sitemapper("lists", kept, "--like", PRODUCTS[0], "--format", "csv")
    rows = [*csv.DictReader(io.StringIO(done.stdout))]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    assert [*columns] == [
        *("url", "title", "old_price", "price", "stock", "height", "soil", "description"),
        *("page_title", "meta_description", "name", "offers.price"),
    ]
    assert columns["url"] == [ORIGIN + path for path in PRODUCTS]
    assert columns["price"] == [f"£{number}" for number in range(8)]
    assert columns["old_price"] == ["", "", "£20", "", "", "£20", "", ""]
    assert columns["stock"] == [f"{number} left" for number in range(8)]
    assert columns["height"] == [f"{number}0 cm" if number % 2 else "" for number in range(8)]
    assert columns["offers.price"] == [*"01234567"]
    assert "  title=h1\n" in done.stderr
    assert "warning" not in done.stderr


def test_extract_gives_the_same_values_with_each_columns_selector(kept, sitemapper):
    said = sitemapper("lists", kept, "--like", ORIGIN + PRODUCTS[3], "--format", "json").stdout
    (table,) = json.loads(said)["lists"]
    flags = [f"--extract={name}={selector}" for name, selector in table["selectors"].items()]
    items = map(json.loads, sitemapper("export", kept, *flags, "-O", "-:jsonl").stdout.splitlines())
    fields = {
        item["url"]: {name: " | ".join(each) for name, each in item["fields"].items()} for item in items
    }
    assert [record["fields"] for record in table["records"]] == [fields[ORIGIN + path] for path in PRODUCTS]


def test_the_config_file_says_which_pages_belong_together(tmp_path, kept, sitemapper):
    (tmp_path / "sitemapper.toml").write_text("[types]\n'sowing|pruning' = 'jobs'")
    done = sitemapper("lists", kept, "--like", GUIDES[0])
    assert "2 pages of the type jobs" in done.stderr
    assert f"{ORIGIN}{GUIDES[0]}\n     title: Sowing\n" in done.stdout


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "needs --like"),
        (["--like", "/nowhere"], "is not in"),
        (["--like", "/"], "no other page"),
    ],
)
def test_a_mistake_is_named(kept, sitemapper, flags, cause):
    assert cause in sitemapper("lists", kept, *flags, status=2).stderr


def test_a_page_with_rare_markup_joins_the_sample(files, sitemapper, tmp_path, monkeypatch):
    prices = {f"/p/{n:02}/": f"£{n}" for n in range(40)} | {"/p/01/": "<del>£9</del><ins>£1</ins>"}
    pages = {path: framed(path, f"Pot {path}", f"<p class=price>{prices[path]}</p>") for path in prices}
    files(as_files(pages | {"/": listing("/", "Pots", prices)}))
    sitemapper("map", "site", "--base-url", ORIGIN, "--db", "site.db", "--keep-html")
    monkeypatch.setattr(type_table, "MAX_SAMPLE", 12)
    site = Site.open(tmp_path / "site.db")
    with closing(site.database):
        table = type_table.TypeTable(site, "/p/00/")
        assert [fields["price"] for _, fields in table.rows()] == [f"£{n}" for n in range(40)]
        assert "a rare one may be missing" in [*table.describe()][-1]


def test_alike_pages_join_by_their_fields_and_an_article_is_one_value(files, sitemapper):
    def post(n):
        text = "".join(f"<p>{text_about(f'{n} {part}')}<o:p></o:p></p>" for part in "ab")
        body = [text, f"<figure class=wide>A photo</figure>{text}<h2>More</h2>"][n % 4 == 3]
        head = "<meta name=robots content=noindex>" if n == 5 else ""
        return framed(
            f"/blog/p{n}/", f"Post {n}", f"<time>{n + 1} May 2025</time><div class=post>{body}</div>", head
        )

    pages = {f"/blog/p{n}/": post(n) for n in range(8)}
    pages["/blog/all/"] = listing("/blog/all/", "Archive", pages).replace(
        "<h1>Archive</h1>", "<h1>Post 0</h1><time>1 May 2025</time>"
    )
    pages["/blog/7/1/"] = listing("/blog/7/1/", "A day", ["/blog/p0/"]) + "<time>1 May 2025</time>"
    files(as_files(pages | {"/": listing("/", "Posts", pages)}))
    sitemapper("map", "site", "--base-url", ORIGIN, "--db", "site.db", "--keep-html")
    done = sitemapper("lists", "site.db", "--like", "/blog/p0/", "--format", "json")
    (table,) = json.loads(done.stdout)["lists"]
    assert [each["fields"]["date"] for each in table["records"]] == [f"{n} May 2025" for n in range(1, 9)]
    assert table["selectors"]["post"] == ".post"
    assert f"Left out 1 page, such as {ORIGIN}/blog/all/" in done.stderr
