"""The problems as JUnit XML, which most CI systems show."""

from collections.abc import Iterator
from html import escape

from sitemapper.analysis.locations import describe_use
from sitemapper.analysis.site import Site
from sitemapper.model.text import printable


def render(site: Site) -> Iterator[str]:
    """A test for each working page and each problem. One that does not fail the run is skipped."""
    failures, meant = len(site.findings.failing), site.findings.suggestions
    counts = (
        f'tests="{len(site.pages) + len(site.problems)}" failures="{failures}" errors="0" '
        f'skipped="{len(site.problems) - failures}"'
    )
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites {counts}>\n'
    yield f'<testsuite name="{_xml(site.facts.start)}" {counts}>\n'
    for url, problem in site.problems.items():
        element = "failure" if url in site.findings.failing else "skipped"
        message = problem.explanation + (f"; did you mean {meant[url]}?" if url in meant else "")
        uses = "\n".join(_xml(describe_use(site.facts, referrer)) for referrer in problem.referrers)
        yield f'<testcase classname="{problem.verdict}" name="{_xml(url)}">'
        yield f'<{element} message="{_xml(message)}">{uses}</{element}></testcase>\n'
    for page in site.pages:
        yield f'<testcase classname="ok" name="{_xml(page.url)}"/>\n'
    yield "</testsuite>\n</testsuites>\n"


def _xml(text: str) -> str:
    return escape(printable(text))
