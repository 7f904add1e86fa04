"""The address that a site uses for a local file, which has several."""

from collections import Counter

from sitemapper.analysis.crawl import Crawl
from sitemapper.model.verdicts import Reason


def preferred_spellings(crawl: Crawl) -> dict[str, str]:
    """x in place of x.html, where its canonical URL or else most links say so."""
    shorter = {}
    for url, row in crawl.outcomes.items():
        if row.reason is Reason.ALIAS and row.redirect_to == f"{url}.html":
            shorter[f"{url}.html"] = url
    if not shorter:
        return {}
    index, uses = crawl.link_index, Counter[int]()
    for targets in index.pages.values():
        uses.update(targets)
    # Above 0 if the shorter has more links than all other spellings together.
    lead = Counter[str]()
    for number, count in uses.items():
        row = crawl.outcomes[index.urls[number]]
        file = row.redirect_to if row.reason is Reason.ALIAS and row.redirect_to else row.url
        lead[file] += count if row.url == shorter.get(file) else -count
    canonicals = {url: crawl.outcomes[url].canonical for url in shorter}
    return {
        url: other
        for url, other in shorter.items()
        if canonicals[url] == other or (lead[url] > 0 and canonicals[url] != url)
    }
