"""How a rule is written: a function from AuditFacts to findings, whose docstring is its advice."""

from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from sitemapper.analysis.indexing import why_not_indexable
from sitemapper.analysis.map.identity import Clutter
from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.model.content import MarkupKind
from sitemapper.model.findings import Finding, Rule, Severity, Use, in_order
from sitemapper.model.verdicts import Kind, Verdict
from sitemapper.store.schema import UrlRow


class AuditFacts:
    """What several rules ask of a site."""

    def __init__(self, site: MappedCrawl) -> None:
        self.site = site

    @cached_property
    def visited(self) -> list[UrlRow]:
        """The working pages and the canonicalised ones, but no view of another page."""
        site, entries = self.site, self.site.map.entries
        canonicalised = (
            row
            for url, row in site.outcomes.items()
            if row.canonical and row.kind is Kind.PAGE and entries.get(url) != url
            if url not in site.duplicates and url not in site.map.variants
        )
        others = (Clutter.VIEW, Clutter.ERROR_PAGE)
        return sorted(
            row
            for row in (*site.map.pages, *canonicalised)
            if row.verdict is Verdict.OK and site.map.clutter.get(row.url) not in others
        )

    @cached_property
    def indexable(self) -> dict[str, UrlRow]:
        """The HTML pages that stand for themselves in a search engine, sorted."""
        site = self.site
        rows = (site.outcomes[url] for url in site.database.urls_where("words IS NOT NULL"))
        return {
            page.url: page
            for page in sorted(rows)
            if site.map.entries.get(page.url) == page.url and page.url not in site.map.clutter
            if not (page.url in site.problems or why_not_indexable(site, page))
        }

    @cached_property
    def alternates(self) -> dict[str, list[tuple[str, str]]]:
        """By indexable page that names any, the language codes and URLs of its translations."""
        return {
            page: [(fact.detail, fact.url) for _, fact in facts]
            for page, facts in groupby(self.site.database.markup(MarkupKind.ALTERNATE), itemgetter(0))
            if page in self.indexable
        }

    @cached_property
    def has_every_link(self) -> bool:
        """Whether the crawl saw every link. If not, a page that seems unlinked or far away may not be."""
        site, options = self.site, self.site.options
        is_narrowed = options.restrict_css or options.restrict_xpaths or options.allow
        return site.facts.is_whole and not (site.coverage.omissions or is_narrowed)

    def pages_where(self, condition: str) -> Iterator[Finding]:
        """Yield a finding for each indexable page that meets an SQL condition on its title or `contents`."""
        rows = map(self.indexable.get, self.site.database.urls_where(condition))
        return (Finding(row.url) for row in rows if row)

    def faulty_markup(self, kind: MarkupKind, pages: Container[str]) -> Iterator[Finding]:
        """Yield a finding for each fact of this kind on one of *pages*."""
        for page, fact in self.site.database.markup(kind):
            if page in pages:
                yield Finding(page, fact.detail, fact.url, (Use(page, fact.line, region=fact.region),))

    def uses_of(self, urls: Iterable[str], elements: Iterable[str] = ()) -> dict[str, tuple[Use, ...]]:
        """Return, by URL, where the site's pages use it; or just where they do so with one of *elements*."""
        site, wanted = self.site, set(elements)
        uses: dict[str, list[Use]] = {}
        for link, use in site.uses_of(set(urls)):
            page = use.page
            is_wanted = link.element in wanted if wanted else link.element != "sitemap"
            if is_wanted and page not in site.duplicates and not site.outcomes[page].redirect_to:
                uses.setdefault(link.url, []).append(use)
        return {url: tuple(in_order(found)) for url, found in uses.items()}


RuleFunction = Callable[[AuditFacts], Iterable[Finding]]


class RuleSet:
    def __init__(self, subject: str) -> None:
        self.subject = subject
        self.checks: dict[Rule, RuleFunction] = {}

    def add(self, severity: Severity, title: str) -> Callable[[RuleFunction], RuleFunction]:
        """Register a function as the rule that is named after it."""

        def register(check: RuleFunction) -> RuleFunction:
            advice = " ".join((check.__doc__ or "").split())
            self.checks[Rule(check.__name__.replace("_", "-"), severity, title, advice)] = check
            return check

        return register
