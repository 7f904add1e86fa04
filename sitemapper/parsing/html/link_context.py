"""Where each link stands in its page's template, and under which other link it is nested."""

import re
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

from turbohtml import Element, Node

from sitemapper.model.outline import LANDMARK_MARKS, SELF, TOP, Mark

_MARKS = {
    **dict.fromkeys(["li", "dt"], Mark.LIST),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], Mark.HEADING),
    **LANDMARK_MARKS,
    "table": Mark.TABLE,
    "p": Mark.PARAGRAPH,
}
_CONTAINERS = frozenset({"ul", "ol", "dl", "table", "p", "nav", "section", "aside", "header", "footer"})
# The classes of these tell one page or one item from the next.
_NAMED_BY_TAG = frozenset({"html", "body", "li", "tr", "article", "details"})
_STATE = re.compile(r"active|current|selected|open|expanded|collaps|odd|even|first|last", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")


_LIST_NESTING, _LIKE_OWNER = map(int, (Mark.LIST_NESTING, Mark.LIKE_OWNER))

# A link, as the possible owner of those that follow it: its number, its target, its depth, whether it heads a
# list item, and digests of its element and of the one around that. A plain tuple, as there are millions.
Label = tuple[int, int, int, bool, int, int]


@lru_cache(20_000)
def _step(
    outer_place: int, tag: str, classes: str | None, role: str | None
) -> tuple[int, int, int, bool, bool]:
    """Return what an element adds to the context of the links in it.

    That is the place inside it, a digest of it alone, its marks, and whether it is a container or an item.
    """
    names = () if tag in _NAMED_BY_TAG or not classes else classes.split()
    name = _DIGITS.sub("", next((each for each in names if not _STATE.search(each)), ""))
    kind = f"{tag}.{name}".encode(errors="replace")
    marks = _MARKS.get(tag, 0) | _MARKS.get(role or "", 0)
    if classes and tag not in ("html", "body", "main", "article") and "crumb" in classes.lower():
        marks |= Mark.TRAIL
    return crc32(kind, outer_place), crc32(kind), int(marks), tag in _CONTAINERS, tag in ("li", "dt", "dd")


def place_in(outer_place: int, element: Element) -> int:
    """Return the place of what an element holds, given the place that the element stands in."""
    return _step(outer_place, element.tag, element.attr("class"), None)[0]


@dataclass(slots=True)
class Branch:
    """An element that has a link in it. Links are numbered as they come."""

    element: Element | None = None
    place: int = 0
    kind: int = 0
    marks: int = 0
    depth: int = 0
    # The nearest list or paragraph around it, and the number of the first link in its list item.
    container: Element | None = None
    item_start: int = -1
    # The page that it is nested under, and the marks of that nesting.
    owner: tuple[int, int] = (TOP, 0)
    first_link: Label | None = None
    # The branch before it is of its kind, as in a row of cards.
    has_peer: bool = False
    last_child: "Branch | None" = None


class LinkContextReader:
    """Takes a page's links in order, and visits each element around them once."""

    def __init__(self) -> None:
        self._top = Branch()
        self._branches: dict[Node | None, Branch] = {}
        self.number, self._target = -1, TOP
        # The number of the first of the latest links that all have one target.
        self._same_since = 0

    def add(self, link: Element, target: int, has_fragment: bool) -> Branch:
        number = self.number = self.number + 1
        path, element = [link], link.parent
        while (outer := self._branches.get(element)) is None:
            if type(element) is not Element:
                outer = self._top
                break
            path.append(element)
            element = element.parent
        before, around, branch, new = outer.last_child, outer, outer, []
        for element in reversed(path):
            tag, around = element.tag, branch
            role = element.attr("role") if tag == "div" else None
            place, kind, marks, is_container, is_item = _step(around.place, tag, element.attr("class"), role)
            branch = around.last_child = self._branches[element] = Branch(
                element,
                place,
                kind,
                around.marks | marks,
                around.depth + 1,
                element if is_container else around.container,
                number if is_item else around.item_start,
                outer.owner,
            )
            new.append(branch)
        label = number, target, branch.depth, branch.item_start == number, branch.kind, around.kind
        owner = before and self._owner_after(before, new[0], label, has_fragment)
        new[0].has_peer = before is not None and before.kind == new[0].kind
        for each in new:
            each.first_link = label
        # The owner changes only if one was found, or if the link opens a list of its own.
        if owner or new[0].container is not branch.container:
            for each in new:
                each.owner = owner or each.owner
                if each.container is not branch.container and each.item_start == number and _is_current(each):
                    # A menu's entry for the page itself is often no link.
                    owner = SELF, _LIST_NESTING
        if target != self._target:
            self._same_since, self._target = number, target
        return branch

    def _owner_after(
        self, before: Branch, branch: Branch, link: Label, has_fragment: bool
    ) -> tuple[int, int] | None:
        """Return the owner of *branch* and the marks of that nesting, if the branch before it gives it one.

        A lone link owns what follows it further in: <a> and <ul>, <dt> and <dd>, heading and cards.
        """
        if before.kind == branch.kind:
            return before.owner if before.owner != branch.owner and _follows(branch, before) else None
        assert before.first_link
        number, owner, owner_depth, owner_heads_item, *owner_kinds = before.first_link
        _, target, depth, heads_item, *kinds = link
        # A label that only repeats its first entry has no page of its own.
        if depth <= owner_depth or self._same_since > number or (owner == target and not has_fragment):
            return None
        is_list = owner_heads_item and heads_item
        if not is_list and (before.has_peer or not (_follows(branch, before) and _opens_with_link(branch))):
            return None
        return owner, (_LIST_NESTING if is_list else 0) | (_LIKE_OWNER if owner_kinds == kinds else 0)


def _is_current(branch: Branch) -> bool:
    item = branch.element
    return bool(item and (item.attr("aria-current") == "page" or "current" in (item.attr("class") or "")))


def _opens_with_link(branch: Branch) -> bool:
    """Whether the branch begins with its link, and not with a label of its own that is no page."""
    link = branch
    while link.last_child:
        link = link.last_child
    assert branch.element
    assert link.element
    opening = next(branch.element.stripped_strings, "")
    return opening == next(link.element.stripped_strings, "") or not any(map(str.isalpha, opening))


def _follows(branch: Branch, before: Branch) -> bool:
    """Whether *branch* is a later sibling of *before*, with no heading, list or paragraph between them."""
    assert branch.element
    for sibling in branch.element.previous_siblings:
        if isinstance(sibling, Element):
            if sibling == before.element:
                return True
            if sibling.tag in _CONTAINERS or _MARKS.get(sibling.tag) is Mark.HEADING:
                return False
    return False
