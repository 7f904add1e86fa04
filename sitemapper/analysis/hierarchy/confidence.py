"""How far to trust each chosen parent.

A candidate's chance only compares it with its rivals, and is too sure on a kind of site that the model has
not met. So confidence is a logistic regression, fitted to how the choices fared on sites that were left out.
"""

from collections.abc import Mapping

import numpy as np

from sitemapper.analysis.hierarchy.arrays import Column, Features, Table, pair, totals
from sitemapper.analysis.hierarchy.choosing import Choice, Guess, Sign
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.map.graph import ROOT
from sitemapper.analysis.map.tree import Why

# No chance counts as nearer to 0 or 1 than this.
_MARGIN = 0.01


def confidences(weights: Mapping[str, float], evidence: Evidence, guess: Guess, choice: Choice) -> Column:
    """Return, by page, a number from 0 to 1."""
    features = confidence_features(evidence, guess, choice)
    odds = np.exp(sum(weight * features[name] for name, weight in weights.items()))
    # No link leads to an orphan, so its place is no guess.
    return np.where([why is Why.NONE for why in choice.whys], 1, odds / (1 + odds))


def confidence_features(evidence: Evidence, guess: Guess, choice: Choice) -> Features:
    parents, child, candidate, size = choice.parents, evidence.child, evidence.parent, evidence.size
    chosen = pair(np.arange(size), parents)
    chance, chosen_signs = (Table(evidence.keys, each)[chosen] for each in (guess.chances, guess.signs))
    is_declared = choice.declared == parents
    is_conventional = np.array([why in (Why.MENU, Why.ARCHIVE) for why in choice.whys])
    is_guessed = ~(is_declared | is_conventional)
    is_rival = (candidate != parents[child]) & (candidate != ROOT)
    is_below = (parents[candidate] == parents[child]) | (parents[parents[candidate]] == parents[child])
    is_other_type = evidence.types[candidate] != evidence.types[child]
    is_unlisted = chosen_signs & int(Sign.LISTING | Sign.NESTING | Sign.BREADCRUMB) == 0

    def has_rival(signs: Sign, is_wanted: Column) -> Column:
        return totals(child, is_wanted & (guess.signs & int(signs) != 0), size) > 0

    return {
        "always": np.ones(size),
        "declared": is_declared,
        "conventional": is_conventional,
        "guess": is_guessed * _log_odds(chance),
        # A trail may stop short of the page that lists it, and menus or folders may say otherwise.
        "listed_below": is_declared & has_rival(Sign.LISTING, is_rival & is_below),
        "contradicted": is_declared & has_rival(Sign.NESTING | Sign.FOLDER, is_rival),
        "guess_listed_below": is_guessed & has_rival(Sign.LISTING, is_rival & is_below & is_other_type),
        "guess_listed_elsewhere": is_guessed & is_unlisted & has_rival(Sign.LISTING, is_rival),
        # Where much is unclear, the site is unlike those that the model knows.
        "site": np.full(size, _log_odds(np.where(is_guessed, chance, 1)[1:].mean())),
    }


def _log_odds(chances: Column) -> Column:
    odds: Column = np.log((chances + _MARGIN) / (1 - chances + _MARGIN))
    return odds
