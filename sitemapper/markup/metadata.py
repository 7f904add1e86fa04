"""What a page or its headers say about the page itself."""

import re
from datetime import UTC
from email.utils import parsedate_to_datetime

from turbohtml import Element

# Directives after a crawler's name, as in "otherbot: noindex", are for that crawler alone.
_FOR_ONE_CRAWLER = re.compile(r"(?:^|,)\s*(?!max-|unavailable_after)[a-z][\w-]*\s*:.*")


def forbids_indexing(directives: str) -> bool:
    """Whether a robots meta tag, or X-Robots-Tag headers a line each, say noindex or none."""
    general = (_FOR_ONE_CRAWLER.sub("", line) for line in directives.lower().splitlines())
    words = (word for line in general for rule in line.split(",") if ":" not in rule for word in rule.split())
    return any(word in ("noindex", "none") for word in words)


def meta_contents(metas: list[Element], attribute: str, value: str) -> list[tuple[str, Element]]:
    named = (meta for meta in metas if (meta.attr(attribute) or "").strip().lower() == value)
    return [(meta.attr("content") or "", meta) for meta in named]


def iso_time(http_date: str) -> str | None:
    try:
        moment = parsedate_to_datetime(http_date)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat()
