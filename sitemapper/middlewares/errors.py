"""The exceptions that end a request, ours and those of Scrapy's download handlers."""

import logging

from scrapy import exceptions
from scrapy.exceptions import IgnoreRequest

from sitemapper.handlers.failures import FetchError, diagnose
from sitemapper.model.text import one_line, printable
from sitemapper.model.verdicts import Reason

_REASONS: dict[type[BaseException], Reason] = {
    exceptions.DownloadTimeoutError: Reason.TIMEOUT,
    exceptions.DownloadConnectionRefusedError: Reason.REFUSED,
    exceptions.DownloadCancelledError: Reason.TOO_LARGE,
}
_NETWORK_ERRORS = (
    *(FetchError, OSError, UnicodeError, exceptions.CannotResolveHostError, exceptions.DownloadFailedError),
    *(exceptions.ResponseDataLossError, exceptions.UnsupportedURLSchemeError),
)
_MAX_DETAIL_LENGTH = 200

logger = logging.getLogger(__name__)


class Refused(FetchError, IgnoreRequest):
    """A rule of the crawl forbids the request. Scrapy logs no error for it."""


class Interrupted(IgnoreRequest):
    """The crawl is stopping, so the request was not sent and its URL has no outcome."""


def as_fetch_error(error: BaseException, url: str) -> FetchError:
    """Return the FetchError for any exception.

    One that no network causes is a fault in some component, so its traceback is logged.
    """
    if known := recognise(error):
        return known
    logger.error("A component failed on %s", printable(url), exc_info=error)
    return FetchError(Reason.CONNECTION_FAILED, f"a component raised {type(error).__name__}")


def recognise(error: BaseException) -> FetchError | None:
    if type(error) in _REASONS:
        return FetchError(_REASONS[type(error)])
    if isinstance(error, exceptions.NotSupported):
        # Scrapy's words on a download handler that did not load. They quote no response.
        return FetchError(Reason.CONNECTION_FAILED, one_line(str(error))[:_MAX_DETAIL_LENGTH])
    if isinstance(error, _NETWORK_ERRORS):
        return diagnose(error)
    return FetchError(Reason.RULES, "by a middleware") if isinstance(error, IgnoreRequest) else None
