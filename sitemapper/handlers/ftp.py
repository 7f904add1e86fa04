"""The download handler for ftp, which only asks whether something is there."""

import asyncio
import ftplib
import socket
from contextlib import closing, suppress
from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.http import Response

from sitemapper.addons import Fetching
from sitemapper.handlers.failures import FetchError, diagnose
from sitemapper.model.text import one_line
from sitemapper.model.verdicts import Reason

_REASONS = {"530": Reason.ACCESS_DENIED, "550": Reason.NOT_FOUND, "421": Reason.RATE_LIMITED}


class FtpHandler(BaseDownloadHandler):
    lazy = True

    async def download_request(self, request: Request) -> Response:
        fetching, url = Fetching.of(self.crawler), urlsplit(request.url)
        timeout = fetching.plan.options.timeout
        # Latin-1 carries any bytes through unchanged.
        ftp = ftplib.FTP(timeout=timeout, encoding="latin-1")
        path = unquote(url.path.partition(";type=")[0], "latin-1")
        async with fetching.paces.of(request.url):
            try:
                async with asyncio.timeout(timeout):
                    addresses = await fetching.guard.addresses(url.hostname or "")
                    loop = asyncio.get_running_loop()
                    await loop.run_in_executor(
                        fetching.guard.threads, _probe, ftp, addresses, url.port or 21, path
                    )
            except ftplib.Error as error:
                raise FetchError(
                    _REASONS.get(str(error)[:3], Reason.UNREADABLE), one_line(str(error))[:200]
                ) from error
            except (OSError, EOFError, ValueError) as error:
                raise diagnose(error) from error
            finally:
                # This frees the thread if the server is still talking.
                if connection := ftp.sock:
                    with suppress(OSError):
                        connection.shutdown(socket.SHUT_RDWR)
        return Response(request.url)


def _probe(ftp: ftplib.FTP, addresses: list[str], port: int, path: str) -> None:
    with closing(ftp):
        for address in addresses:
            try:
                ftp.connect(address, port)
                break
            except OSError:
                if address == addresses[-1]:
                    raise
        ftp.login()
        try:
            ftp.cwd(path)
        except ftplib.error_perm:
            ftp.voidcmd("TYPE I")
            ftp.size(path)
