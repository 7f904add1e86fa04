"""Failures that a person can mend. Each is shown as one line, without a traceback.

A message writes an option in backticks, as `name` or `name=value`, so that a command can respell it.
"""

from importlib.util import find_spec


class SitemapperError(Exception):
    exit_status = 3


class UsageError(SitemapperError):
    exit_status = 2


def require_extra(option: str, extra: str, module: str) -> None:
    if not find_spec(module):
        raise UsageError(f"`{option}` needs an extra; in Sitemapper's folder, run: pip install '.[{extra}]'")
