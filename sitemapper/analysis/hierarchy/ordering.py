"""The order in which the authors put each page's children."""

import numpy as np

from sitemapper.analysis.hierarchy.arrays import Column, count_distinct, numbered, pair, ranks
from sitemapper.analysis.hierarchy.evidence import Evidence
from sitemapper.analysis.hierarchy.runs import Links
from sitemapper.model.outline import Mark

_MENTION = int(Mark.AFTER_WORDS | Mark.FRAGMENT)
_REGIONS = int(Mark.NAVIGATION | Mark.ASIDE | Mark.HEADER | Mark.FOOTER)


def authors_order(evidence: Evidence, parents: Column) -> list[int]:
    """As in the list that has the most of them, on the parent's page or under it in a menu; else by URL."""
    runs, nested = evidence.linking.runs, evidence.nestings.links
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
    fullness = count_distinct(lists, child)[lists] * np.where(is_mention, 0.3, 1)
    merit = fullness + 0.2 * is_own + 0.1 * is_below_heading
    rows = np.lexsort((runs.order_of(run, position), lists, -merit))
    listed = child[rows][ranks(child[rows], np.zeros(len(rows))) == 0]
    order: list[int] = np.concatenate([listed, np.setdiff1d(np.arange(len(parents)), listed)]).tolist()
    return order
