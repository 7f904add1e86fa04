"""A repository's files, as a code forge shows them and as its site generator may publish them."""

import os
import re
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, reduce
from operator import or_
from pathlib import Path
from urllib.parse import parse_qs, unquote

from w3lib.encoding import html_to_unicode

from sitemapper.folders.folder import DIRECTORY, Failure, File, LocalFolder, file_url
from sitemapper.folders.generators import GeneratedSite, find_configs
from sitemapper.model.policy import HAS_HOST_OR_SCHEME, Dialect
from sitemapper.model.urls import has_template_tag, locate, normalise
from sitemapper.model.verdicts import Reason
from sitemapper.options.ignored_files import IgnoredFiles
from sitemapper.parsing.http.media import HTML_TYPES, MARKDOWN, is_markdown, media_type_of_file

_SUBMODULE = re.compile(r"^\s*path\s*=\s*\"?(.+?)/?\"?\s*$", re.MULTILINE)


class Repository(LocalFolder):
    """*checked* are the paths of the Markdown files whose links are checked."""

    def __init__(self, root: Path, checked: list[str]) -> None:
        super().__init__(root, file_url(root))
        self.configs = find_configs(root, checked)
        self.dialect = reduce(or_, self.configs.values(), Dialect(0))
        self._checked = {*checked}
        self._site = GeneratedSite(root, self.configs, self._own_files)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in super().__getstate__().items() if name != "_ignored"}

    def target_of(self, href: str, url: str, page: str) -> str:
        """Return what a link leads to, given the *url* that a forge makes of it and its *page*.

        If only a template or the generator could tell, that is *href* itself.
        """
        address, _, fragment = href.partition("#")
        path = unquote(address.partition("?")[0])
        if has_template_tag(href):
            return url if path and self._path_at(url) else href
        if path.startswith("/../"):
            return locate(address[1:], self.url) or url
        if not self.dialect or HAS_HOST_OR_SCHEME.match(href):
            return url
        if not path:
            # To MyST, what follows a lone # may also be another file's label or path.
            is_path = Dialect.LABELS in self.dialect and "/" in fragment
            return href if is_path else self._label_url(unquote(fragment)) or url
        if not path.endswith("/") and os.path.isfile(self._path_at(url)):
            return url
        if source := self._site.source_of(path, unquote(page.removeprefix(self.url))):
            return self.url_of(self.root / source)
        if self._path_at(url):
            return url
        return self._label_url(path) or (href if self._site.may_make(path) else url)

    def look_up(self, url: str) -> File | Failure:
        address, _, query = normalise(url).partition("?")
        found = self._find(names := self._names_in(address))
        if isinstance(found, Failure):
            return self._why_missing(names) or found
        if self._is_ignored(Path(found)):
            reason = Reason.GENERATED if self.dialect and is_markdown(found) else Reason.GIT_IGNORED
            return Failure(reason, status=None)
        if os.path.isdir(found):
            if readme := self.readme_of(found):
                return File(readme, self.url_of(readme), MARKDOWN)
            return File(found, self.url_of(os.path.join(found, "")), DIRECTORY)
        if address.endswith("/") or not os.path.isfile(found):
            return Failure()
        if is_markdown(found):
            # As source text, it has an anchor for each line.
            is_plain = "plain" in parse_qs(query)
            return File(found, url, "text/plain") if is_plain else File(found, self.url_of(found), MARKDOWN)
        media = media_type_of_file(found)
        return File(found, self.url_of(found), "text/plain" if not media or media in HTML_TYPES else media)

    def readme_of(self, folder: str) -> str | None:
        """Return the path of the README that a forge shows below the folder's listing, if there is one."""
        entries = (entry for name, entry in sorted(self._listing(folder).items()) if is_markdown(name))
        readmes = (entry for entry in entries if os.path.splitext(entry.name)[0].lower() == "readme")
        return next((entry.path for entry in readmes if self._stays_inside(entry) and entry.is_file()), None)

    def _path_at(self, url: str) -> str:
        found = url in self.scope and self._find(self._names_in(normalise(url).partition("?")[0]))
        return found if isinstance(found, str) else ""

    def _label_url(self, name: str) -> str | None:
        source = self._site.labels.get(name.lower()) if Dialect.LABELS in self.dialect else None
        return source and self.url_of(self.root / source)

    def _why_missing(self, names: list[str]) -> Failure | None:
        """Return why a file that is not here may yet exist."""
        path = "/".join(filter(None, names))
        if any(f"{path}/".startswith(f"{each}/") for each in self._absent_submodules):
            return Failure(Reason.SUBMODULE, status=None)
        if self.dialect and ".." not in names and self._is_ignored(self.root / path):
            return Failure(Reason.GENERATED, "git ignores it, so a build may make it", None)
        return None

    @cached_property
    def _absent_submodules(self) -> list[str]:
        with suppress(OSError):
            paths = _SUBMODULE.findall(html_to_unicode(None, (self.root / ".gitmodules").read_bytes())[1])
            return [each for each in paths if not self._listing(str(self.root / each))]
        return []

    def _is_ignored(self, path: Path) -> bool:
        if not self._ignored or path == self.root or path not in self._ignored:
            return False
        return path.relative_to(self.root).as_posix() not in self._tracked

    @cached_property
    def _ignored(self) -> IgnoredFiles | None:
        """None without git, or if ignored files were asked for: those are not meant for the forge."""
        ignored = IgnoredFiles(self.root)
        asked = [Path(each) for each in self._checked if Path(each) in ignored]
        is_for_forge = all(each.relative_to(self.root).as_posix() in self._tracked for each in asked)
        return ignored if is_for_forge and (self.root / ".git").exists() else None

    @cached_property
    def _tracked(self) -> set[str]:
        """The files that were added to git, ignored or not, and their folders."""
        # A repository's own settings may name a monitor, which git would run.
        command = ["git", "-c", "core.fsmonitor=", "--git-dir=.git", "ls-files", "-z"]
        with suppress(OSError):
            listing = subprocess.run(command, cwd=self.root, capture_output=True).stdout
            return {*_with_folders(os.fsdecode(listing).split("\0"))}
        return set()

    def _own_files(self) -> list[str]:
        paths = self.files(self.root, IgnoredFiles(self.root).skips)
        return [Path(path).relative_to(self.root).as_posix() for path in paths]


def _with_folders(paths: Iterable[str]) -> Iterable[str]:
    for path in paths:
        while path:
            yield path
            path = path.rpartition("/")[0]
