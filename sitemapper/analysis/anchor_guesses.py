"""The anchor that a missing one most likely meant."""

from urllib.parse import unquote

from rapidfuzz import process
from rapidfuzz.distance import OSA

from sitemapper.analysis.guesses import differ_in_a_short_word, differ_in_numbers, words

_NEAR = 0.8


class AnchorGuesser:
    """For the anchors of one page."""

    def __init__(self, anchors: list[str]) -> None:
        self._by_words = {words(name): name for name in reversed(anchors)}
        self._choices = [*reversed(self._by_words)]
        self._vocabulary = {word for choice in self._choices for word in choice.split("-")}

    def __len__(self) -> int:
        return len(self._choices)

    def guess(self, fragment: str, may_search: bool = True) -> str | None:
        wanted = words(unquote(fragment))
        if wanted in self._by_words or not may_search:
            return self._by_words.get(wanted) if wanted else None
        found = process.extract(
            wanted, self._choices, scorer=OSA.normalized_similarity, limit=2, score_cutoff=_NEAR
        )
        if not found or (len(found) > 1 and found[0][1] == found[1][1]):
            return None
        nearest = found[0][0]
        # A word that the page uses elsewhere was not mistyped.
        odd_words = set(wanted.split("-")) - set(nearest.split("-"))
        is_another = bool(odd_words) and odd_words <= self._vocabulary
        if is_another or differ_in_numbers(wanted, nearest) or differ_in_a_short_word(wanted, nearest):
            return None
        return self._by_words[nearest]
