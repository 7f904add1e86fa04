"""Which links stand in the navigation, header, footer or sidebar: an outline for when no map is drawn."""

from collections.abc import Mapping

from turbohtml import Document, Element

from sitemapper.model.outline import LANDMARKS, TOP, Mark, Outline

# A header or footer inside the content belongs to the content.
FRAME = (
    "nav, aside, select, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], "
    ":is(header, footer):not(main *, article *)"
)
_REGIONS = "nav, aside, header, footer, [role]"
_MAIN = "main, article, [role=main], [role=article]"


def landmark_outline(document: Document, indexes: Mapping[Element, int]) -> Outline:
    outline = Outline()
    for region in document.select(_REGIONS) if indexes else ():
        marks = LANDMARKS.get(region.tag, 0) | LANDMARKS.get(region.attr("role") or "", 0)
        if marks and not marks & Mark.MAIN and not region.closest(_MAIN):
            targets = sorted({indexes.get(link, -1) for link in region.iter_elements("a")} - {-1})
            outline.add_run(0, int(marks), TOP, targets, [0] * len(targets))
    return outline
