"""Verifying certificates as browsers do."""

import ssl
from functools import cache
from pathlib import Path

from sitemapper.model.errors import BadValue


@cache
def tls_context(ca_file: Path | None = None) -> ssl.SSLContext:
    """Trusts the system's authorities, and the certificates in *ca_file*, which may be a server's own."""
    context = ssl.create_default_context()
    context.set_alpn_protocols(["http/1.1"])
    # From Python 3.13 on, the default refuses what plain `openssl req -x509` makes.
    context.verify_flags = context.verify_flags & ~ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
    try:
        if ca_file:
            context.load_verify_locations(ca_file)
    except OSError as error:
        cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise BadValue("ca_file", f"cannot read {ca_file}: {cause}") from None
    return context
