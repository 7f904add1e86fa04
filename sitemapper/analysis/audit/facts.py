"""What several rules ask of a site."""

from collections.abc import Iterable
from functools import cached_property

from sitemapper.analysis.clutter import Clutter
from sitemapper.analysis.referrers import Referrer
from sitemapper.analysis.site import Site
from sitemapper.model.content import Content
from sitemapper.model.urls import normalise
from sitemapper.model.verdicts import Kind, Reason, Verdict, explain
from sitemapper.store.schema import UrlRow


class AuditFacts:
    def __init__(self, site: Site) -> None:
        self.site = site

    @cached_property
    def contents(self) -> dict[str, Content]:
        """Without their texts, which are too much to hold."""
        contents = {}
        for url, content in self.site.database.contents():
            content.text, content.images, contents[url] = "", [], content
        return contents

    @cached_property
    def visited(self) -> list[UrlRow]:
        """The working pages and those that give way to a canonical URL, but no view of another page."""
        site, chosen = self.site, {page.url for page in self.site.map.pages}
        others = (Clutter.VIEW, Clutter.ERROR_PAGE)
        return [
            row
            for url, row in sorted(site.outcomes.items())
            if url in chosen or (row.canonical and row.kind is Kind.PAGE and url not in site.twins)
            if row.verdict is Verdict.OK and site.map.clutter.get(url) not in others
            if url in chosen or url not in site.map.variants
        ]

    @cached_property
    def indexable(self) -> dict[str, Content]:
        """The HTML pages that stand for themselves in a search engine."""
        clutter = self.site.map.clutter
        return {
            page.url: self.contents[page.url]
            for page in self.site.map.pages
            if page.url in self.contents and not (page.noindex or page.url in clutter or self.gives_way(page))
        }

    @cached_property
    def has_every_link(self) -> bool:
        """Otherwise a page that seems unlinked or far away may not be."""
        site, options = self.site, self.site.options
        is_narrowed = options.restrict_css or options.restrict_xpaths or options.allow
        return site.facts.is_whole and not (site.coverage.omissions or is_narrowed)

    def gives_way(self, page: UrlRow) -> bool:
        """Whether it names another page as canonical. A folder with no public URL cannot tell."""
        outcomes, named = self.site.outcomes, page.canonical
        if (
            not named
            or named not in outcomes
            or (page.url.startswith("file:") and not named.startswith("file:"))
        ):
            return False
        return not self.is_same_page(outcomes.destination(named).url, page.url)

    def is_same_page(self, one: str, other: str) -> bool:
        twins = self.site.twins
        return normalise(twins.get(one, one)) == normalise(twins.get(other, other))

    def steps(self, url: str) -> list[UrlRow]:
        """The URL's redirects and their end, without those that only respell it."""
        return [
            row for row in self.site.outcomes.chain(url) if row.reason not in (Reason.ALIAS, Reason.VARIANT)
        ]

    def why_not_indexable(self, url: str) -> str | None:
        """What keeps a search engine from taking the URL as it is. None too if that is not known."""
        if url not in self.site.outcomes:
            return None
        *hops, end = self.steps(url) or [self.site.outcomes[url]]
        if end.reason and (end.verdict is Verdict.BROKEN or end.reason is Reason.ROBOTS):
            return f"it is {'broken: ' * (end.verdict is Verdict.BROKEN)}{explain(end.reason, end.status)}"
        if hops:
            return f"it redirects to {end.url}"
        if end.noindex:
            return "it is marked noindex"
        return f"it names {end.canonical} as canonical" if self.gives_way(end) else None

    def uses_of(self, urls: Iterable[str], elements: Iterable[str] = ()) -> dict[str, tuple[Referrer, ...]]:
        """By URL, where the site's pages use it; or just where they do so with one of *elements*."""
        site, wanted = self.site, set(elements)
        uses: dict[str, list[Referrer]] = {}
        for link, use in site.uses_of(set(urls)):
            page = use.page
            is_wanted = link.element in wanted if wanted else link.element != "sitemap"
            if is_wanted and page not in site.twins and not site.outcomes[page].redirect_to:
                uses.setdefault(link.url, []).append(use)
        return {url: tuple(sorted(found)) for url, found in uses.items()}
