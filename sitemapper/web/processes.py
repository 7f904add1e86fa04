"""Starting the processes that do the form's work, and reading what a page tool prints."""

import asyncio
import os
import re
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from sitemapper.model.errors import UsageError
from sitemapper.options import SECRETS

# Seconds to end in good order before being killed.
_GRACE = 1
_MAX_LINE_SIZE = 1 << 24

TOOLS = {
    "lists": "Its lists of records",
    "links": "Its links and images",
    "sequences": "The sequences of tags that repeat",
    "analyse": "Its text and tags",
}
_MAX_OUTPUT = 1_000_000
# The tools print an address after two spaces or more. Other schemes, such as javascript:, stay text.
_ADDRESS = re.compile(r"(?<=  )(https?://\S+)(?=  |$)", re.MULTILINE)


class Processes:
    def __init__(self, at_once: int) -> None:
        self._room = asyncio.Semaphore(at_once)

    @asynccontextmanager
    async def run(
        self, module: str, *arguments: str, folder: Path, errors: int | None = None
    ) -> AsyncIterator[Process]:
        """Start a process when there is room, and end it on leaving the block, even when cancelled."""
        async with self._room:
            command = sys.executable, "-P", "-m", module, *arguments
            process = await asyncio.create_subprocess_exec(
                *command,
                cwd=folder,
                env=_environment(),
                stdin=PIPE,
                stdout=PIPE,
                stderr=errors,
                limit=_MAX_LINE_SIZE,
            )
            try:
                yield process
            finally:
                await _end(process)


async def _end(process: Process) -> None:
    try:
        with suppress(ProcessLookupError, TimeoutError):
            process.terminate()
            await asyncio.wait_for(process.wait(), _GRACE)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
    await process.wait()


def _environment() -> dict[str, str]:
    # With no home to tie them to, a site's secrets would go to whatever address is typed.
    withheld = ["redis"] if os.environ.get("SITEMAPPER_HOME") else SECRETS
    names = {f"SITEMAPPER_{name.upper()}" for name in withheld}
    return {name: value for name, value in os.environ.items() if name not in names}


async def run_tool(tool: str, url: str, processes: Processes, folder: Path) -> list[str]:
    """Run a page tool and return what it prints, split into text and addresses in turn."""
    async with processes.run("sitemapper.web.tool", tool, url, folder=folder, errors=PIPE) as process:
        output, errors = (each.decode(errors="replace") for each in await process.communicate())
    if process.returncode:
        raise UsageError(errors.strip())
    more = f"…\nThe command `sitemapper {tool}` gives the rest." if len(output) > _MAX_OUTPUT else ""
    *parts, last = _ADDRESS.split(output[:_MAX_OUTPUT] or errors)
    return [*parts, last + more]
