"""Whether search engines can index what they should."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from sitemapper.analysis.indexing import (
    NotIndexable,
    compare_sitemaps,
    is_canonicalised,
    is_forbidden,
    is_on_another_host,
    sitemap_states,
    sitemaps_read,
    what_hides,
    why_not_indexable,
)
from sitemapper.analysis.map.pagination import numbered_by_parameter
from sitemapper.analysis.rules.rule_set import AuditFacts, RuleSet
from sitemapper.model.conclusions import Effect, Variant
from sitemapper.model.content import MarkupKind
from sitemapper.model.families import folder_shape
from sitemapper.model.findings import Finding, Severity, Use
from sitemapper.model.parameters import names_of
from sitemapper.model.text import counted
from sitemapper.model.urls import host_of, normalise
from sitemapper.model.verdicts import Kind, Verdict

rules = RuleSet("Being indexed")


_DRAWING = ("img", "source", "script", "video", "image", "style")
_STYLES = re.compile("css|style", re.IGNORECASE)
_HIDDEN_BY = {
    NotIndexable.REDIRECT: "sent elsewhere by a refresh",
    NotIndexable.NOINDEX: "marked noindex",
    NotIndexable.ROBOTS: "forbidden to Googlebot by robots.txt",
    NotIndexable.CANONICAL: "canonicalised to another page or site",
}


@rules.add(Severity.ERROR, "Site hidden from search engines", is_site_wide=True, comes_first=True)
def site_hidden(facts: AuditFacts) -> Iterator[Finding]:
    """Most of its pages will drop out of search results. Undo this, unless the site is meant to be private;
    a setting of the staging site is often left on."""
    site, hidden = facts.site, facts.roles.hidden_site
    if not hidden:
        return
    counts = Counter(hidden.values()).most_common()
    detail = ", and ".join(
        f"{counted(count, 'page')} {'is' if count == 1 else 'are'} {_HIDDEN_BY[why]}" for why, count in counts
    )
    example = min(
        (url for url in hidden if hidden[url] is facts.roles.main_obstacle), key=lambda url: (len(url), url)
    )
    finding = Finding(site.facts.landing, detail, site.facts.landing, (what_hides(site, example),))
    yield (
        finding._replace(rule=rules.with_severity("site-hidden", Severity.NOTE))
        if site.is_private
        else finding
    )


@rules.add(Severity.ERROR, "Canonical URL that cannot be indexed")
def canonical_broken(facts: AuditFacts) -> Iterator[Finding]:
    """Search engines ignore it, or drop the page. Name the final address of a page that works and may be
    indexed."""
    for page in facts.visited:
        # If a page is hidden and names itself, the canonical URL is not at fault.
        is_read = not (page.noindex or is_forbidden(facts.site, page))
        if page.canonical and is_read and (why := facts.obstacle_at(page.canonical)):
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
        if (
            is_outside
            and host_of(named) != host_of(page.url)
            and not facts.roles.is_hidden_with_site(page.url)
        ):
            yield Finding(page.url, "", host_of(named), (Use(page.url, 0, named),))


@rules.add(Severity.ERROR, "Several canonical URLs")
def canonical_conflict(facts: AuditFacts) -> Iterator[Finding]:
    """Search engines then ignore them all. Keep one; a theme and a plug-in often each write their own."""
    visited = {page.url for page in facts.visited}
    for page, found in groupby(facts.site.database.markup(MarkupKind.CANONICAL), itemgetter(0)):
        named = [fact.url for _, fact in found]
        if page in visited and "#" not in page and len({*map(normalise, named)}) > 1:
            yield Finding(page, " and ".join(named))


@rules.add(Severity.WARNING, "Canonical URL that search engines ignore")
def canonical_ignored(facts: AuditFacts) -> Iterator[Finding]:
    """They read only a plain link in the head, and an img, a div or any text ends the head. Move it up, or
    take it out."""
    for found in facts.faulty_markup(MarkupKind.IGNORED_CANONICAL, {page.url for page in facts.visited}):
        if found.subject != facts.site.outcomes[found.url].canonical:
            yield found._replace(subject="")


@rules.add(Severity.NOTE, "Page hidden from search engines")
def noindex(facts: AuditFacts) -> Iterator[Finding]:
    """It is marked noindex, so no search will find it. Take the mark off if that is not meant."""
    site, roles = facts.site, facts.roles
    for page in facts.visited:
        if page.noindex and not (roles.is_hidden_with_site(page.url) or roles.is_extra(page)):
            cause = what_hides(site, page.url, NotIndexable.NOINDEX)
            yield _weighed(facts, "noindex", Finding(page.url, cause.text, uses=(cause._replace(text=""),)))


def _weighed(facts: AuditFacts, name: str, finding: Finding) -> Finding:
    """Return a note as a warning if it is about the home page or a much visited one."""
    is_important = finding.url in facts.roles.important
    return finding._replace(rule=rules.with_severity(name, Severity.WARNING)) if is_important else finding


@rules.add(Severity.WARNING, "View or copy of a page that may be indexed")
def views_indexable(facts: AuditFacts) -> Iterator[Finding]:
    """Search engines spend their visits on such filters and copies, and may list one in place of the page.
    Name the page as canonical, mark them noindex, or forbid them in robots.txt."""
    site, index = facts.site, facts.site.link_index
    views = {url: each.page for url, each in site.map.variants.items() if not _may_turn_pages(url, each)}
    views |= site.drawing.views
    views |= {url: page for url, page in site.duplicates.items() if normalise(url) != normalise(page)}
    # Search engines know no routes, and take a script's change of address for a redirect.
    views = {url: page for url, page in views.items() if "#" not in url and url not in index.shown_at}
    # The crawl makes up some addresses itself, to learn what a parameter does.
    linking = (url for url in index.pages if site.outcomes[url].is_html)
    for url in views.keys() & index.linked_from(linking if views else ()):
        row, page = site.outcomes[url], views[url]
        is_open = row.is_html and row.canonical in (None, url) and not why_not_indexable(site, row)
        if is_open and page and not facts.roles.is_tool(url):
            names = "&".join(f"{name}=…" for name in sorted(names_of(url) - names_of(page) or names_of(url)))
            yield Finding(url, f"it shows {site.map.address(page)}", names and f"?{names}")


def _may_turn_pages(url: str, variant: Variant) -> bool:
    """Whether it may be pagination. A last page seems a view if other listings have all of its entries."""
    is_numbered = any(
        listing.first == variant.page and number > 1 for listing, number in numbered_by_parameter(url)
    )
    return variant.effect is Effect.TURNS or (variant.effect is Effect.VIEWS and is_numbered)


@rules.add(Severity.WARNING, "No sitemap", is_site_wide=True)
def sitemap_missing(facts: AuditFacts) -> Iterator[Finding]:
    """Search engines then find new and changed pages only through links, which is slow on a large site.
    Publish one, and name it in robots.txt."""
    site = facts.site
    if site.options.read_sitemaps and site.facts.is_whole and not sitemaps_read(site):
        states = sitemap_states(site)
        # One that timed out, or that the crawl was told to leave alone, may well be there.
        ends = map(site.outcomes.destination, states)
        if not any(end.verdict in (Verdict.UNVERIFIED, Verdict.SKIPPED) for end in ends):
            for url, state in [*states.items()][:1]:
                yield Finding(url, str(state or "it lists no page"), url)


@rules.add(Severity.WARNING, "Sitemap entry that cannot be indexed")
def sitemap_unindexable(facts: AuditFacts) -> Iterator[Finding]:
    """The sitemap asks search engines for an address that they cannot list. Take it out, or fix the page."""
    site = facts.site
    listed = site.link_index.linked_from(sitemaps_read(site))
    foreign = {
        url: f"it is not on {host_of(site.facts.root)}" for url in listed if is_on_another_host(site, url)
    }
    whys = {url: why for url in listed if (why := facts.obstacle_at(url))} | foreign
    uses = facts.uses_of(whys, ["sitemap"])
    return (Finding(url, why, url, uses.get(url, ())) for url, why in whys.items())


@rules.add(Severity.WARNING, "Page missing from the sitemap")
def sitemap_lacks(facts: AuditFacts) -> Iterator[Finding]:
    """Search engines find it and its changes later. Add it to the sitemap."""
    site, roles = facts.site, facts.roles
    listed = site.link_index.linked_from(sitemaps_read(site)) if site.options.read_sitemaps else []
    # Without a sitemap of this site's pages, there is one fault and not one for each page.
    if site.coverage.omissions or all(site.outcomes[url].kind is Kind.EXTERNAL for url in listed):
        return
    families = {_family_of(url) for url in listed if url in roles.listings}
    for url in compare_sitemaps(site)["lacking"]:
        page = site.outcomes.destination(url).url
        # A listing is wanted only where the sitemap has others of its kind.
        is_archive = page in roles.listings and page != site.home and _family_of(page) not in families
        if page in facts.searched and not is_archive:
            yield Finding(url)


def _family_of(url: str) -> tuple[str, frozenset[str]]:
    return folder_shape(url), names_of(url)


@rules.add(Severity.NOTE, "Address that robots.txt forbids")
def robots_blocked(facts: AuditFacts) -> Iterator[Finding]:
    """Googlebot cannot read it, nor draw a page that needs it. Allow it in robots.txt if that is not
    meant."""
    site = facts.site
    pages = {url: () for url in facts.roles.forbidden if not facts.roles.is_hidden_with_site(url)}
    for url, uses in (pages | forbidden_files(facts)).items():
        named = tuple(use._replace(text=url) for use in uses)
        if rule := site.robots.prohibition(url):
            yield _weighed(
                facts, "robots-blocked", Finding(url, f"line {rule.line} of robots.txt", rule.text, named)
            )
        else:
            yield Finding(url, "", url, uses)


def forbidden_files(facts: AuditFacts) -> dict[str, tuple[Use, ...]]:
    """Return, by file that Googlebot may not fetch, where pages that it may index load that."""
    site = facts.site
    rows = (
        row for row in site.outcomes.values() if row.kind is Kind.ASSET and row.verdict is not Verdict.BROKEN
    )
    urls = [row.url for row in rows if is_forbidden(site, row)]
    # Of what a link element names, only style sheets are needed to draw a page.
    loads = facts.uses_of(urls, _DRAWING) | facts.uses_of(filter(_STYLES.search, urls), ["link"])
    shown = facts.searched.keys() - facts.roles.hidden_site.keys() if loads else set()
    needed = {url: tuple(use for use in uses if use.page in shown) for url, uses in loads.items()}
    return {url: uses for url, uses in needed.items() if uses}
