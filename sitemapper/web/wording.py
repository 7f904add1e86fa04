"""The crawl's messages in the form's own words: its labels, and no advice that it cannot follow."""

import re
from collections.abc import Mapping

from sitemapper.cli.console.messages import for_display
from sitemapper.options import Options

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
# Here the names are those of the site's own arguments, even if one is spelt like an option.
_LESSON = re.compile(r"(?:`[^`]*`(?:, | and )?)+ (?:choose|turn|give|change)s? ")
_ADVICE = re.compile(r"; (?:`[^`]*`|[^;`.)]|\.(?=\S))*")


def in_words_of(labels: Mapping[str, str], message: object) -> str:
    """*labels* are those of the form's fields, by option."""
    text = str(message)
    if _LESSON.match(text):
        return for_display(re.sub("`([^`]*)`", r"“\1”", f"In addresses, {text}"), lambda name, _: name)
    for phrase, plainer in _REPHRASED.items():
        text = text.replace(phrase, plainer)

    def if_possible(advice: re.Match[str]) -> str:
        named = Options.model_fields.keys() & _NAME.findall(advice[0])
        return advice[0] if named <= labels.keys() else ""

    def as_label(name: str, value: str | None) -> str:
        label = f"“{labels.get(name, name.replace('_', ' '))}”"
        if value in (None, "REGEX"):
            return label
        return {"true": f"ticking {label}", "false": f"unticking {label}"}.get(value, f"{value} in {label}")

    text = for_display(_ADVICE.sub(if_possible, text), as_label)
    text = re.sub(r"(?<=\. )(?:un)?ticking ", lambda word: word[0].capitalize(), text)
    return text if text.startswith(("http:", "https:")) else text[:1].upper() + text[1:]


def pattern_advice(typed: str) -> str:
    """What to type instead of something that is no regular expression. Most often it is a wildcard."""
    fault = f"“{typed}” is not a regular expression."
    pattern = ".*".join(map(re.escape, typed.strip("*").split("*")))
    if not pattern:
        return f"{fault} For every address, type .*"
    if typed.startswith("*") and not typed.endswith("*"):
        return f"{fault} For addresses that end in {typed.lstrip('*')}, type {pattern}$"
    return f"{fault} For addresses that contain {typed.strip('*')}, type {pattern}"
