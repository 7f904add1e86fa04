"""A built site, as a static host would serve it."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from w3lib.encoding import html_to_unicode

from sitemapper.crawling.local.folder import Failure, File, LocalFolder, Moved
from sitemapper.model.errors import SitemapperError
from sitemapper.model.policy import HOST_FUNCTIONS
from sitemapper.model.urls import WEB, Mount, identity, normalise, origin_of, resolve
from sitemapper.model.verdicts import Reason, judge_status
from sitemapper.parsing.media import media_type_of_file
from sitemapper.parsing.redirect_rules import RedirectRules, Rule

INDEX = "index.html"
RULES_FILE = "_redirects"
_MAX_RULES_SIZE = 10_000_000


class StaticHost(LocalFolder):
    def __init__(self, root: Path, url: str, clean_urls: bool, index_files: Sequence[str]) -> None:
        super().__init__(root, url)
        self._clean_urls = clean_urls
        self._found: Mapping[str, str] = {}
        self._index_files = (*index_files, INDEX)
        # Rules name paths from the host's root, which is the folder itself unless it has a public URL.
        self._mount = Mount(url)
        self._public = url if url.startswith(WEB) else self._mount.to_stand_in(url)

    @cached_property
    def redirects(self) -> RedirectRules | None:
        path = self._find([RULES_FILE])
        if isinstance(path, Failure) or not os.path.isfile(path):
            return None
        if os.path.getsize(path) > _MAX_RULES_SIZE:
            raise SitemapperError(f"{path} is over {_MAX_RULES_SIZE:,} bytes")
        return RedirectRules(html_to_unicode(None, Path(path).read_bytes())[1], origin_of(self._public))

    def url_of(self, path: str | Path) -> str:
        url = super().url_of(path)
        return url[: url.rfind("/") + 1] if self.is_index(str(path)) else url

    def remember(self, paths: Mapping[str, str]) -> None:
        """By URL, files that a walk of the folder has found, and that need not be looked for again."""
        self._found = paths

    def is_index(self, path: str) -> bool:
        folder, _, name = path.rpartition(os.sep)
        return name in self._index_files and name == self.index_of(folder or os.sep)

    def index_of(self, folder: str) -> str | None:
        return next(filter(self._listing(folder).__contains__, self._index_files), None)

    def has_folder(self, url: str) -> bool:
        found = self._find(self._names_in(normalise(url)))
        return isinstance(found, str) and os.path.isdir(found)

    def look_up(self, url: str) -> File | Moved | Failure:
        found = self._look_up_file(url)
        if not self.redirects:
            return found
        is_served = isinstance(found, File) or (
            isinstance(found, Moved) and isinstance(self._look_up_file(found.url), File)
        )
        public = url if url.startswith(WEB) else self._mount.to_stand_in(url)
        path, _, query = public.removeprefix(origin_of(public)).partition("?")
        for rule, target in self.redirects.matching(path, query):
            if is_served and not rule.is_forced:
                break
            passed_on = "" if rule.arguments else query
            target = self._resolve(target, public, passed_on)
            # A rule from /a to /a/ matches both.
            if target != url:
                return self._follow(rule, target)
        return found

    def _resolve(self, target: str, base: str, query: str) -> str:
        address, hash_sign, fragment = target.partition("#")
        if query and "?" not in address:
            target = f"{address}?{query}{hash_sign}{fragment}"
        return self._mount.from_stand_in(resolve(target, base) or target)

    def _follow(self, rule: Rule, target: str) -> File | Moved | Failure:
        where = f"by line {rule.line} of {RULES_FILE}"
        if rule.status // 100 == 3:
            return Moved(target, rule.status)
        if reason := judge_status(rule.status):
            return Failure(reason, where * (rule.path != "/*"), rule.status)
        if target not in self.scope or HOST_FUNCTIONS in target:
            # The host passes the request on, and only that server or program knows the answer.
            return Moved(target, 307)
        found = self._look_up_file(identity(target))
        found = self._look_up_file(found.url) if isinstance(found, Moved) else found
        if isinstance(found, Failure):
            return Failure(detail=f"rewritten to {target} {where}")
        if self._catches_all(rule):
            return Failure(Reason.CATCH_ALL, f"no such file; rewritten {where}", rule.status)
        return found

    def _catches_all(self, rule: Rule) -> bool:
        """A single-page application's scripts decide what exists."""
        everything = f"{self._public.removeprefix(origin_of(self._public))}*"
        return rule.path in ("/*", everything) and ":splat" not in rule.target

    def _look_up_file(self, url: str) -> File | Moved | Failure:
        if path := self._found.get(url):
            return File(path, url, media_type_of_file(path))
        address, question_mark, query = normalise(url).partition("?")
        inside = self.scope.pattern.match(address)
        assert inside
        with_slash = Moved(f"{address}/{question_mark}{query}")
        if not inside[0].endswith("/"):
            return with_slash
        *folders, name = self._names_in(address)
        found = self._find([*folders, name])
        if isinstance(found, str) and not name:
            found = self._find([*folders, self.index_of(found) or INDEX])
        is_folder = isinstance(found, str) and name != "" and os.path.isdir(found)
        has_no_page = isinstance(found, Failure) or (is_folder and not self.index_of(found))
        if name and self._clean_urls and has_no_page:
            page = self._find([*folders, f"{name}.html"])
            found, is_folder = (page, False) if isinstance(page, str) else (found, is_folder)
        if isinstance(found, Failure):
            return found
        if is_folder:
            return with_slash
        if not os.path.isfile(found):
            return Failure()
        return File(found, self.url_of(found), media_type_of_file(found))
