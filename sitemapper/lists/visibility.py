"""What a sighted visitor gets of a page, as far as its markup says."""

import re
from collections.abc import Iterable
from functools import lru_cache

from turbohtml import Element, Node, Text

from sitemapper.extraction.text import text_of
from sitemapper.lists.value_kinds import ValueKind, has_price, kind_of

_UNSEEN_TAGS = frozenset({"script", "style", "noscript", "select", "textarea", "svg", "head", "template"})
# The names that style frameworks give to text for screen readers. No style sheet is read.
_FOR_SCREEN_READERS = re.compile(
    r"(?:^|[\s_-])(?:sr-?only|visually-?_?hidden|hidden-?visually|screen-?_?reader|off-?screen|show-for-sr"
    r"|assistive-text|a11y-?(?:hidden|text)|element-invisible)(?<!not-sr-only)",
    re.IGNORECASE,
)
# A post's classes may list its tags, which may be about screen readers.
_TOPIC_CLASS = re.compile(r"(?<!\S)(?:tag|category|product_cat|product_tag)-\S+")
_HIDING_CLASSES = frozenset({"d-none", "hidden", "is-hidden"})
_SHOWN_AT_SOME_WIDTH = re.compile(r"\bd-\w\w+-(?!none)|:(?!hidden)")
# It draws a word such as "favorite" as a picture.
_ICON_FONT = re.compile(r"\bmaterial-(?:icons|symbols)")
_HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|clip\s*:\s*rect\(\s*[01]|left\s*:\s*-\d{4}"
)


def seen_among(nodes: Iterable[Node]) -> list[Node]:
    return _without_spoken_prices([each for each in nodes if isinstance(each, Text) or not is_unseen(each)])


def is_unseen(node: Node) -> bool:
    """Whether it is no element, or its own markup hides it."""
    if not isinstance(node, Element) or node.tag in _UNSEEN_TAGS or "hidden" in node.attrs:
        return True
    style, classes = node.attr("style"), node.attr("class")
    return bool((style and _HIDING_STYLE.search(style)) or (classes and _hides(classes)))


@lru_cache(maxsize=10_000)
def _hides(classes: str) -> bool:
    is_hidden = not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_AT_SOME_WIDTH.search(classes)
    return is_hidden or bool(
        _FOR_SCREEN_READERS.search(_TOPIC_CLASS.sub("", classes)) or _ICON_FONT.search(classes)
    )


def _without_spoken_prices(nodes: list[Node]) -> list[Node]:
    """Drop what spells a price out for screen readers, beside the one that is hidden from them."""
    elements = [each for each in nodes if isinstance(each, Element)]
    shown = [each for each in elements if each.attr("aria-hidden") == "true"]
    texts = (text_of([each], is_unseen) for each in shown)
    if not (prices := [_digits(text) for text in texts if kind_of(text) is ValueKind.PRICE]):
        return nodes
    spoken = {
        each
        for each in elements
        if each not in shown and len(each.children) == 1 and has_price(each.text)
        if any(price in _digits(each.text) for price in prices)
    }
    return [each for each in nodes if each not in spoken]


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
