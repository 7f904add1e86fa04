"""`sitemapper audit` and its rules."""

import json
import random
import re
import shutil
from collections import defaultdict

import pytest

from sitemapper.analysis.audit import SUBJECTS
from sitemapper.analysis.similarity import near_groups, signature
from sitemapper.model.findings import RULE_NAMES
from sitemapper.model.languages import fault_of_code
from tests.support.make_docs import rules_as_markdown
from tests.support.product import PROJECT
from tests.support.web import Answer, page, redirect

RULES = [rule for subject in SUBJECTS for rule in subject.checks]
VIEWPORT = "<meta name=viewport content=width=device-width>"


def prose(seed, length=120):
    choose = random.Random(seed)
    return " ".join("".join(choose.choices("abcdefghijklmnopqrstuvwxyz", k=5)) for _ in range(length))


def sound(name, *hrefs, head="", body="", text=None, title=None, lang="en", footer=""):
    """A page with no fault but those that it is given. Its frame is long, and not marked up as one."""
    return (
        f"<html lang='{lang}'><title>{f'The page {name}' if title is None else title}</title>{VIEWPORT}"
        f"<meta name=description content='All that there is to say about {name}'>{head}"
        f"<div>{prose('frame', 900)}</div>"
        f"<h1>{name}</h1><p>{text or prose(name)}</p>{body}{page('/', *hrefs)}<footer>{footer}</footer>"
    )


def canonical(url):
    return f"<link rel=canonical href='{url}'>"


def alternates(**urls):
    return "".join(f"<link rel=alternate hreflang={code} href={url}>" for code, url in urls.items())


def found(result):
    urls = defaultdict(list)
    for finding in result.report["findings"]:
        urls[finding["rule"]].append(finding["url"])
    return urls


def test_each_rule_finds_its_fault_and_nothing_else(serve, crawl):
    pages = {
        "to-gone": {"head": canonical("gone")},
        "to-moved": {"head": canonical("old")},
        "to-hidden": {"head": canonical("hidden")},
        "to-copy": {"head": canonical("copy")},
        "copy": {"head": canonical("en"), "title": "en", "text": prose("en"), "lang": ""},
        "abroad": {"head": canonical("https://staging.test/abroad")},
        "torn": {"head": canonical("torn") + canonical("en")},
        "hidden": {"head": "<meta name=robots content=noindex>", "title": "", "body": "<img src=ok.png>"},
        "en": {"head": alternates(en="en", de="de", fr="fr", es="gone"), "title": "The same title"},
        "de": {
            "head": alternates(en="en", de="de") + "<link rel=alternate hreflang=en-UK href=en>",
            "title": "The same title",
        },
        "fr": {"lang": ""},
        "untitled": {"title": ""},
        "one": {"title": "One of two twins", "text": prose("twins")},
        "two": {"title": "One of two twins", "text": prose("twins") + " and a little more"},
        "late": {"body": canonical("en")},
        "latin": {"head": "<link rel=alternate hreflang=es-419 href=latin>"},
        "wordy": {"title": "A very long title " * 5, "head": "<title>Another</title>"},
        "brief": {"text": "Nothing more."},
        "plain": {"body": "<a href=plain?from=here>This page</a>"},
        "priceless": {
            "head": '<script type=application/ld+json>{"@context": "x", "@type": "Product"}</script>'
        },
        "mute": {"body": "<a href=en></a><a href=de aria-label=Deutsch></a><a href=#top></a>"},
        "blind": {"body": "<img src=ok.png><img src=ok.png?a alt=''><img src=big.png alt=Big>"},
        "data": {"head": '<script type=application/ld+json>{"@context": "x", "@type": "y",}</script>'},
        "good-data": {"head": '<script type=application/ld+json>{"@context": "x", "@graph": []}</script>'},
        "insecure": {"body": "<script src=http://cdn.test/a.js></script><a href=http://cdn.test/>CDN</a>"},
        "private": {"body": page("http://localhost:3000/", "http://192.168.0.1/", "https://example.org/")},
    }
    routes = {f"/{name}": sound(name, **faults) for name, faults in pages.items()}
    routes |= {f"/step-{n}": sound(n, f"step-{chr(ord(n) + 1)}" if n < "e" else "/") for n in "abcde"}
    listed = {*routes, "/", "/bare", "/like", "/end", "/lonely"} - {"/two"}
    unlisted = {"/to-gone", "/to-moved", "/to-hidden", "/to-copy", "/copy", "/abroad"}
    routes |= {
        "/": sound("home", *pages, "step-a", "bare", "like", "end", "old", "older", "secret", "later"),
        "/bare": "<html lang=en><title>Bare</title>" + page("/"),
        "/like": sound("like").replace("about like", "about home"),
        "/end": sound("end").replace('<a href="/">', "<a>"),
        "/lonely": sound("lonely"),
        "/plain?from=here": routes["/plain"],
        "/brief": routes["/brief"].replace("All that there is to say about", ""),
        "/old": redirect("/en"),
        "/older": redirect("/old"),
        "/later": redirect("/en", 302),
        **{path: Answer(type="image/png") for path in ("/ok.png", "/ok.png?a")},
        "/big.png": Answer(b"." * 600_000, type="image/png"),
        "/robots.txt": Answer("User-agent: *\nDisallow: /secret", type="text/plain"),
        "/sitemap.xml": Answer(
            "\n".join(f"https://site.test{path}" for path in listed - unlisted), type="text/plain"
        ),
    }
    result = crawl(
        "https://site.test", start=serve(routes) / "", base_url="https://site.test", read_sitemaps=True
    )
    assert found(result) == {
        "canonical-broken": ["/to-copy", "/to-gone", "/to-hidden", "/to-moved"],
        "canonical-foreign": ["/abroad"],
        "canonical-conflict": ["/torn"],
        "canonical-ignored": ["/late"],
        "views-indexable": ["/plain?from=here"],
        "hreflang-unsupported": ["/latin"],
        "link-to-temporary-redirect": ["/later"],
        "title-multiple": ["/wordy"],
        "title-length": ["/bare", "/wordy"],
        "description-length": ["/brief"],
        "thin-content": ["/brief"],
        "structured-data-incomplete": ["/priceless"],
        "viewport-missing": ["/bare"],
        "noindex": ["/hidden"],
        "sitemap-unindexable": ["/hidden"],
        "sitemap-lacks": ["/two"],
        "robots-blocked": ["/secret"],
        "hreflang-broken": ["/en"],
        "hreflang-no-return": ["/en"],
        "hreflang-invalid": ["/de"],
        "lang-missing": ["/fr"],
        "orphan": ["/lonely"],
        "deep-page": ["/step-e"],
        "dead-end": ["/end"],
        "redirect-chain": ["/older"],
        "link-to-redirect": ["/old"],
        "link-text-missing": ["/mute"],
        "private-link": ["/private"],
        "title-missing": ["/untitled"],
        "title-duplicate": ["/one", "/two"],
        "description-missing": ["/bare"],
        "description-duplicate": ["/", "/like"],
        "h1-missing": ["/bare"],
        "content-duplicate": ["/one", "/two"],
        "alt-missing": ["/blind"],
        "structured-data-invalid": ["/data"],
        "mixed-content": ["/insecure"],
        "large-image": ["/big.png"],
    }
    assert found(result).keys() == set(RULE_NAMES) - {"site-hidden", "sitemap-missing", "script-changed"}
    severities = [finding["severity"] for finding in result.report["findings"]]
    assert severities == sorted(severities, key=["error", "warning", "note"].index)


def test_a_duplicate_names_its_match_and_how_close_that_is(files, sitemapper):
    texts = {"a.html": prose(1, 300), "b.html": prose(1, 300) + prose(2, 20), "c.html": prose(3)}
    pages = {name: sound(name, *texts, text=text) for name, text in texts.items()}
    said = sitemapper("audit", files(pages | {"index.html": sound("home", *texts)})).stdout
    assert re.search(r'in site/b.html "about 9\d% the same as \S+/a.html"', said)


def test_a_fault_of_the_template_is_one_entry_and_only_errors_fail(files, sitemapper):
    names = ["index.html", "a.html", "b.html", "c.html"]
    files({name: sound(name, *names, footer="<img src=logo.png>") for name in names} | {"logo.png": ""})
    said = sitemapper("audit", "site", "--db", "site.db").stdout
    assert said.count("[alt-missing]") == 1
    assert "Image without an alt text, in the footer of 4 pages" in said
    assert sitemapper("audit", "site.db").stdout == said
    assert (
        "To fix: 0 errors, 0 warnings"
        in sitemapper("audit", "site.db", "--ignore-rules", "alt-missing").stdout
    )
    files({"a.html": sound("a", title="")})
    assert sitemapper("audit", "site", status=1).stdout.startswith("Errors:\n  No title, on 1 page")
    assert sitemapper("check", "site").stdout == ""
    assert (
        "did you mean alt-missing"
        in sitemapper("audit", "site", "--ignore-rules", "alt-mising", status=2).stderr
    )


def test_a_crawl_of_the_first_format_must_be_made_again(tmp_path, sitemapper):
    shutil.copy(PROJECT / "tests/samples/format-1.db", tmp_path / "old.db")
    assert "crawl again" in sitemapper("audit", "old.db", status=3).stderr
    report = json.loads(sitemapper("export", "old.db", "-O", "-:report").stdout)
    assert "title-missing" not in {finding["rule"] for finding in report["findings"]}


def test_near_copies_are_grouped_in_any_script():
    japanese = "".join(random.Random(1).choices("あいうえおかきくけこ山川田", k=600))
    texts = {name: prose(name, 300) for name in "abcdefgh"}
    texts |= {
        "a2": texts["a"].replace(texts["a"][:30], "other words"),
        "half": texts["b"][:900] + prose("x", 150),
    }
    texts |= {"j": japanese, "j2": f"前書き{japanese}"}
    assert near_groups((name, signature(text)) for name, text in texts.items()) == [["a", "a2"], ["j", "j2"]]


@pytest.mark.parametrize(
    ("codes", "are_valid"),
    [("en de-AT zh-Hant-TW es-419 fil X-Default", True), ("en_US en-UK jp eng us english", False)],
)
def test_language_codes(codes, are_valid):
    assert {fault_of_code(code) is None for code in codes.split()} == {are_valid}


def test_the_manual_is_made_from_the_rules():
    assert [rule.name for rule in RULES] == [*RULE_NAMES]
    assert rules_as_markdown() in (PROJECT / "docs/audit.md").read_text(), "run: make docs"
