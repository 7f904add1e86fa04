"""crawl: build and crawl the sites. fit: write the weights. score: print each site's figures."""

import argparse
import json
from multiprocessing import get_context
from pathlib import Path
from statistics import mean

from benchmarks.outline import corpus, made_up
from benchmarks.outline.fitting import family, fit
from benchmarks.outline.scoring import Example, Score
from sitemapper.analysis.hierarchy import model

WEIGHTS = Path(model.__file__).with_name("weights.json")
# Filled before the workers fork.
_EXAMPLES: list[Example] = []


def examples(set_aside: bool) -> list[Example]:
    return [Example.of_crawl(name) for name in corpus.crawled() if (name in corpus.SET_ASIDE) == set_aside]


def for_fitting() -> list[Example]:
    real = examples(set_aside=False)
    varied = [Example.of_crawl(each.name, 60, variation) for each in real for variation in (1, 2, 4, 5)]
    return real + varied + made_up.examples()


def write_weights() -> None:
    weights = fit(for_fitting())
    forests = (
        f'"{name}": [\n' + ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in trees) + "\n]"
        for name, trees in weights.items()
    )
    WEIGHTS.write_text("{" + ",\n".join(forests) + "}\n")


def scores_without(generator: str) -> dict[str, Score]:
    weights = fit([each for each in _EXAMPLES if family(each.name) != generator])
    fitted = model.Model(model.Forest(weights["first"]), model.Forest(weights["second"]))
    left_out = (each for each in _EXAMPLES if family(each.name) == generator and not each.variation)
    return {each.name: each.score(each.chances(fitted)) for each in left_out}


def leave_one_out() -> dict[str, Score]:
    _EXAMPLES.extend(for_fitting())
    with get_context("fork").Pool() as pool:
        parts = pool.map(scores_without, sorted({*map(family, set(corpus.crawled()) - corpus.SET_ASIDE)}))
    return {name: score for part in parts for name, score in part.items()}


def show(heading: str, scores: dict[str, Score]) -> None:
    print(f"\n| {heading} | Parents | Trails |\n|---|--:|--:|")
    for name, score in (*scores.items(), ("Mean", Score(*map(mean, zip(*scores.values(), strict=True))))):
        print(f"| {name} | {score.parents:.1%} | {score.trails:.1%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.outline", description=__doc__)
    parser.add_argument("steps", nargs="+", choices=["crawl", "fit", "score", "leave-one-out"])
    parser.add_argument("--only", nargs="+", metavar="SITE", help="crawl only these")
    parser.add_argument("--corpus", type=Path, action="append", default=[], help="a file with more SITES")
    given = parser.parse_args()
    if "crawl" in given.steps:
        builders = corpus.builders(given.corpus)
        for name in given.only or builders:
            corpus.crawl(name, builders[name])
    if "fit" in given.steps:
        write_weights()
    for heading, set_aside in (("Fitted on", False), ("Set aside", True)) if "score" in given.steps else ():
        fitted = model.fitted_model()
        show(heading, {each.name: each.score(each.chances(fitted)) for each in examples(set_aside)})
    if "leave-one-out" in given.steps:
        show("With its generator left out", leave_one_out())
