"""Comparing two crawls, of which the later may have failed."""

from collections.abc import Collection, Iterator
from functools import cached_property

from sitemapper.analysis.changes.diff import Changes, compare
from sitemapper.analysis.changes.harm import Harm, harm_of_attempt
from sitemapper.analysis.changes.harm_rules import CRAWL_FAILED, TITLE_LOST
from sitemapper.analysis.changes.pairs import PagePairs
from sitemapper.analysis.site import Site
from sitemapper.analysis.template_faults import PageTypes
from sitemapper.model.findings import BROKEN_LINK, Finding
from sitemapper.model.text import counted
from sitemapper.model.urls import host_of
from sitemapper.model.verdicts import Verdict
from sitemapper.store.schema import Attempt

# Besides those that steer a crawl.
_SHAPING = {"hierarchy", "parents", "types", "check_anchors"}
_DOUBT = "so some differences may not be the site's."


class Watch:
    """With an *attempt*, that is the later crawl. Both sites are then the last crawl that finished."""

    def __init__(self, old: Site, new: Site, attempt: Attempt | None = None) -> None:
        self.old, self.new = old, new
        self.dates = [old.database.finished, attempt.started if attempt else new.database.finished]
        self.changes = Changes()
        self.harm: list[Finding] = [harm_of_attempt(attempt)] if attempt else []
        # The relative URLs that the harm is about, and the audit's new findings that it does not explain.
        self.harmed: set[str] = set()
        self.other_findings: list[dict[str, str]] = []
        if not attempt:
            self._compare(PagePairs(old, new))

    @property
    def caption(self) -> str:
        then, now = (f"{each[:10]} {each[11:16]} UTC" if each else "an unknown date" for each in self.dates)
        return f"From the crawl of {then} to that of {now}."

    def describe(self, urls: Collection[str]) -> str:
        """Return words such as "all 48 pages like /products/*", by the types of the earlier crawl."""
        are_pages = all(
            self.new.relative(url) in self._pairs.before or url in self.new.map.entries for url in urls
        )
        return self._types.describe(urls) if are_pages else counted(len(urls), "URL")

    def warnings(self, old_name: str, new_name: str) -> Iterator[str]:
        """Yield what the comparison may have missed or made up, given what to call the two crawls."""
        old, new = self.old, self.new
        if old is new:
            return
        yield from _unequal_terms(old, new)
        if old.facts.start == new.facts.start and host_of(old.facts.root) != host_of(new.facts.root):
            yield f"the start now leads to {new.facts.root}, and that site was compared."
        doubtful = (url for url, each in new.problems.items() if each.verdict is Verdict.UNVERIFIED)
        if urls := {*map(new.relative, doubtful)} - {*map(old.relative, old.problems)}:
            yield f"{counted(len(urls), 'more link')} could not be verified, so harm to them would not show."
        if CRAWL_FAILED.name in new.options.ignore_rules and (
            attempt := new.database.later_attempt(new_name)
        ):
            yield f"{attempt}."
        if all(site.audit.facts.roles.hidden_site and not site.is_private for site in (old, new)):
            yield "most of the site is still hidden from search engines."
        for site, name in ((old, old_name), (new, new_name)):
            if site.coverage.omissions:
                yield f"{name} is incomplete, {_DOUBT}"
            if not site.facts.has_content:
                yield f"{name} holds no text, so no texts or findings are compared; crawl again."
            elif site.database.lacks_prose_counts():
                yield f"{name} is too old to show all harm; crawl again."

    def _compare(self, pairs: PagePairs) -> None:
        self._pairs, self.changes = pairs, compare(pairs)
        harm = Harm(pairs, self.changes)
        self.harm = harm.findings
        named = {(each.rule.name, self.new.relative_address(each.url)) for each in self.harm}
        ignored = self.new.options.ignore_rules
        self.harmed = {url for url, rule in harm.fates.items() if rule.name not in ignored}
        self.harmed.update(url for rule, url in named if rule in (BROKEN_LINK.name, TITLE_LOST.name))
        self.other_findings = [
            each
            for each in self.changes.findings
            if (each["rule"], each["url"]) not in named and not harm.explains(each["rule"], each["url"])
        ]

    @cached_property
    def _types(self) -> PageTypes:
        pairs = self._pairs
        earlier = {
            pairs.absolute(address): page.url
            for url, page in pairs.before.items()
            for address in (pairs.moved(url), url)
        }
        types = self.old.drawing.types
        wanted = {
            page.url: types[page.url] for url in pairs.wanted if (page := pairs.before[url]).url in types
        }
        return PageTypes(wanted, earlier, self.new.path_of)


def _unequal_terms(old: Site, new: Site) -> Iterator[str]:
    ours, theirs = (
        site.options.crawl_options() | site.options.model_dump(include=_SHAPING) for site in (old, new)
    )
    # Both are asked with one `ignore`, but each was judged with its own when it was made.
    ours["ignore"], theirs["ignore"] = (site.facts.options.get("ignore") or [] for site in (old, new))
    if differing := [f"`{name}`" for name in ours if ours[name] != theirs[name]]:
        yield f"the two crawls had different options ({', '.join(differing)}), {_DOUBT}"
    if old.facts.has_credentials != new.facts.has_credentials:
        yield f"only one of the two crawls was logged in, {_DOUBT}"
    had, has = old.fields.expressions, new.fields.expressions
    for name in had:
        if name not in has:
            yield f"the later crawl did not read the field {name}, so its loss would not show."
        elif had[name] != has[name]:
            yield f"the field {name} has another expression now, {_DOUBT}"
    if old.facts.is_whole != new.facts.is_whole:
        yield f"only one of the two crawls was of the whole site, {_DOUBT}"
