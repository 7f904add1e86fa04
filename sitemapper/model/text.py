"""Making text from crawled pages fit to show."""

import re

# Controls drive terminals and are illegal in XML; bidirectional overrides disguise what follows them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# These scripts are written without spaces, so each character stands for a word.
UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")


def printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def spreadsheet_text(text: str) -> str:
    """A spreadsheet would run some text as a formula; after an apostrophe it shows it as text."""
    return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + printable(text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def natural_order(text: str) -> list[tuple[int, str]]:
    """A key by which page 2 comes before page 10."""
    return [(len(part) if part.isdecimal() else 0, part) for part in re.split(r"(\d+)", text)]
