"""Starting the processes that do the form's work."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from sitemapper.options import SECRETS

# Seconds to end in good order before being killed.
_GRACE = 1


class Processes:
    def __init__(self, at_once: int) -> None:
        self._room = asyncio.Semaphore(at_once)

    @asynccontextmanager
    async def run(
        self, module: str, *arguments: str, folder: Path, errors: int | None = None
    ) -> AsyncIterator[Process]:
        """Wait for a turn, and leave no process behind, even when cancelled."""
        async with self._room:
            command = sys.executable, "-P", "-m", module, *arguments
            process = await asyncio.create_subprocess_exec(
                *command,
                cwd=folder,
                env=_environment(),
                stdin=PIPE,
                stdout=PIPE,
                stderr=errors,
                limit=1 << 24,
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
