"""How a rule is written: a function from AuditFacts to findings, whose docstring is its advice."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from sitemapper.analysis.indexing import explain_not_indexable, why_not_indexable
from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.analysis.rules.page_roles import PageRoles
from sitemapper.analysis.similarity import frame_lines
from sitemapper.model.content import MarkupKind
from sitemapper.model.findings import Finding, Rule, Severity, Use, in_order
from sitemapper.store.schema import UrlRow


class AuditFacts:
    """What several rules ask of a site."""

    def __init__(self, site: MappedCrawl) -> None:
        self.site = site
        self.roles = PageRoles(site)

    @property
    def visited(self) -> list[UrlRow]:
        return self.roles.visited

    @cached_property
    def indexable(self) -> dict[str, UrlRow]:
        """The HTML pages that stand for themselves in a search engine, sorted.

        Those of a hidden site count too, or else hiding a site would seem to cure its faults.
        """
        site, hidden = self.site, self.roles.hidden_site
        rows = (site.outcomes[url] for url in site.database.urls_where("words IS NOT NULL"))
        return {
            page.url: page
            for page in sorted(rows)
            if page.url in hidden
            or (
                site.map.entries.get(page.url) == page.url
                and page.url not in site.drawing.left_out
                and not (page.url in site.problems or why_not_indexable(site, page))
            )
        }

    @cached_property
    def searched(self) -> dict[str, UrlRow]:
        """The indexable pages that somebody may search for, which a login or a basket is not."""
        return {url: page for url, page in self.indexable.items() if not self.roles.is_tool(url)}

    @cached_property
    def alternates(self) -> dict[str, list[tuple[str, str]]]:
        """By indexable page, the language codes and URLs of the translations that it or a sitemap names."""
        named: dict[str, list[tuple[str, str]]] = {}
        for page, fact in self.site.database.markup(MarkupKind.ALTERNATE):
            named.setdefault(page, []).append((fact.detail, fact.url))
        for url, alternates in self.site.link_index.alternates.items():
            named.setdefault(self.site.map.entries.get(url, url), []).extend(alternates)
        return {page: [*dict.fromkeys(named[page])] for page in named if page in self.indexable}

    @cached_property
    def frame_lines(self) -> set[str]:
        return frame_lines(self.site)

    def obstacle_at(self, url: str) -> str | None:
        """Return in words why a target cannot be indexed, unless that is only because the site is hidden."""
        return None if self.roles.is_hidden_with_site(url) else explain_not_indexable(self.site, url)

    @cached_property
    def has_every_link(self) -> bool:
        """Whether the crawl saw every link. If not, a page that seems unlinked or far away may not be."""
        site, options = self.site, self.site.options
        is_narrowed = options.restrict_css or options.restrict_xpaths or options.allow
        return site.can_tell_orphans and not (site.coverage.omissions or is_narrowed)

    def pages_where(self, condition: str, pages: Container[str] | None = None) -> Iterator[Finding]:
        """Yield a finding for each indexable page that meets an SQL condition on its title or `contents`."""
        among = self.indexable if pages is None else pages
        return (Finding(url) for url in self.site.database.urls_where(condition) if url in among)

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

    def with_severity(self, name: str, severity: Severity) -> Rule:
        """Return a rule for the findings of a crawl in which it matters more, or less."""
        return next(replace(rule, severity=severity) for rule in self.checks if rule.name == name)

    def add(self, severity: Severity, title: str, **traits: bool) -> Callable[[RuleFunction], RuleFunction]:
        """Register a function as the rule that is named after it. *traits* are further fields of Rule."""

        def register(check: RuleFunction) -> RuleFunction:
            advice = " ".join((check.__doc__ or "").split())
            self.checks[Rule(check.__name__.replace("_", "-"), severity, title, advice, **traits)] = check
            return check

        return register
