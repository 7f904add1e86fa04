"""The problems as JUnit XML, which most CI systems show."""

from collections.abc import Iterator
from html import escape

from sitemapper.analysis.locations import describe_use, shown_url
from sitemapper.analysis.problems import Problem
from sitemapper.analysis.referrers import Referrer
from sitemapper.analysis.site import Site
from sitemapper.model.text import printable


def render(site: Site) -> Iterator[str]:
    """A test for each working page and each problem. One that does not fail the run is skipped."""
    failures = len(site.findings.failing)
    counts = (
        f'tests="{len(site.pages) + len(site.problems)}" failures="{failures}" errors="0" '
        f'skipped="{len(site.problems) - failures}"'
    )
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites {counts}>\n'
    yield f'<testsuite name="{_xml(shown_url(site.facts, site.facts.start))}" {counts}>\n'
    for url, problem in site.problems.items():
        element = "failure" if url in site.findings.failing else "skipped"
        message = site.findings.describe(problem) + " (in the baseline)" * (url in site.findings.known)
        uses = "\n".join(dict.fromkeys(_xml(_describe(site, problem, use)) for use in problem.referrers))
        yield f'<testcase classname="{problem.verdict}" name="{_xml(shown_url(site.facts, url))}">'
        yield f'<{element} message="{_xml(message)}">{uses}</{element}></testcase>\n'
    for page in site.pages:
        yield f'<testcase classname="ok" name="{_xml(shown_url(site.facts, page.url))}"/>\n'
    yield "</testsuite>\n</testsuites>\n"


def _describe(site: Site, problem: Problem, use: Referrer) -> str:
    return describe_use(site.facts, use) + " (new)" * bool(
        site.findings.baseline and site.findings.is_new(problem, use)
    )


def _xml(text: str) -> str:
    return escape(printable(text))
