"""One page, one entry: which URLs the map shows, and which give way to them."""

from collections.abc import Container

from sitemapper.analysis.outcomes import Outcomes
from sitemapper.model.verdicts import Kind, Verdict
from sitemapper.parsing.media import is_document
from sitemapper.parsing.page import INDEX_PAGE
from sitemapper.store.schema import UrlRow


def is_working_page(record: UrlRow) -> bool:
    return record.kind is Kind.PAGE and record.verdict is Verdict.OK and is_document(record.content_type)


def find_twins(outcomes: Outcomes) -> dict[str, str]:
    """Index pages that are the same as their folder, and that folder."""
    twins = {}
    for url, record in outcomes.items():
        if record.digest and not url.endswith("/"):
            folder = outcomes.get(INDEX_PAGE.sub("", url))
            if folder and folder.digest == record.digest and is_working_page(folder):
                twins[url] = folder.url
    return twins


def find_entries(outcomes: Outcomes, twins: dict[str, str], bad: Container[str]) -> dict[str, str]:
    """For each URL that the map shows in some way, the URL that it is shown as."""
    entries = {}
    for url, record in outcomes.items():
        end = outcomes.destination(url)
        if is_working_page(end):
            entries[url] = _canonical(twins.get(end.url, end.url), outcomes, twins)
        elif record.kind is Kind.PAGE and url in bad:
            entries[url] = url
    return entries


def _canonical(url: str, outcomes: Outcomes, twins: dict[str, str]) -> str:
    path = [url]
    while (named := outcomes[path[-1]].canonical) in outcomes and named:
        end = outcomes.destination(named)
        if not is_working_page(end):
            break
        url = twins.get(end.url, end.url)
        if url in path:
            # Pages that name each other in a ring agree on the first in order.
            return min(path[path.index(url) :])
        path.append(url)
    return path[-1]
