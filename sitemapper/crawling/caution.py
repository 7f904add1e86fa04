"""Logged in, leaving alone the families of links that the site's answers or its other links put in doubt."""

from collections import defaultdict
from copy import copy
from operator import attrgetter

from sitemapper.crawling.administration import Administration
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.probes import Probing
from sitemapper.items import Resource
from sitemapper.model.queries import Argument, arguments_of, is_token, names_of, path_of
from sitemapper.model.series import shape_of
from sitemapper.model.verdicts import Reason

Family = tuple[str, frozenset[str]]
# From this many links on, a random value that all of them have is taken for the session's token.
_SHARED_BY = 3


class Caution:
    """Holds every link for the end of its round, and lets the first of a family go alone, as its *trial*."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._held: set[str] = set()
        self._released: set[str] = set()
        self._arrived: list[Resource] = []
        self._start: Resource | None = None
        # By URL, until it is answered, the pages that link to it.
        self._referrers: defaultdict[str, set[str]] = defaultdict(set)
        self._trials: dict[Family, str] = {}
        self._dropped: set[Family] = set()
        self._token_users: defaultdict[str, defaultdict[Argument, set[str]]] = defaultdict(
            lambda: defaultdict(set)
        )
        self._tokens: set[Argument] = set()
        self._administration = Administration()

    def holds(self, url: str) -> bool:
        if url in self._released or self._plan.policy.allows_action(url):
            return False
        self._held.add(url)
        return True

    def is_trial(self, url: str) -> bool:
        return any(self._trials.get(family) == url for family in _families_of(url))

    def is_first_in_folder(self, url: str) -> bool:
        return self._trials.get(_families_of(url)[0]) == url

    def leaves_alone(self, url: str) -> bool:
        if (
            url in self._released
            or self._plan.policy.allows_action(url)
            or url not in self._plan.policy.scope
        ):
            return False
        return (
            not self._dropped.isdisjoint(_families_of(url))
            or not self._tokens.isdisjoint(arguments_of(url))
            or self._administration.covers(url, self._referrers.get(url, set()))
        )

    def observe(self, page: Resource, is_start: bool) -> None:
        # An error page is about to lose its redirect.
        page = copy(page)
        self._start = page if is_start else self._start
        self._released.add(page.url)
        self._arrived.append(page)
        for url in page.notes.targets.pages:
            if url not in self._released:
                self._referrers[url].add(page.url)

    def judge(self) -> Probing[None]:
        """Learn from the answers of the last round."""
        arrived, self._arrived = sorted(self._arrived, key=attrgetter("url")), []
        for page in arrived:
            if _has_acted(page, self._referrers.pop(page.url, set())) and page is not self._start:
                self._dropped.update(self._families_to_drop(page.url))
            self._count_tokens(page)
        self._tokens = {
            token
            for users in self._token_users.values()
            for token, urls in users.items()
            # A name that has many values chooses among records.
            if len(urls) >= _SHARED_BY and len(urls) > len(users)
        }
        if self._start:
            yield from self._administration.find(self._start, arrived, self._released)

    def release(self) -> list[str]:
        urls, on_trial = [], set[Family]()
        # The shortest URL is the likeliest to be a plain page.
        for url in sorted(self._held, key=lambda url: (len(url), url)):
            families = _families_of(url)
            if on_trial.isdisjoint(families) and not self.leaves_alone(url):
                new = [family for family in families if family not in self._trials]
                self._trials |= dict.fromkeys(new, url)
                on_trial.update(new)
                urls.append(url)
        self._held.difference_update(urls)
        self._released.update(urls)
        return urls

    def _families_to_drop(self, url: str) -> list[Family]:
        """A folder whose first URL was a page has others, whatever this one did. So has the root."""
        by_folder, by_name = _families_of(url)
        is_known = self._trials.get(by_folder) != url or by_folder == ("/*", frozenset())
        return [by_name] if is_known else [by_folder, by_name]

    def _count_tokens(self, page: Resource) -> None:
        for url in page.notes.targets.pages:
            for argument in arguments_of(url):
                if is_token(argument.value) and url in self._plan.policy.scope:
                    self._token_users[argument.name][argument].add(url)


def _families_of(url: str) -> tuple[Family, Family]:
    """The verb may come before the record, as in /like/oak, or after it, as in /oak/like."""
    folder, _, name = shape_of(path_of(url)).rstrip("/").rpartition("/")
    names = names_of(url)
    if name == "0" or names:
        # The number or the parameters name the record.
        last = folder.rpartition("/")[2] if name == "0" else ""
        return (f"{folder}/{name}", names), (f"*/{last}/{name}", names)
    return (f"{folder}/*", names), (f"*/{name}", names)


def _has_acted(page: Resource, referrers: set[str]) -> bool:
    """Whether it ended the session, or sent the visitor back to where the link was."""
    target = page.redirect_to if page.reason is Reason.TEMPORARY else None
    if not target or page.notes.ends_session:
        return page.notes.ends_session
    return target in referrers or (path_of(target) != path_of(page.url) and path_of(target) in referrers)
