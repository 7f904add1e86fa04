"""The download handler for ftp, which only asks whether something is there."""

import asyncio
import ftplib
import socket
from contextlib import closing, suppress
from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.http import Response

from sitemapper.addons import part_of
from sitemapper.crawling.plan import Plan
from sitemapper.handlers.failures import FetchError, diagnose
from sitemapper.middlewares.addresses import AddressGuard
from sitemapper.model.verdicts import Reason

_REASONS = {"530": Reason.ACCESS_DENIED, "550": Reason.NOT_FOUND, "421": Reason.RATE_LIMITED}


class FtpHandler(BaseDownloadHandler):
    lazy = True

    async def download_request(self, request: Request) -> Response:
        guard, url = part_of(self.crawler, AddressGuard), urlsplit(request.url)
        timeout = part_of(self.crawler, Plan).options.timeout
        # Latin-1 carries any bytes through unchanged.
        ftp = ftplib.FTP(timeout=timeout, encoding="latin-1")
        path = unquote(url.path.partition(";type=")[0], "latin-1")
        try:
            async with asyncio.timeout(timeout):
                addresses = await guard.addresses(url.hostname or "")
                loop = asyncio.get_running_loop()
                await loop.run_in_executor(guard.threads, _probe, ftp, addresses, url.port or 21, path)
        except ftplib.Error as error:
            code = str(error)[:3]
            detail = f"FTP status {code}" if code.isdecimal() else "the answer is not FTP"
            raise FetchError(_REASONS.get(code, Reason.UNREADABLE), detail) from error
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
