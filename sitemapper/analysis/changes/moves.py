"""The redirects that a site needs after a move."""

from sitemapper.analysis.changes.matching import Matcher
from sitemapper.analysis.map.identity import Clutter
from sitemapper.analysis.site import Site
from sitemapper.model.redirects import Move, without_chains
from sitemapper.model.urls import normalise
from sitemapper.model.verdicts import Reason, Verdict


def plan_moves(old: Site, new: Site) -> list[Move]:
    """Return a move for each page of the old site that the new one does not have at the same address."""
    at_path = {normalise(new.path_of(url)): url for url in new.outcomes}
    moves, gone, settled = [], [], {}
    for page in old.map.pages:
        path = old.path_of(old.map.address(page.url))
        url = at_path.get(normalise(path))
        chain = new.outcomes.chain(url) if url else []
        if old.map.clutter.get(page.url) is Clutter.ERROR_PAGE:
            continue
        if not chain or chain[-1].verdict is Verdict.BROKEN or chain[-1].reason is Reason.CATCH_ALL:
            gone.append(page)
            continue
        settled[page.url] = end = new.map.entries.get(chain[-1].url, chain[-1].url)
        if any(row.verdict is Verdict.REDIRECT and row.reason is not Reason.ALIAS for row in chain):
            target = new.path_of(new.map.address(chain[-1].url if end == url else end))
            moves.append(Move(path, target, why="the new site redirects it already"))
    for url, (place, confidence, why, others) in Matcher(old, new, gone, settled).matches().items():
        runners_up = tuple(each.path for each in others)
        moves.append(
            Move(old.path_of(old.map.address(url)), place and place.path, confidence, why, runners_up)
        )
    moves += _former_addresses(old, {move.source: move for move in moves}, at_path)
    return without_chains(
        sorted((move for move in moves if move.source.startswith("/")), key=lambda move: move.source)
    )


def _former_addresses(old: Site, moves: dict[str, Move], at_path: dict[str, str]) -> list[Move]:
    """Return moves for the URLs that the old site permanently redirected to a page that has moved again."""
    found = []
    for url, row in old.outcomes.items():
        source = old.path_of(url)
        if row.reason in (Reason.PERMANENT, Reason.REFRESH) and normalise(source) not in at_path:
            page = old.path_of(old.map.address(old.map.entries.get(url, url)))
            if (move := moves.get(page)) and move.target and source.rstrip("/") != page.rstrip("/"):
                found.append(
                    Move(source, move.target, move.confidence, f"the old site redirected it to {page}")
                )
    return found
