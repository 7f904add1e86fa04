"""One page, one entry: which URLs the map shows, and which give way to them."""

from collections.abc import Container

from sitemapper.analysis.chains import ChainEnds
from sitemapper.analysis.outcomes import Outcomes
from sitemapper.model.urls import first_spellings
from sitemapper.model.verdicts import Kind, Verdict
from sitemapper.parsing.media import is_document
from sitemapper.parsing.page import INDEX_PAGE
from sitemapper.store.schema import UrlRow


def is_working_page(record: UrlRow) -> bool:
    return record.kind is Kind.PAGE and record.verdict is Verdict.OK and is_document(record.content_type)


def find_twins(outcomes: Outcomes) -> dict[str, str]:
    """Index pages that are the same as their folder, and other spellings of a page; each with that one."""
    escaped = (url for url in outcomes if "%" in url)
    twins = first_spellings(escaped, lambda url: url in outcomes and is_working_page(outcomes[url]))
    for url, record in outcomes.items():
        if record.digest and not url.endswith("/"):
            folder = outcomes.get(INDEX_PAGE.sub("", url))
            if folder and folder.digest == record.digest and is_working_page(folder):
                twins[url] = twins.get(folder.url, folder.url)
    return {url: twins.get(page, page) for url, page in twins.items()}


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
