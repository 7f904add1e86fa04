"""The problems as GitHub Actions' workflow commands, which become annotations."""

from collections.abc import Iterator, Mapping

from sitemapper.analysis.site import Site
from sitemapper.exporters.annotations import annotations
from sitemapper.model.ci_commands import without_commands
from sitemapper.model.errors import spell
from sitemapper.model.text import printable

_PROPERTY_ESCAPES = str.maketrans({":": "%3A", ",": "%2C"})


def render(site: Site) -> Iterator[str]:
    for problem, location, message, fails, is_new in annotations(site):
        level = "error" if fails else "warning" if is_new else "notice"
        place = (
            {"file": location.name, "line": location.line, "col": location.column} if location.is_file else {}
        )
        age = ("New " if is_new else "Known ") * bool(site.findings.baseline)
        yield _command(level, place | {"title": f"{age}{problem.verdict} link".capitalize()}, message)
    for omission in site.coverage.omissions:
        yield _command("warning", {"title": "Incomplete check"}, spell(omission.cause))
    for entry in site.findings.stale:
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
