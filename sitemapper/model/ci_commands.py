"""Keeping a page's text from being taken for a command to a CI runner, which reads a job's output."""

import re

# GitHub and its kin obey ::name at a line's start. They, Azure and TeamCity obey ##name[ anywhere.
_AT_START = re.compile(r"^((?:[^\S\n]|[\xad\u200b-\u200f\u2060\ufeff])*)(?=::)", re.MULTILINE)
_ANYWHERE = re.compile(r"(?<=#)#(?=[A-Za-z]{0,12}\[)")

# Ways to write a #. In JSON and in markup, a program reads the same text as before.
IN_TEXT, IN_JSON, IN_MARKUP = "\\#", "\\u0023", "&#35;"


def without_commands(text: str, hash_sign: str = IN_TEXT) -> str:
    if "##" in text:
        text = _ANYWHERE.sub(lambda _: hash_sign, text)
    return _AT_START.sub(r"\1\\", text) if "::" in text else text
