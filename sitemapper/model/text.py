"""Making text from crawled pages fit to show, in a terminal, a spreadsheet or a CI job's log."""

import re
from collections import Counter

# Controls drive terminals and are illegal in XML; bidirectional overrides disguise what follows them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# These scripts are written without spaces, so each character stands for a word.
UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")
# CI commands. GitHub and similar services obey ::name at a line's start. They, Azure and TeamCity obey
# ##name[ anywhere.
_COMMAND_AT_START = re.compile(r"^((?:[^\S\n]|[\xad\u200b-\u200f\u2060\ufeff])*)(?=::)", re.MULTILINE)
_COMMAND_ANYWHERE = re.compile(r"(?<=#)#(?=[A-Za-z]{0,12}\[)")

# Between the values of one cell of a table.
VALUE_SEPARATOR = " | "

# Ways to write a #. In JSON and in markup, a program reads the same text as before.
IN_TEXT, IN_JSON, IN_MARKUP = "\\#", "\\u0023", "&#35;"


def printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def spreadsheet_text(text: str) -> str:
    """Return printable text, with an apostrophe in front if a spreadsheet would run it as a formula."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{printable(text)}" if is_formula else printable(text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def distinct_names(names: list[str]) -> list[str]:
    """Number the repeats of a name, so that no column hides another."""
    distinct: dict[str, None] = {}
    given, repeats = {*names}, Counter[str]()
    for name in names:
        numbered = name
        while numbered in distinct or (numbered != name and numbered in given):
            repeats[name] += 1
            numbered = f"{name}_{repeats[name] + 1}"
        distinct[numbered] = None
    return [*distinct]


def word_count(text: str) -> int:
    return len((text if text.isascii() else UNSPACED.sub(r" \g<0> ", text)).split())


def natural_order(text: str) -> list[tuple[int, str]]:
    """Return a sort key by which page 2 comes before page 10."""
    return [(len(part) if part.isdecimal() else 0, part) for part in re.split(r"(\d+)", text)]


def without_commands(text: str, hash_sign: str = IN_TEXT) -> str:
    """Return the text with anything escaped that a CI service would obey as a command."""
    if "##" in text:
        text = _COMMAND_ANYWHERE.sub(lambda _: hash_sign, text)
    return _COMMAND_AT_START.sub(r"\1\\", text) if "::" in text else text
