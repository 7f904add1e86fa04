"""Run Sitemapper beside its peers, as whole processes, and print a Markdown table."""

import argparse
import json
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import unquote

from benchmarks.measure import Measure, measure
from benchmarks.races import CONNECTIONS, DELAY, LONG_RACES, RACES, Race
from benchmarks.tools import Tool


class Lap(NamedTuple):
    measured: Measure
    pages: set[str] | None
    requests: int = 0


def run_once(tool: Tool, start: str) -> Lap:
    with tempfile.TemporaryDirectory() as work:
        folder = Path(work)
        measured = measure(tool.command(start), folder)
        if tool.reached is None:
            if errors := (folder / "log").read_text():
                sys.exit(f"{tool.name} failed: {errors}")
            return Lap(measured, None)
        urls = (unquote(url.partition("#")[0].partition("?")[0]) for url in tool.reached(folder, start))
        pages = {url + "index.html" * url.endswith("/") for url in urls if url.endswith((".html", "/"))}
        report = folder / "out.report"
        return Lap(measured, pages, _requests(report) if report.exists() else len(pages))


def _requests(report: Path) -> int:
    counts = json.loads(report.read_text())["counts"]
    # One more is for robots.txt.
    return counts["urls"] - counts["skipped"] + 1


def middle(laps: list[Lap]) -> Measure:
    return Measure(*map(median, zip(*(lap.measured for lap in laps), strict=True)))


def run(race: Race, runs: int) -> str:
    ours, theirs = [], []
    with (
        race.ground() as start,
        race.peers_ground() if race.peers_ground else nullcontext(start) as peers_start,
    ):
        # Taking turns spreads any drift of the machine over both.
        for _ in range(runs):
            ours.append(run_once(race.ours, start))
            if race.peer:
                theirs.append(run_once(race.peer, peers_start))
    pages = ours[0].pages
    is_same_work = race.peer and race.peer.reached and not race.peers_ground
    for lap in ours + (theirs if is_same_work else []):
        if pages is not None and (lap.pages != pages or not pages):
            sys.exit(f"{race.work}: not all runs reached {sorted(pages ^ lap.pages)[:5] or 'a page'}")
    us = middle(ours)
    them = middle(theirs) if race.peer else Measure(ours[0].requests * DELAY / CONNECTIONS, 0)
    work = f"{race.work}, {len(pages):,} pages" if pages and len(pages) > 1 else race.work
    peer = race.peer.name if race.peer else "requests × delay ÷ connections"
    return f"| {work} | {us} | {peer} | {them} | {us.seconds / them.seconds:.2f} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("races", nargs="*", help=f"{', '.join(RACES)}; or, if named, {', '.join(LONG_RACES)}")
    parser.add_argument("--runs", type=int, default=3, help="report the median of this many")
    given, known = parser.parse_args(), RACES | LONG_RACES
    if unknown := [name for name in given.races if name not in known]:
        parser.error(f"there is no race called {unknown[0]}")
    print("| Work | Sitemapper | Against | Its time | Ours ÷ its |\n|---|---|---|---|---|")
    for name in given.races or RACES:
        print(run(known[name], given.runs), flush=True)
