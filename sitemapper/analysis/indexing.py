"""What search engines may index, which pages belong in a sitemap, and how the site's own sitemaps compare."""

from enum import StrEnum

from sitemapper.analysis.crawl import Crawl
from sitemapper.analysis.map.identity import ChainEnds
from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.items import Link
from sitemapper.model.content import MarkupKind
from sitemapper.model.findings import Use
from sitemapper.model.urls import host_of, normalise
from sitemapper.model.verdicts import RESPELLINGS, Kind, Reason, Verdict, explain, failure_of_file
from sitemapper.parsing.http.media import HTML_TYPES
from sitemapper.store.schema import UrlRow


class NotIndexable(StrEnum):
    """Why a search engine will not list a URL."""

    STATUS = "status"
    REDIRECT = "redirect"
    NOINDEX = "noindex"
    ROBOTS = "robots"
    CANONICAL = "canonical"


def why_not_indexable(crawl: Crawl, row: UrlRow) -> NotIndexable | None:
    """Return the first known obstacle to indexing. A URL that was not fetched may have unknown ones."""
    if row.verdict is Verdict.REDIRECT or row.url in crawl.refreshes:
        return NotIndexable.REDIRECT
    if row.verdict is Verdict.BROKEN or (row.status or 200) >= 400:
        return NotIndexable.STATUS
    if is_forbidden(crawl, row):
        return NotIndexable.ROBOTS
    if row.noindex:
        return NotIndexable.NOINDEX
    return NotIndexable.CANONICAL if is_canonicalised(crawl, row) else None


def is_forbidden(crawl: Crawl, row: UrlRow) -> bool:
    """Whether robots.txt forbids it to Googlebot. An earlier format knows only what it forbade to us."""
    forbids = crawl.robots.forbids(row.url)
    return row.reason is Reason.ROBOTS if forbids is None else forbids


def explain_not_indexable(crawl: Crawl, url: str) -> str | None:
    """Return in words what keeps a search engine from taking a link's target as it is, if that is certain."""
    if url not in crawl.outcomes:
        return None
    *hops, end = real_steps(crawl, url) or [crawl.outcomes[url]]
    why = why_not_indexable(crawl, end)
    if end.reason and end.verdict is Verdict.BROKEN:
        return f"it is broken: {explain(end.reason, end.status)}"
    if why is NotIndexable.ROBOTS:
        return f"it is {explain(Reason.ROBOTS)}"
    if hops:
        return f"it redirects to {end.url}"
    if end.url in crawl.refreshes:
        return f"it refreshes at once to {crawl.refreshes[end.url].url}"
    if why is NotIndexable.NOINDEX:
        return "it is marked noindex"
    return f"it names {end.canonical} as canonical" if why is NotIndexable.CANONICAL else None


def what_hides(crawl: Crawl, url: str, why: NotIndexable | None = None) -> Use:
    """Return the line that keeps a page from being indexed, as far as it is known, with words for it."""
    row = crawl.outcomes[url]
    why = why or why_not_indexable(crawl, row)
    if why is NotIndexable.ROBOTS and (rule := crawl.robots.prohibition(url)):
        return rule
    if why is NotIndexable.REDIRECT and (refresh := crawl.refreshes.get(url)):
        return Use(url, refresh.line, f"it refreshes to {refresh.url}")
    if why is NotIndexable.CANONICAL and row.canonical:
        lines = (each.link.line for each in crawl.database.links_on(url) if _is_canonical(each.link, row))
        return Use(url, next(lines, 0), f"its canonical URL is {row.canonical}")
    content = crawl.database.content(url) if why is NotIndexable.NOINDEX else None
    marks = (fact for fact in (content.markup if content else ()) if fact.kind is MarkupKind.NOINDEX)
    return next((Use(url, fact.line, fact.detail) for fact in marks), Use(url))


def _is_canonical(link: Link, page: UrlRow) -> bool:
    return link.element == "link" and link.url == page.canonical


def is_canonicalised(crawl: Crawl, page: UrlRow) -> bool:
    """Whether it names another page as canonical. A folder with no public URL cannot tell."""
    named, duplicates = page.canonical, crawl.duplicates
    if not named or (page.url.startswith("file:") and not named.startswith("file:")):
        return False
    end = crawl.outcomes.destination(named).url if named in crawl.outcomes else named
    return normalise(duplicates.get(end, end)) != normalise(duplicates.get(page.url, page.url))


def real_steps(crawl: Crawl, url: str) -> list[UrlRow]:
    """Return the URL's redirects and their end, without those that only respell it."""
    return [row for row in crawl.outcomes.chain(url) if row.reason not in RESPELLINGS]


def indexable_pages(site: MappedCrawl) -> dict[str, UrlRow]:
    """Return the working, canonical pages that search engines may index, by the URL to list, sorted."""

    def named_by(url: str) -> str | None:
        end = site.outcomes.canonical_of(url)
        works = (
            end and end.verdict is Verdict.OK and (end.kind is Kind.PAGE or end.content_type in HTML_TYPES)
        )
        return (
            site.map.entries.get(end.url, end.url) if end and (works or end.kind is Kind.EXTERNAL) else None
        )

    # No link need lead to a canonical URL; it is still the one to list.
    found, canonicals = {}, ChainEnds(named_by)
    for page in site.map.pages:
        chosen = site.outcomes[canonicals[page.url]] if page.canonical else page
        if _is_indexable(site, page) and _is_indexable(site, chosen):
            found[site.map.address(_preferred_address(site, chosen))] = chosen
    return dict(sorted(found.items()))


def _is_indexable(site: MappedCrawl, page: UrlRow) -> bool:
    # In a crawl of a list, the canonical URL may not have been asked for.
    names_unknown = page.canonical not in site.outcomes and is_canonicalised(site, page)
    # A staging site forbids all of itself, and its owner still wants the list.
    is_blocked = (
        site.options.obey_robots
        and site.robots.forbids(page.url)
        and not site.robots.forbids(site.facts.landing)
    )
    # A search engine drops a URL's fragment, and so takes every route for its document.
    is_hidden = "#" in page.url or page.noindex or page.url in site.map.clutter or names_unknown or is_blocked
    is_hidden = is_hidden or page.url in site.sent_away
    return page.kind is not Kind.EXTERNAL and (page.status or 200) // 100 == 2 and not is_hidden


def _preferred_address(site: MappedCrawl, page: UrlRow) -> str:
    """Return the page's URL, or the spelling that it names as canonical, such as /x for a local x.html."""
    if not page.canonical or page.canonical not in site.outcomes:
        return page.url
    *hops, end = site.outcomes.chain(page.canonical)
    return page.canonical if end is page and all(hop.reason is Reason.ALIAS for hop in hops) else page.url


def sitemaps_read(crawl: Crawl) -> list[str]:
    pages = crawl.link_index.pages
    return [url for url in pages if crawl.outcomes[url].kind is Kind.ASSET and pages[url]]


def sitemap_states(crawl: Crawl) -> dict[str, int | str]:
    """Return, by sitemap that the crawl asked for, how many of its pages it lists, or why it failed."""
    index, states = crawl.link_index, dict(crawl.facts.conclusions.sitemaps)
    usual = [f"{crawl.facts.root}sitemap.xml"] if crawl.options.read_sitemaps else []
    for url in sorted(crawl.outcomes.keys() & {*index.sitemaps, *usual}):
        end = crawl.outcomes.destination(url)
        failure = failure_of_file(end.reason, end.status, end.detail, end.content_type in HTML_TYPES)
        listed = index.linked_from([end.url]) if end.kind is Kind.ASSET and end.url in index.pages else []
        states[url] = failure or sum(not is_on_another_host(crawl, each) for each in listed)
    return states


def is_on_another_host(crawl: Crawl, url: str) -> bool:
    """Whether a URL of the crawl is on no host of the site. A folder with no public URL cannot tell."""
    root = crawl.facts.root
    return crawl.outcomes[url].kind is Kind.EXTERNAL and host_of(url) != host_of(root) != ""


def compare_sitemaps(site: MappedCrawl) -> dict[str, list[str]]:
    """Return the sitemaps that were read, their entries that are bad, and the pages that they lack."""
    files = sitemaps_read(site)
    listed = site.link_index.linked_from(files)
    covered = {site.map.entries.get(url, url) for url in listed}
    return {
        "read": files,
        "broken": [url for url in listed if url in site.problems],
        "lacking": [
            url for url, page in indexable_pages(site).items() if covered.isdisjoint((url, page.url))
        ],
    }
