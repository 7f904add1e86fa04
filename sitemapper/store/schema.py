"""The crawl database's format, which schema.sql spells out, and the records that are read from it."""

import posixpath
from dataclasses import dataclass, field
from pkgutil import get_data
from typing import Any, NamedTuple, Self
from urllib.parse import unquote

import orjson

from sitemapper import __version__
from sitemapper.model.conclusions import Conclusions
from sitemapper.model.errors import SitemapperError
from sitemapper.model.text import printable
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.options import Options

APPLICATION_ID = int.from_bytes(b"SMap")
# Formats 1 and 2 have been released, and 3 has not. Once it has, a change to schema.sql needs a new number, a
# migration, and a sample in tests/samples.
FORMAT_VERSION = 3
_FIRST_RELEASE = "0.1.0"


def schema_script() -> str:
    """Return the statements that make an empty database of today's format."""
    tables = (get_data(__name__, "schema.sql") or b"").decode()
    return f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};\n{tables}"


@dataclass
class CrawlFacts:
    """What is known of a crawl as a whole."""

    start: str
    # Where the start's redirects ended: the root of the map.
    landing: str
    own: bool = True
    options: dict[str, Any] = field(default_factory=dict)
    # The URL that / stands for, and the local folder behind it if there is one.
    root: str = ""
    folder: str | None = None
    # False when only some files of a folder were read.
    is_whole: bool = True
    # The URLs of those files.
    chosen: list[str] = field(default_factory=list)
    # Its pages are Markdown files.
    is_repository: bool = False
    # The config file of a generator that builds a site from them.
    generator: str = ""
    # By URL, the folder's index files that are not called index.html.
    index_files: dict[str, str] = field(default_factory=dict)
    # How many files of the other kind, HTML or Markdown, were not read.
    passed_over: int = 0
    has_content: bool = False
    has_credentials: bool = False
    # A preview server answered for the site.
    is_preview: bool = False
    # For a crawl of a list: where its second column says that each URL should end.
    expected: dict[str, str] = field(default_factory=dict)
    # By URL, its number in the table of `visits`.
    visits: dict[str, int] = field(default_factory=dict)
    # What was left out of the user's tables.
    warnings: list[str] = field(default_factory=list)
    # Why the crawl failed, if it did.
    failure: str = ""
    release: str = __version__
    conclusions: Conclusions = field(default_factory=Conclusions)

    @classmethod
    def unpack(cls, packed: str | bytes) -> Self:
        values = orjson.loads(packed)
        try:
            return cls(**values | {"conclusions": Conclusions.from_json(values["conclusions"])})
        except (KeyError, TypeError):
            raise SitemapperError(
                "the database is from an unreleased version; crawl into a new file"
            ) from None

    @property
    def is_list(self) -> bool:
        """Whether only listed URLs were requested, and none of their links."""
        return not (self.is_whole or self.chosen)

    @property
    def has_html(self) -> bool:
        return bool(self.options.get("keep_html"))

    def file_of(self, url: str) -> str | None:
        """The path of a page's file, if the site is a local folder."""
        if self.folder is None or not url.startswith(self.root):
            return None
        has_index = url.endswith("/") and not self.is_repository
        index = self.index_files.get(url, "index.html") if has_index else ""
        relative = unquote(url.removeprefix(self.root)) + index
        return printable(posixpath.normpath(posixpath.join(self.folder, relative)))

    def difference(self, other: "CrawlFacts") -> str | None:
        """In words, the first thing about *other* that would make it fetch or read differently."""
        if other.start != self.start:
            return f"the start {other.start}"
        if other.folder != self.folder or other.is_whole != self.is_whole:
            return "other files"
        ours, theirs = (Options.parse(facts.options).recording_options() for facts in (self, other))
        if other.release == _FIRST_RELEASE and ours["ignore_args"] is None:
            # It chose a value by itself, and none of its pages is reused.
            theirs["ignore_args"] = None
        return next(
            (f"another `{name}` ({theirs[name]})" for name in ours if ours[name] != theirs[name]), None
        )


class UrlRow(NamedTuple):
    """The short columns of one URL, light enough to hold for a whole site."""

    url: str
    kind: Kind
    verdict: Verdict
    reason: Reason | None = None
    status: int | None = None
    detail: str = ""
    redirect_to: str | None = None
    content_type: str = ""
    title: str = ""
    canonical: str | None = None
    noindex: bool = False
    modified: str | None = None
    redirect_fragment: str | None = None
    digest: int | None = None
    is_html: bool = False


class Counts(NamedTuple):
    """What the view `crawls` says of a finished crawl."""

    complete: bool
    pages: int
    errors: int | None
    warnings: int | None


class CrawlSummary(NamedTuple):
    """A row of `crawl_log`. Counts are None until it has finished, or if its release kept too little."""

    id: int
    state: str
    # When it finished, or else began, in the form of ISO 8601.
    time: str | None
    complete: bool | None
    pages: int | None
    errors: int | None
    warnings: int | None


class Attempt(NamedTuple):
    """A crawl that failed, or has not finished."""

    start: str
    started: str
    has_failed: bool
    cause: str
