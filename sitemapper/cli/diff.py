"""`sitemapper diff`."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from sitemapper.analysis.changes.diff import compare, harm_of
from sitemapper.analysis.site import Site
from sitemapper.cli.console.messages import FOUND_FAULTS, say, show, show_json, write_out
from sitemapper.exporters.changes import as_html, as_markdown, sections, text_lines
from sitemapper.model.errors import spell
from sitemapper.model.text import IN_MARKUP, without_commands

# Besides those that steer a crawl.
_SHAPING = {"hierarchy", "parents", "types", "ignore", "ignore_rules", "check_anchors"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flag = parser.add_argument
    flag(
        "old",
        metavar="OLD",
        type=Path,
        help="The earlier crawl's database. Alone, its last two crawls count.",
    )
    flag("new", metavar="NEW", type=Path, nargs="?", help="The later crawl's database.")
    flag("--format", choices=["text", "json", "md", "markdown", "html"], default="text")
    flag(
        "--fail-on",
        choices=["change", "harm"],
        help="Exit 1 on any change; or only on lost, broken or unindexable pages and new errors.",
    )
    flag(
        "-O",
        "--output",
        action="append",
        default=[],
        metavar="URI:FORMAT",
        help="Also write the harmful changes as findings, such as in SARIF or JUnit.",
    )


def run(given: argparse.Namespace) -> int:
    with Site.open_pair(given.old, given.new, output=given.output) as (old, new):
        changes, warnings = compare(old, new), [*_warnings(old, new)]
        new.answer_for(harm_of(changes, new))
        if given.output:
            _write_outputs(new)
    for warning in warnings:
        say(f"warning: {warning}")
    found = sections(changes)
    if any(output.startswith(("-", "stdout:")) for output in given.output):
        pass
    elif given.format == "json":
        show_json(changes)
    elif given.format == "text":
        show(text_lines(found))
    else:
        render = as_html if given.format == "html" else as_markdown
        write_out(
            without_commands("".join(render(new.facts.start, [*map(spell, warnings)], found)), IN_MARKUP)
        )
    fails = found if given.fail_on == "change" else given.fail_on and new.check.findings
    return FOUND_FAULTS if fails else 0


def _write_outputs(site: Site) -> None:
    # Imported late, as they bring Scrapy.
    from sitemapper.cli.settings import own_settings
    from sitemapper.feeds.setup import export

    if failures := export(site, own_settings()).all_failures():
        raise failures[0]


def _warnings(old: Site, new: Site) -> Iterator[str]:
    doubt = "so some differences may not be the site's."
    ours, theirs = (
        site.options.crawl_options() | site.options.model_dump(include=_SHAPING) for site in (old, new)
    )
    if differing := [f"`{name}`" for name in ours if ours[name] != theirs[name]]:
        yield f"the two crawls had different options ({', '.join(differing)}), {doubt}"
    if old.facts.is_whole != new.facts.is_whole:
        yield f"only one of the two crawls was of the whole site, {doubt}"
    if attempt := new.database.later_attempt:
        yield f"{attempt}."
    for site in (old, new):
        if site.coverage.omissions:
            yield f"{site.database.name} is incomplete, {doubt}"
        if not site.facts.has_content:
            yield f"{site.database.name} holds no text, so no texts or findings are compared; crawl again."
