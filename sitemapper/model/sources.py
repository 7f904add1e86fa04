"""Places in local files."""

from pathlib import Path
from typing import NamedTuple

from sitemapper.model.text import printable


class Source(NamedTuple):
    """Where a link was written. Without a file, that is not known."""

    file: str = ""
    line: int = 0


def as_typed(path: Path) -> str:
    """Relative to the current folder if it is inside, as code scanning wants paths from a project's root."""
    return printable((path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix())
