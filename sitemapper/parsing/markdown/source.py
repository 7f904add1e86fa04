"""The text of a Markdown file, and the lines in it that include other text or define a label."""

import re
from contextlib import suppress
from pathlib import Path

from w3lib.encoding import html_to_unicode

# A line that the generator replaces with other text, which may have headings and definitions.
INCLUDE = re.compile(
    r"^[ \t]*(?:-+8<-+|\{!|\{\{|\{%(?!-?\s*(?:end|raw|highlight|comment|#))|<!--\s*@include|<<<"
    r"|import .*\.mdx?['\"]|[`:]{3,}\{(?:include|eval-rst|auto|py:|click)|\.\. (?:md)?include::).*",
    re.MULTILINE,
)
# MyST's "(name)=" and ":name: name", and reStructuredText's ".. _name:".
LABEL = re.compile(r"^[ \t]*(?:\((?=\S+\)=)|\.\. _|:(?:name|label): )([^\s()]*[^\s():])", re.MULTILINE)
_MAX_READ = 1_000_000


def read_source(path: Path) -> str:
    """Return the start of a file's text, or nothing if it cannot be read."""
    with suppress(OSError):
        # Opening a named pipe would wait for ever.
        if path.is_file():
            with open(path, "rb") as file:
                return decode(file.read(_MAX_READ))
    return ""


def decode(body: bytes) -> str:
    """Return a file's text. A `<meta charset>` in Markdown is an example, so it is hidden from the guess."""
    encoding = html_to_unicode(None, body.replace(b"<", b" "))[0]
    return body.decode(encoding, "replace").removeprefix("\ufeff")
