"""The URLs that a style sheet loads."""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import ascii_letters, digits
from typing import Any, NamedTuple

import tinycss2
from webencodings import Encoding

from sitemapper.parsing.limits import MAX_CSS_MARKS, TooLarge

_TAKE_STRINGS = {"url", "src", "image-set", "-webkit-image-set"}
_MAY_LOAD = re.compile(r"(?:url|src|image-set)\(|@import|\\", re.IGNORECASE)
_IS_ABSOLUTE = re.compile(r"\s*(?:/|[a-z][a-z0-9+.-]*:)", re.IGNORECASE)
_WORD_BYTES = f"{ascii_letters}{digits}-_".encode()


class SheetUrls(NamedTuple):
    # Each as written, with its line.
    urls: list[tuple[str, int]]
    encoding: str


def sheet_urls(body: bytes, charset: str | None, user_encoding: str = "utf-8") -> SheetUrls:
    """Return a style sheet's URLs and its encoding.

    A sheet that names no encoding has that of the page or sheet that uses it.
    """
    _check_size(body)
    inherited = Encoding(user_encoding, codecs.lookup(user_encoding))
    rules, encoding = tinycss2.parse_stylesheet_bytes(body, charset, inherited, skip_comments=True)
    return SheetUrls(_UrlFinder().read(rules), encoding.codec_info.name)


# Pages of one site tend to repeat their inline styles.
@lru_cache(maxsize=64)
def inline_sheet_urls(text: str) -> list[tuple[str, int]]:
    if not _MAY_LOAD.search(text):
        return []
    _check_size(text.encode(errors="replace"))
    return _UrlFinder().read(tinycss2.parse_stylesheet(text, skip_comments=True))


def attribute_urls(style: str) -> set[str]:
    return {url for url, _ in inline_sheet_urls(f"*{{{style}}}")}


def _check_size(body: bytes) -> None:
    if len(body) > MAX_CSS_MARKS and len(body.translate(None, _WORD_BYTES)) > MAX_CSS_MARKS:
        raise TooLarge(f"a style sheet with over {MAX_CSS_MARKS:,} spaces and punctuation marks")


class _UrlFinder:
    """Finds the URLs in a sheet's rules.

    A relative URL in a custom property counts only if this sheet uses the property: it is resolved where
    var() uses it, which may be another sheet.
    """

    def __init__(self) -> None:
        self._used_properties: set[str] = set()

    def read(self, rules: Iterable[Any]) -> list[tuple[str, int]]:
        found = [*self._rule_urls(rules)]
        return [
            (token.value, token.source_line)
            for token, custom in found
            if not custom or custom in self._used_properties or _IS_ABSOLUTE.match(token.value)
        ]

    def _rule_urls(self, rules: Iterable[Any]) -> Iterator[tuple[Any, str]]:
        for rule in rules:
            # Of preludes, only an import's is loaded: @namespace and @supports merely mention URLs.
            if rule.type == "at-rule" and rule.lower_at_keyword == "import":
                first = [token for token in rule.prelude if token.type != "whitespace"][:1]
                yield from self._token_urls(first, "", strings=True)
            elif rule.type in ("at-rule", "qualified-rule"):
                yield from self._block_urls(rule.content or ())

    def _block_urls(self, tokens: Iterable[Any]) -> Iterator[tuple[Any, str]]:
        """Yield each URL's token, and the custom property that it is the value of, if any."""
        name = None
        for token in tokens:
            if token.type == "{} block":
                yield from self._block_urls(token.content)
                name = None
            elif token.type == "literal" and token.value == ";":
                name = None
            elif token.type == "ident" and name is None:
                name = token.value if token.value.startswith("--") else ""
            elif token.type in ("url", "function"):
                yield from self._token_urls([token], name or "")

    def _token_urls(
        self, tokens: Iterable[Any], custom: str, strings: bool = False
    ) -> Iterator[tuple[Any, str]]:
        for token in tokens:
            if token.type == "url" or (strings and token.type == "string"):
                yield token, custom
            elif token.type == "function":
                if token.lower_name == "var" and not custom:
                    self._used_properties.update(
                        each.value for each in token.arguments if each.type == "ident"
                    )
                yield from self._token_urls(token.arguments, custom, token.lower_name in _TAKE_STRINGS)
