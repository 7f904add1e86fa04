"""The problems as sorted text, for a later check to pass over."""

from collections.abc import Iterable

from sitemapper.analysis.baseline import baseline_lines
from sitemapper.analysis.site import Site


def render(site: Site) -> Iterable[str]:
    return baseline_lines(site, site.check.findings)
