"""Fragments that are used and never defined."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from sys import intern
from urllib.parse import quote, unquote

from sitemapper.analysis.crawl import Outcomes
from sitemapper.model.verdicts import Kind
from sitemapper.parsing.http.media import MARKDOWN
from sitemapper.store.schema import UrlRow

AnchorsOf = Callable[[str], list[str]]

# All of ASCII but the URL standard's fragment percent-encode set.
_FRAGMENT_SAFE = "!#$%&'()*+,/:;=?@[\\]^{|}"
# Code forges prefix the anchors of what their users write, and a script takes that off.
_FORGE_PREFIX = "user-content-"
_FOR_SCRIPTS = re.compile(r"[/!]|\w+=")


def serialise(fragment: str) -> str:
    """Return the part of a fragment that names an anchor, as it stands in a URL."""
    return quote(fragment.partition(":~:")[0], safe=_FRAGMENT_SAFE)


def is_found(fragment: str, anchors: set[str]) -> bool:
    """Whether a fragment leads somewhere in a page, by the HTML standard's "select the indicated part".

    Routes and settings for a page's scripts are not judged, and count as found.
    """
    name = serialise(fragment)
    if not name or _FOR_SCRIPTS.match(name) or name in anchors:
        return True
    return unquote(name) in anchors or unquote(name).lower() == "top"


def imposed_fragment(chain: list[UrlRow]) -> str | None:
    """Return the last fragment that a redirect gives, which a browser uses in place of the link's own."""
    return next((row.redirect_fragment for row in reversed(chain) if row.redirect_fragment is not None), None)


def missing_anchors(
    fragments: Iterable[Mapping[str, list[str]]], outcomes: Outcomes, anchors_of: AnchorsOf
) -> dict[str, set[str]]:
    """Return, by linked URL, the fragments that its page does not define, given those used on each page."""
    asked: dict[str, Collection[str]] = {}
    for by_url in fragments:
        for url, names in by_url.items():
            # Many pages are only ever asked for the same few, and a set for each would take far more memory.
            known = asked.get(url)
            if isinstance(known, set):
                known.update(names)
            elif known != names:
                asked[outcomes[url].url] = {*known, *names} if known else [*map(intern, names)]
    missing = {}
    for url, used in asked.items():
        chain = outcomes.chain(url)
        if chain[-1].is_html and (lacking := _lacking(used, chain, anchors_of)):
            missing[url] = lacking
    return missing


def _lacking(used: Iterable[str], chain: list[UrlRow], anchors_of: AnchorsOf) -> set[str]:
    # A page that refreshes to another may well define the anchor itself.
    anchors = set[str]().union(*(anchors_of(row.url) for row in chain if row.is_html))
    if chain[-1].kind is Kind.EXTERNAL:
        anchors |= {name.removeprefix(_FORGE_PREFIX) for name in anchors}
    if chain[-1].content_type == MARKDOWN:
        return _lacking_on_forge(used, anchors)
    if (imposed := imposed_fragment(chain)) is not None:
        return set() if is_found(imposed, anchors) else {name for name in used if serialise(name)}
    return {name for name in set(used) - anchors if not is_found(name, anchors)}


def _lacking_on_forge(used: Iterable[str], anchors: set[str]) -> set[str]:
    """Return the fragments that a code forge cannot find. It ignores letter case and its own prefix."""
    names = {"", "top", *map(_as_forge_reads, anchors)}
    return {name for name in used if _as_forge_reads(unquote(serialise(name))) not in names}


def _as_forge_reads(name: str) -> str:
    # Tools differ on whether an anchor keeps the joiner within an emoji.
    return name.lower().removeprefix(_FORGE_PREFIX).replace("\u200d", "")
