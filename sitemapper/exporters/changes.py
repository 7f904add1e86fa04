"""What changed between two crawls, for people."""

from collections.abc import Iterator
from typing import NamedTuple

from sitemapper.analysis.changes.diff import Changes
from sitemapper.exporters.markdown import code_span
from sitemapper.exporters.templating import environment
from sitemapper.model.findings import Severity

_NOTHING = "No changes."


class Section(NamedTuple):
    heading: str
    lines: list[str]
    is_harm: bool = False


def sections(changes: Changes) -> list[Section]:
    """Return the sections that have lines, the harmful ones first."""
    findings = {
        severity: [
            f"{each['url']} [{each['rule']}] {each['detail']}"
            for each in changes.findings
            if each["severity"] == severity
        ]
        for severity in Severity
    }
    moves = [f"{old} -> {new}" for old, new in changes.moved]
    moves += (f"{url} from under {old} to under {new}" for url, old, new in changes.reparented)
    found = [
        Section("Lost, with no redirect known", changes.lost, is_harm=True),
        Section("Newly broken", changes.broken, is_harm=True),
        Section("No longer indexable", [f"{url}: {why}" for url, why in changes.unindexable], is_harm=True),
        Section("New errors", findings[Severity.ERROR], is_harm=True),
        Section("Largely rewritten", changes.rewritten),
        Section("Hosts that were not linked before", [f"{host} from {page}" for host, page in changes.hosts]),
        Section("Canonical URL changed", _from_and_to(changes.canonicals, "itself")),
        Section("Status changed", _from_and_to(changes.statuses, "")),
        Section("Redirect changed", _from_and_to(changes.redirects, "none")),
        Section("Added", changes.added),
        Section("Removed", changes.removed),
        Section("Moved", moves),
        Section("Retitled", [f'{url} "{old}" -> "{new}"' for url, old, new in changes.retitled]),
        Section("New warnings and notes", findings[Severity.WARNING] + findings[Severity.NOTE]),
        Section("Fixed", changes.mended),
    ]
    return [section for section in found if section.lines]


def _from_and_to(changes: list[tuple[str, str, str]], nothing: str) -> list[str]:
    return [f"{url} {old or nothing} -> {new or nothing}" for url, old, new in changes]


def text_lines(found: list[Section]) -> Iterator[str]:
    for heading, lines, _ in found:
        yield f"{heading}:"
        yield from (f"  {line}" for line in lines)
    yield from () if found else [_NOTHING]


def as_markdown(start: str, warnings: list[str], found: list[Section]) -> Iterator[str]:
    yield f"# Changes to {code_span(start)}\n"
    yield from (f"\n**Warning:** {code_span(warning)}\n" for warning in warnings)
    for heading, lines, _ in found:
        yield f"\n## {heading}\n\n"
        yield from (f"- {code_span(line)}\n" for line in lines)
    yield "" if found else f"\n{_NOTHING}\n"


def as_html(start: str, warnings: list[str], found: list[Section]) -> Iterator[str]:
    template = environment().get_template("changes.html")
    return template.generate(start=start, warnings=warnings, sections=found, nothing=_NOTHING)
