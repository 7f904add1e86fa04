"""Failures that a person can mend. Each is shown as one line, without a traceback.

A message writes an option in backticks, as `name` or `name=value`, so that a command can respell it.
"""


class SitemapperError(Exception):
    exit_status = 3


class UsageError(SitemapperError):
    exit_status = 2
