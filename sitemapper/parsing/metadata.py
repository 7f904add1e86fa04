"""What a page or its headers say about the page itself."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from turbohtml import Element

# Directives after a crawler's name, as in "otherbot: noindex", are for that crawler alone.
_FOR_ONE_CRAWLER = re.compile(r"(?:^|,)\s*(?!max-|unavailable_after)[a-z][\w-]*\s*:.*")


_MODIFIED = {"article:modified_time", "og:updated_time", "datemodified", "dcterms.modified"}
_JSON_MODIFIED = re.compile(r'"dateModified"\s*:\s*"([^"]+)"')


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
    return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat() if _has_real_zone(moment) else None


def _has_real_zone(moment: datetime) -> bool:
    """XML Schema allows whole minutes, and up to 14 hours."""
    offset = moment.utcoffset() or timedelta()
    return abs(offset) <= timedelta(hours=14) and not offset % timedelta(minutes=1)


def stated_modification(metas: list[Element], scripts: Iterable[str]) -> str | None:
    """When the page says that it was last changed, in a meta tag or in JSON-LD."""
    named = (
        (meta.attr("property") or meta.attr("itemprop") or meta.attr("name") or "", meta) for meta in metas
    )
    stated = [meta.attr("content") or "" for name, meta in named if name.lower() in _MODIFIED]
    stated += [match[1] for script in scripts if (match := _JSON_MODIFIED.search(script))]
    return next(filter(None, map(_w3c_time, stated)), None)


def _w3c_time(text: str) -> str | None:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        return None
    # Generators write year 1 for "unknown", and a time without its zone is only a date.
    if moment.year < 1990 or not _has_real_zone(moment):
        return None
    return moment.isoformat(timespec="seconds") if moment.tzinfo else moment.date().isoformat()
