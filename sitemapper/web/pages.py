"""The pages for scans and for sites."""

from itertools import count

from aiohttp import web

from sitemapper.exporters.html.sender import TOO_LARGE
from sitemapper.model.errors import BadValue, SitemapperError
from sitemapper.web import form
from sitemapper.web.archive import Archive, Scan
from sitemapper.web.downloads import DOWNLOADS, MAIN_DOWNLOADS, OTHER_DOWNLOADS, SenderFiles
from sitemapper.web.form import ServerConfig, Submission
from sitemapper.web.jobs import Scanner
from sitemapper.web.logins import KEY, KeptLogins
from sitemapper.web.screens import Screens, as_attachment, is_from_browser, text_fields

_MAX_DRAFTS = 100


class ScanPages:
    def __init__(
        self, screens: Screens, config: ServerConfig, archive: Archive, scanner: Scanner, logins: KeptLogins
    ) -> None:
        self._screens = screens
        self._config = config
        self._archive = archive
        self._scanner = scanner
        self._logins = logins
        # Forms that were sent with errors, by their numbers.
        self._drafts: dict[str, Submission] = {}
        self._draft_numbers = count(1)

    def routes(self) -> list[web.RouteDef]:
        root = self._screens.root
        scan, site = root + "crawls/{scan}", root + "sites/{site}"
        return [
            web.get(root, self.show_home),
            web.post(root, self.begin),
            web.get(f"{root}overview", self.show_overview),
            web.get(root + "drafts/{draft}", self.show_draft),
            web.get(scan, self.show_scan),
            web.get(f"{scan}/again", self.show_again),
            web.post(f"{scan}/again", self.repeat),
            web.get(f"{scan}/progress", self.progress),
            web.post(f"{scan}/cancel", self.cancel),
            web.post(f"{scan}/sender", self.set_sender),
            web.get(scan + "/download/{format}", self.download),
            web.get(site, self.show_site),
            web.post(f"{site}/delete", self.delete_site),
            web.post(f"{root}refused-password", self.refused_password),
        ]

    async def show_home(self, request: web.Request) -> web.Response:
        return self._screens.page("form.html", submission=Submission(form.blank()), is_home=True)

    async def show_overview(self, request: web.Request) -> web.Response:
        return self._screens.page("overview.html")

    async def begin(self, request: web.Request) -> web.Response:
        return self._begin(request, await text_fields(request))

    async def repeat(self, request: web.Request) -> web.Response:
        """Scan with the same answers, or with the few that the request changes."""
        return self._begin(request, self._scan(request).answers | await text_fields(request))

    async def show_draft(self, request: web.Request) -> web.Response:
        if submission := self._drafts.get(request.match_info["draft"]):
            return self._screens.page("form.html", submission=submission)
        raise self._screens.see()

    async def show_again(self, request: web.Request) -> web.Response:
        return self._screens.page("form.html", submission=Submission(self._scan(request).answers))

    async def show_scan(self, request: web.Request) -> web.Response:
        scan = self._scan(request)
        if scan.number in self._scanner.jobs:
            return self._screens.page("progress.html", scan=scan)
        if scan.crawl is None:
            submission = Submission(scan.answers)
            for error in scan.errors[:1]:
                submission.add_error(error)
            if "auth" in submission.errors:
                self._logins.note_refusal(scan.answers.get(KEY))
            return self._screens.page("form.html", submission=submission, is_cancelled=not scan.errors)
        try:
            view = await self._scanner.view(scan)
        except SitemapperError as error:
            return self._screens.page("refusal.html", 409, scan=scan, cause=error, what="This result")
        downloads = {"main_downloads": MAIN_DOWNLOADS, "other_downloads": OTHER_DOWNLOADS}
        sender = self._sender_of(scan).options()
        return self._screens.page("scan.html", 200, scan=scan, view=view, sender=sender, **downloads)

    async def progress(self, request: web.Request) -> web.Response:
        job = self._scanner.jobs.get((scan := self._scan(request)).number)
        return web.json_response({"done": not job, "counts": job.outcome.counts if job else scan.counts})

    async def cancel(self, request: web.Request) -> web.Response:
        await self._scanner.cancel([scan := self._scan(request)])
        raise self._screens.see(f"crawls/{scan.number}")

    async def set_sender(self, request: web.Request) -> web.Response:
        scan = self._scan(request)
        try:
            self._sender_of(scan).update(await _sender_fields(request))
        except SitemapperError as error:
            return self._screens.page("refusal.html", 400, scan=scan, cause=error, what="The report")
        raise self._screens.see(f"crawls/{scan.number}/download/html")

    async def download(self, request: web.Request) -> web.StreamResponse:
        scan, name = self._scan(request), request.match_info["format"]
        if name not in DOWNLOADS or scan.crawl is None:
            raise self._screens.not_found("file")
        try:
            path = await self._scanner.export(scan, name)
        except SitemapperError as error:
            return self._screens.page("refusal.html", 409, scan=scan, cause=error, what="This file")
        return web.FileResponse(path, headers=as_attachment(path))

    async def show_site(self, request: web.Request) -> web.Response:
        if not (scans := self._archive.sites().get(request.match_info["site"])):
            raise self._screens.not_found("site")
        return self._screens.page("site.html", scans=scans)

    async def delete_site(self, request: web.Request) -> web.Response:
        if self._archive.scans_of(site := request.match_info["site"]):
            await self._scanner.delete(site)
        raise self._screens.see()

    async def refused_password(self, request: web.Request) -> web.Response:
        """Give a password back to be corrected. One that a site has not refused is never given."""
        login = self._logins.refused((await text_fields(request)).get(KEY))
        return web.json_response(login.password if login else "")

    def _begin(self, request: web.Request, fields: dict[str, str]) -> web.Response:
        submission = Submission.read(fields, self._config, self._logins)
        if not submission.errors:
            try:
                raise self._screens.see(f"crawls/{self._scanner.begin(submission)}")
            except SitemapperError as error:
                submission.add_error(error)
        if not is_from_browser(request):
            return self._screens.page("form.html", 400, submission=submission)
        number = next(self._draft_numbers)
        self._drafts[str(number)] = submission
        self._drafts.pop(str(number - _MAX_DRAFTS), None)
        raise self._screens.see(f"drafts/{number}")

    def _scan(self, request: web.Request) -> Scan:
        if scan := self._archive.get(request.match_info["scan"]):
            return scan
        raise self._screens.not_found("scan")

    def _sender_of(self, scan: Scan) -> SenderFiles:
        return SenderFiles(self._archive.site_folder(scan.site))


async def _sender_fields(request: web.Request) -> dict[str, bytes]:
    """Return what to store. With no file chosen, the logo stays as it is."""
    try:
        fields = await request.post()
    except web.HTTPRequestEntityTooLarge:
        raise BadValue("report_logo", TOO_LARGE) from None
    contents = {name: text.strip().encode() for name, text in fields.items() if isinstance(text, str)}
    contents.pop("report_logo", None)
    if isinstance(logo := fields.get("report_logo"), web.FileField):
        contents["report_logo"] = logo.file.read()
    elif "remove_logo" in fields:
        contents["report_logo"] = b""
    return contents
