"""Jinja, set up so that text from crawled pages stays text."""

from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, Template
from jinja2.exceptions import TemplateSyntaxError
from w3lib.encoding import html_to_unicode

from sitemapper.model.errors import BadValue, spell
from sitemapper.model.text import counted, printable


def environment(*packages: str) -> Environment:
    """Return an environment with the exporters' templates, and those of *packages*."""
    made = Environment(
        loader=ChoiceLoader([*map(PackageLoader, (*packages, "sitemapper.exporters"))]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    made.filters.update(printable=printable, counted=counted, grouped="{:,}".format, spell=spell)
    # Tighter than the default, and still with <, > and & escaped for use inside a script element.
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return made


def users_template(path: Path) -> Template:
    try:
        return environment().from_string(html_to_unicode(None, path.read_bytes())[1])
    except OSError as error:
        raise BadValue("template", f"cannot read {path}: {error.strerror}") from None
    except TemplateSyntaxError as error:
        raise BadValue("template", f"{path}, line {error.lineno}: {error.message}") from None
