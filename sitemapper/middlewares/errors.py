"""The exceptions that end a request, ours and those of Scrapy's download handlers."""

from scrapy import exceptions
from scrapy.exceptions import IgnoreRequest

from sitemapper.handlers.failures import FetchError, diagnose
from sitemapper.model.verdicts import Reason

_REASONS: dict[type[BaseException], Reason] = {
    exceptions.DownloadTimeoutError: Reason.TIMEOUT,
    exceptions.DownloadConnectionRefusedError: Reason.REFUSED,
    exceptions.DownloadCancelledError: Reason.TOO_LARGE,
}


class Refused(FetchError, IgnoreRequest):
    """A rule of the crawl forbids the request. Scrapy logs no error for it."""


class Interrupted(IgnoreRequest):
    """The crawl is stopping, so the request was not sent and its URL has no outcome."""


def as_fetch_error(error: BaseException) -> FetchError:
    if isinstance(error, IgnoreRequest) and not isinstance(error, FetchError):
        return FetchError(Reason.RULES, "by a middleware")
    return FetchError(_REASONS[type(error)]) if type(error) in _REASONS else diagnose(error)
