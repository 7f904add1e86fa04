"""`sitemapper check`, its formats and its config file."""

import json
from xml.etree import ElementTree

import pytest

from sitemapper.model.errors import UsageError
from sitemapper.model.verdicts import Reason
from sitemapper.options.config import gather_options
from tests.support.product import PROJECT
from tests.support.web import Answer, page, redirect


def test_each_problem_is_printed_once_with_a_few_of_its_uses(serve, sitemapper):
    routes = {f"/{n}": page("contcat") for n in range(8)}
    routes |= {
        "/": page(*range(8), "contact", "members", "old"),
        "/contact": ".",
        "/old": redirect("/contact"),
    }
    site = serve(routes | {"/members": Answer(status=403)})
    done = sitemapper("check", site / "", status=1)
    assert done.stdout.replace(site.origin, "").splitlines() == [
        "Broken:",
        "  /contcat  404 not found",
        "    did you mean /contact?",
        "    on 8 pages:",
        *(f'    in /{n} line 1 "contcat"' for n in range(5)),
        "    and 3 more pages; --all lists them",
        "",
        "Unverified (these may well work in a browser):",
        "  /members  403 access denied",
        '    in / line 10 "members"',
        "",
        "Permanent redirects:",
        "  /old  is now /contact",
        '    in / line 11 "old"',
        "",
    ]
    assert "0 external links not checked." in done.stderr


@pytest.mark.parametrize(
    ("routes", "flags", "status"),
    [
        ({"/": page("a?x"), "/a?x": Answer(status=403)}, [], 0),
        ({"/": page("a"), "/a": Answer(status=403)}, ["--fail-on", "unverified"], 1),
        ({"/": page("a"), "/a": "A"}, ["--max-pages", "1"], 3),
        ({"/": page("gone", "a")}, ["--max-pages", "2"], 1),
        ({"/": Answer("Text", type="text/plain")}, [], 3),
    ],
)
def test_exit_status(serve, sitemapper, routes, flags, status):
    assert "external link" in sitemapper("check", serve(routes) / "", *flags, status=status).stderr


def test_all_prints_every_verdict(serve, sitemapper):
    site = serve({"/": page("old", "tel:1"), "/old": redirect("/", 302)})
    assert sitemapper("check", site / "", "--all").stdout.replace(site.origin, "").splitlines()[:3] == [
        "ok          /",
        "redirect    /old  moved temporarily to /",
        "skipped     tel:1  not a web address",
    ]


def test_uses_are_grouped_by_page_and_every_page_can_be_reached(tmp_path, files, sitemapper):
    pages = {f"{n}.html": f"<footer>{page('gone', 'gone')}</footer>" for n in range(8)}
    files({"index.html": page("alone", *pages), **pages})
    said = sitemapper("check", "site", "--all", "-O", "out.md", status=1).stdout.partition("Broken:")[2]
    for text in (said, (tmp_path / "out.md").read_text()):
        assert text.index("/gone") < text.index("in the footer of 8 pages") < text.index("/alone")
        assert all(text.count(f'{name}:1 "gone" (and 1 more, on line 2)') == 1 for name in pages)


def test_formats_for_ci(tmp_path, files, sitemapper):
    files({"index.html": page("my docs/"), "my docs/index.html": "\n<a href='x[1]'>`&lt;b>\x1b [a](b)</a>"})
    sitemapper("check", "site", "-O", "junit.xml", "-O", "out.sarif", "-O", "out.md", status=1)

    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), len(suite)) == ("3", "1", 3)
    assert suite.findtext("testcase/failure") == 'site/my docs/index.html:2 "`<b>\ufffd [a](b)"'

    (run,) = json.loads((tmp_path / "out.sarif").read_text())["runs"]
    (result,) = run["results"]
    assert (result["ruleId"], result["level"]) == (run["tool"]["driver"]["rules"][0]["id"], "error")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "site/my%20docs/index.html"},
        "region": {"startLine": 2},
    }

    assert '  - `` site/my docs/index.html:2 "`‹b>\ufffd [a](b)" ``\n' in (tmp_path / "out.md").read_text()


def test_a_team_can_commit_its_set_up(tmp_path, files, sitemapper):
    files({"index.html": page("soon.html")})
    (tmp_path / "pyproject.toml").write_text("[tool.sitemapper]\nstart = 'site'\nignore = ['soon']\n")
    assert sitemapper("check").stdout == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_arguments_beat_the_file_which_beats_settings(tmp_path, monkeypatch, encoding):
    monkeypatch.chdir(tmp_path)
    text = "max-pages = 5\ndelay = 2\naccept = [403]\ndeny = 'café'\n"
    (tmp_path / "sitemapper.toml").write_text(text, encoding, newline="\r\n")
    options = gather_options({"max_pages": "7"}, {"DOWNLOAD_DELAY": 1, "DOWNLOAD_TIMEOUT": 9})
    assert (options.max_pages, options.delay, options.timeout) == (7, 2, 9)
    assert (options.accept, options.deny) == ([403], ["café"])


@pytest.mark.parametrize(
    ("text", "cause"), [("ignor = 'x'", "did you mean ignore"), ("a =\xa01", "line 1.*no-break space")]
)
def test_a_mistake_in_the_file_names_the_file(tmp_path, text, cause):
    (tmp_path / "team.toml").write_text(text)
    with pytest.raises(UsageError, match=f"team.toml: .*{cause}"):
        gather_options({"config": tmp_path / "team.toml"}, {})


def test_the_manual_lists_every_reason():
    rows = (PROJECT / "docs/checking.md").read_text().splitlines()
    for reason in Reason:
        assert any(row.startswith(f"| `{reason.verdict}` |") and f"`{reason}`" in row for row in rows), reason
