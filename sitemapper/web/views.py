"""A kept scan's result as part of a page, made by a process of its own."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from sitemapper.analysis.changes.watch import Watch
from sitemapper.analysis.site import Site
from sitemapper.api.messages import encode_error
from sitemapper.exporters.changes import sections
from sitemapper.exporters.html import Lead, render_result
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.model.verdicts import Kind
from sitemapper.store.database import CrawlDatabase

_UNAUTHORISED = 401


class Summary(NamedTuple):
    """What the form's own pages say of a result."""

    headline: str
    pages: int
    is_complete: bool
    unchecked_external: int
    # How many of the site's addresses refused the login.
    refused: int
    # How many harmful changes there were, or None for a first scan; and whether some may have been missed.
    harm: int | None
    has_doubts: bool
    # The fields of each CrawlSummary.
    trend: list[dict[str, Any]]


@contextmanager
def open_scan(path: Path, crawl: int, compares: bool, /, **options: object) -> Iterator[Site]:
    """Open one of a database's crawls, perhaps with its changes since the one before."""
    with ExitStack() as databases:

        def connect() -> CrawlDatabase:
            if found := databases.enter_context(closing(CrawlDatabase.open(path))).numbered(crawl):
                return found
            raise SitemapperError(f"{path} no longer holds this scan")

        site, earlier = Site.of(connect(), **options), None
        # The first crawl has none before it.
        with suppress(UsageError):
            earlier = connect().previous() if compares else None
        if earlier:
            site.watch = Watch(Site.of(earlier, ignore=site.options.ignore), site)
        yield site


def _summarise(site: Site) -> Summary:
    watch, is_complete = site.watch, not site.coverage.omissions
    refused = (row for row in site.outcomes.values() if row.status == _UNAUTHORISED)
    return Summary(
        site.headline,
        site.page_count,
        is_complete,
        site.coverage.unchecked_external,
        sum(row.kind is not Kind.EXTERNAL for row in refused) if site.facts.has_credentials else 0,
        sum(bool(section.rule) for section in sections(watch)) if watch else None,
        bool(watch and any(watch.warnings("", ""))),
        [crawl._asdict() for crawl in site.database.history()],
    )


def main(db: str, crawl: int, lead: Lead, view: str) -> dict[str, Any]:
    try:
        with open_scan(Path(db), crawl, True) as site:
            unfinished = Path(f"{view}.part")
            unfinished.write_text("".join(render_result(site, lead)), "utf-8")
            unfinished.replace(view)
            return {"summary": _summarise(site)._asdict()}
    except (SitemapperError, OSError) as error:
        return {"error": encode_error(SitemapperError(f"the result cannot be shown: {error}"))}


if __name__ == "__main__":
    print(json.dumps(main(**json.load(sys.stdin)["arguments"])))
