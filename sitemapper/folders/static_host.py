"""A built site, as a static host would serve it, and where its redirect rules lead."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from sitemapper.folders.folder import Failure, File, LocalFolder, Moved
from sitemapper.folders.redirect_rules import RedirectRules, Rule
from sitemapper.folders.rule_files import REDIRECTS, VERCEL, RuleFile, read_configs, read_redirects
from sitemapper.items import Resource
from sitemapper.model.findings import as_typed
from sitemapper.model.policy import HAS_HOST_OR_SCHEME, HOST_FUNCTIONS, Policy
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
from sitemapper.parsing.http.media import media_type_of_file

INDEX = "index.html"
_MAX_RULE_SHOWN = 200
_END_OF_NAME = re.compile(r"(?:\.\w+)?/?$")
_PLACEHOLDER = re.compile(r":[A-Za-z]\w*")
_ERROR_PAGE = "404.html"
_FUNCTION = Failure(Reason.HOST_FUNCTION, status=None)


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
        """Those that hold for this folder, in the order in which a host tries them."""
        path = self._find([REDIRECTS])
        own = [read_redirects(Path(path))] if isinstance(path, str) and os.path.isfile(path) else []
        return [*own, *(file for file in self._configs if not file.publishes_instead)]

    @cached_property
    def _configs(self) -> list[RuleFile]:
        return [*read_configs(self.root)]

    @cached_property
    def redirects(self) -> RedirectRules:
        return RedirectRules(
            (rule for file in self.rule_files for rule in file.rules), origin_of(self._public)
        )

    @property
    def warnings(self) -> list[str]:
        """What the host may do otherwise than is assumed here."""
        warnings = [warning for file in self.rule_files for warning in file.warnings]
        warnings += (
            f"the rules in {file.path.name} were not used, as it publishes {file.publishes_instead}"
            for file in self._configs
            if file.publishes_instead and file.rules
        )
        is_unsaid = any(file.path.name == VERCEL and file.clean_urls is None for file in self.rule_files)
        # Without cleanUrls, Vercel serves x.html for /x only if a framework's preset says so.
        if (
            is_unsaid
            and self._clean_urls
            and not all(url.endswith(("/", f"/{_ERROR_PAGE}")) for url in self._found)
        ):
            warnings.append(f"{VERCEL} does not set cleanUrls, but /x was taken to mean x.html")
        return warnings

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
        for rule, target in self._matching(url) if self.redirects else ():
            served = self._served_at(url)
            # One file is one page, so a rule may lead to it under any spelling, even for one role only.
            if isinstance(served, File) and served == self._served_at(target) and self._ends_at(rule, target):
                return found
            if not rule.is_conditional and (rule.is_forced or not served):
                return self._follow(rule, url, target)
        return found

    @cached_property
    def _error_page(self) -> File | Failure | None:
        return self._served_at(self.url + _ERROR_PAGE)

    def _served_at(self, url: str) -> File | Failure | None:
        """Return the file or the function that answers for a URL if no rule does."""
        found = self._look_up_file(request_url(url)) if url in self.scope else None
        found = self._look_up_file(found.url) if isinstance(found, Moved) else found
        return found if isinstance(found, File) else _FUNCTION if found is _FUNCTION else None

    def _matching(self, url: str) -> Iterator[tuple[Rule, str]]:
        """Yield the rules that match a URL, in order, each with the URL that it leads to."""
        public = url if url.startswith(WEB) else self._mount.to_stand_in(url)
        path, _, query = public.removeprefix(origin_of(public)).partition("?")
        for rule, target in self.redirects.matching(path, query):
            address, hash_sign, fragment = target.partition("#")
            if query and not rule.parameters and "?" not in address:
                target = f"{address}?{query}{hash_sign}{fragment}"
            yield rule, self._mount.from_stand_in(resolve(target, public) or target)

    def _ends_at(self, rule: Rule, target: str) -> bool:
        """Whether a visitor whom the rule sends to a file gets it, and no further redirect."""
        if not rule.is_redirect:
            return not judge_status(rule.status)
        onward = (each for each, _ in self._matching(request_url(target)) if not each.is_conditional)
        return not any(each.is_forced and each.is_redirect for each in onward)

    def _follow(self, rule: Rule, url: str, target: str) -> File | Moved | Failure:
        where = f"by line {rule.line} of {rule.file}"
        found: File | Moved | Failure | None
        if rule.is_redirect:
            if self._error_page and self._served_at(target) == self._error_page:
                return Failure(detail=f"redirected to the error page {where}", status=None)
            found = Moved(target, rule.status)
        elif reason := judge_status(rule.status):
            return Failure(reason, "" if rule.path == "/*" else where, rule.status)
        elif target not in self.scope or HOST_FUNCTIONS.search(target):
            # The host passes the request on, and only that server or program knows the answer.
            return Moved(target, 307)
        elif not isinstance(found := self._served_at(target), File):
            return found or Failure(detail=f"rewritten to {target} {where}")
        if self._catches_all(rule, url, target):
            return Failure(Reason.CATCH_ALL, f"sent to one page {where}", rule.status)
        return found

    def _catches_all(self, rule: Rule, url: str, target: str) -> bool:
        """Whether the rule sends a made-up name beside the URL to the same page, and so proves nothing."""
        address, question_mark, query = url.partition("?")
        # A rule that redirects its own target is a loop.
        if not rule.placeholders or address == request_url(target).partition("?")[0]:
            return False
        # A redirect for a folder that is gone says where its pages went.
        section = self._mount.from_stand_in(f"{origin_of(self._public)}{rule.fixed_start.rstrip('/')}/")
        if rule.is_redirect and section in self.scope and not self.has_folder(section):
            return False
        made_up = _END_OF_NAME.sub(r"0\g<0>", address, count=1) + question_mark + query
        others = (other for each, other in self._matching(made_up) if each is rule)
        # A file is served alike whatever the query, but a browser takes that along a redirect.
        return made_up in self.scope and any(
            other == target if rule.is_redirect else self._served_at(other) == self._served_at(target)
            for other in others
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
        if has_no_page and (page := self._file_by_other_name([*folders, name])):
            found, is_folder = page, False
        if isinstance(found, Failure):
            is_api = [*folders, name][0] == "api" and any(file.has_functions for file in self.rule_files)
            return _FUNCTION if is_api else found
        if is_folder:
            return with_slash
        if not os.path.isfile(found):
            return Failure()
        return File(found, self.url_of(found), media_type_of_file(found))

    def _file_by_other_name(self, names: list[str]) -> str | None:
        """Return the path of x if the host serves that for /x/, or of x.html if it serves that for /x."""
        if names[1:] and not names[-1] and any(file.ignores_last_slash for file in self.rule_files):
            names = names[:-1]
        *folders, name = names
        if not name:
            return None
        is_clean = self._clean_urls and all(file.clean_urls is not False for file in self.rule_files)
        paths = (self._find([*folders, name + suffix]) for suffix in (("", ".html") if is_clean else ("",)))
        return next((path for path in paths if isinstance(path, str) and os.path.isfile(path)), None)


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
        for line, words in file.faults:
            links.add_faulty(f'malformed rule "{one_line(words)[:_MAX_RULE_SHOWN]}"', "", "redirect", line)
        kind = Kind.ASSET if url in host.scope else Kind.EXTERNAL
        links.pack((resource := Resource(url, kind, status=200, content_type="text/plain")).notes)
        yield resource


def _certain_target(rule: Rule, host: StaticHost, links: LinkCollector, sources: list[str]) -> str | None:
    """Return the part of a rule's target that can be checked, if any, given all rules' sorted *sources*.

    Of a target with placeholders, only the folder before them can be known to be missing.
    """
    if not rule.target.startswith(("/", *WEB)):
        # A relative target depends on the URL that was asked for.
        is_known = not (rule.placeholders or HAS_HOST_OR_SCHEME.match(rule.target))
        return folder_of(rule.source) + rule.target if is_known else None
    # A condition may fill in names too, as Vercel's `has` does.
    from_conditions = _PLACEHOLDER.findall(rule.target) if rule.is_conditional else []
    starts = [
        at for each in (*rule.placeholders, *from_conditions, "$1") if (at := rule.target.find(each)) >= 0
    ]
    if not starts:
        return rule.target
    href = folder_of(rule.target[: min(starts)])
    url = links.target(href)
    if url not in host.scope or host.has_folder(url) or not isinstance(host.look_up(url), Failure):
        return None
    # Other rules may take over there, and a rule for a role may guard what a program serves.
    first = bisect_left(sources, href)
    return None if any(each.startswith(href) for each in sources[first : first + 1]) else href
