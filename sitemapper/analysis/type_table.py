"""The pages of one type as a table, from their kept HTML."""

from collections import Counter
from collections.abc import Iterator

from turbohtml import Document, Element

from sitemapper.analysis.fields import describe_failures, kept_page, require_html
from sitemapper.analysis.map.identity import Clutter
from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.extraction.expressions import standard_forms
from sitemapper.lists.cells import Step, kinds_of_element
from sitemapper.lists.page_columns import find_page_columns
from sitemapper.model.errors import UsageError
from sitemapper.model.text import VALUE_SEPARATOR, counted
from sitemapper.model.urls import locate

# The columns are found on so many pages, which are held in memory together. Then every page fills them.
MAX_SAMPLE = 200
_MAX_SAMPLE_SIZE = 30_000_000
_MIN_SAMPLE = 10


class TypeTable:
    def __init__(self, site: MappedCrawl, like: str) -> None:
        require_html(site)
        self._site = site
        example, types, kept = (
            _page_at(site, like),
            site.drawing.types,
            {*site.database.urls_where("1", "sources")},
        )
        if example not in kept or example not in types:
            raise UsageError(f"{like} is no working HTML page of the crawl")
        self.type = types[example]
        self._urls = sorted(filter(self._has_row, kept))
        if len(self._urls) < 2:
            raise UsageError(
                f"no other page is of the type of {like}, so nothing varies; "
                "`types` says which pages belong together"
            )
        self._sample = self._choose_sample(example)
        pages = {url: kept_page(site, url) for url in self._sample}
        siblings = [self._links_to_type(url, page.document) for url, page in pages.items()]
        columns, self._misses = find_page_columns([*pages.values()], siblings)
        self.selectors = {each.name: each.selector for each in columns}
        # By column that should have one value, the pages outside the sample on which it has several.
        self._crowded: dict[str, list[str]] = {each.name: [] for each in columns if not each.may_have_several}
        self._failures: dict[str, dict[str, str]] = {}

    def rows(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Yield each page's address and its values, by column."""
        expressions = standard_forms(self.selectors)
        for url in self._urls:
            values, failures = kept_page(self._site, url).extract(expressions)
            for name, cause in failures.items():
                self._failures.setdefault(name, {})[url] = cause
            for name in self._crowded.keys() & values if url not in self._sample else ():
                if len({*values[name]}) > 1:
                    self._crowded[name].append(url)
            yield self._site.map.address(url), {name: VALUE_SEPARATOR.join(values[name]) for name in values}

    def describe(self) -> Iterator[str]:
        """Yield in words what the table holds and what it may lack. Call it once the rows are read."""
        site = self._site
        pages, columns = counted(len(self._urls), "page"), counted(len(self.selectors), "column")
        yield f"{pages} of the type {self.type}, {columns}."
        if len(self._sample) < len(self._urls):
            yield f"The columns were found on {len(self._sample):,} of them, so a rare one may be missing."
        for name, count in self._misses.items():
            where = f"{count:,} of the {len(self._sample):,} pages tried"
            yield f"warning: the column {name} may be wrong or empty on {where}, as no selector fits all."
        for name, urls in self._crowded.items():
            if urls:
                where = f"{counted(len(urls), 'page')}, such as {urls[0]}"
                yield f"warning: the column {name} has several values on {where}."
        yield from (describe_failures(name, causes) for name, causes in self._failures.items())
        if site.coverage.omissions:
            yield "warning: the crawl is incomplete, so pages may be missing."
        if attempt := site.database.later_attempt:
            yield f"warning: {attempt}."

    def _links_to_type(self, url: str, document: Document) -> list[Element]:
        """Return a page's links to the other pages of the type."""
        site, links = self._site, []
        targets = {each.link.href: each.link.url for each in site.database.links_on(url)}
        for link in document.select("a[href]"):
            if (target := targets.get((link.attr("href") or "").strip(), "")) in site.outcomes:
                end = site.outcomes.destination(target).url
                if (page := site.map.entries.get(end, end)) != url and self._has_row(page):
                    links.append(link)
        return links

    def _has_row(self, url: str) -> bool:
        """Whether it is of the type, and no pagination or view of a page that has its own row."""
        drawing = self._site.drawing
        return drawing.types.get(url) == self.type and drawing.left_out.get(url) in (None, Clutter.NOINDEX)

    def _choose_sample(self, example: str) -> list[str]:
        """Return pages that are spread evenly over the type, and some with markup that those lack."""
        size = len(self._site.database.html_of(example))
        count = max(_MIN_SAMPLE, min(MAX_SAMPLE, _MAX_SAMPLE_SIZE // (size + 1)))
        if len(self._urls) <= count:
            return self._urls
        spread = count - count // 4
        sample = {self._urls[at * len(self._urls) // spread] for at in range(spread)}
        # By kind of element, on how many pages it is, and the first of those.
        counts, first_pages, seen = Counter[Step](), dict[Step, str](), set[Step]()
        for url in self._urls:
            kinds = kinds_of_element(kept_page(self._site, url).document)
            counts.update(kinds)
            first_pages.update(dict.fromkeys(kinds - first_pages.keys(), url))
            seen.update(kinds if url in sample else ())
        for kind in sorted(counts.keys() - seen, key=lambda kind: (-counts[kind], kind)):
            if len(sample) < count:
                sample.add(first_pages[kind])
        return sorted(sample)


def _page_at(site: MappedCrawl, address: str) -> str:
    """Return the page that a URL, or a path from the site's root, stands for."""
    urls = (locate(each, site.facts.root) for each in (address, address.removeprefix("/")))
    if not (url := next((each for each in urls if each in site.outcomes), None)):
        raise UsageError(f"{address} is not in {site.database.name}; give the URL of one of its pages")
    url = site.outcomes.destination(url).url
    return url if url in site.drawing.types else site.map.entries.get(url, url)
