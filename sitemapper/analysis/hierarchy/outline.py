"""The hierarchy that the authors meant: each page's parent, why it is that, and the order of siblings."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sitemapper.analysis.hierarchy.arrays import Column, count_distinct, numbered, numbers_of, pair, ranks
from sitemapper.analysis.hierarchy.choosing import Choice, Guess, choose, signs_of
from sitemapper.analysis.hierarchy.clustering import PageFeatures
from sitemapper.analysis.hierarchy.confidence import confidences
from sitemapper.analysis.hierarchy.declarations import Declarations
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.hierarchy.model import fitted_model, revise, softmax
from sitemapper.analysis.hierarchy.runs import Links, PageOutline, Runs
from sitemapper.analysis.link_index import LinkIndex
from sitemapper.analysis.map.graph import NO_ENTRY, ROOT, Graph
from sitemapper.analysis.map.tree import Placement
from sitemapper.model.outline import Mark, Outline
from sitemapper.model.urls import cut_parameters

# Gives each page's URL, its turn in its listing, and its outline, as often as it is asked.
Outlines = Callable[[], Iterable[tuple[str, int, Outline]]]

_MENTION = int(Mark.AFTER_WORDS | Mark.FRAGMENT)
_REGIONS = int(Mark.NAVIGATION | Mark.ASIDE | Mark.HEADER | Mark.FOOTER)
# In choosing the list that orders siblings: what a mere mention counts for, and two tie-breakers.
_MENTION_WEIGHT, _OWN_PAGE_BONUS, _BELOW_HEADING_BONUS = 0.3, 0.2, 0.1
# The share of a site's pages that the main menu's items must have as children, to come first.
_MIN_SHARE_IN_MENU = 0.1


class Gathered(NamedTuple):
    """What the outlines of a site's pages show."""

    runs: Runs
    declarations: Declarations
    # By entry, the number of its page type. The root and the bad links each have one to themselves.
    types: list[int]


def gather(graph: Graph, index: LinkIndex, outlines: Outlines) -> Gathered:
    declarations, numbers, entry_of = Declarations(graph.urls), index.numbers, graph.entry_of
    features = PageFeatures(graph.urls)

    def pages() -> Iterator[PageOutline]:
        for url, turn, outline in outlines():
            entry, targets = entry_of[numbers[url]], index.pages[url]
            if not turn:
                declared = (outline.up, outline.next, outline.previous)
                related = [NO_ENTRY if each is None else entry_of[targets[each]] for each in declared]
                crumbs = (numbers.get(each, numbers.get(cut_parameters(each))) for each in outline.trail)
                trail = (entry_of[number] for number in crumbs if number is not None)
                declarations.add(entry, outline, related, [each for each in trail if each != NO_ENTRY])
                features.add_structure(entry, outline)
            yield PageOutline(entry, turn, targets, outline)

    runs = Runs(len(graph.urls), entry_of, pages(), ignored=0)
    if not declarations.has_true_trails:
        # They list what the visitor has seen, which depends on the order of the crawl.
        runs = Runs(len(graph.urls), entry_of, pages(), ignored=Mark.TRAIL)
    features.add_inbound(runs)
    working, types = (
        np.setdiff1d(np.arange(1, len(graph.urls)), [*graph.leaves]),
        np.ones(len(graph.urls), int),
    )
    types[ROOT], types[working] = 0, features.cluster(working) + 2
    return Gathered(runs, declarations, types.tolist())


def by_outline(graph: Graph, gathered: Gathered, types: Iterable[str | None]) -> Placement:
    """Place each entry, given the names of their types."""
    model = fitted_model()
    evidence = Evidence(graph, gathered.runs, gathered.declarations, numbers_of(types))
    scores, signs = zip(
        *((model.first.score(each), signs_of(each)) for each in evidence.features()), strict=True
    )
    first = softmax(evidence.child, np.concatenate(scores))
    evidence.forget_features()
    guess = Guess(revise(model.second, evidence, first), np.concatenate(signs))
    choice = choose(graph, evidence, gathered.declarations, guess)
    # Pages share a few numbers, rather than have one each.
    hundredths = [each / 100 for each in range(101)]
    percents = np.rint(confidences(model.confidence, evidence, guess, choice) * 100).astype(int)
    rounded = [*map(hundredths.__getitem__, percents.tolist())]
    return Placement(choice.parents.tolist(), choice.whys, _siblings_order(evidence, choice), rounded)


def _siblings_order(evidence: Evidence, choice: Choice) -> list[int]:
    """Return all pages in the authors' order, but with the main menu first and archives last, by type."""
    order, menu = _authors_order(evidence, choice.parents), evidence.main_menu
    turns = np.where(choice.is_archive, evidence.types + 1, 0)
    # A manual's menu may offer only its index and its help.
    if np.isin(choice.parents, menu).mean() > _MIN_SHARE_IN_MENU:
        turns[menu] = np.arange(-len(menu), 0)
    return [*order[np.argsort(turns[order], kind="stable")].tolist()]


def _authors_order(evidence: Evidence, parents: Column) -> Column:
    """Return all pages, with siblings in the order of the list that has the most of them, or else by URL.

    That list is on the parent's page, or nested under the parent in a menu.
    """
    runs, nested = evidence.linking.runs, evidence.nested_links
    own = runs.links.where(parents[runs.links.target] == runs.page[runs.links.run])
    nested, selves = (
        each.where(parents[each.target] == runs.owner[each.run]) for each in (nested, runs.self_links)
    )
    run, child, position = Links.joined([own, nested, selves])
    marks, is_own = runs.marks[run], runs.page[run] == parents[child]
    is_mention, is_below_heading = marks & _MENTION != 0, position >= 0
    # A list is what one region of one page says of one parent.
    region = (marks & _REGIONS) << 2 | is_mention << 1 | is_below_heading
    lists = numbered(pair(numbered(pair(parents[child], runs.page[run])), region))
    fullness = count_distinct(lists, child)[lists] * np.where(is_mention, _MENTION_WEIGHT, 1)
    merit = fullness + _OWN_PAGE_BONUS * is_own + _BELOW_HEADING_BONUS * is_below_heading
    rows = np.lexsort((runs.order_of(run, position), lists, -merit))
    listed = child[rows][ranks(child[rows], np.zeros(len(rows))) == 0]
    return np.concatenate([listed, np.setdiff1d(np.arange(len(parents)), listed)])
