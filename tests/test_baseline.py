"""A baseline in text excuses each page's links, and nothing else."""

import json
import shutil

import pytest

from tests.support.web import page

SITE = {
    "index.html": page("b.html", "gone", "b.html#größe", "htps://x"),
    "b.html": page("lost") + '<img src="">',
}


@pytest.fixture
def known(tmp_path, files, sitemapper):
    files(SITE)
    sitemapper("check", "site", "-O", "known.txt:baseline", status=1)
    return tmp_path / "known.txt"


def test_it_is_sorted_text_that_holds_wherever_the_site_lies(tmp_path, known, sitemapper):
    assert known.read_text().splitlines() == [
        "/ /b.html#gr%C3%B6%C3%9Fe",
        "/ /gone",
        "/ htps://x",
        "/b.html /lost",
        '/b.html src=""',
    ]
    shutil.move(tmp_path / "site", tmp_path / "moved")
    done = sitemapper("check", "moved", "--baseline", "known.txt")
    assert (done.stdout, "5 problems already in the baseline" in done.stderr) == ("", True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_may_be_edited_and_saved_anywhere(known, sitemapper, encoding):
    edited = "# Reviewed\n\n" + known.read_text().replace(" ", "\t ").replace("\n", " \r\n")
    known.write_bytes(edited.encode(encoding))
    assert sitemapper("check", "site", "--baseline", "known.txt").stdout == ""


def test_a_new_link_to_a_known_target_fails_and_is_marked_everywhere(tmp_path, known, files, sitemapper):
    files({"b.html": page("gone") + '<img src="">'})
    flags = (f"-O{name}.out:{name}" for name in ("report", "sarif", "md", "github", "junit"))
    printed = sitemapper("check", "site", "--baseline", "known.txt", *flags, status=1).stdout
    assert "in site/b.html" in printed
    assert "in site/index.html" not in printed
    assert "No longer needed in the baseline:\n  /b.html /lost\n" in printed

    report = json.loads((tmp_path / "report.out").read_text())
    [new] = (problem for problem in report["problems"] if problem["new"])
    assert ([use["new"] for use in new["referrers"]], report["stale"]) == ([False, True], ["/b.html /lost"])
    results = json.loads((tmp_path / "sarif.out").read_text())["runs"][0]["results"]
    assert [(each["level"], each["baselineState"]) for each in results] == [
        ("error", "new"),
        *[("warning", "unchanged")] * 4,
    ]
    assert (tmp_path / "md.out").read_text().count("**New:**") == 1
    assert (tmp_path / "github.out").read_text().count("::error ") == 1
    assert (tmp_path / "junit.out").read_text().count("(new)") == 1


def test_what_was_not_checked_is_not_called_stale(known, files, sitemapper):
    known.write_text(known.read_text() + "/ https://other.test/gone\n/deleted.html /gone\n")
    files({"index.html": SITE["index.html"] + page("https://other.test/gone")})
    assert sitemapper("check", "site/index.html", "--baseline", "known.txt").stdout == ""
    printed = sitemapper("check", "site", "--baseline", "known.txt", "--no-check-anchors").stdout
    assert printed == "No longer needed in the baseline:\n  /deleted.html /gone\n\n"


def test_a_link_that_was_unverified_fails_once_it_is_broken(known, sitemapper):
    known.write_text(known.read_text().replace("/gone", "/gone (unverified)"))
    assert "/gone" in sitemapper("check", "site", "--baseline", "known.txt", status=1).stdout


def test_another_file_is_refused_with_its_line(known, sitemapper):
    known.write_text("/ /gone\nDear diary\n")
    assert (
        "line 2 should be a page and a target"
        in sitemapper("check", "site", "--baseline", "known.txt", status=3).stderr
    )
