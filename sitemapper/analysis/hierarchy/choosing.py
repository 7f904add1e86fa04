"""Choosing one tree from what pages declare, what owners expect, and each candidate's chance."""

from enum import IntFlag, auto
from typing import NamedTuple

import numpy as np

from sitemapper.analysis.hierarchy.arborescence import Edge, best_tree
from sitemapper.analysis.hierarchy.archives import Archives
from sitemapper.analysis.hierarchy.arrays import Column, Features, Table, pair, ranks, totals
from sitemapper.analysis.hierarchy.declarations import Declarations
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.map.graph import ROOT, Graph
from sitemapper.analysis.map.tree import Why

# By page, a parent that is not left to chance, and why.
Settled = dict[int, tuple[int, Why]]

# A settled parent's score. It outweighs any log probability, so it is overruled only to break a cycle.
_SETTLED = 100.0
# A category below the end of a trail overrules it with more than this chance, and this many sure children.
_SURER_THAN_A_TRAIL = 0.7
_FEWEST_IN_CATEGORY = 3
# The rates and shares that a kind of evidence must pass to be given as the reason for a parent.
_CLEAR_RATE, _MAJORITY = 0.6, 0.5
_MAX_BACKLINK_RUN = 3


class Sign(IntFlag):
    """The kinds of evidence for a candidate, the most specific first. Each is named as its Why is."""

    BREADCRUMB = auto()
    NESTING = auto()
    BACKLINK = auto()
    FOLDER = auto()
    LISTING = auto()


_WHY_OF_SIGNS = [
    next((Why[str(sign.name)] for sign in Sign if signs & sign), Why.LINK) for signs in range(1 << len(Sign))
]


class Guess(NamedTuple):
    """By candidate: its chance and its signs."""

    chances: Column
    signs: Column


class Choice(NamedTuple):
    """Columns by page."""

    parents: Column
    whys: list[Why]
    is_archive: Column
    # What the page declares, or -1.
    declared: Column


def signs_of(has: Features) -> Column:
    is_trail = (has["trail_end"] > _CLEAR_RATE) | (has["trail_from_below"] > _CLEAR_RATE)
    is_named = (
        (has["name_slot_listed_back"] > _CLEAR_RATE)
        & (has["name_slot_mutual"] < _MAJORITY)
        & (has["name_length"] <= _MAX_BACKLINK_RUN)
        & (has["name_rivals"] > 1)
    )
    is_nested = np.maximum(has["nest_list"], has["nest_like_owner"]) > _MAJORITY
    tests = {
        Sign.BREADCRUMB: is_trail & has["trail_is_shown"],
        Sign.NESTING: is_nested & (has["nest_share"] > _MAJORITY),
        Sign.BACKLINK: (is_named | (has["name_leads_up"] > _CLEAR_RATE)) & ~has["parent_is_root"],
        Sign.FOLDER: has["folder_parent"],
        Sign.LISTING: (has["list_strength"] > 0) & ~has["list_in_after_words"] & ~has["list_in_paragraph"],
    }
    return np.asarray(sum(holds * int(sign) for sign, holds in tests.items()), np.int8)


def _without_dates(evidence: Evidence, guess: Guess) -> tuple[Guess, Column]:
    """Rule out a month's or a day's archive for the posts that have a category. Return those posts too."""
    child, parent, addresses = evidence.child, evidence.parent, evidence.addresses
    both_ways = int(Sign.BACKLINK | Sign.LISTING)
    is_category = (guess.signs & both_ways == both_ways) & ~addresses.is_archive[parent]
    is_category &= evidence.types[child] != evidence.types[parent]
    has_category = (totals(child, is_category, evidence.size) > 0) & ~addresses.is_archive
    is_dated = addresses.is_month_or_day[parent] & has_category[child]
    is_post = totals(child, is_dated, evidence.size) > 0
    chances = np.where(is_post[child] & addresses.is_archive[parent], 0, guess.chances + 1e-30)
    return Guess(chances / np.bincount(child, chances)[child], guess.signs), is_post


def choose(graph: Graph, evidence: Evidence, declarations: Declarations, guess: Guess) -> Choice:
    guess, has_category = _without_dates(evidence, guess)
    pages, signs = np.arange(evidence.size), Table(evidence.keys, guess.signs)
    is_best = ranks(evidence.child, guess.chances) == 0
    # The root has no candidate, and counts as its own parent.
    best, best_chance = np.append(ROOT, evidence.parent[is_best]), np.append(0, guess.chances[is_best])
    best_signs = signs[pair(pages, best)]

    settled: Settled = {}
    for page, parent, why in declarations.parents():
        if parent not in graph.leaves and not (
            has_category[page] and evidence.addresses.is_month_or_day[parent]
        ):
            settled.setdefault(page, (parent, why))
    declared = _with_settled(np.full(evidence.size, -1), settled)
    for page in filter(declarations.is_by_trail, _with_short_trails(evidence, declared, best, best_chance)):
        del settled[page]
    settled |= dict.fromkeys([ROOT, *graph.walk.orphans], (ROOT, Why.NONE))

    settled |= dict.fromkeys(evidence.main_menu.tolist(), (ROOT, Why.MENU))

    archives = Archives(evidence, _with_settled(best, settled))
    is_free = best_signs & int(Sign.BREADCRUMB | Sign.NESTING | Sign.FOLDER) == 0
    is_free[[*settled]] = False
    settled |= {page: (home, Why.ARCHIVE) for page, home in archives.homes(guess.chances, is_free).items()}

    parents = _best_tree(graph, evidence, guess.chances, _with_settled(best, settled), settled)
    whys = [*map(_WHY_OF_SIGNS.__getitem__, signs[pair(pages, parents)].tolist())]
    for page, (parent, why) in settled.items():
        # A trail in structured data may be in sight too, with no markup.
        is_in_sight = why is Why.UP and whys[page] is Why.BREADCRUMB and declarations.is_by_trail(page)
        if parents[page] == parent and not is_in_sight:
            whys[page] = why
    return Choice(parents, whys, archives.pages, declared)


def _with_settled(parents: Column, settled: Settled) -> Column:
    changed = parents.copy()
    changed[np.array([*settled], int)] = [parent for parent, _ in settled.values()]
    return changed


def _with_short_trails(evidence: Evidence, declared: Column, best: Column, best_chance: Column) -> list[int]:
    """Return the pages whose trail stops short: at the shop, blog or project that they lie in."""
    guessed, is_sure = np.where(declared < 0, best, declared), best_chance > _SURER_THAN_A_TRAIL
    is_nearer = (best != declared) & ((guessed[best] == declared) | (guessed[guessed[best]] == declared))
    is_category = totals(best, is_sure, evidence.size)[best] >= _FEWEST_IN_CATEGORY
    holder = evidence.addresses.folder_parent
    # The page of its folder has the very same trail.
    is_begun = (holder > ROOT) & (holder != declared) & (declared[holder] == declared) & (declared > ROOT)
    is_short = (declared >= 0) & (is_nearer & is_sure & is_category | is_begun)
    return [*np.flatnonzero(is_short).tolist()]


def _best_tree(graph: Graph, evidence: Evidence, chances: Column, best: Column, settled: Settled) -> Column:
    scores, starts = np.log(chances + 1e-30), np.searchsorted(evidence.child, np.arange(evidence.size + 1))

    def edges_of(page: int) -> list[Edge]:
        rows = range(starts[page], starts[page + 1])
        edges = [(float(scores[at]), page, int(evidence.parent[at])) for at in rows]
        if page in settled:
            # Where pages name each other, the one further from the start is believed.
            edges.append((_SETTLED * (1 + graph.walk.depths[page]), page, settled[page][0]))
        return edges

    return np.array(best_tree(best.tolist(), edges_of))
