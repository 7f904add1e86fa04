"""Whether each page says what it is, and says something of its own."""

from collections.abc import Iterator
from typing import Literal

from sitemapper.analysis.rules.rule_set import AuditFacts, RuleSet
from sitemapper.analysis.similarity import MIN_TEXT_SIZE, frame_lines, near_groups, own_text, signature
from sitemapper.model.content import Content, MarkupKind
from sitemapper.model.findings import Finding, Severity
from sitemapper.model.text import counted

rules = RuleSet("Content")

# The bounds for the ratio of the word counts of two pages with the same text.
_MIN_LENGTH_RATIO, _MAX_LENGTH_RATIO = 0.8, 1.25


@rules.add(Severity.ERROR, "No title")
def title_missing(facts: AuditFacts) -> Iterator[Finding]:
    """Search results, tabs and bookmarks have no name for the page. Give it a title element."""
    return facts.pages_where("title = ''")


@rules.add(Severity.WARNING, "Same title on several pages")
def title_duplicate(facts: AuditFacts) -> Iterator[Finding]:
    """Nobody can tell them apart in search results. Give each a title that says what is particular to it."""
    return _repeats(facts, "title")


@rules.add(Severity.NOTE, "No description")
def description_missing(facts: AuditFacts) -> Iterator[Finding]:
    """Search results show whatever text of the page comes to hand. Add a meta description of a sentence or
    two."""
    return facts.pages_where("description = ''")


@rules.add(Severity.NOTE, "Same description on several pages")
def description_duplicate(facts: AuditFacts) -> Iterator[Finding]:
    """It tells a searcher nothing about any one of them. Write one for each page."""
    return _repeats(facts, "description")


def _repeats(facts: AuditFacts, column: Literal["title", "description"]) -> Iterator[Finding]:
    for text, pages in facts.site.database.repeats(column):
        urls = [url for url in pages if url in facts.indexable]
        if urls and not _are_translations(facts, urls):
            yield from (Finding(url, f"{counted(len(urls), 'page')} have it", f"“{text}”") for url in urls)


def _are_translations(facts: AuditFacts, urls: list[str]) -> bool:
    """Whether the first page names all the others as its translations, which may be alike. True for one."""
    named = {facts.site.map.entries.get(url) for _, url in facts.alternates.get(urls[0], ())}
    return named.issuperset(urls[1:])


@rules.add(Severity.WARNING, "No main heading")
def h1_missing(facts: AuditFacts) -> Iterator[Finding]:
    """Screen readers and search engines look there for the page's subject. Put that in an h1 element."""
    return facts.pages_where("h1 IS NULL")


@rules.add(Severity.WARNING, "Same text on several pages")
def content_duplicate(facts: AuditFacts) -> Iterator[Finding]:
    """Search engines list only one of them, and choose which. Merge them, or name one as canonical."""
    frame = frame_lines(facts.site)
    texts = ((url, own_text(facts.site, url, frame)) for url in facts.indexable)
    signatures = ((url, signature(text)) for url, text in texts if len(text.encode()) >= MIN_TEXT_SIZE)
    for first, *others in near_groups(signatures):
        pages = {url: facts.site.database.content(url) or Content() for url in (first, *others)}
        # Only the ends of a long text are kept, so its length must agree too.
        ratios = {url: pages[url].words / pages[first].words for url in others}
        urls = [first, *(url for url in others if _MIN_LENGTH_RATIO <= ratios[url] <= _MAX_LENGTH_RATIO)]
        if not _are_translations(facts, urls):
            how = "the same" if len({pages[url].digest for url in urls}) == 1 else "nearly the same"
            yield from (Finding(url, f"{counted(len(urls), 'page')} have {how} text", first) for url in urls)


@rules.add(Severity.WARNING, "Image without an alt text")
def alt_missing(facts: AuditFacts) -> Iterator[Finding]:
    """Screen readers read out its file name instead. Describe it in an alt attribute, or leave that empty if
    it is decoration."""
    return facts.faulty_markup(MarkupKind.IMAGE_WITHOUT_ALT, facts.indexable)


@rules.add(Severity.ERROR, "Invalid structured data")
def structured_data_invalid(facts: AuditFacts) -> Iterator[Finding]:
    """Search engines discard that block of JSON-LD, and show no rich result for it. Fix its syntax, and give
    it @context and @type."""
    found = facts.faulty_markup(MarkupKind.INVALID_JSON_LD, facts.indexable)
    return (finding._replace(subject="JSON-LD") for finding in found)
