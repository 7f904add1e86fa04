"""What a crawl has learned by comparing pages, which no single fetch says."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self
from urllib.parse import unquote

from sitemapper.model.text import counted, printable


class Effect(StrEnum):
    """What an argument does."""

    CHOOSES = "chooses-page"
    TURNS = "turns-pages"
    VIEWS = "gives-view"
    NOTHING = "changes-nothing"


_PHRASES = {
    Effect.CHOOSES: ("choose", "the page"),
    Effect.TURNS: ("turn", "a listing's pages"),
    Effect.VIEWS: ("give", "other views of a page"),
    Effect.NOTHING: ("change", "nothing"),
}


@dataclass(slots=True)
class ArgumentLesson:
    names: list[str]
    effect: Effect
    skipped: int = 0

    def __str__(self) -> str:
        *first, last = (f"`{printable(unquote(name)).replace('`', '')[:40]}`" for name in self.names)
        names = f"{', '.join(first)} and {last}" if first else last
        verb, rest = _PHRASES[self.effect]
        skipped = f": {counted(self.skipped, 'URL')} skipped" if self.skipped else ""
        return f"{names} {verb}{'s' * (len(self.names) == 1)} {rest}{skipped}"


@dataclass(slots=True)
class Variant:
    """A URL that was fetched and is no page of its own."""

    effect: Effect
    # The page that it repeats, shows in another way or continues, if that is known.
    page: str | None = None


@dataclass(slots=True)
class Lessons:
    arguments: list[ArgumentLesson] = field(default_factory=list)
    variants: dict[str, Variant] = field(default_factory=dict)
    # Samples that were fetched before the error page that they turned out to be.
    error_pages: list[str] = field(default_factory=list)
    # A page that let the crawl in at first, and later did not.
    login_lost_at: str | None = None

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        return cls(
            [
                ArgumentLesson(each["names"], Effect(each["effect"]), each["skipped"])
                for each in values["arguments"]
            ],
            {url: Variant(Effect(each["effect"]), each["page"]) for url, each in values["variants"].items()},
            values["error_pages"],
            values["login_lost_at"],
        )
