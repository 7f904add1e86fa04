"""The form's pages."""

import asyncio
import shutil
from asyncio.subprocess import PIPE
from itertools import count
from pathlib import Path
from typing import Any

from aiohttp import web

from sitemapper import options
from sitemapper.exporters.templating import environment
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.options.starts import as_url
from sitemapper.web import form
from sitemapper.web.form import ServerConfig, Submission, in_form_words, web_address
from sitemapper.web.jobs import DOWNLOADS, Job
from sitemapper.web.processes import Processes

TOOLS = {
    "lists": "Its lists of records",
    "links": "Its links and images",
    "sequences": "The sequences of tags that repeat",
    "analyse": "Its text and tags",
}
_MAX_JOBS = 20
_MAX_TOOL_OUTPUT = 1_000_000


class Pages:
    def __init__(self, root: str, config: ServerConfig, folder: Path, max_crawls: int) -> None:
        self._root = root
        self._config = config
        self._folder = folder
        # Apart, so that a download does not wait for somebody's crawl.
        self._crawls, self._chores = Processes(max_crawls), Processes(max_crawls)
        self._jobs: dict[str, Job] = {}
        self._numbers = count(1)
        self._templates = environment("sitemapper.web")
        self._templates.filters["in_form_words"] = in_form_words
        self._templates.globals.update(root=root, config=config, jobs=self._jobs, form=form, options=options)

    def routes(self) -> list[web.RouteDef]:
        root, job = self._root, self._root + "crawls/{job}"
        return [
            web.get(root, self.show_form),
            web.post(root, self.begin),
            web.get(job, self.show_job),
            web.get(f"{job}/progress", self.progress),
            web.post(f"{job}/cancel", self.cancel),
            web.get(job + "/download/{format}", self.download),
            web.get(f"{root}tools", self.show_tools),
            web.post(f"{root}tools", self.run_tool),
        ]

    async def close(self) -> None:
        await asyncio.gather(*(job.cancel() for job in self._jobs.values()))

    async def show_form(self, request: web.Request) -> web.Response:
        return self._page("form.html", submission=Submission(form.blank()))

    async def begin(self, request: web.Request) -> web.Response:
        submission = Submission.read(await _fields(request), self._config)
        if not submission.errors and not self._make_room():
            submission.errors[""] = (
                f"{_MAX_JOBS} scans are running or waiting. Cancel one, or try again later."
            )
        if submission.errors:
            return self._page("form.html", status=400, submission=submission)
        number = str(next(self._numbers))
        (self._folder / number).mkdir()
        self._jobs[number] = Job(submission, self._config, self._folder / number, self._crawls)
        raise web.HTTPSeeOther(f"{self._root}crawls/{number}")

    async def show_job(self, request: web.Request) -> web.Response:
        job = self._job(request)
        if not job.task.done():
            return self._page("progress.html", job=job)
        if job.task.cancelled() or not job.view.exists():
            return self._page("form.html", submission=job.submission, is_cancelled=job.task.cancelled())
        return self._page("result.html", job=job, view=job.view.read_text("utf-8"), downloads=DOWNLOADS)

    async def progress(self, request: web.Request) -> web.Response:
        job = self._job(request)
        return web.json_response({"done": job.task.done(), "counts": job.counts})

    async def cancel(self, request: web.Request) -> web.Response:
        await self._job(request).cancel()
        raise web.HTTPSeeOther(request.path.removesuffix("/cancel"))

    async def download(self, request: web.Request) -> web.StreamResponse:
        job, name = self._job(request), request.match_info["format"]
        if name not in DOWNLOADS or not job.task.done() or not job.view.exists():
            raise web.HTTPNotFound
        try:
            path = await job.export(name, self._chores)
        except SitemapperError as error:
            return self._page("refusal.html", status=409, job=job, cause=error)
        disposition = f'attachment; filename="{path.name}"'
        return web.FileResponse(path, headers={"Content-Disposition": disposition})

    async def show_tools(self, request: web.Request) -> web.Response:
        return self._page("tools.html", tools=TOOLS, submission=Submission({"tool": "lists"}), output=None)

    async def run_tool(self, request: web.Request) -> web.Response:
        submission, output = Submission(await _fields(request)), None
        if submission.answers.get("tool") not in TOOLS:
            submission.errors["tool"] = "Choose what to look for."
        else:
            try:
                output = await self._ask(
                    submission.answers["tool"], as_url(submission.answers.get("start", "").strip())
                )
            except UsageError as error:
                submission.errors["start"] = in_form_words(error.problem)
        return self._page(
            "tools.html", 400 if submission.errors else 200, tools=TOOLS, submission=submission, output=output
        )

    async def _ask(self, tool: str, typed: str) -> str:
        url = web_address(typed)
        async with self._chores.run(
            "sitemapper.web.tool", tool, url, folder=self._folder, errors=PIPE
        ) as process:
            output, errors = (each.decode(errors="replace") for each in await process.communicate())
        if process.returncode:
            raise UsageError(errors.strip())
        more = f"\n… The command `sitemapper {tool}` gives the rest." * (len(output) > _MAX_TOOL_OUTPUT)
        return output[:_MAX_TOOL_OUTPUT] + more or errors

    def _make_room(self) -> bool:
        """Forget the oldest finished crawl if need be."""
        finished = [number for number, job in self._jobs.items() if job.task.done()]
        if len(self._jobs) >= _MAX_JOBS and finished:
            shutil.rmtree(self._jobs.pop(finished[0]).folder)
        return len(self._jobs) < _MAX_JOBS

    def _job(self, request: web.Request) -> Job:
        if job := self._jobs.get(request.match_info["job"]):
            return job
        raise web.HTTPNotFound(text=f"There is no such scan. Only the last {_MAX_JOBS} are kept.")

    def _page(self, template: str, status: int = 200, **context: Any) -> web.Response:
        html = self._templates.get_template(template).render(context)
        return web.Response(text=html, status=status, content_type="text/html")


async def _fields(request: web.Request) -> dict[str, str]:
    return {name: value for name, value in (await request.post()).items() if isinstance(value, str)}
