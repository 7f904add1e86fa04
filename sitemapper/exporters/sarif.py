"""The problems as SARIF 2.1.0, within what GitHub's code scanning takes."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

import orjson

from sitemapper import __version__
from sitemapper.analysis.locations import Location
from sitemapper.analysis.site import Site
from sitemapper.exporters.annotations import FindingAt, findings_by_place
from sitemapper.model.findings import Finding, Severity
from sitemapper.model.text import counted
from sitemapper.model.verdicts import Verdict

MAX_RESULTS = 25_000
# Unescaped, brackets would make a link of a message, and braces a placeholder (SARIF 3.11.5 and 3.11.6).
_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_MEANINGS = {Verdict.BROKEN: "The link does not work", Verdict.UNVERIFIED: "The link could not be verified"}
_HELP = {
    Verdict.BROKEN: "Correct the link or remove it, or bring its target back.",
    Verdict.UNVERIFIED: "Try the link in a browser. If it works, the option `ignore` leaves it out.",
}


def render(site: Site) -> Iterator[str]:
    """A result for each place of a finding, since viewers mark only a result's first location."""
    found = findings_by_place(site)
    rules = {_rule_id(finding): finding for finding in site.check.findings}
    described = [_rule(rules[name]) for name in sorted(rules)]
    run: dict[str, Any] = {
        "tool": {"driver": {"name": "Sitemapper", "version": __version__, "rules": described}},
        "results": [_result(site, each) for each in found[:MAX_RESULTS]],
    }
    if rest := found[MAX_RESULTS:]:
        text = f"{counted(len(rest), 'more result')} left out, as code scanning takes {MAX_RESULTS:,}."
        notification = {"level": "warning", "message": {"text": text}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [notification]}]
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    yield orjson.dumps(log, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def _rule_id(finding: Finding) -> str:
    """Return its rule's name; or for a bad link its reason, by which a viewer can tell them apart."""
    return finding.reason or finding.rule.name


def _rule(finding: Finding) -> dict[str, Any]:
    short, full, advice = finding.rule.title, f"{finding.rule.title}.", finding.rule.advice
    if reason := finding.reason:
        short, full, advice = (
            reason.phrase,
            f"{_MEANINGS[reason.verdict]}: {reason.phrase}.",
            _HELP[reason.verdict],
        )
    return {
        "id": _rule_id(finding),
        "shortDescription": {"text": short},
        "fullDescription": {"text": full},
        "help": {"text": advice},
    }


def _result(site: Site, found: FindingAt) -> dict[str, Any]:
    finding, location = found.finding, found.location
    is_note = finding.rule.severity is Severity.NOTE and not finding.reason
    # GitHub wants a line, and the first stands for the whole file.
    region = {"startLine": location.line or 1} | ({"startColumn": location.column} if location.column else {})
    result = {
        "ruleId": _rule_id(finding),
        "level": "error" if found.fails else "note" if is_note else "warning",
        "message": {"text": found.describe(site).translate(_ESCAPES)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": _uri(location)}, "region": region}}],
    }
    return result | ({"baselineState": "new" if found.is_new else "unchanged"} if site.check.baseline else {})


def _uri(location: Location) -> str:
    """GitHub refuses a web address here, so a page is named by its host and path, as a mirror would be."""
    if not location.is_file:
        return quote(unquote(location.name.partition("://")[2]))
    return PurePosixPath(location.name).as_uri() if location.name.startswith("/") else quote(location.name)
