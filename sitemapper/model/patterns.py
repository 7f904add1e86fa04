"""Naming a family of URLs: for a reader, and as a regular expression for an option."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from sitemapper.model.queries import MASK, arguments_of, is_token, path_of
from sitemapper.model.series import from_root


class _Outline(NamedTuple):
    """What URLs with the same parameter names have in common. None stands for what differs, or is random."""

    # The segments at the beginning of their paths and, if their depths differ, those at the end.
    head: list[str | None]
    tail: list[str | None] | None
    parameters: list[tuple[str, str | None]]


def describe(urls: Collection[str]) -> str:
    """Return a path such as `/shop/*?colour=…&sort=up`."""
    head, tail, parameters = _outline(urls)
    segments = head if tail is None else [*head, "**", *tail]
    path = "/".join("*" if each is None else each for each in segments)
    query = "&".join(f"{name}=…" if text is None else text for name, text in parameters)
    return f"{path}?{query}" if query else path


def pattern_for(urls: Collection[str]) -> str:
    """Return a regular expression that matches them whole, and others that differ only where they do."""
    head, tail, parameters = _outline(urls)
    paths = [from_root(path_of(url)).split("/") for url in urls]
    first = [_any_like([path[at] for path in paths], each, "[^/?]*") for at, each in enumerate(head)]
    middle = "" if tail is None else "(/[^?]*)?" + "".join(f"/{_escape(each or '')}" for each in tail)
    values = [[each.value for each in arguments_of(url)] for url in urls]
    query = "[&;]".join(
        _escape(text)
        if text and "=" not in text
        else f"{_escape(name)}={_any_like(column, text and text.partition('=')[2], '[^&;]*')}"
        for (name, text), column in zip(parameters, zip(*values, strict=False), strict=False)
    )
    return f"//[^/]+{'/'.join(first)}{middle}{'[?;]' + query if query else ''}$"


def _any_like(texts: Collection[str], common: str | None, anything: str) -> str:
    if all(map(str.isdecimal, texts)):
        return r"\d+"
    return anything if common is None else _escape(common)


def _outline(urls: Collection[str]) -> _Outline:
    paths = [from_root(path_of(url)).split("/") for url in urls]
    head, tail = [*_common(zip(*paths, strict=False))], None
    if len({*map(len, paths)}) > 1:
        head = _until_different(head)
        tail = _until_different(_common(zip(*(each[: len(head) - 1 : -1] for each in paths), strict=False)))[
            ::-1
        ]
    everywhere = set.intersection(*({*arguments_of(url)} for url in urls))
    parameters = [
        (
            each.text.partition("=")[0],
            each.text if each in everywhere and not _is_random(each.value) else None,
        )
        for each in arguments_of(min(urls))
    ]
    return _Outline(head, tail, parameters)


def _common(columns: Iterable[tuple[str, ...]]) -> Iterator[str | None]:
    return (column[0] if len({*column}) == 1 and not _is_random(column[0]) else None for column in columns)


def _until_different(segments: Iterable[str | None]) -> list[str | None]:
    found = [*segments, None]
    return found[: found.index(None)]


def _is_random(text: str) -> bool:
    return text == MASK or is_token(text)


def _escape(text: str) -> str:
    return re.escape(text).replace(r"\-", "-")
