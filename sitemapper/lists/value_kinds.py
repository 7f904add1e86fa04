"""Telling a price, a date and a number from other text, by form."""

import re
from enum import StrEnum
from functools import lru_cache


class ValueKind(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    PRICE = "price"
    DATE = "date"
    IMAGE = "image"


_CODES = "USD EUR GBP CHF CAD AUD NZD JPY CNY INR SEK NOK DKK PLN CZK HUF RON BRL MXN ZAR AED SGD HKD UAH RUB"
_ABBREVIATIONS = "kr zł Kč Ft lei лв грн руб Rs Rp RM TL Fr ر.س د.إ ج.م ريال تومان"
_LETTERED = "|".join(map(re.escape, f"{_CODES} {_ABBREVIATIONS}".split()))
_CURRENCY = rf"(?:[A-Z]{{0,3}}[$£¥€¢\u20a0-\u20bf円元원฿￥]|(?<![^\W\d])(?:{_LETTERED})(?![^\W\d])\.?)"
_CURRENCY_SIGN = re.compile(_CURRENCY)
_AMOUNT = r"\d+(?:[.,'’ ]\d+| ?[.,] ?\d\d\b)*(?:[.,:][-–])?"
# As in 249:- and 249,-
_ROUND_SUM = r"\d+(?:[. ]\d{3})*[,:][-–](?!\d)"
_PRICE = re.compile(rf"{_CURRENCY} ?{_AMOUNT}(?: ?{_CURRENCY}(?! ?\d))?|{_AMOUNT} ?{_CURRENCY}|{_ROUND_SUM}")
_PRICE_OR_RANGE = re.compile(rf"(?:{_PRICE.pattern})(?: ?[-–—] ?(?:{_PRICE.pattern}))?[+*]?")

_WAS = re.compile(r"\b(?:was|rrp|msrp|statt|uvp|avant|antes)\b", re.IGNORECASE)

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ber)|ch|il|e|y|ust|t)?\b\.?"
_DAY, _YEAR, _WORD = r"[0-3]?\d(?:st|nd|rd|th|er|\.)?", r"(?:19|20)\d\d", r"[^\W\d]{3,12}\.?"
_UNIT = r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year|mo|[mhdwy])s?"
_DATES = (
    rf"{_YEAR}[-/.]\d\d?[-/.]\d\d?",
    rf"\d\d?[-/.]\d\d?[-/.]{_YEAR}|\d\d?/\d\d?/\d\d",
    rf"{_DAY}[ -](?:de )?{_WORD},?[ -](?:de )?{_YEAR}",
    rf"{_WORD} {_DAY}, {_YEAR}",
    rf"{_MONTH} (?:{_DAY}(?: {_YEAR})?|{_YEAR})|{_DAY} {_MONTH}",
    rf"{_YEAR} ?[年년] ?\d\d? ?[月월](?: ?\d\d? ?[日일])?",
    rf"(?:\d+ ?|an? ){_UNIT} ago",
)
_TIME = r"(?:,? ?(?:at |T)?\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?)?"
_DATE = re.compile(rf"(?<!\w)(?:{'|'.join(_DATES)}){_TIME}(?!\d)", re.IGNORECASE)
_NUMBER = re.compile(r"[(#+−-]?\d[\d.,' ]*[%kKM]?\)?")
# "From $5 a month" is still a price, and "Posted on 3 May" a date.
_MAX_OTHER_WORDS = 3
MAX_LENGTH = 60


@lru_cache(maxsize=10_000)
def kind_of(text: str) -> ValueKind:
    if len(text) > MAX_LENGTH or not any(map(str.isdecimal, text)):
        return ValueKind.TEXT
    for kind, pattern in ((ValueKind.PRICE, _PRICE_OR_RANGE), (ValueKind.DATE, _DATE)):
        rest, found = pattern.subn(" ", text)
        if found and len(re.findall(r"\w+", rest)) <= _MAX_OTHER_WORDS:
            return kind
    return ValueKind.NUMBER if _NUMBER.fullmatch(text) else ValueKind.TEXT


def has_price(text: str) -> bool:
    """Whether it is short and names a price, or is the currency sign of one whose amount stands apart."""
    if len(text := text.strip()) > MAX_LENGTH or not (currency := _CURRENCY_SIGN.search(text)):
        return False
    return currency[0] == text or bool(_PRICE.search(text))


def is_bare_price(text: str) -> bool:
    """Whether it is one price or a range, and nothing else."""
    return len(text) <= MAX_LENGTH and bool(_PRICE_OR_RANGE.fullmatch(text))


def is_bare_date(text: str) -> bool:
    return len(text) <= MAX_LENGTH and bool(_DATE.fullmatch(text))


def old_and_new_price(text: str) -> tuple[str, str] | None:
    """Return both, if the text is such as "Was $9, now $7" or "Now $7, was $9"."""
    if len(text) > MAX_LENGTH or not _WAS.search(text) or len(prices := _PRICE.findall(text)) != 2:
        return None
    new, old = sorted(prices, key=amount_of)
    return old, new


def amount_of(price: str) -> float:
    """Return a price's first number. A last group of one or two digits is its fraction, in any locale."""
    found = re.search(_AMOUNT, price)
    *whole, last = re.findall(r"\d+", found[0]) if found else ["0"]
    return float(f"{''.join(whole)}.{last}" if whole and len(last) <= 2 else "".join([*whole, last]))
