"""Reading a page as blocks: its elements and runs of text, each with a summary of what it holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from turbohtml import Document, Element, Node, Text

from sitemapper.lists.cells import HEADINGS, icon_class
from sitemapper.lists.own_links import leads_to_page
from sitemapper.lists.value_kinds import has_price

_UNSEEN = "script, style, noscript, select, textarea, svg, head, [hidden]"
# Search engines and authors sprinkle these over text, so they say nothing of a record's form.
_EMPHASIS = frozenset({"b", "strong", "i", "em", "mark", "u", "wbr", "sup", "sub"})
_FORMATTING = ("font", "b", "i", "u", "big", "small", "strong", "em")
_STRUCTURE = frozenset({"p", "div", "dl", "dt", "dd", "ul", "ol", "li", "table", "blockquote"})
_ASIDE_TAGS = frozenset({"nav", "aside", "footer", "dialog"})
_ASIDE_ROLES = frozenset(
    {"navigation", "complementary", "contentinfo", "banner", "menu", "menubar", "dialog", "alertdialog"}
)
_DIGITS = re.compile(r"\d+")
_FEATURE_BITS = 1024
# A link that follows so many letters of plain text is part of a sentence.
_LETTERS_BEFORE_LINK = 15

# Bits for what a block holds. An own link leads to another page, and is no part of a sentence.
OWN_LINK, PRICE, IMAGE, HEADING, QUESTION = 1, 2, 4, 8, 16


@dataclass(slots=True, eq=False)
class Block:
    """An element, or a run of text. Its features are a set of bits: one for each kind of part that it has."""

    node: Node
    tag: str
    style: str = ""
    # An id for the tags from the root down to it, shared by cousins of one kind.
    path: int = 0
    is_aside: bool = False
    features: int = 0
    letters: int = 0
    linked_letters: int = 0
    links: int = 0
    marks: int = 0
    children: list["Block"] = field(default_factory=list)

    def walk(self) -> Iterator["Block"]:
        """Yield it and all within it, in the page's order."""
        stack = [self]
        while stack:
            yield (block := stack.pop())
            stack += reversed(block.children)


def tidy(document: Document) -> Document:
    """Remove what is not seen, and unwrap what only formats or indents a record and hides its siblings."""
    for labelled in document.select(":has(> svg[class])"):
        if icon := icon_class(labelled):
            labelled.add_class(icon)
    document.remove(_UNSEEN)
    for indented in document.select("blockquote:has(> p:only-child)"):
        indented.unwrap()
    # Left unclosed, each of these nests a record in the one before.
    for element in reversed([*document.iter_elements(_FORMATTING)]):
        if any(isinstance(child, Element) and child.tag in _STRUCTURE for child in element.children):
            element.unwrap()
    return document


def read_blocks(document: Document) -> list[Block]:
    """Return every element's block, parents before their children."""
    bits: dict[tuple[str, ...], int] = {}
    paths: dict[tuple[int, str], int] = {}

    def bit(*feature: str) -> int:
        return bits.get(feature) or bits.setdefault(feature, 1 << len(bits) % _FEATURE_BITS)

    blocks = [Block(document, "")]
    for block in blocks:
        for node in block.node.children:
            if isinstance(node, Element):
                tag, names = node.tag, node.attr("class")
                child = Block(node, tag, _DIGITS.sub("", names.split()[0]) if names and names.strip() else "")
                child.path = paths.setdefault((block.path, tag), len(paths) + 1)
                child.is_aside = block.is_aside or _is_aside(node)
                child.marks = _mark_of(node, block)
                child.links = tag == "a" and node.attr("href") is not None
                if tag not in _EMPHASIS:
                    child.features = bit(block.tag, tag) | (bit(tag, ".", child.style) if child.style else 0)
                blocks.append(child)
                block.children.append(child)
            elif isinstance(node, Text) and (letters := len("".join(node.data.split()))):
                features = 0 if block.tag in _EMPHASIS else bit(block.tag, "#text")
                marks = PRICE if has_price(node.data) else 0
                block.children.append(Block(node, "#text", features=features, letters=letters, marks=marks))
    for block in reversed(blocks):
        is_link = block.links
        for child in block.children:
            block.features |= child.features
            block.marks |= child.marks
            block.letters += child.letters
            block.linked_letters += child.linked_letters
            block.links += child.links
        if is_link:
            block.linked_letters = block.letters
    return blocks


def _is_aside(element: Element) -> bool:
    return element.tag in _ASIDE_TAGS or element.attr("role") in _ASIDE_ROLES


def _mark_of(element: Element, parent: Block) -> int:
    """Call it before the element joins its parent's children."""
    if element.tag == "a" and leads_to_page(element.attr("href")):
        before = parent.children[-1] if parent.children else None
        is_in_sentence = before and before.tag == "#text" and before.letters >= _LETTERS_BEFORE_LINK
        return 0 if is_in_sentence else OWN_LINK
    if element.tag in (*HEADINGS, "summary", "dt") and _asks(element):
        return QUESTION
    return IMAGE if element.tag == "img" else HEADING if element.tag in HEADINGS else 0


def _asks(heading: Element) -> bool:
    """Whether it is a question that the page itself answers, and not the title of another page."""
    return heading.text.rstrip().endswith(("?", "？")) and not heading.matches("a *, :has(a)")
