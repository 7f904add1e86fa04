"""What `sitemapper check` and `sitemapper audit` print, and when they fail."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from sitemapper.analysis.findings import (
    SHOWN_PAGES,
    by_cause,
    by_file,
    by_page,
    describe_file,
    heading_of,
    shown_url,
    source_of,
    where_used,
)
from sitemapper.analysis.indexing import compare_sitemaps, is_canonicalised, sitemaps_read
from sitemapper.analysis.site import Site
from sitemapper.analysis.template_faults import NO_TYPES, PageTypes
from sitemapper.cli.console.messages import FOUND_FAULTS, show
from sitemapper.cli.console.reporter import Reporter
from sitemapper.model.errors import SitemapperError, spell
from sitemapper.model.findings import Finding, Rule, Severity, Use
from sitemapper.model.parameters import without_tokens
from sitemapper.model.regions import MIN_TEMPLATE_PAGES
from sitemapper.model.text import counted
from sitemapper.model.verdicts import Reason, Verdict, explain

_HEADINGS = {Verdict.BROKEN: "Broken", Verdict.UNVERIFIED: "Unverified (these may well work in a browser)"}


class Checker(Reporter):
    # A hook is given whichever files a commit changes, and `deny` may leave out all of them.
    has_named_files = False

    def show_results(self, site: Site, may_print: bool) -> None:
        if may_print:
            show([*(_every_verdict(site) if site.options.all else ()), *_describe_check(site)])

    def judge(self, site: Site) -> int:
        if known := sum(map(site.check.is_known, site.check.findings)):
            self.tell(f"{counted(known, 'problem')} already in the baseline, not shown.")
        if site.check.has_failed:
            return FOUND_FAULTS
        if doubt := self.doubt_about(site):
            self.complain(SitemapperError(doubt))
            return SitemapperError.exit_status
        return 0

    def doubt_about(self, site: Site) -> str | None:
        """Return why a crawl that found nothing wrong cannot pass, or None if it can."""
        if site.coverage.omissions:
            return "nothing broken was found, but the crawl was incomplete"
        if site.facts.chosen and all(site.outcomes[url].reason is Reason.DENY for url in site.facts.chosen):
            return None if self.has_named_files else "nothing was checked, as `deny` left out every file"
        if not site.has_checked_anything:
            return "there was no HTML page to check, and no Markdown"
        return None


class Auditor(Checker):
    def show_results(self, site: Site, may_print: bool) -> None:
        site.require_content()
        if may_print:
            causes = by_cause(site.check.new_findings(), site.ranking, site.page_types)
            counts = Counter(cause.rule.severity for cause in causes)
            totals = ", ".join(counted(counts[severity], severity) for severity in Severity)
            found = (
                *_describe_causes(site, causes, site.page_types),
                *_stale_lines(site),
                *_canonicalised(site),
            )
            show(
                [*found, f"To fix: {totals}.", *filter(None, [site.audit.shut_out]), *site.audit.not_checked]
            )

    def doubt_about(self, site: Site) -> str | None:
        return "no error was found, but the crawl was incomplete" if site.coverage.omissions else None


def _canonicalised(site: Site) -> Iterator[str]:
    """Yield the lines on pages that are canonicalised to another URL: no fault, but worth knowing."""
    roles = site.audit.facts.roles
    visited = (
        page
        for page in roles.visited
        if not (page.url in site.map.clutter or roles.is_hidden_with_site(page.url))
    )
    if uses := [Use(page.url, 0, page.canonical or "") for page in visited if is_canonicalised(site, page)]:
        yield f"Canonicalised to another URL, {counted(len(uses), 'page')}:"
        yield from _pages_of(site, uses)
        yield ""


def _describe_check(site: Site) -> Iterator[str]:
    new = site.check.new_findings()
    for verdict, heading in _HEADINGS.items():
        if group := [problem for problem in new if problem.verdict is verdict]:
            yield f"{heading}:"
            for problem in group:
                yield from _about(site, problem, "  ")
                yield from _uses(site, problem.uses)
            yield ""
    is_shown = site.check.is_serious if site.options.is_audit else bool
    if others := [finding for finding in new if not finding.reason and is_shown(finding)]:
        types = site.page_types if site.options.is_audit else NO_TYPES
        yield from _describe_causes(site, by_cause(others, site.ranking, types), types)
    yield from _stale_lines(site)
    if redirects := site.bad_links.redirects:
        yield "Permanent redirects:"
        for redirect in redirects:
            yield f"  {redirect.url}  is now {redirect.moved_to}"
            if redirect.route:
                yield f"    {redirect.route}"
            yield from _uses(site, redirect.uses)
        yield ""
    if site.options.read_sitemaps and sitemaps_read(site) and (lacking := compare_sitemaps(site)["lacking"]):
        yield "Missing from the site's sitemap:"
        yield from (f"  {url}" for url in lacking)
        yield ""
    if site.map.orphans:
        among = " on the pages that were read" if site.coverage.omissions else ""
        yield f"Orphans (no link{among} leads to these):"
        yield from (f"  {source_of(site.facts, url)}" for url in site.map.orphans)
        yield ""


def _describe_causes(site: Site, causes: list[Finding], types: PageTypes) -> Iterator[str]:
    """Yield the lines for each cause, under its severity. A rule's advice comes with its first cause."""
    explained: set[Rule] = set()
    for severity, group in groupby(causes, attrgetter("rule.severity")):
        has_come = any(rule.severity is severity for rule in explained)
        yield f"More {severity}s:" if has_come else f"{severity.title()}s:"
        for cause in group:
            visits = 0 if cause.rule.is_site_wide else site.ranking.visits(cause)
            traffic = f", with {counted(visits, 'visit')}" if visits else ""
            yield f"  {heading_of(cause, types)}{traffic}  [{cause.rule.name}]"
            yield from _about(site, cause, "    ") if cause.subject else ()
            is_placed = not cause.rule.is_site_wide or cause.uses[0].text
            yield from _pages_of(site, cause.uses) if is_placed else ()
            if cause.rule not in explained:
                explained.add(cause.rule)
                yield f"    {cause.rule.advice}"
            yield ""


def _stale_lines(site: Site) -> Iterator[str]:
    if stale := site.check.stale:
        yield "No longer needed in the baseline:"
        yield from (f"  {line}" for line in stale)
        yield ""


def _every_verdict(site: Site) -> Iterator[str]:
    for url in sorted(site.outcomes.keys() | site.problems.keys()):
        if problem := site.problems.get(url):
            yield f"{problem.verdict:<10}  {shown_url(site.facts, url)}  {problem.message}"
            continue
        record = site.outcomes[url]
        reason = Reason.IGNORED if site.is_ignored(url) and record.reason else record.reason
        why = spell(explain(reason, record.status)) if reason else ""
        target = f" to {record.redirect_to}" if record.redirect_to else ""
        shown = without_tokens(url) if reason is Reason.ACTION else url
        yield f"{reason.verdict if reason else record.verdict:<10}  {shown}  {why}{target}".rstrip()
    yield ""


def _about(site: Site, finding: Finding, indent: str) -> Iterator[str]:
    detail = finding.message if finding.reason else finding.detail
    yield f"{indent}{shown_url(site.facts, finding.subject)}  {detail}".rstrip()
    if meant := site.bad_links.suggestion_for(finding):
        yield f"    did you mean {shown_url(site.facts, meant)}?"


def _uses(site: Site, uses: Sequence[Use]) -> Iterator[str]:
    if len({use.page for use in uses}) >= MIN_TEMPLATE_PAGES:
        yield f"    {where_used(uses)}:"
    yield from _pages_of(site, uses)


def _pages_of(site: Site, uses: Sequence[Use]) -> Iterator[str]:
    places = by_file(by_page(uses))
    if site.options.all:
        # In an entry for several URLs, a use's text is all that names its URL.
        places = [[*same] for found in places for _, same in groupby(found, attrgetter("text"))]
    shown = len(places) if site.options.all else SHOWN_PAGES
    yield from (f"    in {describe_file(site.facts, found)}" for found in places[:shown])
    if len(places) > shown:
        yield f"    and {counted(len(places) - shown, 'more page')}; --all lists them"
