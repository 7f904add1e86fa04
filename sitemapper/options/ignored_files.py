"""Which files of a project git ignores, as they are not its own work, and where its root is."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from w3lib.encoding import html_to_unicode

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# These are ignored with or without a .gitignore.
_ALWAYS_IGNORED = frozenset({".git", ".hg", ".svn", "node_modules"})


def repository_root(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def assumed_root(folder: Path) -> Path:
    """Return the root of a project that is in no repository: the current folder, if that holds *folder*."""
    return Path.cwd() if folder.is_relative_to(Path.cwd()) else folder


class IgnoredFiles:
    """What git would ignore below *top*. The user named *top*, so it is never ignored itself."""

    def __init__(self, top: Path) -> None:
        self._top = top
        self._root = repository_root(top) or assumed_root(top)
        self._rules_in = cache(_rules_in)
        between = (each for each in (top, *top.parents) if self._root in each.parents)
        if any(map(self.skips, between)):
            self._root = top

    def skips(self, entry: os.DirEntry[str] | Path) -> bool:
        """Whether it is ignored, given that its folder is not. The nearest rule decides."""
        path, is_folder = Path(entry), entry.is_dir()
        if path.name in _ALWAYS_IGNORED or (is_folder and _is_virtual_environment(path)):
            return True
        for folder in path.parents:
            if rules := self._rules_in(folder):
                name = path.relative_to(folder).as_posix()
                verdict = rules.check_file(f"{name}/" if is_folder else name).include
                if verdict is not None:
                    return verdict
            if folder == self._root:
                break
        return False

    def __contains__(self, file: Path) -> bool:
        folders = (folder for folder in file.parents if self._top in folder.parents)
        return any(map(self.skips, [*folders, file]))


def _is_virtual_environment(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").is_file()


def _rules_in(folder: Path) -> "GitIgnoreSpec | None":
    files = [file for file in (folder / ".git/info/exclude", folder / ".gitignore") if file.is_file()]
    if not files:
        return None
    # Imported late, as a built site has no need of it.
    from pathspec import GitIgnoreSpec

    lines = (line for file in files for line in html_to_unicode(None, file.read_bytes())[1].splitlines())
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def _is_pattern(line: str) -> bool:
    """Whether the line is a valid gitignore pattern. Git skips one that is not."""
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([line], backend="simple")
    except ValueError:
        return False
    return True
