"""Keeping a crawl in its database, from its beginning to its end."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from pathlib import Path

from sitemapper.analysis.site import Site, finish_migration, read_baseline
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.run import Run
from sitemapper.crawling.stored import StoredResults
from sitemapper.folders.repository import Repository
from sitemapper.items import Resource
from sitemapper.model.conclusions import Conclusions
from sitemapper.model.errors import SitemapperError
from sitemapper.model.findings import as_typed
from sitemapper.model.fingerprint import Fingerprint
from sitemapper.model.policy import Reading
from sitemapper.model.verdicts import Reason, explain
from sitemapper.store.database import CrawlDatabase
from sitemapper.store.schema import CrawlFacts

# At most this many seconds of work are lost when the process is killed.
COMMIT_INTERVAL = 0.5
# Items are written in batches, as changing between Scrapy's code and SQLite's for each slows both.
_MAX_BATCH_LENGTH, _MAX_BATCH_SIZE = 100, 1_000_000

_CERTIFICATE_HINT = "`ca_file` names a certificate to trust, and `verify_certificates=false` trusts any"
_START_HINTS = {
    Reason.ACCESS_DENIED: "`auth`, `headers` or `cookies` may let it in",
    Reason.BAD_CERTIFICATE: _CERTIFICATE_HINT,
    Reason.UNKNOWN_ISSUER: _CERTIFICATE_HINT,
    Reason.BOT_CHECK: "let Sitemapper through in the site's firewall, as by a secret in `headers`",
    Reason.ROBOTS: "on your own site, `obey_robots=false` crawls it anyway",
    Reason.ROBOTS_UNAVAILABLE: "on your own site, `obey_robots=false` crawls it anyway",
    Reason.PRIVATE_ADDRESS: "`allow_private=true` crawls it anyway",
    Reason.TIMEOUT: "a longer `timeout` may help",
    Reason.RATE_LIMITED: "a `delay` may help",
}
# By Scrapy's reason for closing the spider. Any other means that somebody chose to stop early.
_ACCIDENTS = {
    "shutdown": "the crawl was interrupted",
    "start_error": "the spider failed to start; the log says why",
    "lost": "some requests never came back; the log may say why",
}


class Recording:
    """A fault of the database fails the run, and is never raised into the component that met it."""

    def __init__(self, plan: Plan, run: Run) -> None:
        self._plan = plan
        self._run = run
        # Read first, as it may be the very file that this crawl will replace.
        self._baseline = read_baseline(plan.options)
        self._database = _begin(None if run.is_helping else plan.options.db, plan)
        self.stored = StoredResults(plan, self._database)
        self._expected: dict[str, Resource] = {}
        self._unwritten: list[Resource] = []
        self._unwritten_size = 0
        self._fingerprints: dict[str, Fingerprint] = {}
        self._has_begun = self._start_failed = self._is_concluded = False

    @property
    def is_resumed(self) -> bool:
        return self._database.is_resumed

    def take_over(self) -> None:
        """Become the owner of a shared crawl, who alone opens its database."""
        database = _begin(self._plan.options.db, self._plan)
        self._database.close()
        self._database, self._run.is_helping = database, False
        self.stored = StoredResults(self._plan, database)

    def expect(self, resource: Resource) -> None:
        """The map needs every outcome, so this one is added at the end if its item never arrives."""
        self._expected[resource.url], self._has_begun = resource, True

    def add(self, resource: Resource) -> None:
        if (expected := self._expected.pop(resource.url, None)) and not self._run.failures:
            # A pipeline may have built the item anew, without its links.
            resource.notes = expected.notes
            # A copy, as later pipelines may change the item.
            copies = {name: copy(getattr(resource, name)) for name in ("anchors", "records", "fields")}
            notes = expected.notes
            self._unwritten.append(replace(resource, **copies, kept=notes))
            self._unwritten_size += len(notes.page_links) + len(notes.content) + len(notes.html)
            if len(self._unwritten) >= _MAX_BATCH_LENGTH or self._unwritten_size > _MAX_BATCH_SIZE:
                self._write()

    def add_probe(self, resource: Resource) -> None:
        with self._failing_the_run():
            self._database.add_probe(resource)

    def add_fingerprint(self, again: Resource) -> None:
        """Keep a second fetch's for the end, when the page's own row is sure to be there and may lack one."""
        if again.notes.fingerprint:
            self._fingerprints[again.url] = again.notes.fingerprint

    def commit(self) -> None:
        self._write()
        with self._failing_the_run():
            self._database.commit()

    def check_start(self, last: Resource) -> None:
        """Judge the end of the start's redirects."""
        plan, reason = self._plan, last.reason
        if last.redirect_to:
            reason = plan.policy.refuse_redirect(last.redirect_to, is_start=True) or Reason.REDIRECT_LOOP
        if reason:
            self._start_failed = True
            if reason is Reason.ACCESS_DENIED and plan.credentials and last.url in plan.policy.scope:
                refusal = f"the login was refused by {last.url} ({last.status})"
                self._run.fail(SitemapperError(refusal, option="auth"))
                return
            where = "" if last.url == plan.start else f" at {last.url}"
            hint = f"; {_START_HINTS[reason]}" if reason in _START_HINTS else ""
            if reason in (Reason.NO_TLS, Reason.REFUSED) and last.url.startswith("https:"):
                hint = f"; try http:{last.url.removeprefix('https:')}"
            if reason is Reason.ROBOTS:
                from sitemapper.analysis.robots import SiteRobots

                hint += f". {SiteRobots(plan.robots).describe_shut_out(last.url)}"
            cause = f"{explain(reason, last.status, last.detail)}{where}{hint}"
            self._run.fail(SitemapperError(f"cannot crawl {plan.start}: {cause}", option="start"))

    def end(self, reason: str, conclusions: Conclusions) -> None:
        """Record how the crawl ended, given Scrapy's reason for closing the spider."""
        run, plan, database = self._run, self._plan, self._database
        if run.is_helping:
            if reason != "finished" and not run.failures:
                run.fail(SitemapperError(f"this worker was stopped ({reason})"))
            return
        for resource in [*self._expected.values()]:
            self.add(resource)
        self._write()
        with self._failing_the_run():
            if (self._start_failed or not self._has_begun) and not database.is_resumed:
                database.fail("; ".join(map(str, run.failures)))
            elif reason == "finished" and not run.failures:
                facts = database.facts
                facts.landing, facts.root, facts.own, facts.conclusions = (
                    plan.landing,
                    plan.root,
                    plan.own,
                    conclusions,
                )
                facts.visits, facts.warnings = dict(plan.visits), plan.warnings
                database.stop_writing(self._fingerprints)
                run.site = Site(database, plan.options, self._baseline)
            else:
                if not run.failures:
                    self._explain_early_end(reason)
                database.commit()

    def conclude(self) -> None:
        """Mark a kept crawl as finished. Call once its outputs are stored: until then, it can be resumed."""
        options = self._plan.options
        if options.db and self._run.site and not (self._run.outputs.is_disk_full or self._is_concluded):
            self._is_concluded = True
            with self._failing_the_run():
                self._database.finish(options.keep_crawls, self._run.site.store_results())

    def close(self) -> None:
        self.conclude()
        self._database.close()

    def _write(self) -> None:
        batch, self._unwritten, self._unwritten_size = self._unwritten, [], 0
        with self._failing_the_run():
            for resource in batch:
                self._database.add(resource)

    def _explain_early_end(self, reason: str) -> None:
        self._run.keeps_items = reason not in _ACCIDENTS
        ending = _ACCIDENTS.get(reason, f"the crawl was stopped ({reason})")
        kept = "only the items so far were written" if self._run.keeps_items else "no output was replaced"
        resumable = "; the same command carries on" if self._plan.options.db else ""
        self._run.fail(SitemapperError(f"{ending}; {kept}{resumable}"))

    @contextmanager
    def _failing_the_run(self) -> Iterator[None]:
        try:
            yield
        except SitemapperError as error:
            self._run.fail(error)


def _begin(path: Path | None, plan: Plan) -> CrawlDatabase:
    database = CrawlDatabase.begin(path, _facts_of(plan))
    # An earlier crawl that is damaged is no reason to refuse a new one.
    with suppress(SitemapperError):
        finish_migration(database.connection, database.name)
    plan.former_pages = database.former_pages
    return database


def _facts_of(plan: Plan) -> CrawlFacts:
    facts = CrawlFacts(plan.start, plan.landing, plan.own, plan.options.for_keeping())
    facts.has_content, facts.has_credentials = Reading.CONTENT in plan.policy.reading, plan.has_credentials
    facts.is_preview = bool(plan.preview)
    if plan.list_file:
        facts.is_whole, facts.expected = False, plan.expected
    if selection := plan.selection:
        facts.folder, facts.is_repository = as_typed(selection.folder.root), plan.policy.is_repository
        if isinstance(selection.folder, Repository):
            facts.generator = min(selection.folder.configs, key=len, default="")
        facts.index_files, facts.passed_over = selection.index_files, selection.passed_over
        facts.is_whole, facts.chosen = plan.chosen is None, [*(plan.chosen or ())]
    return facts
