"""Once each page has its parent: which evidence decided, and the order of the children."""

import numpy as np

from sitemapper.analysis.graph import ROOT
from sitemapper.analysis.hierarchy.arrays import Column, Table, numbered, pair, ranks
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.hierarchy.linking import take
from sitemapper.analysis.hierarchy.placement import Why
from sitemapper.model.outline import Mark

_WHYS = (Why.BREADCRUMB, Why.NESTING, Why.BACKLINK, Why.FOLDER, Why.LISTING, Why.LINK)


def reasons(evidence: Evidence, parents: Column) -> list[Why]:
    """The most specific evidence that the chosen parent has."""
    whys: list[Why] = []
    for start in range(0, len(parents), 20_000):
        parent = parents[start : start + 20_000]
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


def authors_order(evidence: Evidence, parents: Column) -> list[int]:
    """As the parent lists them, else as some list nests them, else as it links them, else by URL."""
    linking, nestings, runs = evidence.linking, evidence.nestings, evidence.linking.runs
    keys = pair(np.arange(len(parents)), parents)
    rows = linking.listing[keys]
    run = take(linking.run, rows)
    is_mention = take(runs.marks, run, 0) & int(Mark.AFTER_WORDS | Mark.FRAGMENT) != 0
    # Of the lists that nest a page, the fullest has the most of its siblings.
    fullest = ranks(numbered(nestings.keys), runs.length[nestings.links.run]) == 0
    nested = Table(nestings.keys[fullest], np.flatnonzero(fullest), -1)[keys]
    is_listed = (
        (rows >= 0)
        & ~is_mention
        & (take(runs.length, run) >= take(runs.length, take(nestings.links.run, nested)))
    )
    rank = np.select([is_listed, nested >= 0, rows >= 0], [0, 1, 2], 3)
    in_nesting = runs.order_of(take(nestings.links.run, nested), take(nestings.links.position, nested))
    place = np.where(rank == 1, in_nesting, runs.order_of(run, take(linking.position, rows)))
    order: list[int] = np.lexsort((place, rank)).tolist()
    return order
