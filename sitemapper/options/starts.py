"""Parsing the `start` option: a website, or local files and folders."""

import glob
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from ada_url import URL

from sitemapper.model.errors import BadValue
from sitemapper.model.urls import WEB, host_of, request_url, without_credentials

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_WILDCARD = re.compile(r"[*?[]")
# A dot, a port or localhost makes a host name, unless it reads as the name of a page.
_HOST_NAME = re.compile(
    r"(?:[^/]*@)?(?![.~]|[^/]*\.(?:x?html?|md|mdx|markdown)$)"
    r"(?:localhost\b|\[[\da-f:]+\]|[^/*?[]+[.:][^/*?[]+(?:[/?]|$))",
    re.I,
)


@dataclass(frozen=True, slots=True)
class WebStart:
    url: str
    credentials: str | None = field(default=None, repr=False)


class Part(NamedTuple):
    folder: Path
    # None for the whole folder.
    files: list[Path] | None = None


@dataclass(frozen=True, slots=True)
class LocalStart:
    parts: list[Part]
    # The files that were given by name, and not by a pattern.
    named: frozenset[Path] = frozenset()

    @property
    def folder(self) -> Path:
        return Path(os.path.commonpath([part.folder for part in self.parts]))

    @property
    def is_one_folder(self) -> bool:
        return len(self.parts) == 1 and self.parts[0].files is None


def parse_start(texts: list[str], name: str = "start") -> WebStart | LocalStart:
    """Parse the start. Several texts must all be local, as when a shell has expanded a pattern."""
    starts = [_parse_one(text.strip(), name) for text in texts]
    if len(starts) == 1:
        return starts[0]
    local = [start for start in starts if isinstance(start, LocalStart)]
    if len(local) < len(starts) or not local:
        raise BadValue(name, "give one site, or any number of files and folders")
    parts = [part for start in local for part in start.parts]
    return LocalStart(parts, frozenset(file for start in local for file in start.named))


def site_name(start: WebStart | LocalStart) -> str | None:
    """Return the host without www., which two starts on one website share, or None for a local start."""
    return host_of(start.url).removeprefix("www.") if isinstance(start, WebStart) else None


def _parse_one(text: str, name: str) -> WebStart | LocalStart:
    if text.lower().startswith("file:"):
        # Imported late, as it brings an HTTP client with it.
        from urllib.request import url2pathname

        return _parse_local(url2pathname(urlsplit(text).path), name)
    if _SCHEME.match(text):
        return parse_web_start(text, name)
    if _HOST_NAME.match(text) and not os.path.lexists(re.split("[/?]", text)[0]):
        return parse_web_start(f"https://{text}", name)
    return _parse_local(text, name)


def as_url(text: str) -> str:
    """Return the text with https:// in front if it is a bare host name. It is never taken for a file."""
    return f"https://{text}" if _HOST_NAME.match(text) and not _SCHEME.match(text) else text


def parse_web_start(text: str, name: str) -> WebStart:
    try:
        url = URL(text)
    except ValueError:
        # What stands before an @ may be a password, whatever else is wrong.
        shown = re.sub(r"(?<=//).*@", "", without_credentials(text))
        raise BadValue(name, f"{shown!r} is not a valid URL") from None
    if not url.href.startswith(WEB):
        raise BadValue(name, f"only http and https sites can be crawled, not {url.protocol}")
    credentials = f"{unquote(url.username)}:{unquote(url.password)}" if url.username or url.password else None
    return WebStart(request_url(url.href), credentials)


def _parse_local(text: str, name: str) -> LocalStart:
    text = os.path.expanduser(text)
    if os.path.isdir(text):
        return LocalStart([Part(Path(text).resolve())])
    if os.path.isfile(text):
        file = _absolute(Path(text))
        return LocalStart([Part(file.parent, [file])], frozenset([file]))
    wildcard = _WILDCARD.search(text)
    if not wildcard:
        # .md is Moldova's domain too.
        may_be_host = re.fullmatch(r"[a-z\d.-]+\.md(?:/.*)?", text, re.IGNORECASE)
        advice = f"if it is a site, add https:// as in https://{text}" if may_be_host else ""
        raise BadValue(
            name, f"{text!r} is no file or folder" + (f"; {advice}" if advice else ", and not a valid URL")
        )
    files = [Path(match) for match in sorted(glob.glob(text, recursive=True)) if Path(match).is_file()]
    if not files:
        raise BadValue(name, f"no file matches {text!r}")
    fixed_part = Path(text[: wildcard.start()] + "_").parent
    return LocalStart([Part(fixed_part.resolve(), [*map(_absolute, files)])])


def _absolute(file: Path) -> Path:
    """Return the absolute path, resolving only its folder so that a symlink keeps its own name."""
    return file.parent.resolve() / file.name
