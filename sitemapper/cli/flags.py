"""Command-line flags, made from the options model."""

import argparse
from collections.abc import Iterable
from typing import Any

from sitemapper.options import Options, default_of, is_list, placeholder

_SINGULARS = {"headers": ["--header"], "cookies": ["--cookie"]}


def add_flags(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    """Values stay text and absent flags stay absent, so that the model alone judges and defaults them."""
    for name in names:
        field = Options.model_fields[name]
        flags = [*(["-O"] if name == "output" else []), f"--{name.replace('_', '-')}"]
        flags += _SINGULARS.get(name, [])
        how: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
        if isinstance(field.json_schema_extra, dict):
            how = {"action": "append" if is_list(field) else "store", "metavar": placeholder(field)}
        default = f" Default: {default_of(field)}." if default_of(field) else ""
        parser.add_argument(*flags, default=argparse.SUPPRESS, help=f"{field.description}{default}", **how)


def given_options(given: argparse.Namespace) -> dict[str, Any]:
    options = {name: value for name, value in vars(given).items() if name in Options.model_fields}
    # A flag that was given once takes whatever `-a` takes.
    return {
        name: value[0] if isinstance(value, list) and len(value) == 1 else value
        for name, value in options.items()
    }
