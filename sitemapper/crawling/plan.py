"""What a crawl is to do, worked out once from its options."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from sitemapper.crawling.actions import ActionRules
from sitemapper.extraction.expressions import standard_forms
from sitemapper.folders.folder import LocalFolder
from sitemapper.folders.repository import Repository
from sitemapper.folders.selection import Selection, select
from sitemapper.folders.static_host import StaticHost, read_rule_targets
from sitemapper.items import Resource
from sitemapper.model.conclusions import RobotsFile
from sitemapper.model.errors import UsageError
from sitemapper.model.policy import CGI_PATTERNS, Policy
from sitemapper.model.secrets import Secrets, secrets_of
from sitemapper.model.text import counted, printable
from sitemapper.model.urls import LIST_SCHEME, Preview, Scope, host_of, hostname_of, origin_of
from sitemapper.model.verdicts import Kind
from sitemapper.options import Options
from sitemapper.options.starts import LocalStart, WebStart, parse_start, site_name
from sitemapper.options.url_tables import Row, Visits, read_url_table, read_visits
from sitemapper.parsing.collector import LinkCollector

# The default page limit for a site other than the one that SITEMAPPER_HOME names.
FOREIGN_MAX_PAGES = 500


def _as_listing(path: Path, links: LinkCollector, rows: Iterable[Row | Visits]) -> Resource:
    """Return a resource that links to the URLs in a file's rows, as a page would."""
    resource = Resource(LIST_SCHEME + printable(str(path)), Kind.EXTERNAL)
    for row in rows:
        links.add_page(row.url, "list", row.line, may_cut=False)
    links.pack(resource.notes)
    return resource


@dataclass(frozen=True, slots=True)
class OperatorLimits:
    """Limits set by the person who installed the crawler, as opposed to the one who runs it."""

    home: str | None = None
    foreign_max_pages: int = FOREIGN_MAX_PAGES
    cgi_patterns: Iterable[str] = CGI_PATTERNS

    def is_home(self, url: str) -> bool:
        return not self.home or site_name(parse_start([self.home], "SITEMAPPER_HOME")) == site_name(
            WebStart(url)
        )


class Plan:
    policy: Policy
    own: bool

    def __init__(self, options: Options, limits: OperatorLimits) -> None:
        if not options.start:
            raise UsageError("no site to crawl: give `start=URL`")
        if options.ignore_args and options.keep_params:
            raise UsageError(
                "`keep_params` has no effect with `ignore_args=true`, which cuts every parameter"
            )
        if options.render_press and not options.render:
            raise UsageError("`render_press` has no effect without `render=true`")
        self.options = options
        self._limits = limits
        self.folder: LocalFolder | None = None
        # The files whose links are checked, when the start names some.
        self.chosen: dict[str, None] | None = None
        self.selection: Selection | None = None
        self.rule_files: list[Resource] = []
        self.credentials: str | None = None
        self.preview: Preview | None = None
        self.secrets = Secrets((), "")
        # By origin, once it has been read.
        self.robots: dict[str, RobotsFile] = {}
        # Gives the pages of the crawl before this one, if there is one in the database.
        self.former_pages: Callable[[], Iterable[str]] = tuple
        self.actions = ActionRules(False, [*map(re.compile, options.allow_actions)])
        start = parse_start(options.starts)
        if isinstance(start, WebStart):
            self._plan_site(start)
        else:
            self._plan_folder(start)
        # Where the start's redirects have led so far.
        self.landing = self.start
        self.first_scope = self.policy.scope
        self.list_file: Resource | None = None
        # By listed URL, where its redirects should end.
        self.expected: dict[str, str] = {}
        # What was left out of the user's tables and of the host's rules.
        self.warnings = self.folder.warnings if self.folder else []
        if options.urls:
            self._read_list(options.urls)
        self.visits = Counter[str]()
        self._visit_rows: list[Visits] = []
        if options.visits:
            visits = read_visits(options.visits)
            self._visit_rows = visits.rows
            self.warnings += visits.warnings

    def _read_list(self, path: Path) -> None:
        table, links = read_url_table(path), LinkCollector(self.start, "utf-8", self.policy)
        self.list_file, self.chosen = _as_listing(path, links, table.rows), {}
        self.warnings += table.warnings
        for row in (row for row in table.rows if row.target):
            url, target = links.target(row.url), links.target(row.target)
            if self.expected.get(url, target) != target:
                self.warnings.append(f"{path}, line {row.line}: of the URL's targets, only this is checked")
            self.expected[url] = target
        if others := [url for url in self.list_file.notes.targets.pages if url not in self.policy.scope]:
            self.warnings.append(
                f"{path}: {counted(len(others), 'URL')} outside this site, such as "
                f"{printable(others[0][:200])}, went to that host. A staging site gets such URLs only if "
                "it is given their base URL"
            )

    def visited_urls(self) -> Resource | None:
        """Count `visits` by URL, and return a resource that links to the URLs. Only the first call does.

        Call it once the start's redirects have shown which URLs are the site's.
        """
        rows, self._visit_rows = self._visit_rows, []
        if not (rows and self.options.visits):
            return None
        links = LinkCollector(self.root, "utf-8", self.policy)
        own = [row for row in rows if links.target(row.url) in self.policy.scope]
        if other := next((row for row in rows if links.target(row.url) not in self.policy.scope), None):
            self.warnings.append(
                f"{self.options.visits}: passed over {counted(len(rows) - len(own), 'row')} outside this "
                f"site, such as line {other.line}: {printable(links.target(other.url)[:200])}"
            )
        for row in own:
            self.visits[links.target(row.url)] += row.visits
        return _as_listing(self.options.visits, links, own)

    @property
    def max_pages(self) -> int:
        limit = self.options.max_pages
        return limit if self.own else min(limit, self._limits.foreign_max_pages)

    def move_to(self, url: str) -> None:
        """Follow a redirect of the start, and move the scope to its target."""
        self.landing = url
        self.policy = replace(self.policy, scope=self._scope_around(url))
        self.own = self._limits.is_home(url) or (
            self._limits.is_home(self.start) and self._is_below_start(url)
        )

    @property
    def root(self) -> str:
        """The URL that / stands for."""
        if self.preview and self.landing.startswith(self.preview.public):
            return self.preview.public
        return self.folder.url if self.folder else f"{origin_of(self.landing)}/"

    @property
    def has_credentials(self) -> bool:
        return bool(self.credentials or self.options.cookies or self.options.headers)

    def public_url(self, url: str) -> str:
        return self.preview.to_public(url) if self.preview else url

    def served_url(self, url: str) -> str:
        """Return the URL that a request is sent to: the preview's, if there is a preview."""
        return self.preview.to_preview(url) if self.preview else url

    def sent_url(self, url: str) -> str:
        """Return the served URL with any secret restored that was taken out of its path."""
        url = self.served_url(url)
        return self.secrets.restore(url) if self.is_start_origin(url) else url

    @property
    def secret_headers(self) -> dict[str, str]:
        pairs = (each.partition(":") for each in self.options.headers)
        headers = {name.title(): value.strip() for name, _, value in pairs}
        if self.credentials:
            headers["Authorization"] = f"Basic {b64encode(self.credentials.encode()).decode()}"
        if cookies := self.options.cookies:
            headers["Cookie"] = "; ".join(filter(None, [headers.get("Cookie"), *cookies]))
        return headers

    @property
    def script_cookies(self) -> dict[str, str]:
        """The cookies that scripts may read, by name. One text may hold several, as a browser shows them."""
        pairs = (each.partition("=") for given in self.options.script_cookies for each in given.split(";"))
        return {name.strip(): value.strip() for name, equals, value in pairs if equals}

    def is_start_origin(self, served_url: str) -> bool:
        """Whether the URL may get the user's secrets: it has the start's origin, or its host with https."""
        origin = origin_of(self.served_url(self.start))
        return not self.folder and served_url.startswith((f"{origin}/", f"https://{host_of(origin)}/"))

    def is_on_host(self, url: str) -> bool:
        return url in self.policy.scope or (not self.folder and url.startswith(self.root))

    def follows(self, url: str) -> bool:
        return self.chosen is None or url in self.chosen

    def _is_below_start(self, url: str) -> bool:
        return host_of(url).endswith(f".{host_of(self.start).removeprefix('www.')}")

    def _scope_around(self, url: str) -> Scope:
        # A preview answers for its own folder and for nothing around it.
        if self.preview and url.startswith(self.preview.public) and self.options.scope != "folder":
            return Scope.around(self.preview.public, "folder")
        return Scope.around(url, self.options.scope)

    def _plan_site(self, start: WebStart) -> None:
        options = self.options
        self.start, self.credentials = start.url, start.credentials or options.auth
        if options.base_url and host_of(options.base_url) != host_of(start.url):
            self.preview = Preview.between(start.url, options.base_url)
            self.start = self.preview.to_public(start.url)
        self.actions = replace(self.actions, has_credentials=self.has_credentials)
        policy = _policy(options, self._scope_around(self.start), self._limits, self.actions)
        secret_values, cookies = secrets_of(self.secret_headers, self.credentials)
        self.secrets = Secrets(secret_values, hostname_of(self.start))
        self.policy = replace(policy, preview=self.preview, session_cookies=frozenset(cookies))
        self.own = self._limits.is_home(self.start)
        if not self.own and not options.obey_robots:
            raise UsageError(
                "`obey_robots=false` is for your own site only, which SITEMAPPER_HOME names",
                option="obey_robots",
            )

    def _plan_folder(self, start: LocalStart) -> None:
        options = self.options
        self.selection = selection = select(start, options)
        self.folder, self.start, self.own = selection.folder, selection.start, True
        self.chosen = None if selection.is_whole else dict.fromkeys(selection.seeds)
        self.policy = replace(
            _policy(options, self.folder.scope, self._limits, self.actions),
            mount=selection.mount,
            # A static host ignores parameters by itself.
            ignore_args=False,
            is_folder=True,
            repository=self.folder if isinstance(self.folder, Repository) else None,
            above_root=selection.above_root,
        )
        if isinstance(self.folder, StaticHost) and selection.is_whole:
            self.rule_files = [*read_rule_targets(self.folder, self.policy)]


def _policy(options: Options, scope: Scope, limits: OperatorLimits, actions: ActionRules) -> Policy:
    try:
        cgi = [re.compile(pattern, re.IGNORECASE) for pattern in limits.cgi_patterns]
    except re.error as error:
        raise UsageError(f"SITEMAPPER_CGI_PATTERNS: {error.pattern!r} is not a regular expression") from None
    return Policy(
        scope=scope,
        allow=[*map(re.compile, options.allow)],
        deny=[*map(re.compile, options.deny)],
        cgi=cgi if options.skip_cgi else (),
        ignore=[*map(re.compile, options.ignore)],
        restrict_css=options.restrict_css,
        restrict_xpaths=options.restrict_xpaths,
        accept=frozenset(options.accept),
        ignore_args=bool(options.ignore_args),
        check_assets=options.check_assets,
        check_external=options.check_external,
        lists=options.lists,
        extract=standard_forms(options.expressions),
        keep_html=options.keep_html and bool(options.db or options.redis),
        has_routes=options.render,
        is_list=bool(options.urls),
        actions=actions,
    )
