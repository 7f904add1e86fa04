"""`extract` and `keep_html`."""

import csv
import json
import re
from xml.etree import ElementTree

import pytest

from sitemapper import open_site
from sitemapper.extraction import evaluation
from sitemapper.extraction.expressions import standard_forms
from sitemapper.model.errors import UsageError
from sitemapper.options import Options
from tests.support.nursery import ORIGIN, PRODUCTS, as_files, edited, nursery
from tests.support.reading import read
from tests.support.web import Answer, page

GRAPH = {
    "@context": "https://schema.org",
    "@graph": [
        {"@type": "Organization", "@id": "#us", "name": "Kettle &amp; Co"},
        {
            "@type": ["Product"],
            "name": "Pan",
            "brand": {"@id": "#us"},
            "image": ["a.png", "b.png"],
            "offers": [{"price": "PRICE", "new": True}, {"price": {"@value": "30"}}],
            "isRelatedTo": {"@type": "Product", "name": "Lid"},
        },
    ],
}
PAGE = f"""<title>Pan</title><meta name=author content=" Ann  Lee ">
<script type=application/ld+json>{json.dumps(GRAPH).replace('"PRICE"', "26.50")}</script>
<script id=tags>tags = ['GTM-AB12', 'GTM-CD34']</script><!-- built 7 -->
<h1>Copper<br>pan</h1><p class="price big">£26<sup>50</sup> <b>each</b><style>b {{}}</style></p>
<p class=price></p><table><tr><th>SKU<td>P-1</table><img src="/pan.png">"""


def values(expression, html=PAGE):
    return read(html, extract=standard_forms({"x": expression})).fields.get("x", [])


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("h1", ["Copper pan"]),
        (".price", ["£26 50 each"]),
        (".price::text", ["£26"]),
        (".price ::text", ["£26", "50", "each", "b {}"]),
        ("meta[name=author]::attr(content), img::attr(src)", ["Ann Lee", "/pan.png"]),
        ("table > tbody > tr > td", ["P-1"]),
        ("th:contains(SKU) + td", ["P-1"]),
        ("#tags", ["tags = ['GTM-AB12', 'GTM-CD34']"]),
        ("xpath://th[.='SKU']/../td", ["P-1"]),
        ("xpath://p[has-class('big', 'price')]/b", ["each"]),
        ("xpath://p[count(//table)]/b", ["each"]),
        ("xpath://td[preceding::p[.//b]][. != ']']", ["P-1"]),
        ("xpath:count(//p)", ["2"]),
        ("xpath:boolean(//h2)", ["false"]),
        ("xpath:number(//h2)", []),
        ("xpath://comment()", ["built 7"]),
        (r"re:GTM-\w+", ["GTM-AB12", "GTM-CD34"]),
        (r"re:GTM-([A-Z]+)(\d+)", ["AB", "12", "CD", "34"]),
        (r"re:(GTM|UA)-(?P<extract>\w+)", ["AB12", "CD34"]),
        ("ld:offers.price", ["26.50", "30"]),
        ("ld:offers[-1].price", ["30"]),
        ("ld:offers[*].new", ["true"]),
        ("ld:name", ["Kettle & Co", "Pan"]),
        ("ld:Product.name", ["Pan"]),
        ("ld:Product.image[1]", ["b.png"]),
        ("ld:brand.name", ["Kettle & Co"]),
        ("ld:@type", ["Organization", "Product"]),
        ("ld:Recipe.name", []),
    ],
)
def test_an_expression_gives_its_values(expression, expected):
    assert values(expression) == expected


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (".price", "should be NAME=EXPRESSION"),
        ("a[rel=next]", "should be NAME=EXPRESSION"),
        ("price=", "it is empty"),
        ("price=.price >", "is not a CSS selector"),
        ("price=p::after", "is not a CSS selector"),
        ("price=//p", "must begin with xpath:"),
        ("price=xpath://p[", "is not XPath"),
        ("price=xpath://p[has_class('a')]", "unknown function 'has_class'"),
        ("price=xpath://p[@id=$id]", "variable"),
        ("price=xpath://p[re:test(., '(')]", "is not XPath"),
        ("price=re:(", "is not a regular expression"),
        ("price=ld:offers[?price]", "is not a JSON-LD path"),
        (["price=.a", "price=.b"], "two expressions"),
        ({"price": [".a"]}, "one expression"),
    ],
)
def test_a_bad_field_is_refused_with_its_cause(given, cause):
    with pytest.raises(UsageError, match=re.escape(cause)):
        Options.parse({"extract": given})


@pytest.mark.parametrize("given", ["a = p[b=c]", '["a=p[b=c]"]', '{"a": "p[b=c]"}', {"a": "p[b=c]"}])
def test_fields_may_be_text_a_list_or_a_table(given):
    assert Options.parse({"extract": given}).expressions == {"a": "p[b=c]"}


def test_a_field_that_passes_a_limit_is_given_up_alone(monkeypatch):
    monkeypatch.setattr(evaluation, "MAX_SECONDS", 0.2)
    monkeypatch.setattr(evaluation, "MAX_VALUES", 10)
    fields = standard_forms({"slow": "re:(a|aa)+$", "many": "re:a", "fine": "h1"})
    item = read(f"<h1>Pan</h1>{'a' * 80}!", extract=fields)
    assert (item.verdict, item.fields) == ("ok", {"fine": ["Pan"]})
    assert item.notes.failed_fields == {"slow": "it took over 1 s", "many": "it has over 10 values"}


def test_xpath_that_searches_the_page_for_every_node_is_stopped(monkeypatch):
    monkeypatch.setattr(evaluation, "MAX_SECONDS", 0.1)
    rows = "".join(f"<tr><td>{number}" for number in range(50_000))
    item = read(f"<table>{rows}", extract=standard_forms({"x": "xpath://td[. = preceding::td]"}))
    assert "took over" in item.notes.failed_fields["x"]


def test_a_property_is_not_called_absent_if_a_block_cannot_be_read():
    fields = standard_forms({"name": "ld:Product.name", "sku": "ld:sku"})
    item = read(PAGE + '<script type=application/ld+json>{"sku": 1,}</script>', extract=fields)
    assert (item.fields, [*item.notes.failed_fields]) == ({"name": ["Pan"]}, ["sku"])


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["url"].rpartition("/")[2]: row for row in csv.DictReader(file)}


def test_values_reach_the_items_the_view_and_the_tables(tmp_path, crawl, sitemapper):
    site = {
        "/": page("pan", "long", title="Home"),
        "/pan": PAGE + "<i>=1+1</i>",
        "/long": "<u>x</u>" * 10_001,
    }
    fields = {"title": "h1", "the tags": r"re:GTM-\w+", "sum": "i", "none": ".absent", "many": "u"}
    done = crawl(site, db="site.db", extract=json.dumps(fields), also=["pages_csv", "urls_csv", "xml", "csv"])
    found = {"title": ["Copper pan"], "the tags": ["GTM-AB12", "GTM-CD34"], "sum": ["=1+1"]}
    assert (done.items["/pan"]["fields"], done.items["/"]["fields"]) == (found, {})
    assert json.loads(table(tmp_path / "out.csv")["pan"]["fields"]) == found
    assert ElementTree.parse(tmp_path / "out.xml").findtext(".//fields/the_tags/value") == "GTM-AB12"
    for name in ("pages_csv", "urls_csv"):
        row = table(tmp_path / f"out.{name}")["pan"]
        assert row["title"] == "Pan"
        assert [*row.items()][-5:-1] == [
            ("title_2", "Copper pan"),
            ("the tags", "GTM-AB12 | GTM-CD34"),
            ("sum", "'=1+1"),
            ("none", ""),
        ]
    assert "Of 3 pages, found title on 1, the tags on 1, sum on 1." in done.stderr
    assert "the field none matched nothing" in done.stderr
    assert f"the field many was given up on 1 page, such as {done.origin}/long" in done.stderr
    kept = open_site(tmp_path / "site.db")
    assert [row["value"] for row in kept.query("SELECT * FROM fields WHERE name LIKE '%tags'")] == found[
        "the tags"
    ]
    assert [each.fields for each in kept.pages] == [{}, {}, found]
    with pytest.raises(UsageError, match="keep_html"):
        open_site(tmp_path / "site.db", extract="new=p")


def test_kept_html_answers_new_questions_also_after_a_304(tmp_path, serve, crawl, sitemapper):
    def cached(hit):
        body, headers = "<h1>Żółw</h1><p>Slow".encode("iso-8859-2"), {"ETag": '"1"'}
        is_known = hit.headers["If-None-Match"]
        return Answer(status=304) if is_known else Answer(body, 200, "text/html; charset=latin2", headers)

    site = serve({"/": page("pet"), "/pet": cached})
    crawl(site, db="site.db")
    assert "unchanged" not in crawl(site, db="site.db", keep_html=True, extract="name=h1").stderr
    assert "1 URL unchanged" in crawl(site, db="site.db", keep_html=True, extract="name=h1").stderr
    requests, file = len(site.asked), (tmp_path / "site.db").read_bytes()
    (tmp_path / "sitemapper.toml").write_text("[extract]\nspeed = 'p'")
    items = sitemapper("export", "site.db", "-O", "out.csv:pages_csv", "-O", "-:jsonl").stdout.splitlines()
    assert [*table(tmp_path / "out.csv")["pet"].items()][-2:] == [("name", "Żółw"), ("speed", "Slow")]
    assert json.loads(items[1])["fields"] == {"name": ["Żółw"], "speed": ["Slow"]}
    asked = open_site(tmp_path / "site.db", extract={"name": "p"})
    assert asked.query("SELECT name, value FROM fields") == [{"name": "name", "value": "Slow"}]
    assert (len(site.asked), (tmp_path / "site.db").read_bytes()) == (requests, file)


def test_html_is_kept_only_when_asked_for_and_without_secrets(tmp_path, crawl):
    secret = "3f9a81c2d4e5b6a7f8091a2b"
    site = {"/": f"<p data-note='for members {secret}'>Hello"}
    crawl(site, db="plain.db", cookies=f"session={secret}")
    crawl(site, db="kept.db", cookies=f"session={secret}", keep_html=True)
    plain, kept = ((tmp_path / name).read_bytes() for name in ("plain.db", "kept.db"))
    assert (b"for members" in plain, b"for members" in kept, secret.encode() in kept) == (False, True, False)
    assert "kept nothing" in crawl(site, keep_html=True).stderr


def test_a_field_that_most_of_a_type_loses_is_harm(files, sitemapper):
    def crawl(site, field="sale=b"):
        files(as_files(site))
        flags = ["--extract", field] if field else []
        sitemapper("map", "site", "--base-url", ORIGIN, "--db", "site.db", *flags)

    def diff(status):
        return sitemapper("diff", "site.db", "--fail-on", "harm", status=status)

    def on_sale(paths):
        return edited("</h1>", "</h1><b>Sale</b>", paths)(nursery())

    crawl(on_sale(PRODUCTS))
    crawl(on_sale(PRODUCTS[3:]))
    diff(status=0)
    crawl(on_sale(PRODUCTS[-1:]))
    assert "field-lost" in diff(status=1).stdout
    crawl(nursery(), field=None)
    assert "did not read the field sale" in diff(status=0).stderr
