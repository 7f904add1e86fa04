"""The map for Graphviz."""

from collections.abc import Iterator

from sitemapper.analysis.site import Site
from sitemapper.model.text import printable


def render(site: Site) -> Iterator[str]:
    yield 'digraph sitemap {\n  rankdir=LR;\n  node [shape=box, style=rounded, fontname="sans-serif"];\n'
    numbers: list[int] = []
    for number, (node, level) in enumerate(site.tree.walk()):
        label = _quoted("!" * node.bad + (node.title or site.relative(node.url)))
        look = "color=red, fontcolor=red" if node.bad else f"URL={_quoted(node.url)}"
        yield f"  n{number} [label={label}, {look}];\n"
        numbers[level:] = [number]
        if level:
            yield f"  n{numbers[-2]} -> n{number}{' [style=dashed]' * node.orphan};\n"
    yield "}\n"


def _quoted(text: str) -> str:
    """Graphviz reads entities and backslash escapes in a string."""
    escaped = printable(text).replace("&", "&amp;").replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'
