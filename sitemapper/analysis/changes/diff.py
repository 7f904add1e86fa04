"""What changed between two crawls of a site."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from sitemapper.analysis.changes.pairs import PagePairs, reparented
from sitemapper.analysis.findings import by_url
from sitemapper.analysis.indexing import explain_not_indexable, is_canonicalised, is_forbidden
from sitemapper.analysis.map.identity import Clutter
from sitemapper.analysis.similarity import MIN_TEXT_SIZE, own_text, resemblance, signature
from sitemapper.analysis.site import Site
from sitemapper.model.parameters import without_tokens
from sitemapper.model.urls import WEB, host_of, split_anchor
from sitemapper.model.verdicts import Kind, Reason, Verdict, explain
from sitemapper.store.schema import UrlRow

# A page is rewritten if less than this share of the runs of bytes in its two texts are in both.
_REWRITTEN = 0.4
_TIME = re.compile(r"\d{8,}[^&]*|[^&=]*\d(?::|%3A)\d\d[^&]*")


@dataclass(frozen=True, slots=True)
class Changes:
    """What changed, with URLs relative to each crawl's root. In a triple, the last two are old and new."""

    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    # They still answer, though nothing on the site mentions them.
    unlinked: list[str] = field(default_factory=list)
    # The old URL and the new.
    moved: list[tuple[str, str]] = field(default_factory=list)
    reparented: list[tuple[str, str, str]] = field(default_factory=list)
    retitled: list[tuple[str, str, str]] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    mended: list[str] = field(default_factory=list)
    # Those that were removed or moved, and whose old address leads nowhere that is known.
    lost: list[str] = field(default_factory=list)
    # The URL, and why.
    unindexable: list[tuple[str, str]] = field(default_factory=list)
    canonicals: list[tuple[str, str, str]] = field(default_factory=list)
    statuses: list[tuple[str, str, str]] = field(default_factory=list)
    redirects: list[tuple[str, str, str]] = field(default_factory=list)
    rewritten: list[str] = field(default_factory=list)
    # A host that nothing linked to before, and a page that does now.
    hosts: list[tuple[str, str]] = field(default_factory=list)
    findings: list[dict[str, str]] = field(default_factory=list)


def compare(pairs: PagePairs) -> Changes:
    before, after, kept = pairs.before, pairs.after, pairs.kept
    # A page that is canonicalised to another URL, that fails, or that was not read this time, is still there.
    removed = {url for url in before.keys() - kept.keys() if pairs.is_gone(url) or pairs.redirects_of(url)}
    revisited = {
        pairs.new.relative(url)
        for url, each in pairs.new.facts.conclusions.revisits.items()
        if not each.reason
    }
    broken, fixed = _broken_and_fixed(pairs)
    return Changes(
        added=sorted(after.keys() - set(kept.values())),
        removed=sorted(removed),
        unlinked=sorted(revisited & before.keys()),
        moved=sorted([*pairs.moves.items(), *_moved_root(pairs)]),
        reparented=sorted(reparented(pairs)),
        retitled=sorted(
            (now, before[then].title, after[now].title)
            for then, now in kept.items()
            if before[then].title != after[now].title
        ),
        broken=broken,
        mended=fixed,
        lost=sorted(filter(pairs.is_gone, (removed | pairs.moves.keys()) & pairs.wanted)),
        unindexable=sorted(_unindexable(pairs)),
        canonicals=sorted(_canonicals(pairs)),
        statuses=sorted(
            (url, *said) for url, rows in _same_urls(pairs) if len(set(said := _statuses(*rows))) > 1
        ),
        redirects=sorted(_redirects(pairs)),
        rewritten=sorted(_rewritten(pairs)),
        hosts=sorted(_new_hosts(pairs.old, pairs.new)),
        findings=[*_new_findings(pairs)],
    )


def _moved_root(pairs: PagePairs) -> list[tuple[str, str]]:
    old, new = pairs.old.facts, pairs.new.facts
    return [(old.root, new.root)] if old.start == new.start and old.root != new.root else []


def _broken_and_fixed(pairs: PagePairs) -> tuple[list[str], list[str]]:
    """Return the newly broken URLs and the fixed ones. One that was not seen to work is not fixed."""
    old, new = pairs.old, pairs.new
    was, now = _broken(old), _broken(new)
    was = {
        url: {(pairs.moved(page), name) for page, name in uses if page in pairs.moves or "?" in name}
        for url, uses in was.items()
        if url in now or pairs.was_looked_for(url)
    }
    still_bad, known = set(map(new.relative, new.problems)), {*was, *map(pairs.moved, was)}
    gone = {url: uses for url, uses in was.items() if still_bad.isdisjoint((url, pairs.moved(url)))}
    come = {url: uses for url, uses in now.items() if url not in known}
    # A link is the same fault when its page has moved, or when a time or a token in its query has changed.
    same = set().union(*gone.values()) & set().union(*come.values())
    broken, fixed = (
        sorted(url for url, uses in side.items() if same.isdisjoint(uses)) for side in (come, gone)
    )
    unchecked = {new.relative(url) for url, row in new.outcomes.items() if row.verdict is Verdict.SKIPPED}
    return broken, [url for url in fixed if split_anchor(url)[0] not in unchecked]


def _broken(site: Site) -> dict[str, set[tuple[str, str]]]:
    """Return, by broken URL, the pages that use it, each with the URL's name."""
    return {
        site.relative(url): {(site.relative_address(use.page), _name_of(site, url)) for use in problem.uses}
        for url, problem in site.problems.items()
        if problem.verdict is Verdict.BROKEN
    }


def _name_of(site: Site, url: str) -> str:
    """Return its last segment. A page's query is kept without times and tokens; a file's is a version."""
    path, mark, query = without_tokens(url).partition("?")
    is_page = url not in site.outcomes or site.outcomes[url].kind is not Kind.ASSET
    return posixpath.basename(path.rstrip("/")) + mark + (_TIME.sub("", query) if is_page else "")


def _unindexable(pairs: PagePairs) -> Iterator[tuple[str, str]]:
    for url, page in pairs.before.items():
        row = pairs.now_at(url)
        if (
            not row
            or row.redirect_to
            or row.verdict is Verdict.BROKEN
            or explain_not_indexable(pairs.old, page.url)
        ):
            continue
        if row.reason is Reason.ACCESS_DENIED:
            yield url, f"it answers {row.status}"
        elif row.url not in pairs.new.outcomes and is_forbidden(pairs.new, row):
            yield url, f"it is {explain(Reason.ROBOTS)}"
        elif why := explain_not_indexable(pairs.new, row.url):
            yield pairs.moved(url), why


def _canonicals(pairs: PagePairs) -> Iterator[tuple[str, str, str]]:
    pages = {pairs.old.relative(page.url): page for page in pairs.old.audit.facts.visited}
    for url, page in pages.items():
        if (row := pairs.now_at(url)) and row.verdict is Verdict.OK and row.url in pairs.new.outcomes:
            was, now = _canonical_of(pairs.old, page), _canonical_of(pairs.new, row)
            if pairs.moved(was or url) != (now or pairs.moved(url)):
                yield pairs.moved(url), was, now


def _canonical_of(site: Site, page: UrlRow) -> str:
    return site.relative(page.canonical) if page.canonical and is_canonicalised(site, page) else ""


def _same_urls(pairs: PagePairs) -> Iterator[tuple[str, tuple[UrlRow, UrlRow]]]:
    """Yield each URL that both crawls requested, with its old row and its new one."""
    for then in pairs.old.outcomes.values():
        now = pairs.outcomes_after.get(url := pairs.old.relative(then.url))
        if now and all(
            row.verdict is not Verdict.SKIPPED and row.reason is not Reason.ALIAS for row in (then, now)
        ):
            yield url, (then, now)


def _statuses(then: UrlRow, now: UrlRow) -> tuple[str, str]:
    was, is_now = (f"{row.status or ''} {row.reason or 'ok'}".strip() for row in (then, now))
    return was, is_now


def _redirects(pairs: PagePairs) -> Iterator[tuple[str, str, str]]:
    """Yield each URL whose redirect has changed, with its old target and its new one.

    Redirects of other sites are left out, as are temporary ones that differ only in their query, such as by a
    token. Both change all the time.
    """
    for url, (then, now) in _same_urls(pairs):
        was, is_now = pairs.old.relative(then.redirect_to or ""), pairs.new.relative(now.redirect_to or "")
        is_passing = now.reason is Reason.TEMPORARY and was.partition("?")[0] == is_now.partition("?")[0]
        if was != is_now and now.kind is not Kind.EXTERNAL and not is_passing:
            yield url, was, is_now


def _rewritten(pairs: PagePairs) -> Iterator[str]:
    old, new = pairs.old, pairs.new
    if not (old.facts.has_content and new.facts.has_content):
        return
    frame = old.audit.facts.frame_lines | new.audit.facts.frame_lines
    for then, now in pairs.kept.items():
        # One new entry shifts the others through all of a listing's pagination.
        if new.map.clutter.get(pairs.after[now].url) is Clutter.PAGINATION:
            continue
        texts = own_text(old, pairs.before[then].url, frame), own_text(new, pairs.after[now].url, frame)
        is_comparable = texts[0] != texts[1] and max(len(text.encode()) for text in texts) >= MIN_TEXT_SIZE
        if is_comparable and resemblance(*map(signature, texts)) < _REWRITTEN:
            yield now


def _new_hosts(old: Site, new: Site) -> Iterator[tuple[str, str]]:
    known = {host_of(url) for url in (*old.outcomes, new.facts.root)}
    urls = {url for url in new.outcomes if url.startswith(WEB) and host_of(url) not in known}
    pages: dict[str, str] = {}
    for page, link in sorted(new.links_to(urls), key=lambda pair: pair[0]):
        pages.setdefault(host_of(link.url), new.relative(page))
    return iter(pages.items())


def _new_findings(pairs: PagePairs) -> Iterator[dict[str, str]]:
    old, new = pairs.old, pairs.new
    if not (old.facts.has_content and new.facts.has_content):
        return
    known = {(each.rule, pairs.moved(old.relative_address(each.url))) for each in old.audit.findings()}
    for each in by_url(new.audit.findings()):
        if (each.rule, page := new.relative_address(each.url)) not in known:
            yield {"rule": each.rule.name, "severity": each.rule.severity, "url": page, "detail": each.detail}
