"""The map as indented text."""

from collections.abc import Iterator

from sitemapper.analysis.site import Site
from sitemapper.analysis.tree import Node
from sitemapper.model.ci_commands import without_commands
from sitemapper.model.text import printable


def render(site: Site) -> Iterator[str]:
    for node, level in site.tree.walk():
        yield f"{'  ' * level}{without_commands(_line(node))}\n"


def _line(node: Node) -> str:
    if node.bad:
        return f"!{printable(node.url)}"
    marks = ["(orphan)" * node.orphan, "(needs scripts)" * node.scripted]
    return "  ".join(filter(None, [node.title, node.url, *marks]))
