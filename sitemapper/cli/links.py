"""`sitemapper links`."""

import argparse
import re
from collections.abc import Callable, Mapping

from sitemapper.cli.console.messages import show, show_json, write_out
from sitemapper.cli.console.pages import add_page_arguments, describe_links, load_page
from sitemapper.model.text import IN_MARKUP, without_commands
from sitemapper.page import find_links

_FILTERS = {
    "--allow": "List only links whose URL matches.",
    "--deny": "Leave out links whose URL matches.",
    "--allow-images": "List only images whose URL matches.",
    "--deny-images": "Leave out images whose URL matches.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_page_arguments(parser, "html")
    for flag, purpose in _FILTERS.items():
        parser.add_argument(flag, action="append", default=[], type=_pattern, metavar="REGEX", help=purpose)


def run(given: argparse.Namespace) -> int:
    page = load_page(given.page)
    found = find_links(
        page,
        link_filter=_filter(given.allow, given.deny),
        image_filter=_filter(given.allow_images, given.deny_images),
    )
    if given.format == "html":
        from sitemapper.exporters.templating import environment

        html = environment().get_template("links.html").render(url=page.url, found=found)
        write_out(without_commands(html, IN_MARKUP))
    elif given.format == "json":
        show_json(found)
    else:
        show(describe_links(found))
    return 0


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from None


def _filter(
    allow: list[re.Pattern[str]], deny: list[re.Pattern[str]]
) -> Callable[[str, Mapping[str, str]], bool]:
    def accepts(url: str, attributes: Mapping[str, str]) -> bool:
        allowed = not allow or any(pattern.search(url) for pattern in allow)
        return allowed and not any(pattern.search(url) for pattern in deny)

    return accepts
