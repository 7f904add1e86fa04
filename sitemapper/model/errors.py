"""Failures that a person can fix. Each is shown as one line, without a traceback.

A message writes an option in backticks, as `name` or `name=value`, so that each front end can spell it.
"""

import re
from collections.abc import Callable
from importlib.util import find_spec

# Given an option's name and perhaps a value, how a person would type them.
Spelling = Callable[[str, str | None], str]

_OPTION = re.compile(r"`([\w-]+)(?:=([^`]*))?`")


class SitemapperError(Exception):
    """What went wrong, in one line. `option` names the option that is at fault, if one is."""

    exit_status = 3

    def __init__(self, *args: object, option: str | None = None) -> None:
        super().__init__(*args)
        self.option = option

    @property
    def problem(self) -> str:
        """The message, for a place that shows which option it is about."""
        return str(self)


class UsageError(SitemapperError):
    exit_status = 2


class BadValue(UsageError):
    """An invalid value. *source* is its option, or else a setting or whatever the value came from."""

    def __init__(self, source: str, problem: str) -> None:
        option = source if source.isidentifier() and source.islower() else None
        super().__init__(source, problem, option=option)

    def __str__(self) -> str:
        source, problem = self.args
        return f"`{source}`: {problem}" if self.option else f"{source}: {problem}"

    @property
    def problem(self) -> str:
        return str(self.args[1] if self.option else self)


def as_named(name: str, value: str | None) -> str:
    return name if value is None else f"{name}={value}"


def spell(message: object, spelling: Spelling = as_named) -> str:
    return _OPTION.sub(lambda option: spelling(option[1], option[2]), str(message))


def require_extra(option: str, extra: str, module: str) -> None:
    if not find_spec(module):
        advice = f"in Sitemapper's folder, run: pip install '.[{extra}]'"
        raise UsageError(f"`{option}` needs an extra; {advice}", option=option)
