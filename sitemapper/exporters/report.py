"""The crawl's counts and problems, as JSON."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import orjson

from sitemapper.exporters.base import SiteExporter
from sitemapper.site.problems import Problem
from sitemapper.site.site import Site
from sitemapper.verdicts import Kind, Verdict

_FORMAT = 1


class ReportExporter(SiteExporter):
    def render(self, site: Site) -> Iterator[str]:
        report = {
            "format": _FORMAT,
            "start": site.facts.start,
            "complete": not site.gaps,
            "left_out": {gap.reason.value: gap.number for gap in site.left_out},
            "counts": _counts(site),
            "problems": [_problem(problem) for problem in site.problems.values()],
        }
        yield orjson.dumps(report, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def _counts(site: Site) -> dict[str, int]:
    kinds = Counter(record.kind for record in site.outcomes.values())
    verdicts = Counter(record.verdict for record in site.outcomes.values())
    return {
        "urls": len(site.outcomes),
        "pages": len(site.pages),
        "assets": kinds[Kind.ASSET],
        "external": kinds[Kind.EXTERNAL],
        "redirects": verdicts[Verdict.REDIRECT],
        "skipped": verdicts[Verdict.SKIPPED],
        "broken": site.count(Verdict.BROKEN),
        "unverified": site.count(Verdict.UNVERIFIED),
    }


def _problem(problem: Problem) -> dict[str, Any]:
    return {
        "url": problem.url,
        "verdict": problem.verdict,
        "reason": problem.reason,
        "status": problem.status,
        "detail": problem.detail,
        "referrers": [{"page": page, "line": line, "text": text} for page, line, text in problem.referrers],
    }
