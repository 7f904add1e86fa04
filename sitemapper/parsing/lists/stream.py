"""A page as its stream of tags."""

from collections.abc import Iterable
from typing import NamedTuple

from turbohtml import TokenType, tokenize

from sitemapper.model.errors import UsageError

MAX_TAGS = 1_000_000


class Tag(NamedTuple):
    """A start tag, or an end tag as `/name`, with the text that follows it and its href."""

    name: str
    text: str = ""
    link: str | None = None


def check_size(source: str) -> None:
    if source.count("<") > MAX_TAGS:
        raise UsageError(
            f"the page has more than {MAX_TAGS:,} tags, which is the limit for finding what repeats"
        )


def read_stream(source: str, ignore: Iterable[str] = ()) -> list[Tag]:
    check_size(source)
    ignored = {name.lower().removeprefix("/") for name in ignore}
    found: list[tuple[str, list[str], str | None]] = []
    text: list[str] = []
    for token in tokenize(source):
        kind = token.type
        if kind is TokenType.TEXT:
            text.append(token.data or "")
        elif (name := token.tag) and name not in ignored:
            text = []
            is_end = kind is TokenType.END_TAG
            found.append((f"/{name}", text, None) if is_end else (name, text, token.attr("href")))
    return [Tag(name, "".join(pieces), link) for name, pieces, link in found]
