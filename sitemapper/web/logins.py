"""Logins, which stay in the server's memory. A page holds only a random key that stands for one."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from sitemapper.model.errors import BadValue
from sitemapper.model.urls import origin_of

NAME, PASSWORD, KEY = "login_name", "login_password", "kept_login"
# Programs send this one, as NAME:PASSWORD.
_WHOLE = "auth"
SECRET_FIELDS = (NAME, PASSWORD, _WHOLE)


@dataclass(frozen=True, slots=True)
class Login:
    name: str
    password: str = field(repr=False)
    # That of the address that it was typed with, or "" if that was no address.
    origin: str = ""

    @property
    def credentials(self) -> str:
        return f"{self.name}:{self.password}"


class KeptLogins:
    def __init__(self) -> None:
        self._logins: dict[str, Login] = {}
        self._refused: set[str | None] = set()

    def get(self, key: str | None) -> Login | None:
        return self._logins.get(key or "")

    def key_for(self, login: Login) -> str:
        key = next((key for key, kept in self._logins.items() if kept == login), secrets.token_hex(8))
        self._logins[key] = login
        return key

    def note_refusal(self, key: str | None) -> None:
        self._refused.add(key)

    def refused(self, key: str | None) -> Login | None:
        return self.get(key) if key in self._refused else None

    def read(self, fields: Mapping[str, str], url: str, in_address: str | None) -> Login | None:
        """Return the login that a form gives for a URL. One that was kept for another site is dropped."""
        origin = url and origin_of(url)
        name, password = fields.get(NAME, "").strip(), fields.get(PASSWORD, "")
        if whole := in_address or fields.get(_WHOLE, "").strip():
            name, colon, password = whole.partition(":")
            if not colon:
                raise BadValue("auth", "should be a name, a colon and a password")
        elif ":" in name:
            raise BadValue("auth", "a name cannot hold a colon")
        elif not password and fields.get(KEY):
            return self._kept(fields[KEY], fields.get(NAME), origin)
        return Login(name, password, origin) if name or password else None

    def _kept(self, key: str, name: str | None, origin: str) -> Login | None:
        """*name* is None if the form had no field for it."""
        kept = self.get(key)
        if name is not None and not name.strip() and (not kept or kept.name):
            return None
        if not kept:
            raise BadValue("auth", "type the login again, as it is forgotten when the form stops")
        if origin and kept.origin and origin != kept.origin:
            return None
        return replace(kept, name=(name or kept.name).strip(), origin=kept.origin or origin)
