"""Redirects as rules for a server. Only characters that mean nothing in its syntax stay as they are."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote

from sitemapper.model.redirects import Move

# Told of each move that a format cannot hold, and why.
Skip = Callable[[Move, str], None]

_PLAIN_PATH = re.compile(r"(?:/[\w~-][\w.~-]*)+/?", re.ASCII)
# A server also reaches these by itself, in answer to their folder or to any address.
_INDEX_FILE = re.compile(r"/(?:index|default)\.\w+$", re.IGNORECASE)
_ESCAPE_OR_MARK = re.compile(r"%[0-9a-fA-F]{2}|[^\w/=-]", re.ASCII)
_NOT_SIGNIFICANT = re.compile(r"(?:/index)?(?:\.html)?/?$")
# nginx reads no longer word, and Apache no line of twice this.
_MAX_LENGTH = 4000


def nginx(moves: list[Move], skip: Skip) -> Iterator[str]:
    yield "# Include this file in a server block.\n"
    for move, pattern, target in _rules(moves, skip):
        if pattern:
            yield f'if ($request_uri ~ "^{pattern}$") {{ return 301 "{target}"; }}\n'
        else:
            yield f'location = {move.source} {{ return 301 "{target}"; }}\n'


def apache(moves: list[Move], skip: Skip) -> Iterator[str]:
    yield "# For a virtual host, or .htaccess in the site's root. It needs mod_rewrite.\nRewriteEngine On\n"
    for move, pattern, target in _rules(moves, skip):
        if pattern:
            yield f'RewriteCond %{{THE_REQUEST}} "^\\S+ {pattern} "\n'
        path = "^" if pattern else f"^/?{_as_pattern(move.source[1:])}$"
        escaped = target.replace("%", "\\%")
        yield f'RewriteRule "{path}" "{escaped}" [R=301,L,NE,QSD]\n'


def redirects_file(moves: list[Move], skip: Skip) -> Iterator[str]:
    """As Netlify defined it. Rules with a query come first, as the first match wins."""
    for move in sorted(moves, key=lambda move: "?" not in move.source):
        path, _, query = move.source.partition("?")
        pairs = [pair.partition("=") for pair in query.split("&")] if query else []
        if not all(name and value for name, _, value in pairs):
            skip(move, "its query is not made of names and values")
        elif not query and _same_file(path, move.target or ""):
            skip(move, "such hosts take its two addresses for one")
        elif move.target:
            conditions = "".join(f" {_literal(name)}={_literal(value)}" for name, _, value in pairs)
            # With !, it applies although the path itself has a file.
            yield f"{_literal(path)}{conditions} {_literal(_as_target(move.target))} 301{'!' * bool(query)}\n"


def _rules(moves: list[Move], skip: Skip) -> Iterator[tuple[Move, str | None, str]]:
    """Each with a pattern for the request as it was sent, unless its path alone is safe to match."""
    live = {re.split("[?#]", move.target or "")[0] for move in moves}
    for move in sorted(moves, key=lambda move: "?" not in move.source):
        source, target = move.source, _as_target(move.target or "")
        is_exact = "?" in source or source in live or source == "/" or _INDEX_FILE.search(source)
        pattern = _as_pattern(source) + ("" if is_exact else r"(?:\?\S*)?")
        if max(len(pattern), len(target)) > _MAX_LENGTH:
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
    # After two slashes, a browser would read a host.
    return quote(f"/.{target}" if target.startswith("//") else target, "%/:?#@!&()*+,;=[]")


def _literal(text: str) -> str:
    """A * or a :name would be a placeholder."""
    origin = re.match(r"https?://[^/]*|", text)
    assert origin
    return origin[0] + quote(text[origin.end() :], "%/?#@!&()+,;=$'")


def _same_file(one: str, other: str) -> bool:
    return _NOT_SIGNIFICANT.sub("", one.lower(), count=1) == _NOT_SIGNIFICANT.sub("", other.lower(), count=1)
