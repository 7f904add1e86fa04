"""Keeping a typed login from one page of the form to the next, without writing it into a page."""

import secrets


class KeptLogins:
    """The Login field is filled with a random key, which stands for the login when it comes back."""

    def __init__(self) -> None:
        self._keys: dict[str, str] = {}

    def key_for(self, login: str) -> str:
        return login and self._keys.setdefault(login, secrets.token_hex(8))

    def login_for(self, typed: str) -> str:
        return next((login for login, key in self._keys.items() if key == typed), typed)
