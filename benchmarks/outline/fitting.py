"""Boosted trees, fitted so that each page's right parent wins among its candidates."""

import zlib

import lightgbm
import numpy as np

from benchmarks.outline.scoring import Example
from sitemapper.analysis.hierarchy.arrays import numbered, totals
from sitemapper.analysis.hierarchy.model import MAX_SPLITS, Forest, agreement_features, contenders, softmax

_PAGES_PER_SITE = 250
_FOLDS = 4
FIRST = {"num_iterations": 260, "learning_rate": 0.12, "feature_fraction": 0.3}
SECOND = {"num_iterations": 140, "learning_rate": 0.1, "feature_fraction": 0.6}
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
    parent_covers_folder
    parent_kind_covers kinds_flow rivals_above name_leads_up templates_flow
    folder_parent folder_name_extends parent_is_category name_as_category
    name_rivals_listed name_slot_listed_back name_slot_listing_strength name_slot_shallower trail_end
    trail_from_below nest_weight nest_share nest_against_top nest_orderly nest_whole nest_list
    nest_like_owner order_parent_first chance odds parent_under_rival list_run list_place
    name_slot name_spot kinds folder_mates next_agrees previous_agrees
"""
AGAINST = """
    rivals_below
    list_has_folder_parent list_under_other list_has_self list_in_fragment list_in_after_words
    folder_elsewhere folder_inverted parent_is_date parent_is_cross_section name_as_tag nest_inverted
    nest_elsewhere nest_prose order_child_leads_on inverted rival_under_parent
"""


def family(name: str) -> str:
    """Sites of one generator are left out together."""
    return name.partition("-")[0]


def fit(examples: list[Example]) -> dict[str, list]:
    """The second forest learns from first guesses on sites that those were not fitted to, as it will meet."""
    second = []
    for fold in range(_FOLDS):
        inside = [each for each in examples if _fold_of(each) == fold and each.variation < 3]
        forest = Forest(fit_first([each for each in examples if _fold_of(each) != fold]))
        second += [(each, softmax(each.evidence.child, forest.score(each.features))) for each in inside]
    return {"first": fit_first(examples), "second": fit_second(second)}


def _fold_of(example: Example) -> int:
    return (
        zlib.crc32((example.name if example.name.startswith("made") else family(example.name)).encode())
        % _FOLDS
    )


def fit_first(examples: list[Example]) -> list:
    return _boost(
        [
            (each, np.arange(len(each.is_right)), each.features, np.zeros(len(each.is_right)))
            for each in examples
        ],
        FIRST,
    )


def fit_second(guesses: list) -> list:
    rows = []
    for example, chances in guesses:
        parts = [*agreement_features(example.evidence, chances)]
        features = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        kept = contenders(chances)
        rows.append((example, kept, features, np.log(chances[kept])))
    return _boost(rows, SECOND)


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
