"""What changed between two crawls of a site."""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sitemapper.analysis.site import Site
from sitemapper.model.verdicts import Verdict


@dataclass(frozen=True, slots=True)
class Changes:
    """URLs are relative to each crawl's root, so that a build folder compares with the live site."""

    added: list[str]
    removed: list[str]
    # The old URL and the new.
    moved: list[tuple[str, str]]
    # The URL, its old parent in the map and its new one.
    reparented: list[tuple[str, str, str]]
    # The URL, its old title and its new one.
    retitled: list[tuple[str, str, str]]
    broken: list[str]
    mended: list[str]


def compare(old: Site, new: Site) -> Changes:
    before, after = ({site.relative(page.url): page.title for page in site.pages} for site in (old, new))
    moves = _moves(before, after, new)
    kept = {url: url for url in before.keys() & after.keys()} | moves
    old_parents, new_parents = _parents(old), _parents(new)
    was_broken, is_broken = _broken(old), _broken(new)
    # A link that can no longer be verified is not known to be mended.
    still_bad = set(map(new.relative, new.problems))
    return Changes(
        added=sorted(after.keys() - set(kept.values())),
        removed=sorted(before.keys() - kept.keys()),
        moved=sorted(moves.items()),
        reparented=sorted(
            (now, old_parents[then], new_parents[now])
            for then, now in kept.items()
            if then in old_parents
            and now in new_parents
            and kept.get(old_parents[then], old_parents[then]) != new_parents[now]
        ),
        retitled=sorted(
            (now, before[then], after[now]) for then, now in kept.items() if before[then] != after[now]
        ),
        broken=sorted(is_broken - was_broken),
        mended=sorted(was_broken - still_bad),
    )


def read_baseline(path: Path) -> dict[str, Verdict]:
    site = Site.open(path)
    with closing(site.database):
        return {site.relative(url): problem.verdict for url, problem in site.problems.items()}


def _broken(site: Site) -> set[str]:
    return {site.relative(url) for url, problem in site.problems.items() if problem.verdict is Verdict.BROKEN}


def _parents(site: Site) -> dict[str, str]:
    return {
        site.relative(child.url): site.relative(node.url)
        for node, _ in site.tree.walk()
        for child in node.children
    }


def _moves(before: dict[str, str], after: dict[str, str], new: Site) -> dict[str, str]:
    """A page has moved if its old URL now leads to a new page, or if one new page alone has its title."""
    gone, come = before.keys() - after.keys(), after.keys() - before.keys()
    leads_to = {
        new.relative(url): new.relative(new.map.address(entry)) for url, entry in new.map.entries.items()
    }
    moves = {url: leads_to[url] for url in gone if leads_to.get(url) in come}
    by_title: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for url in gone - moves.keys():
        by_title[before[url]][0].append(url)
    for url in come - set(moves.values()):
        by_title[after[url]][1].append(url)
    return moves | {
        was[0]: now[0] for title, (was, now) in by_title.items() if title and len(was) == len(now) == 1
    }
