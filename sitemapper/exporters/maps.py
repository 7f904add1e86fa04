"""The map as indented text, as JSON and for Graphviz."""

from collections.abc import Iterator

import orjson

from sitemapper.analysis.map.tree import Node
from sitemapper.analysis.site import Site
from sitemapper.model.text import printable, without_commands


def render_text(site: Site) -> Iterator[str]:
    for node, level in site.tree.walk():
        yield f"{'  ' * level}{without_commands(_text_line(node))}\n"


def _text_line(node: Node) -> str:
    if node.bad:
        return f"!{printable(node.url)}"
    marks = ["(orphan)" if node.orphan else "", "(needs scripts)" if node.scripted else ""]
    return "  ".join(filter(None, [node.title, node.url, *marks]))


def render_json(site: Site) -> Iterator[str]:
    """Yield the tree with a node on each line, piece by piece, so that it is never in memory twice."""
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
            "type": node.type,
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
        label = _dot_string(("!" if node.bad else "") + (node.title or site.relative(node.url)))
        look = "color=red, fontcolor=red" if node.bad else f"URL={_dot_string(node.url)}"
        yield f"  n{number} [label={label}, {look}];\n"
        numbers[level:] = [number]
        if level:
            style = " [style=dashed]" if node.orphan else ""
            yield f"  n{numbers[-2]} -> n{number}{style};\n"
    yield "}\n"


def _dot_string(text: str) -> str:
    """Quote and escape a string for Graphviz, which reads entities and backslash escapes in it."""
    escaped = printable(text).replace("&", "&amp;").replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'
