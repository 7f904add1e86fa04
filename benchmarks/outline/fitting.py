"""Boosted trees, fitted so that each page's right parent wins among its candidates."""

from typing import NamedTuple

import lightgbm
import numpy as np

from benchmarks.outline.corpus import family
from benchmarks.outline.examples import Example
from sitemapper.analysis.hierarchy.arrays import numbered, totals
from sitemapper.analysis.hierarchy.choosing import Choice, Guess
from sitemapper.analysis.hierarchy.confidence import confidence_features
from sitemapper.analysis.hierarchy.model import (
    MAX_SPLITS,
    Forest,
    agreement_features,
    contenders,
    revise,
    softmax,
)
from sitemapper.analysis.map.tree import Why

_PAGES_PER_SITE = 250
_FOLDS = 4
FIRST = {"num_iterations": 320, "learning_rate": 0.12, "feature_fraction": 0.3}
SECOND = {"num_iterations": 140, "learning_rate": 0.1, "feature_fraction": 0.6}
# As how many right parents a wrong one counts in fitting confidence, so that half of them are doubted.
_COST_OF_TRUSTING_A_WRONG_PARENT = 5
_MADE_UP_SHARE = 0.2
COMMON = {
    "num_leaves": MAX_SPLITS + 1,
    "max_bin": 31,
    "min_data_in_leaf": 60,
    "min_sum_hessian_in_leaf": 3,
    "lambda_l2": 20,
    "extra_trees": True,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 2,
    "verbosity": -1,
}
# More of these never speaks against a parent, and more of the others never for one. It keeps trees general.
FOR = """
    list_strength list_share list_share_of_kind list_run_alone list_run_links_back list_run_names_back
    list_place_names_back list_run_in_folder parent_exclusivity parent_kind_exclusivity
    parent_covers_folder list_divides list_divides_best
    parent_kind_covers kinds_flow rivals_above name_leads_up templates_flow
    folder_parent folder_name_extends parent_is_category name_as_category
    name_rivals_listed name_slot_listed_back name_slot_listing_strength name_slot_shallower trail_end
    trail_from_below nest_weight nest_share nest_against_top nest_orderly nest_whole nest_list
    nest_like_owner order_parent_first chance odds parent_under_rival list_run list_place
    name_slot name_spot kinds folder_mates next_agrees previous_agrees
    trail_is_shown parent_keeps_to_type folder_plural list_share_of_type parent_type_covers types_flow
"""
AGAINST = """
    rivals_below
    list_has_folder_parent list_under_other list_has_self list_in_fragment list_in_after_words
    folder_elsewhere folder_inverted parent_is_date parent_is_cross_section name_as_tag nest_inverted
    nest_elsewhere nest_prose order_child_leads_on inverted rival_under_parent
    trail_shows_other
    menu_beside folder_has_plural parent_type_overlaps
"""


class Trial(NamedTuple):
    """How a site fares with weights that were fitted without its family."""

    example: Example
    guess: Guess
    choice: Choice


def fit(examples: list[Example]) -> tuple[dict, list[Trial]]:
    """Return the weights, and the trials that those of confidence were fitted to.

    Each stage learns from what those before it make of sites that they have not met, as it will in use.
    """
    folds, guesses, trials = _folds(examples), [], []
    for fold in range(_FOLDS):
        forest = Forest(fit_first([each for each in examples if folds[each] != fold]))
        inside = (each for each in examples if folds[each] == fold and each.variation < 3)
        guesses += [(each, softmax(each.evidence.child, forest.score(each.features))) for each in inside]
    rows = [_agreement_rows(*each) for each in guesses]
    for fold in range(_FOLDS):
        forest = Forest(_boost([each for each in rows if folds[each[0]] != fold], SECOND))
        inside = ((each, first) for each, first in guesses if folds[each] == fold)
        trials += [Trial(each, *each.choose(revise(forest, each.evidence, first))) for each, first in inside]
    return {
        "first": fit_first(examples),
        "second": _boost(rows, SECOND),
        "confidence": fit_confidence(trials),
    }, trials


def _folds(examples: list[Example]) -> dict[Example, int]:
    groups = {each: each.name if each.is_made_up else family(each.name) for each in examples}
    numbers = {group: number for number, group in enumerate(sorted({*groups.values()}))}
    return {each: numbers[group] % _FOLDS for each, group in groups.items()}


def fit_first(examples: list[Example]) -> list:
    return _boost(
        [
            (each, np.arange(len(each.is_right)), each.features, np.zeros(len(each.is_right)))
            for each in examples
        ],
        FIRST,
    )


def _agreement_rows(example: Example, chances: np.ndarray) -> tuple:
    parts = [*agreement_features(example.evidence, chances)]
    features = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    kept = contenders(chances)
    return example, kept, features, np.log(chances[kept])


def fit_confidence(trials: list[Trial]) -> dict[str, float]:
    """Return the weights of a logistic regression, by Newton's method."""
    parts = []
    for example, guess, choice in trials:
        features = confidence_features(example.evidence, guess, choice)
        weights = _page_weights(example) * (_MADE_UP_SHARE if example.is_made_up else 1)
        kept = (weights > 0) & np.array([why is not Why.NONE for why in choice.whys])
        table = np.column_stack([each[kept].astype(float) for each in features.values()])
        parts.append((table, example.are_right(np.flatnonzero(kept), choice.parents[kept]), weights[kept]))
    table, is_right, weights = map(np.concatenate, zip(*parts, strict=True))
    weights *= np.where(is_right, 1, _COST_OF_TRUSTING_A_WRONG_PARENT)
    found, ridge = np.zeros(len(features)), 5 * np.eye(len(features))
    for _ in range(20):
        chances = 1 / (1 + np.exp(-table @ found))
        slope = table.T @ (weights * (chances - is_right)) + ridge @ found
        found -= np.linalg.solve((table.T * weights * chances * (1 - chances)) @ table + ridge, slope)
    return dict(zip(features, found.round(2).tolist(), strict=True))


def _page_weights(example: Example) -> np.ndarray:
    """By page. Each site counts about the same, and a page near the top for more, as its mistakes spread."""
    evidence = example.evidence
    known = totals(evidence.child, example.is_right, evidence.size) > 0
    children = totals(evidence.parent, example.is_right, evidence.size)
    weights = known * (1 + np.log1p(children))
    # Of a large site, a sample: the likelier a page is to be taken, the less its weight is raised.
    odds = np.minimum(1, weights * _PAGES_PER_SITE / max(weights.sum(), 1))
    is_taken = np.random.default_rng(0).random(len(odds)) < odds
    weights = is_taken * weights / np.maximum(odds, 1e-9)
    return weights * example.worth / max(weights.sum(), 1)


def _boost(rows: list, settings: dict) -> list:
    names, parts, pages = [*rows[0][2]], [], 0
    for example, candidates, features, start in rows:
        child, is_right = example.evidence.child[candidates], example.is_right[candidates]
        weights = _page_weights(example)[child]
        kept = (weights > 0) & (totals(child, is_right)[child] > 0)
        table = np.column_stack([features[name][kept].astype(np.float32) for name in names])
        parts.append((table, is_right[kept], child[kept] + pages, weights[kept], start[kept]))
        pages += example.evidence.size
    table, is_right, page, weights, start = map(np.concatenate, zip(*parts, strict=True))
    page = numbered(page)

    def objective(scores, _):
        chances = softmax(page, scores + start).astype(float)
        wanted = (chances + 1e-12) * is_right
        wanted /= np.bincount(page, wanted)[page]
        return weights * (chances - wanted), weights * np.maximum(chances * (1 - chances), 1e-4)

    signs = [(name in FOR.split()) - (name in AGAINST.split()) for name in names]
    settings = COMMON | settings | {"objective": objective, "monotone_constraints": signs}
    booster = lightgbm.train(settings, lightgbm.Dataset(table, is_right))
    return [_plain(tree["tree_structure"], names) for tree in booster.dump_model()["tree_info"]]


def _plain(node: dict, names: list[str]):
    if "leaf_value" in node:
        return round(node["leaf_value"], 3)
    branches = (_plain(node[side], names) for side in ("left_child", "right_child"))
    return [names[node["split_feature"]], round(node["threshold"], 4), *branches]
