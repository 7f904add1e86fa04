"""How each tool is run, and how to tell which pages it reached. None checks external links."""

import csv
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

from benchmarks.peers import SPIDER_RS, from_npm, from_pypi

HERE = Path(__file__).parent
BIN = Path(sys.executable).parent


class Tool(NamedTuple):
    name: str
    command: Callable[[str], list[str | Path]]
    # From the folder that it ran in and its start, the URLs that it fetched successfully.
    reached: Callable[[Path, str], list[str]] | None = None


def sitemapper(*outputs: str) -> Tool:
    flags = [word for output in outputs for word in ("-O", f"out.{output}")]
    return Tool("Sitemapper", lambda start: [BIN / "sitemapper", "map", start, *flags], _working_pages)


def with_database(tool: Tool) -> Tool:
    return tool._replace(command=lambda start: [*tool.command(start), "--db", "out.db"])


def with_fields(tool: Tool) -> Tool:
    fields = ("heading=h1, h2", "next=xpath://link[@rel='next']/@href", r"version=re:PostgreSQL \d+\.\d+")
    return tool._replace(
        command=lambda start: [*tool.command(start), *(f"--extract={each}" for each in fields)]
    )


def with_rendering(tool: Tool) -> Tool:
    """Render in the full Chromium, as the peer does, even where a quicker build is installed."""
    return tool._replace(
        command=lambda start: [*tool.command(start), "--render", "-s", "SITEMAPPER_CHROMIUM=chromium"]
    )


def with_helper(tool: Tool) -> Tool:
    return tool._replace(
        command=lambda start: [sys.executable, HERE / "two_workers.py", *tool.command(start)]
    )


def with_library_part(tool: Tool, part: str, name: str) -> Tool:
    script = [sys.executable, HERE / "library_parts.py", part]
    return tool._replace(name=name, command=lambda start: [*script, *tool.command(start)[1:]])


def page_tool(command: str) -> Tool:
    return Tool(f"`{command}`", lambda page: [BIN / "sitemapper", command, page, "--format", "json"])


def _working_pages(folder: Path, start: str) -> list[str]:
    nodes = [json.loads((folder / "out.tree").read_text())]
    for node in nodes:
        nodes += node["children"]
    return [node["url"] for node in nodes if node["verdict"] == "ok"]


@cache
def _checked_pages(start: str) -> list[str]:
    """A check prints only faults, so a run that is not timed lists its pages."""
    command = [BIN / "sitemapper", "check", start, "-O", "-:pages"]
    return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()


@cache
def _file_of_pages(start: str) -> IO[str]:
    file = tempfile.NamedTemporaryFile("w")  # noqa: SIM115
    print(*_checked_pages(start), sep="\n", file=file, flush=True)
    return file


def _lychee_inputs(folder: Path, start: str) -> list[str]:
    listing = subprocess.check_output([*LYCHEE.command(start), "--dump-inputs"], text=True)
    # A page that only refreshes to another has no entry of its own in a map.
    return [f"file://{path}" for path in listing.splitlines() if b'="Refresh"' not in Path(path).read_bytes()]


def _linkchecker_pages(folder: Path, start: str) -> list[str]:
    lines = (line for line in (folder / "out").open(newline="") if not line.startswith("#"))
    return [row["url"] for row in csv.DictReader(lines, delimiter=";") if row["result"].startswith("200")]


def _linkinator_pages(folder: Path, start: str) -> list[str]:
    return [
        link["url"] for link in json.loads((folder / "out").read_text())["links"] if link["state"] == "OK"
    ]


def _spider(name: str, file: str) -> Tool:
    return Tool(
        name,
        lambda start: [
            *(BIN / "scrapy", "runspider", HERE / file, "-a", f"url={start}"),
            *("-s", "CONCURRENT_REQUESTS_PER_DOMAIN=8", "-L", "ERROR", "-O", "out.jsonl"),
            *("-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0"),
        ],
        lambda folder, _: [
            json.loads(line)["url"] for line in (folder / "out.jsonl").read_text().splitlines()
        ],
    )


CHECK = Tool(
    "Sitemapper", lambda start: [BIN / "sitemapper", "check", start], lambda _, start: _checked_pages(start)
)
SCRAPY_VERSION = Tool("`scrapy version`", lambda _: [BIN / "scrapy", "version"])
STOCK = _spider("a stock CrawlSpider", "stock_spider.py")
STOCK_RENDERING = _spider("a CrawlSpider with scrapy-playwright", "rendering_spider.py")
BARE_SCRAPY = Tool(
    "Scrapy alone",
    lambda start: [
        *(BIN / "scrapy", "runspider", HERE / "fetching_spider.py", "-L", "ERROR"),
        *("-a", f"urls={_file_of_pages(start).name}", "-s", "ASYNCIO_EVENT_LOOP=uvloop.Loop"),
    ],
    lambda folder, _: (folder / "out").read_text().splitlines(),
)
WGET = Tool(
    "wget",
    lambda start: ["wget", "--spider", "-r", "-l", "inf", "--no-verbose", start],
    lambda folder, _: re.findall(r"URL: ?(http\S+)", (folder / "log").read_text()),
)
# With --spider it would ask for each page twice, by HEAD and by GET.
WGET2 = Tool(
    "wget2",
    lambda start: ["wget2", "--delete-after", "-r", "-l", "0", "--max-threads=8", start],
    lambda folder, _: re.findall(r"HTTP response 200 .*\[(http\S+)\]", (folder / "out").read_text()),
)
SPIDER = Tool(
    "spider-rs",
    lambda start: ["node", HERE / "spider_rs.cjs", from_npm(SPIDER_RS), start],
    # It lists the URLs that fail too.
    lambda folder, start: [*{*(folder / "out").read_text().splitlines()} & {start, *_checked_pages(start)}],
)
LYCHEE = Tool(
    "lychee",
    lambda folder: [
        *(from_pypi("lychee"), "--offline", "--include-fragments", "--no-progress"),
        *("--root-dir", folder, f"{folder}/**/*.html"),
    ],
    _lychee_inputs,
)
LINKINATOR = Tool(
    "linkinator",
    lambda start: [
        *(from_npm(".bin/linkinator"), "--recurse", "--check-fragments", "--format", "json"),
        # It goes no higher than its start, even if that is a file.
        root := start.removesuffix("index.html"),
        *("--skip", f"^(?!{re.escape(root)})"),
    ],
    _linkinator_pages,
)
LINKCHECKER = Tool(
    "LinkChecker",
    lambda start: [
        from_pypi("linkchecker"),
        "-f",
        HERE / "linkcheckerrc",
        "--no-status",
        "-v",
        "-o",
        "csv",
        start,
    ],
    _linkchecker_pages,
)
