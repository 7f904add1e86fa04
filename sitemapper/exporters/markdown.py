"""The problems as Markdown, for a pull request or a job summary."""

import re
from collections.abc import Iterator

from sitemapper.analysis.locations import by_file, describe_file, shown_url, source_of
from sitemapper.analysis.problems import SHOWN_PAGES, Problem
from sitemapper.analysis.referrers import Referrer
from sitemapper.analysis.site import Site
from sitemapper.analysis.uses import MIN_SHARED, by_page, where_used
from sitemapper.model.ci_commands import without_commands
from sitemapper.model.errors import spell
from sitemapper.model.text import counted, printable
from sitemapper.model.verdicts import Verdict

# GitHub drops a job's summary if it is larger.
MAX_SIZE = 1024 * 1024
_CUT_OFF = "\n**The rest is left out**, to keep this under 1 MiB. The `report` format has everything.\n"


def render(site: Site) -> list[str]:
    """If it would be too long, each target's further pages go first, and then the last targets."""
    for lists_all in (True, False):
        kept, room = [], MAX_SIZE - len(_CUT_OFF)
        for block in _blocks(site, lists_all):
            if (room := room - len(block.encode())) < 0:
                break
            kept.append(block)
        else:
            return kept
    return [*kept, _CUT_OFF]


def _blocks(site: Site, lists_all: bool) -> Iterator[str]:
    findings = site.findings
    subject = "the Markdown files" if site.facts.is_repository else code_span(site.facts.start)
    yield f"# Links of {subject}\n\n{site.headline}. "
    yield f"{counted(site.coverage.unchecked_external, 'external link')} not checked.\n"
    if note := site.coverage.passed_over:
        yield f"\n{code_span(note)}\n"
    for omission in site.coverage.omissions:
        yield f"\n**Incomplete:** {code_span(spell(omission.cause))}\n"
    for verdict in (Verdict.BROKEN, Verdict.UNVERIFIED):
        problems = [problem for problem in site.problems.values() if problem.verdict is verdict]
        yield f"\n## {verdict.title()}\n\n" if problems else ""
        for problem in sorted(problems, key=lambda problem: problem.url in findings.known):
            uses = findings.new_uses(problem) or problem.referrers
            yield _heading(site, problem) + "".join(_uses(site, problem.url, uses, lists_all))
    if findings.stale:
        yield "\n## No longer needed in the baseline\n\n"
        yield from (f"- {code_span(entry)}\n" for entry in findings.stale)
    if findings.redirects:
        yield "\n## Permanent redirects\n\n"
        for redirect in findings.redirects:
            yield f"- {code_span(redirect.url)} is now {code_span(redirect.moved_to)}\n"
            yield f"  - {code_span(redirect.route)}\n" if redirect.route else ""
            yield "".join(_uses(site, redirect.url, redirect.referrers, lists_all))
    if site.map.orphans:
        yield "\n## Orphans\n\n"
        yield from (f"- {code_span(source_of(site.facts, url))}\n" for url in site.map.orphans)


def _heading(site: Site, problem: Problem) -> str:
    meant = site.findings.suggestions.get(problem.url)
    hint = f"; did you mean {code_span(shown_url(site.facts, meant))}?" if meant else ""
    age = ("Known: " if problem.url in site.findings.known else "**New:** ") * bool(site.findings.baseline)
    return f"- {age}{code_span(shown_url(site.facts, problem.url))}: {code_span(problem.explanation)}{hint}\n"


def _uses(site: Site, url: str, referrers: list[Referrer], lists_all: bool) -> Iterator[str]:
    pages = by_page(referrers)
    if len(pages) >= MIN_SHARED:
        yield f"  - {where_used(site, url, pages)}\n"
    places = by_file(pages)
    yield from (f"  - {code_span(describe_file(site.facts, uses))}\n" for uses in places[:SHOWN_PAGES])
    if (rest := places[SHOWN_PAGES:]) and lists_all:
        yield f"\n  <details><summary>and {counted(len(rest), 'more page')}</summary>\n\n"
        yield from (f"  - {code_span(describe_file(site.facts, uses))}\n" for uses in rest)
        yield "\n  </details>\n\n"
    elif rest:
        yield f"  - and {counted(len(rest), 'more page')}\n"


def code_span(text: str) -> str:
    """In a code span, a page's text makes no markup, link or mention."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " * (len(fence) > 1)
    # Pages that Markdown becomes are often included raw, by tools that know nothing of code spans.
    return f"{fence}{padding}{without_commands(printable(text)).replace('<', '‹')}{padding}{fence}"
