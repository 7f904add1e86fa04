"""With credentials, skipping the families of links that the site's answers or other links put in doubt."""

from collections import defaultdict
from copy import copy
from http import HTTPStatus
from operator import attrgetter

from sitemapper.crawling.pending import Probing
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.screening.administration import Administration
from sitemapper.items import Resource, unpack_links
from sitemapper.model.families import shape_of
from sitemapper.model.parameters import Parameter, is_token, names_of, parameters_of, path_of
from sitemapper.model.verdicts import NOT_READ, Reason, Verdict

Family = tuple[str, frozenset[str]]
# From this many links on, a random value that all of them have is taken for the session's token.
_SHARED_BY = 3
_REFRESHES = ("meta", "header")


class Caution:
    """Holds every link until its round ends, and requests the first of a family alone, as its *trial*."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._held: set[str] = set()
        self._released: set[str] = set()
        self._arrived: list[Resource] = []
        self._start: Resource | None = None
        # By URL, until it is requested, the pages that link to it.
        self._referrers: defaultdict[str, set[str]] = defaultdict(set)
        # For a family by name, its URLs; for one by folder, its names.
        self._members: defaultdict[Family, set[object]] = defaultdict(set)
        self._trials: dict[Family, str] = {}
        self._with_pages: set[Family] = set()
        self._dropped: set[Family] = set()
        self._paths_read: set[str] = set()
        self._token_users: defaultdict[str, defaultdict[Parameter, set[str]]] = defaultdict(
            lambda: defaultdict(set)
        )
        self._tokens: set[Parameter] = set()
        self._administration = Administration(bool(plan.policy.session_cookies))

    def holds(self, url: str) -> bool:
        if url in self._released or self._plan.policy.allows_action(url):
            return False
        self._held.add(url)
        return True

    def is_trial(self, url: str) -> bool:
        """Whether the URL is the first request of its family.

        A URL with a name that no other has is no trial, if its folder has already shown pages.
        """
        by_name, *by_folder = _families_of(url)
        is_one_more = len(self._members[by_name]) == 1 and not self._with_pages.isdisjoint(by_folder)
        return not is_one_more and url in map(self._trials.get, (by_name, *by_folder))

    def leaves_alone(self, url: str) -> bool:
        if (
            url in self._released
            or self._plan.policy.allows_action(url)
            or url not in self._plan.policy.scope
        ):
            return False
        return (
            not self._dropped.isdisjoint(self._deciding_families(url))
            or not self._tokens.isdisjoint(parameters_of(url))
            or self._administration.covers(url, self._referrers.get(url, set()))
        )

    def observe(self, page: Resource, is_start: bool) -> None:
        # Copied, as ErrorPages.observe is about to clear the redirect of an error page.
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
            families = _families_of(page.url)
            if page is not self._start and self._has_acted(page):
                # A folder that is a page itself names a section and not an action, so it is not dropped.
                is_section = _bare_path(page.url).rpartition("/")[0] in self._paths_read
                suspects = families[:1] if is_section and not parameters_of(page.url) else families
                self._dropped.update(each for each in suspects if each not in self._with_pages)
            elif page.reason in NOT_READ:
                # The trial got no usable answer, so the family's next URL is a trial too.
                self._trials |= {each: "" for each in families if self._trials.get(each) == page.url}
            elif page.verdict is Verdict.OK:
                self._with_pages.update(families)
            self._count_tokens(page)
        self._paths_read.update(_bare_path(page.url) for page in arrived if page.verdict is Verdict.OK)
        self._tokens = {
            token
            for users in self._token_users.values()
            for token, urls in users.items()
            # A parameter that has many values identifies records, and is no session token.
            if len(urls) >= _SHARED_BY and len(urls) > len(users)
        }
        if self._start:
            yield from self._administration.find(self._start, arrived, self._released)

    def release(self) -> list[str]:
        urls, on_trial = [], set[Family]()
        for url in self._held:
            families = _families_of(url)
            for family, member in zip(families, (url, families[0]), strict=False):
                self._members[family].add(member)
        # The shortest URL is the likeliest to be a plain page.
        for url in sorted(self._held, key=lambda url: (len(url), url)):
            families = self._deciding_families(url)
            if on_trial.isdisjoint(families) and not self.leaves_alone(url):
                new = [family for family in families if not self._trials.get(family)]
                self._trials |= dict.fromkeys(new, url)
                on_trial.update(new)
                urls.append(url)
                self._referrers.pop(url, None)
        self._held.difference_update(urls)
        self._released.update(urls)
        return urls

    def _deciding_families(self, url: str) -> list[Family]:
        """Return the URL's family by name and, unless that is the larger, its family by folder."""
        families = _families_of(url)
        return (
            families if len(self._members[families[0]]) <= len(self._members[families[-1]]) else families[:1]
        )

    def _has_acted(self, page: Resource) -> bool:
        """Whether it ended the session, had nothing to show, or sent the visitor back to a known page."""
        if page.notes.ends_session or page.status == HTTPStatus.NO_CONTENT:
            return True
        # A page that confirms an action may refresh to an earlier page after a few seconds.
        refreshes = (
            link.url
            for link, *_ in unpack_links(page.notes.page_links, page.notes.linked.pages)
            if link.element in _REFRESHES
        )
        url = page.redirect_to if page.reason is Reason.TEMPORARY else next(refreshes, None)
        if not url or (target := _bare_path(url)).startswith(f"{_bare_path(page.url)}/"):
            return False
        only_adds = target == _bare_path(page.url) and {*parameters_of(page.url)} <= {*parameters_of(url)}
        return target in self._paths_read and not only_adds

    def _count_tokens(self, page: Resource) -> None:
        for url in page.notes.targets.pages:
            for parameter in parameters_of(url):
                if is_token(parameter.value) and url in self._plan.policy.scope:
                    self._token_users[parameter.name][parameter].add(url)


def _families_of(url: str) -> list[Family]:
    """Return the URL's family by its last name and, where it has one, its family by folder.

    The verb may come after the record, as in /oak/like and /like/7, or before it, as in /like/oak.
    """
    folder, _, name = shape_of(path_of(url)).rstrip("/").rpartition("/")
    names = names_of(url)
    if name == "0":
        return [(f"*/{folder.rpartition('/')[2]}/0", names)]
    # The pages in the root have nothing in common.
    return [
        (f"{'/*' * folder.count('/')}/{name}", names),
        *([(f"{folder}/*", names)] if folder or names else []),
    ]


def _bare_path(url: str) -> str:
    return path_of(url).rstrip("/")
