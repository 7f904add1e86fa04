"""Checking an expression before a crawl, and bringing it into the form that is evaluated."""

import re
from collections.abc import Mapping
from functools import lru_cache

from sitemapper.extraction.json_ld import parse_path
from sitemapper.extraction.xpath import check_xpath

_NOUNS = {"css": "a CSS selector", "xpath": "XPath", "re": "a regular expression", "ld": "a JSON-LD path"}


def standard_forms(expressions: Mapping[str, str]) -> dict[str, str]:
    return {name: standard_form(expression) for name, expression in expressions.items()}


@lru_cache(maxsize=4096)
def standard_form(expression: str) -> str:
    """Return it with the prefix `xpath:`, `re:` or `ld:`. Raise ValueError, with the cause, for a bad one."""
    language, _, query = expression.partition(":")
    if language not in _NOUNS:
        language, query = "css", expression
    query = query if language == "re" else query.strip()
    try:
        return _checked(language, query)
    except (ValueError, TypeError, RecursionError, OverflowError, re.error) as error:
        cause = str(error).removeprefix("xpath: ")
        if language == "css" and query.startswith(("/", "./", "(")):
            cause = "XPath must begin with xpath:"
        raise ValueError(f"{query!r} is not {_NOUNS[language]}: {cause}") from None


def _checked(language: str, query: str) -> str:
    if not query:
        raise ValueError("it is empty")
    if language == "css":
        language, query = "xpath", _css_as_xpath(query)
    if language == "xpath":
        check_xpath(query)
    elif language == "re":
        _check_pattern(query)
    else:
        parse_path(query)
    return f"{language}:{query}"


def _css_as_xpath(selector: str) -> str:
    # Imported late, as lxml comes with it.
    from cssselect import SelectorError
    from parsel import css2xpath

    try:
        return css2xpath(selector)
    except SelectorError as error:
        raise ValueError(error) from None


def _check_pattern(pattern: str) -> None:
    import regex

    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(error) from None
