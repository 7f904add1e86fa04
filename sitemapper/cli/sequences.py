"""`sitemapper sequences`."""

import argparse
from pathlib import Path

from w3lib.encoding import html_to_unicode

from sitemapper.cli.console.messages import say, show, show_json
from sitemapper.cli.console.pages import add_page_arguments, describe_sequences, describe_tags, load_page
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.page import Tag, TagSequence, find_sequences, match_sequence, tag_stream


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_page_arguments(parser)
    flag = parser.add_argument
    flag("--ignore", action="append", default=[], metavar="TAGS", help="Leave these out, such as 'b i'.")
    flag("--min-count", type=int, default=2, metavar="N", help="The fewest occurrences. Default: 2.")
    flag("--shapeless", action="store_true", help="Let a sequence hold unpaired tags.")
    flag("--exact", action="store_true", help="Look for no approximate instances.")
    task = parser.add_mutually_exclusive_group().add_argument
    task("--tags", metavar="TAGS", help="Look for this sequence, such as 'li a /a /li'.")
    task("--save", type=Path, metavar="FILE", help="Also write the first sequence's tags to this file.")
    task("--load", type=Path, metavar="FILE", help="Look for the sequence that was saved in this file.")
    task("--stream", action="store_true", help="Print the page's stream of tags instead.")


def run(given: argparse.Namespace) -> int:
    known = _read(given.load) if given.load else given.tags
    stream = tag_stream(load_page(given.page), ignore=" ".join(given.ignore).replace(",", " ").split())
    sequences = [] if given.stream else _search(stream, known, given)
    if given.save:
        _save(sequences, given.save)
    if given.format == "json":
        show_json({"tags": stream} if given.stream else {"sequences": sequences})
    elif given.stream or sequences:
        show(describe_tags(stream) if given.stream else describe_sequences(sequences))
    else:
        say("That sequence is not on the page." if known else "Nothing repeats on the page.")
    return 0


def _search(stream: list[Tag], known: str | None, given: argparse.Namespace) -> list[TagSequence]:
    how = {"shapeless": given.shapeless, "approximate": not given.exact}
    if known is None:
        return find_sequences(stream, min_count=given.min_count, **how)
    found = match_sequence(stream, known.replace(",", " ").split(), **how)
    return [found] if found else []


def _read(path: Path) -> str:
    try:
        return html_to_unicode(None, path.read_bytes())[1]
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


def _save(sequences: list[TagSequence], path: Path) -> None:
    if not sequences:
        raise SitemapperError(f"nothing repeats on the page, so {path} was not written")
    try:
        path.write_text(" ".join(sequences[0].tags) + "\n", encoding="utf-8")
    except OSError as error:
        raise SitemapperError(f"cannot write {path}: {error.strerror}") from None
