"""A `_redirects` file, as Netlify, Cloudflare Pages and GitLab Pages read it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from operator import attrgetter
from urllib.parse import parse_qsl, quote, unquote

from sitemapper.model.urls import WEB, origin_of

# A placeholder such as :splat. The colon of a scheme or a port does not match.
PLACEHOLDER = re.compile(r":([A-Za-z_]\w*)", re.ASCII)
_WILDCARD = re.compile(r"(\*|(?<=/):[A-Za-z_]\w*)", re.ASCII)
_RULE = re.compile(
    r"""(?P<source>(?:/|https?://)\S*)
    (?P<parameters>(?:\ [^\s=/]+=\S*)*)
    \ (?P<target>(?!\d{3}!?(?:\ |$))\S+)
    (?:\ (?P<status>[2-5]\d\d)(?P<force>!)?)?
    (?P<conditions>(?:\ [^\s=]+=\S*)*)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Rule:
    line: int
    source: str
    # What the query must hold: by name, a value or a placeholder.
    parameters: dict[str, str]
    target: str
    status: int
    # It holds even where a file exists.
    is_forced: bool
    # It holds only for some visitors, as by country or role.
    is_conditional: bool

    @cached_property
    def path(self) -> str:
        origin = origin_of(self.source) if self.source.startswith(WEB) else ""
        return unquote(self.source.removeprefix(origin)).rstrip("/")

    @property
    def names(self) -> set[str]:
        """The names of its placeholders."""
        parts = (*_WILDCARD.findall(self.path), *self.parameters.values())
        return {"splat" if part == "*" else part[1:] for part in parts if part.startswith((":", "*"))}

    def target_for(self, path: str, query: Mapping[str, str]) -> str | None:
        """Return the target for a decoded path, or None if the rule does not match.

        A trailing slash makes no difference to the match.
        """
        values = self._match(path.rstrip("/"))
        if values is None:
            return None
        passes_splat_on = self.path.endswith("*") and self.target.endswith(":splat")
        if passes_splat_on and values.get("splat") and path.endswith("/"):
            values["splat"] += "/"
        for name, wanted in self.parameters.items():
            if name not in query or not (wanted.startswith(":") or wanted == query[name]):
                return None
            if wanted.startswith(":"):
                values[wanted[1:]] = query[name]
        escaped = {name: quote(value, "/!$&'()*+,;=:@") for name, value in values.items()}
        return PLACEHOLDER.sub(lambda each: escaped.get(each[1], each[0]), self.target)

    def _match(self, path: str) -> dict[str, str] | None:
        # `/news/*` matches `/news` too.
        found = self._pattern.fullmatch(path) or self._pattern.fullmatch(f"{path}/")
        names = ("splat" if part == "*" else part[1:] for part in _WILDCARD.findall(self.path))
        return found and dict(zip(names, found.groups(), strict=True))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        parts = _WILDCARD.split(self.path)
        parts[::2] = map(re.escape, parts[::2])
        parts[1::2] = ("(.*)" if part == "*" else "([^/]+)" for part in parts[1::2])
        return re.compile("".join(parts), re.DOTALL)


class RedirectRules:
    """The file's rules. The first match decides; rules for another origin than *origin* are never used."""

    def __init__(self, text: str, origin: str) -> None:
        self.rules: list[Rule] = []
        # By number, the lines that are no rule.
        self.faults: dict[int, str] = {}
        for number, line in enumerate(text.splitlines(), 1):
            if words := " ".join(takewhile(lambda word: not word.startswith("#"), line.split())):
                if rule := _parse_rule(words, number):
                    self.rules.append(rule)
                else:
                    self.faults[number] = words
        # A site may have thousands of plain rules, and has few patterns.
        self._plain: dict[str, list[Rule]] = {}
        self._patterns: list[Rule] = []
        for rule in self.rules:
            if not rule.is_conditional and f"{rule.source}/".startswith(("/", f"{origin}/")):
                is_pattern = _WILDCARD.search(rule.path)
                (self._patterns if is_pattern else self._plain.setdefault(rule.path, [])).append(rule)

    def matching(self, path: str, query: str) -> Iterator[tuple[Rule, str]]:
        """Yield the rules that match a URL's path and query, in order, each with its target filled in."""
        path, parameters = unquote(path), dict(parse_qsl(query, keep_blank_values=True))
        for rule in sorted([*self._plain.get(path.rstrip("/"), ()), *self._patterns], key=attrgetter("line")):
            if target := rule.target_for(path, parameters):
                yield rule, target


def _parse_rule(words: str, line: int) -> Rule | None:
    found = _RULE.fullmatch(words)
    # No host takes a second splat.
    if not found or found["source"].count("*") > 1:
        return None
    return Rule(
        line,
        found["source"],
        dict(pair.split("=", 1) for pair in found["parameters"].split()),
        found["target"],
        int(found["status"] or 301),
        is_forced=bool(found["force"]),
        is_conditional=any(not pair.lower().startswith("sign=") for pair in found["conditions"].split()),
    )
