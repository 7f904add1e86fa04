"""Reading redirects that a person has reviewed."""

from pathlib import Path

from sitemapper.model.errors import UsageError
from sitemapper.model.redirects import Confidence, Move, without_chains
from sitemapper.model.urls import is_web_url, origin_of, resolve, without_credentials
from sitemapper.options.url_tables import Row, read_url_table

_ANY_ROOT = "https://any.invalid/"


def read_redirect_map(path: Path) -> list[Move]:
    """From a table's first two columns. A row with no target is an unmatched page."""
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
