"""A built site, as a static host would serve it, and where its redirect rules lead."""

import os
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from sitemapper.folders.folder import Failure, File, LocalFolder, Moved
from sitemapper.folders.redirect_rules import RedirectRules, Rule
from sitemapper.folders.rule_files import REDIRECTS, RuleFile, read_configs, read_redirects
from sitemapper.items import Resource
from sitemapper.model.findings import as_typed
from sitemapper.model.policy import HOST_FUNCTIONS, Policy
from sitemapper.model.text import one_line
from sitemapper.model.urls import (
    LIST_SCHEME,
    WEB,
    Mount,
    folder_of,
    normalise,
    origin_of,
    request_url,
    resolve,
)
from sitemapper.model.verdicts import Kind, Reason, judge_status
from sitemapper.parsing.collector import LinkCollector
from sitemapper.parsing.http.media import HTML_TYPES, media_type_of_file

INDEX = "index.html"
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
    def rule_files(self) -> list[RuleFile]:
        """In the order in which a host tries them."""
        path = self._find([REDIRECTS])
        own = [read_redirects(Path(path))] if isinstance(path, str) and os.path.isfile(path) else []
        return [*own, *read_configs(self.root)]

    @cached_property
    def redirects(self) -> RedirectRules:
        return RedirectRules(
            (rule for file in self.rule_files for rule in file.rules), origin_of(self._public)
        )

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
            if rule.is_forced or not is_served:
                target = self._resolve(target, public, "" if rule.parameters else query)
                return self._follow(rule, path, target)
        return found

    def _resolve(self, target: str, base: str, query: str) -> str:
        address, hash_sign, fragment = target.partition("#")
        if query and "?" not in address:
            target = f"{address}?{query}{hash_sign}{fragment}"
        return self._mount.from_stand_in(resolve(target, base) or target)

    def _follow(self, rule: Rule, path: str, target: str) -> File | Moved | Failure:
        where = f"by line {rule.line} of {rule.file}"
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
        if self._catches_all(rule) or _stands_in_for_asset(rule, path, found):
            return Failure(Reason.CATCH_ALL, f"no such file; rewritten {where}", rule.status)
        return found

    def _catches_all(self, rule: Rule) -> bool:
        """Whether the rule rewrites every URL to one page, whose scripts then decide what exists."""
        own_path = self._public.removeprefix(origin_of(self._public))
        is_fixed = not any(each in rule.target for each in rule.placeholders)
        return (
            is_fixed
            and rule.fixed_start in ("/", own_path)
            and rule.target_for(f"{own_path}a/b/c", {}) is not None
        )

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


def _stands_in_for_asset(rule: Rule, path: str, found: File | Moved) -> bool:
    """Whether a wildcard answers with a page where a script, a style or an image was asked for."""
    is_asset = media_type_of_file(path).startswith(("image/", "font/", "text/css", "text/javascript"))
    is_page = isinstance(found, File) and media_type_of_file(found.path) in HTML_TYPES
    return is_asset and is_page and bool(rule.placeholders)


def read_rule_targets(host: StaticHost, policy: Policy) -> Iterator[Resource]:
    """Yield, for each file of rules, a resource that links to their targets as a page would."""
    sources = sorted(rule.source for file in host.rule_files for rule in file.rules)
    for file in host.rule_files:
        url = host.url + REDIRECTS if file.path.name == REDIRECTS else LIST_SCHEME + as_typed(file.path)
        links = LinkCollector(host.url, "utf-8", policy)
        for rule in file.rules:
            href = _certain_target(rule, host, links, sources)
            if href and "#" in href:
                # Only a page link has its anchor checked.
                links.add_pages([href], [rule.source], ["redirect"], [rule.line])
            elif href:
                links.add_asset(href, rule.source, "redirect", rule.line)
        for line, words in file.faults.items():
            links.add_faulty(f'malformed rule "{one_line(words)[:_MAX_RULE_SHOWN]}"', "", "redirect", line)
        kind = Kind.ASSET if url in host.scope else Kind.EXTERNAL
        links.pack((resource := Resource(url, kind, status=200, content_type="text/plain")).notes)
        yield resource


def _certain_target(rule: Rule, host: StaticHost, links: LinkCollector, sources: list[str]) -> str | None:
    """Return the part of a rule's target that can be checked, if any, given all rules' sorted *sources*.

    Of a target with placeholders, only the folder before them can be known to be missing.
    """
    if not rule.target.startswith(("/", *WEB)):
        return None
    starts = [at for each in (*rule.placeholders, "$1") if (at := rule.target.find(each)) >= 0]
    if not starts:
        return rule.target
    href = folder_of(rule.target[: min(starts)])
    url = links.target(href)
    if url not in host.scope or host.has_folder(url) or not isinstance(host.look_up(url), Failure):
        return None
    # Other rules may take over there, and a rule for a role may guard what a program serves.
    first = bisect_left(sources, href)
    return None if any(each.startswith(href) for each in sources[first : first + 1]) else href
