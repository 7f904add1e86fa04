"""The problems as SARIF 2.1.0, within what GitHub's code scanning takes."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

import orjson

from sitemapper import __version__
from sitemapper.analysis.locations import Location
from sitemapper.analysis.site import Site
from sitemapper.exporters.annotations import Annotation, annotations
from sitemapper.model.text import counted
from sitemapper.model.verdicts import Reason, Verdict

MAX_RESULTS = 25_000
# Unescaped, brackets would make a link of a message, and braces a placeholder (SARIF 3.11.5 and 3.11.6).
_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_MEANINGS = {Verdict.BROKEN: "The link does not work", Verdict.UNVERIFIED: "The link could not be verified"}
_HELP = {
    Verdict.BROKEN: "Correct the link or remove it, or bring its target back.",
    Verdict.UNVERIFIED: "Try the link in a browser. If it works, the option `ignore` leaves it out.",
}


def render(site: Site) -> Iterator[str]:
    """A result for each use of a bad target, since viewers mark only a result's first location."""
    found = annotations(site)
    reasons = sorted({problem.reason for problem in site.problems.values()})
    run: dict[str, Any] = {
        "tool": {"driver": {"name": "Sitemapper", "version": __version__, "rules": [*map(_rule, reasons)]}},
        "results": [_result(each, bool(site.findings.baseline)) for each in found[:MAX_RESULTS]],
    }
    if rest := found[MAX_RESULTS:]:
        text = f"{counted(len(rest), 'more result')} left out, as code scanning takes {MAX_RESULTS:,}."
        notification = {"level": "warning", "message": {"text": text}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [notification]}]
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    yield orjson.dumps(log, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def _rule(reason: Reason) -> dict[str, Any]:
    return {
        "id": reason,
        "shortDescription": {"text": reason.phrase},
        "fullDescription": {"text": f"{_MEANINGS[reason.verdict]}: {reason.phrase}."},
        "help": {"text": _HELP[reason.verdict]},
    }


def _result(annotation: Annotation, has_baseline: bool) -> dict[str, Any]:
    location = annotation.location
    # GitHub wants a line, and the first stands for the whole file.
    region = {"startLine": location.line or 1} | ({"startColumn": location.column} if location.column else {})
    result = {
        "ruleId": annotation.problem.reason,
        "level": "error" if annotation.fails else "warning",
        "message": {"text": annotation.message.translate(_ESCAPES)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": _uri(location)}, "region": region}}],
    }
    return result | ({"baselineState": "new" if annotation.is_new else "unchanged"} if has_baseline else {})


def _uri(location: Location) -> str:
    """GitHub refuses a web address here, so a page is named by its host and path, as a mirror would be."""
    if not location.is_file:
        return quote(unquote(location.name.partition("://")[2]))
    return PurePosixPath(location.name).as_uri() if location.name.startswith("/") else quote(location.name)
