"""The value of a Refresh header or a meta refresh."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import turbohtml
from turbohtml import Document, Element

from sitemapper.parsing.document import line_of
from sitemapper.parsing.metadata import meta_contents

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


def refreshes(
    header: str | None, document: Document, metas: list[Element], source: str
) -> Iterator[tuple[Refresh, str, int]]:
    """Those that some browser obeys, each with its element and line. Any for all browsers comes last."""
    if refresh := parse_refresh(header or ""):
        yield refresh, "header", 0
        return
    written = meta_contents(metas, "http-equiv", "refresh")
    if written and document.find("noscript"):
        # Without scripts, a <noscript> in the head ends at its first picture, so our tree cannot tell.
        metas = [*turbohtml.parse(source, scripting=True).iter_elements("meta")]
    for_all = {content for content, _ in meta_contents(metas, "http-equiv", "refresh")} if written else set()
    for content, meta in written:
        if refresh := parse_refresh(content):
            yield Refresh(refresh.href, refresh.is_immediate and content in for_all), "meta", line_of(meta)
            if content in for_all:
                return
