"""Choosing the page that takes the place of each one that is gone."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sitemapper.analysis.changes.candidates import Candidates, Likeness, PageLabels, page_of
from sitemapper.analysis.map.identity import Clutter
from sitemapper.analysis.site import Site
from sitemapper.model.redirects import Confidence
from sitemapper.store.schema import UrlRow

_WEIGHTS = Likeness(
    text=0.2, words_kept=0.35, phrases_kept=0.1, labels=0.2, title=0.07, name=0.08, section=0.1
)
_NEIGHBOUR_WEIGHT = 0.12
# A page that was there before, or that another page fits better, is less likely to be the successor.
_TAKEN_FACTOR = 0.93
# The least scores for a match at all, for a likely one and for a sure one.
_FAIR, _LIKELY, _SURE = 0.2, 0.35, 0.5
_CLEAR_LEAD = 0.12
# Drawing a larger map takes longer than all the rest, so there only folders tell who is a neighbour.
_MAX_MAPPED = 20_000
_RUNNERS_UP = 2
# The least support for a candidate whose parent is what the old page's parent became.
_SAME_PARENT_SUPPORT = 0.5
# Below 1, so that a score from only some of the weights is not scaled up in full.
_EVIDENCE_EXPONENT = 0.75
# From where a match's explanation says "same" and "similar", and mentions the neighbours.
_SAME, _SIMILAR, _NOTABLE_SUPPORT = 0.98, 0.4, 0.5


class Match(NamedTuple):
    # None if no page fits well enough.
    page: PageLabels | None
    confidence: Confidence
    why: str
    runners_up: list[PageLabels]


class Matcher:
    """Matches each page that is gone with a page of the new site.

    *settled* gives, by URL, the page of the new site that an old one is known to have become.
    """

    def __init__(self, old: Site, new: Site, gone: Sequence[UrlRow], settled: Mapping[str, str]) -> None:
        self._old, self._new, self._settled = old, new, settled
        self._gone = [page_of(old, row) for row in gone]
        rows = (row for row in new.map.pages if new.map.clutter.get(row.url) is not Clutter.ERROR_PAGE)
        self._places = [page_of(new, row) for row in rows]

    def matches(self) -> dict[str, Match]:
        if not self._gone:
            return {}
        candidates = Candidates(self._old, self._gone, self._new, self._places)
        likenesses = [*map(candidates.of, range(len(self._gone)))]
        scores = [{place: _score(each) for place, each in found.items()} for found in likenesses]
        self._discount_taken(scores)
        support = self._neighbours(scores)
        matches = {}
        for at, page in enumerate(self._gone):
            total = {
                place: score + _NEIGHBOUR_WEIGHT * support[at][place] for place, score in scores[at].items()
            }
            matches[page.url] = self._choose(page, total, likenesses[at], support[at])
        return matches

    def _discount_taken(self, scores: list[dict[int, float]]) -> None:
        kept, best = set(self._settled.values()), defaultdict[int, float](float)
        for found in scores:
            for place, score in found.items():
                best[place] = max(best[place], score)
        for found in scores:
            for place, score in found.items():
                if self._places[place].url in kept or best[place] > score + _CLEAR_LEAD:
                    found[place] = score * _TAKEN_FACTOR

    def _neighbours(self, scores: list[dict[int, float]]) -> list[dict[int, float]]:
        """Return, from 0 to 1, how far each candidate's neighbours came from around the page that is gone."""
        went = {
            page.url: self._places[ranked[0]]
            for page, found in zip(self._gone, scores, strict=True)
            if (ranked := _ranked(found)) and _confidence(found, ranked) is not Confidence.GUESS
        }
        moves = Counter((page.folder, went[page.url].folder) for page in self._gone if page.url in went)
        sizes = Counter(page.folder for page in self._gone if page.url in went)
        old_parents, new_parents = _parents(self._old), _parents(self._new)
        became = {**self._settled, **{url: place.url for url, place in went.items()}}

        def support(page: PageLabels, place: PageLabels) -> float:
            # A page's own move does not count as support for it.
            own = page.url in went
            others = moves[page.folder, place.folder] - (own and went[page.url].folder == place.folder)
            by_folder = (others / (sizes[page.folder] - own + 1)) ** 0.5
            parent = became.get(old_parents.get(page.url, ""))
            has_same_parent = parent and parent == new_parents.get(place.url)
            return max(by_folder, _SAME_PARENT_SUPPORT) if has_same_parent else by_folder

        return [
            {place: support(page, self._places[place]) for place in found}
            for page, found in zip(self._gone, scores, strict=True)
        ]

    def _choose(
        self,
        page: PageLabels,
        scores: dict[int, float],
        likenesses: dict[int, Likeness],
        support: dict[int, float],
    ) -> Match:
        # The home page resembles everything a little, and a redirect there helps nobody.
        ranked = [
            at for at in _ranked(scores) if self._places[at].url != self._new.home or scores[at] >= _SURE
        ]
        places = [self._places[at] for at in ranked[: _RUNNERS_UP + 1]]
        if not ranked or scores[ranked[0]] - _NEIGHBOUR_WEIGHT * support[ranked[0]] < _FAIR:
            return Match(None, Confidence.GUESS, "no page is like it", places[:_RUNNERS_UP])
        why = _in_words(likenesses[ranked[0]], support[ranked[0]])
        return Match(places[0], _confidence(scores, ranked), why, places[1:])


def _score(likeness: Likeness) -> float:
    """Return a weighted score. Missing values count neither way, but little evidence scores lower."""
    pairs = [
        (weight or 0, value) for weight, value in zip(_WEIGHTS, likeness, strict=True) if value is not None
    ]
    evidence = float(sum(weight for weight, _ in pairs) ** _EVIDENCE_EXPONENT)
    return sum(weight * value for weight, value in pairs) / evidence


def _ranked(scores: Mapping[int, float]) -> list[int]:
    return sorted(scores, key=lambda place: (-scores[place], place))


def _confidence(scores: Mapping[int, float], ranked: list[int]) -> Confidence:
    best = scores[ranked[0]]
    lead = best - (scores[ranked[1]] if len(ranked) > 1 else 0)
    if best >= _SURE and lead >= _CLEAR_LEAD:
        return Confidence.SURE
    return Confidence.LIKELY if best >= _LIKELY and lead >= _CLEAR_LEAD / 3 else Confidence.GUESS


def _parents(site: Site) -> dict[str, str]:
    if len(site.map.pages) > _MAX_MAPPED:
        return {}
    urls = {site.map.address(page.url): page.url for page in site.map.pages}
    pairs = ((child.url, node.url) for node, _ in site.tree.walk() for child in node.children)
    return {urls[child]: urls[parent] for child, parent in pairs if child in urls and parent in urls}


def _in_words(likeness: Likeness, support: float) -> str:
    named = {"text": likeness.text, "title": likeness.title, "name": likeness.name}
    reasons = [
        f"{'same' if value > _SAME else 'similar'} {what}"
        for what, value in named.items()
        if value and value > _SIMILAR
    ]
    if support >= _NOTABLE_SUPPORT:
        reasons.append("its neighbours went there too")
    return ", ".join(reasons) or "some words in common"
