"""The map as JSON."""

from collections.abc import Iterator

import orjson

from sitemapper.analysis.site import Site


def render(site: Site) -> Iterator[str]:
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
