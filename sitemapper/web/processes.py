"""Starting the processes that do the form's work, and reading what they report."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from sitemapper.api.messages import decode_error, encode_task, unexpected_end
from sitemapper.model.errors import SitemapperError
from sitemapper.options import SECRETS

# Seconds to end in good order before being killed.
_GRACE = 1
_MAX_LINE_SIZE = 1 << 24
_PRIVATE_UMASK, _SAME_UMASK = 0o077, -1


@dataclass
class Outcome:
    """What a task has reported so far."""

    # None while it waits for its turn.
    counts: dict[str, float] | None = None
    notes: list[str] = field(default_factory=list)
    errors: list[SitemapperError] = field(default_factory=list)
    summary: dict[str, Any] = field(default_factory=dict)

    def check(self) -> Self:
        if self.errors:
            raise self.errors[0]
        return self


class Processes:
    """Runs the modules of this package, a limited number at once."""

    def __init__(self, at_once: int) -> None:
        self._room = asyncio.Semaphore(at_once)

    @asynccontextmanager
    async def run(
        self, module: str, *arguments: str, folder: Path, errors: int | None = None, is_private: bool = True
    ) -> AsyncIterator[Process]:
        """Start a process when there is room, and end it on leaving the block, even when cancelled."""
        async with self._room:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", f"{__package__}.{module}", *arguments),
                cwd=folder,
                env=_environment(),
                stdin=PIPE,
                stdout=PIPE,
                stderr=errors,
                limit=_MAX_LINE_SIZE,
                umask=_PRIVATE_UMASK if is_private else _SAME_UMASK,
            )
            try:
                yield process
            finally:
                await _end(process)

    async def run_task(
        self,
        module: str,
        task: str,
        arguments: dict[str, Any],
        folder: Path,
        outcome: Outcome | None = None,
        is_private: bool = True,
    ) -> Outcome:
        outcome = outcome or Outcome()
        async with self.run(module, task, folder=folder, is_private=is_private) as process:
            assert process.stdin
            assert process.stdout
            outcome.counts = {"pages": 0, "queued": 0, "bad": 0}
            # Not on the command line, where other users could read a password.
            process.stdin.write(encode_task(arguments))
            process.stdin.close()
            async for line in process.stdout:
                match json.loads(line):
                    case {"error": error}:
                        outcome.errors.append(decode_error(error))
                    case {"counts": counts}:
                        outcome.counts = counts
                    case {"note": note}:
                        outcome.notes.append(note)
                    case {"summary": summary}:
                        outcome.summary = summary
            if (status := await process.wait()) and not outcome.errors:
                outcome.errors.append(unexpected_end(task, status))
        return outcome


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
