"""What may be made of the form's answers."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from sitemapper.exporters.templating import users_template
from sitemapper.model.errors import BadValue, SitemapperError, UsageError
from sitemapper.model.urls import without_credentials
from sitemapper.options import Options, choices_of, is_list, placeholder
from sitemapper.options.starts import WebStart, as_url, parse_start, parse_web_start
from sitemapper.web.logins import KEY, KeptLogins
from sitemapper.web.wording import FOLDED, LABELS, OPTIONS, RESULTS, in_form_words, pattern_advice

_FIELDS = {"start", "home", "result", "tool", "download", *OPTIONS}
_SWITCHES = [name for name in OPTIONS if not placeholder(Options.model_fields[name])]
# In what is no valid address, whatever stands before an @ may be a password.
_POSSIBLE_LOGIN = re.compile(r"^(\w+://)?.*@", re.DOTALL)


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
    return {name: usual(name) for name in OPTIONS if usual(name)} | {"result": "map"}


def usual(name: str) -> str:
    """Return what an option's field sends if it is left alone."""
    option = Options.model_fields[name]
    if name in _SWITCHES:
        return "on" if option.default else ""
    return str(option.default) if choices_of(option) else ""


@dataclass
class Submission:
    """A filled-in form. Its arguments count only if it has no errors, and its answers hold no login."""

    answers: dict[str, str]
    url: str = ""
    arguments: dict[str, Any] = field(default_factory=dict, repr=False)
    # By field; "" for the whole form.
    errors: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, values: Mapping[str, str], config: ServerConfig, logins: KeptLogins) -> Self:
        submission = cls.with_address(values, logins, config.home if "home" in values else None)
        for name in OPTIONS:
            submission._read_option(name)
        submission._read_result(config)
        return submission

    @classmethod
    def with_address(
        cls, values: Mapping[str, str], logins: KeptLogins, home: WebStart | None = None
    ) -> Self:
        """Read the address and the login alone. *home* overrides the address."""
        submission = cls({name: value for name, value in values.items() if name in _FIELDS})
        typed = submission._read_start(is_needed=not home)
        if start := home or typed:
            submission.url = start.url
        if typed and not home:
            # With no start, a crawl takes SITEMAPPER_HOME and its credentials.
            submission.arguments["start"] = submission.answers["start"]
        try:
            if login := logins.read(
                values, submission.url, typed.credentials if typed and not home else None
            ):
                submission.answers[KEY], submission.arguments["auth"] = (
                    logins.key_for(login),
                    login.credentials,
                )
        except UsageError as error:
            submission.add_error(error)
        return submission

    @property
    def uses_other_options(self) -> bool:
        """Whether the folded fields hold an error or anything but their defaults, and so must be seen."""
        changed = (
            bool(given) != bool(usual(name)) if name in _SWITCHES else given not in ("", usual(name))
            for name in FOLDED
            for given in [self.answers.get(name, "")]
        )
        return any(changed) or not self.errors.keys().isdisjoint(FOLDED)

    def add_error(self, error: SitemapperError) -> None:
        """Put the error beside the field that it is about, or else on the whole form."""
        if error.option in LABELS:
            self.errors[error.option] = in_form_words(error.problem)
        else:
            self.errors[""] = in_form_words(str(error))

    def _read_start(self, is_needed: bool) -> WebStart | None:
        typed = as_url(self.answers.get("start", "").strip())
        try:
            if not typed:
                raise BadValue("start", "type the address of a website")
            start = parse_web_start(typed, "start")
        except UsageError as error:
            self.answers["start"] = _POSSIBLE_LOGIN.sub(r"\1", typed)
            if is_needed:
                self.add_error(error)
            return None
        self.answers["start"] = without_credentials(start.url) if start.credentials else typed
        return start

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
                if placeholder(Options.model_fields[name]) == "REGEX" and (bad := _first_bad_pattern(lines)):
                    self.errors[name] = pattern_advice(bad)

    def _read_result(self, config: ServerConfig) -> None:
        result = self.answers.get("result")
        if result not in RESULTS:
            self.errors["result"] = "Choose a result."
        elif result == "include" and not (config.include and config.home):
            self.errors["result"] = "The form was started without a place for the include."
        elif result == "include" and config.home and self.url != config.home.url:
            self.errors["result"] = f"Only a scan of {config.home.url} can be saved as the include."


def _first_bad_pattern(lines: list[str]) -> str | None:
    for line in lines:
        try:
            re.compile(line)
        except re.error:
            return line
    return None
