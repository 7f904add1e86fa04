"""Local folders, files and patterns."""

import os

from tests.support.web import page


def test_a_folder_behaves_as_a_static_host(crawl_folder):
    good = [
        "/docs",
        "docs/#part",
        "docs/index.html",
        "about",
        "about.html?v=1",
        "Q%26A%20%C3%BC.html",
        "blog",
    ]
    good += ["http://site.test/about.html", "docs//index.html"]
    result = crawl_folder(
        {
            "index.html": page(*good, "docs/#nope", "files/", "About.html", "about.html/", "%00"),
            "docs/index.html": "<p id=part>",
            "about.html": "About",
            "Q&A ü.html": "Questions",
            "blog.html": "Blog",
            "blog/logo.png": "",
            "files/data.txt": "",
            "stray.html": page("lost.html", "stray2.html"),
            "stray2.html": "Linked from an orphan",
        }
    )
    assert set(result.problems) == {
        "/docs/#nope",
        "/files/",
        "/About.html",
        "/about.html/",
        "/%00",
        "/lost.html",
    }
    assert result.pages == [
        "/",
        "/Q&A%20%C3%BC.html",
        "/about.html",
        "/blog",
        "/docs/",
        "/stray.html",
        "/stray2.html",
    ]
    assert result.problem("/About.html")["suggestion"] == "/about.html"
    assert [(each["url"], each["final"]) for each in result.report["redirects"]] == [("/docs", "/docs/")]
    assert (
        result.report["orphans"]
        == [url for url, node in result.nodes.items() if node["orphan"]]
        == ["/stray.html"]
    )
    assert result.report["complete"]


def test_nothing_outside_the_root_is_read(tmp_path, files, crawl_folder):
    (tmp_path / "diary.html").write_text("<title>Private</title>")
    root = files({"real.html": "Real"})
    (root / "leak.html").symlink_to("../diary.html")
    (root / "up").symlink_to("..")
    (root / "same.html").symlink_to("real.html")
    (root / "ring").symlink_to("ring")
    os.mkfifo(root / "pipe.html")
    escapes = ["../diary.html", "..%2Fdiary.html", "leak.html", "up/diary.html", "ring", "pipe.html"]
    result = crawl_folder({"index.html": page(*escapes, "same.html", (tmp_path / "diary.html").as_uri())})
    assert set(result.problems) == {"/" + escape.removeprefix("../") for escape in escapes}
    assert result.pages == ["/", "/real.html", "/same.html"]
    assert "Private" not in result.raw("jsonl")


def test_without_a_base_url_the_folder_is_still_the_root(files, crawl):
    root = files(
        {
            "a/b.html": page("/c.html", "../../c.html", "/none", "//cdn.test/x"),
            "c.html": "<base href=/a/><a href=b>",
        }
    )
    result = crawl(root.as_uri(), start=root, clean_urls=False, also=["shtml"])
    assert set(result.problems) == {"/none", "/a/b"}
    assert result.pages == ["/a/b.html", "/c.html"]
    assert result.items["https://cdn.test/x"]["reason"] == "external"
    assert 'href="/c.html"' in result.raw("shtml")


def test_a_base_url_may_be_a_subfolder(files, crawl):
    root = files({"index.html": page("/docs/a.html", "/elsewhere"), "a.html": "A"})
    result = crawl("https://site.test", start=root, base_url="https://site.test/docs")
    assert (result.pages, result.problems) == (["/docs/", "/docs/a.html"], {"/elsewhere": "outside-base"})


FILES = {
    "guide/a.htm": page("b.html#here", "b.html#not", "none.html", "../top.html"),
    "guide/b.html": "<p id=here>" + page("unseen.html"),
    "top.html": "Top",
}


def test_a_pattern_checks_its_files_and_follows_no_link(files, crawl):
    root = files(FILES)
    result = crawl(root.as_uri(), start=root / "guide/*.htm")
    assert set(result.problems) == {"/guide/b.html#not", "/guide/none.html"}
    assert result.report["left_out"] == {"outside-root": 1}


def test_root_widens_what_a_file_may_link_to(files, crawl):
    root = files(FILES)
    result = crawl(root.as_uri(), start=root / "guide/a.htm", root=root)
    assert (result.items["/top.html"]["verdict"], result.report["left_out"]) == ("ok", {})


def test_files_that_a_shell_has_expanded(files, sitemapper):
    files(FILES)
    shown = sitemapper("check", "site/guide/a.htm", "site/guide/b.html", status=1).stdout
    assert 'in site/guide/b.html:1 "unseen.html"' in shown
    assert "Orphans" not in shown


def test_a_start_with_nothing_to_check_is_refused(files, sitemapper):
    files({"notes.txt": ""})
    assert "no HTML or Markdown file" in sitemapper("check", "site", status=3).stderr
    assert "no file matches" in sitemapper("check", "site/*.html", status=2).stderr
    assert "no file or folder" in sitemapper("check", "missing.html", status=2).stderr
