"""The best tree as a whole, by the algorithm of Chu, Liu and Edmonds."""

from array import array
from collections.abc import Callable, Sequence

# A score, a child and its parent.
Edge = tuple[float, int, int]


def best_tree(best_parents: Sequence[int], edges_of: Callable[[int], list[Edge]], root: int = 0) -> list[int]:
    """By page, its parent. Each has an edge to the root; *edges_of* is asked only about pages in a ring."""
    count = len(best_parents)
    # Rings are contracted to groups, which are numbered after the pages.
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

    def contract(ring: list[int]) -> int:
        group = len(outer)
        outer.append(group)
        top.append(group)
        members[group], edges = ring, []
        for member in ring:
            outer[member] = top[member] = group
        for member in ring:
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
                ring = [path.popitem()[0]]
                while ring[-1] != at:
                    ring.append(path.popitem()[0])
                at = contract(ring)
            path[at] = None
            at = group_of(parents[at])
        for each in path:
            is_rooted[each] = True
    # The edge that enters a ring takes the place of one of the ring's own.
    for group in reversed(members):
        member = children[group]
        while outer[member] != group:
            member = outer[member]
        children[member], parents[member] = children[group], parents[group]
    return parents[:count].tolist()
