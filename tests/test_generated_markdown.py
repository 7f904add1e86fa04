"""Markdown and MDX that a generator builds."""

from types import SimpleNamespace

import pytest

from sitemapper.model.policy import Dialect
from sitemapper.parsing.markdown import mdx
from sitemapper.parsing.markdown.rendering import render


def lines_and_reasons(found):
    return {line: reason for _, line, _, reason in found}


def test_a_generators_addresses_lead_to_their_sources(check):
    good = [
        *(
            "./b",
            "b/",
            "b.html#own-name",
            "b.md/",
            "../b/#setting-up",
            "/docs/b",
            "/b#cafe-tea",
            "sub/#in-index",
        ),
        *("first", "own-slug", "/elsewhere/", "/logo.png", "b.md#twice_1"),
    ]
    bad = {
        **dict.fromkeys(["./gone", "../b.md", "gone.png"], "not-found"),
        "b#gone": "missing-anchor",
        **dict.fromkeys(["/tags/", "deep", "api.md#made"], "generated"),
        **dict.fromkeys(["{{ site.baseurl }}/b/", "{% link b.md %}", '{{< ref "b" >}}'], "template"),
    }
    contents = {
        "site/docusaurus.config.js": "",
        "site/static/logo.png": "",
        "docs/a.md": "\n".join(f"[x]({href})" for href in (*bad, *good)),
        "docs/b.md": "## Setting up {#own-name}\n## Café & tea\n# Twice\n# Twice",
        "docs/api.md": "{% include api.html %}",
        "docs/sub/index.md": "# In index",
        "docs/c.md": "---\nslug: own-slug\naliases:\n  - /elsewhere/\n---",
        **dict.fromkeys(["docs/01-first.md", "docs/sub/far/deep.md"], ""),
    }
    assert lines_and_reasons(check(contents, "docs/a.md")) == dict(enumerate(bad.values(), 1))


def test_the_summary_counts_templates_and_points_to_the_build(files, sitemapper):
    files({"_config.yml": "", "a.md": '[x]({{ a }}) <a href="https://a.test/{{ b }}">y</a>'})
    said = sitemapper("check", "site").stderr
    assert "2 links with template syntax. Check the built folder with --sources" in said


BLOCKS = """\
!!! note "With [a link](1.md)"

    [x](3.md)

    === "Tab"

        [x](7.md)

            [code](no.md)

````{note}
[x](12.md)
```{code-block} md
[code](no.md)
```
````

<div markdown="1">
[x](19.md)
</div>

{% highlight html %}
<a href="no.md">code</a>

{% endhighlight %}

    [code](no.md)

<br>
[x](30.md) {% comment %}[x](no.md){% endcomment %}
<details><summary>Title</summary>
    <img src="32.png"
    >
```
[code](no.md)

```
</details>
{% comment %}[x](no.md){% endcomment %} [x](39.md)
[x](40 b.md "Title")
"""


def test_text_in_a_generators_blocks_counts_and_code_does_not(check):
    found = check({"mkdocs.yml": "", "a.md": BLOCKS})
    assert [each[1:3] for each in found] == [
        *((line, f"/{line}.md") for line in (1, 3, 7, 12, 19, 30)),
        *((32, "/32.png"), (39, "/39.md"), (40, "/40%20b.md")),
    ]


MDX = """\
import Tabs from './no.md';
export const link = <a href="no.md">x</a>;

<Tabs items={[{ a: "}" }, <a href="no.md">x</a>]} // See [this](no.md)
  onClick={() => 1 > 0}>
    <Tab title="It's one">
        Read [this](7.md) and <Link to="7b.md">that</Link>.
        ```html
        <a href="no.md">x</a>

        [code](no.md)
        ```
    </Tab>
</Tabs>

{/*
[later](no.md)

*/}
<Card href="20.md" /> <a href={home}>Home</a> {/* [no](no.md) */} [x](#own) [y](#named)

## Title {/* #own */}

<img id="named" src={"24.png"} />

export function handle(event) {
  const first = 0;

  return handlers[first](event);
}

<CodeBlock>{`
first()

handlers[0](event)
`}</CodeBlock> [x](36.md)

<video poster="38.png" />
<img srcSet="39.png 2x" />

```mdx-code-block
<Card href="42.md" />
```
"""


@pytest.mark.parametrize("name", ["a.mdx", "a.md"])
def test_links_in_components_count_and_javascript_does_not(check, name):
    found = check({"docusaurus.config.ts": "", name: MDX})
    targets = ["7.md", "7b.md", "20.md", "24.png", "36.md", "38.png", "39.png", "42.md"]
    assert [each[1:3] for each in found] == [(int(each.rstrip(".bmdpng")), f"/{each}") for each in targets]


@pytest.mark.parametrize("piece", ["{ /* ", "{", "<a b={", "{`", "export {\n\n", "{\n\n"])
def test_javascript_that_never_ends_costs_few_passes_over_the_file(monkeypatch, piece):
    source, tokens, scanned = piece * 4000 + "\n\n[x](last.md)", mdx._IN_CODE, []

    def search(text, start):
        found = tokens.search(text, start)
        scanned.append(found.end() - start)
        return found

    monkeypatch.setattr(mdx, "_IN_CODE", SimpleNamespace(search=search))
    assert "last.md" in render(source, Dialect.GENERATED, is_mdx=True).html
    assert 0 < sum(scanned) < 25 * len(source)


def test_a_label_is_found_in_any_file_and_a_plugin_may_define_a_reference(check):
    contents = {
        "conf.py": "",
        "index.md": "[a](#far) [b](far) [c](#gone)\n[d](pkg.run)",
        "b.md": "(far)=\n# Far\n:name: box\n[e](#box)",
    }
    assert [each[2:] for each in check(contents)] == [
        ("/index.md#gone", "missing-anchor"),
        ("pkg.run", "generated"),
    ]
    found = check({"mkdocs.yml": "", "index.md": "See [the class][pkg.Class]."}, status=0)
    assert lines_and_reasons(found) == {1: "generated"}


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("a.md", "[x](b.rst)", {1: "not-found"}),
        ("a.md", "[x](@/b.md)\n[x](gone.md)", {1: "generated", 2: "not-found"}),
        ("a.md", "<div markdown>[x](gone.md)</div>", {1: "not-found"}),
        ("a.md", "``` {note}\n[x](gone.md)\n```", {2: "not-found"}),
        ("a.md", '+++\ntitle = "[x](no.md)"\n+++\n[x](gone.md)', {4: "not-found"}),
        ("a.mdx", '<a\n  href="gone.md"\n>text</a> [x](lost.md)', {1: "not-found", 3: "not-found"}),
    ],
)
def test_links_are_judged_beside_a_generators_other_syntax(check, name, text, found):
    assert lines_and_reasons(check({"_config.yml": "", "b.md": "", name: text})) == found


MYST = """\
% [comment](no.md)

:::{code-block} python
handlers[0](event)
:::

::::{note}
:::{figure} 8.png
A [caption](9.md)
:::
::::

```{toctree}
---
maxdepth: 2
---
self
b
Title <19>
parts/*
Elsewhere <https://a.test/>
```

{doc}`b`, {doc}`a title <24>` and {doc}`python:index`
<project:25.md> [x](project:b.md#sec:far) [x](#sec:far)

```{image} 27\\.png
```
"""


def test_mysts_directives_and_roles_are_read(check):
    found = check({"conf.py": "", "index.md": MYST, "b.md": "(sec:far)=\n# Far"})
    assert [each[1:3] for each in found] == [
        *((8, "/8.png"), (9, "/9.md"), (19, "/19"), (24, "/24"), (25, "/25.md"), (27, "/27.png"))
    ]


def test_myst_may_take_a_fragment_for_a_class_or_a_method(check):
    links = "[](#Spawner)\n[](#os.getcwd)\n[](#gone)\n[](#Far)"
    found = check({"docs/conf.py": "", "docs/index.md": links, "docs/b.md": "(Far)=\n# B"})
    assert lines_and_reasons(found) == {1: "generated", 2: "generated", 3: "missing-anchor"}


def test_a_scripts_text_has_no_links_and_an_ignored_source_may_be_built(check):
    text = (
        "<script>\n\nhtml = `<a href='${name}/'>`\n</script> <a href=gone.md>\n\n[x](api/index)\n[x](api/no)"
    )
    found = check({".git/HEAD": "", ".gitignore": "/api/index.rst", "_config.yml": "", "a.md": text})
    assert lines_and_reasons(found) == {4: "not-found", 6: "generated", 7: "not-found"}


def test_links_start_from_the_folder_that_a_page_is_published_as(check):
    good = [
        "../#own",
        "../../img/p.png",
        "../my-page/",
        "../b/#a--b",
        "../b/#hi",
        "../v12/#_top",
        "../b/#marked",
    ]
    bad = {"../../posts/": "generated", "../tags/a/": "generated", "../gone/": "not-found"}
    contents = dict.fromkeys(
        ["hugo.toml", "static/img/p.png", "content/_index.md", "content/posts/p.md"], ""
    ) | {
        "content/docs/a.md": "\n".join(f"[x]({href})" for href in (*bad, *good)),
        "content/docs/_index.md": "# Own",
        "content/docs/b.en.md": "# A -- B\n# Hi :tada:\nText\n{: #marked }",
        "content/docs/My Page.md": "",
        "content/docs/v1.2.md": "",
    }
    assert lines_and_reasons(check(contents)) == dict(enumerate(bad.values(), 1))


def test_every_page_of_docusaurus_is_mdx(check):
    text = "<details>\n\n    [x](gone.md)\n\n</details>"
    found = check({"docusaurus.config.js": "", "docs/a.md": text, "README.md": text})
    assert [each[:2] for each in found] == [("docs/a.md", 3)]


def test_docusaurus_drops_its_prefix_for_static_files(check):
    text = "[x](pathname:///a.pdf)\n[x](pathname:///b.pdf)\n[x](pathname://../c.pdf)"
    found = check({"docusaurus.config.js": "", "static/a.pdf": "", "docs/a.md": text})
    assert lines_and_reasons(found) == {2: "generated", 3: "not-found"}


@pytest.mark.parametrize(("config", "lines"), [("mkdocs.yml", [2]), ("_config.yml", [1, 2])])
def test_only_python_markdown_takes_a_heading_without_a_space(check, config, lines):
    text = "[x](#setting-up)\n[x](#include)\n\n##Setting up##\n\n```\n#include\n```"
    assert [*lines_and_reasons(check({config: "", "docs/a.md": text}))] == lines


@pytest.mark.parametrize(("plugin", "reason"), [("gen-files", "generated"), ("search", "not-found")])
def test_a_plugin_may_fill_a_folder_that_has_no_pages_yet(check, plugin, reason):
    text = "\n".join(f"[x]({href})" for href in ("api/b.md", "new/c.png", "gone.md", "../out/d.md"))
    found = check({"mkdocs.yml": f"plugins:\n  - {plugin}:", "docs/a.md": text, "docs/api/index.md": ""})
    assert lines_and_reasons(found) == {1: reason, 2: reason, 3: "not-found", 4: "not-found"}


def test_a_tab_of_mkdocs_may_have_an_anchor(check):
    text = '[x](#on-linux) [x](#setting-up-on-linux)\n[x](#on-bsd)\n## Setting up\n=== "On Linux"\n    Text'
    assert lines_and_reasons(check({"mkdocs.yml": "", "docs/a.md": text})) == {2: "missing-anchor"}


def test_code_defines_no_anchor_and_includes_nothing(check):
    code = "`{#one}`\n```\n## A {#two}\n(three)=\n{{ value }}\n<<<<<<< HEAD\n```"
    found = check({"_config.yml": "", "a.md": "[x](b.md#one)\n[x](b.md#two)\n[x](b.md#three)", "b.md": code})
    assert lines_and_reasons(found) == dict.fromkeys([1, 2, 3], "missing-anchor")


def test_each_generator_has_its_own_rules_in_its_own_folders(check):
    # By page, its links and the reason why each is reported.
    pages = {
        "mk/text/a.md": {
            **dict.fromkeys(["../README.md", "sub/", "b.md#__tabbed_1_1"], "generated"),
            **dict.fromkeys(["intro/", "sub.md"], "not-found"),
            **dict.fromkeys(["b", "/b/", "01-intro/"]),
        },
        "jekyll/deep/a.md": {"/pic.png": "generated", "/deep/pic.png": None, "../main.css": None},
        "saurus/docs/deep/a.md": {"top.md": None, "/docs/top": None, "LICENSE.md": "not-found"},
        "saurus/docs/top.md": {"../README.md": "generated"},
        "docsify/deep/a.md": {"deep/a.md": None},
        "pkg/README.md": {"LICENSE.md": "not-found", "../LICENSE": None},
        "pkg/included.md": {"b.md": "generated", "gone.md": "not-found"},
        "pkg/copied.md": {"sub/c.md": "generated"},
    }
    contents = {page: "\n".join(f"[x]({href})" for href in links) for page, links in pages.items()}
    contents |= dict.fromkeys(
        [
            *("LICENSE.md", "mk/README.md", "mk/text/b.md", "mk/text/01-intro.md", "mk/text/sub/c.md"),
            *("jekyll/_config.yml", "jekyll/deep/pic.png", "jekyll/main.scss", "docsify/_sidebar.md"),
            *("saurus/docusaurus.config.js", "saurus/README.md"),
        ],
        "",
    )
    contents["mk/mkdocs.yml"] = "docs_dir: text"
    contents["mk/text/news.md"] = '--8<-- "../pkg/included.md"'
    contents["mk/text/copy.md"] = contents["pkg/copied.md"]
    assert {(page, line): reason for page, line, _, reason in check(contents)} == {
        (page, line): reason
        for page, links in pages.items()
        for line, reason in enumerate(links.values(), 1)
        if reason
    }


def test_a_theme_file_alone_is_no_generator(check):
    assert len(check({"src/theme.config.ts": "", "a.md": "[x](b)", "b.md": ""})) == 1
