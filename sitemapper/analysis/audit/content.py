"""Whether each page says what it is, and says something of its own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sitemapper.analysis.audit.facts import AuditFacts
from sitemapper.analysis.audit.rules import Fault, RuleSet, at_lines
from sitemapper.analysis.referrers import Referrer
from sitemapper.analysis.texts import MIN_TEXT_SIZE, frame_lines, own_text
from sitemapper.model.rules import Severity
from sitemapper.model.text import counted

rules = RuleSet("Content")


@rules.add(Severity.ERROR, "No title")
def title_missing(facts: AuditFacts) -> Iterator[Fault]:
    """Search results, tabs and bookmarks have no name for the page. Give it a title element."""
    return (Fault(url) for url in facts.indexable if not facts.site.outcomes[url].title)


@rules.add(Severity.WARNING, "Same title on several pages")
def title_duplicate(facts: AuditFacts) -> Iterator[Fault]:
    """Nobody can tell them apart in search results. Give each a title that says what is particular to it."""
    return _repeats(facts, ((url, facts.site.outcomes[url].title) for url in facts.indexable))


@rules.add(Severity.NOTE, "No description")
def description_missing(facts: AuditFacts) -> Iterator[Fault]:
    """Search results show whatever text of the page comes to hand. Add a meta description of a sentence or
    two."""
    return (Fault(url) for url, content in facts.indexable.items() if not content.description)


@rules.add(Severity.NOTE, "Same description on several pages")
def description_duplicate(facts: AuditFacts) -> Iterator[Fault]:
    """It tells a searcher nothing about any one of them. Write one for each page."""
    return _repeats(facts, ((url, content.description) for url, content in facts.indexable.items()))


def _repeats(facts: AuditFacts, texts: Iterable[tuple[str, str]]) -> Iterator[Fault]:
    by_text: defaultdict[str, list[str]] = defaultdict(list)
    for url, text in texts:
        by_text[text].append(url)
    for text, urls in by_text.items():
        if text and not _are_translations(facts, urls):
            yield from (Fault(url, f"{counted(len(urls), 'page')} have it", f"“{text}”") for url in urls)


def _are_translations(facts: AuditFacts, urls: list[str]) -> bool:
    """Versions for several languages or countries may be alike. So is a page that is alone."""
    named = {facts.site.map.entries.get(url) for _, url in facts.indexable[urls[0]].alternates}
    return named.issuperset(urls[1:])


@rules.add(Severity.WARNING, "No main heading")
def h1_missing(facts: AuditFacts) -> Iterator[Fault]:
    """Screen readers and search engines look there for the page's subject. Put that in an h1 element."""
    return (Fault(url) for url, content in facts.indexable.items() if content.h1 is None)


@rules.add(Severity.WARNING, "Same text on several pages")
def content_duplicate(facts: AuditFacts) -> Iterator[Fault]:
    """Search engines list only one of them, and choose which. Merge them, or name one as canonical."""
    # Imported late, as it brings NumPy.
    from sitemapper.analysis.similarity import near_groups, signature

    pages = facts.indexable
    frame = frame_lines(facts.site)
    texts = ((url, own_text(facts.site, url, frame)) for url in sorted(pages))
    signatures = ((url, signature(text)) for url, text in texts if len(text.encode()) >= MIN_TEXT_SIZE)
    for first, *others in near_groups(signatures):
        # Only the ends of a long text are kept, so its length must agree too.
        urls = [first, *(url for url in others if 0.8 <= pages[url].words / pages[first].words <= 1.25)]
        if not _are_translations(facts, urls):
            how = "the same" if len({pages[url].digest for url in urls}) == 1 else "nearly the same"
            yield from (Fault(url, f"{counted(len(urls), 'page')} have {how} text", first) for url in urls)


@rules.add(Severity.WARNING, "Image without an alt text")
def alt_missing(facts: AuditFacts) -> Iterator[Fault]:
    """Screen readers read out its file name instead. Describe it in an alt attribute, or leave that empty if
    it is decoration."""
    for url, content in facts.indexable.items():
        yield from at_lines(url, content.images_without_alt)


@rules.add(Severity.ERROR, "Invalid structured data")
def structured_data_invalid(facts: AuditFacts) -> Iterator[Fault]:
    """Search engines discard that block of JSON-LD, and show no rich result for it. Mend its syntax, and give
    it @context and @type."""
    for url, content in facts.indexable.items():
        for why, line in content.structured_data_faults:
            yield Fault(url, why, "JSON-LD", (Referrer(url, line, ""),))
