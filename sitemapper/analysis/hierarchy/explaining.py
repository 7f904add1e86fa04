"""Which evidence stands behind each page's parent."""

import numpy as np

from sitemapper.analysis.graph import ROOT
from sitemapper.analysis.hierarchy.arrays import Column
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.hierarchy.placement import Why

_PAGES_AT_ONCE = 5_000
_WHYS = (Why.BREADCRUMB, Why.NESTING, Why.BACKLINK, Why.FOLDER, Why.LISTING, Why.LINK)


def reasons(evidence: Evidence, parents: Column) -> list[Why]:
    """The most specific evidence that the chosen parent has."""
    whys: list[Why] = []
    for start in range(0, len(parents), _PAGES_AT_ONCE):
        parent = parents[start : start + _PAGES_AT_ONCE]
        has = evidence.features_of(np.arange(start, start + len(parent)), parent)
        is_listed = (has["list_strength"] > 0) & ~has["list_in_after_words"] & ~has["list_in_paragraph"]
        is_named = (
            (has["name_slot_listed_back"] > 0.6) & (has["name_slot_mutual"] < 0.5) & (has["name_length"] <= 3)
        )
        tests = [
            (has["trail_end"] > 0.6) | (has["trail_from_below"] > 0.6),
            (has["nest_share"] > 0.5) & (np.maximum(has["nest_list"], has["nest_like_owner"]) > 0.5),
            (is_named & (has["name_rivals"] > 1) | (has["name_leads_up"] > 0.6)) & (parent != ROOT),
            has["folder_parent"],
            is_listed,
        ]
        whys += map(_WHYS.__getitem__, np.select(tests, [*range(len(tests))], len(tests)).tolist())
    return whys
