"""Reading a page's fingerprint."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from zlib import crc32

from turbohtml import Document, Element, Node, Text

from sitemapper.model.fingerprint import TITLE, Block, Fingerprint, Role
from sitemapper.model.text import one_line
from sitemapper.parsing.html.link_context import place_in

_UNSEEN = frozenset({"head", "script", "style", "title", "template"})
_EMBEDS = frozenset({"img", "iframe", "video", "audio", "source", "embed", "object"})
_MAX_HEADING_LENGTH = 200
# Enough to tell two pictures apart, even if they are written into their addresses.
_MAX_ADDRESS_LENGTH = 200


def read_fingerprint(
    document: Document, landmarks: list[Element], title: str, targets: Mapping[Element, int]
) -> Fingerprint:
    """Return the page's fingerprint. *targets* gives the index of each link's target."""
    frame, entries = set(landmarks), _list_entries(targets)
    blocks, links, headings = [Block(TITLE, title, Role.TEXT)], [], []
    entries_by_place: defaultdict[int, set[Node | None]] = defaultdict(set)
    names = Counter[int]()
    stack: list[tuple[Node, int, Role, Node | None]] = [
        (each, TITLE, Role.TEXT, None) for each in document.children
    ]
    while stack:
        node, place, role, entry = stack.pop()
        if isinstance(node, Text):
            if not (text := " ".join(node.data.split())):
                continue
            blocks.append(Block(place, text, role))
        elif isinstance(node, Element) and node.tag not in _UNSEEN:
            place = place_in(place, node)
            role = Role.FRAME if node in frame else role
            if address := _picture_of(node, role):
                blocks.append(Block(place, address, role if role is Role.FRAME else Role.PICTURE))
            if node.tag == "h1" and role is not Role.FRAME:
                headings.append(node.text)
            if targets.get(node, -1) >= 0:
                links.append((place, targets[node]))
                role = max(role, Role.LISTED)
                names[place] += 1 if any(map(str.isalpha, node.text)) or not node.text.strip() else -1
            # A link that only spells its address out is compared by its target.
            if node not in targets or node.text.strip() != node.attr("href"):
                stack += reversed(
                    [(child, place, role, each) for child, each in _children_of(node, entries, entry)]
                )
        if entry is not None and role is not Role.FRAME:
            entries_by_place[place].add(entry)
    listed = {place for place, found in entries_by_place.items() if len(found) > 1}
    return Fingerprint(
        one_line(" ".join(headings))[:_MAX_HEADING_LENGTH],
        [
            each._replace(role=max(each.role, Role.LISTED)) if each.place in listed else each
            for each in blocks
        ],
        links,
        sorted(listed),
        sorted(+names),
    )


def _children_of(
    parent: Element, entries: set[Element], entry: Node | None
) -> Iterator[tuple[Node, Node | None]]:
    """Yield each child with its entry. Among headings and paragraphs, that is the heading before it."""
    for child in parent.children:
        entry = child if child in entries else entry
        yield child, entry


def _list_entries(links: Iterable[Element]) -> set[Element]:
    """Return the elements that hold a link and have a sibling like them that holds one too."""
    kinds: dict[Element, tuple[Node | None, int, str]] = {}
    for link in links:
        element: Node | None = link
        while isinstance(element, Element) and element not in kinds:
            kinds[element] = element.parent, place_in(0, element), _opening_of(element)
            element = element.parent
    counts = Counter(kinds.values())
    in_prose = {parent: _has_words(parent) for parent, _, _ in counts if parent is not None}
    return {
        element
        for element, kind in kinds.items()
        if counts[kind] > 1
        and not (element.tag == "a" and kind[0] is not None and in_prose[kind[0]])
        and not (element.tag == "p" and kind[2] != "a")
    }


def _opening_of(element: Element) -> str:
    """Return the tag of its first child; empty if it begins with text."""
    for child in element.children:
        if isinstance(child, Element):
            return child.tag
        if isinstance(child, Text) and not child.data.isspace():
            break
    return ""


def _has_words(parent: Node) -> bool:
    return any(isinstance(child, Text) and any(map(str.isalpha, child.data)) for child in parent.children)


def _picture_of(element: Element, role: Role) -> str:
    """Return what tells its picture, background or drawing from another; empty if it has none."""
    if element.tag in _EMBEDS:
        addresses = (element.attr(name) for name in ("data-src", "src", "srcset", "data"))
        return next(filter(None, addresses), "")[-_MAX_ADDRESS_LENGTH:]
    # A drawing in a link or a button is an icon.
    if element.tag == "svg" and role is Role.TEXT and not element.closest("button"):
        return f"svg {crc32(element.html.encode(errors='replace'))}"
    style = element.attr("style") or ""
    return style[style.find("url(") :][:_MAX_ADDRESS_LENGTH] if "url(" in style else ""
