"""Views that live in the path: a page's blame, its source, its old versions and its history.

Each common rewrite of paths is judged as a whole, and then each of its pages by what it holds. Copies are
known by their text. Histories are known by the copies that they list, and old versions by the histories.
"""

from collections import Counter
from collections.abc import Iterator

from sitemapper.analysis.crawl import Crawl
from sitemapper.analysis.map.graph import NO_ENTRY, ROOT, Graph
from sitemapper.analysis.map.rewrites import Rewrites, Shadow
from sitemapper.analysis.map.shadows import ShadowSet

# By entry, the one that it shadows.
Owners = dict[int, int]

# A page with this many others below its path heads a section.
_SECTION = 10


def find_views(crawl: Crawl, graph: Graph) -> dict[str, str]:
    """Return each view's URL with that of its page."""
    rewrites = Rewrites(graph)
    sets = [ShadowSet(crawl, graph, *each) for each in rewrites.common().items()]
    copies, differing = _copies(rewrites, [each for each in sets if each.gives_copies])
    versions = {view: page for view, page in copies.items() if rewrites.adds_number(Shadow(view, page))}
    owners = dict(copies)
    # These are pages if other pages link to them, as they do to the tabs of a project.
    doubted = {view for view in copies.keys() - versions if rewrites.extends(Shadow(view, copies[view]))}
    others = [each for each in sets if not each.gives_copies]
    for (history, owner), is_named in _histories(rewrites, others, copies, versions):
        listed = {each: differing[each] for each in graph.links_of(history) if each in differing}
        found = {view: page for view, page in (listed | {history: owner}).items() if view not in copies}
        owners |= found
        doubted |= found.keys() - ({history} if is_named else set())
    for page in _linked_from_other_pages(graph, doubted, _to_pages(owners)):
        del owners[page]
    views = _to_pages(owners)
    views |= _files_of_views(crawl, graph, views)
    return {graph.urls[view]: graph.urls[page] for view, page in views.items()}


def _copies(rewrites: Rewrites, sets: list[ShadowSet]) -> tuple[Owners, Owners]:
    """Return the copies with their pages, and the shadows among them that differ and may be old versions."""
    copies: Owners = {}
    differing: Owners = {}
    for each in sets:
        for shadow in rewrites.completed(each.rewrite, each.shadows):
            if each.is_copy(shadow):
                copies.setdefault(*shadow)
            elif each.may_be_old_version(shadow):
                differing.setdefault(*shadow)
    return _to_pages(copies), differing


def _histories(
    rewrites: Rewrites, sets: list[ShadowSet], copies: Owners, versions: Owners
) -> Iterator[tuple[Shadow, bool]]:
    """Yield each history, and whether its path calls it a history."""
    below = rewrites.count_below(copies) if copies else Counter()
    for each in sets:
        is_history = each.history_test(copies, versions)
        for shadow in (
            filter(is_history, rewrites.completed(each.rewrite, each.shadows)) if is_history else ()
        ):
            page = copies.get(shadow.owner, shadow.owner)
            # The tabs of a whole section, such as a project's commits, are pages.
            if each.is_named or below[page] < _SECTION or rewrites.adds_number(Shadow(shadow.entry, page)):
                yield shadow, each.is_named


def _files_of_views(crawl: Crawl, graph: Graph, views: Owners) -> Owners:
    """Return the files that only views link to, such as an old version's download, each with their page."""
    linked = {each: page for view, page in sorted(views.items()) for each in graph.links_of(view)}
    unwanted = {NO_ENTRY, ROOT, *views, *graph.leaves}
    files = {each for each in linked.keys() - unwanted if not crawl.outcomes[graph.urls[each]].is_html}
    return {each: linked[each] for each in files - _linked_from_other_pages(graph, files, views)}


def _linked_from_other_pages(graph: Graph, doubted: set[int], views: Owners) -> set[int]:
    pages = (page for page in range(len(graph.urls) if doubted else 0) if page not in views)
    return {
        each
        for page in pages
        for each in doubted.intersection(graph.links_of(page))
        if views.get(each) != page
    }


def _to_pages(owners: Owners) -> Owners:
    """Follow each view's owners to one that is no view. Views that only own each other are dropped."""
    pages = {}
    for view in owners:
        passed, page = set(), view
        while page in owners and page not in passed:
            passed.add(page)
            page = owners[page]
        if page not in owners:
            pages[view] = page
    return pages
