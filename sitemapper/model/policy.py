"""Which URLs a crawl may request."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cache
from typing import Protocol
from urllib.parse import unquote

from ada_url import check_url

from sitemapper.model.urls import (
    WEB,
    Mount,
    Preview,
    Scope,
    cut_parameters,
    has_template_tag,
    locate,
    meant_url,
    normalise,
    resolve,
    split_route,
)
from sitemapper.model.verdicts import Reason

CGI_PATTERNS = (
    r"/cgi-bin/",
    r"[&?;]",
    # The look-behind needs a path, so that a host such as example.pl is no program.
    r"(?<![:/])/[^/]*\.(?:pl|pm|cgi|asp|php|vb|aspx|exe|bat|cmd|sh|tcl)$",
)
MAX_URL_LENGTH = 8192
MAX_REPEATS = 8
# Cloudflare answers under this path itself, and only for browsers. Its resized images are real.
_CDN_PLACEHOLDER = re.compile(r"[^/]*//[^/]*/cdn-cgi/(?!image)")
# Netlify and Vercel answer under these paths by running a program.
HOST_FUNCTIONS = re.compile(r"/(?:\.netlify|_vercel)/")
# The target of a reference that has no definition is this and its label.
UNDEFINED_REFERENCE = "reference "
# The same for a link that works only where the repository is checked out, and its address.
LOCAL_PATH = "local path "
HAS_HOST_OR_SCHEME = re.compile(r"[a-z][a-z\d+.-]*:|//", re.IGNORECASE)

Patterns = Sequence[re.Pattern[str]]


def matches(url: str, patterns: Patterns, root: str = "") -> bool:
    """Whether a pattern is found in a URL. In a local file's, it must reach into the path below *root*."""
    if not patterns:
        return False
    spellings = {(spell(url), end) for spell, end in _root_ends(root if url.startswith(root) else "")}
    return any(_reaches_past(end, pattern, text) for text, end in spellings for pattern in patterns)


@cache
def _root_ends(root: str) -> list[tuple[Callable[[str], str], int]]:
    """Return each way to spell a URL, and where a local *root* ends in that spelling. Any other has -1."""
    if not root.startswith("file:"):
        return [(str, -1), (normalise, -1)]
    # A file's name is typed without escapes.
    spellings: list[Callable[[str], str]] = [str, normalise, unquote]
    return [(spell, len(spell(root))) for spell in spellings]


def _reaches_past(end: int, pattern: re.Pattern[str], text: str) -> bool:
    # Else the name of a folder that holds the checkout could leave out every file.
    return bool(pattern.search(text)) and any(
        found.end() > end for start in (0, end - 1) for found in pattern.finditer(text, start)
    )


def repeats_itself(url: str) -> bool:
    """Whether one path segment or query pair occurs more often than on any real site."""
    if url.count("/") + url.count("&") + url.count(";") <= MAX_REPEATS:
        return False
    parts = Counter(filter(None, re.split("[/?&;]", unquote(url))))
    return max(parts.values()) > MAX_REPEATS


def _why_no_url(target: str) -> Reason | None:
    """Return why a link in Markdown stands for itself, as written, if it does."""
    if target.startswith(UNDEFINED_REFERENCE):
        return Reason.UNDEFINED_REFERENCE
    if target.startswith(LOCAL_PATH):
        return Reason.OUTSIDE_REPOSITORY
    if not target.startswith("file:") and has_template_tag(target):
        return Reason.TEMPLATE
    return None if HAS_HOST_OR_SCHEME.match(target) else Reason.GENERATED


class Reading(Flag):
    """What a crawl reads of each page, besides its outcome, anchors and bad links. Each takes time."""

    # The text and line of every link, and not only of the bad ones.
    LINKS = auto()
    # What the page shows of the site's hierarchy.
    OUTLINE = auto()
    # Its text, and the markup that an audit looks at.
    CONTENT = auto()
    EVERYTHING = LINKS | OUTLINE | CONTENT


class Dialect(Flag):
    """What a repository's site generators add to its Markdown."""

    # Admonitions, headings with an id, and addresses without a suffix.
    GENERATED = auto()
    # The site's pages are MDX whatever their suffix, and so is any file that imports or uses components.
    COMPONENTS = auto()
    # A path to a Markdown file may start from the folder of the pages.
    PATHS_FROM_ROOT = auto()
    # Plug-ins may link a reference that has no definition, and expand a line that begins with `:::`.
    PLUGINS = auto()
    # MyST: directives, roles and comments, and a link may name a label of any file.
    LABELS = auto()
    # A line that begins with an HTML tag does not turn Markdown off.
    MARKDOWN_IN_HTML = auto()
    # A link's address may hold spaces.
    SPACES = auto()
    # Front matter may move a page, and a number or date before its name is dropped.
    SLUGS = auto()
    # Nothing outside the folder of the pages is published, and a folder has no listing.
    PAGES_ONLY = auto()
    # The page a.md is published as a/, so `../` leads to its own folder.
    PAGES_AS_FOLDERS = auto()
    # `##Name` is a heading.
    HEADINGS_WITHOUT_SPACE = auto()
    # The config names a plug-in that adds or moves whole folders.
    ADDED_FOLDERS = auto()


class MarkdownTargets(Protocol):
    @property
    def dialect(self) -> Dialect: ...
    def dialect_of_site(self, page: str) -> Dialect: ...
    def target_of(self, href: str, url: str, page: str) -> str: ...


class Actions(Protocol):
    """The rules for links that do something."""

    @property
    def has_credentials(self) -> bool: ...
    def __hash__(self) -> int: ...
    def is_allowed(self, url: str) -> bool: ...
    def acts(self, url: str, is_internal: bool = True) -> bool: ...
    def masked(self, url: str) -> str: ...
    def logs_out(self, text: str) -> bool: ...
    def names_action(self, text: str) -> bool: ...
    def text_acts(self, text: str, url: str) -> bool: ...


@dataclass(frozen=True, slots=True)
class Policy:
    """The options that decide on a URL from its text alone, and how a page is read."""

    scope: Scope
    allow: Patterns = ()
    deny: Patterns = ()
    cgi: Patterns = ()
    ignore: Patterns = ()
    restrict_css: Sequence[str] = ()
    restrict_xpaths: Sequence[str] = ()
    accept: frozenset[int] = frozenset()
    ignore_args: bool = False
    check_assets: bool = True
    check_external: bool = False
    lists: bool = False
    # By name, each expression in its standard form.
    extract: Mapping[str, str] = field(default_factory=dict)
    keep_html: bool = False
    # Pages are rendered, so each route after `#/` or `#!` is a page with a URL of its own.
    has_routes: bool = False
    reading: Reading = Reading.LINKS | Reading.OUTLINE
    # Only the URLs of a list are requested, so the links of their pages are recorded and not followed.
    is_list: bool = False
    # By URL, whether it may be bad. Given this, other links lack their texts and lines, until read again.
    doubtful: Mapping[str, bool] | None = None
    mount: Mount | None = None
    preview: Preview | None = None
    actions: Actions | None = None
    # The names of the given cookies that hold the session.
    session_cookies: frozenset[str] = frozenset()
    # Files do nothing when they are read, and answer alike whatever the query parameters.
    is_folder: bool = False
    # The folder's Markdown is read, as a code forge shows it.
    repository: "MarkdownTargets | None" = None
    # What becomes of a link that climbs out of a mount.
    above_root: Reason = Reason.OUTSIDE_ROOT

    @property
    def is_repository(self) -> bool:
        return self.repository is not None

    def locate(self, href: str, base: str, encoding: str) -> str | None:
        url = self.mount.locate(href, base, encoding) if self.mount else locate(href, base, encoding)
        return url and self.masked(self.preview.to_public(url) if self.preview else url)

    def with_route(self, url: str, href: str) -> str:
        """Return the URL that *href* leads to, with the route that it names if routes are pages."""
        if not self.has_routes or "#" not in href or url not in self.scope:
            return url
        route = split_route((resolve(href[href.index("#") :], "about:blank") or "").partition("#")[2])[0]
        return self.masked(f"{url}#{route}") if route else url

    def allows_action(self, url: str) -> bool:
        return bool(self.actions and self.actions.is_allowed(url))

    def masked(self, url: str) -> str:
        """Return the URL with the tokens masked that mark it as an action, as they may be private keys."""
        if "=" not in url or not self.actions or self.is_folder or url not in self.scope:
            return url
        return self.actions.masked(url)

    def refuse_link(self, url: str) -> Reason | None:
        """Return why the target of a page link must not be requested, or None if it may be."""
        if self.allow and url in self.scope and not matches(url, self.allow):
            return Reason.ALLOW
        return self.refuse(url)

    def refuse_asset(self, url: str) -> Reason | None:
        return self.refuse(url) or (None if self.check_assets else Reason.ASSET)

    def refuse_redirect(self, url: str, is_start: bool) -> Reason | None:
        """Return why a redirect must not be followed. It is no trap, as the limit on redirects ends it."""
        reason = self.refuse(url, is_start)
        return None if reason is Reason.TRAP else reason

    def refuse(self, url: str, is_start: bool = False) -> Reason | None:
        """Return why a URL must not be requested however it was reached, or None if it may be."""
        if "/cdn-cgi/" in url and _CDN_PLACEHOLDER.match(url) and not is_start:
            return Reason.CDN
        if self.repository and (reason := _why_no_url(url)):
            return reason
        if url in self.scope:
            reason = self._refuse_internal(url, is_start)
        elif not check_url(url):
            return Reason.INVALID_URL
        else:
            reason = self._refuse_external(url)
        return reason or (Reason.URL_TOO_LONG if len(url) > MAX_URL_LENGTH else None)

    def _refuse_internal(self, url: str, is_start: bool) -> Reason | None:
        if self.is_folder and HOST_FUNCTIONS.search(url):
            return Reason.HOST_FUNCTION
        if matches(url, self.deny, self.mount.url if self.mount else ""):
            return Reason.DENY
        if matches(url, self.cgi) and not is_start:
            return Reason.SKIP_CGI
        if self.actions and not (is_start or self.is_folder) and self.actions.acts(url):
            return Reason.ACTION
        return Reason.TRAP if repeats_itself(url) else None

    def _refuse_external(self, url: str) -> Reason | None:
        if meant_url(url):
            return Reason.INVALID_URL
        if not url.startswith((*WEB, "ftp://")):
            climbed_out = self.mount and not self.mount.is_certain and url.startswith("file:")
            return self.above_root if climbed_out else Reason.SCHEME
        if matches(url, self.deny):
            return Reason.DENY
        if matches(url, self.ignore):
            return Reason.IGNORED
        if not self.check_external:
            return Reason.EXTERNAL
        return Reason.ACTION if self.actions and self.actions.acts(url, is_internal=False) else None

    def cut(self, url: str) -> str:
        """Return the URL without its query parameters if `ignore_args` applies to it, and else as it is."""
        if not self.ignore_args or not ("?" in url or ";" in url):
            return url
        return cut_parameters(url) if url in self.scope and not self.refuse_link(url) else url
