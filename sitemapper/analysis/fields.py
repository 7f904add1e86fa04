"""The fields of `extract`: those that the crawl found, and those that are asked of its kept HTML."""

from collections.abc import Iterator, Mapping

from sitemapper.analysis.crawl import Crawl
from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.extraction.evaluation import PageValues
from sitemapper.extraction.expressions import standard_forms
from sitemapper.model.errors import UsageError
from sitemapper.model.text import counted
from sitemapper.options.values import by_name
from sitemapper.parsing.html.document import parse_document

_MAX_URL_LENGTH = 200


def require_html(crawl: Crawl) -> None:
    if not crawl.facts.has_html:
        raise UsageError(f"{crawl.database.name} holds no HTML to read; crawl again with `keep_html=true`")


def kept_page(crawl: Crawl, url: str) -> PageValues:
    """Parse a page's kept HTML into the tree that the crawl had."""
    source = crawl.database.html_of(url).decode()
    document = parse_document(source, crawl.outcomes[url].content_type)
    return PageValues(source, document.remove("[data-sitemapper]"))


class Fields:
    """Making one extracts the fields that the crawl itself was not given."""

    def __init__(self, site: MappedCrawl) -> None:
        self._site = site
        crawled, asked = by_name(site.facts.options.get("extract", ())), site.options.expressions
        self.expressions = crawled | asked
        if new := {name: asked[name] for name in asked if asked[name] != crawled.get(name)}:
            self._extract(standard_forms(new))

    def of(self, address: str) -> dict[str, list[str]]:
        """Return by name the values of a row of `urls`. Call it once those rows are stored."""
        query = "SELECT resource FROM url_results WHERE url = ?"
        (page,) = self._site.database.connection.execute(query, [address]).fetchone()
        return self._site.database.fields_of(page).values

    def describe(self) -> Iterator[str]:
        """Yield in words on how many pages each field was found, and warn of any that were not."""
        if not self.expressions:
            return
        site = self._site
        pages, failures = site.database.pages_by_field(), site.database.field_failures()
        working = {page.url for page in site.map.pages}
        if found := [name for name in self.expressions if name in pages]:
            counts = (f"{name} on {len(pages[name] & working):,}" for name in found)
            yield f"Of {counted(len(working), 'page')}, found {', '.join(counts)}."
        for name in self.expressions:
            if name in failures:
                yield describe_failures(name, failures[name])
            elif name not in pages:
                yield f"warning: the field {name} matched nothing, or only what has no text."

    def _extract(self, expressions: Mapping[str, str]) -> None:
        site, database = self._site, self._site.database
        require_html(site)
        ids, urls = dict(database.urls_and_ids()), [*database.urls_where("1", "sources")]
        database.replace_fields(
            expressions, ((ids[url], kept_page(site, url).extract(expressions)) for url in urls)
        )


def describe_failures(name: str, causes: Mapping[str, str]) -> str:
    """Return a warning of the pages on which a field was given up. *causes* is by page."""
    example = min(causes)
    where = f"{counted(len(causes), 'page')}, such as {example[:_MAX_URL_LENGTH]}"
    return f"warning: the field {name} was given up on {where}: {causes[example]}."
