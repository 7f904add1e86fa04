"""How likely each chosen parent is to be right.

A candidate's chance only compares it with its rivals, and is too sure on a kind of site that the model has
not met. So confidence is fitted apart, to how the choices fared on generators that were left out of the fit.
"""

import numpy as np

from sitemapper.analysis.hierarchy.arrays import Column, Features, Table, means, numbered, pair, share, totals
from sitemapper.analysis.hierarchy.choosing import Choice, Guess, Sign
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.hierarchy.model import Forest
from sitemapper.analysis.map.graph import ROOT
from sitemapper.analysis.map.tree import Why


def confidences(forest: Forest, evidence: Evidence, guess: Guess, choice: Choice) -> Column:
    """Return, by page, the probability that its parent is right."""
    odds = np.exp(forest.score(confidence_features(evidence, guess, choice)).astype(float))
    # No link leads to an orphan, so its place is no guess.
    return np.where([why is Why.NONE for why in choice.whys], 1, odds / (1 + odds))


def confidence_features(evidence: Evidence, guess: Guess, choice: Choice) -> Features:
    parents, types, size = choice.parents, evidence.types, evidence.size
    edges = pair(np.arange(size), parents)
    first, chance, signs = (Table(evidence.keys, each)[edges] for each in guess)
    is_rival = (evidence.parent != parents[evidence.child]) & (evidence.parent != ROOT)
    rivals_signs = np.zeros(size, np.int8)
    np.bitwise_or.at(rivals_signs, evidence.child[is_rival], guess.signs[is_rival])
    is_declared, way = choice.declared == parents, numbered(pair(types, types[parents]))
    support = np.where(is_declared, 1, first)
    strong = int(~Sign.LISTING)
    return {
        "first": first,
        "chance": chance,
        "declared": is_declared,
        "overruled": (choice.declared >= 0) & ~is_declared,
        "by_convention": np.array([why in (Why.MENU, Why.ARCHIVE) for why in choice.whys]),
        "signs": np.bitwise_count(signs & strong),
        "rivals_signs": np.bitwise_count(rivals_signs & ~signs & strong),
        **{f"has_{str(sign.name).lower()}": signs & int(sign) != 0 for sign in Sign},
        **{f"rival_has_{str(sign.name).lower()}": rivals_signs & int(sign) != 0 for sign in Sign},
        "parent_is_root": parents == ROOT,
        "same_type": types == types[parents],
        "type_agrees": share(totals(way)[way], totals(types)[types]),
        "type_support": means(types, support)[types],
        "way_support": means(way, support)[way],
        "siblings_support": means(parents, support)[parents],
        "siblings": totals(parents)[parents],
        "type_size": totals(types)[types],
    }
