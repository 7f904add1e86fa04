"""The pages that only scripts lead to, which many search engines miss."""

from collections import defaultdict

from sitemapper.analysis.graph import ROOT, Graph
from sitemapper.analysis.link_index import LinkIndex


def reached_only_by_scripts(graph: Graph, link_index: LinkIndex) -> set[int]:
    if not link_index.scripted:
        return set()
    written: defaultdict[int, list[int]] = defaultdict(list)
    for url, targets in link_index.pages.items():
        in_source = targets[: len(targets) - link_index.scripted.get(url, 0)]
        written[graph.entry_of[link_index.numbers[url]]] += map(graph.entry_of.__getitem__, in_source)
    # No link at all leads to an orphan, which is another finding.
    queue = [ROOT, *graph.walk.orphans]
    unreached = set(range(len(graph.urls))) - set(queue)
    for page in queue:
        reached = unreached.intersection(written[page])
        unreached -= reached
        queue += reached
    return unreached - graph.leaves
