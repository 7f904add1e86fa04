"""The value of a Refresh header or a meta refresh."""

import re
from typing import NamedTuple

# HTML standard, "shared declarative refresh steps".
_REFRESH = re.compile(
    r"\s*(?=[\d.])(?P<seconds>\d*+)[\d.]*+(?:\Z|(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?(?P<target>.*))",
    re.ASCII | re.DOTALL | re.IGNORECASE,
)


class Refresh(NamedTuple):
    # As written; empty for a reload.
    href: str
    # Within a second, nobody reads the page, and Chromium keeps it out of the history.
    is_immediate: bool


def parse_refresh(content: str) -> Refresh | None:
    """None if browsers ignore the value."""
    match = _REFRESH.match(content)
    if not match:
        return None
    target = match["target"] or ""
    href = target[1:].partition(target[0])[0] if target.startswith(("'", '"')) else target
    return Refresh(href, match["seconds"].lstrip("0") in ("", "1"))
