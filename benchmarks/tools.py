"""How each tool is run, and how to tell which pages it reached."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
BIN = Path(sys.executable).parent


class Tool(NamedTuple):
    name: str
    command: Callable[[str], list[str]]
    # From the folder that it ran in, the URLs that it fetched successfully.
    reached: Callable[[Path], list[str]]


def sitemapper(*outputs: str, command: str = "map") -> Tool:
    flags = [word for output in outputs for word in ("-O", f"out.{output}")]
    return Tool("Sitemapper", lambda start: [str(BIN / "sitemapper"), command, start, *flags], _working_pages)


def _working_pages(folder: Path) -> list[str]:
    nodes = [json.loads((folder / "out.tree").read_text())]
    for node in nodes:
        nodes += node["children"]
    return [node["url"] for node in nodes if node["verdict"] == "ok"]


STOCK = Tool(
    "a stock CrawlSpider",
    lambda start: [
        *(str(BIN / "scrapy"), "runspider", str(HERE / "stock_spider.py"), "-a", f"url={start}"),
        *("-s", "CONCURRENT_REQUESTS_PER_DOMAIN=8", "-L", "ERROR", "-O", "out.jsonl"),
        *("-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0"),
    ],
    lambda folder: [json.loads(line)["url"] for line in (folder / "out.jsonl").read_text().splitlines()],
)
