"""A repository's files, as a code forge shows them and as its site generator may publish them."""

import os
import posixpath
import re
from contextlib import suppress
from functools import cached_property, reduce
from operator import or_
from pathlib import Path
from urllib.parse import parse_qs, unquote

from w3lib.encoding import html_to_unicode

from sitemapper.folders.folder import DIRECTORY, Failure, File, LocalFolder, file_url
from sitemapper.folders.generated_site import GeneratedSite, path_from
from sitemapper.folders.generators import find_sites
from sitemapper.model.policy import HAS_HOST_OR_SCHEME, LOCAL_PATH, Dialect
from sitemapper.model.urls import has_template_tag, locate, normalise
from sitemapper.model.verdicts import Reason
from sitemapper.options.ignored_files import IgnoredFiles, repository_root
from sitemapper.parsing.http.media import HTML_TYPES, MARKDOWN, is_markdown, media_type_of_file

_SUBMODULE = re.compile(r"^\s*path\s*=\s*\"?(.+?)/?\"?\s*$", re.MULTILINE)
# MkDocs' extensions number their tabs and lines of code so, as in #__tabbed_1_2.
_MADE_ANCHORS = ("__tabbed_", "__codelineno-", "__span-")
_DRIVE = re.compile(r"[A-Za-z]:[/\\]")
# The forge copies these into a pull request or an issue, and their links start from its address.
_FORGE_TEMPLATE = re.compile(r"(?:\.github/|docs/)?(?:pull_request|issue)_template[./]", re.IGNORECASE)
# MyST puts none of these in a heading's anchor.
_NO_HEADING = re.compile(r"[/.A-Z]")


class Repository(LocalFolder):
    """*checked* are the paths of the Markdown files whose links are checked."""

    def __init__(self, root: Path, checked: list[str]) -> None:
        super().__init__(root, file_url(root))
        self.configs = find_sites(root, checked)
        self.dialect = reduce(or_, (site.dialect for site in self.configs.values()), Dialect(0))
        self._checked = {*checked}
        self._site = GeneratedSite(root, [*self.configs.values()], self._own_files)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in super().__getstate__().items() if name != "_ignored"}

    def dialect_of_site(self, page: str) -> Dialect:
        """Return the dialect of just the sites that publish the page at this URL."""
        return self._site.dialect_at(self._from_root(page))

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
        file = self._from_root(page)
        if _DRIVE.match(path) or (url in self.scope and self._leaves_repository(path, file)):
            return LOCAL_PATH + href
        if HAS_HOST_OR_SCHEME.match(href):
            return url
        if path.startswith("../") and _FORGE_TEMPLATE.match(file) and not self._path_at(url):
            return locate(address, self.url) or url
        if path.startswith("/") or (path.startswith("..") and not self._path_at(url)):
            url = self._url_in_submodule(path, file) or url
        return (self._target_on_site(path, unquote(fragment), url, file) or href) if self.dialect else url

    def _leaves_repository(self, path: str, page: str) -> bool:
        """Whether a path depends on where the repository is checked out."""
        from_root = posixpath.normpath(posixpath.join(posixpath.dirname(page), path))
        return path.lower().startswith("file:") or (from_root.startswith("../") and bool(self._ignored))

    def _url_in_submodule(self, path: str, page: str) -> str | None:
        """Return what a path means on a page of a submodule, which the forge shows as a repository."""
        top = repository_root((self.root / page).parent)
        if not top or self.root not in top.parents:
            return None
        if path.startswith("/"):
            return self.url_of(top / path_from("", path))
        from_top = posixpath.normpath((self.root / page).parent.relative_to(top) / path)
        return locate(from_top, self.url) if from_top.startswith("../") else None

    def _target_on_site(self, path: str, fragment: str, url: str, page: str) -> str | None:
        """Return what a link leads to once the site is built, or None if only that could tell."""
        found = self._path_at(url)
        if found and Dialect.PLUGINS in self.dialect and fragment.startswith(_MADE_ANCHORS):
            return None
        if not path:
            # To MyST, what follows a lone # may also be another file's label, a path, or a class or method.
            is_elsewhere = Dialect.LABELS in self._site.dialect_at(page) and _NO_HEADING.search(fragment)
            return self._label_url(fragment) or (None if is_elsewhere else url)
        is_file = not path.endswith("/") and os.path.isfile(found)
        if not is_file and (source := self._site.source_of(path, page)):
            found, url = str(self.root / source), self.url_of(self.root / source)
        if found:
            is_left_out = self._site.leaves_out(Path(found).relative_to(self.root).as_posix(), page)
            return None if is_left_out else url
        return self._label_url(path) or (None if self._site.may_make(path, page) else url)

    def look_up(self, url: str) -> File | Failure:
        address, _, query = normalise(url).partition("?")
        found = self._find(names := self._names_in(address))
        if isinstance(found, Failure):
            return self._why_missing(names) or found
        if self._is_ignored(Path(found)):
            may_be_built = self._site.dialect_at("/".join(names)) or (self.dialect and is_markdown(found))
            return Failure(Reason.GENERATED if may_be_built else Reason.GIT_IGNORED, status=None)
        if os.path.isdir(found):
            if self._lacks_files(found):
                return Failure(Reason.GIT_IGNORED, "git keeps no folder that has no files", None)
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

    def _from_root(self, page: str) -> str:
        """Return the path of the page at this URL, from the repository's root."""
        return unquote(page.removeprefix(self.url))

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
        sources = [path] if media_type_of_file(path) else [path, f"{path}.md", f"{path}.rst"]
        if self.dialect and ".." not in names and any(self._is_ignored(self.root / each) for each in sources):
            return Failure(Reason.GENERATED, "git ignores it, so a build may make it", None)
        return None

    @cached_property
    def _absent_submodules(self) -> list[str]:
        with suppress(OSError):
            paths = _SUBMODULE.findall(html_to_unicode(None, (self.root / ".gitmodules").read_bytes())[1])
            return [each for each in paths if not self._listing(str(self.root / each))]
        return []

    def _is_ignored(self, path: Path) -> bool:
        """Whether git ignores it. An ignored file that is checked, and its ignored folder, do not count."""
        ignored = self._ignored
        if not (ignored and ignored.ignores(path)):
            return False
        return not any(each in self._asked and ignored.ignores(each) for each in (path, *path.parents))

    def _lacks_files(self, folder: str) -> bool:
        """Whether git would keep nothing of a folder. It does keep a symlink and a submodule."""
        if not self._ignored or os.path.relpath(folder, self.root) in self._absent_submodules:
            return False
        entries = (each for each in self._listing(folder).values() if not self._is_ignored(Path(each)))
        return all(each.is_dir(follow_symlinks=False) and self._lacks_files(each.path) for each in entries)

    @cached_property
    def _ignored(self) -> IgnoredFiles | None:
        return IgnoredFiles(self.root) if repository_root(self.root) else None

    @cached_property
    def _asked(self) -> set[Path]:
        """The checked files that git ignores, and their folders."""
        files = (each for each in map(Path, self._checked) if self._ignored and self._ignored.ignores(each))
        return {each for file in files for each in (file, *file.parents)}

    def _own_files(self) -> list[str]:
        paths = self.files(self.root, (self._ignored or IgnoredFiles(self.root)).skips)
        return [Path(path).relative_to(self.root).as_posix() for path in paths]
