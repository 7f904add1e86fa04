"""Taking the user's secrets out of what a site sends, before anything reads it."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from sitemapper.model.parameters import MASK, TOKEN_NAME, is_token

# In place of a secret that is part of a path. Requests get the secret back.
_PLACEHOLDER = "sitemapper-secret-{}"
# Shorter values, and words, may well appear in a page without being the secret.
_LONG, _SHORTEST = 16, 6
_END = r"(?![^&;#/?\s\"'<>])"


class Secrets:
    def __init__(self, values: Iterable[tuple[str, str]], host: str) -> None:
        """*values* are the names and values of cookies and headers."""
        pairs = [(name, each) for name, value in values for each in (value, quote(value, safe="")) if each]
        self._values = [*dict.fromkeys(each for _, each in pairs if _looks_secret(each) and host not in each)]
        pairs = [(name, value) for name, value in pairs if len(value) >= _SHORTEST]
        spellings = [
            rf"[^\s\"'<>?&;=/]{{1,60}}={re.escape(value)}"
            if value in self._values or any(map(str.isdecimal, value))
            else f"(?i:{re.escape(name)})={re.escape(value)}"
            for name, value in pairs
        ]
        self._hints = [value.encode() for _, value in pairs]
        self._parameter = re.compile(rf"(\?|&amp;|[&;])({'|'.join(spellings)}){_END}(&amp;|&)?".encode())

    def __bool__(self) -> bool:
        return bool(self._hints)

    def remove(self, data: bytes) -> bytes:
        """Return a body or a header without the parameters that hold a secret, or any other copy of one."""
        if not any(value in data for value in self._hints):
            return data
        data = self._parameter.sub(_without_parameter, data)
        for number, value in enumerate(self._values):
            data = data.replace(value.encode(), _PLACEHOLDER.format(number).encode())
        return data

    def remove_from_text(self, text: str) -> str:
        return self.remove(text.encode(errors="replace")).decode(errors="replace")

    def restore(self, url: str) -> str:
        for number, value in reversed([*enumerate(self._values)]):
            url = url.replace(_PLACEHOLDER.format(number), value)
        return url


def secrets_of(
    headers: Mapping[str, str], credentials: str | None
) -> tuple[list[tuple[str, str]], list[str]]:
    """Return the names and values of what a crawl is given, and the names of the cookies among those."""
    pairs = (each.strip().partition("=") for each in headers.get("Cookie", "").split(";"))
    cookies = {name: value.strip('"') for name, _, value in pairs if name}
    # A browser's whole Cookie header also has messages and preferences, which are no secret.
    cookies = {name: value for name, value in cookies.items() if _looks_secret(value)} or cookies
    # The secret of `Bearer 3f9a…` is its last word.
    others = [(name, value.rpartition(" ")[2]) for name, value in headers.items() if name != "Cookie"]
    return [*cookies.items(), *others, ("password", (credentials or "").partition(":")[2])], [*cookies]


def _looks_secret(value: str) -> bool:
    return is_token(value) or (len(value) >= _LONG and " " not in value)


def _without_parameter(found: re.Match[bytes]) -> bytes:
    before, name, after = found[1], found[2].partition(b"=")[0], found[3] or b""
    # Without its token, a link that does something would pass for a plain one.
    if TOKEN_NAME.fullmatch(name.decode("latin-1").lower()):
        return before + name + f"={MASK}".encode() + after
    return before if after else b""
