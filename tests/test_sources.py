"""A bad link is traced to the line that it was written on, or to none."""

import json

import pytest


@pytest.fixture
def trace(tmp_path, files, sitemapper):
    """Return each use of a bad link as (page, text, source)."""

    def trace(built, sources):
        files(built)
        for name, text in sources.items():
            (tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "docs" / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        arguments = "site", "--base-url", "https://site.test/", "--sources", "docs", "-O", "-:report"
        problems = json.loads(sitemapper("check", *arguments, status=1).stdout)["problems"]
        return [
            (
                use["page"].removeprefix("https://site.test"),
                use["text"],
                "{file}:{line}".format(**use["source"]) if "source" in use else None,
            )
            for problem in problems
            for use in problem["referrers"]
        ]

    return trace


@pytest.mark.parametrize(
    ("name", "written", "href"),
    [
        ("guide/a.md", "See [the *old* `page`](../gone.md).", "../../gone/"),
        ("guide/02-a.mdx", "See [the old\u00a0page](./01-gone.mdx#größe).", "/guide/gone#gr%C3%B6%C3%9Fe"),
        ("guide/a/_index.md", "[the old page]({{ site.baseurl }}/gone/)", "/gone/"),
        ("guide/a/README.md", "<a class=x href=/gone?a=1&amp;b=2>the old page</a>", "/gone?a=1&amp;b=2"),
        ("guide/a.md", "See [the old page][ref].\n\n[ref]: <gone_(old).pdf>", "../gone_(old).pdf"),
        ("guide/a.md", "[the old page](<my file.pdf>)", "../my%20file.pdf"),
        ("guide/a.md", "[the old page](#none)", "#none"),
        ("guide/a.rst", "See `the old page <../gone.html>`_.", "../gone.html"),
        ("guide/a.rst", "See `the old page`_.\n\n.. _the old page: /gone", "/gone"),
        ("guide/a.adoc", "See xref:gone.adoc[the old page].", "gone.html"),
        ("guide/a.org", "See [[file:gone.org][the old page]].", "gone.html"),
        ("guide/a.md", '[the old page]({{< relref "gone.md#x" >}})', "/gone/#x"),
        ("guide/a.md", "[![the old page](https://other.test/a.png)](/gone 'Title')", "/gone"),
        ("_posts/2020-01-02-a.md", "[the old page](/gone)", "/gone"),
        ("named-otherwise.md", "[the old page](/gone)", "/gone"),
    ],
)
def test_the_line_is_found_whatever_the_markup(trace, name, written, href):
    built = {"guide/a/index.html": f'<title>About A | Site</title><a href="{href}">the old page</a>'}
    found = trace(built, {name: f"---\ntitle: About A\n---\n\n{written}\n"})
    assert found == [("/guide/a/", "the old page", f"docs/{name}:5")]


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-16")])
def test_code_and_comments_are_passed_over_and_repeats_keep_their_order(trace, newline, encoding):
    source = "```\n[x](gone)\n```\n<!--\n[x](gone) -->\n`[x](gone)`\n[x](gone)\n\n[y](gone) and\n[x](gone)\n"
    built = {"a.html": "<a href=gone>x</a>\n<a href=gone>y</a>\n<a href=gone>x</a>"}
    found = trace(built, {"a.md": source.replace("\n", newline).encode(encoding)})
    assert [source for *_, source in found] == ["docs/a.md:7", "docs/a.md:9", "docs/a.md:10"]


def test_a_fenced_directive_is_no_code(trace):
    source = "```{note}\n[x](gone)\n```\n\n[y](gone)\n\n```\n[y](gone)\n```"
    found = trace({"a.html": "<a href=gone>x</a>\n<a href=gone>y</a>"}, {"a.md": source})
    assert [source for *_, source in found] == ["docs/a.md:2", "docs/a.md:5"]


def test_an_indented_example_is_code_and_an_indented_note_is_not(trace):
    source = "Write:\n\n    [x](gone)\n\n!!! note\n\n    [y](gone)\n"
    found = trace({"a.html": "<a href=gone>x</a>\n<a href=gone>y</a>"}, {"a.md": source})
    assert [source for *_, source in found] == [None, "docs/a.md:7"]


def test_a_file_of_the_pages_name_is_not_believed_against_one_of_its_title(trace):
    sources = {"setup.md": "# Old\n[x](/gone)", "next.md": "# New\n\n[x](/gone)\n[y](/gone)"}
    found = trace({"setup.html": "<title>New</title><a href=/gone>x</a>\n<a href=/gone>y</a>"}, sources)
    assert [source for *_, source in found] == [None, "docs/next.md:4"]


def test_the_fuller_address_wins(trace):
    built = {"a.html": "<a href=b.html>x</a>\n<a href=old/b.html>x</a>", "b.html": "B"}
    assert trace(built, {"a.md": "[x](b.md)\n[x](old/b.md)"}) == [("/a.html", "x", "docs/a.md:2")]


def test_a_templates_link_is_not_laid_to_a_page_that_has_the_same(trace):
    footer = "\n<footer><a href=/gone>Imprint</a></footer>"
    built = {
        "a.html": f"<a href=/gone>Imprint</a>{footer}",
        "b.html": footer,
        "c.html": f"<a href=/gone>law</a>{footer}",
    }
    sources = {
        "a.md": "[Imprint](/gone)",
        "b.md": "Imprint: none",
        "c.md": "[law](/gone)",
        "draft.md": "[Imprint](/gone)",
    }
    assert [each for each in trace(built, sources) if each[2]] == [("/c.html", "law", "docs/c.md:1")]


def test_a_menus_link_is_not_laid_to_a_sentence_that_names_the_same_page(trace):
    built = {"a.html": "<a href=gone.html>Hooks</a>\n<a href=gone.html>hooks</a>\n<a href=gone.html>Gone</a>"}
    found = trace(built, {"a.md": "title: Gone\n\nHooks: see [hooks](gone.md)."})
    assert [source for *_, source in found] == [None, "docs/a.md:3", None]


def test_a_template_or_an_included_file_is_named_if_it_alone_has_the_link(trace):
    built = {"a.html": "<a href=/gone>Imprint</a>\n<a href=/lost>Licence</a>"}
    sources = {
        "a.md": "{% include terms.md %}",
        "terms.md": "\n[Licence](/lost)",
        "theme/base.html": '\n\n<a href="/gone">Imprint</a>',
    }
    assert [source for *_, source in trace(built, sources)] == ["docs/theme/base.html:3", "docs/terms.md:2"]


def test_translations_and_versions_keep_their_own_files(trace):
    pages = {
        "a/index.html": "a.en.md",
        "de/a/index.html": "a.de.md",
        "v1/b.html": "v1/b.md",
        "b.html": "b.md",
    }
    found = trace(dict.fromkeys(pages, "<a href=/gone>x</a>"), dict.fromkeys(pages.values(), "[x](/gone)"))
    assert {source for page, _, source in found if page == "/a/"} == {"docs/a.en.md:1"}
    assert [source for *_, source in found] == [
        f"docs/{name}:1" for name in ("a.en.md", "b.md", "a.de.md", "v1/b.md")
    ]


def test_every_output_prefers_the_source(tmp_path, trace, sitemapper):
    trace({"index.html": "<a href=#größe>x</a>"}, {"index.md": "\n\n[x](#größe)"})
    outputs = {"md": "docs/index.md:3", "junit": "docs/index.md:3", "html": "docs/index.md:3"}
    outputs |= {
        "github": "file=docs/index.md,line=3,",
        "sarif": '"docs/index.md"',
        "problems_csv": '"docs/index.md",3',
    }
    flags = (f"-O{name}.out:{name}" for name in outputs)
    printed = sitemapper("check", "site", "--sources", "docs", *flags, status=1).stdout
    assert '#größe  missing anchor\n    in docs/index.md:3 "x"' in printed
    for name, place in outputs.items():
        assert place in (tmp_path / f"{name}.out").read_text(), name


def test_a_minified_page_gets_columns(files, sitemapper):
    files({"index.html": f"<p>{'.' * 297}<a href=gone>x</a><img src=no.png>"})
    printed = sitemapper("check", "site", status=1).stdout
    assert 'in site/index.html:1:301 "x"' in printed
    assert "in site/index.html:1:319\n" in printed


def test_sources_must_be_a_folder(files, sitemapper):
    files({"index.html": "Home"})
    assert "nowhere is no folder" in sitemapper("check", "site", "--sources", "nowhere", status=2).stderr
