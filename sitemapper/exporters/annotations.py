"""The problems as notes on single lines, which is how CI services show them."""

from typing import NamedTuple

from sitemapper.analysis.locations import Location, location_of, shown_url
from sitemapper.analysis.problems import Problem
from sitemapper.analysis.site import Site
from sitemapper.model.text import printable


class Annotation(NamedTuple):
    problem: Problem
    location: Location
    message: str
    fails: bool
    is_new: bool


def annotations(site: Site) -> list[Annotation]:
    """Services show only the first ones. So failures lead, and each target comes once before any twice."""
    findings = site.findings
    ranked: list[tuple[tuple[bool, bool, bool], Annotation]] = []
    for url, problem in site.problems.items():
        message = f"{shown_url(site.facts, url)}: {findings.describe(problem)}"
        seen: set[Location] = set()
        # Of the uses that share a source line, a new one speaks for it.
        aged = ((findings.is_new(problem, use), use) for use in problem.referrers)
        for is_new, use in sorted(aged, key=lambda pair: not pair[0]):
            if (location := location_of(site.facts, use)) not in seen:
                fails = is_new and url in findings.failing
                text = printable(message if location.is_file else f"{message} (in {location})")
                ranked.append(
                    ((not fails, not is_new, bool(seen)), Annotation(problem, location, text, fails, is_new))
                )
                seen.add(location)
    return [annotation for _, annotation in sorted(ranked, key=lambda pair: pair[0])]
