"""The problems as JUnit XML, which most CI systems show."""

from collections.abc import Iterator
from html import escape
from itertools import groupby
from operator import attrgetter

from sitemapper.analysis.locations import describe_use, shown_url
from sitemapper.analysis.site import Site
from sitemapper.analysis.uses import by_url
from sitemapper.model.findings import Finding, Use
from sitemapper.model.text import printable


def render(site: Site) -> Iterator[str]:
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
    yield f'<testsuite name="{_xml(shown_url(site.facts, site.facts.start))}" {counts}>\n'
    for case, fails in zip(cases, failing, strict=True):
        (finding,), element = by_url(case), "failure" if fails else "skipped"
        message = site.bad_links.describe(finding)
        if all(map(check.is_known, case)):
            message += " (in the baseline)"
        uses = dict.fromkeys(_xml(_describe(site, each, use)) for each in case for use in each.places)
        name = finding.verdict if finding.reason else finding.rule.name
        yield f'<testcase classname="{name}" name="{_xml(shown_url(site.facts, finding.url))}">'
        yield f'<{element} message="{_xml(message)}">' + "\n".join(uses) + f"</{element}></testcase>\n"
    for page in site.pages:
        yield f'<testcase classname="ok" name="{_xml(shown_url(site.facts, page.url))}"/>\n'
    yield "</testsuite>\n</testsuites>\n"


def _describe(site: Site, finding: Finding, use: Use) -> str:
    is_new = site.check.baseline and site.check.is_new(finding, use)
    return describe_use(site.facts, use) + (" (new)" if is_new else "")


def _xml(text: str) -> str:
    return escape(printable(text))
