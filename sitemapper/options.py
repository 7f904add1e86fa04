"""The one model behind spider arguments, command-line flags and the reference page."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from sitemapper.errors import UsageError
from sitemapper.urls import ScopeName

Hierarchy = Literal["links", "paths"]


def as_list(value: object) -> object:
    """One value or a JSON array, since Scrapy keeps only the last of a repeated `-a`."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError):
            values = json.loads(value)
            # A character class such as [0] is JSON too.
            if all(isinstance(each, str) for each in values):
                return values
    if value == "":
        return []
    return value if isinstance(value, list | tuple) else [value]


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


Listed = BeforeValidator(as_list)
Texts = Annotated[list[str], Listed]
Regexes = Annotated[list[Annotated[str, AfterValidator(_check_regex)]], Listed]
Selectors = Annotated[list[Annotated[str, AfterValidator(_check_css)]], Listed]
XPaths = Annotated[list[Annotated[str, AfterValidator(_check_xpath)]], Listed]


def option(default: Any, placeholder: str, description: str, **limits: Any) -> Any:
    return Field(default, description=description, json_schema_extra={"placeholder": placeholder}, **limits)


def switch(default: bool | None, description: str) -> Any:
    return Field(default, description=description)


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True, allow_inf_nan=False)

    start: str | None = option(
        None, "START", "A URL or a host name. The default is the setting SITEMAPPER_HOME.", repr=False
    )
    scope: ScopeName = option(
        "host",
        "NAME",
        "What belongs to the site: the start's host and port, only what is under the start's folder, "
        "or the domain with its subdomains.",
    )
    allow: Regexes = option([], "REGEX", "Follow only links to pages whose URL matches.")
    deny: Regexes = option([], "REGEX", "Never request a URL that matches.")
    restrict_css: Selectors = option([], "SELECTOR", "Take page links only from these regions.")
    restrict_xpaths: XPaths = option([], "XPATH", "Take page links only from these regions.")
    skip_cgi: bool = switch(False, "Do not request CGI URLs.")
    ignore_args: bool | None = switch(
        None,
        "Treat all calls of one program as one page. On unless the result is relied on: "
        "off for check and when shtml or sitemap is written.",
    )
    max_pages: int = option(1_000_000, "N", "Request at most this many pages.", ge=1)
    max_depth: int | None = option(None, "N", "Go at most this many clicks from the start.", ge=0)
    check_assets: bool = switch(True, "Check the site's own images, scripts, styles and media.")
    check_anchors: bool = switch(True, "Check that the fragment of each link exists.")
    connections: int = option(8, "N", "Connections to the site at one time.", ge=1, le=1000)
    delay: float = option(0, "SECONDS", "Time between two requests to one host.", ge=0)
    timeout: float = option(30, "SECONDS", "Time allowed for one whole response.", gt=0)
    obey_robots: bool = switch(True, "Obey robots.txt. It can be turned off for your own site only.")
    hierarchy: Hierarchy = option(
        "links",
        "NAME",
        "How the map chooses a page's parent: by the shortest click path, or by URL folders. "
        "The default is the best available.",
    )
    output: Texts = option([], "URI:FORMAT", "Write this output. The format may follow from the name.")
    template: Path | None = option(None, "FILE", "A Jinja template for the shtml output.")
    allow_partial: bool = switch(False, "Write shtml and sitemap even from an incomplete crawl.")
    db: Path | None = option(None, "FILE", "Keep the crawl in this SQLite file.")

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise UsageError(_describe(error.errors()[0])) from None

    def for_keeping(self) -> dict[str, Any]:
        """The options that a crawl database records: no secrets, and no paths of this run."""
        return self.model_dump(mode="json", exclude={"start", "output", "template", "db"})


def _describe(error: ErrorDetails) -> str:
    name = str(error["loc"][0])
    if error["type"] == "extra_forbidden":
        nearest = get_close_matches(name.lower(), Options.model_fields, n=1, cutoff=0.5)
        return f"unknown option `{name}`" + (f"; did you mean `{nearest[0]}`?" if nearest else "")
    if error["type"] == "value_error":
        return f"`{name}`: {error['ctx']['error']}"
    wanted = "should be true or false" if error["type"] == "bool_parsing" else error["msg"]
    return f"`{name}` {wanted.removeprefix('Input ')}, not {error['input']!r}"
