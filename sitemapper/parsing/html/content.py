"""Reading a page's content: what it says, and how it describes itself."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import chain

from turbohtml import Document, Element

from sitemapper.model.content import Content, MarkupFact, MarkupKind
from sitemapper.model.fingerprint import digest_of
from sitemapper.model.regions import Region
from sitemapper.model.text import UNSPACED, one_line
from sitemapper.model.urls import WEB, resolve
from sitemapper.parsing.collector import LinkCollector
from sitemapper.parsing.html.document import line_of, shown_text, text_alternative
from sitemapper.parsing.html.metadata import meta_contents
from sitemapper.parsing.html.references import is_loaded, relations
from sitemapper.parsing.html.regions import region_of
from sitemapper.parsing.http.headers import header_alternates, header_links

_HEAD_LENGTH, _TAIL_LENGTH = 12_000, 4_000
_MAX_FIELD_LENGTH = 1_000
_UNSEEN = "script, style, title, noscript, [hidden]"
_NOT_FOR_READERS = "[aria-hidden=true i], [hidden]"
_NEEDS_NO_ALT = "[role=presentation], [role=none], [aria-label], [aria-labelledby], [width='1'], [width='0']"
_LOOPBACK = re.compile(r"http://(?:(?:[^/]*\.)?localhost|127(?:\.\d+){3}|\[::1\])[:/]")

_WRAPPING = re.compile(r"^\s*(?:(?://|/\*)\s*)?<!\[CDATA\[(?:\s*\*/)?|(?:(?://|/\*)\s*)?\]\]>(?:\s*\*/)?\s*$")


class ContentReader:
    def __init__(self, document: Document, links: LinkCollector, url: str) -> None:
        self._document = document
        self._links = links
        self._url = url

    def read_markup(
        self, headers: Mapping[str, str], metas: list[Element], textless: list[Element]
    ) -> Content:
        """Return the page's content, without its text. *textless* are its links that have no text."""
        document, root = self._document, self._document.find("html")
        descriptions = (text for text, _ in meta_contents(metas, "name", "description"))
        headings = [
            _field(shown_text(each)) or _field(text_alternative(each))
            for each in document.iter_elements("h1")
        ]
        markup = chain(
            self._relations(headers),
            self._images(),
            self._links_without_text(textless),
            self._insecure_loads(),
            self._invalid_json_ld(),
        )
        return Content(
            language=_field((root and (root.attr("lang") or root.attr("xml:lang"))) or ""),
            description=next(filter(None, map(_field, descriptions)), ""),
            h1=next(filter(None, headings), "") if headings else None,
            markup=[*dict.fromkeys(markup)],
        )

    def _relations(self, headers: Mapping[str, str]) -> Iterator[MarkupFact]:
        canonicals = [resolve(href, self._url) or href for href in header_links(headers, "canonical")]
        alternates = [(code, resolve(href, self._url) or href) for code, href in header_alternates(headers)]
        for link in self._document.iter_elements("link"):
            rel, href = relations(link), link.attr("href")
            if href and "canonical" in rel:
                canonicals.append(href)
            # A feed's language says nothing of the page's translations.
            elif href and "alternate" in rel and "html" in (link.attr("type") or "html"):
                alternates += [(_field(code), href) for code in [link.attr("hreflang")] if code is not None]
        for href in canonicals:
            yield MarkupFact(MarkupKind.CANONICAL, self._links.target(href))
        for code, href in alternates:
            yield MarkupFact(MarkupKind.ALTERNATE, self._links.target(href), code)

    def _images(self) -> Iterator[MarkupFact]:
        for image in self._document.iter_elements("img"):
            href = image.attr("data-src") or image.attr("src") or ""
            url = "" if not href or href.startswith("data:") else self._links.target(href)
            if url.startswith(WEB) and region_of(image) is Region.CONTENT:
                yield MarkupFact(MarkupKind.IMAGE, url)
            if image.attr("alt") is None and not (
                image.matches(_NEEDS_NO_ALT) or image.closest(_NOT_FOR_READERS)
            ):
                yield _placed(MarkupKind.IMAGE_WITHOUT_ALT, url, image)

    def _links_without_text(self, textless: list[Element]) -> Iterator[MarkupFact]:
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
                yield _placed(MarkupKind.LINK_WITHOUT_TEXT, self._links.target(href), link)

    def _insecure_loads(self) -> Iterator[MarkupFact]:
        if not self._url.startswith("https:") or not self._links.has_target("http:"):
            return
        for element, attribute, href in self._document.links():
            if element.tag != "a" and is_loaded(element, attribute):
                url = self._links.target(href)
                # Browsers trust their own machine.
                if url.startswith("http:") and not _LOOPBACK.match(url):
                    yield _placed(MarkupKind.INSECURE_LOAD, url, element)

    def _invalid_json_ld(self) -> Iterator[MarkupFact]:
        for script in self._document.iter_elements("script"):
            is_json_ld = (script.attr("type") or "").strip().lower() == "application/ld+json"
            if is_json_ld and (fault := _fault_of_json_ld(script.text)):
                yield MarkupFact(MarkupKind.INVALID_JSON_LD, "", fault, line_of(script))


def _placed(kind: MarkupKind, url: str, element: Element) -> MarkupFact:
    return MarkupFact(kind, url, "", line_of(element), region_of(element))


def remove_frame(document: Document, landmarks: list[Element]) -> Element | None:
    """Remove the regions around the content and what no visitor sees. Return its one main element, if any."""
    for landmark in landmarks:
        landmark.extract()
    mains = document.remove(_UNSEEN).select("main, [role=main]")
    return mains[0] if len(mains) == 1 else None


def measure_text(content: Content, text: str) -> None:
    content.words = len((text if text.isascii() else UNSPACED.sub(r" \g<0> ", text)).split())
    content.digest = digest_of(text)


def shortened(text: str) -> str:
    is_long = len(text) > _HEAD_LENGTH + _TAIL_LENGTH
    return f"{text[:_HEAD_LENGTH]}\n{text[-_TAIL_LENGTH:]}" if is_long else text


def _field(text: str) -> str:
    return one_line(text)[:_MAX_FIELD_LENGTH]


def _fault_of_json_ld(text: str) -> str | None:
    try:
        data = json.loads(_WRAPPING.sub("", text) if "CDATA" in text else text)
    except json.JSONDecodeError as error:
        return f"it is not valid JSON: {error.msg.removesuffix(' at').lower()}"
    except (RecursionError, ValueError):
        return "it is not valid JSON"
    for item in data if isinstance(data, list) else [data]:
        if not isinstance(item, dict):
            return "it is no JSON object"
        if "@context" not in item:
            return "it has no @context"
        if not item.keys() & {"@type", "type", "@graph", "@id"}:
            return "it has no @type"
    return None
