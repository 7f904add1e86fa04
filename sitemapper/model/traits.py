"""What a page is like, in a form that is small to keep and quick to compare."""

from dataclasses import dataclass, field

# Only this many of a page's phrases are kept: those with the lowest hashes, which are a fair sample.
MAX_PHRASES = 128


@dataclass(slots=True)
class Traits:
    # A hash of all its text but the digits, which clocks and counters change. Only for a URL with a number,
    # which may be one of a series.
    digest: int = 0
    # Sorted hashes of its runs of three words, outside links and the site's frame. Only for a page that has
    # arguments or links to any, as no other can be a variant.
    phrases: list[int] | None = None
    heading: str = ""
    # The words outside links and within them. Only for a page that may be compared with an error page.
    words: list[str] | None = None
    link_words: list[str] = field(default_factory=list)
    asks_password: bool = False
    offers_logout: bool = False
    asks_text: bool = False
