"""The problems as Markdown, for a pull request or a job summary."""

import re
from collections.abc import Iterator

from sitemapper.analysis.locations import describe_page, source_of
from sitemapper.analysis.problems import SHOWN_PAGES, Referrer
from sitemapper.analysis.site import Site
from sitemapper.analysis.uses import MIN_SHARED, by_page, where_used
from sitemapper.model.ci_commands import without_commands
from sitemapper.model.errors import spell
from sitemapper.model.text import counted, printable
from sitemapper.model.verdicts import Verdict


def render(site: Site) -> Iterator[str]:
    yield f"# Links of {code_span(site.facts.start)}\n\n{site.headline}. "
    yield f"{counted(site.coverage.unchecked_external, 'external link')} not checked.\n"
    for omission in site.coverage.omissions:
        yield f"\n**Incomplete:** {code_span(spell(omission.cause))}\n"
    meant = site.findings.suggestions
    for verdict in (Verdict.BROKEN, Verdict.UNVERIFIED):
        problems = [problem for problem in site.problems.values() if problem.verdict is verdict]
        yield f"\n## {verdict.title()}\n\n" if problems else ""
        for problem in problems:
            hint = f"; did you mean {code_span(meant[problem.url])}?" if problem.url in meant else ""
            yield f"- {code_span(problem.url)}: {code_span(problem.explanation)}{hint}\n"
            yield from _uses(site, problem.url, problem.referrers)
    if redirects := site.findings.redirects:
        yield "\n## Permanent redirects\n\n"
        for redirect in redirects:
            yield f"- {code_span(redirect.url)} is now {code_span(redirect.moved_to)}\n"
            yield f"  - {code_span(redirect.route)}\n" if redirect.route else ""
            yield from _uses(site, redirect.url, redirect.referrers)
    if site.map.orphans:
        yield "\n## Orphans\n\n"
        yield from (f"- {code_span(source_of(site.facts, url))}\n" for url in site.map.orphans)


def _uses(site: Site, url: str, referrers: list[Referrer]) -> Iterator[str]:
    pages = by_page(referrers)
    if len(pages) >= MIN_SHARED:
        yield f"  - {where_used(site, url, pages)}\n"
    lines = [f"  - {code_span(describe_page(site.facts, uses))}\n" for uses in pages.values()]
    yield from lines[:SHOWN_PAGES]
    if rest := lines[SHOWN_PAGES:]:
        yield f"\n  <details><summary>and {counted(len(rest), 'more page')}</summary>\n\n"
        yield from rest
        yield "\n  </details>\n\n"


def code_span(text: str) -> str:
    """In a code span, a page's text makes no markup, link or mention."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " * (len(fence) > 1)
    # Pages that Markdown becomes are often included raw, by tools that know nothing of code spans.
    return f"{fence}{padding}{without_commands(printable(text)).replace('<', '‹')}{padding}{fence}"
