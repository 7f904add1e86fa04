"""Something that is wrong with a site: a bad link, what an audit's rule found, or a harmful change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from sitemapper.model.regions import Region
from sitemapper.model.text import printable
from sitemapper.model.verdicts import Reason, Verdict, explain


class Source(NamedTuple):
    """Where a link was written. Without a file, that is not known."""

    file: str = ""
    line: int = 0


def as_typed(path: Path) -> str:
    """Relative to the current folder if it is inside, as code scanning wants paths from a project's root."""
    return printable((path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix())


# The audit's and the watch's, for checking an option without loading those. A test holds them together.
RULE_NAMES = (
    *("site-hidden", "canonical-broken", "canonical-foreign", "canonical-conflict", "canonical-ignored"),
    *("noindex", "views-indexable", "sitemap-missing", "sitemap-unindexable", "sitemap-lacks"),
    *("robots-blocked", "hreflang-broken", "hreflang-no-return", "hreflang-invalid", "hreflang-unsupported"),
    *("lang-missing", "orphan", "deep-page", "dead-end", "redirect-chain", "link-to-redirect"),
    *("link-to-temporary-redirect", "link-text-missing", "private-link", "title-missing", "title-duplicate"),
    *("title-multiple", "title-length", "description-missing", "description-duplicate", "description-length"),
    *("h1-missing", "content-duplicate", "thin-content", "alt-missing", "structured-data-invalid"),
    *("structured-data-incomplete", "mixed-content", "viewport-missing", "large-image", "script-changed"),
)
HARM_NAMES = (
    *("broken-link", "crawl-failed", "robots-failed", "crawler-shut-out", "sitemap-failed", "page-failing"),
    *("page-lost", "redirect-lost", "pages-redirected", "page-unindexable", "pages-unlinked", "file-blocked"),
    *("broken-link-spread", "text-lost", "title-lost", "description-lost", "canonical-lost"),
    *("structured-data-lost", "hreflang-lost", "images-lost", "nofollow-added", "field-lost"),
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
    # Why it matters, and how to fix it.
    advice: str
    # It is about the site as a whole, so its entry counts no pages.
    is_site_wide: bool = False
    # Nothing else matters until it is fixed.
    comes_first: bool = False

    @property
    def rank(self) -> tuple[int, bool]:
        return self.severity.rank, not self.comes_first


BROKEN_LINK = Rule(
    "broken-link",
    Severity.ERROR,
    "Broken link",
    "Visitors who follow it meet an error. Correct the link, restore its target or remove it.",
)
# The same rule, worded for what a visitor meets.
BROKEN_ANCHOR = replace(
    BROKEN_LINK,
    title="Broken link to a place in a page",
    advice="The page opens at its top, and not at the place that was meant. Correct the part after the #.",
)
BROKEN_FILE = replace(
    BROKEN_LINK,
    title="Broken image, script or other file",
    advice="The page is shown without it, and may look or work wrongly. Correct its address or restore it.",
)
BROKEN_ENTRY = replace(
    BROKEN_LINK,
    title="Broken address",
    advice="No page links to it, but people or search engines still ask for it. Redirect it to its "
    "successor, or take it off the list.",
)
UNVERIFIED_LINK = Rule(
    "unverified-link",
    Severity.NOTE,
    "Link that could not be verified",
    "It may well work in a browser. Try it by hand.",
)
_NO_RULE = Rule("", Severity.NOTE, "", "")
_NO_SOURCE = Source()


class Use(NamedTuple):
    """A place in a page. For a finding about a page as a whole, it has no line."""

    page: str
    line: int = 0
    text: str = ""
    # 0 unless the line is too long to search by eye.
    column: int = 0
    source: Source = _NO_SOURCE
    region: Region = Region.CONTENT


class Finding(NamedTuple):
    url: str
    detail: str = ""
    # What it may share with other findings, such as a target or a title. They then have one cause.
    subject: str = ""
    # Where to fix it, if that is not just the page at `url`.
    uses: Sequence[Use] = ()
    # A rule's own function leaves this out, and the audit fills it in.
    rule: Rule = _NO_RULE
    # Only a bad link has these.
    reason: Reason | None = None
    status: int | None = None

    @classmethod
    def of_link(
        cls,
        url: str,
        reason: Reason,
        status: int | None,
        uses: Iterable[Use],
        detail: str = "",
        if_broken: Rule = BROKEN_LINK,
    ) -> "Finding":
        rule = if_broken if reason.verdict is Verdict.BROKEN else UNVERIFIED_LINK
        return cls(url, detail, url, in_order(uses), rule, reason, status)

    @property
    def verdict(self) -> Verdict:
        """That of a bad link. The URL of any other finding counts as ok."""
        return self.reason.verdict if self.reason else Verdict.OK

    @property
    def places(self) -> Sequence[Use]:
        return self.uses or (Use(self.url),)

    @property
    def page_count(self) -> int:
        return len({use.page for use in self.places})

    @property
    def message(self) -> str:
        """What is wrong at its URL, in words."""
        if self.reason:
            return explain(self.reason, self.status, self.detail)
        return printable(self.said_on(self.url)) or self.rule.title

    def said_on(self, page: str) -> str:
        """Return its subject and detail, without the subject if that is the page or ends the detail."""
        is_said = self.subject == page or self.detail.endswith(f" {self.subject}")
        return ": ".join(filter(None, ["" if is_said else self.subject, self.detail]))


def in_order(uses: Iterable[Use]) -> list[Use]:
    """Return them sorted, and each once. Of two that differ only in their region, the content's goes."""
    return [*{use[:-1]: use for use in sorted(uses)}.values()]
