"""Whether search engines can index what they should."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from sitemapper.analysis.indexing import (
    compare_sitemaps,
    explain_not_indexable,
    is_canonicalised,
    sitemaps_read,
)
from sitemapper.analysis.rules.rule_set import AuditFacts, RuleSet
from sitemapper.model.content import MarkupKind
from sitemapper.model.findings import Finding, Severity, Use
from sitemapper.model.urls import host_of, normalise
from sitemapper.model.verdicts import Kind, Reason

rules = RuleSet("Being indexed")


@rules.add(Severity.ERROR, "Canonical URL that cannot be indexed")
def canonical_broken(facts: AuditFacts) -> Iterator[Finding]:
    """Search engines ignore it, or drop the page. Name the final address of a page that works and may be
    indexed."""
    for page in facts.visited:
        if page.canonical and not page.noindex and (why := explain_not_indexable(facts.site, page.canonical)):
            yield Finding(page.url, why, page.canonical)


@rules.add(Severity.WARNING, "Canonical URL on another site")
def canonical_foreign(facts: AuditFacts) -> Iterator[Finding]:
    """The other site is listed in place of this page. Unless the page is a copy, name its own address; a
    staging host is often left in by mistake."""
    outcomes = facts.site.outcomes
    for page in facts.visited:
        named = page.canonical or ""
        is_outside = (named not in outcomes or outcomes[named].kind is Kind.EXTERNAL) and is_canonicalised(
            facts.site, page
        )
        if is_outside and host_of(named) != host_of(page.url):
            yield Finding(page.url, "", host_of(named), (Use(page.url, 0, named),))


@rules.add(Severity.ERROR, "Several canonical URLs")
def canonical_conflict(facts: AuditFacts) -> Iterator[Finding]:
    """Search engines then ignore them all. Keep one; a theme and a plug-in often each write their own."""
    visited = {page.url for page in facts.visited}
    for page, found in groupby(facts.site.database.markup(MarkupKind.CANONICAL), itemgetter(0)):
        named = [fact.url for _, fact in found]
        if page in visited and len({*map(normalise, named)}) > 1:
            yield Finding(page, " and ".join(named))


@rules.add(Severity.NOTE, "Page hidden from search engines")
def noindex(facts: AuditFacts) -> Iterator[Finding]:
    """It is marked noindex, so no search will find it. Take the mark off if that is not meant."""
    return (Finding(page.url) for page in facts.visited if page.noindex)


@rules.add(Severity.WARNING, "Sitemap entry that cannot be indexed")
def sitemap_unindexable(facts: AuditFacts) -> Iterator[Finding]:
    """The sitemap asks search engines for an address that they cannot list. Take it out, or fix the page."""
    listed = facts.site.link_index.linked_from(sitemaps_read(facts.site))
    whys = {url: why for url in listed if (why := explain_not_indexable(facts.site, url))}
    uses = facts.uses_of(whys, ["sitemap"])
    return (Finding(url, why, uses=uses.get(url, ())) for url, why in whys.items())


@rules.add(Severity.WARNING, "Page missing from the sitemap")
def sitemap_lacks(facts: AuditFacts) -> Iterator[Finding]:
    """Search engines find it and its changes later. Add it to the sitemap."""
    site = facts.site
    found = compare_sitemaps(site) if site.options.read_sitemaps and not site.coverage.omissions else {}
    return (Finding(url) for url in found.get("lacking", ()) if site.outcomes.destination(url).is_html)


@rules.add(Severity.NOTE, "Address that robots.txt forbids")
def robots_blocked(facts: AuditFacts) -> Iterator[Finding]:
    """Search engines cannot read it, nor draw a page that needs it. Allow it in robots.txt if that is not
    meant."""
    blocked = [url for url, row in facts.site.outcomes.items() if row.reason is Reason.ROBOTS]
    outcomes, uses = facts.site.outcomes, facts.uses_of(blocked)
    for url in blocked:
        # What a hidden page loads matters to no search engine.
        is_page = outcomes[url].kind is Kind.PAGE
        found = tuple(use for use in uses.get(url, ()) if is_page or not outcomes[use.page].noindex)
        if is_page or found:
            yield Finding(url, "", url, found)
