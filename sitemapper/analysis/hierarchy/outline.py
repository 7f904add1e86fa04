"""The hierarchy that the authors meant: each page's parent, why it is that, and the order of siblings."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from sitemapper.analysis.hierarchy.arborescence import Edge, best_tree
from sitemapper.analysis.hierarchy.arrays import (
    Column,
    Features,
    Table,
    count_distinct,
    numbered,
    pair,
    ranks,
    totals,
)
from sitemapper.analysis.hierarchy.evidence import Declarations, Evidence
from sitemapper.analysis.hierarchy.model import fitted_model, softmax
from sitemapper.analysis.hierarchy.runs import Links, PageOutline, Runs
from sitemapper.analysis.link_index import LinkIndex
from sitemapper.analysis.map.graph import ROOT, Graph
from sitemapper.analysis.map.tree import Placement, Why
from sitemapper.model.outline import Mark, Outline
from sitemapper.model.urls import cut_parameters

# Gives each page's URL, its turn in its listing, and its outline, as often as it is asked.
Outlines = Callable[[], Iterable[tuple[str, int, Outline]]]

# A declared parent's score. It outweighs any log probability, so it is overruled only to break a cycle.
_DECLARED = 100.0
# A category below the end of a trail overrules it with more than this chance, and this many sure children.
_SURER_THAN_A_TRAIL = 0.7
_FEWEST_IN_CATEGORY = 3

_WHYS = (Why.BREADCRUMB, Why.NESTING, Why.BACKLINK, Why.FOLDER, Why.LISTING, Why.LINK)
# The rates and shares that a kind of evidence must pass to be given as the reason for a parent.
_CLEAR_RATE, _MAJORITY = 0.6, 0.5
_MAX_BACKLINK_RUN = 3

_MENTION = int(Mark.AFTER_WORDS | Mark.FRAGMENT)
_REGIONS = int(Mark.NAVIGATION | Mark.ASIDE | Mark.HEADER | Mark.FOOTER)
# In choosing the list that orders siblings: what a mere mention counts for, and two tie-breakers.
_MENTION_WEIGHT, _OWN_PAGE_BONUS, _BELOW_HEADING_BONUS = 0.3, 0.2, 0.1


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
                crumbs = (numbers.get(each, numbers.get(cut_parameters(each))) for each in outline.trail)
                trail = [entry_of[number] for number in crumbs if number is not None]
                declarations.add(entry, up, following, previous, trail)
            yield PageOutline(entry, turn, targets, outline)

    runs = Runs(len(graph.urls), entry_of, pages(), ignored=0)
    if not declarations.has_true_trails():
        # They list what the visitor has seen, which depends on the order of the crawl.
        runs = Runs(len(graph.urls), entry_of, pages(), ignored=Mark.TRAIL)
    return runs, declarations


def by_outline(graph: Graph, index: LinkIndex, outlines: Outlines) -> Placement:
    runs, declarations = gather(graph, index, outlines)
    evidence = Evidence(graph, runs, declarations)
    guess, whys = _first_look(evidence)
    evidence.forget_features()
    return place(graph, evidence, fitted_model().revise(evidence, guess), declarations.parents(), whys)


def _first_look(evidence: Evidence) -> tuple[Column, Column]:
    """Return each candidate's chance when it is weighed by itself, and what speaks for it."""
    scores, whys = [], []
    for features in evidence.features():
        scores.append(fitted_model().first.score(features))
        whys.append(_most_specific_evidence(features))
    return softmax(evidence.child, np.concatenate(scores)), np.concatenate(whys)


def place(
    graph: Graph,
    evidence: Evidence,
    chances: Column,
    declared: Iterable[tuple[int, int, Why]],
    explained: Column,
) -> Placement:
    """Choose the best tree, given each candidate's chance and the index in _WHYS of what speaks for it."""
    size, child, parent = evidence.size, evidence.child, evidence.parent
    fixed: dict[int, tuple[int, Why]] = dict.fromkeys([ROOT, *graph.walk.orphans], (ROOT, Why.NONE))
    best, best_chance, is_best = np.zeros(size, int), np.zeros(size), ranks(child, chances) == 0
    best[child[is_best]], best_chance[child[is_best]] = parent[is_best], chances[is_best]
    for page, its_parent, why in declared:
        if its_parent not in graph.leaves:
            fixed.setdefault(page, (its_parent, why))
    guessed, is_sure = best.copy(), best_chance > _SURER_THAN_A_TRAIL
    sure_children = totals(best, is_sure, size)
    guessed[[*fixed]] = [its_parent for its_parent, _ in fixed.values()]
    for page, (its_parent, why) in [*fixed.items()]:
        # A trail may stop short, at the shop or the blog, and leave out the category in it.
        is_nearer = best[page] != its_parent and its_parent in (
            guessed[best[page]],
            guessed[guessed[best[page]]],
        )
        if (
            why is Why.BREADCRUMB
            and is_sure[page]
            and is_nearer
            and sure_children[best[page]] >= _FEWEST_IN_CATEGORY
        ):
            del fixed[page]
    best[[*fixed]] = [its_parent for its_parent, _ in fixed.values()]
    scores, starts = np.log(chances + 1e-30), np.searchsorted(child, np.arange(size + 1))

    def edges_of(page: int) -> list[Edge]:
        edges = [(float(scores[at]), page, int(parent[at])) for at in range(starts[page], starts[page + 1])]
        if page in fixed:
            # Where pages name each other, the one further from the start is believed.
            edges.append((_DECLARED * (1 + graph.walk.depths[page]), page, fixed[page][0]))
        return edges

    parents = best_tree(best.tolist(), edges_of)
    chosen = np.array(parents)
    edges = pair(np.arange(size), chosen)
    whys = [*map(_WHYS.__getitem__, Table(evidence.keys, explained, default=-1)[edges].tolist())]
    confidences = Table(evidence.keys, chances)[edges]
    for page, (its_parent, why) in fixed.items():
        if parents[page] == its_parent:
            whys[page], confidences[page] = why, 1
    # Pages share a few numbers, rather than have one each.
    hundredths = [each / 100 for each in range(101)]
    rounded = [hundredths[each] for each in np.rint(confidences.astype(float) * 100).astype(int).tolist()]
    return Placement(parents, whys, _authors_order(evidence, chosen), rounded)


def _most_specific_evidence(has: Features) -> Column:
    """Return, for each candidate, an index in _WHYS."""
    is_listed = (has["list_strength"] > 0) & ~has["list_in_after_words"] & ~has["list_in_paragraph"]
    is_named = (
        (has["name_slot_listed_back"] > _CLEAR_RATE)
        & (has["name_slot_mutual"] < _MAJORITY)
        & (has["name_length"] <= _MAX_BACKLINK_RUN)
    )
    tests = [
        (has["trail_end"] > _CLEAR_RATE) | (has["trail_from_below"] > _CLEAR_RATE),
        (has["nest_share"] > _MAJORITY) & (np.maximum(has["nest_list"], has["nest_like_owner"]) > _MAJORITY),
        (is_named & (has["name_rivals"] > 1) | (has["name_leads_up"] > _CLEAR_RATE)) & ~has["parent_is_root"],
        has["folder_parent"],
        is_listed,
    ]
    return np.asarray(np.select(tests, [*range(len(tests))], len(tests)), np.int8)


def _authors_order(evidence: Evidence, parents: Column) -> list[int]:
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
    order: list[int] = np.concatenate([listed, np.setdiff1d(np.arange(len(parents)), listed)]).tolist()
    return order
