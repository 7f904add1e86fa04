"""Whether a page says the same with and without its scripts."""

import re
from collections.abc import Iterator

from sitemapper.analysis.rules.rule_set import AuditFacts, RuleSet
from sitemapper.model.content import Content, MarkupKind
from sitemapper.model.findings import Finding, Severity
from sitemapper.model.urls import normalise
from sitemapper.store.schema import UrlRow

rules = RuleSet("Scripts")

# Nearly all of a page needs scripts if its source has less than this share. Less than the least says nothing.
_SOURCE_SHARE = 0.1
_LEAST_WORDS, _LEAST_LINKS = 10, 2
_WORD = re.compile(r"[^\W\d_]+")


@rules.add(Severity.WARNING, "Page that its scripts change")
def script_changed(facts: AuditFacts) -> Iterator[Finding]:
    """Google runs scripts late, obeys a noindex in the source without running them, and may take either
    canonical URL. Most other crawlers and link previews never run them. Put this into the page's source."""
    site, visited = facts.site, {page.url for page in facts.visited}
    for url, _ in [*site.database.markup(MarkupKind.RAW_WORDS)]:
        if url not in visited or "#" in url or not (content := site.database.content(url)):
            continue
        raw = {fact.kind: fact.detail for fact in content.markup}
        changes = dict(_changed_directives(site.outcomes[url], content, raw))
        if url in facts.indexable:
            changes |= _changed_content(site.outcomes[url], content, raw)
            links, scripted = len(site.link_index.pages[url]), site.link_index.scripted.get(url, 0)
            if links >= _LEAST_LINKS and links - scripted <= links * _SOURCE_SHARE:
                changes["links"] = f"{scripted:,} of {links:,} need scripts"
        yield from (Finding(url, detail, subject) for subject, detail in changes.items())


def _changed_directives(
    page: UrlRow, content: Content, raw: dict[MarkupKind, str]
) -> Iterator[tuple[str, str]]:
    # A page that names no canonical URL stands for itself.
    before, after = raw[MarkupKind.RAW_CANONICAL], page.canonical or ""
    if normalise(before or page.url) != normalise(after or page.url):
        yield "canonical URL", _becomes(before, after)
    robots = ", ".join(kind for kind in (MarkupKind.NOINDEX, MarkupKind.NOFOLLOW) if kind in raw)
    if raw[MarkupKind.RAW_ROBOTS] != robots:
        yield "robots", _becomes(raw[MarkupKind.RAW_ROBOTS], robots)


def _changed_content(page: UrlRow, content: Content, raw: dict[MarkupKind, str]) -> Iterator[tuple[str, str]]:
    types = ", ".join(sorted(each.detail for each in content.markup if each.kind is MarkupKind.DATA_TYPE))
    for subject, before, after in (
        ("title", raw[MarkupKind.RAW_TITLE], page.title),
        ("description", raw[MarkupKind.RAW_DESCRIPTION], content.description),
        ("structured data", raw[MarkupKind.RAW_DATA_TYPES], types),
    ):
        # A count of unread messages, or another dash, matters to nobody.
        if {*_WORD.findall(before.casefold())} != {*_WORD.findall(after.casefold())}:
            yield subject, _becomes(before, after)
    words = int(raw[MarkupKind.RAW_WORDS])
    if content.words >= _LEAST_WORDS and words <= content.words * _SOURCE_SHARE:
        yield "text", f"the source has {words:,} of {content.words:,} words"


def _becomes(before: str, after: str) -> str:
    return " becomes ".join(f'"{each}"' if each else "none" for each in (before, after))
