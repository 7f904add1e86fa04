"""Running scans, and making their views and downloads."""

import asyncio
import shutil
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sitemapper import __version__
from sitemapper.api.messages import encode_error
from sitemapper.model.errors import SitemapperError
from sitemapper.store.database import list_crawls, open_for_reading
from sitemapper.store.files import translated
from sitemapper.store.schema import CrawlSummary
from sitemapper.web.archive import MAX_RESULTS, PRIVATE_FILE, Archive, Scan
from sitemapper.web.downloads import DOWNLOADS, SenderFiles
from sitemapper.web.form import ServerConfig, Submission
from sitemapper.web.processes import Outcome, Processes

MAX_UNFINISHED = 20


@dataclass
class Job:
    """A scan that has not ended."""

    submission: Submission
    outcome: Outcome = field(default_factory=Outcome)
    task: asyncio.Task[None] = field(init=False)


class Scanner:
    """A scan works on a copy of its site's database, so that earlier ones stay whole and readable."""

    def __init__(self, archive: Archive, config: ServerConfig, temporary: Path, max_crawls: int) -> None:
        self.jobs: dict[int, Job] = {}
        # Two pools, so that a download does not wait for somebody's crawl.
        self._crawls, self.readers = Processes(max_crawls), Processes(max_crawls)
        self._archive = archive
        self._config = config
        self._temporary = temporary
        # By site: the turn to scan it, and the use of its database.
        self._turns = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self._uses = defaultdict[str, asyncio.Lock](asyncio.Lock)

    def begin(self, submission: Submission) -> int:
        """Begin a scan and return its number. After a double click, it is running already."""
        for number, job in self.jobs.items():
            if job.submission == submission:
                return number
        if len(self.jobs) >= MAX_UNFINISHED:
            raise SitemapperError(
                f"{MAX_UNFINISHED} scans are running or waiting. Cancel one, or try again later."
            )
        scan, job = self._archive.add(submission.url, submission.answers), Job(submission)
        self.jobs[scan.number] = job
        job.task = asyncio.create_task(self._scan(scan, job))
        job.task.add_done_callback(lambda _: self._end(scan))
        return scan.number

    async def cancel(self, scans: list[Scan]) -> None:
        tasks = [self.jobs[scan.number].task for scan in scans if scan.number in self.jobs]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def delete(self, site: str) -> None:
        await self.cancel(self._archive.scans_of(site))
        async with self._turns[site], self._uses[site]:
            for scan in self._archive.scans_of(site):
                if scan.number not in self.jobs:
                    self._archive.remove(scan)
            shutil.rmtree(self._temporary / site, ignore_errors=True)

    async def view(self, scan: Scan) -> str:
        """Return the result as HTML. It is made anew if another release made it."""
        if not self._view_file(scan).exists():
            async with self._uses[scan.site]:
                await self._make_view(scan, self._archive.database_of(scan.site), scan.crawl)
        return self._view_file(scan).read_text("utf-8")

    async def export(self, scan: Scan, name: str) -> Path:
        """Write a format, and return the file to download: an archive, if it has several parts."""
        target = self._temporary / scan.site / str(scan.number) / name
        arguments = {
            "db": self._archive.database_of(scan.site),
            "crawl": scan.crawl,
            "compares": name == "html",
            "output": [f"{DOWNLOADS[name][0]}:{name}"],
            "template": self._config.template,
            **SenderFiles(self._archive.site_folder(scan.site)).options(),
        }
        async with self._uses[scan.site]:
            # The report's sender may have changed.
            if name == "html" or not any(target.glob("*")):
                target.mkdir(parents=True, exist_ok=True)
                (await self.readers.run_task("child", "export", arguments, target)).check()
            first, *others = target.iterdir()
            if not others:
                return first
            return Path(await asyncio.to_thread(shutil.make_archive, str(target), "zip", target))

    async def _scan(self, scan: Scan, job: Job) -> None:
        copy = self._archive.folder_of(scan) / "crawl.db"
        try:
            async with self._turns[scan.site]:
                await self._copy_database(scan, copy)
                crawl = await self._crawl(scan, job, copy)
                if crawl and crawl.state == "kept":
                    summary = await self._make_view(scan, copy, crawl.id)
                    await self._keep(scan, copy)
                    scan.crawl, scan.summary = crawl.id, summary
                elif crawl and crawl.state == "failed" and scan.site in self._archive.sites():
                    await self._keep(scan, copy)
        except SitemapperError as error:
            job.outcome.errors.append(error)
        scan.counts, scan.notes = job.outcome.counts, job.outcome.notes
        scan.encoded_errors = [*map(encode_error, job.outcome.errors)]
        self._archive.save(scan)

    async def _keep(self, scan: Scan, copy: Path) -> None:
        kept = self._archive.database_of(scan.site)
        async with self._uses[scan.site]:
            with translated(str(kept)):
                copy.replace(kept)

    async def _copy_database(self, scan: Scan, copy: Path) -> None:
        kept = self._archive.database_of(scan.site)
        with translated(str(kept)):
            copy.touch(PRIVATE_FILE)
            if kept.exists():
                await asyncio.to_thread(shutil.copyfile, kept, copy)
                return
        # If it was deleted by hand, the new one would give the ids of their crawls to others.
        for earlier in self._archive.scans_of(scan.site):
            if earlier.crawl:
                self._archive.remove(earlier)

    async def _crawl(self, scan: Scan, job: Job, database: Path) -> CrawlSummary | None:
        """Crawl into the database, and return the crawl that this has added to it."""
        earlier = len(_crawls_in(database))
        arguments = job.submission.arguments | {
            "db": database,
            # One more, for the oldest result to be compared with.
            "keep_crawls": MAX_RESULTS + 1,
            # Whoever presses Scan wants today's answer.
            "recheck_after": 0,
            "template": self._config.template,
            "output": [f"{self._config.include}:shtml"] if scan.answers["result"] == "include" else [],
        }
        # The include is for a web server to read.
        await self._crawls.run_task(
            "child", "crawl", arguments, database.parent, job.outcome, is_private=False
        )
        return next(iter(_crawls_in(database)[earlier:]), None)

    async def _make_view(self, scan: Scan, database: Path, crawl: int | None) -> dict[str, Any]:
        """Write the view, and return the scan's summary."""
        lead = "map" if scan.answers["result"] == "include" else scan.answers["result"]
        arguments = {"db": database, "crawl": crawl, "lead": lead, "view": self._view_file(scan)}
        return (await self.readers.run_task("views", "view", arguments, self._temporary)).check().summary

    def _view_file(self, scan: Scan) -> Path:
        return self._archive.folder_of(scan) / f"view-{__version__}.html"

    def _end(self, scan: Scan) -> None:
        del self.jobs[scan.number]
        if scan.crawl is None:
            shutil.rmtree(self._archive.folder_of(scan), ignore_errors=True)
        self._archive.remove_oldest([each for each in self._archive if each.number not in self.jobs])


def _crawls_in(database: Path) -> list[CrawlSummary]:
    # An empty file has none. The crawl itself says what is wrong with any other.
    with suppress(SitemapperError), translated(""), closing(open_for_reading(database)) as connection:
        return list_crawls(connection)
    return []
