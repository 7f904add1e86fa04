"""What `sitemapper check` prints."""

from collections.abc import Iterator

from sitemapper.analysis.locations import by_file, describe_file, shown_url, source_of
from sitemapper.analysis.problems import SHOWN_PAGES, Problem
from sitemapper.analysis.referrers import Referrer
from sitemapper.analysis.site import Site
from sitemapper.analysis.sitemaps import compare_sitemaps
from sitemapper.analysis.uses import MIN_SHARED, Uses, by_page, where_used
from sitemapper.model.errors import spell
from sitemapper.model.queries import without_tokens
from sitemapper.model.text import counted
from sitemapper.model.verdicts import Reason, Verdict, explain

_HEADINGS = {Verdict.BROKEN: "Broken", Verdict.UNVERIFIED: "Unverified (these may well work in a browser)"}


def findings(site: Site, problems: list[Problem]) -> Iterator[str]:
    meant = site.findings.suggestions if problems else {}
    for verdict, heading in _HEADINGS.items():
        if group := [problem for problem in problems if problem.verdict is verdict]:
            yield f"{heading}:"
            for problem in group:
                yield f"  {shown_url(site.facts, problem.url)}  {problem.explanation}"
                if problem.url in meant:
                    yield f"    did you mean {shown_url(site.facts, meant[problem.url])}?"
                yield from _uses(site, problem.url, site.findings.new_uses(problem))
            yield ""
    if stale := site.findings.stale:
        yield "No longer needed in the baseline:"
        yield from (f"  {entry}" for entry in stale)
        yield ""
    if redirects := site.findings.redirects:
        yield "Permanent redirects:"
        for redirect in redirects:
            yield f"  {redirect.url}  is now {redirect.moved_to}"
            if redirect.route:
                yield f"    {redirect.route}"
            yield from _uses(site, redirect.url, redirect.referrers)
        yield ""
    if site.options.read_sitemaps and (lacking := compare_sitemaps(site)["lacking"]):
        yield "Missing from the site's sitemap:"
        yield from (f"  {url}" for url in lacking)
        yield ""
    if site.map.orphans:
        yield "Orphans (no link leads to these):"
        yield from (f"  {source_of(site.facts, url)}" for url in site.map.orphans)
        yield ""


def every_verdict(site: Site) -> Iterator[str]:
    for url in sorted(site.outcomes.keys() | site.problems.keys()):
        if problem := site.problems.get(url):
            yield f"{problem.verdict:<10}  {shown_url(site.facts, url)}  {problem.explanation}"
            continue
        record = site.outcomes[url]
        reason = Reason.IGNORED if site.is_ignored(url) and record.reason else record.reason
        why = spell(explain(reason, record.status)) if reason else ""
        target = f" to {record.redirect_to}" if record.redirect_to else ""
        shown = without_tokens(url) if reason is Reason.ACTION else url
        yield f"{reason.verdict if reason else record.verdict:<10}  {shown}  {why}{target}".rstrip()
    yield ""


def _uses(site: Site, url: str, referrers: list[Referrer]) -> Iterator[str]:
    pages = by_page(referrers)
    if len(pages) >= MIN_SHARED:
        yield f"    {where_used(site, url, pages)}:"
    yield from pages_of(site, pages)


def pages_of(site: Site, pages: Uses) -> Iterator[str]:
    places = by_file(pages)
    shown = len(places) if site.options.all else SHOWN_PAGES
    yield from (f"    in {describe_file(site.facts, uses)}" for uses in places[:shown])
    if len(places) > shown:
        yield f"    and {counted(len(places) - shown, 'more page')}; --all lists them"
