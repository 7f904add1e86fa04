"""The map as indented text, as JSON and for Graphviz."""

from collections.abc import Iterator

import orjson

from sitemapper.analysis.map.tree import Node
from sitemapper.analysis.site import Site
from sitemapper.model.text import printable, without_commands


def render_text(site: Site) -> Iterator[str]:
    for node, level in site.tree.walk():
        yield f"{'  ' * level}{without_commands(_line(node))}\n"


def _line(node: Node) -> str:
    if node.bad:
        return f"!{printable(node.url)}"
    marks = ["(orphan)" * node.orphan, "(needs scripts)" * node.scripted]
    return "  ".join(filter(None, [node.title, node.url, *marks]))


def render_json(site: Site) -> Iterator[str]:
    """A node a line, written as the walk goes so that a large map is never in memory twice."""
    previous = -1
    for node, level in site.tree.walk():
        if level <= previous:
            yield "]}" * (previous - level + 1) + ","
        fields = {
            "url": node.url,
            "title": node.title,
            "verdict": node.verdict,
            "why": node.why,
            "confidence": node.confidence,
            "orphan": node.orphan,
        }
        if site.options.render:
            fields["scripted"] = node.scripted
        yield ("\n" if level else "") + " " * level + orjson.dumps(fields)[:-1].decode() + ',"children":['
        previous = level
    yield "]}" * (previous + 1) + "\n"


def render_dot(site: Site) -> Iterator[str]:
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
