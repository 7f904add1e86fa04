"""The query parameters of a URL, including those after a `;` in its path, and the random tokens in them."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple
from urllib.parse import unquote

_PATH_PARAMETER = re.compile(r";([^/;=]+=[^/;]*)")
_QUERY_PARAMETER = re.compile(r"([&;]?)([^&;]+)")
_DIGITS = re.compile(r"\d+")
_HEX_TOKEN = re.compile(r"(?=.*\d)(?=.*[a-f])[\da-f]{8,}(?:\.\w+)?", re.IGNORECASE)
_LONG_TOKEN = re.compile(r"[\w.,%-]{16,}", re.ASCII)
_LETTER_BESIDE_DIGIT = re.compile(r"[a-z](?=\d)|\d(?=[a-z])", re.IGNORECASE)
_PATH_WORD = re.compile(r"(?<=[^/]/)[\w-]{16,}")
_ESCAPE = re.compile("%..")
TOKEN_NAME = re.compile(
    r".*(?:nonce|csrf|xsrf|sesskey|sectok|form_?key|authenticity|authenticator|requestverification).*"
    r"|(?!.*(?:page|next|prev|continuation|cursor)).*(?:token|jeton)"
)
PROGRAM = re.compile(r"\.(?:php\d?|aspx?|ashx|js[pf]|xhtml|do|action|cgi|pl|py|rb|cfm)$")
# In place of a random value that is not to be shown.
MASK = "***"
# Beyond this, only one parameter at a time and all at once are taken away.
_MAX_COMBINED = 5
# A long value is a token if it changes between letters and digits at least this often.
_MIN_TOKEN_ALTERNATIONS = 4
_ADDRESSES_KEPT = 20_000


class Parameter(NamedTuple):
    # As written, with its value.
    text: str

    @property
    def name(self) -> str:
        """Its name, with N for numbers in an index or in a parameter that has no value.

        So `filter[0]` and `filter[1]` have one name, and so have `?article1` and `?article2`.
        """
        name = self.text.partition("=")[0].replace("%5B", "[").replace("%5D", "]")
        return _DIGITS.sub("N", name) if "[" in name or "=" not in self.text else name

    @property
    def value(self) -> str:
        return self.text.partition("=")[2]

    @property
    def is_address(self) -> bool:
        """Whether its value is a path or a URL, such as the one to return to after logging in."""
        return "/" in unquote(self.value)


class Address(NamedTuple):
    """A URL taken apart, so that the order of its parameters does not count."""

    # The URL with just the parameters that the user keeps.
    stem: str
    parts: frozenset[Parameter]
    # Sorted. A name that is given twice stands here twice, even with one value.
    names: tuple[str, ...]

    def shorter(self) -> Iterator["Address"]:
        """Yield this address with fewer parameters, from the most parameters to the fewest."""
        count = len(self.parts)
        most = count if count < len(self.names) else count - 1
        for size in range(most, -1, -1) if count <= _MAX_COMBINED else (count - 1, 0):
            for parts in combinations(sorted(self.parts), size):
                yield _address(self.stem, parts)


_NO_PARTS = frozenset[Parameter]()


def address_of(url: str, kept: tuple[str, ...] = ()) -> Address:
    """Split a URL into an Address. *kept* has the patterns of names that count as part of the path."""
    return _split_address(url, kept) if "?" in url or ";" in url else Address(url, _NO_PARTS, ())


@lru_cache(_ADDRESSES_KEPT)
def _split_address(url: str, kept: tuple[str, ...]) -> Address:
    parts = [each for each in parameters_of(url) if not is_named(each.name, kept)]
    return _address(without(url, parts.__contains__), parts)


def _address(stem: str, parts: Collection[Parameter]) -> Address:
    return Address(stem, frozenset(parts), tuple(sorted(each.name for each in parts)))


def is_named(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(unquote(name), each.replace("[", "[[]")) for each in patterns)


def has_parameters(url: str) -> bool:
    if "?" not in url and ";" not in url:
        return False
    return bool(parameters_of(url))


def parameters_of(url: str) -> list[Parameter]:
    path, _, query = url.partition("?")
    texts = _PATH_PARAMETER.findall(path) if ";" in path else []
    return [*map(Parameter, texts), *(Parameter(text) for _, text in _QUERY_PARAMETER.findall(query))]


def names_of(url: str) -> frozenset[str]:
    return frozenset(parameter.name for parameter in parameters_of(url))


def path_of(url: str) -> str:
    """Return the URL without any parameter."""
    path = url.partition("?")[0]
    return _PATH_PARAMETER.sub("", path) if ";" in path else path


def without(url: str, is_unwanted: Callable[[Parameter], bool]) -> str:
    """Return the URL without the unwanted query parameters. The others keep their order and spelling."""
    if not any(map(is_unwanted, parameters_of(url))):
        return url
    path, _, query = url.partition("?")
    path = _PATH_PARAMETER.sub(lambda found: "" if is_unwanted(Parameter(found[1])) else found[0], path)
    kept = (found[0] for found in _QUERY_PARAMETER.finditer(query) if not is_unwanted(Parameter(found[2])))
    query = "".join(kept).lstrip("&;")
    return f"{path}?{query}" if query else path


def without_names(url: str, names: Collection[str]) -> str:
    return without(url, lambda parameter: parameter.name in names)


def with_value(url: str, parameter: Parameter, value: str) -> str:
    pattern = rf"(?<=[?&;]){re.escape(parameter.text)}(?![^&;/?])"
    return re.sub(pattern, f"{parameter.text.partition('=')[0]}={value}", url, count=1)


def without_tokens(url: str) -> str:
    """Return the URL with its random values masked."""
    for parameter in parameters_of(url):
        url = with_value(url, parameter, MASK) if is_token(parameter.value) else url
    return _PATH_WORD.sub(lambda word: MASK if is_token(word[0]) else word[0], url)


def is_token(text: str) -> bool:
    """Whether it looks drawn at random, as session ids and one-time tokens are and words are not."""
    if _HEX_TOKEN.fullmatch(text):
        return True
    if not _LONG_TOKEN.fullmatch(text):
        return False
    return len(_LETTER_BESIDE_DIGIT.findall(_ESCAPE.sub("-", text))) >= _MIN_TOKEN_ALTERNATIONS
