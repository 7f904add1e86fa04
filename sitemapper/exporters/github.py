"""The problems as GitHub Actions' workflow commands, which become annotations."""

from collections.abc import Iterator, Mapping

from sitemapper.analysis.site import Site
from sitemapper.exporters.annotations import findings_by_place
from sitemapper.model.ci_commands import without_commands
from sitemapper.model.errors import spell
from sitemapper.model.findings import Severity
from sitemapper.model.text import printable

_PROPERTY_ESCAPES = str.maketrans({":": "%3A", ",": "%2C"})


def render(site: Site) -> Iterator[str]:
    for each in findings_by_place(site):
        finding, location = each.finding, each.location
        is_mild = not each.is_new or (finding.rule.severity is Severity.NOTE and not finding.reason)
        level = "error" if each.fails else "notice" if is_mild else "warning"
        place = (
            {"file": location.name, "line": location.line, "col": location.column} if location.is_file else {}
        )
        title = f"{finding.verdict} link" if finding.reason else finding.rule.name
        if site.check.baseline:
            title = f"{'New' if each.is_new else 'Known'} {title}"
        yield _command(
            level, place | {"title": title.capitalize() if finding.reason else title}, each.describe(site)
        )
    for omission in site.coverage.omissions:
        yield _command("warning", {"title": "Incomplete check"}, spell(omission.cause))
    for entry in site.check.stale:
        yield _command("notice", {"title": "No longer needed in the baseline"}, entry)


def _command(level: str, properties: Mapping[str, object], message: str) -> str:
    pairs = (
        f"{name}={_escaped(value).translate(_PROPERTY_ESCAPES)}"
        for name, value in properties.items()
        if value
    )
    return f"::{level} {','.join(pairs)}::{_escaped(message)}\n"


def _escaped(value: object) -> str:
    return without_commands(printable(str(value))).replace("%", "%25")
