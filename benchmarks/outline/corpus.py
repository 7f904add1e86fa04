"""The sites, each crawled once and kept beside its true hierarchy."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from zlib import crc32

BENCHMARKS = Path(__file__).parents[1]
SITES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sitemapper-sites")
SCRIPTS = {each.stem: each for each in sorted(BENCHMARKS.glob("*/*.sh")) if each.stem != "common"}

# Sites of one family share templates or their makers' habits, so they are fitted on or left out together.
# Any other site's family is its name, up to the first hyphen.
_RELATIVES = {
    **dict.fromkeys(["boostbook", "gtk-doc", "kde-it", "publican"], "docbook"),
    "ablog": "sphinx",
    "lilypond-de": "texinfo",
    "vitepress": "vuepress",
}
# Nothing is ever fitted or tuned on these families.
SET_ASIDE = {
    *("doxygen", "latex2html", "mdbook", "pydoctor", "rustdoc", "yard"),
    *("hexo", "jekyll", "nikola", "starlight"),
    *("machina", "spirit", "wiki"),
    *("kotti", "moin", "quarto", "redmine"),
}
_FIRST_PORT, _PORTS = 20_000, 10_000
# A map may hold such a page, but need not.
_OPTIONAL = re.compile("orphan|duplicate|redirect|noindex|optional")
# Kinds that are no one type of page, and kinds that share a template with another.
_UNTYPED = {"", "home", "list", "optional", "redirect", "service"}
_SAME_TYPE = {"section": "page", "subcategory": "category"}


class Truth(NamedTuple):
    # By page, the parents that count as right. With none, any does.
    parents: dict[str, set[str]]
    types: dict[str, str]


def family(name: str) -> str:
    return _RELATIVES.get(name, name.partition("-")[0])


def key(url: str) -> str:
    """One spelling for x, x/, x.html and x/index.html."""
    path, mark, query = unquote(re.sub(r"^https?://[^/]*|#.*", "", url)).partition("?")
    return (re.sub(r"(/index)?\.html$|/$", "", path) or "/") + mark + query


def truth_of(name: str) -> Truth:
    truth = Truth({}, {})
    for line in (SITES / name / "truth.tsv").read_text().splitlines():
        page, parent, kind, *_ = f"{line}\t\t".split("\t")
        if parent and not _OPTIONAL.search(kind):
            truth.parents.setdefault(key(page), set()).add(key(parent))
        # A manual's truth says only which pages have children.
        if (kind := kind.partition("-")[0]) not in _UNTYPED and SCRIPTS[name].parent.name != "manuals":
            truth.types[key(page)] = _SAME_TYPE.get(kind, kind)
    return truth


@contextmanager
def _serving(command, port: int) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", port)) as probe:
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
def served(name: str, port: int = 0) -> Iterator[dict[str, str]]:
    """Build a site if need be, serve it, and yield the options that crawl it."""
    script, folder = SCRIPTS[name], SITES / name
    if script.parent.name == "applications":
        with _serving([script], port) as origin:
            yield {"start": f"{origin}/"}
        return
    subprocess.run([script], check=True, stdout=sys.stderr)
    start = (folder / "start").read_text().strip()
    host = [sys.executable, Path(__file__).with_name("static_host.py"), folder / "www"]
    with _serving(host, port) as origin:
        # Absolute links name https://site.test/, and the server stands in for it.
        yield {"start": origin + start} | ({"base_url": "https://site.test/"} if start == "/" else {})


def crawl(name: str, database: Path) -> None:
    database.parent.mkdir(parents=True, exist_ok=True)
    database.unlink(missing_ok=True)
    # Which of an application's many views are fetched depends on their URLs and on the order of the answers.
    is_application = SCRIPTS[name].parent.name == "applications"
    with served(name, _FIRST_PORT + crc32(name.encode()) % _PORTS if is_application else 0) as options:
        flags = [f"--{option.replace('_', '-')}={value}" for option, value in options.items()]
        # The crawl must not need the weights, which may be out of date.
        flags += ["--hierarchy=links", "--no-check-assets", f"--db={database}"]
        flags += ["--connections=1"] if is_application else []
        command = [sys.executable, "-m", "sitemapper", "map", *flags]
        subprocess.run(command, check=True, capture_output=True)


def database_of(name: str) -> Path:
    return SITES / "crawls" / f"{name}.db"
