"""crawl: build and crawl the sites. fit: write the weights. score: print the set-aside sites' figures."""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.outline.corpus import SCRIPTS, SET_ASIDE, crawl, database_of, family, truth_of
from benchmarks.outline.examples import Example
from benchmarks.outline.scoring import Score, score_crawl
from sitemapper.analysis.hierarchy import model
from sitemapper.analysis.hierarchy.confidence import confidences

WEIGHTS = Path(model.__file__).with_name("weights.json")
# As how many pages a site counts, by its variation.
_WORTH = {0: 200, 1: 60, 2: 60, 4: 60, 5: 60}


def write_weights() -> dict[str, Score]:
    """Fit them, and return each site's score with weights that were fitted without its family."""
    # Imported late, as only fitting needs LightGBM.
    from benchmarks.outline import fitting, made_up

    real = [
        Example.of_crawl(database_of(name), truth_of(name), worth, variation)
        for name in SCRIPTS
        if family(name) not in SET_ASIDE
        for variation, worth in _WORTH.items()
    ]
    weights, trials = fitting.fit(real + made_up.examples())
    WEIGHTS.write_text(as_json(weights))
    return {
        example.name: example.score(
            choice.parents, confidences(weights["confidence"], example.evidence, guess, choice)
        )
        for example, guess, choice in trials
        if not (example.variation or example.is_made_up)
    }


def as_json(weights: dict) -> str:
    """Return them with a line for each tree."""
    forests = (
        f'"{name}": [\n'
        + ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in weights[name])
        + "\n]"
        for name in ("first", "second")
    )
    return "{" + ",\n".join([*forests, f'"confidence": {json.dumps(weights["confidence"])}']) + "}\n"


def show(heading: str, scores: dict[str, Score], peers: dict[str, dict[str, Score]]) -> None:
    """Print a row for each family. *peers* has the scores of other values of `hierarchy`."""
    rows = defaultdict(list)
    for name, score in scores.items():
        rows[family(name)].append([*score[:4], *(each[name].parents for each in peers.values())])
    table = {name: _means(members) for name, members in sorted(rows.items())}
    columns = ["Parents", "Sections", "Trails", "Types", *(f"Parents by `{name}`" for name in peers)]
    print(f"\n| {heading} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name, row in (*table.items(), ("Mean", _means([*table.values()]))):
        print(f"| {name} | {' | '.join('' if each is None else f'{each:.1%}' for each in row)} |")
    wrong, wrong_doubted, right, right_doubted = map(
        sum, zip(*(each[4:] for each in scores.values()), strict=True)
    )
    print(f"\nDoubted: {wrong_doubted} of {wrong} wrong parents, and {right_doubted} of {right} right ones.")


def _means(rows: list[list]) -> list[float | None]:
    known = ([each for each in column if each is not None] for column in zip(*rows, strict=True))
    return [mean(column) if column else None for column in known]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.outline", description=__doc__)
    parser.add_argument("steps", nargs="+", choices=["crawl", "fit", "score"])
    parser.add_argument(
        "--only", nargs="+", choices=SCRIPTS, metavar="SITE", help="crawl or score only these"
    )
    given = parser.parse_args()
    for site in given.only or SCRIPTS if "crawl" in given.steps else ():
        crawl(site, database_of(site))
    if "fit" in given.steps:
        show("Left out in turn", write_weights(), {})
    if "score" in given.steps:
        names = given.only or [name for name in SCRIPTS if family(name) in SET_ASIDE]
        found = {
            hierarchy: {name: score_crawl(database_of(name), truth_of(name), hierarchy) for name in names}
            for hierarchy in ("outline", "paths", "links")
        }
        show("Set aside", found.pop("outline"), found)
