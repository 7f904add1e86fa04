"""The pages of one type as a table, from their kept HTML."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from turbohtml import Document, Element

from sitemapper.analysis.fields import describe_failures, kept_page, require_html
from sitemapper.analysis.map.identity import Clutter
from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.extraction.expressions import standard_forms
from sitemapper.lists.cells import Step, kinds_of_element
from sitemapper.lists.page_columns import find_page_columns
from sitemapper.model.errors import UsageError
from sitemapper.model.families import shape_of
from sitemapper.model.parameters import names_of
from sitemapper.model.text import VALUE_SEPARATOR, counted

# The columns are found on so many pages, which are held in memory together. Then every page fills them.
MAX_SAMPLE = 200
_MAX_SAMPLE_SIZE = 30_000_000
_MIN_SAMPLE = 10


class TypeTable:
    def __init__(self, site: MappedCrawl, like: str) -> None:
        require_html(site)
        self._site = site
        example, types, left_out = _page_at(site, like), site.drawing.types, site.drawing.left_out
        kept = {*site.database.urls_where("1", "sources")} & types.keys()
        if example not in kept:
            raise UsageError(f"{like} is no working HTML page of the crawl")
        self.type = types[example]
        # Pagination and views repeat a page that has its own row.
        pages = sorted(url for url in kept if left_out.get(url) in (None, Clutter.NOINDEX))
        self._urls = [url for url in pages if types[url] == self.type]
        if len(self._urls) < 2:
            raise UsageError(
                f"no other page is of the type of {like}, so nothing varies; "
                "`types` says which pages belong together"
            )
        self._find_columns()
        alike = self._with_alike_urls(pages)
        self._added = [url for url in alike if self._has_usual_fields(url)]
        self._passed_over = sorted({*alike} - {*self._added})
        if self._added:
            self._urls = sorted(self._urls + self._added)
            self._find_columns()
        self._failures: defaultdict[str, dict[str, str]] = defaultdict(dict)
        # By column that should have one value, the pages outside the sample on which it has several.
        self._crowded: defaultdict[str, list[str]] = defaultdict(list)

    @property
    def selectors(self) -> dict[str, str]:
        return {each.name: each.selector for each in self._columns}

    def rows(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Yield each page's address and its values, by column."""
        expressions = standard_forms(self.selectors)
        for url in self._urls:
            values, failures = kept_page(self._site, url).extract(expressions)
            for name, cause in failures.items():
                self._failures[name][url] = cause
            for column in self._columns if url not in self._sample else ():
                if not column.may_have_several and len({*values.get(column.name, ())}) > 1:
                    self._crowded[column.name].append(url)
            yield self._site.map.address(url), {name: VALUE_SEPARATOR.join(values[name]) for name in values}

    def describe(self) -> Iterator[str]:
        """Yield in words what the table holds and what it may lack. Call it once the rows are read."""
        site = self._site
        pages, columns = counted(len(self._urls), "page"), counted(len(self.selectors), "column")
        yield f"{pages} of the type {self.type}, {columns}."
        if self._added:
            yield f"They include {_some(self._added)}, of another type but with the same fields."
        if self._passed_over:
            yield f"Left out {_some(self._passed_over)}, with alike URLs but other fields."
        if len(self._sample) < len(self._urls):
            yield f"The columns were found on {len(self._sample):,} pages, so a rare one may be missing."
        for name, count in self._misses.items():
            where = f"may be wrong or empty on {count:,} of the {len(self._sample):,} pages tried"
            result = where if name in self.selectors else "is left out"
            yield f"warning: no selector fits the column {name}, so it {result}."
        for name, urls in self._crowded.items():
            yield f"warning: the column {name} has several values on {_some(urls)}."
        yield from (describe_failures(name, causes) for name, causes in self._failures.items())
        if site.coverage.omissions:
            yield "warning: the crawl is incomplete, so pages may be missing."
        if attempt := site.database.later_attempt():
            yield f"warning: {attempt}."

    def _find_columns(self) -> None:
        self._sample, urls = self._choose_sample(), {*self._urls}
        pages = {url: kept_page(self._site, url) for url in self._sample}
        siblings = [self._links_to(urls, url, page.document) for url, page in pages.items()]
        self._columns, self._misses = find_page_columns([*pages.values()], siblings)

    def _links_to(self, pages: set[str], url: str, document: Document) -> list[Element]:
        """Return the links of the page at *url* that lead to another of *pages*."""
        site, hrefs = self._site, set()
        for link in (each.link for each in site.database.links_on(url) if each.link.url in site.outcomes):
            end = site.outcomes.destination(link.url).url
            if (page := site.map.entries.get(end, end)) != url and page in pages:
                hrefs.add(link.href)
        return [each for each in document.select("a[href]") if (each.attr("href") or "").strip() in hrefs]

    def _with_alike_urls(self, pages: list[str]) -> list[str]:
        """Return the pages of other types with URLs of this form, unless the user has named either type."""
        types, chosen = self._site.drawing.types, {*self._site.options.types.values()}
        forms = {*map(_form_of, self._urls)} if self.type not in chosen else set()
        return [url for url in pages if _form_of(url) in forms and types[url] not in {self.type, *chosen}]

    def _has_usual_fields(self, url: str) -> bool:
        """Whether it has the price that nearly all pages of the type have, or most of their other facts.

        A listing may show all that of one entry, but its own title does not name the entry.
        """
        asked = {each.name: each.selector for each in self._columns if each.is_usual or each.is_title}
        values = kept_page(self._site, url).extract(standard_forms(asked)).values
        single = {name: values[name][0] for name in values if len({*values[name]}) == 1}
        titles = [single.pop(each.name) for each in self._columns if each.is_title and each.name in single]
        if not any(title in self._site.outcomes[url].title for title in titles):
            return False
        return "price" in single or len(single) > (len(asked) - 1) / 2

    def _choose_sample(self) -> list[str]:
        """Return pages that are spread evenly over the type, and some with markup that those lack."""
        size = len(self._site.database.html_of(self._urls[0]))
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


def _form_of(url: str) -> Hashable:
    """Return what /2025/05/a-post/ shares with /2024/01/another/, and not with /2025/05/ or /?tag=a."""
    return shape_of(url.partition("?")[0]).rstrip("/").rpartition("/")[0], names_of(url)


def _some(urls: list[str]) -> str:
    return f"{counted(len(urls), 'page')}, such as {urls[0]}"


def _page_at(site: MappedCrawl, address: str) -> str:
    """Return the page that a URL, or a path from the site's root, stands for."""
    if not (url := site.known_url(address)):
        raise UsageError(f"{address} is not in {site.database.name}; give the URL of one of its pages")
    url = site.outcomes.destination(url).url
    return url if url in site.drawing.types else site.map.entries.get(url, url)
