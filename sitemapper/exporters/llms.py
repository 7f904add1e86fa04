"""The map as llms.txt, which llmstxt.org defines: a Markdown list of a site's pages for language models."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sitemapper.analysis.publishing import check_has_base_url, check_keeps_pages, pages_to_publish, site_name
from sitemapper.analysis.site import Site
from sitemapper.exporters import ReadFile
from sitemapper.model.text import one_line
from sitemapper.model.urls import as_uri, resolve
from sitemapper.options import Options

_NAME = "an llms.txt"
_SINGLE_PAGES_HEADING = "Pages"
# Readers may skip the section of this name.
_RESERVED_HEADING = "Optional"
# A description that this many pages have is about none of them.
_MIN_SHARING = 3

_ENTITY_START = re.compile(r"&(?=#?\w+;)")
# An underscore within a word makes no emphasis, nor a # within or after one a heading.
_INLINE_MARKUP = re.compile(r"[\\`*~]|(?<![^\W_])_|_(?![^\W_])|(?<!\S)#")
_BLOCK_MARKUP = re.compile(r"^(?=[-+>])|^\d+(?=[.)](?: |$))")
# The reference parser knows no backslashes: it ends a title at any ], and a URL at any ).
_TEXT_ESCAPES = str.maketrans({"[": "&#91;", "]": "&#93;", "<": "&lt;"})
_URL_ESCAPES = str.maketrans({"(": "%28", ")": "%29"})
# The target of a link or of a link definition, or a bare URL.
_LINK = re.compile(r"(?:\]\(|\]: |(?=https?://))\s*<?((?:[^\s<>()]|\([^\s<>()]*\))+)")


class _Page(NamedTuple):
    url: str
    title: str
    description: str


def check_options(options: Options) -> None:
    check_has_base_url(options, _NAME)


def check_replacing(site: Site, name: str, read: ReadFile) -> None:
    """Refuse to lose most links of the stored file. It may be written by hand, so other hosts count too."""
    if earlier := [*_links_in(read(name).decode(errors="replace"), site.facts.root)]:
        now = _links_in("".join(render(site)), site.facts.root)
        check_keeps_pages(site, earlier, now, counts_other_hosts=True)


def _links_in(markdown: str, base: str) -> Iterator[str]:
    return filter(None, (resolve(target, base) for target in _LINK.findall(markdown)))


def render(site: Site) -> Iterator[str]:
    descriptions = site.database.descriptions()
    sections = _sections(site, _pages(site, descriptions))
    summary = descriptions.get(site.home or "", "")
    uses = Counter(page.description for _, pages in sections for page in pages)
    yield f"# {_text(site_name(site))}\n\n"
    if summary:
        yield "> " + _BLOCK_MARKUP.sub(r"\g<0>\\", _text(summary)) + "\n\n"
    # The reference parser fails unless a paragraph follows.
    yield f"<{as_uri(site.facts.root)}>\n"
    headings = Counter([_RESERVED_HEADING])
    for heading, pages in sections:
        yield f"\n## {_distinct(_text(heading), headings)}\n\n"
        for url, title, description in pages:
            is_telling = description not in ("", title, summary) and uses[description] < _MIN_SHARING
            yield f"- [{_text(title)}]({_url(url)})" + (f": {_text(description)}\n" if is_telling else "\n")


def _pages(site: Site, descriptions: dict[str, str]) -> dict[str, _Page]:
    """Return the pages of the sitemap but for views, each by the URL of its node in the map if it has one."""
    in_map = {node.url for node, _ in site.tree.walk()}
    # A canonical page that no link leads to takes the place of a page that names it.
    named_by = {
        end.url: page.url
        for page in reversed(site.map.pages)
        if (end := site.outcomes.canonical_of(page.url))
    }
    pages = {}
    for url, row in pages_to_publish(site, _NAME).items():
        if row.url in site.drawing.left_out:
            continue
        place = site.map.address(row.url)
        place = place if place in in_map else site.map.address(named_by.get(row.url, row.url))
        title = one_line(site.map.label(row)) or site.relative(url)
        pages[place] = _Page(url, title, descriptions.get(row.url, ""))
    return pages


def _sections(site: Site, pages: dict[str, _Page]) -> list[tuple[str, list[_Page]]]:
    """Return each heading with its pages. The first has the home page and all that head no section."""
    unplaced, sections = dict(pages), []
    single = [unplaced.pop(site.tree.url)] if site.tree.url in unplaced else []
    for top in (top for child in site.tree.children for top in child.indexable()):
        listed = [unplaced.pop(node.url) for node, _ in top.walk() if node.url in unplaced]
        if len(listed) > 1:
            sections.append((one_line(top.title) or site.relative(top.url), listed))
        else:
            single += listed
    single += unplaced.values()
    return [(_SINGLE_PAGES_HEADING, single), *sections] if single else sections


def _distinct(heading: str, used: Counter[str]) -> str:
    """Return the heading, numbered if it is in use, and note it. Parsers keep one section of each name."""
    distinct = heading
    while used[distinct]:
        used[heading] += 1
        distinct = f"{heading} ({used[heading]})"
    used[distinct] += 1
    return distinct


def _text(text: str) -> str:
    """Return the text on one line, escaped so that it makes no inline Markdown, HTML or end of a heading."""
    escaped = _INLINE_MARKUP.sub(r"\\\g<0>", one_line(text))
    return _ENTITY_START.sub("&amp;", escaped).translate(_TEXT_ESCAPES)


def _url(url: str) -> str:
    return _ENTITY_START.sub("&amp;", as_uri(url).translate(_URL_ESCAPES))
