"""One page, one entry: which URLs the map shows, and which give way to them."""

from collections.abc import Container

from sitemapper.analysis.chains import ChainEnds
from sitemapper.analysis.crawl import Outcomes, is_working_page
from sitemapper.model.verdicts import Kind


def find_entries(outcomes: Outcomes, twins: dict[str, str], bad: Container[str]) -> dict[str, str]:
    """For each URL that the map shows in some way, the URL that it is shown as."""

    def named_by(url: str) -> str | None:
        end = outcomes.canonical_of(url)
        return twins.get(end.url, end.url) if end and is_working_page(end) else None

    entries, canonicals = {}, ChainEnds(named_by)
    for url, record in outcomes.items():
        end = outcomes.destination(url)
        if is_working_page(end):
            page = twins.get(end.url, end.url)
            entries[url] = canonicals[page] if outcomes[page].canonical else page
        elif record.kind is Kind.PAGE and url in bad:
            entries[url] = url
    return entries
