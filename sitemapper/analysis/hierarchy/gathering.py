"""From the pages' outlines to the evidence of the whole site."""

from collections.abc import Callable, Iterable, Iterator

from sitemapper.analysis.graph import Graph
from sitemapper.analysis.hierarchy.declared import Declarations
from sitemapper.analysis.hierarchy.runs import PageOutline, Runs
from sitemapper.analysis.link_index import LinkIndex
from sitemapper.model.outline import Mark, Outline
from sitemapper.model.urls import cut_arguments

# Gives each page's URL, its turn in its listing, and its outline, as often as it is asked.
Outlines = Callable[[], Iterable[tuple[str, int, Outline]]]


def gather(graph: Graph, index: LinkIndex, outlines: Outlines) -> tuple[Runs, Declarations]:
    declarations, numbers, entry_of = Declarations(len(graph.urls)), index.numbers, graph.entry_of

    def pages() -> Iterator[PageOutline]:
        for url, turn, outline in outlines():
            entry, targets = entry_of[numbers[url]], index.pages[url]
            if not turn:
                up, following, previous = (
                    -1 if each is None else entry_of[targets[each]]
                    for each in (outline.up, outline.next, outline.previous)
                )
                crumbs = (numbers.get(each, numbers.get(cut_arguments(each))) for each in outline.trail)
                trail = [entry_of[number] for number in crumbs if number is not None]
                declarations.add(entry, up, following, previous, trail)
            yield PageOutline(entry, turn, targets, outline)

    runs = Runs(len(graph.urls), entry_of, pages(), ignored=0)
    if not declarations.has_true_trails():
        # They list what the visitor has seen, which depends on the order of the crawl.
        runs = Runs(len(graph.urls), entry_of, pages(), ignored=Mark.TRAIL)
    return runs, declarations
