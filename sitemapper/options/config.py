"""Gathering options: arguments beat the environment, then the config file, then Scrapy's settings."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from w3lib.encoding import html_to_unicode

from sitemapper.model.errors import UsageError, spell
from sitemapper.options import SECRETS, SITE_SECRETS, Options
from sitemapper.options.starts import parse_start, site_name
from sitemapper.options.values import as_list

_SETTINGS = {
    "start": "SITEMAPPER_HOME",
    "connections": "CONCURRENT_REQUESTS_PER_DOMAIN",
    "delay": "DOWNLOAD_DELAY",
    "timeout": "DOWNLOAD_TIMEOUT",
    "obey_robots": "ROBOTSTXT_OBEY",
    "verify_certificates": "DOWNLOAD_VERIFY_CERTIFICATES",
}


def gather_options(arguments: Mapping[str, Any], settings: Mapping[str, Any]) -> Options:
    from_settings = {
        name: settings[key] for name, key in _SETTINGS.items() if settings.get(key) not in (None, "")
    }
    if str(settings.get("DEPTH_LIMIT") or 0) != "0":
        from_settings["max_depth"] = settings["DEPTH_LIMIT"]
    from_settings["db"] = job_database(settings)
    given = Options.parse(arguments)
    from_file = read_config(given.config)
    from_environment = {
        name: value for name in SECRETS if (value := os.environ.get(f"SITEMAPPER_{name.upper()}"))
    }
    kept = from_file | from_environment
    # Secrets that were kept for one site must not go to another that somebody types.
    meant_for = from_file.get("start") or from_settings.get("start")
    if meant_for and given.start and _host(given.starts) != _host(as_list(meant_for)):
        kept = {name: value for name, value in kept.items() if name not in SITE_SECRETS}
    return Options.parse({**from_settings, **kept, **arguments})


def job_database(settings: Mapping[str, Any]) -> Path | None:
    return Path(settings["JOBDIR"], "crawl.db") if settings.get("JOBDIR") else None


def read_config(path: Path | None) -> dict[str, Any]:
    """Return the options in the named file, else in ./sitemapper.toml or ./pyproject.toml."""
    path = path or next(
        (each for each in map(Path, ("sitemapper.toml", "pyproject.toml")) if each.is_file()), None
    )
    if path is None:
        return {}
    try:
        _, text = html_to_unicode(None, path.read_bytes())
        table = tomllib.loads(text)
        if path.name == "pyproject.toml" or "tool" in table:
            table = table.get("tool", {}).get("sitemapper", {})
        values = {name.replace("-", "_"): value for name, value in table.items()}
        Options.parse(values)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: not valid TOML: {error}{_character_hint(text, error)}") from None
    except UsageError as error:
        # In a file, options are spelt as they are named.
        raise UsageError(f"{path}: {spell(error)}") from None
    return values


def _character_hint(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Return a phrase that names the character at the error, or "" for a letter or digit.

    Characters that pasting brings, such as a no-break space, look harmless.
    """
    place = re.search(r"line (\d+), column (\d+)", str(error))
    found = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1] if place else ""
    name = unicodedata.name(found, "") if found and not found.isalnum() else ""
    return f", at a {name.lower()}" if name else ""


def _host(texts: list[str]) -> str | None:
    try:
        return site_name(parse_start(texts))
    except UsageError:
        return None
