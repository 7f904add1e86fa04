"""`sitemapper redirects`."""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

from sitemapper.analysis.changes.moves import plan_moves
from sitemapper.analysis.coverage import group_omissions
from sitemapper.analysis.site import Site
from sitemapper.cli.console.messages import Verbatim, say, show, show_json, write_out
from sitemapper.cli.parser import Parser
from sitemapper.exporters.redirects import apache, netlify, nginx, pages, review
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.model.redirects import Confidence, Move
from sitemapper.model.text import counted
from sitemapper.model.verdicts import Kind, Reason
from sitemapper.options.url_tables import as_moves, doubts_about_rules, read_url_table
from sitemapper.store.files import is_database

_RULES = {"nginx": nginx.render, "apache": apache.render, "_redirects": netlify.render}
_EXAMPLES = {
    "Pair the pages, to review them in a spreadsheet": "old.db new.db --format csv > moves.csv",
    "Turn the reviewed table into rules": "moves.csv --format nginx > redirects.conf",
    "Write pages that refresh, for a host with no redirects": "moves.csv --format refresh --folder public",
}
# The old crawl met these, and does not know what they show.
_UNREAD = (Reason.VARIANT, Reason.ROBOTS, Reason.ACTION, Reason.ACCESS_DENIED, Reason.DENY, Reason.ALLOW)
_MAX_URL_LENGTH = 200


def add_arguments(parser: Parser) -> None:
    parser.lead_with_examples("(OLD NEW | CSV)", _EXAMPLES)
    flag = parser.add_argument
    flag("old", metavar="OLD", type=Path, help="The old site's crawl database, or a reviewed CSV file.")
    flag("new", metavar="NEW", type=Path, nargs="?", help="The new site's crawl database.")
    flag("--format", choices=["text", "json", "csv", *_RULES, "refresh"], default="text")
    flag("--folder", type=Path, help="Where --format refresh writes its pages.")
    flag(
        "--at-least",
        choices=[*map(str, Confidence)],
        default=Confidence.GUESS,
        help="Count a page as unmatched if the confidence is lower.",
    )


def run(given: argparse.Namespace) -> int:
    if (given.format == "refresh") != bool(given.folder):
        raise UsageError("--format refresh and --folder go together")
    wanted = [*Confidence][: [*Confidence].index(given.at_least) + 1]
    moves = [move if move.confidence in wanted else _unmatched(move) for move in _moves(given)]
    matched = [move for move in moves if move.target]
    if given.format == "text":
        show(review.text_lines(moves))
    elif given.format == "json":
        show_json(review.as_json(moves))
    elif given.format == "csv":
        write_out("".join(review.as_csv(moves)))
    elif given.format in _RULES:
        lines = [*_RULES[given.format](moves, _warn)]
        write_out("".join(lines))
        for limit in netlify.limits_passed(lines) if given.format == "_redirects" else ():
            say(f"warning: {limit}.")
    else:
        try:
            pages.write_pages(matched, given.folder, _warn)
        except OSError as error:
            raise SitemapperError(f"cannot write {error.filename}: {error.strerror}") from None
    counts = Counter(move.confidence for move in matched)
    paired = ", ".join(f"{counts[each]:,} {each}" for each in Confidence)
    assets = sum(move.is_asset and not move.target for move in moves)
    among = f", including {counted(assets, 'file')} such as images, scripts and feeds" if assets else ""
    say(f"{paired}, {len(moves) - len(matched):,} unmatched{among}.")
    return 0


def _unmatched(move: Move) -> Move:
    return replace(move, target=None, runners_up=(move.target, *move.runners_up)) if move.target else move


def _moves(given: argparse.Namespace) -> list[Move]:
    if not given.new and not is_database(given.old):
        table = read_url_table(given.old)
        for warning in (*table.warnings, *doubts_about_rules(table.rows, given.old)):
            say(Verbatim(f"warning: {warning}."))
        return as_moves(table.rows, given.old)
    with Site.open_pair(given.old, given.new) as (old, new):
        if attempt := new.database.later_attempt():
            say(f"warning: {attempt}.")
        for site in (old, new):
            if site.coverage.omissions:
                say(f"warning: {site.database.name} is incomplete, so pairs may be missing or wrong.")
            if not site.options.check_assets:
                say(f"warning: {site.database.name} was crawled without its images, so none is paired.")
            if not site.facts.has_content:
                say(f"warning: {site.database.name} holds no text of pages; crawl again for better pairs.")
        unread = (row for row in old.outcomes.values() if row.reason in _UNREAD and not row.redirect_to)
        for omission in group_omissions(row for row in unread if row.kind is not Kind.EXTERNAL):
            say(f"warning: there is no row for {omission}.")
        return plan_moves(old, new)


def _warn(move: Move, why: str) -> None:
    missing = "redirect" if move.target else "exception"
    say(Verbatim(f"warning: no {missing} for {move.source[:_MAX_URL_LENGTH]}: {why}."))
