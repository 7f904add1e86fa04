"""Which files of a project git ignores, as they are not its own work, and where its root is."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

# These are ignored with or without a .gitignore.
_ALWAYS_IGNORED = frozenset({".git", ".hg", ".svn", "node_modules"})


def repository_root(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def assumed_root(folder: Path) -> Path:
    """Return the root of a project that is in no repository: the current folder, if that holds *folder*."""
    return Path.cwd() if folder.is_relative_to(Path.cwd()) else folder


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    ignores: bool
    is_for_folders: bool

    def matches(self, name: str, is_folder: bool) -> bool:
        found = (is_folder or not self.is_for_folders) and self.pattern.search(name)
        # pathspec also matches what lies inside a folder that the pattern names, and marks that with a group.
        return bool(found and not found.lastgroup)


class IgnoredFiles:
    """What git would ignore below *top*. The user named *top*, so it is never ignored itself."""

    def __init__(self, top: Path) -> None:
        self._top = top
        self._root = repository_root(top) or assumed_root(top)
        self._rules_in = cache(_rules_in)
        self._tracked_in = cache(_tracked_in)
        self._excludes_folder = cache(partial(self._excludes, is_folder=True))
        if self._excludes_folder(top):
            self._root = top
            self._excludes_folder.cache_clear()

    def skips(self, entry: os.DirEntry[str] | Path) -> bool:
        """Whether it is passed over, given that its folder is not."""
        return _is_foreign(path := Path(entry)) or self.ignores(path)

    def __contains__(self, file: Path) -> bool:
        folders = (folder for folder in file.parents if self._top in folder.parents)
        return any(map(self.skips, [*folders, file]))

    def ignores(self, path: Path) -> bool:
        """Whether a rule excludes it or a folder above it, and it was never added to git."""
        if not self._excludes(path, os.path.isdir(path)):
            return False
        root = repository_root(path.parent)
        return not root or path.relative_to(root).as_posix() not in self._tracked_in(root)

    def _excludes(self, path: Path, is_folder: bool) -> bool:
        """The last rule of the nearest file decides. Those of a repository end at its submodules."""
        if path == self._root or not path.is_relative_to(self._root):
            return False
        if _is_foreign(path) or self._excludes_folder(path.parent):
            return True
        for folder in path.parents:
            if rules := self._rules_in(folder):
                name = path.relative_to(folder).as_posix()
                if rule := next((each for each in reversed(rules) if each.matches(name, is_folder)), None):
                    return rule.ignores
            if folder == self._root or os.path.exists(folder / ".git"):
                break
        return False


def _is_foreign(path: Path) -> bool:
    """Whether it is a tool's own folder or a virtual environment."""
    return path.name in _ALWAYS_IGNORED or os.path.isfile(path / "pyvenv.cfg")


def _tracked_in(root: Path) -> set[str]:
    """Return the files that were added to git, ignored or not, and their folders."""
    # A repository's own settings may name a monitor, which git would run.
    command = ["git", "-c", "core.fsmonitor=", "--git-dir=.git", "ls-files", "-z"]
    paths = set()
    with suppress(OSError):
        for path in os.fsdecode(subprocess.run(command, cwd=root, capture_output=True).stdout).split("\0"):
            while path:
                paths.add(path)
                path = path.rpartition("/")[0]
    return paths


def _rules_in(folder: Path) -> list[_Rule]:
    files = filter(os.path.isfile, (folder / ".git/info/exclude", folder / ".gitignore"))
    return [rule for file in files for rule in _parse_rules(html_to_unicode(None, file.read_bytes())[1])]


def _parse_rules(text: str) -> Iterator[_Rule]:
    # Imported late, as a built site has no need of it.
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    for line in text.splitlines():
        is_for_folders = line.rstrip().endswith("/")
        # Git skips a pattern that is not valid.
        with suppress(ValueError, re.error):
            rule = GitIgnoreSpecPattern(line.rstrip()[:-1] if is_for_folders else line)
            if rule.regex:
                yield _Rule(rule.regex, bool(rule.include), is_for_folders)
