"""A page's tree, reduced to what tells records apart."""

import re
from dataclasses import dataclass, field

from turbohtml import Document, Element, Node, Text

_UNSEEN = "script, style, noscript, select, textarea, svg, head, [hidden]"
# Search engines and authors sprinkle these over text, so they say nothing of a record's form.
_EMPHASIS = frozenset({"b", "strong", "i", "em", "mark", "u", "wbr", "sup", "sub"})
_FORMATTING = ("font", "b", "i", "u", "big", "small", "strong", "em")
_STRUCTURE = frozenset({"p", "div", "dl", "dt", "dd", "ul", "ol", "li", "table", "blockquote"})
_ASIDE_TAGS = frozenset({"nav", "aside", "footer"})
_ASIDE_ROLES = frozenset({"navigation", "complementary", "contentinfo", "banner", "menu", "menubar"})
_DIGITS = re.compile(r"\d+")
_FEATURE_BITS = 1024


@dataclass(slots=True, eq=False)
class Block:
    """An element, or a run of text. Its features are a set of bits: one for each kind of part that it has."""

    node: Node
    tag: str
    style: str = ""
    # Numbers the tags from the root down to it; cousins of one kind have the same.
    path: int = 0
    is_aside: bool = False
    features: int = 0
    letters: int = 0
    linked_letters: int = 0
    links: int = 0
    children: list["Block"] = field(default_factory=list)


def tidy(document: Document) -> Document:
    """Remove what is not seen, and the wrappers that only dress or indent a record and hide its siblings."""
    document.remove(_UNSEEN)
    for indented in document.select("blockquote:has(> p:only-child)"):
        indented.unwrap()
    # Left unclosed, each of these nests a record in the one before.
    for element in reversed([*document.iter_elements(_FORMATTING)]):
        if any(isinstance(child, Element) and child.tag in _STRUCTURE for child in element.children):
            element.unwrap()
    return document


def read_blocks(document: Document) -> list[Block]:
    """Every element's block, parents before their children."""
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
                child.is_aside = block.is_aside or tag in _ASIDE_TAGS or node.attr("role") in _ASIDE_ROLES
                child.links = tag == "a" and node.attr("href") is not None
                if tag not in _EMPHASIS:
                    child.features = bit(block.tag, tag) | (bit(tag, ".", child.style) if child.style else 0)
                blocks.append(child)
                block.children.append(child)
            elif isinstance(node, Text) and (letters := len("".join(node.data.split()))):
                features = 0 if block.tag in _EMPHASIS else bit(block.tag, "#text")
                block.children.append(Block(node, "#text", features=features, letters=letters))
    for block in reversed(blocks):
        is_link = block.links
        for child in block.children:
            block.features |= child.features
            block.letters += child.letters
            block.linked_letters += child.linked_letters
            block.links += child.links
        if is_link:
            block.linked_letters = block.letters
    return blocks
