"""The address that a site uses for a local file, which has several."""

from collections import Counter

from sitemapper.analysis.results import CrawlResults
from sitemapper.model.verdicts import Reason


def preferred_spellings(results: CrawlResults) -> dict[str, str]:
    """x in place of x.html, where its canonical URL or else most links say so."""
    shorter = {}
    for url, row in results.outcomes.items():
        if row.reason is Reason.ALIAS and row.redirect_to == f"{url}.html":
            shorter[f"{url}.html"] = url
    if not shorter:
        return {}
    index, uses = results.link_index, Counter[int]()
    for targets in index.pages.values():
        uses.update(targets)
    preferred = {}
    for url, other in shorter.items():
        spellings, canonical = (url, other), results.outcomes[url].canonical
        best = max(spellings, key=lambda each: (each == canonical, uses[index.numbers[each]]))
        if best != url:
            preferred[url] = best
    return preferred
