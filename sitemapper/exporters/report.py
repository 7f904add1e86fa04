"""The crawl's counts and problems, as JSON."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import orjson

from sitemapper.analysis.clutter import Clutter
from sitemapper.analysis.findings import Findings, Redirect
from sitemapper.analysis.problems import Problem
from sitemapper.analysis.referrers import Referrer
from sitemapper.analysis.site import Site
from sitemapper.analysis.sitemaps import compare_sitemaps
from sitemapper.analysis.variants import parameter_effects
from sitemapper.model.verdicts import Kind, Verdict

_FORMAT = 1


def render(site: Site) -> Iterator[str]:
    report = {
        "format": _FORMAT,
        "start": site.facts.start,
        "complete": not site.coverage.omissions,
        "left_out": {omission.reason.value: omission.number for omission in site.coverage.left_out},
        "counts": _counts(site),
        "arguments": parameter_effects(site, site.map.variants),
        "not_fetched": site.facts.lessons.unfetched,
        "left_alone": [family._asdict() for family in site.coverage.left_alone],
        "traps": [trap._asdict() for trap in site.coverage.traps],
        "not_in_map": _not_in_map(site),
        "problems": [_problem(problem, site.findings) for problem in site.problems.values()],
        "redirects": [*map(_redirect, site.findings.redirects)],
        "orphans": site.map.orphans,
        "unlinked": site.facts.lessons.unlinked,
        "findings": [
            {"rule": rule.name, "severity": rule.severity, "url": url, "detail": detail}
            for rule, url, detail in site.audit.findings
        ],
    }
    if site.findings.baseline:
        report["stale"] = site.findings.stale
    if site.options.render:
        report["scripted"] = site.map.scripted
    if site.options.read_sitemaps:
        report["sitemaps"] = compare_sitemaps(site)
    yield orjson.dumps(report, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def _counts(site: Site) -> dict[str, int]:
    kinds = Counter(record.kind for record in site.outcomes.values())
    verdicts = Counter(record.verdict for record in site.outcomes.values())
    return {
        "urls": len(site.outcomes),
        "pages": len(site.pages),
        "assets": kinds[Kind.ASSET],
        "external": kinds[Kind.EXTERNAL],
        "external_unchecked": site.coverage.unchecked_external,
        "redirects": verdicts[Verdict.REDIRECT],
        "skipped": verdicts[Verdict.SKIPPED],
        "broken": site.findings.count(Verdict.BROKEN),
        "unverified": site.findings.count(Verdict.UNVERIFIED),
    }


def _not_in_map(site: Site) -> dict[str, int]:
    counts = Counter(site.map.clutter.values())
    return {kind.value: counts[kind] for kind in Clutter if counts[kind] or kind is not Clutter.ERROR_PAGE}


def _problem(problem: Problem, findings: Findings) -> dict[str, Any]:
    def age(is_new: bool) -> dict[str, bool]:
        return {"new": is_new} if findings.baseline else {}

    return {
        "url": problem.url,
        "verdict": problem.verdict,
        "reason": problem.reason,
        "status": problem.status,
        "detail": problem.detail,
        "suggestion": findings.suggestions.get(problem.url),
        **age(problem.url not in findings.known),
        "referrers": [_referrer(use) | age(findings.is_new(problem, use)) for use in problem.referrers],
    }


def _redirect(redirect: Redirect) -> dict[str, Any]:
    return {
        "url": redirect.url,
        "moved_to": redirect.moved_to,
        "final": redirect.final,
        "chain": [{"url": row.url, "status": row.status} for row in redirect.chain],
        "referrers": [*map(_referrer, redirect.referrers)],
    }


def _referrer(use: Referrer) -> dict[str, Any]:
    found: dict[str, Any] = {"page": use.page, "line": use.line, "text": use.text}
    if use.column:
        found["column"] = use.column
    if use.source.file:
        found["source"] = use.source._asdict()
    return found
