"""The findings that a site is known to have."""

import posixpath
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from w3lib.encoding import html_to_unicode

from sitemapper.analysis.coverage import Coverage
from sitemapper.analysis.crawl import Crawl
from sitemapper.model.errors import SitemapperError
from sitemapper.model.findings import HARM_NAMES, RULE_NAMES, Finding
from sitemapper.model.text import one_line
from sitemapper.model.urls import LIST_SCHEME, split_anchor
from sitemapper.model.verdicts import NOT_READ, Verdict

# A kept crawl excuses a target wherever it is used.
_ANY_PAGE = ""
_MARKS = "|".join([Verdict.UNVERIFIED, *RULE_NAMES, *HARM_NAMES])
_LINE = re.compile(rf"((?:/|[a-z]+:)\S*) (.+?)(?: \(({_MARKS})\))?")


class BaselineLine(NamedTuple):
    """Page and target are named from the site's root, so that a baseline holds wherever the site lies."""

    page: str
    target: str
    # Empty for a bad link.
    rule: str = ""

    @classmethod
    def of(cls, crawl: Crawl, finding: Finding, page: str) -> Self:
        target = finding.subject if "://" in finding.subject else finding.url
        rule = "" if finding.reason else finding.rule.name
        return cls(portable_name(crawl, page).replace(" ", "%20"), portable_name(crawl, target), rule)

    def __str__(self) -> str:
        return " ".join(filter(None, [self.page, self.target, self.rule and f"({self.rule})"]))


@dataclass(frozen=True, slots=True)
class Baseline:
    # Any finding but an unverified link counts as broken.
    verdicts: dict[BaselineLine, Verdict]

    @classmethod
    def of_crawl(cls, crawl: Crawl, findings: Iterable[Finding]) -> Self:
        return cls({BaselineLine.of(crawl, each, _ANY_PAGE): _verdict_of(each) for each in findings})

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            text = html_to_unicode(None, path.read_bytes())[1]
        except OSError as error:
            raise SitemapperError(f"cannot read the baseline {path}: {error.strerror}") from None
        verdicts = {}
        for number, line in enumerate(map(one_line, text.splitlines()), 1):
            if (found := _LINE.fullmatch(line)) and found[3] == Verdict.UNVERIFIED:
                verdicts[BaselineLine(found[1], found[2])] = Verdict.UNVERIFIED
            elif found:
                verdicts[BaselineLine(found[1], found[2], found[3] or "")] = Verdict.BROKEN
            elif line and not line.startswith("#"):
                raise SitemapperError(
                    f"{path} is no baseline: line {number} should be a page and a target, not {line[:80]!r}"
                )
        return cls(verdicts)

    def knows(self, crawl: Crawl, finding: Finding, page: str) -> bool:
        """Whether it was at least as bad on this page before."""
        line = BaselineLine.of(crawl, finding, page)
        earlier = self.verdicts.get(line) or self.verdicts.get(line._replace(page=_ANY_PAGE))
        return earlier in (Verdict.BROKEN, _verdict_of(finding))

    def stale(self, crawl: Crawl, findings: Iterable[Finding], rules: Collection[str]) -> list[str]:
        """Return the lines that are no longer needed, of those that this crawl and its *rules* tested."""
        used = {BaselineLine.of(crawl, each, use.page) for each in findings for use in each.places}
        used |= {line._replace(page=_ANY_PAGE) for line in used}
        facts, outcomes = crawl.facts, crawl.outcomes
        ends = {url: outcomes.destination(url) for url in outcomes}
        unknown = (
            url for url, end in ends.items() if end.verdict is Verdict.SKIPPED or end.reason in NOT_READ
        )
        untested = {portable_name(crawl, url) for url in unknown}
        # A crawl of a list follows the links of no page, but only those of the list itself.
        followed = [url for url in outcomes if url.startswith(LIST_SCHEME)] if facts.is_list else facts.chosen
        read = {portable_name(crawl, url) for url in followed or outcomes} - untested
        saw_all = facts.is_whole and not Coverage(crawl).omissions

        def is_tested(line: BaselineLine) -> bool:
            if line.rule:
                # Many rules compare a page with all the others.
                return line.rule in rules and saw_all and line.page not in untested
            address, has_anchor = split_anchor(line.target)
            is_read = line.page in read or (saw_all and line.page not in untested)
            return is_read and address not in untested and (crawl.options.check_anchors or not has_anchor)

        return sorted(map(str, filter(is_tested, self.verdicts.keys() - used)))


def baseline_lines(crawl: Crawl, findings: Iterable[Finding]) -> list[str]:
    lines: set[str] = set()
    for finding in findings:
        ending = " (unverified)\n" if finding.verdict is Verdict.UNVERIFIED else "\n"
        lines.update(f"{BaselineLine.of(crawl, finding, use.page)}{ending}" for use in finding.places)
    return sorted(lines)


def _verdict_of(finding: Finding) -> Verdict:
    return finding.verdict if finding.reason else Verdict.BROKEN


def portable_name(crawl: Crawl, url: str) -> str:
    """Return a name for the URL that stays the same wherever the site or the checkout lies."""
    root = crawl.facts.root
    if root.startswith("file:") and url.startswith("file:") and not url.startswith(root):
        return posixpath.relpath(url, root)
    return one_line(crawl.relative(url))
