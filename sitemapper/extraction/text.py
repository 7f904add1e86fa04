"""The text of nodes, as a visitor reads it."""

from collections.abc import Callable, Iterable

from turbohtml import Element, Node, Text

from sitemapper.model.text import one_line

INLINE = frozenset(
    {
        *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i"),
        *("ins", "kbd", "mark", "nobr", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup"),
        *("time", "tt", "u", "var", "wbr"),
    }
)


def _is_code(node: Node) -> bool:
    return not isinstance(node, Element) or node.tag in ("script", "style")


def text_of(nodes: Iterable[Node], is_left_out: Callable[[Node], bool] = _is_code) -> str:
    """Return their text on one line. What breaks a line also separates words.

    So does markup between two digits, as in $19<sup>99</sup>, which must not become $1999.
    """
    pieces, stack = [""], [*nodes][::-1]
    gap = Text(" ")
    while stack:
        node = stack.pop()
        if isinstance(node, Text):
            pieces.append(node.data)
        elif isinstance(node, Element) and not is_left_out(node):
            if node.tag not in INLINE:
                stack += [gap, *reversed(node.children), gap]
                continue
            if pieces[-1][-1:].isdecimal() and _is_set_apart(node):
                pieces.append(" ")
            stack += reversed(node.children)
    return one_line("".join(pieces))


def _is_set_apart(element: Element) -> bool:
    return element.tag in ("sup", "small", "span") and element.text[:1].isdecimal()
