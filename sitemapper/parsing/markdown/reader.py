"""Reading a Markdown file into its item."""

import re
from collections.abc import Mapping, Sequence

from turbohtml import Element

from sitemapper.items import Resource, fragment_of
from sitemapper.model.policy import UNDEFINED_REFERENCE, Dialect, Policy
from sitemapper.model.text import one_line
from sitemapper.model.urls import ANY_ANCHOR, C0_OR_SPACE
from sitemapper.parsing.collector import NOT_ADDRESSES, NOWHERE, LinkCollector
from sitemapper.parsing.html.document import MAX_TITLE_LENGTH
from sitemapper.parsing.html.reader import PageReader
from sitemapper.parsing.limits import TooLarge
from sitemapper.parsing.markdown.anchors import generated_anchors, heading_anchors, tab_titles, written_ids
from sitemapper.parsing.markdown.rendering import render
from sitemapper.parsing.markdown.source import INCLUDE, decode
from sitemapper.parsing.markdown.syntax import UNDEFINED_LABEL

# Ten times what GitHub shows.
MAX_SIZE = 5_000_000
_UTF8 = "text/plain; charset=utf-8"
_USES_COMPONENTS = re.compile(
    r"^import .* from ['\"]|^export |^<[A-Z][a-z]\w*[\s>]|\{/\*|```mdx-", re.MULTILINE
)
# Docusaurus drops this from a link, and leaves the rest as it is.
_STATIC_FILE_PREFIX = "pathname://"
_HEADING_WITHOUT_SPACE = re.compile(r"^#{1,6}([^#\s].*)", re.MULTILINE)
_PLUGIN_LINE = re.compile(r"^[ \t]*::: +\w", re.MULTILINE)


class _RepositoryLinks(LinkCollector):
    """Asks the repository where each link leads, as that depends on its page and on the files there."""

    def __init__(self, page: str, policy: Policy) -> None:
        super().__init__(page, "utf-8", policy)
        self._page = page
        # By href, the targets of undefined references.
        self.references: dict[str, str] = {}

    def document_of(self, href: str) -> str:
        assert self._policy.repository
        href = href.strip(C0_OR_SPACE)
        if href in self.references:
            return self.references[href]
        if Dialect.COMPONENTS in self._policy.repository.dialect:
            href = href.removeprefix(_STATIC_FILE_PREFIX)
        return self._policy.repository.target_of(href, super().document_of(href), self._page)

    def _place(self, hrefs: Sequence[str], may_cut: bool) -> tuple[dict[str, int], set[str]]:
        indexes = dict.fromkeys(hrefs, NOWHERE)
        for href in indexes:
            if not (url := self.document_of(href)).startswith(NOT_ADDRESSES):
                indexes[href] = self._pages.setdefault(url, len(self._pages))
                if "#" in href and "#" not in url:
                    self._fragments[url].append(fragment_of(href.strip(C0_OR_SPACE)))
        return indexes, set()


class MarkdownReader(PageReader):
    def __init__(self, resource: Resource, body: bytes, content_type: str, policy: Policy) -> None:
        if len(body) > MAX_SIZE:
            raise TooLarge(f"over {MAX_SIZE:,} bytes of Markdown")
        assert policy.repository
        self._dialect = dialect = policy.repository.dialect
        source = decode(body)
        has_components = Dialect.COMPONENTS in policy.repository.dialect_of_site(resource.url) or (
            Dialect.COMPONENTS in dialect and _USES_COMPONENTS.search(source) is not None
        )
        is_mdx = has_components or resource.url.lower().endswith(".mdx")
        html, self._lines, self._prose = render(source, dialect, is_mdx)
        super().__init__(resource, html.encode(), _UTF8, policy)
        has_plugins = Dialect.PLUGINS in dialect
        self._includes = bool(
            dialect and (INCLUDE.search(self._prose) or (has_plugins and _PLUGIN_LINE.search(self._prose)))
        )
        self._links = links = _RepositoryLinks(resource.url, policy)
        prefix = "" if self._includes or has_plugins else UNDEFINED_REFERENCE
        for link in self._document.select(f"[{UNDEFINED_LABEL}][href]"):
            href = link.attr("href") or ""
            links.references[href] = prefix + href

    def read_facts(self) -> None:
        super().read_facts()
        resource = self._resource
        headings = [heading.text for heading in self._document.select("h1, h2, h3, h4, h5, h6")]
        resource.title = one_line(headings[0])[:MAX_TITLE_LENGTH] if headings else ""
        # On a folder's page, the box that holds the README has the anchor #readme.
        is_readme = resource.url.rpartition("/")[2].lower().startswith("readme.")
        names = [*resource.anchors, *heading_anchors(headings), *(["readme"] if is_readme else [])]
        if self._dialect:
            code = "\n".join(each.text for each in self._document.select("code"))
            if Dialect.HEADINGS_WITHOUT_SPACE in self._dialect:
                headings += _HEADING_WITHOUT_SPACE.findall(self._prose)
            if Dialect.PLUGINS in self._dialect:
                headings += tab_titles(self._prose)
            names += generated_anchors(headings, self._prose)
            names += written_ids(self._document.text) - written_ids(code)
            names += [ANY_ANCHOR] if self._includes else []
        resource.anchors = [*dict.fromkeys(filter(None, names))]

    def _pack(self, indexes: dict[Element, int]) -> None:
        self._links.renumber(self._lines)
        super()._pack(indexes)

    def _columns_of(self, elements: list[Element]) -> list[int]:
        """Return no columns, as those of the HTML say nothing of the Markdown."""
        return []

    def _read_markup(self, headers: Mapping[str, str]) -> None:
        """Do nothing: the forge writes the page around the Markdown, so there is nothing to audit."""
