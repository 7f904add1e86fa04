"""The page that runs the tools for looking inside one page."""

import json
import re
from asyncio.subprocess import PIPE
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlencode

from aiohttp import web

from sitemapper.api.messages import decode_error
from sitemapper.model.errors import SitemapperError
from sitemapper.web.form import Submission
from sitemapper.web.logins import KEY, SECRET_FIELDS, KeptLogins
from sitemapper.web.processes import Processes
from sitemapper.web.screens import Screens, as_attachment, is_from_browser, text_fields

TOOLS = {
    "lists": "Its lists of records",
    "links": "Its links and images",
    "sequences": "The sequences of tags that repeat",
    "analyse": "Its text and tags",
}
# By format: the file's suffix, what it is, and the tools that have it.
FORMATS = {
    "csv": ("csv", "Table for Excel", ["lists"]),
    "text": ("txt", "Text", [*TOOLS]),
    "json": ("json", "JSON", [*TOOLS]),
}
_MAX_SHOWN = 1_000_000
# The tools print an address after two spaces or more. Other schemes, such as javascript:, stay text.
_ADDRESS = re.compile(r"(?<=  )(https?://\S+)(?=  |$)", re.MULTILINE)


class ToolPages:
    def __init__(self, screens: Screens, logins: KeptLogins, processes: Processes, folder: Path) -> None:
        self._screens = screens
        self._logins = logins
        self._processes = processes
        self._folder = folder

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(f"{self._screens.root}tools", self.show),
            web.post(f"{self._screens.root}tools", self.post),
        ]

    async def show(self, request: web.Request) -> web.Response:
        if "start" not in request.query:
            return self._page(Submission({"tool": "lists"}))
        fields = {name: value for name, value in request.query.items() if name not in SECRET_FIELDS}
        return await self._answer(self._read(fields))

    async def post(self, request: web.Request) -> web.Response:
        submission = self._read(await text_fields(request))
        if not is_from_browser(request) or "auth" in submission.errors:
            return await self._answer(submission)
        raise self._screens.see(f"tools?{_query_for(submission)}")

    def _read(self, fields: dict[str, str]) -> Submission:
        submission = Submission.with_address(fields, self._logins)
        if fields.get("tool") not in TOOLS:
            submission.errors["tool"] = "Choose what to look for."
        return submission

    async def _answer(self, submission: Submission) -> web.Response:
        if submission.errors:
            return self._page(submission)
        tool, name = submission.answers["tool"], submission.answers.get("download")
        if name and (name not in FORMATS or tool not in FORMATS[name][2]):
            raise self._screens.not_found("file")
        try:
            output, remarks = await self._run(submission, tool, name or "text")
        except SitemapperError as error:
            submission.add_error(error if error.option else SitemapperError(error, option="start"))
            if error.option == "auth":
                self._logins.note_refusal(submission.answers.get(KEY))
            return self._page(submission)
        if name:
            # Without a byte order mark, Excel takes a table for its local encoding.
            body = output.encode("utf-8-sig" if name == "csv" else "utf-8")
            return web.Response(body=body, headers=as_attachment(f"{tool}.{FORMATS[name][0]}"))
        more = "…\nThe download has the rest." if len(output) > _MAX_SHOWN else ""
        *parts, last = _ADDRESS.split(output[:_MAX_SHOWN] or remarks)
        return self._page(submission, [*parts, last + more])

    async def _run(self, submission: Submission, tool: str, format_name: str) -> tuple[str, str]:
        """Return what the tool prints, and what it says on standard error."""
        url = submission.url
        if login := self._logins.get(submission.answers.get(KEY)):
            url = url.replace("://", f"://{quote(login.name, '')}:{quote(login.password, '')}@", 1)
        arguments = tool, "--format", format_name
        async with self._processes.run("tool", *arguments, folder=self._folder, errors=PIPE) as process:
            output, remarks = (
                each.decode(errors="replace") for each in await process.communicate(url.encode())
            )
        if process.returncode:
            with suppress(ValueError):
                raise decode_error(json.loads(remarks))
            raise SitemapperError(remarks.strip())
        return output, remarks

    def _page(self, submission: Submission, output: list[str] | None = None) -> web.Response:
        """*output* has text and addresses in turn."""
        context = {"tools": TOOLS, "formats": FORMATS, "query": _query_for(submission), "output": output}
        return self._screens.page(
            "tools.html", 400 if submission.errors else 200, submission=submission, **context
        )


def _query_for(submission: Submission) -> str:
    answers = {"start": "", "tool": ""} | submission.answers
    return urlencode({name: answers[name] for name in ("start", "tool", KEY) if name in answers})
