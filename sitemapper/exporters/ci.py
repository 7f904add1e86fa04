"""A check's findings for CI services: GitHub's workflow commands, SARIF 2.1.0, JUnit XML and the baseline."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from html import escape
from itertools import groupby
from operator import attrgetter
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import orjson

from sitemapper import __version__
from sitemapper.analysis.baseline import baseline_lines, portable_name
from sitemapper.analysis.findings import Location, by_url, describe_use, location_of, shown_url
from sitemapper.analysis.site import Site
from sitemapper.model.errors import spell
from sitemapper.model.findings import Finding, Severity, Use
from sitemapper.model.text import counted, printable, without_commands
from sitemapper.model.verdicts import Verdict

_SHOWN_ANNOTATIONS = 10
_GITHUB_PROPERTY_ESCAPES = str.maketrans({":": "%3A", ",": "%2C"})

# As many results as GitHub's code scanning takes.
MAX_RESULTS = 25_000
# Unescaped, brackets would make a link of a message, and braces a placeholder (SARIF 3.11.5 and 3.11.6).
_SARIF_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_SARIF_MEANINGS = {
    Verdict.BROKEN: "The link does not work",
    Verdict.UNVERIFIED: "The link could not be verified",
}
_SARIF_HELP = {
    Verdict.BROKEN: "Correct the link or remove it, or bring its target back.",
    Verdict.UNVERIFIED: "Try the link in a browser. If it works, the option `ignore` leaves it out.",
}


class _FindingAt(NamedTuple):
    """A finding at one of its places."""

    finding: Finding
    location: Location
    fails: bool
    is_new: bool
    # The finding has come before, at another place.
    is_repeat: bool

    def describe(self, site: Site) -> str:
        message = f"{shown_url(site.facts, self.finding.url)}: {site.bad_links.describe(self.finding)}"
        is_named = self.location.is_file or str(self.location) == self.finding.url
        return printable(message if is_named else f"{message} (in {self.location})")


def _findings_by_place(site: Site) -> list[_FindingAt]:
    """Return each finding at each of its places.

    Failures come first, and each finding once before any twice, as services show only the first ones.
    """
    return sorted(
        (each for finding in site.check.findings for each in _places_of(site, finding)),
        key=lambda each: (not each.fails, not each.is_new, each.is_repeat),
    )


def _places_of(site: Site, finding: Finding) -> Iterator[_FindingAt]:
    seen: set[Location] = set()
    # New uses come first, so that a source line counts as new if any use on it is.
    aged = ((site.check.is_new(finding, use), use) for use in finding.places)
    for is_new, use in sorted(aged, key=lambda pair: not pair[0]):
        if (location := location_of(site.facts, use)) not in seen:
            yield _FindingAt(finding, location, is_new and site.check.is_serious(finding), is_new, bool(seen))
            seen.add(location)


def render_github(site: Site) -> Iterator[str]:
    found = _findings_by_place(site)
    if max(Counter(map(_github_level, found)).values(), default=0) > _SHOWN_ANNOTATIONS:
        limit = f"Of {len(found):,} annotations, GitHub shows {_SHOWN_ANNOTATIONS} of each level for a step."
        yield _github_command(
            "notice", {"title": "Not all are shown"}, f"{limit} The job's summary has the rest."
        )
    for each in found:
        finding, location, level = each.finding, each.location, _github_level(each)
        place = (
            {"file": location.name, "line": location.line, "col": location.column} if location.is_file else {}
        )
        title = f"{finding.verdict} link" if finding.reason else finding.rule.name
        if site.check.baseline:
            title = f"{'New' if each.is_new else 'Known'} {title}"
        yield _github_command(
            level, place | {"title": title.capitalize() if finding.reason else title}, each.describe(site)
        )
    for omission in site.coverage.omissions:
        yield _github_command("warning", {"title": "Incomplete check"}, spell(omission.cause))
    for entry in site.check.stale:
        yield _github_command("notice", {"title": "No longer needed in the baseline"}, entry)


def github_error(message: str) -> str:
    return _github_command("error", {"title": "Failed check"}, message)


def _github_level(found: _FindingAt) -> str:
    is_mild = not found.is_new or (found.finding.rule.severity is Severity.NOTE and not found.finding.reason)
    return "error" if found.fails else "notice" if is_mild else "warning"


def _github_command(level: str, properties: Mapping[str, object], message: str) -> str:
    pairs = (
        f"{name}={_github_escaped(value).translate(_GITHUB_PROPERTY_ESCAPES)}"
        for name, value in properties.items()
        if value
    )
    return f"::{level} {','.join(pairs)}::{_github_escaped(message)}\n"


def _github_escaped(value: object) -> str:
    return without_commands(printable(str(value))).replace("%", "%25")


def render_sarif(site: Site) -> Iterator[str]:
    """Yield a log with a result for each place of a finding, as viewers mark only the first location."""
    found = _findings_by_place(site)
    rules = {_sarif_rule_id(finding): finding for finding in site.check.findings}
    described = [_sarif_rule(rules[name]) for name in sorted(rules)]
    run: dict[str, Any] = {
        "tool": {"driver": {"name": "Sitemapper", "version": __version__, "rules": described}},
        "results": [
            _sarif_result(site, each) | {"partialFingerprints": {"primaryLocationLineHash": fingerprint}}
            for each, fingerprint in zip(found[:MAX_RESULTS], _fingerprints(site, found), strict=False)
        ],
    }
    notes = [spell(omission.cause) for omission in site.coverage.omissions]
    if rest := found[MAX_RESULTS:]:
        notes.append(f"{counted(len(rest), 'more result')} left out, as code scanning takes {MAX_RESULTS:,}.")
    # An empty run that counted as a success would close every alert.
    is_success = bool(found) or site.has_checked_anything
    if notes or not is_success:
        notifications = [
            {"level": "warning", "message": {"text": each.translate(_SARIF_ESCAPES)}} for each in notes
        ]
        run["invocations"] = [
            {"executionSuccessful": is_success, "toolExecutionNotifications": notifications}
        ]
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    yield orjson.dumps(log, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def _fingerprints(site: Site, found: list[_FindingAt]) -> list[str]:
    """Return for each result a name that stays the same when lines move, or the checkout lies elsewhere."""
    fingerprints, repeats = [""] * len(found), Counter[str]()
    for at, (finding, location, *_) in sorted(enumerate(found), key=lambda pair: pair[1].location):
        place = location.name if location.is_file else site.relative(location.name)
        about = (
            finding.rule.name,
            portable_name(site, finding.url),
            portable_name(site, finding.subject),
            place,
        )
        digest = sha256(orjson.dumps(about)).hexdigest()[:16]
        repeats[digest] += 1
        fingerprints[at] = f"{digest}:{repeats[digest]}"
    return fingerprints


def _sarif_rule_id(finding: Finding) -> str:
    """Return its rule's name; or for a bad link its reason, by which a viewer can tell them apart."""
    return finding.reason or finding.rule.name


def _sarif_rule(finding: Finding) -> dict[str, Any]:
    short, full, advice = finding.rule.title, f"{finding.rule.title}.", finding.rule.advice
    if reason := finding.reason:
        short, full, advice = (
            reason.phrase,
            f"{_SARIF_MEANINGS[reason.verdict]}: {reason.phrase}.",
            _SARIF_HELP[reason.verdict],
        )
    return {
        "id": _sarif_rule_id(finding),
        "shortDescription": {"text": short},
        "fullDescription": {"text": full},
        "help": {"text": advice},
    }


def _sarif_result(site: Site, found: _FindingAt) -> dict[str, Any]:
    finding, location = found.finding, found.location
    is_note = finding.rule.severity is Severity.NOTE and not finding.reason
    # GitHub wants a line, and the first stands for the whole file.
    region = {"startLine": location.line or 1} | ({"startColumn": location.column} if location.column else {})
    result = {
        "ruleId": _sarif_rule_id(finding),
        "level": "error" if found.fails else "note" if is_note else "warning",
        "message": {"text": found.describe(site).translate(_SARIF_ESCAPES)},
        "locations": [
            {"physicalLocation": {"artifactLocation": {"uri": _sarif_uri(location)}, "region": region}}
        ],
    }
    return result | ({"baselineState": "new" if found.is_new else "unchanged"} if site.check.baseline else {})


def _sarif_uri(location: Location) -> str:
    """Return a URI. GitHub refuses a web address, so a page goes by its host and path, as in a mirror."""
    if not location.is_file:
        return quote(unquote(location.name.partition("://")[2]))
    return PurePosixPath(location.name).as_uri() if location.name.startswith("/") else quote(location.name)


def render_junit(site: Site) -> Iterator[str]:
    """Yield a test for each working page, and for each rule and URL of a finding.

    A finding that does not fail the run is a skipped test.
    """
    check = site.check
    # The baseline is asked before findings are merged, as it tells those of one page apart.
    cases = [[*group] for _, group in groupby(check.findings, attrgetter("rule.name", "url"))]
    failing = [any(map(check.fails, case)) for case in cases]
    counts = (
        f'tests="{len(site.pages) + len(cases)}" failures="{sum(failing)}" errors="0" '
        f'skipped="{len(cases) - sum(failing)}"'
    )
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites {counts}>\n'
    yield f'<testsuite name="{_xml_escaped(shown_url(site.facts, site.facts.start))}" {counts}>\n'
    for case, fails in zip(cases, failing, strict=True):
        (finding,), element = by_url(case), "failure" if fails else "skipped"
        message = site.bad_links.describe(finding)
        if all(map(check.is_known, case)):
            message += " (in the baseline)"
        uses = dict.fromkeys(
            _xml_escaped(_junit_use(site, each, use)) for each in case for use in each.places
        )
        name = finding.verdict if finding.reason else finding.rule.name
        yield f'<testcase classname="{name}" name="{_xml_escaped(shown_url(site.facts, finding.url))}">'
        yield (
            f'<{element} message="{_xml_escaped(message)}">' + "\n".join(uses) + f"</{element}></testcase>\n"
        )
    for page in site.pages:
        yield f'<testcase classname="ok" name="{_xml_escaped(shown_url(site.facts, page.url))}"/>\n'
    yield "</testsuite>\n</testsuites>\n"


def _junit_use(site: Site, finding: Finding, use: Use) -> str:
    is_new = site.check.baseline and site.check.is_new(finding, use)
    return describe_use(site.facts, use) + (" (new)" if is_new else "")


def _xml_escaped(text: str) -> str:
    return escape(printable(text))


def render_baseline(site: Site) -> Iterable[str]:
    return baseline_lines(site, site.check.findings)
