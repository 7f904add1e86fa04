"""The problems as SARIF 2.1.0, for code scanning."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

import orjson

from sitemapper import __version__
from sitemapper.analysis.locations import source_of
from sitemapper.analysis.problems import Referrer
from sitemapper.analysis.site import Site
from sitemapper.model.urls import as_uri


def render(site: Site) -> Iterator[str]:
    """A result for each use of a bad target, since viewers mark only a result's first location."""
    reasons = sorted({problem.reason for problem in site.problems.values()})
    rules = [{"id": reason, "shortDescription": {"text": reason.phrase}} for reason in reasons]
    driver = {"name": "Sitemapper", "version": __version__, "rules": rules}
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": list(_results(site))}],
    }
    yield orjson.dumps(log, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def _results(site: Site) -> Iterator[dict[str, Any]]:
    meant = site.findings.suggestions
    for url, problem in site.problems.items():
        text = f"{url}: {problem.explanation}" + (f"; did you mean {meant[url]}?" if url in meant else "")
        # Unescaped, brackets would make a link of a message (SARIF 3.11.6).
        text = text.replace("[", "\\[").replace("]", "\\]")
        for referrer in problem.referrers:
            yield {
                "ruleId": problem.reason,
                "level": "error" if url in site.findings.failing else "warning",
                "message": {"text": text},
                "locations": [{"physicalLocation": _location(site, referrer)}],
            }


def _location(site: Site, referrer: Referrer) -> dict[str, Any]:
    source = source_of(site.facts, referrer.page)
    if source == referrer.page:
        uri = as_uri(source)
    else:
        uri = PurePosixPath(source).as_uri() if source.startswith("/") else quote(source)
    region = {"region": {"startLine": referrer.line}} if referrer.line else {}
    return {"artifactLocation": {"uri": uri}, **region}
