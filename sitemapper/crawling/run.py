"""How a run is going, for the components that write and report."""

from dataclasses import dataclass, field

from sitemapper.analysis.site import Site
from sitemapper.model.errors import SitemapperError
from sitemapper.model.verdicts import Reason


@dataclass
class OutputLog:
    written: list[str] = field(default_factory=list)
    # Outputs that were begun and have not come back to be stored.
    unwritten: set[str] = field(default_factory=set)
    # An output found no room, so the same command must be able to carry on and write it.
    is_disk_full: bool = False


@dataclass
class Run:
    # None until the crawl has run to its end; until then, no map or report may be replaced.
    site: Site | None = None
    # It was stopped on purpose, as by CLOSESPIDER_PAGECOUNT, so the items so far are wanted.
    keeps_items: bool = False
    # The crawl is shared, and this worker does not own it.
    is_helping: bool = False
    failures: list[SitemapperError] = field(default_factory=list)
    outputs: OutputLog = field(default_factory=OutputLog)
    # What scripts asked for and the crawl's rules forbade.
    kept_from_browser: dict[str, Reason] = field(default_factory=dict)

    def fail(self, error: SitemapperError) -> None:
        if all(each.args != error.args for each in self.failures):
            self.failures.append(error)

    def all_failures(self) -> list[SitemapperError]:
        """Return the failures, plus one for each unwritten output. Call once the outputs are stored."""
        lost = (SitemapperError(f"{name} was not written") for name in sorted(self.outputs.unwritten))
        return [*self.failures, *lost]
