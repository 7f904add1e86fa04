"""What an audit, a table or a comparison needs of a page. A crawl reads it only if something will ask."""

from dataclasses import dataclass, field

# A URL, and the line that uses it.
Use = tuple[str, int]


@dataclass(slots=True)
class Content:
    language: str = ""
    description: str = ""
    # None if it has no h1. One that holds only a picture may have no text.
    h1: str | None = None
    # Outside its navigation, header and footer, a line for each text node. A long one lacks its middle.
    text: str = ""
    words: int = 0
    # Of the whole text.
    digest: int = 0
    # All that it names, in tags and headers.
    canonicals: list[str] = field(default_factory=list)
    # A language code and a URL.
    alternates: list[tuple[str, str]] = field(default_factory=list)
    # Those outside its navigation, header and footer.
    images: list[str] = field(default_factory=list)
    # For the others, which of those they are in.
    image_regions: dict[str, str] = field(default_factory=dict)
    images_without_alt: list[Use] = field(default_factory=list)
    links_without_text: list[Use] = field(default_factory=list)
    insecure_loads: list[Use] = field(default_factory=list)
    # What is wrong, and the line.
    structured_data_faults: list[tuple[str, int]] = field(default_factory=list)
