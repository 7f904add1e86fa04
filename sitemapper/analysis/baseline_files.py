"""A baseline in a file: text that can be reviewed, or a kept crawl."""

import re
from contextlib import closing
from pathlib import Path

from w3lib.encoding import html_to_unicode

from sitemapper.analysis.baseline import ANY_PAGE, Baseline, Entry
from sitemapper.analysis.site import Site
from sitemapper.model.errors import SitemapperError
from sitemapper.model.text import one_line
from sitemapper.model.verdicts import Verdict
from sitemapper.store.storage import is_database

_UNVERIFIED = " (unverified)"
_LINE = re.compile(rf"((?:/|[a-z]+:)\S*) (.+?)({re.escape(_UNVERIFIED)})?")


def baseline_lines(site: Site) -> list[str]:
    lines = {
        f"{Entry.of(site, use.page, url)}{_UNVERIFIED * (problem.verdict is Verdict.UNVERIFIED)}\n"
        for url, problem in site.problems.items()
        for use in problem.referrers
    }
    return sorted(lines)


def read_baseline(path: Path) -> Baseline:
    if is_database(path):
        return _of_crawl(path)
    try:
        return _of_text(html_to_unicode(None, path.read_bytes())[1], path)
    except OSError as error:
        raise SitemapperError(f"cannot read the baseline {path}: {error.strerror}") from None


def _of_crawl(path: Path) -> Baseline:
    site = Site.open(path)
    with closing(site.database):
        return Baseline({Entry.of(site, ANY_PAGE, url): each.verdict for url, each in site.problems.items()})


def _of_text(text: str, path: Path) -> Baseline:
    verdicts = {}
    for number, line in enumerate(map(one_line, text.splitlines()), 1):
        if found := _LINE.fullmatch(line):
            verdicts[Entry(found[1], found[2])] = Verdict.UNVERIFIED if found[3] else Verdict.BROKEN
        elif line and not line.startswith("#"):
            raise SitemapperError(
                f"{path} is no baseline: line {number} should be a page and a target, not {line[:80]!r}"
            )
    return Baseline(verdicts)
