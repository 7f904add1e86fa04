"""The URLs that a style sheet loads."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import tinycss2

_TAKE_STRINGS = {"url", "src", "image-set", "-webkit-image-set"}


def sheet_urls(body: bytes, charset: str | None) -> list[tuple[str, int]]:
    """Each URL as written, with its line."""
    rules, _ = tinycss2.parse_stylesheet_bytes(body, protocol_encoding=charset, skip_comments=True)
    return list(_rule_urls(rules))


# Pages of one site tend to repeat their inline styles.
@lru_cache(maxsize=64)
def inline_sheet_urls(text: str) -> list[tuple[str, int]]:
    return list(_rule_urls(tinycss2.parse_stylesheet(text, skip_comments=True)))


def _rule_urls(rules: Iterable[Any]) -> Iterator[tuple[str, int]]:
    for rule in rules:
        # Of preludes, only an import's is loaded: @namespace and @supports merely mention URLs.
        if rule.type == "at-rule" and rule.lower_at_keyword == "import":
            first = [token for token in rule.prelude if token.type != "whitespace"][:1]
            yield from _token_urls(first, strings=True)
        elif rule.type in ("at-rule", "qualified-rule"):
            yield from _token_urls(rule.content or ())


def _token_urls(tokens: Iterable[Any], strings: bool = False) -> Iterator[tuple[str, int]]:
    for token in tokens:
        if token.type == "url" or (strings and token.type == "string"):
            yield token.value, token.source_line
        elif token.type == "function":
            yield from _token_urls(token.arguments, token.lower_name in _TAKE_STRINGS)
        elif token.type == "{} block":
            yield from _token_urls(token.content)
