"""What passes to and from a crawl that runs as a process of its own: JSON in, and JSON lines out."""

import json
import re
from collections.abc import Mapping, Set
from typing import Any

from sitemapper.model.errors import BadValue, SitemapperError, UsageError

_ERRORS = {cls.__name__: cls for cls in (SitemapperError, UsageError)}


def encode_task(arguments: Mapping[str, Any], settings: Mapping[str, Any] | None = None) -> bytes:
    return json.dumps(_plain({"arguments": arguments, "settings": settings or {}})).encode()


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return {_plain(name): _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple | range | Set):
        return [*map(_plain, sorted(value, key=str) if isinstance(value, Set) else value)]
    if isinstance(value, type):
        if value.__module__ == "__main__" or value.__qualname__ != value.__name__:
            raise UsageError(f"the crawl's process cannot import {value.__name__}; put it in a module")
        return f"{value.__module__}.{value.__name__}"
    if value is None or isinstance(value, str | int | float):
        return value
    return value.pattern if isinstance(value, re.Pattern) else str(value)


def encode_error(error: SitemapperError) -> dict[str, Any]:
    return {"class": type(error).__name__, "args": [*map(str, error.args)], "option": error.option}


def decode_error(sent: Mapping[str, Any]) -> SitemapperError:
    if sent["class"] == BadValue.__name__:
        return BadValue(*sent["args"])
    return _ERRORS[sent["class"]](*sent["args"], option=sent["option"])


def unexpected_end(task: str, status: int) -> SitemapperError:
    return SitemapperError(f"the {task} ended unexpectedly, with status {status}")
