"""What a response's headers say. Names are in lower case; repeated values stand a line each."""

import re
from collections.abc import Mapping
from datetime import MAXYEAR
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from time import time

from sitemapper.parsing.http.codings import GZIP_MAGIC, codings_of, decode, is_known
from sitemapper.parsing.http.media import HTML_TYPES, SNIFF_LENGTH, media_type

# How protection services mark the page that they show in place of the site's.
_BOT_CHECK_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated", "sg-captcha")
_WHOLE_RANGE = re.compile(r"bytes 0-(\d{1,18})/(\d{1,18})")
# MIME Sniffing standard, "binary data byte".
_BINARY = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
# RFC 8288: a target, and its parameters up to the comma that is not quoted.
_LINK = re.compile(r'<([^<>]*)>((?:"[^"]*"|[^,"<\n])*)')
_LANGUAGE = re.compile(r';\s*hreflang\s*=\s*"?([\w-]*)', re.IGNORECASE)
_RELATIONS = re.compile(r""";\s*rel\s*=\s*(?:"([^"]*)"|'?([^\s;']*))""", re.IGNORECASE)
_EXPIRY = re.compile(r";\s*(?:max-age\s*=\s*(-?\d{1,18})|expires\s*=([^;]*))", re.IGNORECASE)


def cleared_cookies(headers: Mapping[str, str]) -> set[str]:
    """Return the names of the cookies that the response empties or expires."""
    cleared = set()
    for line in headers.get("set-cookie", "").splitlines():
        name, _, value = line.partition(";")[0].partition("=")
        expiry = _EXPIRY.search(line)
        date = parsedate_tz(expiry[2].replace("-", " ")) if expiry and expiry[2] else None
        is_past = bool(date and date[0] <= MAXYEAR and mktime_tz(date) < time())
        if not value.strip(' "') or is_past or (expiry and expiry[1] and int(expiry[1]) <= 0):
            cleared.add(name.strip())
    return cleared


def is_bot_check(headers: Mapping[str, str]) -> bool:
    return any(map(headers.__contains__, _BOT_CHECK_HEADERS))


def fault_of_body(status: int, headers: Mapping[str, str], body: bytes) -> str | None:
    """Return why a body that should be text cannot be read in full, or None if it can."""
    if status == HTTPStatus.PARTIAL_CONTENT:
        found = _WHOLE_RANGE.fullmatch(headers.get("content-range", ""))
        if not found or int(found[1]) + 1 != int(found[2]):
            return "only a part was sent"
    is_text = body.startswith(_UTF_16_MARKS) or not _BINARY.search(body, 0, SNIFF_LENGTH)
    if not is_text and not is_known(codings_of(headers.get("content-encoding", ""))):
        return "in an unknown Content-Encoding"
    if (
        body.startswith(GZIP_MAGIC)
        and media_type("", decode(body, ["gzip"], SNIFF_LENGTH).content) in HTML_TYPES
    ):
        return "compressed, and its headers do not say so"
    return None


def header_links(headers: Mapping[str, str], relation: str) -> list[str]:
    """Return the targets of the Link header's entries with this relation."""
    return [
        target
        for target, parameters in _LINK.findall(headers.get("link", ""))
        if (found := _RELATIONS.search(parameters))
        and relation in (found[1] or found[2] or "").lower().split()
    ]


def header_alternates(headers: Mapping[str, str]) -> list[tuple[str, str]]:
    """Return the language and target of each of the Link header's entries that has a language."""
    links = _LINK.findall(headers.get("link", ""))
    return [(found[1], target) for target, parameters in links if (found := _LANGUAGE.search(parameters))]


def directives(headers: Mapping[str, str]) -> str:
    """Return the headers that change what a page means while its body stays the same."""
    canonicals = header_links(headers, "canonical") if "link" in headers else ()
    return "\n".join([headers.get("x-robots-tag", ""), headers.get("refresh", ""), *canonicals]).rstrip()
