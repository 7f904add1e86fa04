"""What the database already knows, so that it need not be fetched again."""

import time
from dataclasses import replace

from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.items import Resource
from sitemapper.model.verdicts import BAD, Kind, Reason, Verdict
from sitemapper.parsing.html.metadata import iso_time
from sitemapper.parsing.http.media import HTML_TYPES
from sitemapper.parsing.responses import NOT_MODIFIED
from sitemapper.store.database import CrawlDatabase

# Like unverified URLs, these are fetched again: they may be the trouble that made somebody stop the crawl.
_TRANSIENT_REASONS = {
    Reason.REFUSED,
    Reason.NO_SUCH_HOST,
    Reason.BAD_CERTIFICATE,
    Reason.SERVER_ERROR,
    Reason.CLIENT_ERROR,
}


class StoredResults:
    """Answers requests from the database.

    A resumed crawl walks the site from its start again, with the stored outcomes for answers. So what is
    left to fetch is just what is linked and has no outcome, and no queue is ever saved.
    """

    def __init__(self, plan: Plan, database: CrawlDatabase) -> None:
        self.resumed = self.unchanged = self.reused = 0
        self._plan = plan
        self._database = database
        self._earlier = database.earlier()
        self._probes = database.probes()

    def recall(self, pending: PendingUrl) -> Resource | None:
        """Return the URL's stored outcome, or None if it must be requested."""
        if pending.is_probe:
            stored = None if pending.is_repeat else self._probes.pop(pending.url, None)
            return stored if stored and _is_reusable(stored, pending) else None
        if pending.url in self._database.unclaimed:
            stored = self._database.resource(pending.url)
            if stored and _is_reusable(stored, pending) and not self._may_be_refusal(stored, pending):
                self.resumed += 1
                stored.notes.is_stored = True
                return stored
        if pending.kind is Kind.EXTERNAL and (earlier := self._earlier_outcome(pending)):
            hours = (time.time() - earlier.notes.fetched) / 3600
            if 0 <= hours < self._plan.options.recheck_after and earlier.verdict not in BAD:
                self.reused += 1
                return earlier
        return None

    def conditions(self, pending: PendingUrl) -> dict[str, str]:
        """Return the headers that let the server answer 304 if nothing has changed."""
        if (
            not self._earlier
            or pending.kind is Kind.EXTERNAL
            or pending.is_probe
            or pending.needs_body
            # A page that has not changed may run scripts that have.
            or (pending.kind is Kind.PAGE and self._plan.options.render)
            or self._earlier.facts.landing != self._plan.landing
        ):
            return {}
        etag, last_modified = self._earlier.validators(pending.url, pending.kind)
        headers = {"If-None-Match": etag, "If-Modified-Since": last_modified}
        return {name: value for name, value in headers.items() if value and value.isprintable()}

    def fill_in(self, resource: Resource, pending: PendingUrl) -> Resource:
        """Return the earlier outcome in place of a 304, updated with its new headers (RFC 9111, 4.3.4)."""
        if resource.status != NOT_MODIFIED or not self._earlier or not self.conditions(pending):
            return resource
        earlier = self._earlier.resource(pending.url)
        assert earlier
        new, kept = resource.notes, earlier.notes
        # A header that the 304 lacks may have been removed or only left out, so the page is fetched again.
        if new.directives != kept.directives or _lacks_fingerprint(earlier, pending):
            pending.retry = replace(pending, needs_body=True, outcome=None)
            return resource
        self.unchanged += 1
        if new.last_modified and earlier.modified == iso_time(kept.last_modified or ""):
            earlier.modified = iso_time(new.last_modified)
        kept.etag, kept.last_modified = new.etag or kept.etag, new.last_modified or kept.last_modified
        kept.fetched, kept.seconds = new.fetched, new.seconds
        return earlier

    def _may_be_refusal(self, stored: Resource, pending: PendingUrl) -> bool:
        """Whether the outcome may come from an ended session: a login form, a redirect or a 404."""
        asks_password = bool(stored.notes.controls and stored.notes.controls.asks_password)
        leads_away = stored.reason is Reason.TEMPORARY and not _may_have_acted(stored, pending)
        return self._plan.has_credentials and (
            asks_password or leads_away or stored.reason is Reason.NOT_FOUND
        )

    def _earlier_outcome(self, pending: PendingUrl) -> Resource | None:
        earlier = self._earlier.resource(pending.url) if self._earlier else None
        return earlier if earlier and _is_reusable(earlier, pending) else None


def _may_have_acted(stored: Resource, pending: PendingUrl) -> bool:
    return stored.notes.ends_session or (
        pending.is_trial and stored.redirect_to is not None and stored.redirect_to == pending.referrer
    )


def _lacks_fingerprint(stored: Resource, pending: PendingUrl) -> bool:
    is_page = stored.notes.is_html and stored.verdict is Verdict.OK and stored.kind is not Kind.EXTERNAL
    return is_page and pending.needs_fingerprint and not stored.notes.fingerprint


def _is_reusable(stored: Resource, pending: PendingUrl) -> bool:
    if _may_have_acted(stored, pending):
        return True
    # Cookies are not kept, so the answers that began a session must come again.
    if stored.notes.needed_cookie or (stored.notes.sets_cookie and (pending.is_start or stored.redirect_to)):
        return False
    # Earlier database formats did not keep the controls and fingerprints that pages are compared by.
    if (stored.notes.is_html and not stored.notes.controls) or _lacks_fingerprint(stored, pending):
        return False
    # The first format kept no sizes either, and a later 304 would not bring them.
    if stored.verdict is Verdict.OK and stored.notes.size is None and stored.notes.seconds is None:
        return False
    if pending.needs_anchors and stored.content_type in HTML_TYPES and not stored.notes.is_html:
        return False
    return (
        stored.kind is pending.kind
        and stored.verdict not in (Verdict.SKIPPED, Verdict.UNVERIFIED)
        and not stored.notes.targets.failed_load
        and stored.reason is not Reason.REPLACED
        and stored.reason not in _TRANSIENT_REASONS
    )
