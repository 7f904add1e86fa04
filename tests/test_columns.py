"""The columns of a list's records, and each record's own URL."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemapper.page import Page, find_lists

NAMES = ["Alpine tent", "Birch boot", "Cedar stove", "Delta lamp", "Ember mug", "Fjord sack"]


def cards(form, **columns):
    """Six records. Each keyword gives, by record, what stands in its place in the form."""
    rows = ({name: values[n % len(values)] for name, values in columns.items()} for n in range(len(NAMES)))
    return "".join(
        form.format(link=f"<a href=/p/{n}>{NAMES[n]}</a>", name=NAMES[n], n=n, **row)
        for n, row in enumerate(rows)
    )


def main_list(html):
    return find_lists(Page(html, "https://shop.test/"))[0]


def columns(html):
    found = main_list(html)
    assert len(found.records) == len(NAMES)
    return {name: [record.fields.get(name) for record in found.records] for name in found.columns}


def test_an_old_price_and_a_new_one_are_two_columns_whatever_wraps_them():
    def amount(number):
        return f"<span class=amount><bdi><span class=symbol>£</span>{number}</bdi></span>"

    prices = [amount(5), f"<del>{amount(9)}</del> <ins>{amount(7)}</ins>", amount(6)]
    assert columns(cards("<li><h2>{link}</h2><span class=price>{price}</span>", price=prices)) == {
        "title": NAMES,
        "old_price": [None, "£9", None] * 2,
        "price": ["£5", "£7", "£6"] * 2,
    }


def test_a_class_may_say_which_price_is_old():
    prices = [
        "<p class=regular-price>5,00 zł</p>",
        "<p class=regular-price>1 009,00 zł</p><p class=now>70,00 zł</p>",
    ]
    found = columns(cards("<div><h2>{link}</h2>{price}</div>", price=prices))
    assert (found["price"], found["old_price"]) == (["5,00 zł", "70,00 zł"] * 3, [None, "1 009,00 zł"] * 3)


def test_what_is_constant_repeated_or_unseen_is_left_out():
    form = (
        "<div><h2>{link}</h2><p class=for-phones>{name}</p><span class=sr-only>Costs {n} dollars</span>"
        "<div><span aria-hidden=true>$<b>1{n}</b><sup>99</sup></span><span class=x7>Now $1{n}.99</span></div>"
        "<p style='display: none'>Row {n}</p><button>Add to cart</button><img src=/star.png></div>"
    )
    assert columns(cards(form)) == {"title": NAMES, "price": [f"$1{n} 99" for n in range(6)]}


def test_a_missing_field_moves_no_other():
    form = "<div>{badge}<h3>{link}</h3><div>{author}<span>{n} May 2025</span></div></div>"
    found = columns(cards(form, badge=["", "<p class=badge>New</p>"], author=["<span>Ann</span>", "", ""]))
    assert found["date"] == [f"{n} May 2025" for n in range(6)]
    assert (found["badge"], found["detail"]) == ([None, "New"] * 3, ["Ann", None, None] * 2)


def test_labels_name_and_align_their_values():
    facts = ["<dt>Weight<dd>2 kg<dt>Colour<dd>Red", "<dt>Colour<dd>Blue", "<dt>Weight<dd><dt>Colour<dd>Tan"]
    found = columns(cards("<div><h3>{link}</h3><p>Item no.: A{n}</p><dl>{facts}</dl></div>", facts=facts))
    assert found == {
        "title": NAMES,
        "item_no": [f"A{n}" for n in range(6)],
        "weight": ["2 kg", None, None] * 2,
        "colour": ["Red", "Blue", "Tan"] * 2,
    }


def test_a_table_is_named_by_its_headers_and_aligned_across_spans():
    cells = ["<td rowspan=2>North<td>1<td>a", "<td><td>b", "<td colspan=2>Nowhere<td>c"]
    header = "<tr><th>Product<th>Region<th>In stock (units)<th>URL"
    assert columns(f"<table>{header}{cards('<tr><td>{link}{cells}', cells=cells)}</table>") == {
        "product": NAMES,
        "region": ["North", "North", "Nowhere"] * 2,
        "in_stock_units": ["1", None, None] * 2,
        "url_2": ["a", "b", "c"] * 2,
    }


def test_microdata_images_times_and_tags():
    form = (
        "<article itemscope><img src='data:,' data-src={n}.png><h2 itemprop=headline>{link}</h2>"
        "<meta itemprop=sku content=S{n}><time datetime=2025-05-1{n}>{n} days ago</time>"
        "<p>{tags}</p></article>"
    )
    found = main_list(
        cards(form, tags=["<a rel=tag href=/a>a</a>, <a rel=tag href=/b>b</a>", "<a rel=tag href=/a>a</a>"])
    )
    assert found.records[0].fields == {
        "image": "https://shop.test/0.png",
        "headline": "Alpine tent",
        "sku": "S0",
        "datetime": "2025-05-10",
        "date": "0 days ago",
        "tag": "a | b",
    }


def test_highlights_and_links_in_a_sentence_stay_in_its_text():
    texts = [
        "Made of <b>wool</b> by hand",
        "This one was made by <a href=/ann>Ann</a> in the hills of the north",
    ]
    found = columns(cards("<li><h3><a href=/{n}>The <em>best</em> {name}</a></h3><p>{text}</p>", text=texts))
    assert found == {
        "title": [f"The best {name}" for name in NAMES],
        "detail": ["Made of wool by hand", "This one was made by Ann in the hills of the north"] * 3,
    }


@pytest.mark.parametrize(
    "form",
    [
        "<li><a href=/brand/{n}>Acme</a><a href=/wish/{n}><svg/></a><h3>{link}</h3>",
        "<li><a href=?colour=red>Red</a><a href=/p/{n}><img src=/{n}.png></a><h3>{name}</h3>",
        "<li><a href=?add-to-cart={n}>Buy</a><h3>{name}</h3><a href=/p/{n} aria-label='{name}'></a>",
        "<a href=/p/{n}><div><h3>{name}</h3><p>${n}</p></div></a>",
        "<li><h3>{name}</h3><a href='https://b.test/?u=https://shop.test/{n}'></a><a href=/p/{n}>More</a>",
    ],
)
def test_the_url_is_the_records_own_page(form):
    assert [each.url for each in main_list(cards(form)).records] == [
        f"https://shop.test/p/{n}" for n in range(6)
    ]


def test_a_record_with_only_a_filter_and_a_tool_has_no_url():
    found = main_list(
        cards("<li><h3>{name}</h3><a href=?in=stock>In stock</a><a href=?add-to-cart={n}>Buy</a>")
    )
    assert {each.url for each in found.records} == {None}


def test_products_beat_the_questions_and_promotions_beside_them():
    answer = "We send it as soon as we can, and you may send it back within a month if it is not right. " * 4
    questions = f"<div><h3>Question?</h3><p>{answer} See <a href=/terms>the terms</a>.</p></div>" * 10
    promotions = f"<div><a href=/sale><img src=/s.png></a><h3>Sale</h3><p>{answer[:80]}</p></div>" * 3
    products = cards("<li><img src=/{n}.png><h3>{link}</h3><p>$1{n}</p>")
    assert (
        columns(f"<section>{promotions}</section><ul>{products}</ul><div>{questions}</div>")["title"] == NAMES
    )


@pytest.mark.parametrize(
    ("head", "base_url", "expected"),
    [
        ("<link rel=canonical href=https://a.test/shop/>", None, "https://a.test/shop/0"),
        ("<link rel=canonical href=https://a.test/shop/>", "https://b.test/x/y", "https://b.test/x/0"),
        ("<link rel=canonical href=https://a.test/shop/><base href=/en/>", None, "https://a.test/en/0"),
        ("<link rel=canonical href=/shop/>", None, "file:///saved/0"),
    ],
)
def test_a_saved_pages_links_resolve_against_where_it_came_from(head, base_url, expected):
    page = Page(head + cards("<li><a href={n}>{name}</a>"), "file:///saved/page.html")
    assert find_lists(page, base_url=base_url)[0].records[0].url == expected


def test_csv_has_the_columns_after_the_released_ones_and_runs_no_formula(tmp_path, sitemapper):
    html = cards("<li><a href=/c>Camping</a> <h3>{link}</h3><p class=note>={n}+1</p>")
    (tmp_path / "page.html").write_text(html)
    said = sitemapper(
        "lists", "page.html", "--main", "--format", "csv", "--base-url", "https://a.test/"
    ).stdout
    assert [*csv.reader(io.StringIO(said))][:2] == [
        ["list", "record", "text", "url", "other_urls", "title", "note"],
        [
            "1",
            "1",
            "Camping Alpine tent =0+1",
            "https://a.test/p/0",
            "https://a.test/c",
            "Alpine tent",
            "'=0+1",
        ],
    ]


PARTS = {"brand": "<p class=brand>B{}</p>", "price": "<p>${}</p>", "date": "<p>2025-01-0{}</p>"}


@given(st.lists(st.sets(st.sampled_from(sorted(PARTS))), min_size=5, max_size=5))
def test_each_value_is_in_its_column_whichever_others_a_record_lacks(choices):
    choices = [{*PARTS}, *choices]
    parts = [
        "".join(PARTS[name].format(n + 1) for name in PARTS if name in has) for n, has in enumerate(choices)
    ]
    found = main_list(cards("<li><a href=/p/{n}><img src=/a.png></a><h3>{link}</h3>{parts}", parts=parts))
    assert [each.fields.keys() - {"title"} for each in found.records] == choices


CARD = "<li class=card><a href=/p/{n}><img src=/{n}.png></a><h3>{link}</h3><p class=price>$1{n}</p></li>"


def test_an_odd_card_is_a_record_of_its_own():
    plain = cards(CARD).split("</li>")
    plain[3] = f"<li class='card gone'><h3>{NAMES[3]}</h3><p class=status>Sold out</p>"
    found = columns("".join(plain))
    assert (found["title"], found["status"]) == (NAMES, [None, None, None, "Sold out", None, None])


def test_rows_of_headings_and_totals_join_no_record():
    rows = cards("{above}<tr><td>{link}<td>Room {n}<td>£{n}", above=["<tr><th colspan=3>A term", "", ""])
    found = columns(
        f"<table><thead><tr><th>Course<th>Room<th>Fee<tbody>{rows}<tr><td>Total<td><td>£15</table>"
    )
    assert (found["course"], found["fee"]) == (NAMES, [f"£{n}" for n in range(6)])


@pytest.mark.parametrize("between", ["<h2>A day</h2>", "</section><section><h2>A department</h2>"])
def test_sections_are_no_records_and_one_may_hold_just_one(between):
    form = "{before}<div class=opening>{link}<br><span class=place>Town {n}</span></div>"
    html = cards(form, before=[between, "", "", between, between, ""])
    assert columns(f"<main><section>{html}</section></main>")["title"] == NAMES


@pytest.mark.parametrize(
    "fact",
    [
        "<div class=fact><b>{value}</b><span>{name}</span></div>",
        "<div class=fact><div>{name}</div><div>{value}</div></div>",
        "<li><svg class='icon icon-{name}'></svg><span>{value}</span></li>",
    ],
)
def test_facts_with_one_markup_are_told_apart_by_their_words_or_icons(fact):
    having = [{"beds": 2, "baths": 1}, {"baths": 3}, {"beds": 4, "baths": 2}]
    facts = ["".join(fact.format(name=name, value=each[name]) for name in each) for each in having]
    found = columns(cards("<article><h3>{link}</h3><div>{facts}</div></article>", facts=facts))
    assert found == {"title": NAMES, "beds": ["2", None, "4"] * 2, "baths": ["1", "3", "2"] * 2}


def test_a_price_stays_in_its_column_when_a_sale_labels_or_wraps_it():
    def box(number):
        return f"<span class=box><span class=inner><span class=price>${number}</span></span></span>"

    prices = [box(5), f"<p>Now: {box(6)}</p><span class=old-price>{box(9)}</span>"]
    found = columns(cards("<li><h3>{link}</h3><div>{price}</div>", price=prices))
    assert found == {"title": NAMES, "price": ["$5", "$6"] * 3, "old_price": [None, "$9"] * 3}


@pytest.mark.parametrize(
    "sale", ["<span class=x1>$9</span><span class=y2>$7</span>", "<span class=z3>Was $9 Now $7</span>"]
)
def test_the_higher_price_that_only_some_records_have_is_the_old_one(sale):
    found = columns(cards("<li><h3>{link}</h3><div>{price}</div>", price=["<span class=z3>$5</span>", sale]))
    assert found == {"title": NAMES, "old_price": [None, "$9"] * 3, "price": ["$5", "$7"] * 3}


def test_a_price_for_a_unit_makes_no_other_old():
    prices = ["<b>$5</b>", "<b>$9</b><p><span>$3</span> <span>a kilo</span></p>"]
    assert columns(cards("<li><h3>{link}</h3><div>{price}</div>", price=prices))["price"] == ["$5", "$9"] * 3


@pytest.mark.parametrize(
    "form",
    [
        "<li><h3 class=company><a href=/c/{n}>The Long Company No. {n}</a></h3><h3>{link}</h3>",
        "<li><h2>{name}</h2><a href=/people/{n}>Ann {n}</a><a href=/p/{n}>Read more</a>",
        "<li><a href=/p/{n}></a><div>{name}</div><a href=/author/{n}>Ann Lee {n}</a>",
    ],
)
def test_an_author_or_a_company_gives_neither_title_nor_url(form):
    found = [(each.fields["title"], each.url) for each in main_list(cards(form)).records]
    assert found == [(name, f"https://shop.test/p/{n}") for n, name in enumerate(NAMES)]


def test_tables_with_one_header_are_one_list():
    header = "</table><h2>A team</h2><table><tr><th>Name<th>Room"
    found = columns(cards("{before}<tr><td>{name}<td>B{n}", before=[header, "", ""]))
    assert found == {"name": NAMES, "room": [f"B{n}" for n in range(6)]}


@pytest.mark.parametrize("role", ["", "row"])
def test_an_empty_element_keeps_its_place(role):
    rows = cards(
        f"<div role={role!r}><div>{{name}}</div><div>{{a}}</div><div>{{b}}</div></div>",
        a=["Ann", ""],
        b=["Bob", "Ann"],
    )
    _, first, second = columns(f"<div role=table>{rows}</div>").values()
    assert (first, second) == (["Ann", None] * 3, ["Bob", "Ann"] * 3)


def test_stars_are_one_value_and_a_hidden_record_has_its_fields():
    form = (
        "<li class=hidden><img srcset=', '><h3>{link}</h3><p class=rating><i>★</i><i class=s>{star}</i></p>"
    )
    assert columns(cards(form, star="★☆")) == {"title": NAMES, "rating": ["★★", "★☆"] * 3}


def test_a_card_for_phones_and_one_for_desktops_are_one_record():
    card = (
        "<div class=card><a href=/p/{n}><img src=/{n}.png></a><h3>{link}</h3><p class=price>$1{n}</p></div>"
    )
    found = columns(cards(f"<li><div class='tag-screen-readers'>{card}{card}</div></li>"))
    assert (found["title"], found["price"]) == (NAMES, [f"$1{n}" for n in range(6)])
