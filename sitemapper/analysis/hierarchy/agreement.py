"""A second look at each candidate: how well it fits what the first guess made of the rest of the site."""

from collections.abc import Iterator

import numpy as np

from sitemapper.analysis.graph import ROOT
from sitemapper.analysis.hierarchy.arrays import Column, Features, Table, numbered, pair, ranks, share, totals
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.hierarchy.linking import take

# No agreement could make up for less, so such a candidate is not looked at again.
_LEAST_CHANCE = 0.002
_CANDIDATES_AT_ONCE = 5_000


def contenders(chances: Column) -> Column:
    return np.flatnonzero(chances >= _LEAST_CHANCE)


def agreement_features(evidence: Evidence, chances: Column) -> Iterator[Features]:
    """For a stretch of the contenders at a time."""
    linking, size, kept = evidence.linking, evidence.size, contenders(chances)
    children, parents, chances = evidence.child[kept], evidence.parent[kept], chances[kept]
    chance_of, rank = Table(evidence.keys[kept], chances), ranks(children, chances)
    best, best_chance = np.zeros((2, size), np.int32), np.zeros((2, size), np.float32)
    top = rank < 2
    best[rank[top], children[top]], best_chance[rank[top], children[top]] = parents[top], chances[top]
    as_parent = chance_of[pair(linking.target, linking.page)]
    as_child = chance_of[pair(linking.page, linking.target)]
    as_sibling = best[0][linking.page] == best[0][linking.target]
    kind, folder, slot = evidence.addresses.kind, evidence.addresses.folder, evidence.namings.slot
    of_listings = {
        "list_run": _others(linking.run, as_parent),
        "list_place": _others(linking.place, as_parent),
    }
    of_namings = {
        "name_slot": _others(slot, as_child),
        "name_spot": _others(numbered(pair(linking.place, linking.target)), as_child),
        "name_slot_siblings": _others(slot, as_sibling),
    }
    of_candidates = {
        "kinds": _others(numbered(pair(kind[children], kind[parents])), chances),
        "kinds_flow": _flow(kind, children, parents, chances),
        "templates_flow": _flow(numbered(evidence.templates), children, parents, chances),
        "folder_mates": _others(numbered(pair(folder[children], parents)), chances),
    }
    guessed, is_inner = best[0], parents != ROOT
    below = Table(pair(children, guessed[parents])[is_inner], chances[is_inner])
    family_size = totals(parents, chances, size)
    for start in range(0, len(kept), _CANDIDATES_AT_ONCE):
        stretch = slice(start, start + _CANDIDATES_AT_ONCE)
        child, parent, chance = children[stretch], parents[stretch], chances[stretch]
        above = guessed[parent]
        rival_at = (rank[stretch] == 0).astype(int), child
        rival, rival_chance = best[rival_at], best_chance[rival_at]
        listing, naming = linking.listing[pair(child, parent)], linking.naming[pair(child, parent)]
        yield {
            "chance": chance,
            "odds": np.log(chance + 1e-6) - np.log(rival_chance + 1e-6),
            "parent_is_root": parent == ROOT,
            "inverted": chance_of[pair(parent, child)],
            "parent_under_rival": chance_of[pair(parent, rival)] * (rival_chance > 0.02),
            "rival_under_parent": chance_of[pair(rival, parent)] * (rival_chance > 0.02),
            "rivals_above": chance_of[pair(child, above)] * (parent != ROOT)
            + chance_of[pair(child, guessed[above])] * (above != ROOT),
            "rivals_below": below[pair(child, parent)],
            "parent_children": family_size[parent] - chance,
            "child_children": family_size[child],
            **{name: take(values, listing) for name, values in of_listings.items()},
            **{name: take(values, naming) for name, values in of_namings.items()},
            **{name: values[stretch] for name, values in of_candidates.items()},
            "next_agrees": _neighbour(evidence.next[child], parent, chance_of),
            "previous_agrees": _neighbour(evidence.previous[child], parent, chance_of),
        }


def _flow(kinds: Column, children: Column, parents: Column, chances: Column) -> Column:
    """The share of the other pages of the child's kind that have a parent of this one's kind."""
    way = numbered(pair(kinds[children], kinds[parents]))
    own = numbered(pair(way, children))
    others = totals(kinds)[kinds[children]] - 1
    flow = share(totals(way, chances)[way] - totals(own, chances)[own], others)
    return np.where(others > 2, flow, np.float32(-1))


def _others(groups: Column, values: Column) -> Column:
    """By row, the mean of the other values in its group, or -1."""
    count = totals(groups)[groups] - 1
    return np.where(count > 0, share(totals(groups, values)[groups] - values, count), np.float32(-1))


def _neighbour(neighbour: Column, parent: Column, chance_of: Table) -> Column:
    return np.where(
        (neighbour < 0) | (neighbour == parent), -1, chance_of[pair(np.maximum(neighbour, 0), parent)]
    )
