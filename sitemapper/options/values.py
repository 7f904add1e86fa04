"""The kinds of value that options take, from text or from TOML."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from sitemapper.model.findings import HARM_NAMES, RULE_NAMES
from sitemapper.model.text import one_line
from sitemapper.model.urls import as_web_url

# It has none of the marks that would show an expression whose name was forgotten, such as a[rel=next].
_FIELD_NAME = re.compile(r"[^\W\d][^\x00-\x1f\x7f\[\]:/<>`]{0,99}")


def as_list(value: Any) -> list[Any]:
    """Return one value, or a JSON array of them, as a list. Scrapy keeps only the last of a repeated `-a`."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError):
            values = json.loads(value)
            # A character class such as [0] is JSON too.
            if all(isinstance(each, str) for each in values):
                return list(values)
    if value == "":
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def by_name(fields: Iterable[str]) -> dict[str, str]:
    """Return the expressions of fields that have been validated."""
    return dict(field.split("=", 1) for field in fields)


def _table_if_json(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError):
            return json.loads(value)
    return value


def _check_regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
    return pattern


def _check_css(selector: str) -> str:
    from cssselect import SelectorError
    from parsel import Selector

    try:
        Selector(text="<p>").css(selector)
    except (SelectorError, ValueError) as error:
        raise ValueError(f"{selector!r} is not a CSS selector: {error}") from None
    return selector


def _check_xpath(expression: str) -> str:
    from parsel import Selector

    try:
        Selector(text="<p>").xpath(expression)
    except ValueError:
        raise ValueError(f"{expression!r} is not an XPath expression") from None
    return expression


def _as_statuses(value: Any) -> list[int]:
    statuses: list[int] = []
    for part in re.split(r"[\s,\[\]]+", " ".join(map(str, as_list(value)))):
        match = re.fullmatch(r"([1-9]\d\d)(?:-([1-9]\d\d))?", part)
        if match and match[1] <= (match[2] or match[1]):
            statuses += range(int(match[1]), int(match[2] or match[1]) + 1)
        elif part:
            raise ValueError(f"{part!r} is not a status or a range of them")
    return statuses


def _as_base_url(text: str) -> str:
    if not (url := as_web_url(text)):
        raise ValueError("should be a whole http or https URL")
    url = url.partition("?")[0]
    return url if url.endswith("/") else f"{url}/"


def _pairs(separator: str, form: str) -> BeforeValidator:
    """Return a validator for a list or table of named values. No error shows them, as they are secret."""

    def convert(value: Any) -> list[str]:
        if isinstance(value := _table_if_json(value), dict):
            value = [f"{name}{separator}{each}" for name, each in value.items()]
        pairs = [str(pair).strip() for pair in as_list(value)]
        if not all(
            re.fullmatch(rf"[\w!#$%&'*+.^`|~-]+{separator}[^\x00-\x1f\x7f]*", pair, re.ASCII)
            for pair in pairs
        ):
            raise ValueError(f"each should be {form}, on one line")
        return pairs

    return BeforeValidator(convert)


def _as_table(value: Any, of_what: str) -> dict[str, str]:
    with suppress(ValueError):
        value = json.loads(value) if isinstance(value, str) else value
    if not isinstance(value, dict) or not all(isinstance(each, str) for each in value.values()):
        raise ValueError(f"should be a table of patterns and {of_what}")
    return {_check_regex(pattern): text for pattern, text in value.items()}


def _as_parents(value: Any) -> dict[str, str]:
    return _as_table(value, 'URLs, such as {"/20[0-9][0-9]/": "/blog/"}')


def _as_types(value: Any) -> dict[str, str]:
    table = _as_table(value, 'names, such as {"/20[0-9][0-9]/": "posts"}')
    for pattern in (pattern for pattern, name in table.items() if not name.strip()):
        raise ValueError(f"has no name for {pattern!r}")
    return {pattern: one_line(name) for pattern, name in table.items()}


def _as_fields(value: Any) -> list[str]:
    """Return NAME=EXPRESSION for each field of a list or a table."""
    if isinstance(value := _table_if_json(value), dict):
        for name in (name for name, each in value.items() if not isinstance(each, str) or "=" in name):
            raise ValueError(f"{name!r} should be a plain name with one expression, in quotes")
        value = [f"{name}={each}" for name, each in value.items()]
    fields: dict[str, str] = {}
    for field in map(str, as_list(value)):
        name, equals, expression = field.partition("=")
        if not (equals and _FIELD_NAME.fullmatch(name := name.strip())):
            raise ValueError(f"{field!r} should be NAME=EXPRESSION, such as price=.price")
        if fields.setdefault(name, expression.lstrip()) != expression.lstrip():
            raise ValueError(f"{name} has two expressions; join selectors with a comma")
        _check_expression(name, fields[name])
    return [f"{name}={expression}" for name, expression in fields.items()]


def _check_expression(name: str, expression: str) -> None:
    from sitemapper.extraction.expressions import standard_form

    try:
        standard_form(expression)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _check_login(login: str) -> str:
    if ":" not in login:
        raise ValueError("should be USER:PASSWORD")
    return login


def _check_header_value(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise ValueError("should be one line of ASCII")
    return text.strip()


def _as_rule_names(value: Any) -> list[str]:
    names = [name for each in as_list(value) for name in re.split(r"[\s,]+", str(each)) if name]
    known = (*RULE_NAMES, *HARM_NAMES)
    for name in (name for name in names if name not in known):
        nearest = get_close_matches(name, known, n=1)
        raise ValueError(f"{name!r} is no rule" + (f"; did you mean {nearest[0]}?" if nearest else ""))
    return names


def _as_file_names(value: Any) -> list[str]:
    names = [name.strip() for each in as_list(value) for name in str(each).split(",") if name.strip()]
    for name in (name for name in names if "/" in name or name in (".", "..")):
        raise ValueError(f"{name!r} is not the plain name of a file")
    return names


def _check_folder(path: Path) -> Path:
    if not path.is_dir():
        raise ValueError(f"{path} is no folder")
    return path


Listed = BeforeValidator(as_list)
Texts = Annotated[list[str], Listed]
Regexes = Annotated[list[Annotated[str, AfterValidator(_check_regex)]], Listed]
Selectors = Annotated[list[Annotated[str, AfterValidator(_check_css)]], Listed]
XPaths = Annotated[list[Annotated[str, AfterValidator(_check_xpath)]], Listed]
RuleNames = Annotated[list[str], BeforeValidator(_as_rule_names)]
FileNames = Annotated[list[str], BeforeValidator(_as_file_names)]
Folder = Annotated[Path, AfterValidator(_check_folder)]
Parents = Annotated[dict[str, str], BeforeValidator(_as_parents)]
Types = Annotated[dict[str, str], BeforeValidator(_as_types)]
Fields = Annotated[list[str], BeforeValidator(_as_fields)]
Statuses = Annotated[list[int], BeforeValidator(_as_statuses)]
BaseUrl = Annotated[str, AfterValidator(_as_base_url)]
Login = Annotated[str, AfterValidator(_check_login)]
HeaderValue = Annotated[str, AfterValidator(_check_header_value)]
Headers = Annotated[list[str], _pairs(":", "NAME: VALUE")]
Cookies = Annotated[list[str], _pairs("=", "NAME=VALUE")]
