"""Printing results, and messages with options spelt as the person would type them."""

import os
import sys
from collections.abc import Iterable

import orjson

from sitemapper.model.errors import SitemapperError, Spelling, spell
from sitemapper.model.text import IN_JSON, printable, without_commands

# The exit status of a check, an audit or a comparison that fails.
FOUND_FAULTS = 1


class Verbatim(str):
    """A message that names no option, whatever it has in backticks."""


def as_argument(name: str, value: str | None) -> str:
    return name if value is None else f"-a {name}={value}"


def as_flag(name: str, value: str | None) -> str:
    flag = name.replace("_", "-")
    if name == "start":
        return "START" if value is None else f"a {value} to start from"
    if value in (None, "true", "false"):
        return f"--no-{flag}" if value == "false" else f"--{flag}"
    return f"--{flag} {value}"


def for_display(message: str, spelling: Spelling) -> str:
    return without_commands(printable(message if isinstance(message, Verbatim) else spell(message, spelling)))


def say(message: str, spelling: Spelling = as_flag) -> None:
    print(for_display(message, spelling), file=sys.stderr)


def complain(message: object, spelling: Spelling = as_flag) -> None:
    say(f"error: {message}", spelling)


def show(lines: Iterable[str]) -> None:
    write_out(without_commands("".join(f"{printable(line)}\n" for line in lines)))


def show_json(value: object) -> None:
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    text = orjson.dumps(value, lambda named_tuple: named_tuple._asdict(), layout).decode()
    write_out(without_commands(text, IN_JSON))


def write_out(text: str) -> None:
    """Write results to standard output, in UTF-8 whatever the locale."""
    try:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.flush()
    except OSError as error:
        # Python must not try the rest again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader such as `head` has all that it wants.
        if not isinstance(error, BrokenPipeError):
            raise SitemapperError(f"standard output was not written: {error.strerror}") from None
