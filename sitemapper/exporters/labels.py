"""Fitting text into a width without the font, for pictures."""

import unicodedata
from functools import cache

from sitemapper.model.text import one_line

# Widths in ems, rounded up from those of Arial and Helvetica in bold.
_NARROW, _WIDE = frozenset("ijlIft.,:;!|'/\\()[]-r "), frozenset("mwMW@%…—жшщюмыфЖШЩЮМЫФæœÆŒ")
_NARROW_EMS, _LOWER_EMS, _UPPER_EMS, _WIDE_EMS = 0.34, 0.6, 0.76, 1.02
# Other scripts and symbols come from whichever font has them.
_ALPHABET_EMS, _OTHER_EMS, _SYMBOL_EMS = 0.68, 1.02, 1.3
# Latin, Greek, Cyrillic, Armenian, Hebrew and Arabic lie below this.
_ALPHABETS_END = "\u0700"
# No box holds more characters, even if they have no width.
_MAX_LENGTH = 300


def width_of(text: str, size: float) -> float:
    return size * sum(map(_ems, text))


@cache
def _ems(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if character in _NARROW or character in _WIDE:
        return _NARROW_EMS if character in _NARROW else _WIDE_EMS
    if character >= _ALPHABETS_END:
        return _SYMBOL_EMS if category == "So" else _OTHER_EMS
    if character.isupper() or character == "&":
        return _UPPER_EMS
    return _LOWER_EMS if character.isascii() else _ALPHABET_EMS


def shorten(text: str, width: float, size: float) -> str:
    """Return the text on one line, cut with an ellipsis if it is too wide."""
    return "".join(wrap(text, width, size, 1))


def wrap(text: str, width: float, size: float, max_lines: int) -> list[str]:
    """Break the text into printable lines, at spaces if it can. The last ends in an ellipsis if it is cut."""
    rest, lines = one_line(text[:_MAX_LENGTH]), list[str]()
    while rest and len(lines) < max_lines:
        end = _fitting_length(rest, width, size)
        if end < len(rest) and len(lines) == max_lines - 1:
            return [*lines, rest[: _fitting_length(rest, width - width_of("…", size), size)].rstrip() + "…"]
        if end < len(rest) and (space := rest.rfind(" ", 0, end + 1)) > 0:
            end = space
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines


def _fitting_length(text: str, width: float, size: float) -> int:
    for length, character in enumerate(text):
        if (width := width - size * _ems(character)) < 0:
            return length
    return len(text)


def is_right_to_left(text: str) -> bool:
    """Whether its first letter is written from right to left, as rule P2 of Unicode's UAX #9 asks."""
    directions = (each for each in map(unicodedata.bidirectional, text) if each in ("L", "R", "AL"))
    return next(directions, "L") != "L"
