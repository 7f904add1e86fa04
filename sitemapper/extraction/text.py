"""The text of nodes, as a visitor reads it."""

from collections.abc import Iterable

from turbohtml import Element, Node, Text

from sitemapper.model.text import one_line

INLINE = frozenset(
    {
        *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i"),
        *("ins", "kbd", "mark", "nobr", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup"),
        *("time", "tt", "u", "var", "wbr"),
    }
)
_CODE = ("script", "style")


def text_of(nodes: Iterable[Node]) -> str:
    """Return their text on one line, without scripts and styles. What breaks a line also separates words."""
    pieces, stack = [], [*nodes][::-1]
    gap = Text(" ")
    while stack:
        node = stack.pop()
        if isinstance(node, Text):
            pieces.append(node.data)
        elif isinstance(node, Element) and node.tag in INLINE:
            stack += reversed(node.children)
        elif isinstance(node, Element) and node.tag not in _CODE:
            stack += [gap, *reversed(node.children), gap]
    return one_line("".join(pieces))
