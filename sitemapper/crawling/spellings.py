"""Requesting a page once, however its links spell their escapes."""

from collections.abc import Container

from sitemapper.items import Resource
from sitemapper.model.urls import normalise
from sitemapper.model.verdicts import Kind, Reason, Verdict


class Spellings:
    """It is requested as the site writes it, since some servers mind. Which spelling that is must not depend
    on the order of answers, so an unusual one waits for the end of its round."""

    def __init__(self, start: str, taken: Container[str]) -> None:
        self._taken = taken
        # By normal form.
        self._chosen = {normalise(start): start}
        self._held: set[str] = set()

    def holds(self, url: str) -> bool:
        normal = normalise(url)
        if self._chosen.get(normal, normal) == url:
            return False
        self._held.add(url)
        return True

    def release(self) -> list[str]:
        held, self._held = sorted(self._held), set()
        for url in held:
            normal = normalise(url)
            self._chosen.setdefault(normal, normal if normal in self._taken else url)
        return [url for url in held if self._chosen[normalise(url)] == url]

    def outcome_of_held(self, url: str) -> Resource | None:
        chosen = self._chosen.get(normalise(url), url)
        return (
            Resource(url, Kind.PAGE, Verdict.REDIRECT, Reason.ALIAS, redirect_to=chosen)
            if chosen != url
            else None
        )
