"""The labels of the form's fields, and the crawl's messages in those words."""

import re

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
    "allow": "Allow",
    "deny": "Deny",
    "ignore": "Ignore",
    "render_allow": "Scripts may load",
    "render_press": "Also press",
    "script_cookies": "Cookies for scripts",
}
# By the kind of a list's values, what its empty field shows.
EXAMPLES = {
    "REGEX": r"A regular expression a line, such as \.pdf$",
    "SELECTOR": "A CSS selector a line, such as button.more",
    "NAME=VALUE": "A cookie a line, such as consent=yes",
}
OPTIONS = {"check_external": "Also check links to other sites", **TICKED, **FOLDED}
LABELS = {"start": "Address", "auth": "Login", "report_logo": "Logo", **OPTIONS}


def in_form_words(message: object) -> str:
    """Return the message with the labels of the form's fields in place of the names of options."""
    text = str(message)
    if _PARAMETER_EFFECT.match(text):
        return for_display(re.sub("`([^`]*)`", r"“\1”", f"In addresses, {text}"), lambda name, _: name)
    for phrase, plainer in _REPHRASED.items():
        text = text.replace(phrase, plainer)

    def if_possible(advice: re.Match[str]) -> str:
        named = Options.model_fields.keys() & _NAME.findall(advice[0])
        return advice[0] if named <= LABELS.keys() else ""

    def as_label(name: str, value: str | None) -> str:
        label = f"“{LABELS.get(name, name.replace('_', ' '))}”"
        if value is None or value in EXAMPLES:
            return label
        return {"true": f"ticking {label}", "false": f"unticking {label}"}.get(value, f"{value} in {label}")

    text = for_display(_ADVICE.sub(if_possible, text), as_label)
    text = re.sub(r"(?<=\. )(?:un)?ticking ", lambda word: word[0].capitalize(), text)
    return text if text.startswith(("http:", "https:")) else text[:1].upper() + text[1:]


def pattern_advice(typed: str) -> str:
    """Return what to type instead of something that is no regular expression, most often a wildcard."""
    fault = f"“{typed}” is not a regular expression."
    pattern = ".*".join(map(re.escape, typed.strip("*").split("*")))
    if not pattern:
        return f"{fault} For every address, type .*"
    if typed.startswith("*") and not typed.endswith("*"):
        return f"{fault} For addresses that end in {typed.lstrip('*')}, type {pattern}$"
    return f"{fault} For addresses that contain {typed.strip('*')}, type {pattern}"
