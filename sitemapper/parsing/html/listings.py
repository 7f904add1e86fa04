"""Finding the list of linked records that a control stands right after."""

from collections.abc import Container, Iterator
from itertools import islice, takewhile

from turbohtml import Document, Element, Node, Text

from sitemapper.model.families import NUMBER
from sitemapper.model.urls import names_route
from sitemapper.parsing.html.regions import FRAME

_PASSED_OVER = ("script", "style", "noscript", "template", "select", "svg", "aside", "ins")
_HEADINGS = "h1, h2, h3, h4, h5, h6"
# This text is a disabled control's or a field's, or only for screen readers.
_UNREAD = "button, a, label, [hidden], .sr-only, .visually-hidden, .screen-reader-text"
# Between a list and its control there may be a count, such as "Showing 1 to 20 of 95", or else one word.
_MAX_COUNT_WORDS = 16
_MAX_BLOCKS_BETWEEN = 200
_LETTERS_PER_PICTURE = 20


def leads_somewhere(element: Element) -> bool:
    """Whether it is a link that works without a click on it."""
    href = (element.attr("href") or "").strip()
    if href.startswith("#"):
        return names_route(href[1:])
    return bool(href) and not href.lower().startswith("javascript:")


def real_links(element: Element) -> list[Element]:
    return [*filter(leads_somewhere, [element] if element.tag == "a" else element.iter_elements("a"))]


def link_before(control: Element) -> Element | None:
    blocks = islice(_blocks_before(control), _MAX_BLOCKS_BETWEEN)
    return next(
        (links[-1] for each in blocks if isinstance(each, Element) and (links := real_links(each))), None
    )


def list_and_controls(
    link: Element, after_link: list[Element], controls: Container[Element]
) -> tuple[list[Element], list[Element]]:
    """Return the records of the list that ends with the link, and the controls that come right after it."""
    for control in reversed(after_link):
        records = _records_around(link, control)
        if records and _follows(records, control, controls):
            return records, [each for each in after_link if _follows(records, each, controls)]
    return [], []


def share_of_content(records: list[Element], document: Document) -> float:
    """Return the share of the page's text and pictures that the records have, without the page's frame."""
    content = document.select_one("main, [role=main]") or document.find("body") or records[0]
    landmarks = [each for each in content.select(FRAME) if each.tag != "select"]
    outermost = (each for each in landmarks if {*each.ancestors}.isdisjoint(landmarks))
    return sum(map(_size_of, records)) / max(_size_of(content) - sum(map(_size_of, outermost)), 1)


def place_of(records: list[Element]) -> str:
    """Return what tells a list from the page's others, and stays the same when its records change."""
    holders = (each for each in records[0].ancestors if isinstance(each, Element))
    return " ".join(f"{each.tag}{sum(1 for _ in _earlier_with_links(each))}" for each in holders)


def _earlier_siblings(node: Node) -> Iterator[Node]:
    sibling = node.previous_sibling
    while sibling is not None:
        if isinstance(sibling, Text) or (isinstance(sibling, Element) and sibling.tag not in _PASSED_OVER):
            yield sibling
        sibling = sibling.previous_sibling


def _earlier_with_links(element: Element) -> Iterator[Element]:
    siblings = (each for each in _earlier_siblings(element) if isinstance(each, Element))
    return (each for each in siblings if each.tag == element.tag and real_links(each))


def _blocks_before(element: Element) -> Iterator[Node]:
    """Yield the earlier siblings of the element and of those around it, the nearest first."""
    for outer in (element, *element.ancestors):
        yield from _earlier_siblings(outer)


def _records_around(link: Element, control: Element) -> list[Element]:
    """Return the records of the content's fullest list that holds the link, and not the control."""
    around_control, lists = {*control.ancestors}, []
    for record in (link, *link.ancestors):
        if not isinstance(record, Element) or record in around_control or record.parent is None:
            break
        siblings = (each for each in record.parent.children if isinstance(each, Element))
        alike = {each: links for each in siblings if _are_alike(each, record) and (links := real_links(each))}
        targets = {tuple(each.attr("href") for each in links) for links in alike.values()}
        is_row_of_numbers = all(each.text.strip().isdecimal() for each in alike)
        if len(targets) > 1 and not is_row_of_numbers and not _has_its_like([*alike], control):
            lists.append([*alike])
    # A page's columns are alike too, but there are two of them, or one has nearly all the text.
    fullest = max(lists, key=lambda each: (len(each) > 2, sum(sorted(map(_size_of, each))[:-1])), default=[])
    return [] if fullest and fullest[0].closest(FRAME) else fullest


def _are_alike(one: Element, other: Element) -> bool:
    ours, theirs = ({*(each.attr("class") or "").split()} for each in (one, other))
    return one.tag == other.tag and bool(ours & theirs or not (ours and theirs))


def _between(records: list[Element]) -> Iterator[Element]:
    """Yield the elements that stand between the records, as the teasers between linked titles do."""
    known, earlier = {*records}, takewhile(records[0].__ne__, _earlier_siblings(records[-1]))
    return (each for each in earlier if isinstance(each, Element) and each not in known)


def _has_its_like(records: list[Element], control: Element) -> bool:
    """Whether a control like this one stands between the records, so that each has its own."""
    inside = (each for block in _between(records) for each in (block, *block.iter_elements(control.tag)))
    return any(each.tag == control.tag and each.attr("class") == control.attr("class") for each in inside)


def _follows(records: list[Element], control: Element, controls: Container[Element]) -> bool:
    """Whether the control comes after the list, with no heading between and no text but a word or a count."""
    last, words = records[-1], list[str]()
    inside, region = {last, *last.ancestors}, control.closest("nav")
    if last in control.ancestors:
        return False
    for block in _blocks_before(control):
        if block in inside:
            break
        if isinstance(block, Element):
            is_of_last = block.parent == last.parent and any(
                _are_alike(each, block) for each in _between(records)
            )
            if is_of_last or block.matches(_UNREAD) or (region and region in block.ancestors):
                continue
            if block.matches(_HEADINGS) or block.select_one(_HEADINGS):
                return False
        words += _words_in(block, controls)
    is_count = len(words) <= _MAX_COUNT_WORDS and any(map(NUMBER.search, words))
    is_prose = sum(any(map(str.isalpha, each)) for each in words) > 1 and not is_count
    return not (is_prose or any(each.endswith("?") for each in words))


def _words_in(node: Node, controls: Container[Element]) -> Iterator[str]:
    stack = [node]
    while stack:
        if isinstance(node := stack.pop(), Text):
            yield from node.data.split()
        elif isinstance(node, Element) and not (
            node.tag in _PASSED_OVER or node in controls or node.matches(_UNREAD)
        ):
            stack += node.children


def _size_of(element: Element) -> int:
    """Return how many letters it shows. A picture counts as a few words."""
    unseen = element.select("script, style, noscript, select")
    letters = len("".join(element.text.split())) - sum(len("".join(each.text.split())) for each in unseen)
    return letters + _LETTERS_PER_PICTURE * len(element.select("img"))
