"""Reading a list of URLs or of reviewed redirects, as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from sitemapper.model.errors import UsageError
from sitemapper.model.redirects import Confidence, Move, without_chains
from sitemapper.model.urls import is_web_url, origin_of, resolve, without_credentials

_DELIMITERS = "\t;,"
_SEPARATOR_LINE = re.compile(r"sep=.(?=\r?\n)")
_ADDRESS = re.compile(r"/|https?://", re.IGNORECASE)
_RELATIVE_ADDRESS = re.compile(r"\S*[/.?]\S*")
# How much of a bad cell an error shows.
_MAX_CELL_SHOWN = 80
# The base for resolving paths, whose host is then removed again.
_ANY_ROOT = "https://any.invalid/"


class Row(NamedTuple):
    line: int
    url: str
    # The second column, if that holds addresses.
    target: str
    others: list[str]


def read_url_table(path: Path) -> list[Row]:
    try:
        _, text = html_to_unicode(None, path.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if "\0" in text:
        raise UsageError(f"{path} is no text; save it as CSV")
    try:
        rows = _split(_SEPARATOR_LINE.sub("", text, count=1))
    except csv.Error as error:
        raise UsageError(f"{path} is not valid CSV: {error}") from None
    if rows and not _is_address(rows[0].url):
        del rows[0]
    if not rows:
        raise UsageError(f"{path} lists no URL")
    has_targets = any(_ADDRESS.match(row.target) for row in rows)
    for row in rows:
        for cell in (row.url, row.target) if has_targets and row.target else (row.url,):
            if "\ufffd" in cell:
                raise UsageError(f"{path}, line {row.line}: this is not UTF-8; save the file as CSV UTF-8")
            if not _is_address(cell):
                raise UsageError(f"{path}, line {row.line}: {cell[:_MAX_CELL_SHOWN]!r} is no URL or path")
    return rows if has_targets else [row._replace(target="") for row in rows]


def _split(text: str) -> list[Row]:
    """Split the text into rows, by the first delimiter that makes a table.

    A URL may hold a comma or a semicolon, so their presence alone proves nothing.
    """
    tables = (_rows(text, delimiter) for delimiter in _DELIMITERS)
    return next(filter(_is_table, map(list, tables)), None) or [*_rows(text, "\t")]


def _is_table(rows: list[Row]) -> bool:
    first = rows[0] if rows else None
    if first and not _is_address(first.url) and first.others:
        return True
    seconds = [row.target for row in rows if row.others]
    is_regular = len(seconds) == len(rows) > 0 and (len(rows) > 1 or not seconds[0])
    return any(map(_ADDRESS.match, seconds)) or (
        is_regular and all(not each or " " in each for each in seconds)
    )


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        first, *others = [cell.strip() for cell in cells] or [""]
        if first.strip(_DELIMITERS) and not first.startswith("#"):
            yield Row(reader.line_num, first, others[0] if others else "", others)


def _is_address(cell: str) -> bool:
    return bool(_ADDRESS.match(cell) or _RELATIVE_ADDRESS.fullmatch(cell))


def read_redirect_map(path: Path) -> list[Move]:
    """Read redirects from a table's first two columns. A row with no target is an unmatched page."""
    return without_chains(_as_move(row, path) for row in read_url_table(path))


def _as_move(row: Row, path: Path) -> Move:
    source, target = (resolve(cell, _ANY_ROOT) or "" for cell in (row.url, row.target))
    if not (is_web_url(source) and is_web_url(target)):
        raise UsageError(f"{path}, line {row.line}: only paths and web addresses can be redirected")
    source, target = without_credentials(source.partition("#")[0]), without_credentials(target)
    # A rule is for one host, so a target there is a path.
    is_local = origin_of(target) in (origin_of(source), origin_of(_ANY_ROOT))
    target = target.removeprefix(origin_of(target)) if is_local else target
    stated, why, *_ = [*row.others[1:], "", ""]
    confidence = next((each for each in Confidence if each == stated.lower()), Confidence.SURE)
    return Move(source.removeprefix(origin_of(source)), target if row.target else None, confidence, why)
