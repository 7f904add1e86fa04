"""Noticing that the site has gone down, or that the crawl has lost its login."""

from collections import defaultdict

from sitemapper.crawling.probes import Probing, ask_all, ask_through_redirects
from sitemapper.items import Resource
from sitemapper.model.lessons import Lessons
from sitemapper.model.queries import has_arguments
from sitemapper.model.series import from_root
from sitemapper.model.verdicts import BAD, NOT_READ, Kind, Reason, Verdict

_PAGES_PER_FOLDER = 2
_MAX_FOLDERS = 5
# Fewer broken links than this are no reason to doubt the site, unless its server failed.
_MANY, _MANY_WITH_CREDENTIALS = 10, 5
_RETRIED = 4
_SERVER_FAILURES = {Reason.SERVER_ERROR, Reason.REFUSED, Reason.NO_SUCH_HOST, Reason.BAD_CERTIFICATE}
_DOWN = _SERVER_FAILURES | NOT_READ
_REFUSALS = (Reason.ACCESS_DENIED, Reason.TEMPORARY, Reason.CATCH_ALL)


class HealthCheck:
    """A failure, a refusal or a login form proves nothing, as any site has some.

    The proof is a page that worked at first, and no longer does when it is asked for again.
    """

    def __init__(self, has_credentials: bool, lessons: Lessons) -> None:
        self._has_credentials = has_credentials
        self._lessons = lessons
        # By main folder, pages that worked, and whether each offered to log out.
        self._start: dict[str, bool] = {}
        self._worked: defaultdict[str, dict[str, bool]] = defaultdict(dict)
        self._broken: dict[str, Reason] = {}
        self._doubted: set[str] = set()
        self._has_seen_logout = False

    def observe(self, page: Resource, is_start: bool, is_trial: bool) -> None:
        traits, folder = page.notes.traits, _main_folder(page.url)
        if page.verdict is Verdict.BROKEN and page.reason:
            self._broken[page.url] = page.reason
        if page.kind is not Kind.PAGE:
            return
        if page.reason in _REFUSALS or page.notes.ends_session:
            self._doubted.add(folder)
        elif traits and page.verdict is Verdict.OK:
            if traits.asks_password or (self._has_seen_logout and not traits.offers_logout):
                self._doubted.add(folder)
            self._has_seen_logout |= traits.offers_logout
            if is_start:
                self._start = {page.url: traits.offers_logout}
            elif (traits.offers_logout or not traits.asks_password) and not (
                is_trial or has_arguments(page.url)
            ):
                worked = self._worked[folder]
                worked[page.url] = traits.offers_logout
                if len(worked) > _PAGES_PER_FOLDER:
                    del worked[max(worked, key=lambda url: (len(url), url))]

    def check(self) -> Probing[None]:
        """Ask again for pages that worked, if enough has failed. Call at the end of the crawl."""
        failed = {url for url, reason in self._broken.items() if reason in _SERVER_FAILURES}
        if self._has_credentials:
            # A private area may answer a stranger with 404, so then one broken link is enough.
            is_private = any(any(worked.values()) for worked in self._worked.values())
            is_doubted = bool(self._doubted) or len(self._broken) >= (
                1 if is_private else _MANY_WITH_CREDENTIALS
            )
        else:
            is_doubted = len(self._broken) >= _MANY
        if not is_doubted and len(failed) < 2:
            return
        doubted, earlier = {*self._doubted, *map(_main_folder, self._broken)}, dict(self._start)
        for folder in sorted(self._worked, key=lambda each: (each not in doubted, each))[:_MAX_FOLDERS]:
            earlier |= self._worked[folder] if self._has_credentials or failed else {}
        chains = yield from ask_through_redirects(earlier)
        reasons = {chain[-1].reason for chain in chains.values() if chain[-1].verdict in BAD}
        lost = [
            url for url, chain in chains.items() if self._has_credentials and _shuts_out(chain, earlier[url])
        ]
        self._lessons.login_lost_at = min(lost, default=None)
        unsure = {url for url, reason in self._broken.items() if reason in reasons}
        if reasons & _DOWN:
            unsure |= failed
        elif not (reasons or self._has_credentials):
            unsure = yield from self._recovered()
        self._lessons.corrections |= dict.fromkeys(unsure, Reason.LOGIN_LOST if lost else Reason.SITE_DOWN)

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


def _shuts_out(chain: list[Resource], offered_logout: bool) -> bool:
    end = chain[-1]
    if end.reason in (Reason.ACCESS_DENIED, Reason.NOT_FOUND) or end.redirect_to or end.url != chain[0].url:
        return True
    traits = end.notes.traits
    return bool(traits and not traits.offers_logout and (offered_logout or traits.asks_password))
