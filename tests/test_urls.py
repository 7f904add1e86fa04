import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitemapper.model.errors import UsageError
from sitemapper.model.policy import CGI_PATTERNS, Policy, matches, repeats_itself
from sitemapper.model.urls import Mount, Scope
from sitemapper.options.starts import parse_start
from sitemapper.parsing.collector import LinkCollector

BASE = "http://site.test/a/b.html?q=1"


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("c", "http://site.test/a/c"),
        ("#x", BASE),
        ("?r=2#x", "http://site.test/a/b.html?r=2"),
        ("http:", BASE),
        ("../../../c", "http://site.test/c"),
        ("%2e%2E/c", "http://site.test/c"),
        ("..\\c", "http://site.test/c"),
        (" \n c\td ", "http://site.test/a/cd"),
        ("c #x", "http://site.test/a/c%20"),
        ("//EXAMPLE.test:80", "http://example.test/"),
        ("https://me:secret@site.test:443/@x", "https://site.test/@x"),
        ("http://bücher.test/ü?ü", "http://xn--bcher-kva.test/%C3%BC?%C3%BC"),
        ("http://0x7f.1/", "http://127.0.0.1/"),
        ("http://me:secret@[oops/#x", "http://[oops/#x"),
    ],
)
def test_a_link_resolves_as_in_a_browser(href, url):
    assert LinkCollector(BASE, "utf-8", Policy(Scope.around(BASE))).target(href) == url


def test_only_the_query_takes_the_pages_encoding():
    links = LinkCollector(BASE, "cp1252", Policy(Scope.around(BASE)))
    assert links.target("/ñ?ñ=π") == "http://site.test/%C3%B1?%F1=%26%23960%3B"


@pytest.mark.parametrize(
    ("name", "url", "inside"),
    [
        ("host", "http://www.site.test/x", True),
        ("host", "http://www.site.test:443/", True),
        ("host", "https://www.site.test:8443/", False),
        ("host", "https://site.test/", False),
        ("host", "https://www.site.test.evil.test/", False),
        ("host", "ftp://www.site.test/", False),
        ("folder", "https://www.site.test/docs/deep/x", True),
        ("folder", "https://www.site.test/docs-old/", False),
        ("domain", "https://blog.site.test/", True),
        ("domain", "https://site.test/", True),
        ("domain", "https://mysite.test/", False),
        ("domain", "https://evil.test/.site.test/", False),
    ],
)
def test_scope(name, url, inside):
    assert (url in Scope.around("https://www.site.test/docs/start?from=/a/", name)) is inside


@pytest.mark.parametrize(
    ("url", "is_cgi"),
    [
        ("http://site.test/CGI-BIN/x", True),
        ("http://site.test/x.Aspx", True),
        ("http://site.test/x;y", True),
        ("http://site.test/x.php.html", False),
        ("http://site.test/x.pl/", False),
        ("http://site.pl/", False),
    ],
)
def test_cgi_urls(url, is_cgi):
    assert matches(url, [re.compile(pattern, re.IGNORECASE) for pattern in CGI_PATTERNS]) is is_cgi


def test_a_part_may_repeat_eight_times():
    assert not repeats_itself("http://site.test/" + "a/b/" * 8)
    assert repeats_itself("http://site.test/" + "a/b/" * 9)
    assert repeats_itself("http://site.test/?" + "p=1&" * 9)


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("site.test", "https://site.test/"),
        ("localhost:8000/docs", "https://localhost:8000/docs"),
        (" HTTP://Site.test/a#b ", "http://site.test/a"),
    ],
)
def test_starts(text, url):
    assert parse_start([text]).url == url


@pytest.mark.parametrize("text", ["http://", "http://me:secret@[oops", "two words", "mailto:a@site.test"])
def test_a_bad_start_is_refused_without_its_password(text):
    with pytest.raises(UsageError) as refusal:
        parse_start([text])
    assert "secret" not in str(refusal.value)


@given(
    st.lists(
        st.sampled_from(["../", "./", "/", "a", "b.c", "_", "-", ".", "#", "?", "%2e", " "]), max_size=7
    ),
    st.sampled_from([BASE, "https://site.test/", "file:///www/a/b.html"]),
)
@settings(max_examples=500)
def test_the_short_cuts_resolve_a_link_as_the_standard_does(parts, base):
    href, mount = "".join(parts), Mount("file:///www/") if base.startswith("file:") else None
    policy = Policy(Scope.around(base), mount=mount)
    assert LinkCollector(base, "utf-8", policy).target(href) == (
        policy.locate(href, base, "utf-8") or href.strip()
    )
