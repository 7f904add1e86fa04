"""What a media type means for the crawl."""

import mimetypes
import os
import re
from mimetypes import guess_type

HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_EMBEDDED_TYPES = ("image/", "font/", "audio/", "video/", "text/css", "text/javascript")
HTML_TYPES = frozenset({"text/html", "application/xhtml+xml"})
MARKDOWN = "text/markdown"
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mdwn", ".mkd", ".mkdn", ".mdx")
# These say too little: the first bytes tell whether it is a page or a feed.
VAGUE_TYPES = frozenset({"", "text/xml", "application/xml", "unknown/unknown", "application/unknown", "*/*"})
SNIFF_LENGTH = 1024

_FEED_TYPES = frozenset(
    {"application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json"}
)
_FEED_START = re.compile(rb"<(?:rss|feed|rdf:RDF)[\s>]")
# MIME Sniffing standard, "identifying a resource with an unknown MIME type".
_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:!--|(?:!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title"
    rb"|b|body|br|p)[\s>])",
    re.IGNORECASE,
)


def media_type(content_type: str, first_bytes: bytes = b"") -> str:
    declared = content_type.partition(";")[0].partition(",")[0].strip().lower()
    if declared not in VAGUE_TYPES:
        return declared
    if _FEED_START.search(first_bytes, 0, SNIFF_LENGTH):
        return "application/rss+xml"
    if not declared.endswith("xml") and _HTML_START.match(first_bytes):
        return "text/html"
    return declared


def is_document(media: str) -> bool:
    """Whether something of this type belongs in a map, as pictures, sound, film and feeds do not."""
    return not media.startswith(("image/", "audio/", "video/", "font/")) and media not in _FEED_TYPES


def may_be_sitemap(url: str, media: str) -> bool:
    name = url.partition("?")[0].rpartition("/")[2].lower()
    is_xml = media in ("text/xml", "application/xml") or media in _FEED_TYPES
    return (
        is_xml or name.endswith((".xml", ".xml.gz")) or ("sitemap" in name and name.endswith((".txt", ".gz")))
    )


def is_html_file(path: str) -> bool:
    return path.lower().endswith(HTML_SUFFIXES)


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def media_type_of_file(path: str) -> str:
    """Return the type that a static host would declare; empty if it would declare none."""
    if is_html_file(path):
        return "application/xhtml+xml" if path.lower().endswith(".xhtml") else "text/html"
    media, compression = mimetypes.guess_type(f"file{os.path.splitext(path)[1]}")
    return "application/octet-stream" if compression else media or ""


def names_embedded_file(path: str) -> bool:
    """Whether its ending is that of a file that pages load, such as an image, a style sheet or a script."""
    return (guess_type(path)[0] or "").startswith(_EMBEDDED_TYPES)
