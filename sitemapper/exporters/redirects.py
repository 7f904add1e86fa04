"""Redirects as rules for a server, as pages that refresh, and for a person or a program to review.

In a rule, only characters that mean nothing in the server's syntax stay as they are.
"""

import os
import re
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from sitemapper.exporters.csv import render_table
from sitemapper.exporters.tables import Table
from sitemapper.model.redirects import Confidence, Move
from sitemapper.model.urls import without_index_name
from sitemapper.parsing.http.media import HTML_SUFFIXES

# Told of each move that a format cannot hold, and why.
Skip = Callable[[Move, str], None]

_PLAIN_PATH = re.compile(r"(?:/[\w~-][\w.~-]*)+/?", re.ASCII)
_ESCAPE_OR_MARK = re.compile(r"%[0-9a-fA-F]{2}|[^\w/=-]", re.ASCII)
_NOT_SIGNIFICANT = re.compile(r"(?:/index)?(?:\.html)?/?$")
# nginx reads no longer word, and Apache no line of twice this.
_MAX_RULE_LENGTH = 4000
_MAX_FILE_NAME_BYTES = 255

_PAGE_START = '<!doctype html>\n<meta charset="utf-8">\n<title>Moved</title>\n'
_REFRESH_PAGE = (
    _PAGE_START + '<meta http-equiv="refresh" content="0; url={0}">\n<link rel="canonical" href="{0}">\n'
    '<p>This page is now at <a href="{0}">{0}</a>.</p>\n'
)


def nginx(moves: list[Move], skip: Skip) -> Iterator[str]:
    yield "# Include this file in a server block.\n"
    for move, pattern, target in _server_rules(moves, skip):
        if pattern:
            yield f'if ($request_uri ~ "^{pattern}$") {{ return 301 "{target}"; }}\n'
        else:
            yield f'location = {move.source} {{ return 301 "{target}"; }}\n'


def apache(moves: list[Move], skip: Skip) -> Iterator[str]:
    yield "# For a virtual host, or .htaccess in the site's root. It needs mod_rewrite.\nRewriteEngine On\n"
    for move, pattern, target in _server_rules(moves, skip):
        if pattern:
            yield f'RewriteCond %{{THE_REQUEST}} "^\\S+ {pattern} "\n'
        path = "^" if pattern else f"^/?{_as_pattern(move.source[1:])}$"
        escaped = target.replace("%", "\\%")
        yield f'RewriteRule "{path}" "{escaped}" [R=301,L,NE,QSD]\n'


def redirects_file(moves: list[Move], skip: Skip) -> Iterator[str]:
    """Yield Netlify's _redirects format. Rules with a query come first, as the first match wins."""
    for move in sorted(moves, key=lambda move: "?" not in move.source):
        path, _, query = move.source.partition("?")
        pairs = [pair.partition("=") for pair in query.split("&")] if query else []
        if not all(name and value for name, _, value in pairs):
            skip(move, "its query is not made of names and values")
        elif not query and _same_file(path, move.target or ""):
            skip(move, "such hosts take its two addresses for one")
        elif move.target:
            conditions = "".join(f" {_for_netlify(name)}={_for_netlify(value)}" for name, _, value in pairs)
            # With !, it applies although the path itself has a file.
            status = "301!" if query else "301"
            yield f"{_for_netlify(path)}{conditions} {_for_netlify(_as_target(move.target))} {status}\n"


def _server_rules(moves: list[Move], skip: Skip) -> Iterator[tuple[Move, str | None, str]]:
    """Yield each move, a pattern for the request as it was sent, and the escaped target.

    The pattern is None if the path alone is safe to match.
    """
    live = {re.split("[?#]", move.target or "")[0] for move in moves}
    for move in sorted(moves, key=lambda move: "?" not in move.source):
        source, target = move.source, _as_target(move.target or "")
        # A server also reaches / and index files by itself, in answer to their folder or to any address.
        is_exact = "?" in source or source in live or source == "/" or without_index_name(source) != source
        pattern = _as_pattern(source) + ("" if is_exact else r"(?:\?\S*)?")
        if max(len(pattern), len(target)) > _MAX_RULE_LENGTH:
            skip(move, "it is too long for a rule")
        else:
            yield move, pattern if is_exact or not _PLAIN_PATH.fullmatch(source) else None, target


def _as_pattern(address: str) -> str:
    def escape(found: re.Match[str]) -> str:
        if len(found[0]) > 1:
            return f"(?i:{found[0]})"
        return (
            rf"\{found[0]}" if found[0] in ".?" else "".join(rf"\x{byte:02x}" for byte in found[0].encode())
        )

    return _ESCAPE_OR_MARK.sub(escape, address)


def _as_target(target: str) -> str:
    return quote(_kept_on_host(target), "%/:?#@!&()*+,;=[]")


def _kept_on_host(target: str) -> str:
    """Put /. before a path that starts with two slashes, after which a browser would read a host."""
    return f"/.{target}" if target.startswith("//") else target


def _for_netlify(text: str) -> str:
    """Escape an address so that no * or :name in it is read as a placeholder."""
    origin = re.match(r"https?://[^/]*|", text)
    assert origin
    return origin[0] + quote(text[origin.end() :], "%/?#@!&()+,;=$'")


def _same_file(one: str, other: str) -> bool:
    return _NOT_SIGNIFICANT.sub("", one.lower(), count=1) == _NOT_SIGNIFICANT.sub("", other.lower(), count=1)


def write_pages(moves: list[Move], folder: Path, skip: Skip) -> None:
    """Write a page that refreshes to the target for each move.

    The folder may be the new site itself, so no file is replaced but one that this wrote.
    """
    folder.mkdir(parents=True, exist_ok=True)
    written = set()
    for move in moves:
        path, target = _file_for(move.source, folder), move.target or ""
        if not path:
            skip(move, "no file can answer at that address")
        elif path == _file_for(target.partition("#")[0], folder) or path in written or _is_foreign_file(path):
            skip(move, "another page has that file")
        else:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except (FileExistsError, NotADirectoryError):
                skip(move, "a file is in the way of its folder")
                continue
            path.write_text(_REFRESH_PAGE.format(escape(_kept_on_host(target))), "utf-8")
            written.add(path)


def _file_for(address: str, folder: Path) -> Path | None:
    names = [unquote(name) for name in address.split("/") if name]
    if not address.lower().endswith(HTML_SUFFIXES):
        names.append("index.html")
    if "?" in address or not address.startswith("/") or not all(map(_is_file_name, names)):
        return None
    path = folder.joinpath(*names)
    return path if path.resolve().is_relative_to(folder.resolve()) else None


def _is_file_name(name: str) -> bool:
    return (
        name not in (".", "..")
        and name.isprintable()
        and not {*name} & {*"/\\"}
        and len(os.fsencode(name)) <= _MAX_FILE_NAME_BYTES
    )


def _is_foreign_file(path: Path) -> bool:
    return path.exists() and not (path.is_file() and path.read_bytes().startswith(_PAGE_START.encode()))


def text_lines(moves: list[Move]) -> Iterator[str]:
    for confidence in Confidence:
        if group := [move for move in moves if move.target and move.confidence is confidence]:
            yield f"{confidence.title()}:"
            yield from (f"  {move.source} -> {move.target}  {move.why}".rstrip() for move in group)
    if unmatched := [move for move in moves if not move.target]:
        yield "Unmatched:"
        yield from (f"  {move.source}" for move in unmatched)


def as_json(moves: list[Move]) -> dict[str, Any]:
    return {
        "redirects": [
            {"from": move.source, "to": move.target, "confidence": move.confidence, "why": move.why}
            for move in moves
            if move.target
        ],
        "unmatched": [move.source for move in moves if not move.target],
    }


def as_csv(moves: list[Move]) -> Iterator[str]:
    """Return the moves as CSV, with the unmatched and the least sure first, as they most need review."""
    ordered = sorted(moves, key=lambda move: (bool(move.target), -[*Confidence].index(move.confidence)))
    rows = (
        (move.source, move.target, move.target and move.confidence, move.why, *(*move.runners_up, "", "")[:2])
        for move in ordered
    )
    return render_table(Table(("from", "to", "confidence", "why", "second_choice", "third_choice"), rows))
