"""Which changes between two crawls are harmful. One event is one finding for each URL that it befell."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sitemapper.analysis.changes import harm_rules as rules
from sitemapper.analysis.changes.diff import Changes
from sitemapper.analysis.changes.fates import Fates
from sitemapper.analysis.changes.losses import TypeLosses
from sitemapper.analysis.changes.pairs import PagePairs, much_of
from sitemapper.analysis.changes.site_files import harm_to_assets, harm_to_robots, harm_to_sitemaps
from sitemapper.model.conclusions import Effect
from sitemapper.model.errors import spell
from sitemapper.model.findings import Finding, Rule, Severity, Use
from sitemapper.model.regions import MIN_TEMPLATE_PAGES
from sitemapper.model.text import counted, one_line
from sitemapper.model.urls import split_anchor
from sitemapper.model.verdicts import Verdict
from sitemapper.store.schema import Attempt

# New on much of a type, any other warning of the audit is harm.
_MILD_WARNINGS = ("orphan", "alt-missing", "link-text-missing")
# By harm, the audit's rules that only repeat it.
_REPEATED_BY = {
    rules.TEXT_LOST: ("content-duplicate", "thin-content", "h1-missing"),
    rules.TITLE_LOST: ("title-missing", "title-duplicate"),
    rules.DESCRIPTION_LOST: ("description-missing", "description-duplicate"),
    rules.CANONICAL_LOST: ("canonical-ignored",),
    rules.STRUCTURED_DATA_LOST: ("structured-data-invalid",),
    rules.HREFLANG_LOST: ("hreflang-invalid",),
}


def harm_of_attempt(attempt: Attempt) -> Finding:
    cause = one_line(spell(attempt.cause)) or "it was stopped, or is still running"
    return Finding(attempt.start, cause, rule=rules.CRAWL_FAILED)


class Harm:
    """The harm, under the later crawl's URLs. What explains a change is looked for first."""

    def __init__(self, pairs: PagePairs, changes: Changes) -> None:
        self._pairs, self._changes = pairs, changes
        self._old, self._new = pairs.old, pairs.new
        self._found: list[Finding] = []
        # By relative URL, the rule that says what became of it as a whole.
        self.fates: dict[str, Rule] = {}
        # By relative URL, the names of the audit's rules that say no more than what the page has lost.
        self._repeats: defaultdict[str, set[str]] = defaultdict(set)
        was_hidden, is_hidden = (site.audit.facts.roles.hidden_site for site in (self._old, self._new))
        self._is_newly_hidden = bool(is_hidden and not was_hidden)
        self._find()
        is_ignored = self._new.audit.is_ignored
        self.findings = [each for each in self._found if self._is_wanted(each.rule) and not is_ignored(each)]

    def _find(self) -> None:
        pairs, fates = self._pairs, Fates(self._pairs, self._changes)
        has_content = self._old.facts.has_content and self._new.facts.has_content
        self._add_fates(harm_to_robots(pairs))
        self._add_fates(harm_to_sitemaps(pairs))
        self._has_sitemap_failed = rules.SITEMAP_FAILED in self.fates.values()
        for found in (fates.failing(), fates.lost(), fates.lost_redirects(), fates.redirected()):
            self._add_fates(found)
        spared = {*self.fates}
        self._add_unindexable(fates.unindexable())
        if has_content:
            self._add_losses(TypeLosses(pairs, spared))
        self._add_fates(fates.unlinked(self.fates))
        self._add_fates(harm_to_assets(pairs))
        self._found += (
            *(self._new_faults() if has_content else ()),
            *self._broken_links(),
            *self._spreading_links(),
        )

    def _is_wanted(self, rule: Rule) -> bool:
        return rule.name not in self._new.options.ignore_rules

    def _add_fates(self, findings: Iterable[Finding]) -> None:
        for each in findings:
            if (url := self._new.relative_address(each.url)) not in self.fates:
                self.fates[url] = each.rule
                self._found.append(each)

    def _add_unindexable(self, findings: Iterable[Finding]) -> None:
        new = self._new
        # The audit's own error says it once, but of a private site it only makes a note.
        if self._is_newly_hidden and not new.is_private:
            hidden = filter(new.audit.facts.roles.is_hidden_with_site, new.outcomes)
            self.fates = {new.relative_address(url): rules.PAGE_UNINDEXABLE for url in hidden} | self.fates
        self._add_fates(findings)

    def _add_losses(self, losses: TypeLosses) -> None:
        pairs, emptied = self._pairs, losses.texts()
        for rule, found in (
            (rules.TEXT_LOST, emptied),
            (rules.TITLE_LOST, losses.titles()),
            (rules.DESCRIPTION_LOST, losses.descriptions()),
            (rules.CANONICAL_LOST, losses.canonicals()),
            (rules.STRUCTURED_DATA_LOST, losses.structured_data()),
            (rules.HREFLANG_LOST, losses.translations()),
            (rules.IMAGES_LOST, losses.images()),
            (rules.NOFOLLOW_ADDED, losses.followed_links()),
            (rules.FIELD_LOST, losses.fields()),
        ):
            for url in sorted(found):
                self._repeats[pairs.moved(url)].update(_REPEATED_BY.get(rule, ()))
                # An error message in place of a page takes everything else with it.
                if rule is rules.TEXT_LOST or url not in emptied:
                    self._found.append(Finding(pairs.absolute(pairs.moved(url)), found[url], rule=rule))
        self.fates = {pairs.moved(url): rules.TEXT_LOST for url in emptied} | self.fates

    def _new_faults(self) -> Iterator[Finding]:
        """Yield the audit's new errors, and its warnings that are new on much of a type."""
        pairs, new = self._pairs, self._new
        grave = (each for each in self._changes.findings if each["severity"] != Severity.NOTE)
        fresh = {(each["rule"], each["url"]) for each in grave}
        # What a page has lost may set off warnings of any kind, and so may judging a hidden site as open.
        is_comparable = pairs.have_same_options and not self._is_newly_hidden
        earlier = {
            now: then for then, now in pairs.kept.items() if is_comparable and now not in self._repeats
        }
        warnings: defaultdict[Rule, defaultdict[str, list[Finding]]] = defaultdict(lambda: defaultdict(list))
        for each in new.audit.findings() if fresh else ():
            name, url = each.rule.name, new.relative_address(each.url)
            if (name, url) not in fresh or self.explains(name, url, new.relative(each.subject)):
                continue
            if each.rule.severity is Severity.ERROR:
                # A page that could not be read before may well have had it.
                yield from [each] if url not in pairs.unread_before or each.rule.is_site_wide else []
            elif url in earlier and name not in _MILD_WARNINGS:
                warnings[each.rule][earlier[url]].append(each)
        for rule, by_page in warnings.items():
            harmful = replace(rule, severity=Severity.ERROR)
            for url in pairs.widespread(dict.fromkeys(by_page, ""), pairs.kept):
                yield from (each._replace(rule=harmful) for each in by_page[url])

    def explains(self, rule_name: str, url: str, subject: str = "") -> bool:
        """Whether a new finding of the audit only says again what a harm has said."""
        has_fate = url in self.fates or subject in self.fates
        if rule_name == "sitemap-lacks" and self._has_sitemap_failed:
            return True
        return rule_name != "site-hidden" and (has_fate or rule_name in self._repeats.get(url, ()))

    def _broken_links(self) -> Iterator[Finding]:
        broken = {*self._changes.broken}
        for url, problem in self._new.problems.items():
            if (path := self._new.relative(url)) in broken and not all(map(self._may_be_old, problem.uses)):
                fate = self.fates.get(split_anchor(path)[0])
                # Whoever lets pages go still wants to know of the links that are left.
                if not fate or (fate is rules.PAGE_LOST and not self._is_wanted(fate)):
                    yield problem

    def _may_be_old(self, use: Use) -> bool:
        """Whether the crawl before may have missed the link: views are only sampled, and pages time out."""
        new, variant = self._new, self._new.map.variants.get(use.page)
        is_view = use.page in new.drawing.views or bool(variant and variant.effect is not Effect.TURNS)
        return is_view or new.relative(use.page) in self._pairs.unread_before

    def _spreading_links(self) -> Iterator[Finding]:
        """Yield the links that were broken before, and that many pages have gained since."""
        pairs, old, new = self._pairs, self._old, self._new
        known = {pairs.moved(old.relative(url)): problem for url, problem in old.problems.items()}
        kept = {*pairs.kept.values()}
        for url, problem in new.problems.items():
            before = known.get(new.relative(url))
            if not before or not (problem.verdict is before.verdict is Verdict.BROKEN):
                continue
            users = {pairs.moved(old.relative_address(use.page)) for use in before.uses}
            pages = {use.page: new.relative_address(use.page) for use in problem.uses}
            uses = [use for use in problem.uses if pages[use.page] in kept and pages[use.page] not in users]
            least = max(MIN_TEMPLATE_PAGES, min(len(users), much_of(len(kept))))
            if len({use.page for use in uses}) >= least:
                detail = f"{problem.message}; it was on {counted(len(users), 'page')}"
                yield Finding(url, detail, url, uses, rules.BROKEN_LINK_SPREAD)
