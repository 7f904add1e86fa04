"""Command-line flags, made from the options model."""

import argparse
from collections.abc import Collection
from typing import Any

from sitemapper.options import Options, default_of, is_list, placeholder

_SINGULARS = {"headers": ["--header"], "cookies": ["--cookie"]}
# Every option but the start, by subject.
_GROUPS = {
    "outputs": "output db hierarchy parents map_all template redirect_map include_bad allow_partial lists",
    "sitemaps": "sitemap_base sitemap_alternates sitemap_images",
    "what is crawled": "urls scope allow deny restrict_css restrict_xpaths max_pages max_depth read_sitemaps",
    "arguments and actions": "ignore_args drop_params keep_params skip_cgi allow_actions",
    "checks": "check_external check_assets check_anchors ignore ignore_rules accept fail_on all baseline",
    "where links were written": "sources",
    "crawling again": "keep_crawls recheck_after",
    "local folders and previews": "base_url root clean_urls index_files",
    "pages made by scripts": "render render_allow",
    "load on the site": "connections delay timeout obey_robots redis",
    "private sites": "auth headers cookies ca_file verify_certificates allow_private",
    "options from a file": "config",
}


def add_flags(parser: argparse.ArgumentParser, names: Collection[str]) -> None:
    for subject, members in _GROUPS.items():
        _add_to_group(parser, subject, [name for name in members.split() if name in names])


def _add_to_group(parser: argparse.ArgumentParser, subject: str, names: list[str]) -> None:
    """Values stay text and absent flags stay absent, so that the model alone judges and defaults them."""
    group = parser.add_argument_group(subject)
    for name in names:
        field = Options.model_fields[name]
        flags = [*(["-O"] if name == "output" else []), f"--{name.replace('_', '-')}"]
        flags += _SINGULARS.get(name, [])
        how: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
        if isinstance(field.json_schema_extra, dict):
            how = {"action": "append" if is_list(field) else "store", "metavar": placeholder(field)}
        default = f" Default: {default_of(field)}." if default_of(field) else ""
        group.add_argument(*flags, default=argparse.SUPPRESS, help=f"{field.description}{default}", **how)


def given_options(given: argparse.Namespace) -> dict[str, Any]:
    options = {name: value for name, value in vars(given).items() if name in Options.model_fields}
    # A flag that was given once takes whatever `-a` takes.
    return {
        name: value[0] if isinstance(value, list) and len(value) == 1 else value
        for name, value in options.items()
    }
