"""The sites, each crawled once and kept beside its true hierarchy."""

import json
import os
import re
import runpy
import socket
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

BENCHMARKS = Path(__file__).parents[1]
SITES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sitemapper-sites")
CRAWLS = SITES / "crawls"

# A third of the generators, taken in turn from the alphabet. Nothing is ever fitted or tuned on these.
SET_ASIDE = {
    *("doxygen", "gtk-doc", "latex2html", "mdbook", "pydoctor", "rustdoc", "texinfo", "yard"),
    *("hexo", "hexo-next", "jekyll", "nikola", "starlight", "vuepress"),
    *("machina", "spirit", "wiki"),
}
# A map may hold such a page, but need not.
_OPTIONAL = re.compile("orphan|duplicate|redirect|noindex")

# By page, the parents that count as right.
Truth = dict[str, set[str]]


class Sample(NamedTuple):
    args: dict[str, str]
    parents: Truth


def key(url: str) -> str:
    """One spelling for x, x/, x.html and x/index.html."""
    path, mark, query = unquote(re.sub(r"^https?://[^/]*|#.*", "", url)).partition("?")
    return (re.sub(r"(/index)?\.html$|/$", "", path) or "/") + mark + query


def _read_truth(name: str) -> Truth:
    truth = defaultdict(set)
    for line in (SITES / name / "truth.tsv").read_text().splitlines():
        page, parent, kind, *_ = f"{line}\t\t".split("\t")
        if parent and not _OPTIONAL.search(kind):
            truth[key(page)].add(key(parent))
    return truth


@contextmanager
def _serving(command) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen(
        [*command, str(port)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@contextmanager
def _application(script: Path) -> Iterator[Sample]:
    with _serving([script]) as origin:
        yield Sample({"start": f"{origin}/"}, _read_truth(script.stem))


@contextmanager
def _static(script: Path) -> Iterator[Sample]:
    subprocess.run([script], check=True, stdout=sys.stderr)
    folder = SITES / script.stem
    start = (folder / "start").read_text().strip()
    with _serving([sys.executable, "-m", "benchmarks.outline.static_host", folder / "www"]) as origin:
        # Absolute links name https://site.test/, and the server stands in for it.
        arguments = {"start": origin + start, "base_url": "https://site.test/"}
        yield Sample(arguments if start == "/" else {"start": origin + start}, _read_truth(script.stem))


def builders(more: list[Path]) -> dict:
    """By name, a context manager for a Sample. Each file in *more* has further ones, in SITES."""
    found = {}
    for folder, kind in (("manuals", _static), ("generators", _static), ("applications", _application)):
        scripts = sorted(each for each in (BENCHMARKS / folder).glob("*.sh") if each.stem != "common")
        found |= {script.stem: partial(kind, script) for script in scripts}
    for path in more:
        sys.path.insert(0, str(path.parent))
        found |= runpy.run_path(str(path))["SITES"]
    return found


def crawl(name: str, builder) -> None:
    CRAWLS.mkdir(parents=True, exist_ok=True)
    database = CRAWLS / f"{name}.db"
    database.unlink(missing_ok=True)
    with builder() as sample:
        flags = [f"--{option.replace('_', '-')}={value}" for option, value in sample.args.items()]
        command = [sys.executable, "-m", "sitemapper", "map", *flags, "--no-check-assets", "--db", database]
        subprocess.run(command, check=True, capture_output=True)
    truth = {page: sorted(parents) for page, parents in sample.parents.items() if parents}
    database.with_suffix(".json").write_text(json.dumps(truth))


def crawled() -> list[str]:
    return sorted(path.stem for path in CRAWLS.glob("*.json"))


def truth_of(name: str) -> Truth:
    return {page: set(parents) for page, parents in json.loads((CRAWLS / f"{name}.json").read_text()).items()}
