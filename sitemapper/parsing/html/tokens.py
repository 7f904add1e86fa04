"""A page as it was written: text and tags in turn."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from turbohtml import Token, TokenType, tokenize

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Markup:
    """One tag. A comment's element is `!--` and the doctype's `!doctype`; a valueless attribute is empty."""

    element: str
    kind: Literal["start", "end", "comment", "doctype"]
    attributes: Mapping[str, str]
    line: int


@dataclass(frozen=True, slots=True)
class Analysis:
    """Even parts are text and odd ones tags, which `tags` describes. Joined, they are the source."""

    parts: list[str]
    tags: list[Markup]


def split_source(source: str) -> Analysis:
    # The tokenizer folds CRLF, which would shift its columns; these stand-ins have the same lengths.
    masked = source.replace("\r\n", " \n").replace("\r", "\n")
    if "--!>" in masked:
        # Browsers also end a comment at --!>, but here only --> does.
        masked = _COMMENT.sub(lambda comment: comment[0].replace("--!>", "--!!"), masked)
    line_starts = [0, *accumulate(len(line) + 1 for line in masked.split("\n"))]
    parts, tags, done = [], [], 0
    for token in tokenize(masked, capture_source=True):
        if token.type is not TokenType.TEXT and token.source:
            start = line_starts[token.line - 1] + token.col
            written = source[start : start + len(token.source)]
            parts += [source[done:start], written]
            tags.append(
                _describe(token if "\r" not in written else next(tokenize(written), token), token.line)
            )
            done = start + len(written)
    return Analysis([*parts, source[done:]], tags)


def _describe(token: Token, line: int) -> Markup:
    if token.type is TokenType.START_TAG:
        return Markup(token.tag or "", "start", dict(token.attrs or ()), line)
    if token.type is TokenType.END_TAG:
        return Markup(token.tag or "", "end", {}, line)
    if token.type is TokenType.DOCTYPE:
        return Markup("!doctype", "doctype", {}, line)
    return Markup("!--", "comment", {}, line)
