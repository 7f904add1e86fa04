"""Running a page tool for the form, and finding the addresses in what it prints."""

import re
from asyncio.subprocess import PIPE
from pathlib import Path

from sitemapper.model.errors import UsageError
from sitemapper.web.processes import Processes

TOOLS = {
    "lists": "Its lists of records",
    "links": "Its links and images",
    "sequences": "The sequences of tags that repeat",
    "analyse": "Its text and tags",
}
_MAX_OUTPUT = 1_000_000
# The tools print an address after two spaces or more. Other schemes, such as javascript:, stay text.
_ADDRESS = re.compile(r"(?<=  )(https?://\S+)(?=  |$)", re.MULTILINE)


async def run_tool(tool: str, url: str, processes: Processes, folder: Path) -> list[str]:
    """What the tool prints: text and addresses in turn."""
    async with processes.run("sitemapper.web.tool", tool, url, folder=folder, errors=PIPE) as process:
        output, errors = (each.decode(errors="replace") for each in await process.communicate())
    if process.returncode:
        raise UsageError(errors.strip())
    more = f"…\nThe command `sitemapper {tool}` gives the rest." * (len(output) > _MAX_OUTPUT)
    *parts, last = _ADDRESS.split(output[:_MAX_OUTPUT] or errors)
    return [*parts, last + more]
