"""Reading a local page for a check alone."""

from itertools import compress

from turbohtml import Element

from sitemapper.parsing.page import NOFOLLOW, PageReader
from sitemapper.parsing.regions import region_of


class BriefPageReader(PageReader):
    """Nearly all links lead to a page that is known to exist. Their texts and lines are not worth reading."""

    def _index_pages(self, elements: list[Element], hrefs: list[str]) -> dict[Element, int]:
        others = self._links.add_known_pages(hrefs)
        if others:
            is_other = [*map(others.__contains__, hrefs)]
            self._add_pages([*compress(elements, is_other)], [*compress(hrefs, is_other)])
        return {}

    def _regions_of(self, elements: list[Element]) -> str:
        return "".join(region_of(element)[0] for element in elements)

    def _nofollow_among(self, elements: list[Element]) -> set[Element]:
        return {element for element in elements if element.matches(NOFOLLOW)}
