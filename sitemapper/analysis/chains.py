"""Following URLs that each name another, in linear time."""

from collections.abc import Callable


class ChainEnds(dict[str, str]):
    """By URL, where its chain ends. URLs that name each other in a ring agree on the first in order."""

    def __init__(self, named_by: Callable[[str], str | None]) -> None:
        self._named_by = named_by

    def __missing__(self, url: str) -> str:
        places: dict[str, int] = {}
        while url not in self and url not in places:
            places[url] = len(places)
            url = self._named_by(url) or url
        end = self.get(url) or min([*places][places[url] :])
        self.update(dict.fromkeys(places, end))
        return end
