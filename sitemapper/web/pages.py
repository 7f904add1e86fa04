"""The form's pages."""

import asyncio
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from aiohttp import web

from sitemapper import options
from sitemapper.exporters.templating import environment
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.model.urls import without_credentials
from sitemapper.options.starts import as_url
from sitemapper.web import form
from sitemapper.web.form import KeptLogins, ServerConfig, Submission, in_form_words, web_address
from sitemapper.web.jobs import DOWNLOADS, MAX_RESULTS, MAX_UNFINISHED, History, Job
from sitemapper.web.processes import TOOLS, Processes, run_tool

_MAX_DRAFTS = 100


class Pages:
    """The request handlers. A browser is redirected after every POST, as it cannot go Back to its answer."""

    def __init__(self, root: str, config: ServerConfig, folder: Path, max_crawls: int) -> None:
        self._root = root
        self._config = config
        self._folder = folder
        # Two pools, so that a download does not wait for somebody's crawl.
        self._crawls, self._exports_and_tools = Processes(max_crawls), Processes(max_crawls)
        self._jobs = History()
        # Forms that were sent with errors, by their numbers.
        self._drafts: dict[str, Submission] = {}
        self._logins = KeptLogins()
        self._numbers, self._draft_numbers = count(1), count(1)
        self._templates = environment("sitemapper.web")
        self._templates.filters["in_form_words"] = in_form_words
        self._templates.globals.update(
            root=root, config=config, jobs=self._jobs, form=form, options=options, logins=self._logins
        )

    def routes(self) -> list[web.RouteDef]:
        root, job = self._root, self._root + "crawls/{job}"
        return [
            web.get(root, self.show_form),
            web.post(root, self.begin),
            web.get(root + "drafts/{draft}", self.show_draft),
            web.get(job, self.show_job),
            web.get(f"{job}/again", self.show_again),
            web.get(f"{job}/progress", self.progress),
            web.post(f"{job}/cancel", self.cancel),
            web.get(job + "/download/{format}", self.download),
            web.get(f"{root}tools", self.show_tools),
            web.post(f"{root}tools", self.post_tool),
        ]

    async def close(self) -> None:
        await asyncio.gather(*(job.cancel() for job in self._jobs))

    async def show_form(self, request: web.Request) -> web.Response:
        return self._page("form.html", submission=Submission(form.blank()))

    async def begin(self, request: web.Request) -> web.Response:
        fields = await _fields(request)
        fields["auth"] = self._logins.login_for(fields.get("auth", ""))
        submission = Submission.read(fields, self._config)
        job = self._jobs.unfinished(submission)
        if not job and not submission.errors and self._jobs.is_full:
            submission.errors[""] = (
                f"{MAX_UNFINISHED} scans are running or waiting. Cancel one, or try again later."
            )
        if submission.errors and _is_from_browser(request):
            raise web.HTTPSeeOther(f"{self._root}drafts/{self._keep_draft(submission)}")
        if submission.errors:
            return self._page("form.html", status=400, submission=submission)
        raise web.HTTPSeeOther(f"{self._root}crawls/{(job or self._start(submission)).number}")

    async def show_draft(self, request: web.Request) -> web.Response:
        if submission := self._drafts.get(request.match_info["draft"]):
            return self._page("form.html", submission=submission)
        raise web.HTTPSeeOther(self._root)

    async def show_again(self, request: web.Request) -> web.Response:
        return self._page("form.html", submission=Submission(self._job(request).submission.answers))

    async def show_job(self, request: web.Request) -> web.Response:
        job = self._job(request)
        if not job.task.done():
            return self._page("progress.html", job=job)
        if not job.has_result:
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
        if name not in DOWNLOADS or not job.has_result:
            raise web.HTTPNotFound
        try:
            path = await job.export(name, self._exports_and_tools)
        except SitemapperError as error:
            return self._page("refusal.html", status=409, job=job, cause=error)
        disposition = f'attachment; filename="{path.name}"'
        return web.FileResponse(path, headers={"Content-Disposition": disposition})

    async def show_tools(self, request: web.Request) -> web.Response:
        if "start" in request.query:
            return await self._answer_tool(dict(request.query))
        return self._page("tools.html", tools=TOOLS, submission=Submission({"tool": "lists"}), output=None)

    async def post_tool(self, request: web.Request) -> web.Response:
        fields = await _fields(request)
        if not _is_from_browser(request):
            return await self._answer_tool(fields)
        # The tools send no login, and it must not reach the browser's history.
        start = without_credentials(as_url(fields.get("start", "").strip()))
        query = urlencode({"start": start, "tool": fields.get("tool", "")})
        raise web.HTTPSeeOther(f"{self._root}tools?{query}")

    async def _answer_tool(self, fields: dict[str, str]) -> web.Response:
        submission, output = Submission(fields), None
        if fields.get("tool") not in TOOLS:
            submission.errors["tool"] = "Choose what to look for."
        else:
            try:
                url = web_address(as_url(fields.get("start", "").strip()))
                output = await run_tool(fields["tool"], url, self._exports_and_tools, self._folder)
            except UsageError as error:
                submission.errors["start"] = in_form_words(error.problem)
        return self._page(
            "tools.html", 400 if submission.errors else 200, tools=TOOLS, submission=submission, output=output
        )

    def _start(self, submission: Submission) -> Job:
        folder = self._folder / str(next(self._numbers))
        folder.mkdir()
        job = Job(submission, self._config, folder, self._crawls)
        self._jobs.add(job)
        return job

    def _keep_draft(self, submission: Submission) -> int:
        number = next(self._draft_numbers)
        self._drafts[str(number)] = submission
        self._drafts.pop(str(number - _MAX_DRAFTS), None)
        return number

    def _job(self, request: web.Request) -> Job:
        if job := self._jobs.get(request.match_info["job"]):
            return job
        raise web.HTTPNotFound(text=f"There is no such scan. Only the last {MAX_RESULTS} results are kept.")

    def _page(self, template: str, status: int = 200, **context: Any) -> web.Response:
        html = self._templates.get_template(template).render(context)
        return web.Response(text=html, status=status, content_type="text/html")


def _is_from_browser(request: web.Request) -> bool:
    return "text/html" in request.headers.get("Accept", "")


async def _fields(request: web.Request) -> dict[str, str]:
    return {name: value for name, value in (await request.post()).items() if isinstance(value, str)}
