"""A built site, as a static host would serve it, and where the rules of its `_redirects` file lead."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from w3lib.encoding import html_to_unicode

from sitemapper.folders.folder import Failure, File, LocalFolder, Moved
from sitemapper.folders.redirect_rules import PLACEHOLDER, RedirectRules, Rule
from sitemapper.items import Resource
from sitemapper.model.errors import SitemapperError
from sitemapper.model.policy import HOST_FUNCTIONS, Policy
from sitemapper.model.text import one_line
from sitemapper.model.urls import WEB, Mount, folder_of, normalise, origin_of, request_url, resolve
from sitemapper.model.verdicts import Kind, Reason, judge_status
from sitemapper.parsing.collector import LinkCollector
from sitemapper.parsing.http.media import media_type_of_file

INDEX = "index.html"
_RULES_FILE = "_redirects"
_MAX_RULES_SIZE = 10_000_000
_MAX_RULE_SHOWN = 200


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
        path = self._find([_RULES_FILE])
        if isinstance(path, Failure) or not os.path.isfile(path):
            return None
        if os.path.getsize(path) > _MAX_RULES_SIZE:
            raise SitemapperError(f"{path} is over {_MAX_RULES_SIZE:,} bytes")
        return RedirectRules(html_to_unicode(None, Path(path).read_bytes())[1], origin_of(self._public))

    def url_of(self, path: str | Path) -> str:
        url = super().url_of(path)
        return url[: url.rfind("/") + 1] if self.is_index(str(path)) else url

    def remember(self, paths: Mapping[str, str]) -> None:
        """Keep the paths, by URL, that a walk of the folder has found, to save looking them up again."""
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
            passed_on = "" if rule.parameters else query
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
        where = f"by line {rule.line} of {_RULES_FILE}"
        if rule.status // 100 == 3:
            return Moved(target, rule.status)
        if reason := judge_status(rule.status):
            return Failure(reason, "" if rule.path == "/*" else where, rule.status)
        if target not in self.scope or HOST_FUNCTIONS in target:
            # The host passes the request on, and only that server or program knows the answer.
            return Moved(target, 307)
        found = self._look_up_file(request_url(target))
        found = self._look_up_file(found.url) if isinstance(found, Moved) else found
        if isinstance(found, Failure):
            return Failure(detail=f"rewritten to {target} {where}")
        if self._catches_all(rule):
            return Failure(Reason.CATCH_ALL, f"no such file; rewritten {where}", rule.status)
        return found

    def _catches_all(self, rule: Rule) -> bool:
        """Whether the rule rewrites every URL to one page, whose scripts then decide what exists."""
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


def read_rule_targets(host: StaticHost, policy: Policy) -> Resource | None:
    if not host.redirects:
        return None
    resource = Resource(host.url + _RULES_FILE, Kind.ASSET, status=200, content_type="text/plain")
    links = LinkCollector(host.url, "utf-8", policy)
    for rule in host.redirects.rules:
        href = _certain_target(rule, host, links)
        if href and "#" in href:
            # Only a page link has its anchor checked.
            links.add_pages([href], [rule.source], ["redirect"], [rule.line])
        elif href:
            links.add_asset(href, rule.source, "redirect", rule.line)
    for line, words in host.redirects.faults.items():
        links.add_faulty(f'malformed rule "{one_line(words)[:_MAX_RULE_SHOWN]}"', "", "redirect", line)
    links.pack(resource.notes)
    return resource


def _certain_target(rule: Rule, host: StaticHost, links: LinkCollector) -> str | None:
    """Return the part of a rule's target that can be checked, if any.

    Of a target with placeholders, only the folder before them can be known to be missing.
    """
    if not rule.target.startswith(("/", *WEB)) and rule.names:
        return None
    starts = (each.start() for each in PLACEHOLDER.finditer(rule.target) if each[1] in rule.names)
    if (start := next(starts, None)) is None:
        return rule.target if rule.target.startswith(("/", *WEB)) else folder_of(rule.source) + rule.target
    href = folder_of(rule.target[:start])
    url = links.target(href)
    if url not in host.scope or host.has_folder(url) or not isinstance(host.look_up(url), Failure):
        return None
    assert host.redirects
    # Other rules may take over there.
    others = (other for other in host.redirects.rules if other is not rule)
    return None if any(other.source.startswith(href) for other in others) else href
