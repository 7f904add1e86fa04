"""What only the start's origin gets: secrets, and trust in the user's own certificate authority."""

import ssl
from base64 import b64encode

from sitemapper.crawling.plan import Plan
from sitemapper.model.errors import UsageError
from sitemapper.model.urls import origin_of


class Credentials:
    """Secrets join a request only as it is sent, so that no log, cache or queue ever holds them."""

    def __init__(self, plan: Plan) -> None:
        options, origin = plan.options, origin_of(plan.served_url(plan.start))
        # An upgrade to https on the same host is no other party.
        self._prefixes = () if plan.folder else (f"{origin}/", f"{origin.replace('http:', 'https:', 1)}/")
        self._headers = {
            name.title(): value.strip()
            for name, _, value in (each.partition(":") for each in options.headers)
        }
        if plan.credentials:
            self._headers["Authorization"] = f"Basic {b64encode(plan.credentials.encode()).decode()}"
        if options.cookies:
            self._headers["Cookie"] = "; ".join(filter(None, [self._headers.get("Cookie"), *options.cookies]))
        self._verifies = options.verify_certificates
        self._own_context = None
        if options.ca_file:
            try:
                self._own_context = ssl.create_default_context()
                self._own_context.load_verify_locations(options.ca_file)
            except OSError as error:
                cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
                raise UsageError(f"`ca_file`: cannot read {options.ca_file}: {cause}") from None

    def headers_for(self, url: str) -> dict[str, str]:
        return self._headers if url.startswith(self._prefixes) else {}

    def tls_for(self, url: str) -> ssl.SSLContext | bool:
        if self._verifies and self._own_context and url.startswith(self._prefixes):
            return self._own_context
        return self._verifies
