"""The best tree as a whole, by the algorithm of Chu, Liu and Edmonds."""

from array import array
from collections.abc import Callable, Sequence

# A score, a child and its parent.
Edge = tuple[float, int, int]


def best_tree(best_parents: Sequence[int], edges_of: Callable[[int], list[Edge]], root: int = 0) -> list[int]:
    """Return each page's parent in the tree with the highest total score.

    Every page must have an edge to the root. *edges_of* is called only for pages in a cycle.
    """
    count = len(best_parents)
    # Cycles are contracted to groups, which are numbered after the pages.
    outer, top = array("i", range(count)), array("i", range(count))
    # By page or group, the two ends of the edge that enters it.
    children, parents = array("i", range(count)), array("i", best_parents)
    members: dict[int, list[int]] = {}
    incoming: dict[int, list[Edge]] = {}
    is_rooted = bytearray(2 * count)
    is_rooted[root] = True

    def group_of(page: int) -> int:
        while top[page] != page:
            top[page] = top[top[page]]
            page = top[page]
        return page

    def contract(cycle: list[int]) -> int:
        group = len(outer)
        outer.append(group)
        top.append(group)
        members[group], edges = cycle, []
        for member in cycle:
            outer[member] = top[member] = group
        for member in cycle:
            own = incoming.pop(member) if member >= count else edges_of(member)
            best = max(own)[0]
            edges += [
                (score - best, child, parent) for score, child, parent in own if group_of(parent) != group
            ]
        incoming[group] = edges
        _, child, parent = max(edges)
        children.append(child)
        parents.append(parent)
        return group

    for page in range(count):
        path: dict[int, None] = {}
        at = group_of(page)
        while not is_rooted[at]:
            if at in path:
                cycle = [path.popitem()[0]]
                while cycle[-1] != at:
                    cycle.append(path.popitem()[0])
                at = contract(cycle)
            path[at] = None
            at = group_of(parents[at])
        for each in path:
            is_rooted[each] = True
    # The edge that enters a cycle takes the place of one of the cycle's own.
    for group in reversed(members):
        member = children[group]
        while outer[member] != group:
            member = outer[member]
        children[member], parents[member] = children[group], parents[group]
    return parents[:count].tolist()
