"""What is too much to parse. A tree takes a few hundred bytes for each element, however short its tag."""

from sitemapper.model.errors import UsageError

_MAX_ELEMENTS = 1_000_000
MAX_CSS_MARKS = 2_000_000


class Unreadable(UsageError):
    """A body cannot be parsed. The message is our own, and so may be shown."""


class TooLarge(Unreadable):
    pass


def check_elements(source: str) -> None:
    if len(source) > _MAX_ELEMENTS and source.count("<") - source.count("</") > _MAX_ELEMENTS:
        raise TooLarge(f"over {_MAX_ELEMENTS:,} elements, which is the limit for a page")
