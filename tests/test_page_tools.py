import csv
import doctest
import io
import json
import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemapper.page import Page, SitemapperError, analyse, find_links, find_lists, find_sequences, load
from tests.support.product import PROJECT, run
from tests.support.web import Answer, redirect, reserve_port

COMMANDS = ["analyse", "links", "sequences", "lists"]
PIECES = [*"<>/='\"&-!? \n\r\0aé😀", "<a ", "<!--", "-->", "--!>", "<script>", "</script>", "<p>", "</p>"]
PIECES += ["<!doctype", "<![CDATA[", "href=", "<table>", "<li>", "<svg>", "<plaintext>", "\ufeff"]
soup = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(soup)
def test_the_parts_join_to_the_source(source):
    found = analyse(source)
    assert "".join(found.parts) == source
    assert len(found.parts) == 2 * len(found.tags) + 1
    assert all(tag.startswith("<") for tag in found.parts[1::2])


@given(soup)
def test_no_tool_invents_what_the_page_lacks(source):
    assert len(find_links(source).links) <= source.count("href=")
    assert all(len(found.records) > 1 for found in find_lists(source))
    assert all(len(found.instances) > 1 for found in find_sequences(source))


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        ("", [""]),
        ("1 < 2", ["1 < 2"]),
        ("<!DOCTYPE html><b></b>", ["", "<!DOCTYPE html>", "", "<b>", "", "</b>", ""]),
        ("a<!-- <b> --!> --> -->", ["a", "<!-- <b> --!> -->", " -->"]),
        ("<a title='>'\r\n>x\r\n", ["", "<a title='>'\r\n>", "x\r\n"]),
        ("<script>a<b>c</script>", ["", "<script>", "a<b>c", "</script>", ""]),
    ],
)
def test_text_and_tags_alternate(source, parts):
    assert analyse(source).parts == parts


def test_attributes_are_a_mapping_however_they_are_written():
    (tag,) = analyse("\n<IMG\nAlt = \"a &amp; b\" ISMAP src=x.gif title=''/>").tags
    assert (tag.element, tag.line) == ("img", 2)
    assert tag.attributes == {"alt": "a & b", "ismap": "", "src": "x.gif", "title": ""}


def test_links_and_images_come_in_order_with_their_texts():
    source = "<base href=/b/><a name=n>no</a><a href=x> X\n y </a><a href=y></a><a href=z><img src=i.png></a>"
    found = find_links(Page(source, "http://site.test/"))
    assert [(link.url.removeprefix("http://site.test"), link.text) for link in found.links] == [
        ("/b/x", "X y"),
        ("/b/y", "empty link text"),
        ("/b/z", "http://site.test/b/z"),
    ]
    assert [image.url for image in found.images] == ["http://site.test/b/i.png"]


def test_a_filter_sees_every_attribute():
    seen = []
    find_links("<a HREF='http://a.test' class='x y' download>", link_filter=lambda *tag: seen.append(tag))
    assert seen == [("http://a.test/", {"href": "http://a.test", "class": "x y", "download": ""})]


def test_a_url_is_read_in_its_own_encoding_after_its_redirects(serve):
    latin = Answer("<a href=é>é</a>".encode("latin-1"), type="text/html; charset=iso-8859-1")
    site = serve({"/": redirect("/new/"), "/new/": latin})
    (link,) = find_links(load(site / "")).links
    assert (link.url, link.text) == (site / "new/%C3%A9", "é")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_file_is_read_without_scrapy(tmp_path, command):
    (tmp_path / "page.html").write_text("<p><a href=a>A</a><p><a href=b>B</a>")
    done = run("python", "-X", "importtime", "-m", "sitemapper", command, "page.html", cwd=tmp_path)
    assert done.returncode == 0
    assert not re.search(r"\| +(scrapy|twisted|aiohttp|pydantic)\b", done.stderr)


def test_the_login_in_the_environment_goes_to_the_site_that_it_is_for(tmp_path, serve, sitemapper):
    site, env = serve({"/": "<p>A"}), {"SITEMAPPER_AUTH": "ann:pw"}
    for command in COMMANDS:
        sitemapper(command, site / "", env=env)
    (tmp_path / "sitemapper.toml").write_text('start = "https://mine.test/"')
    sitemapper("lists", site / "", env=env)
    assert [hit.headers["Authorization"] for hit in site.hits] == [*["Basic YW5uOnB3"] * len(COMMANDS), None]


def test_the_printed_parts_are_numbered_and_harmless(sitemapper):
    source = "a\n<b>\x1b[2J"
    assert sitemapper("analyse", "-", stdin=source).stdout == "0: a\\n\n1: <b>\n2: \ufffd[2J\n"
    assert sitemapper("analyse", "-", "--source", stdin=source).stdout == source
    assert json.loads(sitemapper("analyse", "-", "--format", "json", stdin=source).stdout)["tags"] == [
        {"element": "b", "kind": "start", "attributes": {}, "line": 2}
    ]


def test_the_page_of_links_runs_nothing(sitemapper):
    source = "<a href='javascript:alert(1)'>&lt;script&gt;</a><a href='http://a.test/?\"'>A</a>"
    written = sitemapper("links", "-", "--format", "html", stdin=source).stdout
    assert [link.url for link in find_links(written).links] == ["http://a.test/?%22"]
    assert "<script>" not in written


def test_a_record_in_csv_is_no_formula(sitemapper):
    done = sitemapper("lists", "-", "--format", "csv", stdin="<p>=1+1 is two<p>@home at last")
    assert [row["text"] for row in csv.DictReader(io.StringIO(done.stdout))] == [
        "'=1+1 is two",
        "'@home at last",
    ]


def test_a_saved_sequence_applies_to_another_page(sitemapper):
    sitemapper("sequences", "-", "--save", "saved", stdin="<b>1</b><i></i><b>2</b>")
    done = sitemapper("sequences", "-", "--load", "saved", "--format", "json", stdin="<b href=x>3</b>")
    tags = [{"name": "b", "text": "3", "link": "x"}, {"name": "/b", "text": "", "link": None}]
    assert json.loads(done.stdout) == {
        "sequences": [{"tags": ["b", "/b"], "instances": [{"match": "exact", "score": None, "tags": tags}]}]
    }


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("links absent.html", 2, "cannot read absent.html"),
        ("links - --deny (", 2, "not a regular expression"),
        ("sequences - --min-count 1", 2, "at least 2"),
        ("sequences - --tags li", 2, "two tags"),
        ("sequences - --save saved", 3, "nothing repeats"),
        (f"analyse http://127.0.0.1:{reserve_port()}/", 3, "connection refused"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_input_gets_one_line(sitemapper, arguments, status, cause):
    (line,) = sitemapper(*arguments.split(), status=status, stdin="").stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize("tool", [find_lists, find_sequences])
def test_too_many_tags_are_refused(tool):
    with pytest.raises(SitemapperError, match="1,000,000 tags"):
        tool("<p>" * 1_000_001)


def test_the_manuals_examples_hold(tmp_path, monkeypatch, sitemapper):
    blocks = re.findall(r"```(\w+)\n(.*?)```", (PROJECT / "docs/pages.md").read_text(), re.DOTALL)
    (tmp_path / "shop.html").write_text(dict(blocks)["html"])
    for block in (block for language, block in blocks if language == "console"):
        command, _, shown = block.partition("\n")
        assert sitemapper(*shlex.split(command)[2:]).stdout.replace(str(tmp_path), "/www") == shown
    monkeypatch.chdir(tmp_path)
    session = "\n".join(block for language, block in blocks if language == "pycon")
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session, {}, "pages", None, 0))
    assert (results.failed, results.attempted) == (0, session.count(">>>"))
