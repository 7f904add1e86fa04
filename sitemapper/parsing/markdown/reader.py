"""Reading a Markdown file into its item, with the anchors that GitHub gives to headings."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from turbohtml import Element
from w3lib.encoding import html_to_unicode

from sitemapper.items import Resource
from sitemapper.model.policy import Policy
from sitemapper.model.text import one_line
from sitemapper.parsing.html.document import MAX_TITLE_LENGTH
from sitemapper.parsing.html.reader import PageReader
from sitemapper.parsing.limits import TooLarge
from sitemapper.parsing.markdown.rendering import render

# Ten times what GitHub shows.
MAX_SIZE = 5_000_000
_UTF8 = "text/plain; charset=utf-8"

# Letters, marks, digits, letter-like numbers, and connectors such as `_`.
_KEPT_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")
# Unicode counts the joiners as word characters too.
_KEPT_CHARACTERS = " -\u200c\u200d"


class MarkdownReader(PageReader):
    def __init__(self, resource: Resource, body: bytes, content_type: str, policy: Policy) -> None:
        if len(body) > MAX_SIZE:
            raise TooLarge(f"over {MAX_SIZE:,} bytes of Markdown")
        html, self._lines = render(html_to_unicode(None, body)[1])
        super().__init__(resource, html.encode(), _UTF8, policy)

    def read_facts(self) -> None:
        super().read_facts()
        resource = self._resource
        headings = [heading.text for heading in self._document.select("h1, h2, h3, h4, h5, h6")]
        resource.title = one_line(headings[0])[:MAX_TITLE_LENGTH] if headings else ""
        # On a folder's page, the box that holds the README has the anchor #readme.
        is_readme = resource.url.rpartition("/")[2].lower().startswith("readme.")
        names = [*resource.anchors, *heading_anchors(headings), *(["readme"] if is_readme else [])]
        resource.anchors = [*dict.fromkeys(filter(None, names))]

    def _pack(self, indexes: dict[Element, int]) -> None:
        self._links.renumber(self._lines)
        super()._pack(indexes)

    def _columns_of(self, elements: list[Element]) -> list[int]:
        """Return no columns, as those of the HTML say nothing of the Markdown."""
        return []

    def _read_markup(self, headers: Mapping[str, str]) -> None:
        """Do nothing: the forge writes the page around the Markdown, so there is nothing to audit."""


def heading_anchors(headings: Iterable[str]) -> Iterator[str]:
    """Yield the anchor that GitHub gives to each heading. A name that is taken gets -1, -2 and so on."""
    repeats: Counter[str] = Counter()
    taken: set[str] = set()
    for heading in headings:
        name = slug = _slug(heading)
        while name in taken:
            repeats[slug] += 1
            name = f"{slug}-{repeats[slug]}"
        taken.add(name)
        yield name


def _slug(text: str) -> str:
    kept = (
        each
        for each in text.lower()
        if each in _KEPT_CHARACTERS or unicodedata.category(each).startswith(_KEPT_CATEGORIES)
    )
    return "".join(kept).replace(" ", "-")
