"""A static host's redirect rules, and finding those that match a URL."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import parse_qsl, quote, unquote

from sitemapper.model.urls import WEB, origin_of

_SAFE_IN_TARGET = "/!$&'()*+,;=:@"
_NETLIFY_WILDCARD = re.compile(r"(/?\*(?=/|$)|(?<=/):[^/]+)")
# With its slash, a splat may be absent: `/news/*` matches `/news`, and `/*/b` matches `/b`.
_SPLATS = {"/*": "(?:/(.*))?", "*": "/?(.*)"}
# As path-to-regexp reads a source: an escape; or a name, a pattern or both, perhaps optional or repeated.
# Braces give them text before and after, or hold text alone.
_VERCEL_PART = re.compile(
    r"""\\(?P<escaped>.)
    | (?P<brace>\{)? (?P<before>(?(brace)(?:[^\\{}(:*+?]|\\.)*|[/.]?(?=:\w|\([^)])))
      (?::(?P<name>\w+))? (?:\((?P<own>(?:[^()\\]|\\.|\((?:[^()\\]|\\.)*\))+)\))?
      (?(brace)(?P<after>(?:[^\\{}(:*+?]|\\.)*)\}) (?P<modifier>[?*+]?)""",
    re.VERBOSE,
)
# Outside such a part, these make Vercel refuse the file.
_VERCEL_SYNTAX = re.compile(r"[{}(:*+?]")


@dataclass(frozen=True)
class Rule:
    """A rule as Netlify's engine reads it."""

    file: str
    line: int
    source: str
    target: str
    status: int = 301
    # It holds even where a file exists.
    is_forced: bool = False
    # It holds only for some visitors, as by country or role.
    is_conditional: bool = False
    # What the query must hold: by name, a value or a placeholder.
    parameters: dict[str, str] = field(default_factory=dict)

    @property
    def is_redirect(self) -> bool:
        return self.status // 100 == 3

    @cached_property
    def path(self) -> str:
        origin = origin_of(self.source) if self.source.startswith(WEB) else ""
        return unquote(self.source.removeprefix(origin))

    @cached_property
    def fixed_start(self) -> str:
        """What every path that it matches begins with, or is but for a last slash."""
        return _NETLIFY_WILDCARD.split(self.path)[0]

    @cached_property
    def placeholders(self) -> list[str]:
        """What its target may have, to be filled in."""
        in_path = [":splat" if part in _SPLATS else part for part in _NETLIFY_WILDCARD.findall(self.path)]
        return in_path + [value for value in self.parameters.values() if value.startswith(":")]

    def target_for(self, path: str, query: Mapping[str, str]) -> str | None:
        """Return the target for a decoded path, or None if the rule does not match."""
        values = self._match(path)
        if values is None:
            return None
        for name, wanted in self.parameters.items():
            if name not in query or not (wanted.startswith(":") or wanted == query[name]):
                return None
            values += [query[name]] if wanted.startswith(":") else []
        return self._fill_in([quote(value, _SAFE_IN_TARGET) for value in values])

    def _match(self, path: str) -> list[str] | None:
        found = self._pattern.fullmatch(path)
        return found and [*found.groups("")]

    def _fill_in(self, values: list[str]) -> str:
        # As the engine does it, which also finds :id in :ids.
        target = self.target
        for placeholder, value in zip(self.placeholders, values, strict=True):
            target = target.replace(placeholder, value)
        return target

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        parts = _NETLIFY_WILDCARD.split(self.path.rstrip("/"))
        parts[::2] = map(re.escape, parts[::2])
        parts[1::2] = (_SPLATS.get(part, "([^/]+)") for part in parts[1::2])
        return re.compile(f"{''.join(parts)}/?", re.DOTALL)


@dataclass(frozen=True)
class VercelRule(Rule):
    # Whether the site adds a last slash or removes it, if it does either. That comes before any rule.
    trailing_slash: bool | None = None

    @cached_property
    def fixed_start(self) -> str:
        found = _VERCEL_PART.search(self.path)
        return self.path[: found.start()] if found else self.path

    @cached_property
    def placeholders(self) -> list[str]:
        parts = (found for found in _VERCEL_PART.finditer(self.path) if found["name"] or found["own"])
        return [f":{each['name']}" if each["name"] else f"${number}" for number, each in enumerate(parts, 1)]

    def is_valid(self) -> bool:
        if _VERCEL_SYNTAX.search(_VERCEL_PART.sub("", self.source)):
            return False
        try:
            return self._pattern.groups == len(self.placeholders)
        except re.error:
            return False

    def _match(self, path: str) -> list[str] | None:
        if self.trailing_slash is not None:
            path = path.removesuffix("/")
            is_folder = self.trailing_slash and "." not in path.rpartition("/")[2]
            path += "/" if is_folder or not path else ""
        return super()._match(path)

    def _fill_in(self, values: list[str]) -> str:
        known = dict(zip(self.placeholders, values, strict=True))
        known |= {f"${number}": value for number, value in enumerate(values, 1)}

        def filled(found: re.Match[str]) -> str:
            value = known.get(found[2] or found[3])
            # An empty segment takes its slash with it.
            return found[0] if value is None else (found[1] if value or found[3] else "") + value

        return re.sub(r"(/?)(?:(:\w+)(?:[*+]|\?(?=/|$))?|(\$\d+))", filled, self.target) or "/"

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        pattern, done = "", 0
        for found in _VERCEL_PART.finditer(self.path):
            pattern += re.escape(self.path[done : found.start()]) + _as_pattern(found.groupdict(""))
            done = found.end()
        return re.compile(pattern + re.escape(self.path[done:]))


def _as_pattern(part: dict[str, str]) -> str:
    """Return the regular expression for a part of a Vercel source, with a group if it is a placeholder."""
    before, after = (re.escape(re.sub(r"\\(.)", r"\1", part[side])) for side in ("before", "after"))
    modifier = part["modifier"]
    if not (part["name"] or part["own"]):
        return f"(?:{re.escape(part['escaped'])}{before}){modifier}"
    one = f"(?:{part['own'] or '[^/]+?'})"
    values = f"{one}(?:{after}{before}{one})*" if modifier in ("*", "+") and (before or after) else one
    return f"(?:{before}({values}){after}){'?' if modifier in ('*', '?') else ''}"


class RedirectRules:
    """Finds the rules that match a URL. Rules for another origin than *origin* are never used."""

    def __init__(self, rules: Iterable[Rule], origin: str) -> None:
        self._rules = [rule for rule in rules if f"{rule.source}/".startswith(("/", f"{origin}/"))]
        # A site may have thousands of rules, so only those are tried whose fixed start a path has.
        self._by_start = defaultdict[str, list[int]](list)
        for number, rule in enumerate(self._rules):
            self._by_start[rule.fixed_start.rstrip("/")].append(number)
        self._lengths = sorted({*map(len, self._by_start)})

    def __bool__(self) -> bool:
        return bool(self._rules)

    def matching(self, path: str, query: str) -> Iterator[tuple[Rule, str]]:
        """Yield the rules that match a URL's path and query, in order, each with its target filled in."""
        path, parameters = unquote(path), dict(parse_qsl(query, keep_blank_values=True))
        starts = (path[:length] for length in self._lengths if length <= len(path))
        for number in sorted(number for start in starts for number in self._by_start.get(start, ())):
            if target := self._rules[number].target_for(path, parameters):
                yield self._rules[number], target
