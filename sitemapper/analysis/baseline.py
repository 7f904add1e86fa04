"""The problems that a site is known to have."""

from contextlib import closing
from pathlib import Path

from sitemapper.analysis.site import Site
from sitemapper.model.verdicts import Verdict


def read_baseline(path: Path) -> dict[str, Verdict]:
    site = Site.open(path)
    with closing(site.database):
        return {site.relative(url): problem.verdict for url, problem in site.problems.items()}
