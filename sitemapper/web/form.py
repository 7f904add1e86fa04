"""What the form asks, what may be made of its answers, and the crawl's messages in its own words."""

import os
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from sitemapper.cli.console.messages import for_display
from sitemapper.exporters.templating import users_template
from sitemapper.model.errors import BadValue, SitemapperError, UsageError
from sitemapper.options import Options, is_list
from sitemapper.options.starts import WebStart, as_url, parse_start, parse_web_start

# Phrases that name a setting, or that offer a field of the form along with options that it lacks.
_REPHRASED = {
    "On another site than SITEMAPPER_HOME, SITEMAPPER_FOREIGN_MAX_PAGES is the limit too": (
        "A site other than your own also has a limit that the form cannot raise"
    ),
    ", which SITEMAPPER_HOME names": ", the one that the form was started for",
    ", or give its path in the setting SITEMAPPER_CHROMIUM": "",
    "`auth`, `headers` or `cookies`": "a `auth`",
    "`ca_file` names a certificate to trust, and `verify_certificates=false` trusts any": (
        "`verify_certificates=false` trusts any certificate"
    ),
    ", as by a secret in `headers`": "",
}
_NAME = re.compile(r"`([\w-]+)(?:=[^`]*)?`")
# A message on the site's query parameters. Its names are theirs, even if one is spelt like an option.
_PARAMETER_EFFECT = re.compile(r"(?:`[^`]*`(?:, | and )?)+ (?:choose|turn|give|change)s? ")
_ADVICE = re.compile(r"; (?:`[^`]*`|[^;`.)]|\.(?=\S))*")

RESULTS = {
    "map": "The map",
    "include": "The map, also saved as the include",
    "links": "All links",
    "pages": "All pages",
    "problems": "Broken links",
    "audit": "Audit: what to fix first",
}
TICKED = {"skip_cgi": "Don't scan CGI programs", "ignore_args": "Ignore CGI arguments"}
# No option that names a file or another server may ever be added here.
FOLDED = {
    "check_external": "Check external links",
    "check_assets": "Check assets",
    "check_anchors": "Check anchors",
    "read_sitemaps": "Read sitemaps",
    "render": "Run scripts",
    "obey_robots": "Obey robots.txt",
    "verify_certificates": "Verify certificates",
    "allow_partial": "Allow a partial map",
    "scope": "Scope",
    "hierarchy": "Hierarchy",
    "max_pages": "Most pages",
    "max_depth": "Most clicks",
    "connections": "Connections",
    "delay": "Delay",
    "timeout": "Time-out",
    "auth": "Login",
    "allow": "Allow",
    "deny": "Deny",
    "ignore": "Ignore",
    "render_allow": "Scripts may load",
}
_LABELS = {"start": "Address", **TICKED, **FOLDED}
_SWITCHES = [name for name in _LABELS if Options.model_fields[name].json_schema_extra is None]


def in_form_words(message: object) -> str:
    """Return the message with the labels of the form's fields in place of the names of options."""
    text = str(message)
    if _PARAMETER_EFFECT.match(text):
        return for_display(re.sub("`([^`]*)`", r"“\1”", f"In addresses, {text}"), lambda name, _: name)
    for phrase, plainer in _REPHRASED.items():
        text = text.replace(phrase, plainer)

    def if_possible(advice: re.Match[str]) -> str:
        named = Options.model_fields.keys() & _NAME.findall(advice[0])
        return advice[0] if named <= _LABELS.keys() else ""

    def as_label(name: str, value: str | None) -> str:
        label = f"“{_LABELS.get(name, name.replace('_', ' '))}”"
        if value in (None, "REGEX"):
            return label
        return {"true": f"ticking {label}", "false": f"unticking {label}"}.get(value, f"{value} in {label}")

    text = for_display(_ADVICE.sub(if_possible, text), as_label)
    text = re.sub(r"(?<=\. )(?:un)?ticking ", lambda word: word[0].capitalize(), text)
    return text if text.startswith(("http:", "https:")) else text[:1].upper() + text[1:]


def _pattern_advice(typed: str) -> str:
    """Return what to type instead of something that is no regular expression, most often a wildcard."""
    fault = f"“{typed}” is not a regular expression."
    pattern = ".*".join(map(re.escape, typed.strip("*").split("*")))
    if not pattern:
        return f"{fault} For every address, type .*"
    if typed.startswith("*") and not typed.endswith("*"):
        return f"{fault} For addresses that end in {typed.lstrip('*')}, type {pattern}$"
    return f"{fault} For addresses that contain {typed.strip('*')}, type {pattern}"


@dataclass(frozen=True, slots=True)
class ServerConfig:
    """What the person who started the server has settled, and no form can change."""

    home: WebStart | None
    include: Path | None
    template: Path | None

    @classmethod
    def check(cls, include: Path | None, template: Path | None) -> Self:
        named = os.environ.get("SITEMAPPER_HOME")
        start = parse_start([named], "SITEMAPPER_HOME") if named else None
        home = start if isinstance(start, WebStart) else None
        if include and not home:
            raise UsageError("`include` needs your site's URL in the environment variable SITEMAPPER_HOME")
        if template:
            users_template(template)
        return cls(home, include and include.absolute(), template and template.absolute())


def blank() -> dict[str, str]:
    on = [name for name in _SWITCHES if Options.model_fields[name].default]
    return dict.fromkeys(on, "on") | {"result": "map"}


@dataclass
class Submission:
    """A filled-in form. Its arguments count only if it has no errors."""

    answers: dict[str, str]
    url: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)
    # By field; "" for the whole form.
    errors: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, values: Mapping[str, str], config: ServerConfig) -> Self:
        submission = cls(dict(values))
        submission._read_start(config)
        for name in (*TICKED, *FOLDED):
            submission._read_option(name)
        submission._read_result(config)
        return submission

    @property
    def uses_other_options(self) -> bool:
        """Whether the folded fields hold an error or anything but their defaults, and so must be seen."""
        defaults = blank() | {name: Options.model_fields[name].default for name in ("scope", "hierarchy")}
        usual = ((self.answers.get(name, ""), defaults.get(name, ""), name in _SWITCHES) for name in FOLDED)
        changed = (
            bool(given) != bool(default) if is_switch else given not in ("", default)
            for given, default, is_switch in usual
        )
        return any(changed) or not self.errors.keys().isdisjoint(FOLDED)

    def add_error(self, error: SitemapperError) -> None:
        """Put the error beside the field that it is about, or else on the whole form."""
        if error.option in _LABELS:
            self.errors[error.option] = in_form_words(error.problem)
        else:
            self.errors[""] = in_form_words(str(error))

    def _read_start(self, config: ServerConfig) -> None:
        typed = as_url(self.answers.get("start", "").strip())
        if config.home and "home" in self.answers:
            # With no start, a crawl takes SITEMAPPER_HOME and its credentials.
            self.url = config.home.url
            return
        try:
            self.url, self.arguments["start"] = web_address(typed), typed
        except UsageError as error:
            self.add_error(error)

    def _read_option(self, name: str) -> None:
        text = self.answers.get(name, "").strip()
        if name in _SWITCHES:
            # Unticked, a switch that has no default leaves the choice to the crawl.
            if name in self.answers or Options.model_fields[name].default is not None:
                self.arguments[name] = name in self.answers
        elif text:
            lines = [line.strip() for line in text.splitlines() if line.strip()]
            self.arguments[name] = lines if is_list(Options.model_fields[name]) else text
            try:
                Options.parse({name: self.arguments[name]})
            except UsageError as error:
                self.add_error(error)
                if is_list(Options.model_fields[name]) and (bad := _first_bad_pattern(lines)):
                    self.errors[name] = _pattern_advice(bad)

    def _read_result(self, config: ServerConfig) -> None:
        result = self.answers.get("result")
        if result not in RESULTS:
            self.errors["result"] = "Choose a result."
        elif result == "include" and not (config.include and config.home):
            self.errors["result"] = "The form was started without a place for the include."
        elif result == "include" and config.home and self.url != config.home.url:
            self.errors["result"] = f"Only a scan of {config.home.url} can be saved as the include."


def web_address(typed: str) -> str:
    if not typed:
        raise BadValue("start", "type the address of a website")
    return parse_web_start(typed, "start").url


def _first_bad_pattern(lines: list[str]) -> str | None:
    for line in lines:
        try:
            re.compile(line)
        except re.error:
            return line
    return None


class KeptLogins:
    """Keeps logins out of pages: the Login field holds a random key that stands for the login."""

    def __init__(self) -> None:
        self._keys: dict[str, str] = {}

    def key_for(self, login: str) -> str:
        return login and self._keys.setdefault(login, secrets.token_hex(8))

    def login_for(self, typed: str) -> str:
        return next((login for login, key in self._keys.items() if key == typed), typed)
