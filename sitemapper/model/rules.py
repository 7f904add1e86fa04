"""The kinds of thing that are worth mending."""

from dataclasses import dataclass
from enum import StrEnum

# The audit's, for checking an option without loading the audit. A test holds the two together.
RULE_NAMES = (
    *("canonical-broken", "canonical-foreign", "canonical-conflict", "noindex"),
    *("sitemap-unindexable", "sitemap-lacks", "robots-blocked"),
    *("hreflang-broken", "hreflang-no-return", "hreflang-invalid", "lang-missing"),
    *(
        "orphan",
        "deep-page",
        "dead-end",
        "redirect-chain",
        "link-to-redirect",
        "link-text-missing",
        "private-link",
    ),
    *("title-missing", "title-duplicate", "description-missing", "description-duplicate", "h1-missing"),
    *("content-duplicate", "alt-missing", "structured-data-invalid"),
    *("mixed-content", "large-image"),
)


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    @property
    def rank(self) -> int:
        return [*Severity].index(self)


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    severity: Severity
    title: str
    # Why it matters, and how to mend it.
    advice: str


BROKEN_LINK = Rule(
    "broken-link",
    Severity.ERROR,
    "Broken link",
    "Visitors who follow it meet an error. Correct the link, restore its target or remove it.",
)
UNVERIFIED_LINK = Rule(
    "unverified-link",
    Severity.NOTE,
    "Link that could not be verified",
    "It may well work in a browser. Try it by hand.",
)
