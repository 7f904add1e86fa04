"""Reading a page's content: what it says, and how it describes itself."""

import re
from collections.abc import Iterator, Mapping
from zlib import crc32

from turbohtml import Document, Element

from sitemapper.model.content import Content, Use
from sitemapper.model.text import UNSPACED, one_line
from sitemapper.model.urls import WEB, resolve
from sitemapper.parsing.collector import LinkCollector
from sitemapper.parsing.document import line_of, text_alternative
from sitemapper.parsing.headers import header_alternates, header_links
from sitemapper.parsing.landmarks import FRAME
from sitemapper.parsing.metadata import meta_contents
from sitemapper.parsing.roles import is_loaded, relations
from sitemapper.parsing.structured_data import fault_of_json_ld

_HEAD_LENGTH, _TAIL_LENGTH = 12_000, 4_000
_MAX_FIELD_LENGTH = 1_000
_UNSEEN = "script, style, title, noscript, [hidden]"
_REGIONS = {
    "footer": ":is(footer:not(main *, article *), [role=contentinfo])",
    "navigation": ":is(nav, [role=navigation])",
    "header": ":is(header:not(main *, article *), [role=banner])",
    "sidebar": ":is(aside:not(main *, article *), [role=complementary])",
}
_NOT_FOR_READERS = "[aria-hidden=true i], [hidden]"
_NEEDS_NO_ALT = "[role=presentation], [role=none], [aria-label], [aria-labelledby], [width='1'], [width='0']"
_LOOPBACK = re.compile(r"http://(?:(?:[^/]*\.)?localhost|127(?:\.\d+){3}|\[::1\])[:/]")


class ContentReader:
    def __init__(self, document: Document, links: LinkCollector, url: str) -> None:
        self._document = document
        self._links = links
        self._url = url

    def read_markup(
        self, headers: Mapping[str, str], metas: list[Element], textless: list[Element]
    ) -> Content:
        """*textless* are the page's links that have no text of their own."""
        document, root = self._document, self._document.find("html")
        descriptions = (text for text, _ in meta_contents(metas, "name", "description"))
        headings = [
            _field(each.text) or _field(text_alternative(each)) for each in document.iter_elements("h1")
        ]
        content = Content(
            language=_field((root and (root.attr("lang") or root.attr("xml:lang"))) or ""),
            description=next(filter(None, map(_field, descriptions)), ""),
            h1=next(filter(None, headings), "") if headings else None,
            links_without_text=[*self._links_without_text(textless)],
            insecure_loads=[*self._insecure_loads()],
        )
        self._read_relations(content, headers)
        self._read_images(content)
        for script in document.iter_elements("script"):
            is_json_ld = (script.attr("type") or "").strip().lower() == "application/ld+json"
            if is_json_ld and (fault := fault_of_json_ld(script.text)):
                content.structured_data_faults.append((fault, line_of(script)))
        return content

    def _read_relations(self, content: Content, headers: Mapping[str, str]) -> None:
        canonicals = [resolve(href, self._url) or href for href in header_links(headers, "canonical")]
        alternates = [(code, resolve(href, self._url) or href) for code, href in header_alternates(headers)]
        for link in self._document.iter_elements("link"):
            rel, href = relations(link), link.attr("href")
            if href and "canonical" in rel:
                canonicals.append(href)
            # A feed's language says nothing of the page's translations.
            elif href and "alternate" in rel and "html" in (link.attr("type") or "html"):
                alternates += [(_field(code), href) for code in [link.attr("hreflang")] if code is not None]
        content.canonicals = [*dict.fromkeys(map(self._links.target, canonicals))]
        content.alternates = [*dict.fromkeys((code, self._links.target(href)) for code, href in alternates)]

    def _read_images(self, content: Content) -> None:
        for image in self._document.iter_elements("img"):
            href = image.attr("data-src") or image.attr("src") or ""
            url = "" if not href or href.startswith("data:") else self._links.target(href)
            if region := image.closest(FRAME) and next(
                (n for n, css in _REGIONS.items() if image.closest(css)), ""
            ):
                content.image_regions[url] = region
            elif url.startswith(WEB):
                content.images.append(url)
            if image.attr("alt") is None and not (
                image.matches(_NEEDS_NO_ALT) or image.closest(_NOT_FOR_READERS)
            ):
                content.images_without_alt.append((url, line_of(image)))
        content.images = [*dict.fromkeys(content.images)]

    def _links_without_text(self, textless: list[Element]) -> Iterator[Use]:
        for link in textless:
            href = (link.attr("href") or "").strip()
            # Marks beside headings, and buttons for scripts, lead to no other page.
            if link.tag not in ("a", "area") or not href or href.startswith(("#", "javascript:")):
                continue
            labelled = (link, *link.select("[alt], [aria-label], [aria-labelledby], [title]"))
            names = (
                each.attr(name) or ""
                for each in labelled
                for name in ("alt", "aria-label", "aria-labelledby", "title")
            )
            if not "".join(names).strip() and not link.closest(_NOT_FOR_READERS):
                yield self._links.target(href), line_of(link)

    def _insecure_loads(self) -> Iterator[Use]:
        if not self._url.startswith("https:") or not self._links.has_target("http:"):
            return
        for element, attribute, href in self._document.links():
            if element.tag != "a" and is_loaded(element, attribute):
                url = self._links.target(href)
                # Browsers trust their own machine.
                if url.startswith("http:") and not _LOOPBACK.match(url):
                    yield url, line_of(element)


def read_text(content: Content, document: Document) -> None:
    """This takes the document apart."""
    mains = document.remove(_UNSEEN).remove(FRAME).select("main, [role=main]")
    text = "\n".join((mains[0] if len(mains) == 1 else document).stripped_strings)
    content.words = len((text if text.isascii() else UNSPACED.sub(r" \g<0> ", text)).split())
    content.digest = crc32(text.encode(errors="replace"))
    is_long = len(text) > _HEAD_LENGTH + _TAIL_LENGTH
    content.text = f"{text[:_HEAD_LENGTH]}\n{text[-_TAIL_LENGTH:]}" if is_long else text


def _field(text: str) -> str:
    return one_line(text)[:_MAX_FIELD_LENGTH]
