"""What every hierarchy produces."""

from enum import StrEnum
from typing import NamedTuple


class Why(StrEnum):
    """Why a page has its parent."""

    ROOT = "root"
    CONFIG = "config"
    UP = "up"
    BREADCRUMB = "breadcrumb"
    NESTING = "nesting"
    BACKLINK = "backlink"
    LISTING = "listing"
    FOLDER = "folder"
    LINK = "link"
    NONE = "none"


class Placement(NamedTuple):
    """By entry number, the parent and why; and all entries, siblings in their order."""

    parents: list[int]
    whys: list[Why]
    order: list[int]
    # From 0 to 1. Only an inferred parent has less than 1.
    confidences: list[float]
