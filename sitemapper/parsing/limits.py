"""What is too much to parse. A tree takes a few hundred bytes for each element, however short its tag."""

from sitemapper.model.errors import UsageError

MAX_ELEMENTS = 1_000_000
MAX_CSS_MARKS = 2_000_000


class Unreadable(UsageError):
    """Its message is our own, and so may be shown."""


class TooLarge(Unreadable):
    pass


def check_elements(source: str) -> None:
    if len(source) > MAX_ELEMENTS and source.count("<") - source.count("</") > MAX_ELEMENTS:
        raise TooLarge(f"over {MAX_ELEMENTS:,} elements, which is the limit for a page")
