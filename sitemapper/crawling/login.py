"""Noticing that a crawl has lost its login."""

from collections import defaultdict

from sitemapper.crawling.probes import Probing, ask_through_redirects
from sitemapper.items import Resource
from sitemapper.model.lessons import Lessons
from sitemapper.model.series import from_root
from sitemapper.model.verdicts import Reason, Verdict

_PAGES_PER_FOLDER = 2
_MAX_FOLDERS = 5
# In place of a folder's name.
_START = "/"


class LoginWatch:
    """A refusal or a login form proves nothing, as some pages are closed to any member.

    The proof is a page that let the crawl in at first, and no longer does when it is asked for again.
    """

    def __init__(self, lessons: Lessons) -> None:
        self._lessons = lessons
        # By main folder, the first pages that worked, and whether each offered to log out.
        self._worked: defaultdict[str, dict[str, bool]] = defaultdict(dict)
        self._doubted: set[str] = set()
        self._has_seen_logout = False

    def observe(self, page: Resource, is_start: bool) -> None:
        traits, folder = page.notes.traits, _main_folder(page.url)
        if page.reason in (Reason.ACCESS_DENIED, Reason.TEMPORARY, Reason.CATCH_ALL):
            self._doubted.add(folder)
        elif traits and page.verdict is Verdict.OK:
            if traits.asks_password or (self._has_seen_logout and not traits.offers_logout):
                self._doubted.add(folder)
            self._has_seen_logout |= traits.offers_logout
            worked = self._worked[_START if is_start else folder]
            if len(worked) < _PAGES_PER_FOLDER and (traits.offers_logout or not traits.asks_password):
                worked[page.url] = traits.offers_logout

    def check(self) -> Probing[None]:
        if not self._doubted or self._lessons.login_lost_at:
            return
        folders = sorted(self._worked, key=lambda each: (each != _START, each not in self._doubted, each))
        self._doubted = set()
        earlier = {
            url: offered for each in folders[:_MAX_FOLDERS] for url, offered in self._worked[each].items()
        }
        chains = yield from ask_through_redirects(earlier)
        lost = (url for url, chain in chains.items() if _shuts_out(chain, earlier[url]))
        self._lessons.login_lost_at = min(lost, default=None)


def _main_folder(url: str) -> str:
    return from_root(url).partition("?")[0].rpartition("/")[0][1:].partition("/")[0]


def _shuts_out(chain: list[Resource], offered_logout: bool) -> bool:
    end = chain[-1]
    if (
        end.reason is Reason.ACCESS_DENIED
        or (chain[0].redirect_to and end.url != chain[0].url)
        or end.redirect_to
    ):
        return True
    traits = end.notes.traits
    return bool(traits and not traits.offers_logout and (offered_logout or traits.asks_password))
