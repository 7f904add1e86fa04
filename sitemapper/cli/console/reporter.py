"""Telling a person how a crawl ended: what it found, what it left out, and how to bring that in."""

import logging
import shlex
import time
from collections import Counter
from collections.abc import Iterator, Mapping

from sitemapper.analysis.coverage import group_omissions, pattern_for_all
from sitemapper.analysis.indexing import compare_sitemaps
from sitemapper.analysis.map.identity import Clutter
from sitemapper.analysis.site import Site
from sitemapper.cli.console.messages import Verbatim, as_flag, for_display, say
from sitemapper.crawling.recording import Recording
from sitemapper.crawling.run import OutputLog, Run
from sitemapper.crawling.stored import StoredResults
from sitemapper.model.errors import SitemapperError, Spelling
from sitemapper.model.text import counted
from sitemapper.model.verdicts import Kind, Reason, Verdict
from sitemapper.store.schema import UrlRow

_SHOWN, _SHOWN_ACTIONS = 5, 20
_MAX_URL_LENGTH = 200
_MAX_PATTERN_LENGTH = 200
# A consent wall links to a few pages at most, such as its terms.
_PAGES_BEFORE_CONSENT = 5
_CLUTTER_NOUNS = {
    Clutter.NOINDEX: "noindex page",
    Clutter.PAGINATION: "pagination page",
    Clutter.VIEW: "view",
    Clutter.ERROR_PAGE: "error page",
}


class Reporter:
    shows_progress = True

    def __init__(self, spelling: Spelling = as_flag) -> None:
        # If set, every message is logged here too.
        self.logger: logging.Logger | None = None
        self._spelling = spelling
        self._began = time.monotonic()

    def conclude(self, run: Run, recording: Recording, may_print: bool) -> int:
        """Report how the crawl ended, and return the exit status. Call it once the outputs are stored."""
        status = 0
        if run.site:
            try:
                self.show_results(run.site, may_print)
            except SitemapperError as error:
                run.fail(error)
            lines = summary(run.site, time.monotonic() - self._began)
            for line in (*lines, *_denied_to_scripts(run.kept_from_browser), *_savings(recording.stored)):
                self.tell(line)
            if run.site.options.keep_html and not run.site.options.db:
                self.tell("warning: `keep_html` kept nothing, as no `db` was given.")
            status = 0 if run.failures else self.judge(run.site)
        recording.conclude()
        self.report_outputs(run.outputs)
        failures = run.all_failures()
        for failure in failures:
            self.complain(failure)
        return min((failure.exit_status for failure in failures), default=status)

    def show_results(self, site: Site, may_print: bool) -> None:
        """Print what the command is for, unless an output has taken standard output."""

    def judge(self, site: Site) -> int:
        """Return the exit status of a crawl that ran to its end."""
        return 0

    def report_outputs(self, outputs: OutputLog) -> None:
        for line in written(outputs):
            self.tell(line)

    def complain(self, error: SitemapperError) -> None:
        self.tell(f"error: {error}", logging.ERROR)

    def tell(self, message: str, level: int = logging.INFO) -> None:
        say(message, self._spelling)
        if self.logger:
            self.logger.log(level, for_display(message, self._spelling))


def summary(site: Site, seconds: float) -> Iterator[str]:
    yield f"{site.headline} in {seconds:.1f} s."
    hint = "; `check_external=true` checks them" if site.coverage.unchecked_external else ""
    yield f"{counted(site.coverage.unchecked_external, 'external link')} not checked{hint}."
    for omission in site.coverage.left_out:
        if omission.reason is Reason.MAX_PAGES and not site.facts.own:
            limit = "On another site than SITEMAPPER_HOME, SITEMAPPER_FOREIGN_MAX_PAGES is the limit too"
            yield f"Left out {omission}. {limit}."
        elif omission.reason not in (Reason.SCHEME, Reason.EXTERNAL, Reason.CDN):
            yield f"Left out {omission}."
    for omission in site.coverage.omissions:
        if omission.reason.verdict is not Verdict.SKIPPED:
            yield f"Incomplete: {omission}."
    yield from filter(None, [site.coverage.passed_over])
    yield from _left_to_generator(site)
    yield from _not_fetched(site)
    yield from _left_alone(site)
    yield from _unlinked(site)
    yield from _traps(site)
    yield from _not_in_map(site)
    yield from _map_warnings(site)
    yield from (Verbatim(f"warning: {warning}.") for warning in site.facts.warnings)
    yield from map(Verbatim, site.fields.describe())
    if site.options.read_sitemaps:
        found = compare_sitemaps(site)
        orphans = "orphans unknown" if site.link_index.unreached else counted(len(site.map.orphans), "orphan")
        yield (
            f"Read {counted(len(found['read']), 'sitemap')}: {orphans}, "
            f"{len(found['broken']):,} listed and bad, {counted(len(found['lacking']), 'page')} not listed."
        )
    yield from _about_scripts(site)


def _left_to_generator(site: Site) -> Iterator[str]:
    if config := site.facts.generator:
        yield Verbatim(f"Found {config}, so the addresses and anchors of site generators count too.")
    counts = Counter(problem.reason for problem in site.problems.values())
    kinds = {
        Reason.TEMPLATE: "with template syntax",
        Reason.GENERATED: "that only the built site can tell of",
    }
    if found := [f"{counted(counts[each], 'link')} {words}" for each, words in kinds.items() if counts[each]]:
        yield f"Unverified: {' and '.join(found)}. Check the built folder with `sources=FOLDER`."


def _about_scripts(site: Site) -> Iterator[str]:
    start = site.database.resource(site.facts.landing)
    has_no_links = start is not None and start.notes.has_scripts
    if site.link_index.unreached and not site.coverage.omissions:
        url, (_, label) = min(site.link_index.unreached.items())
        hint = "`render_press=SELECTOR`" if site.options.render else "`render=true`"
        control = f'"{label.replace("`", "")}" on {url[:_MAX_URL_LENGTH]}'
        yield f"A listing may go on behind {control}, so no page is called an orphan; {hint} presses it."
    if not site.options.render:
        if has_no_links:
            yield (
                "The start page has scripts and no links. If scripts make its links, "
                "search engines may not see them either; `render=true` finds them."
            )
        if pages := site.link_index.with_routes:
            where = f"{counted(len(pages), 'page')}, such as {min(pages)[:_MAX_URL_LENGTH]}"
            yield f"Links to routes after #/ or #! were not followed on {where}; `render=true` follows them."
        return
    yield f"{counted(len(site.map.scripted), 'page')} only reachable through scripts."
    if routes := sum("#" in page.url for page in site.map.pages):
        yield (
            f"Not in sitemap.xml: {counted(routes, 'page')} at a route after #/ or #!, "
            "as search engines drop what follows a #."
        )
    if start and start.notes.targets.reads_cookies and len(site.map.pages) <= _PAGES_BEFORE_CONSENT:
        yield (
            "The start page leads to little, and its scripts read cookies. If it waits for a consent, "
            "`script_cookies=NAME=VALUE` gives that."
        )
    elif has_no_links:
        yield "The start page shows no links, even after its scripts have run."


def _not_fetched(site: Site) -> Iterator[str]:
    families = site.facts.conclusions.unfetched
    yield from (Verbatim(f"{family}.") for family in families[:_SHOWN])
    if rest := families[_SHOWN:]:
        yield f"The report names {counted(len(rest), 'more kind')} of URL not fetched."


def _left_alone(site: Site) -> Iterator[str]:
    """Yield the kinds of URL that a logged-in crawl skipped as actions.

    Many are skipped on suspicion alone, so the user must see which.
    """
    families = site.coverage.left_alone if site.facts.has_credentials else []
    for like, urls, pattern in families[:_SHOWN_ACTIONS]:
        like, pattern = like[:_MAX_URL_LENGTH].replace("`", "%60"), shlex.quote(pattern.replace("`", "."))
        hint = f"; `allow_actions={pattern}` admits them" if len(pattern) < _MAX_PATTERN_LENGTH else ""
        yield f"Left alone {counted(urls, 'URL')} like {like}{hint}."
    if rest := families[_SHOWN_ACTIONS:]:
        yield f"The report names {counted(len(rest), 'more kind')} of URL left alone."


def _unlinked(site: Site) -> Iterator[str]:
    if urls := site.facts.conclusions.unlinked:
        named = ", ".join(url[:_MAX_URL_LENGTH] for url in urls[:_SHOWN]) + (", …" if urls[_SHOWN:] else "")
        pages = counted(len(urls), "page")
        yield f"No link led to {pages} in the site's sitemap: {named}; `read_sitemaps=true` adds them."


def _traps(site: Site) -> Iterator[str]:
    for trap in site.coverage.traps[:_SHOWN]:
        example = trap.example[:_MAX_URL_LENGTH]
        yield f"A trap has no end at {example}; `deny={shlex.quote(trap.deny)}` excludes it."
    alike = [url for url, record in site.outcomes.items() if record.reason is Reason.CATCH_ALL]
    if alike and site.facts.folder is None:
        links = f"{counted(len(alike), 'link')}, such as {min(alike)[:_MAX_URL_LENGTH]}"
        pattern = shlex.quote(pattern_for_all(alike))
        is_short = len(pattern) < _MAX_PATTERN_LENGTH
        hint = f"; if that is a trap, `deny={pattern}` excludes them" if is_short else ""
        yield f"URLs that cannot exist get the same answer as {links}{hint}."


def _not_in_map(site: Site) -> Iterator[str]:
    counts = Counter((site.drawing.left_out if site.drawing.is_drawn else site.map.clutter).values())
    if counts and not site.options.map_all:
        kinds = ", ".join(
            counted(counts[kind], noun) for kind, noun in _CLUTTER_NOUNS.items() if counts[kind]
        )
        yield f"Not in the map: {kinds}; `map_all=true` shows them."


def _map_warnings(site: Site) -> Iterator[str]:
    """Yield the map's doubtful parents and warnings, if a map was asked for: drawing one takes time."""
    if not (site.drawing.is_drawn or site.options.parents or site.options.types):
        return
    doubtful = [node for node, _ in site.tree.walk() if node.is_doubtful]
    if doubtful:
        example = min(doubtful, key=lambda node: (node.confidence, node.url)).url[:_MAX_URL_LENGTH]
        pages = counted(len(doubtful), "page")
        yield f"The parent is doubtful for {pages}, such as {example}; `parents` corrects the map."
    yield from (f"warning: {warning}." for warning in site.drawing.warnings)


def _denied_to_scripts(refused: Mapping[str, Reason]) -> Iterator[str]:
    skipped = (UrlRow(url, Kind.ASSET, Verdict.SKIPPED, reason) for url, reason in refused.items())
    for omission in group_omissions(skipped):
        if omission.reason is Reason.EXTERNAL:
            example = omission.example.url[:_MAX_URL_LENGTH]
            others = f"{counted(omission.number, 'URL')} on other sites, such as {example}"
            yield f"Scripts were denied {others}; `render_allow=REGEX` admits them."
        else:
            yield f"Scripts were denied {omission.cause}."


def _savings(stored: StoredResults) -> Iterator[str]:
    if stored.resumed:
        yield f"Resumed with {counted(stored.resumed, 'URL')} done."
    if stored.unchanged or stored.reused:
        unchanged, reused = counted(stored.unchanged, "URL"), counted(stored.reused, "external link")
        yield f"Since the last crawl, {unchanged} unchanged and {reused} not checked again."


def written(outputs: OutputLog) -> Iterator[str]:
    if outputs.written:
        yield f"Wrote {', '.join(sorted(outputs.written))}."
