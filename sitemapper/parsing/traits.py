"""Reading what a page is like. It takes the document apart, so it comes after the links are read."""

import re
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from zlib import crc32

from turbohtml import Document

from sitemapper.model.text import one_line
from sitemapper.model.traits import MAX_PHRASES, Traits

_UNSEEN = "script, style, title"
# A header or footer inside the content belongs to the content.
FRAME = (
    "nav, aside, select, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], "
    ":is(header, footer):not(main *, article *)"
)
_MAX_HEADING_LENGTH = 200
# No error page says more.
_MAX_WORDS = 400
_WORD = re.compile(r"[^\W\d_]+")
# These scripts are written without spaces, so each character stands for a word.
UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")


def words_of(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def text_digest(document: Document) -> int:
    return crc32(document.remove(_UNSEEN).text.encode(errors="replace").translate(None, b"0123456789"))


def read_wording(traits: Traits, document: Document, title: str, with_words: bool) -> None:
    traits.asks_password = document.select_one("input[type=password i]") is not None
    content = document.remove(_UNSEEN).remove(FRAME)
    traits.heading = one_line(" ".join(each.text for each in content.select("h1")))[:_MAX_HEADING_LENGTH]
    # In a gallery, the picture is all that differs.
    pictures = [(image.attr("src") or "")[-200:] for image in content.iter_elements("img")]
    link_words = words_of(" ".join(link.text for link in content.select("a[href]"))) if with_words else set()
    blocks = [*content.remove("a[href]").stripped_strings]
    traits.phrases = nsmallest(
        MAX_PHRASES, {crc32(each.encode(errors="replace")) for each in (*_phrases(blocks), *pictures)}
    )
    if with_words and len(words := words_of(" ".join([title, *blocks]))) + len(link_words) <= _MAX_WORDS:
        traits.words, traits.link_words = sorted(words), sorted(link_words | words_of(" ".join(pictures)))


def _phrases(blocks: Iterable[str]) -> Iterator[str]:
    """None crosses from one block to the next, so that a list in another order has the same."""
    for block in blocks:
        words = (block if block.isascii() else UNSPACED.sub(r" \g<0> ", block)).split()
        yield from (" ".join(words[at : at + 3]) for at in range(max(1, len(words) - 2)))
