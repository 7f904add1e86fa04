"""The CSV tables, the workbook, the sitemap's extensions and the include, in the programs that use them."""

import csv
import io
import re
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import turbohtml

from sitemapper.exporters import csv as tables
from sitemapper.exporters import workbook
from tests.support.product import need
from tests.support.reading import site_of
from tests.support.services import apache, fetch
from tests.support.web import page

PAGES = {
    "/": page("a#nope", "a", title="=1+1") + "\n<a href=gone rel=nofollow>@SUM(1;=2+2)</a>",
    "/a": "<title>Café, “東京”</title><meta name=description content='{=1+1}'><h1>-3</h1>Two words"
    + page("/"),
}


def rows(text):
    return [*csv.reader(io.StringIO(text.replace("http://site.test", "")))]


def test_the_three_tables():
    site = site_of(PAGES)
    problems, links, pages = (
        "".join(render(site)) for render in (tables.render_problems, tables.render_links, tables.render_pages)
    )
    assert rows(problems) == [
        ["\ufeffpage", "line", "text", "url", "verdict", "reason", "status", "suggestion"],
        ["/", "1", "a#nope", "/a#nope", "broken", "missing-anchor", "200", ""],
        ["/", "3", "'@SUM(1;=2+2)", "/gone", "broken", "not-found", "404", ""],
    ]
    assert rows(links)[1:] == [
        ["/", "1", "a#nope", "a", "false", "/a#nope", "broken", "200", "/a"],
        ["/", "2", "a", "a", "false", "/a", "ok", "200", "/a"],
        ["/", "3", "'@SUM(1;=2+2)", "a", "true", "/gone", "broken", "404", "/gone"],
        ["/a", "1", "/", "a", "false", "/", "ok", "200", "/"],
    ]
    assert rows(pages)[2] == [
        "/a",
        "Café, “東京”",
        "/",
        "1",
        "1",
        "1",
        "true",
        "",
        "{=1+1}",
        "'-3",
        "4",
        "/a",
    ]


def test_the_workbook_says_where_excel_has_no_more_rows(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 20)
    (file,) = workbook.render(site_of({"/": page(*["/"] * 25)}), "site.xlsx")
    with zipfile.ZipFile(io.BytesIO(b"".join(file.chunks))) as book:
        summary, links = (book.read(f"xl/worksheets/sheet{number}.xml").decode() for number in (1, 4))
    assert "Links: 5 more rows are beyond Excel's limit" in summary
    assert ("5 more rows" in links, "<autoFilter" in links) == (True, True)


@pytest.mark.slow
def test_libreoffice_shows_page_text_as_text(tmp_path, crawl):
    crawl(
        PAGES, output=["site.xlsx", "pages.csv:pages_csv", "links.csv:links_csv", "problems.csv:problems_csv"]
    )
    office = [need("soffice"), f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    for words in ("site.xlsx", "--infilter=CSV:44,34,76 pages.csv links.csv problems.csv"):
        subprocess.run(
            [*office, "--convert-to", "fods", *words.split()], cwd=tmp_path, check=True, capture_output=True
        )
    opened = {path.stem: path.read_text() for path in tmp_path.glob("*.fods")}
    assert opened.keys() == {"site", "pages", "links", "problems"}
    assert set(re.findall('table:formula="(.*?)"', "".join(opened.values()))) <= {"of:=TRUE()", "of:=FALSE()"}
    assert all("Café, “東京”" in opened[name] for name in ("site", "pages"))
    sheets = ElementTree.fromstring(opened["site"]).iterfind(".//{*}spreadsheet/{*}table")
    names = [value for sheet in sheets for key, value in sheet.items() if key.endswith("}name")]
    assert names == ["Summary", "Findings", "Problems", "Links", "Pages", "URLs"]


def test_a_sitemap_with_translations_and_images(crawl_folder):
    head = "".join(
        f"<link rel=alternate hreflang={code} href={href}>"
        for code, href in {
            "de": "de.html",
            "fr": "gone.html",
            "xx": "de.html",
            "ja": "https://jp.test/",
        }.items()
    )
    body = "<nav><img src=logo.png></nav><img src='a&b.png'><img src=gone.png>"
    contents = {"index.html": f"<html lang=en>{head}{body}", "de.html": "De", "a&b.png": "", "logo.png": ""}
    result = crawl_folder(contents, also=["sitemap"], sitemap_alternates=True, sitemap_images=True)
    home = ElementTree.fromstring(result.text("sitemap"))[0]
    links = home.iterfind("{http://www.w3.org/1999/xhtml}link")
    assert {link.get("hreflang"): link.get("href") for link in links} == {
        "de": "/de.html",
        "ja": "https://jp.test/",
        "en": "/",
    }
    assert [each.text for each in home.iterfind("{*}image/{*}loc")] == ["/a&b.png"]


def test_apache_includes_the_map_in_a_page_in_latin_1(tmp_path, crawl):
    crawl(PAGES, output="www/map.shtml", include_bad=False)
    host_page = '<meta charset=iso-8859-1><h1>Übersicht</h1><!--#include virtual="/map.shtml" -->'
    Path(tmp_path, "www/index.shtml").write_text(host_page, encoding="latin-1")
    with apache(tmp_path, "AddOutputFilter INCLUDES .shtml\nOptions +Includes") as origin:
        shown = turbohtml.parse(fetch(f"{origin}/index.shtml", encoding="latin-1"))
    assert [*shown.stripped_strings] == ["Übersicht", "=1+1", "Café, “東京”"]


def test_an_invalid_url_has_its_fragment_once(files, sitemapper):
    links = sitemapper("map", files({"index.html": page("http://[bad#part")}), "-O", "-:links_csv").stdout
    assert rows(links)[1][5] == "http://[bad#part"
