"""The pages that their authors have put somewhere else in the map."""

from collections.abc import Iterator

from sitemapper.analysis.changes.pairs import PagePairs
from sitemapper.analysis.hierarchy.placement import Why
from sitemapper.analysis.site import Site
from sitemapper.analysis.tree import Node

# These can change while every link stays.
_STATED = (Why.UP, Why.BREADCRUMB, Why.NESTING, Why.CONFIG)


def reparented(pairs: PagePairs) -> Iterator[tuple[str, str, str]]:
    """Each with its old parent and its new one. A parent is inferred, so a change anywhere in a site may tip
    a close choice. It counts only if something about these very pages has changed."""
    before, after = _places(pairs.old), _places(pairs.new)
    was_linked, is_linked = _Links(pairs.old), _Links(pairs.new)
    earlier = {now: then for then, now in pairs.kept.items()}
    for then, now in pairs.kept.items():
        if then not in before or now not in after:
            continue
        (old_node, old_parent), (node, parent) = before[then], after[now]
        if pairs.moved(old_parent) == parent:
            continue
        is_stated = node.why in _STATED and not (node.is_doubtful or old_node.is_doubtful)
        was_tied, is_tied = was_linked.between(then, earlier.get(parent, "")), is_linked.between(now, parent)
        is_newly_tied = is_tied > was_tied and (parent in earlier or not node.is_doubtful)
        if is_stated or is_newly_tied or then != now:
            yield now, old_parent, parent


def _places(site: Site) -> dict[str, tuple[Node, str]]:
    return {
        site.relative(child.url): (child, site.relative(node.url))
        for node, _ in site.tree.walk()
        for child in node.children
    }


class _Links:
    def __init__(self, site: Site) -> None:
        self._links_of = site.map.graph.links_of
        self._numbers = {
            site.relative(site.map.address(url)): at for at, url in enumerate(site.map.graph.urls)
        }

    def between(self, one: str, other: str) -> int:
        """In how many directions the two are linked."""
        if one not in self._numbers or other not in self._numbers:
            return 0
        first, second = self._numbers[one], self._numbers[other]
        return (first in self._links_of(second)) + (second in self._links_of(first))
