"""Whether a page repeats the one with fewer arguments, shows it in another way, or is a page of its own."""

from collections.abc import Collection, Iterable
from enum import Enum, auto

from sitemapper.crawling.arguments.pages import Page
from sitemapper.model.queries import arguments_of, has_arguments, is_token, names_of, without
from sitemapper.model.traits import MAX_PHRASES
from sitemapper.parsing.traits import words_of

# About a sentence. Less may be a label, a count or a clock.
_FEW_PHRASES = 8


class Likeness(Enum):
    SAME = auto()
    VIEW = auto()
    OWN = auto()


def compare(page: Page, base: Page, listed: Collection[int] = ()) -> Likeness:
    """*listed* has the phrases of the base's later pages, which a sorted view brings to the front."""
    ours, theirs = _comparable(page.phrases, base.phrases)
    new, lost = ours.difference(theirs, listed), theirs - ours
    share = len(new) / max(len(ours), 1)
    if (page.title, page.heading) != (base.title, base.heading):
        has_same_text = len(ours) >= _FEW_PHRASES and len(ours ^ theirs) <= 0.2 * len(ours)
        return Likeness.VIEW if has_same_text and _adds_to_title(page, base) else Likeness.OWN
    removed = names_of(page.url) - names_of(base.url)
    our_links, their_links = (_plain_links(each, removed, page.url, base.url) for each in (page, base))
    has_same_links = our_links == their_links
    if has_same_links and share < 0.5 and _has_fresh_tokens(page, base, removed):
        return Likeness.SAME
    if not has_same_links and {*our_links} == {*their_links}:
        return Likeness.VIEW
    # Where the site's frame is not marked as such, it is most of the text, and the rest is replaced.
    if len(new) >= _FEW_PHRASES and share >= (0.1 if len(lost) >= _FEW_PHRASES else 0.3):
        return Likeness.OWN
    if share >= 0.5 and (has_same_links or not {*our_links} & {*their_links}):
        return Likeness.OWN
    return Likeness.SAME if has_same_links and len(lost) < _FEW_PHRASES else Likeness.VIEW


def has_new_text(page: Page, known: Collection[int]) -> bool:
    return sum(phrase not in known for phrase in page.phrases) >= _FEW_PHRASES


def lists_only(page: Page, bases: Iterable[Page], listed: Collection[int]) -> bool:
    """Whether it merely picks from what its bases have, as two filters together do."""
    phrases, links = {*listed}, set[str]()
    for base in bases:
        phrases.update(base.phrases)
        links.update(base.links)
    return not has_new_text(page, phrases) and all(url in links or has_arguments(url) for url in page.links)


def _comparable(ours: Collection[int], theirs: Collection[int]) -> tuple[set[int], set[int]]:
    """A long page keeps only its lowest hashes, so higher ones say nothing."""
    ceilings = [max(each) for each in (ours, theirs) if len(each) == MAX_PHRASES]
    ceiling = min(ceilings, default=1 << 32)
    first, second = ({phrase for phrase in each if phrase <= ceiling} for each in (ours, theirs))
    return first, second


def _adds_to_title(page: Page, base: Page) -> bool:
    ours, theirs = (words_of(f"{each.title} {each.heading}") for each in (page, base))
    return ours > theirs


def _plain_links(page: Page, removed: Collection[str], *own: str) -> list[str]:
    """Without the arguments that pass from page to page, and the links that lead back to this one."""
    links = (
        without(url, lambda each: each.name in removed or is_token(each.value) or "%2F" in each.value.upper())
        for url in page.links
    )
    return [url for url in dict.fromkeys(links) if url not in own]


def _has_fresh_tokens(page: Page, base: Page, removed: Collection[str]) -> bool:
    ours, theirs = (
        {
            each.value
            for url in one.links
            for each in arguments_of(url)
            if each.name in removed and is_token(each.value)
        }
        for one in (page, base)
    )
    return bool(ours) and ours.isdisjoint(theirs)
