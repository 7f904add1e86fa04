"""Why a request got no answer."""

import os
import socket
import ssl
from http import HTTPStatus

import aiohttp

from sitemapper.model.text import one_line
from sitemapper.model.verdicts import Reason

CUT_BODY = "the body was cut short or garbled"
_WORDS: dict[type[BaseException], str] = {
    aiohttp.ClientPayloadError: CUT_BODY,
    aiohttp.ClientResponseError: "the answer is not HTTP",
    aiohttp.ServerDisconnectedError: "the server hung up",
}
# OpenSSL's codes for a chain that ends before a trusted authority. Browsers fetch or remember what it lacks.
_ISSUER_UNKNOWN = (20, 21)
# What OpenSSL makes of an answer in plain HTTP.
_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "PACKET_LENGTH_TOO_LONG", "UNKNOWN_PROTOCOL")


class FetchError(Exception):
    def __init__(self, reason: Reason, detail: str = "", status: int | None = None) -> None:
        super().__init__(reason, detail, status)
        self.reason = reason
        self.detail = detail
        self.status = status


def too_large(limit: int, status: int) -> FetchError:
    return FetchError(Reason.TOO_LARGE, f"over {limit:,} bytes", status)


def diagnose(error: BaseException) -> FetchError:
    if isinstance(error, FetchError):
        return error
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        return FetchError(Reason.CONNECTION_FAILED, "the proxy cannot be reached")
    if isinstance(error, aiohttp.ClientHttpProxyError):
        if error.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
            return FetchError(Reason.PROXY_LOGIN, status=error.status)
        return FetchError(Reason.CONNECTION_FAILED, f"the proxy answered {error.status}")
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        error = error.certificate_error
    elif isinstance(error, aiohttp.ClientConnectorError):
        error = error.os_error
    if isinstance(error, TimeoutError):
        return FetchError(Reason.TIMEOUT)
    if isinstance(error, ConnectionRefusedError):
        return FetchError(Reason.REFUSED)
    if isinstance(error, ssl.SSLCertVerificationError):
        if error.verify_code in _ISSUER_UNKNOWN:
            cause = "the server sends no intermediate certificate, or its authority is a private one"
            return FetchError(Reason.UNKNOWN_ISSUER, cause)
        return FetchError(Reason.BAD_CERTIFICATE, one_line(error.verify_message))
    if isinstance(error, ssl.SSLError) and error.reason in _NOT_TLS:
        return FetchError(Reason.NO_TLS)
    if isinstance(error, socket.gaierror):
        # Any other code means that the resolver failed, which says nothing of the link.
        if error.errno in (socket.EAI_NONAME, socket.EAI_NODATA):
            return FetchError(Reason.NO_SUCH_HOST)
        return FetchError(Reason.CONNECTION_FAILED, f"name lookup: {error.strerror}")
    if isinstance(error, aiohttp.InvalidURL | UnicodeError):
        return FetchError(Reason.INVALID_URL)
    return FetchError(Reason.CONNECTION_FAILED, _in_words(error))


def _in_words(error: BaseException) -> str:
    """Describe the error without its own text, which may quote a header with a secret."""
    if isinstance(error, ssl.SSLError):
        return f"TLS: {error.reason}"
    if words := next((words for kind, words in _WORDS.items() if isinstance(error, kind)), None):
        return words
    return os.strerror(error.errno) if isinstance(error, OSError) and error.errno else type(error).__name__
