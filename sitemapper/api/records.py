"""What a Site is made of. None of these can be changed."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sitemapper.model.findings import Source
from sitemapper.model.verdicts import Reason, Verdict


@dataclass(frozen=True, slots=True)
class Node:
    """An entry of the map. `why` names what put it under its parent; `confidence` is from 0 to 1."""

    url: str
    title: str
    verdict: Verdict
    why: str
    confidence: float
    orphan: bool
    children: tuple["Node", ...] = field(repr=False)
    type: str | None = field(default=None, compare=False)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in reading order."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True, slots=True)
class Page:
    """A working page. From `size` to `type`, it has the columns of the view `urls` with those names."""

    url: str
    title: str
    status: int | None
    content_type: str
    canonical: str | None
    noindex: bool
    modified: str | None
    size: int | None = field(default=None, compare=False)
    seconds: float | None = field(default=None, compare=False)
    description: str | None = field(default=None, compare=False)
    h1: str | None = field(default=None, compare=False)
    words: int | None = field(default=None, compare=False)
    language: str | None = field(default=None, compare=False)
    indexable: bool | None = field(default=None, compare=False)
    why_not_indexable: str | None = field(default=None, compare=False)
    depth: int | None = field(default=None, compare=False)
    via: str | None = field(default=None, compare=False)
    inlinks: int | None = field(default=None, compare=False)
    outlinks: int | None = field(default=None, compare=False)
    in_map: bool | None = field(default=None, compare=False)
    parent: str | None = field(default=None, compare=False)
    section: str | None = field(default=None, compare=False)
    type: str | None = field(default=None, compare=False)
    # By name, the values that `extract` found.
    fields: dict[str, list[str]] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Link:
    """One use of `url` on `page`. The verdict is that of the URL, once its redirects are followed."""

    page: str
    url: str
    fragment: str
    text: str
    element: str
    line: int
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Finding:
    """What one of the audit's rules found at a URL. The severity is error, warning or note."""

    rule: str
    severity: str
    url: str
    detail: str


@dataclass(frozen=True, slots=True)
class Referrer:
    """`column` is 0 unless the page is minified. `source` has the `file` and `line` where it was written."""

    page: str
    line: int
    text: str
    column: int = field(default=0, compare=False)
    source: Source | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Problem:
    """A broken or unverified target, with every place that uses it."""

    url: str
    verdict: Verdict
    reason: Reason
    status: int | None
    detail: str
    suggestion: str | None
    referrers: tuple[Referrer, ...]
