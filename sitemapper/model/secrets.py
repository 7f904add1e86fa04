"""Taking the user's secrets out of what a site sends, before anything reads it."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from sitemapper.model.queries import MASK, TOKEN_NAME

# In place of a secret that is part of a path. Requests get the secret back.
_PLACEHOLDER = "sitemapper-secret-{}"
# Shorter values, and words, may well stand in a page for reasons of its own.
_UNMISTAKABLE = re.compile(r"(?=.*\d)(?=.*\D)\S{8,}|\S{16,}")
_END = r"(?![^&;#/?\s\"'<>])"


class Secrets:
    def __init__(self, values: Iterable[tuple[str, str]], host: str) -> None:
        """*values* are the names and values of cookies and headers."""
        pairs = [(name, each) for name, value in values for each in (value, quote(value, safe="")) if each]
        self._values = [
            *dict.fromkeys(each for _, each in pairs if _UNMISTAKABLE.fullmatch(each) and host not in each)
        ]
        spellings = [
            rf"[^\s\"'<>?&;=/]{{1,60}}={re.escape(value)}"
            if value in self._values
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


def _without_parameter(found: re.Match[bytes]) -> bytes:
    before, name, after = found[1], found[2].partition(b"=")[0], found[3] or b""
    # Without its token, a link that does something would pass for a plain one.
    if TOKEN_NAME.fullmatch(name.decode("latin-1").lower()):
        return before + name + f"={MASK}".encode() + after
    return before if after else b""
