"""Running the product as its users do."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache, cached_property
from pathlib import Path
from subprocess import PIPE

import pytest

from tests.support.forking import Forked, ForkServer

PROJECT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
CHROMIUM = PROJECT / "tests/support/bin/chromium"
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("SITEMAPPER_")},
    "SCRAPY_SETTINGS_MODULE": "sitemapper.settings",
    "no_proxy": "*",
    "PATH": f"{CHROMIUM.parent}{os.pathsep}{os.environ['PATH']}",
    "REAL_CHROMIUM": shutil.which("chromium") or "",
    # NumPy would start threads on import, and the fork server must have none.
    "OPENBLAS_NUM_THREADS": "1",
}
# Neither Python's start nor any import reads these, so a fork can still take them.
READ_LATE = {"PATH", "TMPDIR", "SCRAPY_SETTINGS_MODULE", "SITEMAPPER_AUTH", "XDG_DATA_HOME"}


@cache
def fork_server():
    return ForkServer(ENVIRONMENT)


def spawn(program, *arguments, env=None, fresh=False, **options):
    """Like Popen. `scrapy`, `sitemapper` and scripts are forked with their imports done, unless `fresh`.

    Forked commands share one hash seed. A variable in `env` implies `fresh` unless it is in READ_LATE.
    """
    command, env = [BIN / program, *map(str, arguments)], env or {}
    if fresh or env.keys() - READ_LATE or not str(program).endswith(("scrapy", "sitemapper", ".py")):
        command = [sys.executable, *command] if str(program).endswith(".py") else command
        return subprocess.Popen(command, env=ENVIRONMENT | env, encoding="utf-8", **options)
    return Forked(fork_server(), command, env, encoding="utf-8", **options)


def run(program, *arguments, cwd, env=None, stdin=None, fresh=False, raises=False):
    pipes = {"stdin": None if stdin is None else PIPE, "stdout": PIPE, "stderr": PIPE}
    with spawn(program, *arguments, cwd=cwd, env=env, fresh=fresh, **pipes) as process:
        try:
            output = process.communicate(stdin, timeout=120)
        finally:
            process.kill()
    done = subprocess.CompletedProcess(process.args, process.returncode, *output)
    assert ("Traceback" in done.stderr) == raises, done.stderr
    return done


def need(program):
    path = shutil.which(program, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not path:
        pytest.skip(f"{program} is not installed")
    return path


def need_npm(package):
    folder = PROJECT / ".venv/npm/node_modules" / package
    if not folder.exists():
        pytest.skip(f"npm install --prefix .venv/npm {package}")
    return folder


def crawl_arguments(start, formats, settings=None, **arguments):
    words = ["crawl", "sitemap", "-a", f"start={start}"]
    for flag, pairs in (("-a", arguments), ("-s", settings or {})):
        for name, value in pairs.items():
            words += [flag, f"{name}={json.dumps(value) if isinstance(value, list) else value}"]
    return words + [word for name in formats for word in ("-O", f"out.{name}:{name}")]


class Crawl:
    """A finished `scrapy crawl sitemap`. URLs on the site are shortened to their paths."""

    def __init__(self, done, folder, origin):
        self.status, self.stdout, self.stderr = done.returncode, done.stdout, done.stderr
        self.folder = folder
        self.origin = origin

    def raw(self, name):
        return (self.folder / f"out.{name}").read_text(encoding="utf-8")

    def text(self, name):
        return self.raw(name).replace(f"{self.origin}/", "/")

    @property
    def pages(self):
        return self.text("pages").splitlines()

    @cached_property
    def report(self):
        return json.loads(self.text("report"))

    @property
    def problems(self):
        return {problem["url"]: problem["reason"] for problem in self.report["problems"]}

    def problem(self, url):
        return next(problem for problem in self.report["problems"] if problem["url"] == url)

    @cached_property
    def items(self):
        items = [json.loads(line) for line in self.text("jsonl").splitlines()]
        items = [item for item in items if "mine" not in item]
        by_url = {item["url"]: item for item in items}
        assert len(by_url) == len(items), "a URL has two items"
        return by_url

    @property
    def mine(self):
        """What a user's own callbacks yielded under that name."""
        return sorted(
            item["mine"] for item in map(json.loads, self.text("jsonl").splitlines()) if "mine" in item
        )

    @cached_property
    def nodes(self):
        nodes = [json.loads(self.text("tree"))]
        for node in nodes:
            nodes += node["children"]
        return {node["url"]: node for node in nodes}

    @property
    def parents(self):
        return {child["url"]: url for url, node in self.nodes.items() for child in node["children"]}
