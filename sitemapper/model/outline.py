"""What one page shows of the site's structure."""

from dataclasses import dataclass, field
from enum import IntFlag, auto

from sitemapper.model.regions import LANDMARKS, Region

# Special owners of a run: it is nested under no page, or under the page that holds it.
TOP = -1
SELF = -2


class Mark(IntFlag):
    """What holds for a run's links. The values are stored, so add new ones at the end."""

    LIST = auto()
    TABLE = auto()
    PARAGRAPH = auto()
    HEADING = auto()
    NAVIGATION = auto()
    ASIDE = auto()
    FOOTER = auto()
    HEADER = auto()
    MAIN = auto()
    # Each is the first link of its list item.
    FIRST_IN_ITEM = auto()
    FRAGMENT = auto()
    # Words lead up to the first link, as in a sentence.
    AFTER_WORDS = auto()
    # Its owner heads a list item, or is marked up just as its own links are.
    LIST_NESTING = auto()
    LIKE_OWNER = auto()
    # The link types of the HTML standard and of microformats.
    CATEGORY = auto()
    TAG = auto()
    AUTHOR = auto()
    # It stands in something that the page calls a breadcrumb.
    TRAIL = auto()


_REGION_MARKS = {
    Region.FOOTER: Mark.FOOTER,
    Region.NAVIGATION: Mark.NAVIGATION,
    Region.HEADER: Mark.HEADER,
    Region.SIDEBAR: Mark.ASIDE,
}
# By tag or by role.
LANDMARK_MARKS = {
    **{name: mark for region, mark in _REGION_MARKS.items() for name in LANDMARKS[region]},
    **dict.fromkeys(["main", "article"], Mark.MAIN),
}


@dataclass(slots=True)
class Outline:
    """A page's links in *runs*: those that share a list or paragraph, a place in the template and an owner.

    Pages are named by their indexes in Targets.pages. Runs are columns, as a large site has millions.
    """

    up: int | None = None
    next: int | None = None
    previous: int | None = None
    # The URLs of its breadcrumbs. A last crumb that only names the page has the page's own URL.
    trail: list[str] = field(default_factory=list)
    # The trail is in its structured data, and nowhere that a visitor would see it.
    is_trail_hidden: bool = False
    # Its last crumb is a link with a text that the page's title lacks.
    is_trail_renamed: bool = False
    # Digests of the tags and classes with which its content begins.
    parts: list[int] = field(default_factory=list)
    # By run. A place is a digest of the elements around a link, the same on every page of a template.
    places: list[int] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    # By link, run after run. Positions count links from the page's main heading, and are negative above it.
    targets: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)

    def add_run(self, place: int, marks: int, owner: int, targets: list[int], positions: list[int]) -> None:
        self.places.append(place)
        self.marks.append(marks)
        self.owners.append(owner)
        self.lengths.append(len(targets))
        self.targets += targets
        self.positions += positions
