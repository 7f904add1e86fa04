"""The map as a picture on one landscape page: the boxes of `treemap.py`, a heading and a legend."""

from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import cycle
from typing import NamedTuple
from urllib.parse import unquote

from sitemapper.analysis.map.tree import Node
from sitemapper.analysis.publishing import site_name
from sitemapper.analysis.site import Site
from sitemapper.exporters.labels import is_right_to_left, shorten, width_of, wrap
from sitemapper.exporters.treemap import (
    DIGIT_WIDTH,
    GAP,
    MARK_WIDTH,
    ONE_LINE,
    TITLE_SIZE,
    Box,
    Group,
    Rect,
    Shows,
    Tally,
    lay_out,
)
from sitemapper.model.errors import spell
from sitemapper.model.text import counted, one_line
from sitemapper.model.urls import is_web_url
from sitemapper.model.verdicts import Reason, Verdict

# A4 in CSS pixels.
WIDTH, HEIGHT = 1120, 792
_MARGIN, _PADDING = 28, 5
MAP_AREA = Rect(_MARGIN - GAP / 2, 84, WIDTH - 2 * _MARGIN + GAP, 634)
# The baselines of the lines above and below the boxes.
_NAME_Y, _SUMMARY_Y, _WARNING_Y, _LEGEND_Y, _NOTES_Y = 42, 61, 77, 738, 758
_SAMPLE_WIDTH, _SAMPLE_HEIGHT = 20, 14

_SMALL, _NORMAL, _LARGE, _HEADING = 10, 12, 17, 24
# In ems.
_LINE_SPACING, _DESCENT = 1.2, 0.15
# Each size of title, and the width and height of the smallest label that gets it.
_TITLE_SIZES = ((_HEADING, 300, 200), (_LARGE, 190, 90), (_NORMAL, 120, 52), (_SMALL, 0, 0))
_MAX_TITLE_LINES, _MAX_EXAMPLES = 3, 8
# The height by which the sheet behind a folded box shows.
_STACK = 2.5

_INK, _SOFT, _WHITE, _RED, _PALE_RED = "#1c2330", "#485163", "#fff", "#b3261e", "#fdecea"


class _Colours(NamedTuple):
    line: str
    # For even and odd levels.
    fills: tuple[str, str]


_GREY = _Colours("#7d8698", ("#e4e7ec", "#f3f4f7"))
# Red and orange are left to the problems.
_SECTION_COLOURS = (
    _Colours("#4f7fbf", ("#cfe0f5", "#e9f1fb")),
    _Colours("#4f9467", ("#d0ead7", "#eaf6ed")),
    _Colours("#8569b8", ("#e0d7f2", "#f1edfa")),
    _Colours("#3c9299", ("#c9e9eb", "#e7f6f7")),
    _Colours("#8a8c45", ("#e7e9c6", "#f5f6e5")),
)


class _Mark(NamedTuple):
    colour: str
    # Path data for a shape of 10 by 10, from its lower left corner.
    shape: str
    meaning: str


# For the fields of a tally after `pages`.
_MARKS = (
    _Mark("#a84b00", "h10l-5-10z", "pages with a broken link"),
    _Mark(_RED, "m0-2l2 2 3-3 3 3 2-2-3-3 3-3-2-2-3 3-3-3-2 2 3 3z", "broken URLs"),
    _Mark(_SOFT, "m5 0l5-5-5-5-5 5zm0-2.5l-2.5-2.5 2.5-2.5 2.5 2.5z", "unverified URLs"),
)
# A URL that is skipped for one of these reasons is nothing that could be checked.
_NOTHING_TO_CHECK = (Reason.SCHEME, Reason.CDN)


class Caption(NamedTuple):
    """The text around the boxes."""

    name: str
    summary: str
    warning: str = ""
    notes: str = ""


def render(site: Site) -> Iterator[str]:
    with_broken_link, elsewhere = _pages_with_broken_links(site)
    boxes = lay_out(site.tree, with_broken_link, MAP_AREA)
    notes = _notes(site, Tally.total(box.group.tally for box in boxes), elsewhere)
    # The picture is shown to others, so it does not say where a folder lies on this computer.
    address = site.facts.root if is_web_url(site.facts.root) else ""
    summary = " · ".join(filter(None, [site.headline, f"{site.date.day} {site.date:%B %Y}", address]))
    return draw(boxes, Caption(site_name(site), summary, _warning(site), " ".join(notes)), site.relative)


def _pages_with_broken_links(site: Site) -> tuple[set[str], int]:
    """Return the map's pages that hold a broken link, and the number of other files that do.

    A link on a page's pagination or on another of its addresses counts for that page.
    """
    broken = (problem for problem in site.problems.values() if problem.verdict is Verdict.BROKEN)
    in_map = {node.url for node, _ in site.tree.walk() if not node.bad}
    holders = {use.page for problem in broken for use in problem.uses}
    pages = {site.entry_for(url) or site.map.address(url) for url in holders}
    return pages & in_map, len(pages - in_map)


def _warning(site: Site) -> str:
    if omissions := site.coverage.omissions:
        causes = (f"{counted(each.number, 'URL')}: {spell(each.reason.phrase)}" for each in omissions)
        return f"The crawl is incomplete, so pages and problems may be missing ({'; '.join(causes)})."
    return "" if site.facts.is_whole else "Only the given pages were read, so this is not the whole site."


def _notes(site: Site, drawn: Tally, elsewhere: int) -> Iterator[str]:
    """Yield sentences on what the boxes do not count."""
    if (hidden := site.page_count - drawn.pages) > 0:
        yield f"Not on the map: {counted(hidden, 'page')}, such as views, pagination and noindex pages."
    if (boxless := site.bad_links.count(Verdict.BROKEN) - drawn.broken) > 0:
        yield f"Broken links without a box, such as anchors and images: {boxless:,}."
    if elsewhere:
        yield f"There are broken links in {counted(elsewhere, 'file')} outside the map."
    external = site.coverage.unchecked_external
    skipped = sum(each.number for each in site.coverage.left_out if each.reason not in _NOTHING_TO_CHECK)
    unchecked = [
        counted(external, "external link") if external else "",
        counted(skipped - external, "skipped URL") if skipped > external else "",
        "" if site.options.check_anchors else "anchors",
        "URLs that the crawl was told to ignore" if site.options.ignore else "",
    ]
    if any(unchecked):
        yield f"Not checked: {', '.join(filter(None, unchecked))}."


def draw(boxes: Sequence[Box], caption: Caption, path_of: Callable[[str], str]) -> Iterator[str]:
    """Yield the SVG document. *path_of* shortens the URL of an entry that has no title."""
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="Arial, Helvetica, sans-serif">\n'
        f"<title>{escape(one_line(caption.name))}: site map</title>\n"
        "<style>@page { size: landscape; margin: 0 } "
        "@media print { svg:root { width: 100%; height: 100% } }</style>\n"
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="{_WHITE}"/>\n'
    )
    yield from _caption(caption)
    palette = cycle(_SECTION_COLOURS)
    for box in boxes:
        has_colour = box.group.shows in (Shows.SECTION, Shows.RUN) and box.group.tally.pages
        yield from _box(box, next(palette) if has_colour else _GREY, 0, path_of)
    yield from _legend(Tally.total(box.group.tally for box in boxes))
    yield "</svg>\n"


def _caption(caption: Caption) -> Iterator[str]:
    width = WIDTH - 2 * _MARGIN
    yield _text(shorten(caption.name, width, _HEADING), _MARGIN, _NAME_Y, _HEADING, is_bold=True)
    yield _text(shorten(caption.summary, width, _NORMAL), _MARGIN, _SUMMARY_Y, _NORMAL, _SOFT)
    yield _text(shorten(caption.warning, width, _NORMAL), _MARGIN, _WARNING_Y, _NORMAL, _RED, is_bold=True)
    for number, line in enumerate(wrap(caption.notes, width, _SMALL, 2)):
        yield _text(line, _MARGIN, _NOTES_Y + number * _SMALL * _LINE_SPACING, _SMALL, _SOFT)


def _legend(total: Tally) -> Iterator[str]:
    """Yield a sample of each kind of box, and each mark with its total."""
    x: float = _MARGIN
    for shows, meaning in (
        (Shows.SECTION, "section, sized by its pages"),
        (Shows.ENTRY, "page"),
        (Shows.RUN, "pages of one type"),
        (Shows.MORE, "no room to name"),
    ):
        yield _frame(
            shows, Rect(x, _LEGEND_Y - _SMALL - 1, _SAMPLE_WIDTH, _SAMPLE_HEIGHT), _GREY.line, _GREY.fills[0]
        )
        yield _text(meaning, x + _SAMPLE_WIDTH + _PADDING, _LEGEND_Y, _SMALL)
        x += _SAMPLE_WIDTH + 3 * _PADDING + width_of(meaning, _SMALL)
    for mark, number in zip(_MARKS, total[1:], strict=True):
        meaning = f"{mark.meaning}: {number:,} found"
        yield _mark(mark, meaning, x, _LEGEND_Y)
        x += MARK_WIDTH + width_of(meaning, _SMALL)


def _box(box: Box, colours: _Colours, level: int, path_of: Callable[[str], str]) -> Iterator[str]:
    group, node = box.group, box.group.nodes[0]
    names = [_name(each, path_of) for each in group.nodes[:_MAX_EXAMPLES]]
    title, detail = _title_and_detail(group, names[0])
    is_linked = group.shows in (Shows.ENTRY, Shows.SECTION) and not node.bad and is_web_url(node.url)
    yield f'<a href="{escape(one_line(node.url))}">' if is_linked else "<g>"
    yield f"<title>{escape(one_line(' · '.join(filter(None, [title, detail]))))}</title>\n"
    is_broken = group.tally.broken and not group.tally.pages
    yield _frame(group.shows, box.rect, _RED if is_broken else colours.line, colours.fills[level % 2])
    # An inner viewport cuts off what a font wider than the estimate would push out of the box.
    yield f"<svg {_place(box.label)}>\n"
    if box.label.height == ONE_LINE:
        yield from _label_in_line(box, title, detail, _SMALL if level else TITLE_SIZE)
    else:
        yield from _label_in_lines(box, title, detail, names if len(names) > 1 else [])
    yield "</svg></a>\n" if is_linked else "</svg></g>\n"
    for child in box.children:
        yield from _box(child, colours, level + 1, path_of)


def _name(node: Node, path_of: Callable[[str], str]) -> str:
    path = path_of(node.url)
    return node.title.strip() or unquote(path.rpartition("/")[2] if path.startswith("file:") else path)


def _title_and_detail(group: Group, name: str) -> tuple[str, str]:
    node, count = group.nodes[0], len(group.nodes)
    pages = counted(group.tally.pages, "page") if group.tally.pages else ""
    if group.shows is Shows.RUN:
        if node.bad:
            return f"{count:,} {node.verdict}", ""
        is_owners_name = node.type and not {"/", "*"} & {*node.type}
        return (f"{count:,} {node.type}", "") if is_owners_name else (pages, node.type or "")
    if group.shows is Shows.MORE:
        return f"{count:,} more", pages if group.tally.pages != count else ""
    return name, pages if group.shows is Shows.SECTION else ""


def _label_in_line(box: Box, title: str, detail: str, size: float) -> Iterator[str]:
    """Yield a title at the left, and the detail and the marks at the right."""
    marks, y = _marks_width(box.group.tally), box.label.height - _PADDING - 1
    right = box.label.width - _PADDING - marks
    title_width = right - width_of(detail, _SMALL) - 2 * _PADDING
    yield _text(shorten(title, title_width, size), _PADDING, y, size, is_bold=True)
    yield _text(detail, right - (_PADDING if marks else 0), y, _SMALL, _SOFT, ends_at_x=True)
    yield from _marks(box.group.tally, right, y)


def _label_in_lines(box: Box, title: str, detail: str, examples: Sequence[str]) -> Iterator[str]:
    """Yield a title, then a line with the detail and the marks, then as many examples as fit."""
    group, (*_, width, height) = box.group, box.label
    size = next(size for size, wide, high in _TITLE_SIZES if width >= wide and height >= high)
    width, marks, small_line = width - 2 * _PADDING, _marks_width(group.tally), _SMALL * _LINE_SPACING
    room = height - _PADDING - _STACK - (small_line if detail or marks else 0)
    y = GAP / 2
    for line in wrap(title, width, size, min(int(room // (size * _LINE_SPACING)), _MAX_TITLE_LINES)):
        y += size * _LINE_SPACING
        yield _text(line, _PADDING, y - size * _DESCENT, size, is_bold=group.shows is not Shows.ENTRY)
    y += small_line if detail or marks else 0
    yield _text(_fitting_detail(group, detail, width - marks), _PADDING, y, _SMALL, _SOFT)
    yield from _marks(group.tally, _PADDING + width - marks, y)
    shown = examples[: max(0, int((height - y - 3 * GAP) // small_line) - 1)]
    for name in [*shown, "…"] if 0 < len(shown) < len(group.nodes) else shown:
        y += small_line
        yield _text(shorten(name, width, _SMALL), _PADDING, y + GAP, _SMALL, _SOFT)


def _fitting_detail(group: Group, detail: str, width: float) -> str:
    """Return the detail, shortened if need be. A count loses its noun, and never its digits."""
    if group.shows is Shows.RUN:
        return shorten(detail, width, _SMALL)
    return detail if width_of(detail, _SMALL) <= width else detail.partition(" ")[0]


def _marks_width(tally: Tally) -> float:
    return tally._replace(pages=0).width


def _marks(tally: Tally, x: float, y: float) -> Iterator[str]:
    for mark, number in zip(_MARKS, tally[1:], strict=True):
        if number:
            yield _mark(mark, f"{number:,}", x + GAP, y)
            x += MARK_WIDTH + DIGIT_WIDTH * len(f"{number:,}")


def _mark(mark: _Mark, text: str, x: float, y: float) -> str:
    shape = f'<path d="M{x:.1f} {y + 1:.1f}{mark.shape}" fill="{mark.colour}" fill-rule="evenodd"/>'
    return shape + _text(text, x + MARK_WIDTH - _PADDING, y, _SMALL, mark.colour, is_bold=True)


def _frame(shows: Shows, rect: Rect, line: str, fill: str) -> str:
    """Return a box's outline: two sheets for a run, and dashed for what had no room."""
    fill = _PALE_RED if line == _RED else fill if shows in (Shows.SECTION, Shows.RUN) else _WHITE
    dashes = ' stroke-dasharray="3 2"' if shows is Shows.MORE else ""
    front = rect._replace(width=rect.width - _STACK, height=rect.height - _STACK)
    sheets = [front._replace(x=rect.x + _STACK, y=rect.y + _STACK), front] if shows is Shows.RUN else [rect]
    return "".join(f'<rect {_place(each)} rx="3" fill="{fill}" stroke="{line}"{dashes}/>' for each in sheets)


def _place(rect: Rect) -> str:
    return " ".join(f'{name}="{value:.1f}"' for name, value in rect._asdict().items())


def _text(
    text: str,
    x: float,
    y: float,
    size: float,
    colour: str = _INK,
    *,
    is_bold: bool = False,
    ends_at_x: bool = False,
) -> str:
    """Return an element for printable text, which lies to the right of *x* unless it *ends_at_x*."""
    is_reversed = is_right_to_left(text)
    style = ' font-weight="bold"' if is_bold else ""
    style += ' direction="rtl"' if is_reversed else ""
    style += ' text-anchor="end"' if is_reversed != ends_at_x else ""
    element = (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" fill="{colour}"{style}>{escape(text)}</text>\n'
    )
    return element if text else ""
