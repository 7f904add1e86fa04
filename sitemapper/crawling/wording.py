"""Comparing what short pages say, whatever address they repeat."""

from typing import NamedTuple, Self
from urllib.parse import unquote

from sitemapper.items import Resource
from sitemapper.model.series import NUMBER, from_root
from sitemapper.model.verdicts import Verdict
from sitemapper.parsing.traits import words_of

# One word, so that a page which repeats it is easy to compare, and one that explains itself in a log.
MADE_UP_NAME = "sitemapperprobe"
# With less text than this, pages are alike by chance.
_MIN_TEXT_BYTES = 8


class Wording(NamedTuple):
    url: str
    title: str
    noindex: bool
    # Outside links, and within them.
    words: frozenset[str]
    link_words: frozenset[str]

    @classmethod
    def of(cls, page: Resource | None) -> Self | None:
        """None for a page that is long, or was not read for its words."""
        traits = page.notes.traits if page and page.verdict is Verdict.OK else None
        if not page or not traits or traits.words is None:
            return None
        return cls(page.url, page.title, page.noindex, frozenset(traits.words), frozenset(traits.link_words))

    @property
    def says_enough(self) -> bool:
        return len("".join(self.words - {MADE_UP_NAME}).encode()) >= _MIN_TEXT_BYTES

    def resembles(self, other: "Wording | None", has_own_title: bool = False) -> bool:
        """Whether *other* is this answer to a made-up address."""
        if other is None:
            return False
        addresses = unquote(f"{from_root(self.url)} {from_root(other.url)}")
        # Numbers in the text may be a clock's, but those in a title tell pages apart.
        if not {*NUMBER.findall(other.title)} <= {*NUMBER.findall(self.title + self._echo(addresses))}:
            return False
        echoed = words_of(addresses)
        if not self.words ^ other.words <= (echoed if MADE_UP_NAME in self.words else set()):
            return False
        # An error page may suggest other pages each time, if something else marks it as one.
        is_marked = (has_own_title and self.title == other.title) or (self.noindex and other.noindex)
        return is_marked or self.link_words ^ other.link_words <= echoed

    def _echo(self, addresses: str) -> str:
        return f" {addresses}" if MADE_UP_NAME in self.title.lower() else ""
