"""The few lines after a crawl: what it found, what it left out, and how to bring that in."""

from collections.abc import Iterator

from sitemapper.site.site import Site
from sitemapper.text import counted
from sitemapper.verdicts import Reason, Verdict


def summary(site: Site, seconds: float) -> Iterator[str]:
    broken, unverified = site.count(Verdict.BROKEN), site.count(Verdict.UNVERIFIED)
    found = f"{counted(len(site.pages), 'page')}, {counted(broken, 'broken link')}"
    yield f"{found}{f', {unverified:,} unverified' if unverified else ''} in {seconds:.1f} s."
    for gap in site.left_out:
        if gap.reason is Reason.EXTERNAL:
            yield f"{counted(gap.number, 'external link')} not checked."
        elif gap.reason is Reason.MAX_PAGES and not site.facts.own:
            limit = "On another site than SITEMAPPER_HOME, SITEMAPPER_FOREIGN_MAX_PAGES is the limit too"
            yield f"Left out {gap}. {limit}."
        elif gap.reason is not Reason.SCHEME:
            yield f"Left out {gap}."
    for gap in site.gaps:
        if gap.reason.verdict is not Verdict.SKIPPED:
            yield f"Incomplete: {gap}."
    start = site.database.resource(site.facts.landing)
    if start and start.notes.has_scripts:
        yield (
            "The start page has scripts and no links. If scripts make its links, "
            "search engines may not see them either."
        )
