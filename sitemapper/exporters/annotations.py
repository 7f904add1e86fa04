"""Findings as notes on single lines, which is how CI services show them."""

from collections.abc import Iterator
from typing import NamedTuple

from sitemapper.analysis.locations import Location, location_of, shown_url
from sitemapper.analysis.site import Site
from sitemapper.model.findings import Finding
from sitemapper.model.text import printable


class FindingAt(NamedTuple):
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


def findings_by_place(site: Site) -> list[FindingAt]:
    """Return them with failures first, and each once before any twice, as services show only the first."""
    return sorted(
        (each for finding in site.check.findings for each in _places_of(site, finding)),
        key=lambda each: (not each.fails, not each.is_new, each.is_repeat),
    )


def _places_of(site: Site, finding: Finding) -> Iterator[FindingAt]:
    seen: set[Location] = set()
    # Of the uses that share a source line, a new one speaks for it.
    aged = ((site.check.is_new(finding, use), use) for use in finding.places)
    for is_new, use in sorted(aged, key=lambda pair: not pair[0]):
        if (location := location_of(site.facts, use)) not in seen:
            yield FindingAt(finding, location, is_new and site.check.is_serious(finding), is_new, bool(seen))
            seen.add(location)
