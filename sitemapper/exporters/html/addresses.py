"""How a page that is sent to others writes URLs and places. It never says where a local folder lies."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import PurePath
from urllib.parse import unquote

from sitemapper.analysis.findings import by_page
from sitemapper.analysis.site import Site
from sitemapper.model.findings import Use
from sitemapper.model.text import printable
from sitemapper.model.urls import host_of, is_web_url

_FILE_URL = re.compile(r"file:///[^\s,;)]*")
_ESCAPED_LETTERS = re.compile(r"(?:%(?:20|[89A-F][\dA-F]))+", re.IGNORECASE)


class Addresses:
    """An address is a path from the site's root, or the whole URL of anything else."""

    def __init__(self, site: Site) -> None:
        self._site, facts = site, site.facts
        self.root = "" if facts.root.startswith("file:") else facts.root
        self.start = facts.start if facts.folder is None else self.root
        self.site_name = site.tree.title or host_of(facts.root) or PurePath(facts.folder or "").name or "Site"

    def of(self, url: str) -> str:
        return self.text(self._site.relative(url))

    def text(self, text: str) -> str:
        return printable(text if self.root else _FILE_URL.sub(self._from_root, text))

    def readable(self, address: str) -> str:
        """Return an address, or a text that holds some, with its letters unescaped."""
        return printable(_ESCAPED_LETTERS.sub(_unescaped, self.text(address)))

    def href(self, address: str) -> str:
        """Return where a link to it may lead, or "". Any other scheme might run a page's code."""
        url = self.root and self.root + address[1:] if address.startswith("/") else address
        return printable(url) if is_web_url(url) else ""

    def by_page(self, uses: Iterable[Use]) -> list[tuple[str, list[Use]]]:
        return [(self.of(self._site.map.address(page)), found) for page, found in by_page(uses).items()]

    def place(self, use: Use) -> str:
        """Return a use's line, with its source file or column if that is known."""
        if file := use.source.file:
            return f"{posixpath.basename(file) if posixpath.isabs(file) else file}:{use.source.line}"
        column = f", column {use.column}" if use.column else ""
        return f"line {use.line}{column}" if use.line else ""

    def _from_root(self, found: re.Match[str]) -> str:
        url, root = found[0], self._site.facts.root
        return self._site.relative(url) if url.startswith(root) else posixpath.relpath(url, root)


def _unescaped(escapes: re.Match[str]) -> str:
    letters = unquote(escapes[0])
    return letters if letters.isprintable() and "\ufffd" not in letters else escapes[0]
