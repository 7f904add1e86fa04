"""Telling Sitemapper's options from a subclass's own arguments."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from sitemapper.options import Options

# scrapyd adds these to every job's arguments.
SCRAPYD_ARGUMENTS = ("_job", "_version")


def is_attribute(name: str, spider_class: type, is_subclass: bool) -> bool:
    """A subclass takes any argument, as other spiders do, unless it looks like a misspelt option."""
    if name in Options.model_fields or not is_subclass:
        return name in SCRAPYD_ARGUMENTS
    return hasattr(spider_class, name) or not get_close_matches(name, Options.model_fields, cutoff=0.75)


def with_start(arguments: Mapping[str, Any], start_urls: list[str]) -> dict[str, Any]:
    return {"start": start_urls[0], **arguments} if start_urls else dict(arguments)
