"""The crawls that the form has begun, and their files."""

import asyncio
import json
import shutil
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from sitemapper.api.messages import decode_error, encode_task, unexpected_end
from sitemapper.model.errors import SitemapperError
from sitemapper.web.form import ServerConfig, Submission
from sitemapper.web.processes import Processes

# By format: the file's name, and what it is.
DOWNLOADS = {
    "html": ("report.html", "Report to send"),
    "xlsx": ("site.xlsx", "Workbook"),
    "problems_csv": ("problems.csv", "Table of problems"),
    "links_csv": ("links.csv", "Table of links"),
    "pages_csv": ("pages.csv", "Table of pages"),
    "urls_csv": ("all-urls.csv", "Table of all URLs"),
    "txt": ("map.txt", "Map as text"),
    "tree": ("tree.json", "Map as JSON"),
    "svg": ("map.svg", "Map as a picture"),
    "dot": ("map.dot", "Map for Graphviz"),
    "shtml": ("map.shtml", "Include"),
    "sitemap": ("sitemap.xml", "sitemap.xml"),
    "llms": ("llms.txt", "llms.txt"),
    "notfound": ("404.html", "404 page"),
    "pages": ("pages.txt", "Pages"),
    "links": ("links.txt", "Links"),
    "md": ("problems.md", "Problems as Markdown"),
    "report": ("report.json", "Problems as JSON"),
    "junit": ("junit.xml", "JUnit"),
    "sarif": ("problems.sarif", "SARIF"),
    "github": ("annotations.txt", "GitHub annotations"),
    "baseline": ("known.txt", "Baseline"),
    "csv": ("urls.csv", "URLs as CSV"),
    "json": ("urls.json", "URLs as JSON"),
    "jsonl": ("urls.jsonl", "URLs as JSON lines"),
    "xml": ("urls.xml", "URLs as XML"),
}

MAX_UNFINISHED = 20
MAX_RESULTS = 20
# Counted apart, so that failed and cancelled scans never push out a result.
_MAX_FAILURES = 5


class Job:
    def __init__(self, submission: Submission, config: ServerConfig, folder: Path, crawls: Processes) -> None:
        self.submission = submission
        self.folder = folder
        self.number = folder.name
        self.began = datetime.now()
        self.view = folder / "view"
        # The site's counts in a line, once the crawl has ended.
        self.headline = ""
        # None while it waits for its turn.
        self.counts: dict[str, float] | None = None
        self.notes: list[str] = []
        self.errors: list[SitemapperError] = []
        self._config = config
        self._exporting = asyncio.Lock()
        self.task = asyncio.create_task(self._crawl(crawls))

    @property
    def has_result(self) -> bool:
        return self.task.done() and not self.task.cancelled() and self.view.exists()

    @property
    def state(self) -> str:
        if not self.task.done():
            return "running" if self.counts else "waiting"
        if not self.has_result:
            return "cancelled" if self.task.cancelled() else "failed"
        if self.submission.answers["result"] == "include":
            return "the include was not saved" if self.errors else "the include was saved"
        return "ended with an error" if self.errors else "done"

    async def cancel(self) -> None:
        self.task.cancel()
        await asyncio.wait([self.task])

    async def export(self, name: str, processes: Processes) -> Path:
        """Write the format once, and return the file to download: an archive, if it has several parts."""
        target = self.folder / name
        async with self._exporting:
            if not any(target.glob("*")):
                target.mkdir(exist_ok=True)
                arguments = {"output": [f"{DOWNLOADS[name][0]}:{name}"]}
                if errors := await self._run(processes, "export", arguments, target):
                    raise errors[0]
            first, *others = target.iterdir()
            return (
                Path(await asyncio.to_thread(shutil.make_archive, str(target), "zip", target))
                if others
                else first
            )

    async def _crawl(self, crawls: Processes) -> None:
        result, include = self.submission.answers["result"], self._config.include
        headline = self.folder / "headline"
        outputs = [f"{self.view.name}:view_{result}", f"{headline.name}:view_headline"]
        if result == "include":
            outputs.append(f"{include}:shtml")
        self.errors = await self._run(
            crawls, "crawl", self.submission.arguments | {"output": outputs}, self.folder
        )
        if headline.exists():
            self.headline = headline.read_text("utf-8")
        if not self.view.exists():
            self.submission.add_error(self.errors[0])

    async def _run(
        self, processes: Processes, task: str, arguments: dict[str, Any], folder: Path
    ) -> list[SitemapperError]:
        """Run a crawl or an export in a process of its own, and return its errors."""
        errors = []
        arguments = arguments | {"db": self.folder / "crawl.db", "template": self._config.template}
        async with processes.run("sitemapper.web.child", task, folder=folder) as process:
            assert process.stdin
            assert process.stdout
            self.counts = self.counts or {"pages": 0, "queued": 0, "bad": 0}
            # Not on the command line, where other users could read a password.
            process.stdin.write(encode_task(arguments))
            process.stdin.close()
            async for line in process.stdout:
                match json.loads(line):
                    case {"error": error}:
                        errors.append(decode_error(error))
                    case {"counts": counts} if task == "crawl":
                        self.counts = counts
                    case {"note": note} if task == "crawl":
                        self.notes.append(note)
            status = await process.wait()
        return errors or ([unexpected_end(task, status)] if status else [])


class History:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        # In the order in which they ended.
        self._ended: list[Job] = []

    def __iter__(self) -> Iterator[Job]:
        """Yield the jobs, the newest first."""
        return reversed(self._jobs.values())

    def __len__(self) -> int:
        return len(self._jobs)

    @property
    def is_full(self) -> bool:
        return len(self._jobs) - len(self._ended) >= MAX_UNFINISHED

    def get(self, number: str) -> Job | None:
        return self._jobs.get(number)

    def unfinished(self, submission: Submission) -> Job | None:
        """Return the scan that is already doing just this, as after a double click."""
        return next((job for job in self if not job.task.done() and job.submission == submission), None)

    def add(self, job: Job) -> None:
        self._jobs[job.number] = job
        job.task.add_done_callback(lambda _: self._forget_oldest_like(job))

    def _forget_oldest_like(self, job: Job) -> None:
        self._ended.append(job)
        alike = [each for each in self._ended if each.has_result == job.has_result]
        if len(alike) > (MAX_RESULTS if job.has_result else _MAX_FAILURES):
            self._ended.remove(alike[0])
            shutil.rmtree(self._jobs.pop(alike[0].number).folder)
