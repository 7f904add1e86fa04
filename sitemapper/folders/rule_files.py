"""Reading the redirect rules of `_redirects`, netlify.toml and vercel.json."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat, takewhile
from pathlib import Path
from typing import Any

from w3lib.encoding import html_to_unicode

from sitemapper.folders.redirect_rules import Rule, VercelRule
from sitemapper.model.errors import SitemapperError
from sitemapper.model.policy import HAS_HOST_OR_SCHEME
from sitemapper.model.urls import WEB
from sitemapper.options.ignored_files import assumed_root, repository_root

REDIRECTS = "_redirects"
VERCEL = "vercel.json"
_MAX_SIZE = 10_000_000
# JSON can spell half of a character, which no URL can hold.
_SURROGATE = re.compile("[\ud800-\udfff]")
_VERCEL_UNREAD = ("routes", "bulkRedirectsPath")
_VERCEL_FUNCTION_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".tsx", ".py", ".go", ".rb", ".rs")
_LINE = re.compile(
    r"""(?P<source>(?:/|https?://)\S*)
    (?P<parameters>(?:\ [^\s=/]+=\S*)*?)
    (?:\ (?P<target>(?:/|https?://)\S*))?
    (?:\ (?P<status>\d{3})(?P<force>!)?)?
    (?P<conditions>(?:\ [^\s=]+=\S*)*)""",
    re.VERBOSE,
)


@dataclass
class RuleFile:
    path: Path
    rules: list[Rule] = field(default_factory=list)
    # What is written as a rule and is none, after its line.
    faults: list[tuple[int, str]] = field(default_factory=list)
    # The settings that may make the host answer otherwise than is assumed.
    warnings: list[str] = field(default_factory=list)
    # Whether /x means x.html, if the file says.
    clean_urls: bool | None = None
    # A last slash is added or removed before a file is looked for.
    ignores_last_slash: bool = False
    # Programs answer below /api/.
    has_functions: bool = False
    # The other folder that it publishes, if its rules are for another site.
    publishes_instead: str = ""

    def add(self, rule: Rule | None, line: int, written: str) -> None:
        if rule and not _SURROGATE.search(written):
            self.rules.append(rule)
        else:
            self.faults.append((line, written))


def read_redirects(path: Path) -> RuleFile:
    file = RuleFile(path)
    for number, line in enumerate(_text_of(path).splitlines(), 1):
        if words := " ".join(takewhile(lambda word: not word.startswith("#"), line.split())):
            file.add(_rule_of_line(words, number), number, words)
    return file


def read_configs(folder: Path) -> Iterator[RuleFile]:
    """Yield the rules of the nearest config file of each host, in the build folder or its project."""
    top = repository_root(folder) or assumed_root(folder)
    places = [each for each in (folder, *folder.parents) if each.is_relative_to(top)]
    for name, read in (("netlify.toml", _read_netlify), (VERCEL, _read_vercel)):
        if path := next((place / name for place in places if (place / name).is_file()), None):
            try:
                file, published = read(path, _text_of(path))
                if path.parent != folder and published and (path.parent / published).resolve() != folder:
                    file.publishes_instead = Path(published).as_posix()
                yield file
            except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
                cause = error if isinstance(error, ValueError) else "a setting has the wrong type"
                raise SitemapperError(f"cannot read the redirects in {path}: {cause}") from None


def _text_of(path: Path) -> str:
    if path.stat().st_size > _MAX_SIZE:
        raise SitemapperError(f"{path} is over {_MAX_SIZE:,} bytes")
    return html_to_unicode(None, path.read_bytes())[1]


def _rule_of_line(words: str, line: int) -> Rule | None:
    if not (found := _LINE.fullmatch(words)):
        return None
    status = int(found["status"] or 301)
    if not (target := found["target"] or _own_target(found["source"], status)):
        return None
    is_conditional = any(not pair.lower().startswith("sign=") for pair in found["conditions"].split())
    parameters = dict(pair.split("=", 1) for pair in found["parameters"].split())
    return Rule(
        REDIRECTS, line, found["source"], target, status, bool(found["force"]), is_conditional, parameters
    )


def _own_target(source: str, status: int) -> str:
    """Return the target of a rule that names none, such as one that lets only a role see some files."""
    return f"{source[:-1]}:splat" if source.endswith("/*") and status // 100 == 2 else ""


def _lines_of(pattern: str, text: str) -> Iterator[int]:
    """Yield the line of each match, and then 0 for ever. The parsers of TOML and JSON keep no lines."""
    for number, line in enumerate(text.splitlines(), 1):
        yield from (number for _ in re.finditer(pattern, line))
    yield from repeat(0)


def _read_netlify(path: Path, text: str) -> tuple[RuleFile, str]:
    config, file = tomllib.loads(text), RuleFile(path)
    for entry, line in zip(
        config.get("redirects", []), _lines_of(r"^\s*\[\[\s*redirects\s*\]\]", text), strict=False
    ):
        source, status = _from_root(entry.get("from", entry.get("origin", ""))), int(entry.get("status", 301))
        target = _from_root(entry.get("to", entry.get("destination", ""))) or _own_target(source, status)
        parameters = {name: str(value) for name, value in entry.get("query", {}).items()}
        is_forced, is_conditional = bool(entry.get("force")), bool(entry.get("conditions"))
        rule = Rule(path.name, line, source, target, status, is_forced, is_conditional, parameters)
        file.add(
            rule if source.startswith(("/", *WEB)) and target.strip() else None, line, f"{source} {target}"
        )
    build = config.get("build", {})
    return file, build.get("publish") and f"{build.get('base', '.').strip('/') or '.'}/{build['publish']}"


def _from_root(address: str) -> str:
    """Return a path of netlify.toml with its first slash, which may be left out there."""
    is_bare = address.strip() and not (address.startswith("/") or HAS_HOST_OR_SCHEME.match(address))
    return f"/{address}" if is_bare else address


def _read_vercel(path: Path, text: str) -> tuple[RuleFile, str]:
    config = json.loads(text)
    file = _with_vercel_settings(path, config)
    lines = _lines_of(r'"source"\s*:', text)
    # Other settings have sources too, so lines are given out in the order of the file.
    entries = [(name, each) for name, listed in config.items() if isinstance(listed, list) for each in listed]
    numbered = [
        (name, each, next(lines) if "source" in each else 0)
        for name, each in entries
        if isinstance(each, dict)
    ]
    # Redirects come before files, and rewrites after them.
    for kind in ("redirects", "rewrites"):
        for name, entry, line in numbered:
            if name == kind:
                _add_vercel_rule(file, entry, line, kind == "redirects", config.get("trailingSlash"))
    return file, config.get("outputDirectory", "")


def _add_vercel_rule(
    file: RuleFile, entry: dict[str, Any], line: int, is_redirect: bool, trailing_slash: bool | None
) -> None:
    name, source, target = file.path.name, entry.get("source", ""), entry.get("destination", "")
    status = entry.get("statusCode") or (308 if entry.get("permanent", True) else 307)
    rule = VercelRule(
        *(name, line, source, target, int(status) if is_redirect else 200),
        is_forced=is_redirect,
        is_conditional=bool(entry.get("has") or entry.get("missing")),
        trailing_slash=trailing_slash,
    )
    has_two_statuses = "permanent" in entry and "statusCode" in entry
    is_rule = source.startswith("/") and target.strip() and rule.is_valid() and not has_two_statuses
    file.add(rule if is_rule else None, line, f"{source} {target}" if source else json.dumps(entry))
    if file.clean_urls and _names_html_file(rule):
        file.warnings.append(f"{name}, line {line}: with cleanUrls, this destination must not end in .html")


def _names_html_file(rule: Rule) -> bool:
    """Whether the rule rewrites to x.html, or redirects x to it. Under cleanUrls, neither can work."""
    page = rule.target.removesuffix(".html")
    return page != rule.target and page.startswith("/") and (not rule.is_redirect or page == rule.source)


def _with_vercel_settings(path: Path, config: dict[str, Any]) -> RuleFile:
    file = RuleFile(path, clean_urls=config.get("cleanUrls"), ignores_last_slash="trailingSlash" in config)
    file.has_functions = any(
        each.suffix in _VERCEL_FUNCTION_SUFFIXES for each in path.parent.glob("api/**/*")
    )
    file.warnings = [f"{path.name}: {name} is not read" for name in _VERCEL_UNREAD if config.get(name)]
    if file.clean_urls:
        # Vercel drops .html before it tries any rule.
        file.rules.append(VercelRule(path.name, 0, "/(.*?){/index}?.html", "/$1", 308))
    return file
