"""Run Sitemapper beside its peers, as whole processes, and print a Markdown table."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import sites, tools
from benchmarks.measure import Measure, measure
from benchmarks.tools import Tool


class Race(NamedTuple):
    site: str
    ours: Tool
    peer: Tool


RACES = {
    "python-stock": Race("python", tools.sitemapper("tree", "pages"), tools.STOCK),
    "jdk-stock": Race("jdk", tools.sitemapper("tree", "pages"), tools.STOCK),
}


def run_once(tool: Tool, start: str) -> tuple[Measure, set[str]]:
    with tempfile.TemporaryDirectory() as work:
        measured = measure(tool.command(start), Path(work))
        urls = (url.partition("#")[0].partition("?")[0] for url in tool.reached(Path(work)))
        return measured, {
            url + "index.html" * url.endswith("/") for url in urls if url.endswith((".html", "/"))
        }


def middle(measures: list[Measure]) -> Measure:
    return Measure(*map(median, zip(*measures, strict=True)))


def race(site: str, ours: Tool, peer: Tool, runs: int) -> str:
    with sites.served(site) as start:
        # Taking turns spreads any drift of the machine over both.
        results = [(run_once(ours, start), run_once(peer, start)) for _ in range(runs)]
    for (_, our_pages), (_, peer_pages) in results:
        if our_pages != peer_pages or not our_pages:
            sys.exit(f"{peer.name} and Sitemapper differ on {site}: {sorted(our_pages ^ peer_pages)[:5]}")
    us, them = (middle([result[side][0] for result in results]) for side in (0, 1))
    return (
        f"| `{site}`, {len(our_pages):,} pages | {us.seconds:.1f} s, {us.megabytes:.0f} MB | {peer.name} "
        f"| {them.seconds:.1f} s, {them.megabytes:.0f} MB | {them.seconds / us.seconds:.2f} |"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("races", nargs="*", help=f"any of {', '.join(RACES)}; all by default")
    parser.add_argument("--runs", type=int, default=3, help="report the median of this many")
    given = parser.parse_args()
    print("| Site | Sitemapper | Peer | Peer's time | Times as fast |\n|---|---|---|---|---|")
    for name in given.races or RACES:
        print(race(*RACES[name], given.runs), flush=True)
