"""Markdown is checked as a code forge shows it."""

import subprocess

import pytest

from sitemapper.parsing.markdown.anchors import heading_anchors
from tests.support.product import need

EVERY_KIND = """\
---
title: "[front](no-front.md)"
---
# Title

A paragraph with `[code](no-code.md)` that
goes on to [inline](bad-7.md) and `a span
over lines` and ![an
image](bad-8.png) and [a reference][ref], [bad-9].

> - quoted
>   [listed](<bad 12.md> "title")

| a | b |
|---|---|
| x | y |
| x | [cell](bad-17.md) |

<p align="center">
  <!-- <a href="no-comment.md">x</a> -->
  <img
    src="bad-21.png">
</p>

text <b
class=x>bold</b> <a href="bad-26.md">inline HTML</a> <!-- [x](no-inline-comment.md) -->

```md
[fenced](no-fence.md)
```

    [indented](no-indent.md)

\\[escaped](no-escape.md), $f[i](x)$ and a note.[^1]

[^1]: With [a link](bad-36.md).

[ref]: bad-ref.md
[bad-9]: bad-9.md
[unused]: no-unused.md
<script src="no-script.js"></script>

Heading with [a link](bad-43.md)
---
"""


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-16")])
def test_every_kind_of_link_has_its_exact_line_and_code_counts_for_nothing(check, newline, encoding):
    saved = EVERY_KIND.replace("\n", newline).encode(encoding)
    found = {target: line for _, line, target, _ in check({"README.md": saved})}
    numbered = {f"/bad-{line}.md": line for line in (7, 9, 17, 26, 36, 43)}
    assert found == numbered | {"/bad-8.png": 8, "/bad-ref.md": 9, "/bad%2012.md": 12, "/bad-21.png": 21}


@pytest.mark.parametrize(
    ("headings", "anchors"),
    [
        (["What's new?", "C++ & Rust", "snake_case-name"], ["whats-new", "c--rust", "snake_case-name"]),
        (["Größe ändern", "设置 1.2", "🚀 Launch", "हिन्दी"], ["größe-ändern", "设置-12", "-launch", "हिन्दी"]),
        (["Use", "Use 1", "Use", "Use"], ["use", "use-1", "use-2", "use-3"]),
    ],
)
def test_headings_get_the_anchors_that_github_gives(headings, anchors):
    assert [*heading_anchors(headings)] == anchors


def test_anchors_come_from_headings_as_shown_and_from_html(check):
    guide = "# The `run()` *command*\n\n## [Linked](a.txt) ![x](a.txt)\n\n<h2>Raw</h2>\n\n"
    guide += "<a name=Own></a>\n```\n# Not\n```"
    good = "the-run-command", "linked-", "raw", "own", "RAW", "user-content-raw", "top", ""
    readme = "\n".join(f"[x](guide.md#{name})" for name in (*good, "not", "L1", "a=b"))
    found = check({"README.md": readme, "guide.md": guide, "a.txt": ""})
    assert [target for _, _, target, _ in found] == ["/guide.md#not", "/guide.md#L1", "/guide.md#a=b"]


def test_a_link_may_lead_to_any_file_or_folder_of_the_repository(check):
    good = (
        "../src",
        "../src/",
        "/src/a.py#L3",
        "../p.html#x",
        "/",
        "..#top-title",
        "b.md?plain=1#L9",
        "../LICENSE",
    )
    bad = "b", "B.md", "..#none", "../../../issues", "file:///home/me/a.md"
    contents = {
        "docs/a.md": "\n".join(f"[x]({href})" for href in (*good, *bad)),
        "README.md": "# Top title\n[x](no)",
    }
    contents |= dict.fromkeys(["src/a.py", "p.html", "docs/b.md", "LICENSE"], "<a href=unread>")
    found = check(contents, "docs/a.md")
    assert [(line, reason) for _, line, _, reason in found] == [
        (9, "not-found"),
        (10, "not-found"),
        (11, "missing-anchor"),
        (12, "outside-repository"),
        (13, "outside-repository"),
    ]


IGNORING = dict.fromkeys(
    [
        "README.md",
        "docs/a.md",
        "docs/draft-b.md",
        "docs/draft-kept.md",
        "node_modules/x/README.md",
        "build/c.md",
    ],
    "[x](none.md)",
) | {".gitignore": "/build/\ndraft-*\n", "docs/.gitignore": "!draft-kept.md\n", "build/index.html": "Built"}


@pytest.mark.parametrize("starts", [["."], ["**/*.md"], ["README.md", "docs"], ["README.md", "docs/**/*.md"]])
def test_ignored_files_are_left_alone(check, starts):
    assert [file for file, *_ in check(IGNORING, *starts)] == ["README.md", "docs/a.md", "docs/draft-kept.md"]


@pytest.mark.parametrize("start", ["build/c.md", "build/*.md"])
def test_what_is_named_is_checked_even_if_ignored(check, start):
    assert [file for file, *_ in check(IGNORING, start)] == ["build/c.md"]


@pytest.mark.parametrize("name", ["demo.html", "index.html"])
def test_a_folder_with_html_says_that_its_markdown_was_not_read(files, sitemapper, name):
    files({"README.md": "[x](none.md)", name: "Demo", "node_modules/a/README.md": ""})
    assert "1 Markdown file not read" in sitemapper("check", "site").stderr


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("[$merge](a.md), [$out](b.md) and [US$](c.md)", ["/a.md", "/b.md", "/c.md"]),
        ("Use $foo, see [this](a.md), then `$bar` or `$`", ["/a.md"]),
        ("Pass $name as in `f($x)` or `a[i](x)`", []),
        ("From $5 at [the shop](a.md) to 9 $ or US$7", ["/a.md"]),
        ("## [$ref](README.md) and $a_1$\n[x](#ref-and-a_1)", []),
        ("**$f[i](x)$**, ($g[\\$](y)$) and $$ h[i](z) $$", []),
    ],
)
def test_only_maths_between_dollar_signs_hides_a_link(check, text, targets):
    assert [found[2] for found in check({"README.md": text}, status=int(bool(targets)))] == targets


def test_a_scheme_with_no_host_is_a_link_only_if_it_is_written_as_one(check):
    found = check({"a.md": "Use http://, https://<host>/ or https://$HOST/.\nBut [this](http://) is wrong."})
    assert [(line, reason) for _, line, _, reason in found] == [(2, "invalid-url")]


def test_starts_may_stand_on_both_sides_of_a_flag(check):
    contents = {"a.md": "[x](1.md)", "b.md": "[x](2.md)"}
    assert [found[2] for found in check(contents, "a.md", "--deny", "/vendor/", "b.md")] == ["/1.md", "/2.md"]


def test_a_link_that_works_only_on_its_authors_machine_is_unverified(tmp_path, check):
    hrefs = [f"../{tmp_path.name}/a.md", (tmp_path / "a.md").as_uri(), "C:/me/a.png", "C:\\me\\a.png"]
    text = "\n".join(f"[x]({href})" for href in (*hrefs, "docs/../a.md"))
    found = check({"README.md": text, "a.md": ""}, status=0)
    assert [(line, reason) for _, line, _, reason in found] == [
        (n, "outside-repository") for n in (1, 2, 3, 4)
    ]


def test_a_pull_requests_template_may_link_from_the_pull_request(check):
    text = "[x](../blob/main/a.md)\n[x](../a.md)"
    found = check({".github/PULL_REQUEST_TEMPLATE.md": text, ".github/b.md": text, "a.md": ""})
    assert [(line, reason) for _, line, _, reason in found] == [(1, "outside-repository"), (1, "not-found")]


def test_a_stray_html_file_does_not_hide_a_repositorys_markdown(files, sitemapper):
    files({"README.md": "[x](none.md)", "docs/a.md": "A", "demo/a.html": "Demo"})
    done = sitemapper("check", "site", status=1)
    assert "  site/none.md  404 not found" in done.stdout
    assert done.stderr.startswith("2 pages, 1 broken link")
    assert "1 HTML file not read" in done.stderr
    assert "separate runs" in sitemapper("check", "site/README.md", "site/demo", status=2).stderr
    files({"docs/b.md": "B"})
    assert "separate runs" in sitemapper("check", "site/docs", "site/demo", status=2).stderr


def test_a_missing_markdown_file_is_not_taken_for_a_host(sitemapper):
    assert (
        "no file or folder; if it is a site, add https://" in sitemapper("check", "gov.md", status=2).stderr
    )


def test_a_huge_file_is_refused_and_fails_the_check(files, sitemapper):
    files({"README.md": "word " * 1_000_001})
    assert "too large" in sitemapper("check", "site", status=3).stderr


def test_a_symlinked_file_is_checked_only_where_it_lies(tmp_path, check):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").symlink_to("../README.md")
    assert check({"README.md": "# Top\n[x](docs/index.md#top)"}, status=0) == []


def test_external_links_are_checked_only_on_request(serve, check):
    other = serve({"/fine": "Fine"})
    contents = {"README.md": f"See\n{other / 'gone'}, <{other / 'fine'}> and\n[this]({other / 'lost'})."}
    assert (check(contents, status=0), other.hits) == ([], [])
    found = check(contents, ".", "--check-external")
    assert [(line, target) for _, line, target, _ in found] == [(2, other / "gone"), (3, other / "lost")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_are_read_in_either_encoding(check, encoding):
    readme = ('`<meta charset="gbk">`' + "word " * 2000 + "\n# Café\n[x](é.md#été) [y](#café)").encode(
        encoding
    )
    assert check({"README.md": readme, "é.md": "# Été"}, status=0) == []


def test_what_the_forge_will_lack_or_answer_itself(tmp_path, check):
    hrefs = "a.log", "kept.log", "/../../issues", "lib/README.md", "full/none.md", "{{ base }}/a", "{{name}}/"
    contents = {
        "README.md": "\n".join(f"[x]({href})" for href in hrefs),
        ".gitignore": "*.log",
        ".gitmodules": "[submodule]\n\tpath = lib\n[submodule]\n\tpath = full\n",
        **dict.fromkeys(["a.log", "kept.log", "full/a.txt", "{{name}}/a.txt"], ""),
    }
    (tmp_path / "kept.log").touch()
    for words in (["init", "-q"], ["add", "kept.log"]):
        subprocess.run([need("git"), *words], cwd=tmp_path, check=True)
    found = {line: reason for _, line, _, reason in check(contents)}
    assert found == {1: "git-ignored", 3: "outside-repository", 4: "submodule", 5: "not-found", 6: "template"}


def test_files_are_ignored_as_git_ignores_them(tmp_path, check):
    bad = "[x](none.md)"
    hrefs = "src/build/a.txt", "logs/", "empty/", "a.log", "forced/", "lib/a.log", "texts/"
    contents = {
        ".gitignore": "texts/**\n!*.md\nbuild/\n!src/\n*.log\nforced/\n/notes.md",
        "README.md": "\n".join(f"[x]({href})" for href in hrefs),
        "lib/a.md": "[x](/a.log)\n[x](../../issues)\n[x](/README.md)",
        "src/a.md": "[x](a.log)",
        **dict.fromkeys(["texts/a.md", "forced/a.md", "forced/not-added.md"], bad),
        **dict.fromkeys(["src/build/a.txt", "logs/a.log", "a.log", "lib/a.log", "src/a.log", "notes.md"], ""),
    }
    for folder in ("empty", "forced"):
        (tmp_path / folder).mkdir()
    (tmp_path / "forced/a.md").touch()
    for words in (["init", "-q"], ["init", "-q", "lib"], ["add", "-f", "forced/a.md"]):
        subprocess.run([need("git"), *words], cwd=tmp_path, check=True)
    assert [(file, line, reason) for file, line, _, reason in check(contents, ".", "notes.md")] == [
        *(("README.md", line, "git-ignored") for line in (1, 2, 3, 4)),
        ("forced/a.md", 1, "not-found"),
        ("lib/a.md", 2, "outside-repository"),
        ("lib/a.md", 3, "not-found"),
        ("src/a.md", 1, "git-ignored"),
        ("texts/a.md", 1, "not-found"),
    ]
    assert [each[3] for each in check({}, "src", "--root", "src")] == ["git-ignored"]


def test_an_undefined_reference_is_broken_and_other_brackets_are_not(check):
    others = "rows[one][two], [a-z][0-9]+, [^one][^two], `[in][code]`, \\[not][this]\n\n- [fix][core] Faster"
    found = check({"README.md": f"See [the guide][lost],\n[Also][] and [it][known]. {others}\n\n[known]: /"})
    assert [each[1:] for each in found] == [
        (1, "reference [lost]", "undefined-reference"),
        (2, "reference [Also]", "undefined-reference"),
    ]


def test_both_spellings_of_a_joined_emoji_are_found(check):
    assert check({"README.md": "# 👨\u200d💻 Dev\n[a](#-dev) [b](#\u200d-dev)"}, status=0) == []


def test_deny_holds_for_files_that_are_named(check):
    contents = {"vendor/a.md": "[x](none.md)", "docs/long-name.md": "Fine"}
    for starts in (["vendor/a.md"], [*contents]):
        assert check(contents, *starts, "--deny", "/vendor/", status=0) == []


@pytest.mark.parametrize("start", ["site", "site/*.md", "--github-actions"])
def test_a_check_fails_if_deny_leaves_out_all_that_it_found(files, sitemapper, start):
    files({"a.md": "Fine", "b.md": "Fine"})
    assert "--deny left out every file" in sitemapper("check", start, "--deny", ".md", status=3).stderr


def test_a_suggestion_prefers_the_same_path_in_another_folder(files, sitemapper):
    links = "[a](privacy/README.md) [b](costs/README.md)"
    files({"guide.md": links, "ci/README.md": "", "rules/for/data/privacy/README.md": ""})
    printed = sitemapper("check", "site", status=1).stdout
    assert (printed.count("did you mean"), "data/privacy/README.md?" in printed) == (1, True)


def test_the_config_file_may_name_several_starts(tmp_path, files, sitemapper):
    files({"a.md": "", "b.md": "", "c.md": ""})
    (tmp_path / "sitemapper.toml").write_text('start = ["site/a.md", "site/b*.md"]')
    assert sitemapper("check").stderr.startswith("2 pages")


def test_an_undefined_reference_is_found_wherever_it_stands(check):
    texts = [
        "[Docs][docs] explain it.",
        "**[Docs][docs]**",
        "_[Docs][docs]_",
        "[`f`][docs]",
        "详见[文档][docs]。",
    ]
    texts += ["[![CI](ok.png)][docs]", "[![CI][badge]][docs]", "See [v1.2][docs]"]
    found = check({"README.md": "\n\n".join([*texts, "[badge]: ok.png"]), "ok.png": ""})
    assert [each[2] for each in found] == ["reference [docs]"] * len(texts)


@pytest.mark.parametrize("option", ["--ignore", "--deny"])
def test_a_pattern_leaves_nothing_out_for_the_folders_above_the_root(files, sitemapper, option):
    files({"README.md": "[a](gone.md) [b](site/lost.md) [c](<é b.md>)"})
    done = sitemapper("check", "site", "--root", "site", option, "/site/", option, "é b", status=1)
    assert "1 broken link" in done.stdout + done.stderr
    assert "gone.md" in done.stdout
