"""The one model behind spider arguments, command-line flags and the reference page."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from sitemapper.model.errors import BadValue, UsageError
from sitemapper.model.urls import ScopeName
from sitemapper.options.values import (
    BaseUrl,
    Cookies,
    Fields,
    FileNames,
    Folder,
    Headers,
    HeaderValue,
    Login,
    Parents,
    Regexes,
    RuleNames,
    Selectors,
    Statuses,
    Texts,
    Types,
    XPaths,
    as_list,
    by_name,
)

Hierarchy = Literal["outline", "links", "paths"]
SITE_SECRETS = ("auth", "headers", "cookies")
SECRETS = (*SITE_SECRETS, "redis")
CHECK_ONLY = ("fail_on", "all", "baseline")
SENDER_OPTIONS = ("report_title", "report_note", "report_logo")
# These ask questions of a finished crawl, and do not steer it.
EXPORT_OPTIONS = (
    *("output", "hierarchy", "parents", "types", "map_all", "template", "redirect_map", "sitemap_base"),
    *("allow_partial", "ignore", "check_anchors", "fail_on", "ignore_rules", "sitemap_alternates"),
    *("sitemap_images", "include_bad", "sources", "extract", *SENDER_OPTIONS),
)

# These decide what is fetched and how it is read, so two runs of one crawl must agree on them.
_CRAWL_OPTIONS = {
    *("scope", "allow", "deny", "restrict_css", "restrict_xpaths", "skip_cgi", "ignore_args"),
    *("max_pages", "max_depth", "check_assets", "check_external", "accept", "read_sitemaps", "lists"),
    *("base_url", "clean_urls", "index_files", "obey_robots", "verify_certificates", "allow_private"),
    *("render", "render_allow", "drop_params", "keep_params", "allow_actions", "user_agent"),
    *("render_press", "render_steps", "script_cookies"),
}
# So must they on these. As these only add to what is kept, crawls that differ in them can still be compared.
_KEEPING_OPTIONS = {"extract", "keep_html"}
_PLAINER = {
    "bool_parsing": "should be true or false",
    "int_parsing": "should be a whole number",
    "float_parsing": "should be a number",
}


def option(default: Any, placeholder: str, description: str, **limits: Any) -> Any:
    return Field(default, description=description, json_schema_extra={"placeholder": placeholder}, **limits)


def switch(default: bool | None, description: str) -> Any:
    return Field(default, description=description)


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True, allow_inf_nan=False)

    start: str | list[str] | None = option(
        None,
        "START",
        "A URL, a host name, a folder, a file or a wildcard pattern. "
        "The default is the setting SITEMAPPER_HOME.",
        repr=False,
    )
    urls: Path | None = option(
        None,
        "FILE",
        "Check just the URLs in this list or table. A column of targets says where each should end.",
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
        "Cut the query parameters off every link, or request every link as it is written. "
        "By default they are followed until they bring nothing new.",
    )
    drop_params: Texts = option([], "NAME", "Take this parameter out of links. A * stands for any text.")
    keep_params: Texts = option([], "NAME", "Take every value of this parameter for a page of its own.")
    allow_actions: Regexes = option(
        [], "REGEX", "Request a URL that matches even if it looks like an action, such as deleting."
    )
    max_pages: int = option(1_000_000, "N", "Request at most this many pages.", ge=1)
    max_depth: int | None = option(None, "N", "Go at most this many clicks from the start.", ge=0)
    check_assets: bool = switch(True, "Check the site's own images, scripts, styles and media.")
    check_anchors: bool = switch(True, "Check that the fragment of each link exists.")
    check_external: bool = switch(False, "Check links to other sites. They are never crawled.")
    ignore: Regexes = option([], "REGEX", "Do not report a URL that matches.")
    accept: Statuses = option([], "STATUS", "Count these statuses as ok, such as 403 or 500-599.")
    fail_on: Literal["broken", "unverified", "error", "warning"] = option(
        "broken",
        "LEVEL",
        "What fails a check: broken links, unverified ones too, or the audit's errors or warnings too.",
    )
    all: bool = switch(False, "Print every page that has a fault, and with check every link's verdict.")
    ignore_rules: RuleNames = option([], "RULE", "Leave this rule out of the audit and of diff.")
    baseline: Path | None = option(
        None, "FILE", "Fail only on findings that this baseline output or kept crawl lacks."
    )
    sources: Folder | None = option(
        None, "FOLDER", "Name the line in these Markdown or other files that each bad link was written on."
    )
    read_sitemaps: bool = switch(False, "Also start from the site's own sitemaps, to find orphans.")
    visits: Path | None = option(
        None,
        "FILE",
        "Also crawl the URLs in this table of visits or clicks, and rank findings by its numbers.",
    )
    lists: bool = switch(False, "Add each page's main list to its item, as records.")
    extract: Fields = option(
        [],
        "NAME=EXPRESSION",
        "Take this field from each page: a CSS selector, or xpath:, re: or ld: and an expression.",
    )
    keep_html: bool = switch(False, "Keep each page's source in the database, to extract fields from later.")
    render: bool = switch(False, "Run each page's scripts in Chromium, and follow the links that they make.")
    render_allow: Regexes = option([], "REGEX", "Let scripts load these URLs from other sites.")
    render_press: Selectors = option(
        [],
        "SELECTOR",
        "Also press these controls for as long as new links appear, even in a form or logged in.",
    )
    render_steps: int = option(100, "N", "Scroll or press at most this many times on one page.", ge=0)
    script_cookies: Cookies = option(
        [], "NAME=VALUE", "Send this cookie to this site and let its scripts read it. It is no secret."
    )
    base_url: BaseUrl | None = option(
        None, "URL", "The public URL of a local folder or a preview server, which then answers for it."
    )
    root: Path | None = option(
        None, "FOLDER", "The folder that / stands for when the start is a file, a pattern or Markdown."
    )
    clean_urls: bool = switch(True, "In a local folder, let /x mean x.html.")
    index_files: FileNames = option(
        [], "NAME", "In a local folder, let /x/ mean this file, or else index.html."
    )
    connections: int = option(8, "N", "Connections to the site at one time.", ge=1, le=1000)
    delay: float = option(0, "SECONDS", "Time between two requests to one host.", ge=0)
    timeout: float = option(30, "SECONDS", "Time allowed for one whole response.", gt=0)
    obey_robots: bool = switch(True, "Obey robots.txt. It can be turned off for your own site only.")
    user_agent: HeaderValue | None = option(
        None, "TEXT", "Send this User-Agent header. In robots.txt, the rules for Sitemapper still apply."
    )
    auth: Login | None = option(None, "USER:PASSWORD", "Basic authentication for this site.", repr=False)
    headers: Headers = option([], "'NAME: VALUE'", "Send this header to this site only.", repr=False)
    cookies: Cookies = option([], "NAME=VALUE", "Send this cookie to this site only.", repr=False)
    ca_file: Path | None = option(None, "FILE", "Also trust these PEM certificates for this site.")
    verify_certificates: bool = switch(True, "Verify TLS certificates.")
    allow_private: bool = switch(False, "Let a public site's links lead to loopback and private addresses.")
    hierarchy: Hierarchy = option(
        "outline",
        "NAME",
        "How the map chooses a page's parent: as the authors meant, by the shortest click path, "
        "or by URL folders.",
    )
    parents: Parents = option(
        {}, "TABLE", "Put the pages whose URL matches a pattern under the given page, whatever the hierarchy."
    )
    types: Types = option({}, "TABLE", "Give the pages whose URL matches a pattern the named page type.")
    map_all: bool = switch(False, "Also show noindex pages, pagination and views in the map.")
    output: Texts = option([], "URI:FORMAT", "Write this output. The format may follow from the name.")
    template: Path | None = option(None, "FILE", "A Jinja template for the shtml output.")
    redirect_map: Path | None = option(
        None, "CSV", "Old addresses and their new ones, for the 404 page to offer."
    )
    report_title: str | None = option(None, "TEXT", "The heading of the HTML report.")
    report_note: str | None = option(None, "TEXT", "A note from its sender, under that heading.")
    report_logo: Path | None = option(None, "FILE", "A picture of up to 1 MB, beside that heading.")
    sitemap_base: BaseUrl | None = option(
        None, "URL", "Where the parts of a split sitemap are published, if not at the site's root."
    )
    sitemap_alternates: bool = switch(False, "List each page's translations in the sitemap.")
    sitemap_images: bool = switch(False, "List each page's images in the sitemap.")
    include_bad: bool = switch(True, "Show broken and unverified links in the shtml output.")
    allow_partial: bool = switch(
        False, "Write sitemap, llms, shtml and notfound even if pages may be missing."
    )
    db: Path | None = option(
        None, "FILE", "Keep the crawl in this SQLite file. Resume it if it is unfinished."
    )
    keep_crawls: int = option(
        2, "N", "Keep this many crawls whole in the database, and only the counts of older ones.", ge=1
    )
    recheck_after: float = option(
        24, "HOURS", "Trust an earlier crawl's working external links for this long.", ge=0
    )
    redis: str | None = option(
        None, "URL", "Share the crawl with other workers through this Redis server.", repr=False
    )
    config: Path | None = option(
        None, "FILE", "Read options from this file, not sitemapper.toml or pyproject.toml."
    )

    @property
    def starts(self) -> list[str]:
        """A list of files is a start too, and so is a JSON array of them."""
        return [str(start) for start in as_list(self.start or "")]

    @property
    def expressions(self) -> dict[str, str]:
        """By name, the expression of each field of `extract`."""
        return by_name(self.extract)

    @property
    def is_audit(self) -> bool:
        """Whether the audit's findings count, and not only bad links."""
        return self.fail_on in ("error", "warning")

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise _as_usage_error(error.errors()[0]) from None

    def crawl_options(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=_CRAWL_OPTIONS)

    def recording_options(self) -> dict[str, Any]:
        """Those on which it depends what is stored of a URL."""
        return self.model_dump(mode="json", include=_CRAWL_OPTIONS | _KEEPING_OPTIONS)

    def for_keeping(self) -> dict[str, Any]:
        """The options that a crawl database records: no secrets, and no paths of this run."""
        return self.model_dump(
            mode="json",
            exclude={
                "start",
                "output",
                "template",
                "db",
                "config",
                "ca_file",
                "root",
                "baseline",
                "sources",
                "urls",
                "visits",
                "redirect_map",
                *SENDER_OPTIONS,
                *SECRETS,
            },
        )


def is_list(field: FieldInfo) -> bool:
    return get_origin(field.annotation) is list


def placeholder(field: FieldInfo) -> str:
    if choices := choices_of(field):
        return "|".join(choices)
    return str(field.json_schema_extra["placeholder"]) if isinstance(field.json_schema_extra, dict) else ""


def default_of(field: FieldInfo) -> str:
    return "" if field.default in (None, [], {}) else str(field.default).lower()


def choices_of(field: FieldInfo) -> tuple[str, ...]:
    return get_args(field.annotation) if get_origin(field.annotation) is Literal else ()


def _as_usage_error(error: ErrorDetails) -> UsageError:
    name = str(error["loc"][0])
    if error["type"] == "extra_forbidden":
        nearest = get_close_matches(name.lower(), Options.model_fields, n=1, cutoff=0.5)
        return UsageError(f"unknown option `{name}`" + (f"; did you mean `{nearest[0]}`?" if nearest else ""))
    if error["type"] == "value_error":
        return BadValue(name, str(error["ctx"]["error"]))
    wanted = _PLAINER.get(error["type"], error["msg"])
    given = "" if name in (*SECRETS, "start") else f", not {error['input']!r}"
    return UsageError(f"`{name}` {wanted.removeprefix('Input ')}{given}", option=name)
