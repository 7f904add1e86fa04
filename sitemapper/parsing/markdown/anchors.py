"""The anchors that a code forge gives to headings, and those that generators may."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import regex

from sitemapper.parsing.markdown.source import LABEL

# GitHub keeps Unicode's word characters (UTS #18, annex C), spaces and hyphens.
_NOT_IN_SLUG = regex.compile(r"[^\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\u200c\u200d -]")
# As in "## Setting up {#name}" and "{: #name .wide}".
_ATTRIBUTES = re.compile(r"\s*\{:?[^{}]*\}\s*$")
_WRITTEN_ID = re.compile(r"""\{:?(?:[^{}\n]{0,200}?\s)?(?:#|id=["']?)([^\s{}"']+)[^{}\n]{0,200}\}""")
# Generators typeset these before they make a heading's anchor.
_DASH, _EMOJI_NAME = re.compile("---?"), re.compile(r":[a-z][\w+-]*:")
# Starlight's for the title, and kramdown's for a table of contents.
_ON_EVERY_PAGE = ("_top", "markdown-toc")
_HEADING_OR_TAB = re.compile(r"""^(?:#+(.*)|[ \t]*===[!+]* +["'](.*)["'])""", re.MULTILINE)
_FOOTNOTE = re.compile(r"^\[\^([^\s\]]+)\]:", re.MULTILINE)


def heading_anchors(headings: Iterable[str]) -> Iterator[str]:
    """Yield the anchor that GitHub gives to each heading. A name that is taken gets -1, -2 and so on."""
    return _numbered(map(_github_slug, headings), "-")


def generated_anchors(headings: list[str], source: str) -> Iterator[str]:
    """Yield the anchors that any common generator would make of the headings, labels and footnotes."""
    titles = [_ATTRIBUTES.sub("", each).strip() for each in headings]
    typeset = [_DASH.sub("\N{EN DASH}", _EMOJI_NAME.sub("", each)) for each in titles]
    for slug, separator in _SLUGS:
        for texts in (titles,) if typeset == titles else (titles, typeset):
            yield from _numbered(map(slug, texts), separator)
    yield from _ON_EVERY_PAGE
    yield from LABEL.findall(source)
    yield from (f"{kind}:{name}" for name in _FOOTNOTE.findall(source) for kind in ("fn", "fnref"))


def tab_titles(source: str) -> Iterator[str]:
    """Yield the texts that MkDocs may make a tab's anchor of: its title, alone and after the last heading."""
    last_heading = ""
    for heading, title in _HEADING_OR_TAB.findall(source):
        last_heading = heading.strip() or last_heading
        yield from (title, f"{last_heading} {title}") if title else ()


def written_ids(text: str) -> Counter[str]:
    """Count the ids that a shown text gives in braces, as in {#name}."""
    return Counter(_WRITTEN_ID.findall(text))


def _numbered(slugs: Iterable[str], separator: str) -> Iterator[str]:
    repeats: Counter[str] = Counter()
    taken: set[str] = set()
    for slug in slugs:
        name = slug
        while name in taken:
            repeats[slug] += 1
            name = f"{slug}{separator}{repeats[slug]}"
        taken.add(name)
        yield name


def _github_slug(text: str) -> str:
    return _NOT_IN_SLUG.sub("", text.lower()).replace(" ", "-")


def _in_ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def _python_markdown_slug(text: str) -> str:
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", _in_ascii(text)).strip().lower())


def _hyphenated(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))


_SLUGS: list[tuple[Callable[[str], str], str]] = [
    # Docusaurus, Hugo, mdBook, and Jekyll as GitHub Pages runs it.
    (_github_slug, "-"),
    (_python_markdown_slug, "_"),
    # VitePress, and Zola.
    (lambda text: re.sub(r"^(?=\d)", "_", _hyphenated(text)), "-"),
    (lambda text: _hyphenated(_in_ascii(text)), "-"),
    # Docutils, and kramdown.
    (lambda text: re.sub(r"^[^a-z]+", "", _hyphenated(_in_ascii(text))), "-"),
    (lambda text: re.sub(r"^[^a-z]+|[^a-z\d-]", "", _github_slug(text)), "-"),
]
