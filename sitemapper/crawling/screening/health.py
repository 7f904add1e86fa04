"""Noticing that the site has gone down, or that the crawl has lost its login."""

from collections import defaultdict
from operator import itemgetter
from typing import NamedTuple

from sitemapper.crawling.pending import Probing, ask_all
from sitemapper.items import Resource
from sitemapper.model.conclusions import Conclusions
from sitemapper.model.families import from_root
from sitemapper.model.fingerprint import Controls
from sitemapper.model.parameters import has_parameters, path_of
from sitemapper.model.verdicts import BAD, NOT_READ, Kind, Reason, Verdict

_MAX_FOLDERS = 5
# Fewer broken links than this are no reason to doubt the site, unless its server failed.
_MANY, _MANY_WITH_CREDENTIALS = 10, 5
_RETRIED = 4
_SERVER_FAILURES = {Reason.SERVER_ERROR, Reason.REFUSED, Reason.NO_SUCH_HOST, Reason.BAD_CERTIFICATE}
_DOWN = _SERVER_FAILURES | NOT_READ
_REFUSALS = (Reason.ACCESS_DENIED, Reason.TEMPORARY, Reason.CATCH_ALL)


class Sample(NamedTuple):
    """A page that worked."""

    links: int
    url: str
    title: str
    controls: Controls


class HealthCheck:
    """Detects an outage or a lost login by requesting pages again that worked at first.

    A failure, a refusal or a login form proves nothing, as any site has some. The proof is a page that
    worked, and no longer does.
    """

    def __init__(self, has_credentials: bool, conclusions: Conclusions) -> None:
        self._has_credentials = has_credentials
        self._conclusions = conclusions
        self._start: Sample | None = None
        # By main folder, the page with the most links, as that is the least likely to be an action's answer.
        self._worked: dict[str, Sample] = {}
        self._broken: dict[str, Reason] = {}
        self._doubted: set[str] = set()
        # By answer, the first URL that gave it, and any others. Nearly every page has an answer of its own.
        self._first_by_answer: dict[int, str] = {}
        self._others_by_answer: defaultdict[int, list[str]] = defaultdict(list)

    def observe(self, page: Resource, is_start: bool) -> None:
        controls, folder = page.notes.controls, _main_folder(page.url)
        if page.verdict is Verdict.BROKEN and page.reason:
            self._broken[page.url] = page.reason
        if page.kind is not Kind.PAGE:
            return
        if page.notes.is_html or page.redirect_to:
            answer = _answer_of(page)
            if self._first_by_answer.setdefault(answer, page.url) != page.url:
                self._others_by_answer[answer].append(page.url)
        if page.reason in _REFUSALS or page.notes.ends_session:
            self._doubted.add(folder)
        elif controls and page.verdict is Verdict.OK:
            sample = Sample(len(page.notes.targets.pages), page.url, page.title, controls)
            if is_start:
                self._start = sample
            elif self._has_credentials and self._may_be_refusal(controls):
                self._doubted.add(folder)
            elif not has_parameters(page.url):
                self._worked[folder] = max(sample, self._worked.get(folder, sample), key=itemgetter(0, 1))

    def check(self) -> Probing[None]:
        """Ask again for pages that worked, if enough has failed. Call at the end of the crawl."""
        failed = {url for url, reason in self._broken.items() if reason in _SERVER_FAILURES}
        if not self._start or not (len(failed) > 1 or self._is_in_doubt()):
            return
        samples = {self._start.url: self._start}
        # The start may be public, or come from a cache. One that offers to log out is neither.
        if (self._has_credentials or failed) and not self._start.controls.offers_logout:
            doubted = {*self._doubted, *map(_main_folder, self._broken)}
            folders = sorted(self._worked, key=lambda each: (each not in doubted, each))[:_MAX_FOLDERS]
            samples |= {each.url: each for each in map(self._worked.__getitem__, folders)}
        again = yield from ask_all(samples)
        notices = {url for url, page in again.items() if self._is_notice(page, samples[url])}
        lost = (url for url, page in again.items() if url in notices or _shows_lost_login(page, samples[url]))
        self._conclusions.login_lost_at = min(lost, default=None) if self._has_credentials else None
        reasons = {page.reason for page in again.values() if page.verdict in BAD}
        reasons.update(_SERVER_FAILURES if reasons & _DOWN else (), [Reason.SOFT_404] if notices else ())
        unsure = {url for url, reason in self._broken.items() if reason in reasons}
        unsure.update(*(self._urls_with(_answer_of(again[url])) for url in notices))
        if not (reasons or self._has_credentials):
            unsure = yield from self._recovered()
        cause = Reason.LOGIN_LOST if self._conclusions.login_lost_at else Reason.SITE_DOWN
        self._conclusions.corrections |= dict.fromkeys(unsure, cause)

    def _urls_with(self, answer: int) -> list[str]:
        first = self._first_by_answer.get(answer)
        return [first, *self._others_by_answer.get(answer, ())] if first else []

    def _is_in_doubt(self) -> bool:
        """Whether many links are broken, many paths have one answer, or the login was refused."""
        if any(len({*map(path_of, self._urls_with(answer))}) >= _MANY for answer in self._others_by_answer):
            return True
        if not self._has_credentials:
            return len(self._broken) >= _MANY
        # A private area may answer an anonymous visitor with 404, so then one broken link is enough.
        is_private = any(each.controls.offers_logout for each in self._worked.values())
        return bool(self._doubted) or len(self._broken) >= (1 if is_private else _MANY_WITH_CREDENTIALS)

    def _is_notice(self, page: Resource, earlier: Sample) -> bool:
        """Whether a redirect or a page such as "Back soon" has replaced it. A new title is not enough."""
        if page.verdict is not Verdict.OK or page.title == earlier.title:
            return bool(page.redirect_to)
        return _answer_of(page) in self._first_by_answer or 2 * len(page.notes.targets.pages) < earlier.links

    def _may_be_refusal(self, controls: Controls) -> bool:
        had_logout = bool(self._start and self._start.controls.offers_logout)
        return not controls.offers_logout and (had_logout or controls.asks_password)

    def _recovered(self) -> Probing[set[str]]:
        """Return the URLs that failed while the site was down for a time. A few are tried first."""
        urls = sorted(self._broken, key=lambda url: (self._broken[url] not in _SERVER_FAILURES, url))
        urls = [url for url in urls if self._broken[url] is not Reason.SOFT_404]
        for batch in urls[:: len(urls) // _RETRIED + 1], urls:
            outcomes = yield from ask_all(batch)
            if not (recovered := {url for url, each in outcomes.items() if each.verdict is Verdict.OK}):
                break
        return recovered


def _main_folder(url: str) -> str:
    return from_root(url).partition("?")[0].rpartition("/")[0][1:].partition("/")[0]


def _answer_of(page: Resource) -> int:
    return hash(path_of(page.redirect_to) if page.redirect_to else (page.title, page.notes.links_digest))


def _shows_lost_login(page: Resource, earlier: Sample) -> bool:
    now, then = page.notes.controls, earlier.controls
    if not now:
        return page.reason in (Reason.ACCESS_DENIED, Reason.NOT_FOUND)
    return (then.offers_logout or now.asks_password > then.asks_password) and not now.offers_logout
