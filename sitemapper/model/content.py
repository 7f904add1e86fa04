"""What an audit, a table or a comparison needs of a page. A crawl reads it only if something will ask."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from sitemapper.model.regions import Region


class MarkupKind(StrEnum):
    # Every canonical URL that the page names, in tags and headers.
    CANONICAL = "canonical"
    # The detail is the language code.
    ALTERNATE = "alternate"
    # Only images in the content.
    IMAGE = "image"
    IMAGE_WITHOUT_ALT = "image-without-alt"
    LINK_WITHOUT_TEXT = "link-without-text"
    INSECURE_LOAD = "insecure-load"
    # Search engines do not read these links, and the detail says why.
    IGNORED_CANONICAL = "ignored-canonical"
    IGNORED_ALTERNATE = "ignored-alternate"
    # It leads to the URL at once, though it has links of its own.
    REFRESH = "refresh"
    # The rest have no URL. For these, the detail says what is wrong.
    NOINDEX = "noindex"
    INVALID_JSON_LD = "invalid-json-ld"
    INCOMPLETE_DATA = "incomplete-data"
    # The detail is a type of its structured data, such as Product.
    DATA_TYPE = "data-type"
    # The detail is the text of a title element after the first.
    FURTHER_TITLE = "further-title"
    NO_VIEWPORT = "no-viewport"
    NOFOLLOW = "nofollow"
    # Only for a rendered page. The detail is what its source said, before any script ran.
    RAW_TITLE = "raw-title"
    RAW_DESCRIPTION = "raw-description"
    RAW_CANONICAL = "raw-canonical"
    RAW_ROBOTS = "raw-robots"
    RAW_DATA_TYPES = "raw-data-types"
    RAW_WORDS = "raw-words"


class MarkupFact(NamedTuple):
    """Something that a page may have any number of."""

    kind: MarkupKind
    url: str
    detail: str = ""
    line: int = 0
    region: Region = Region.CONTENT


@dataclass(slots=True)
class Content:
    language: str = ""
    description: str = ""
    # None if it has no h1. One that holds only a picture may have no text.
    h1: str | None = None
    # The content region's text, a line for each text node. The middle of a long text is left out.
    text: str = ""
    words: int = 0
    # A digest of the whole text.
    digest: int = 0
    # Those of its words that stand in no link, and in no teaser for another page. Earlier formats lack it.
    prose_words: int | None = None
    markup: list[MarkupFact] = field(default_factory=list)
