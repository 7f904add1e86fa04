"""Making sense of the `start` argument."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from ada_url import URL

from sitemapper.errors import UsageError
from sitemapper.urls import WEB, identity, without_credentials

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Start:
    url: str
    credentials: str | None = field(default=None, repr=False)


def parse_start(text: str, name: str = "`start`") -> Start:
    text = text.strip()
    try:
        url = URL(text if _SCHEME.match(text) else f"https://{text}")
    except ValueError:
        raise UsageError(f"{name}: {without_credentials(text)!r} is not a valid URL") from None
    if not url.href.startswith(WEB):
        raise UsageError(f"{name}: only http and https sites can be crawled, not {url.protocol}")
    credentials = f"{unquote(url.username)}:{unquote(url.password)}" if url.username or url.password else None
    return Start(identity(url.href), credentials)
