"""The value of a Refresh header or a meta refresh."""

import re

# HTML standard, "shared declarative refresh steps".
_REFRESH = re.compile(
    r"\s*[\d.]+(?:\Z|(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?(?P<target>.*))",
    re.ASCII | re.DOTALL | re.IGNORECASE,
)


def refresh_target(content: str) -> str | None:
    """The URL as written; empty for a reload, and None if browsers ignore the value."""
    match = _REFRESH.match(content)
    if not match:
        return None
    target = match["target"] or ""
    return target[1:].partition(target[0])[0] if target.startswith(("'", '"')) else target
