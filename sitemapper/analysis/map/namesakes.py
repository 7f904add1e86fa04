"""Pages with one title that are one page: a second spelling, its pagination, or the page with a form."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from itertools import permutations
from urllib.parse import unquote

from sitemapper.analysis.crawl import Outcomes, is_working_page
from sitemapper.model.conclusions import Effect, Variant
from sitemapper.model.parameters import path_of
from sitemapper.model.regions import MIN_TEMPLATE_PAGES

# A title that more pages have is the site's, and says nothing.
_MAX_SAME_TITLE = 4
# A shorter one is more likely part of the id, as in 12-a.
_MIN_TRANSLITERATED_SLUG = 4
_WORD = re.compile(r"[^\W_]+")
_ENDS_IN_ID = re.compile(r"/\d+/?$")
_PAGE_OF_ID = re.compile(r"/\d+/?\?\w+=\d+$")


def find_namesakes(outcomes: Outcomes, root: str, asks_text: Callable[[str], bool]) -> dict[str, Variant]:
    by_title: defaultdict[str, list[str]] = defaultdict(list)
    numbered = []
    for url, row in outcomes.items():
        if row.title and row.is_html and is_working_page(row) and url != root:
            if "?" not in url:
                by_title[row.title].append(url)
            elif _PAGE_OF_ID.search(url):
                numbered.append(row)
    variants: dict[str, Variant] = {}
    forms: defaultdict[str, dict[str, Variant]] = defaultdict(dict)
    for row in numbered:
        urls = sorted(by_title.get(row.title, ()))
        for long in urls if len(urls) <= _MAX_SAME_TITLE else ():
            if _adds_slug(path_of(row.url), long, row.title):
                variants[row.url] = Variant(Effect.TURNS, long)
    for title, urls in by_title.items():
        for short, long in permutations(sorted(urls), 2) if len(urls) <= _MAX_SAME_TITLE else ():
            if _adds_slug(short, long, title):
                # If the site names the shorter as canonical, the map follows that.
                if outcomes[long].canonical != short:
                    variants[short] = Variant(Effect.NOTHING, long)
            elif long.startswith(f"{short.rstrip('/')}/") and asks_text(long) and not asks_text(short):
                forms[long.removeprefix(short.rstrip("/"))].setdefault(long, Variant(Effect.VIEWS, short))
    # A template gives many pages the same form. A single one may just lack a title of its own.
    for found in forms.values():
        if len(found) >= MIN_TEMPLATE_PAGES:
            variants = found | variants
    return variants


def _adds_slug(short: str, long: str, title: str) -> bool:
    """Whether a URL with an id gets the title's words added, as /topic/4 does in /topic/4-its-title."""
    if not _ENDS_IN_ID.search(short):
        return False
    words, slug = _words(unquote(short)), []
    for word in _words(unquote(long)):
        if words[:1] == [word]:
            del words[0]
        else:
            slug.append(word)
    if words or not any(map(str.isalpha, "".join(slug))):
        return False
    in_title = _words(title)
    # A title in another script is transliterated in ways that cannot be known.
    is_in_segment = long.startswith(f"{short.rstrip('/')}-") and not all(map(str.isascii, in_title))
    return {*slug} <= {*in_title} or (is_in_segment and len("".join(slug)) >= _MIN_TRANSLITERATED_SLUG)


def _words(text: str) -> list[str]:
    """Return its words in lower case and without accents or apostrophes."""
    letters = unicodedata.normalize("NFKD", text)
    letters = "".join(each for each in letters if not unicodedata.combining(each) and each not in "'’")
    return _WORD.findall(letters.casefold())
