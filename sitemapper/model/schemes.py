"""Schemes that are slips of the hand."""

import re
from functools import lru_cache

_OFTEN_TYPED = ("https", "http", "mailto")
# A whole URL that was pasted after http://. Its scheme has become the host.
_DOUBLED = re.compile("https?://(https?)//")
_REAL = (*_OFTEN_TYPED, "shttp", "tel", "ftp", "file", "sms")


def meant_url(url: str) -> str | None:
    """The URL with its scheme mended, if that is mistyped as in htps://."""
    if doubled := _DOUBLED.match(url):
        return f"{doubled[1]}://{url[doubled.end() :]}"
    scheme, colon, rest = url.partition(":")
    meant = colon and _meant_scheme(scheme)
    return f"{meant}:{rest}" if meant else None


@lru_cache(maxsize=256)
def _meant_scheme(scheme: str) -> str | None:
    if scheme in _REAL:
        return None
    # Imported late, as few sites have any other scheme.
    from rapidfuzz.distance import OSA

    return next((each for each in _OFTEN_TYPED if OSA.distance(scheme, each) == 1), None)
