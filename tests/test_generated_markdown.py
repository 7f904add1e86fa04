"""Markdown and MDX that a generator builds."""

import pytest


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
        *("first", "own-slug", "/elsewhere/", "/logo.png", "b.md#twice_1", "b.md#marked"),
    ]
    bad = {
        **dict.fromkeys(["./gone", "../b.md", "gone.png"], "not-found"),
        "b#gone": "missing-anchor",
        **dict.fromkeys(["/tags/", "deep", "api.md#made"], "generated"),
        **dict.fromkeys(["{{ site.baseurl }}/b/", "{% link b.md %}", '{{< ref "b" >}}'], "template"),
    }
    contents = {
        "site/_config.yml": "",
        "site/static/logo.png": "",
        "docs/a.md": "\n".join(f"[x]({href})" for href in (*bad, *good)),
        "docs/b.md": "## Setting up {#own-name}\n## Café & tea\n# Twice\n# Twice\nText\n{: #marked }",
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
"""


def test_text_in_a_generators_blocks_counts_and_code_does_not(check):
    found = check({"mkdocs.yml": "", "a.md": BLOCKS})
    assert [each[1:3] for each in found] == [(line, f"/{line}.md") for line in (1, 3, 7, 12, 19)]


MDX = """\
import Tabs from './no.md';
export const link = <a href="no.md">x</a>;

<Tabs items={[{ a: "}" }, <a href="no.md">x</a>]}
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
"""


@pytest.mark.parametrize("name", ["a.mdx", "a.md"])
def test_links_in_components_count_and_javascript_does_not(check, name):
    found = check({"docusaurus.config.ts": "", name: MDX})
    assert [each[1:3] for each in found] == [(7, "/7.md"), (7, "/7b.md"), (20, "/20.md"), (24, "/24.png")]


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
