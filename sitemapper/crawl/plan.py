"""What a crawl is to do, worked out once from its options."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from sitemapper.errors import UsageError
from sitemapper.options import Options
from sitemapper.policy import CGI_PATTERNS, Policy
from sitemapper.starts import parse_start
from sitemapper.urls import Scope, host_of

FOREIGN_MAX_PAGES = 500


@dataclass(frozen=True, slots=True)
class HouseRules:
    """What the person who installed the crawler has settled, as opposed to the one who runs it."""

    home: str | None = None
    foreign_max_pages: int = FOREIGN_MAX_PAGES
    cgi_patterns: Iterable[str] = CGI_PATTERNS


class Plan:
    def __init__(self, options: Options, house: HouseRules) -> None:
        if not options.start:
            raise UsageError("no site to crawl: give `start=URL`")
        self.options = options
        self.start = parse_start(options.start)
        # Where the start's redirects have led so far.
        self.landing = self.start.url
        self.policy = _policy(options, Scope.around(self.landing, options.scope), house)
        self._house = house
        self.own = self._is_home(self.landing)
        if not self.own and not options.obey_robots:
            raise UsageError("`obey_robots=false` is for your own site only, which SITEMAPPER_HOME names")

    @property
    def max_pages(self) -> int:
        return (
            self.options.max_pages if self.own else min(self.options.max_pages, self._house.foreign_max_pages)
        )

    def move_to(self, url: str) -> None:
        """Follow a redirect of the start, which takes the scope with it."""
        self.landing = url
        self.policy = replace(self.policy, scope=Scope.around(url, self.options.scope))
        self.own = self.own or self._is_home(url)

    def _is_home(self, url: str) -> bool:
        if not self._house.home:
            return True
        home = parse_start(self._house.home, "SITEMAPPER_HOME").url
        return host_of(url).removeprefix("www.") == host_of(home).removeprefix("www.")


def _policy(options: Options, scope: Scope, house: HouseRules) -> Policy:
    try:
        cgi = [re.compile(pattern, re.IGNORECASE) for pattern in house.cgi_patterns]
    except re.error as error:
        raise UsageError(f"SITEMAPPER_CGI_PATTERNS: {error.pattern!r} is not a regular expression") from None
    return Policy(
        scope=scope,
        allow=[*map(re.compile, options.allow)],
        deny=[*map(re.compile, options.deny)],
        cgi=cgi if options.skip_cgi else (),
        restrict_css=options.restrict_css,
        restrict_xpaths=options.restrict_xpaths,
        ignore_args=bool(options.ignore_args),
        check_assets=options.check_assets,
    )
