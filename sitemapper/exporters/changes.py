"""What changed between two crawls, for people and for programs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from sitemapper.analysis.audit import RULES
from sitemapper.analysis.changes.harm_rules import BROKEN_LINK_SPREAD
from sitemapper.analysis.changes.watch import Watch
from sitemapper.analysis.findings import SHOWN_PAGES, by_cause, by_file, by_page, describe_file, heading_of
from sitemapper.analysis.site import Site
from sitemapper.exporters.markdown import code_span
from sitemapper.model.findings import BROKEN_LINK, HARM_NAMES, Finding, Rule, Use
from sitemapper.model.text import counted

_NOTHING = "No changes."
_SHOWN_URLS = 20
_OLD_AND_NEW = "{url} {old} -> {new}"


class Change(NamedTuple):
    # Relative to the site's root. A cause that several pages share has its subject here, or nothing.
    url: str
    old: str = ""
    new: str = ""
    detail: str = ""
    uses: Sequence[Use] = ()
    # That of a new warning or note.
    rule: Rule | None = None


class Section(NamedTuple):
    heading: str
    changes: list[Change]
    # A change as a line of text.
    pattern: str = "{url}"
    # Only harm has one.
    rule: Rule | None = None
    # How many places of each change are named in a short text.
    places: int = 1


def sections(watch: Watch) -> list[Section]:
    """Return an entry for each harmful event, and then the other changes that those do not cover."""
    return [*_harm(watch), *filter(attrgetter("changes"), _others(watch))]


def _harm(watch: Watch) -> Iterator[Section]:
    site, about_places, entries = watch.new, list[Finding](), []
    for rule, group in groupby(watch.harm, attrgetter("rule")):
        found = [*group]
        if rule.name not in HARM_NAMES or rule.name in (BROKEN_LINK.name, BROKEN_LINK_SPREAD.name):
            about_places += found
            continue
        count = "" if rule.is_site_wide else f": {watch.describe([each.url for each in found])}"
        changes = [Change(site.relative(each.url), detail=each.detail, uses=each.uses) for each in found]
        entries.append(Section(rule.title + count, changes, "{url}  {detail}", rule))
    causes = by_cause(about_places, site.ranking, site.page_types) if about_places else []
    yield from (_cause(site, each) for each in causes if each.rule.comes_first)
    yield from entries
    yield from (_cause(site, each) for each in causes if not each.rule.comes_first)


def _cause(site: Site, cause: Finding) -> Section:
    detail = site.bad_links.describe(cause) if cause.reason else cause.detail
    change = Change(site.relative(cause.subject), detail=detail, uses=cause.uses)
    pattern = "{url}  {detail}" if cause.subject else ""
    return Section(heading_of(cause, site.page_types), [change], pattern, cause.rule, SHOWN_PAGES)


def _others(watch: Watch) -> list[Section]:
    changes, told = watch.changes, {*watch.harmed}

    def untold(heading: str, found: Iterable[Change], pattern: str = "{url}") -> Section:
        """Make a section of the changes whose URLs no section before it has named."""
        new = [each for each in found if each.url not in told]
        told.update(each.url for each in new)
        return Section(heading, new, pattern)

    def changed(triples: list[tuple[str, str, str]], nothing: str = "") -> Iterator[Change]:
        return (Change(url, old or nothing, new or nothing) for url, old, new in triples)

    moved = untold("Moved", (Change(old, new=new) for old, new in changes.moved), "{url} -> {new}")
    told.update(new for _, new in changes.moved)
    redirects = untold("Redirect changed", changed(changes.redirects, "none"), _OLD_AND_NEW)
    unindexable = (Change(url, detail=why) for url, why in changes.unindexable)
    titles = [each for each in changed(changes.retitled) if each.url not in watch.harmed]
    hosts = [Change(page, detail=host) for host, page in changes.hosts]
    return [
        untold("Added", map(Change, changes.added)),
        moved,
        redirects,
        untold("Removed", map(Change, changes.removed)),
        untold("No longer linked", map(Change, changes.unlinked)),
        untold("Newly broken", map(Change, changes.broken)),
        untold("Canonical URL changed", changed(changes.canonicals, "itself"), _OLD_AND_NEW),
        untold("No longer indexable", unindexable, "{url}: {detail}"),
        untold("Fixed", map(Change, changes.mended)),
        untold("Status changed", changed(changes.statuses), _OLD_AND_NEW),
        untold("Largely rewritten", map(Change, changes.rewritten)),
        Section("Retitled", titles, '{url} "{old}" -> "{new}"'),
        untold("Under another parent", changed(changes.reparented), "{url} from under {old} to under {new}"),
        Section("Hosts that were not linked before", hosts, "{detail} from {url}"),
        Section("New warnings and notes", [*_new_findings(watch)], "{url} [{rule.name}] {detail}"),
    ]


def _new_findings(watch: Watch) -> Iterator[Change]:
    for rule, group in groupby(watch.other_findings, itemgetter("rule")):
        first, *others = group
        more = f" (and {counted(len(others), 'more URL')})" if others else ""
        yield Change(first["url"], detail=first["detail"] + more, rule=RULES[rule])


def _lines(site: Site, section: Section, shows_all: bool) -> Iterator[str]:
    """Yield a line for each change, and under it an indented one for each place."""
    most_changes = None if shows_all or not section.rule else _SHOWN_URLS
    most_places = None if shows_all else section.places
    for change in section.changes[:most_changes]:
        yield from filter(None, [section.pattern.format_map(change._asdict()).strip()])
        files = by_file(by_page(change.uses))
        yield from (f"  in {describe_file(site.facts, each)}" for each in files[:most_places])
        yield from (f"  {line}" for line in _more(len(files), most_places, "page"))
    yield from _more(len(section.changes), most_changes, "URL")


def _more(count: int, limit: int | None, noun: str) -> list[str]:
    return [f"and {counted(count - limit, f'more {noun}')}"] if limit and count > limit else []


def text_lines(watch: Watch, found: list[Section], shows_all: bool) -> Iterator[str]:
    yield watch.caption
    for section in found:
        heading, rule = section.heading, section.rule
        yield from ("", f"{heading}  [{rule.name}]" if rule else f"{heading}:")
        yield from (f"  {line}" for line in _lines(watch.new, section, shows_all))
        yield from [f"  {rule.advice}"] if rule else ()
    yield from () if found else [_NOTHING]


def as_markdown(watch: Watch, warnings: list[str], found: list[Section], shows_all: bool) -> Iterator[str]:
    yield f"# Changes to {code_span(watch.new.facts.start)}\n\n{watch.caption}\n"
    yield from (f"\n**Warning:** {code_span(warning)}\n" for warning in warnings)
    for section in found:
        heading, rule = section.heading, section.rule
        # The name of a page type comes from the site's URLs.
        yield f"\n## {code_span(f'{heading} [{rule.name}]') if rule else heading}\n\n"
        for line in _lines(watch.new, section, shows_all):
            yield f"{'  ' if line.startswith(' ') else ''}- {code_span(line.strip())}\n"
        yield f"\n{rule.advice}\n" if rule else ""
    yield "" if found else f"\n{_NOTHING}\n"


def as_json(watch: Watch) -> dict[str, Any]:
    relative = watch.new.relative
    harm = [
        {
            "rule": each.rule.name,
            "url": relative(each.url),
            "detail": each.message,
            "places": [{"page": relative(use.page), "line": use.line} for use in each.uses],
        }
        for each in watch.harm
    ]
    return {"dates": watch.dates, "harm": harm, **asdict(watch.changes)}
