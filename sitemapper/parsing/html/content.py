"""Reading a page's content: what it says, and how it describes itself."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain

from turbohtml import Document, Element, Namespace

from sitemapper.model.content import Content, MarkupFact, MarkupKind
from sitemapper.model.fingerprint import digest_of
from sitemapper.model.regions import Region
from sitemapper.model.text import one_line, word_count
from sitemapper.model.urls import WEB, resolve
from sitemapper.parsing.collector import LinkCollector
from sitemapper.parsing.html.document import line_of, shown_text, text_alternative
from sitemapper.parsing.html.metadata import Head, forbids_following, meta_contents, robots_metas, why_noindex
from sitemapper.parsing.html.references import is_loaded, relations
from sitemapper.parsing.html.regions import region_of
from sitemapper.parsing.html.structured_data import read_structured_data
from sitemapper.parsing.http.headers import header_alternates, header_links

_HEAD_LENGTH, _TAIL_LENGTH = 12_000, 4_000
MAX_FIELD_LENGTH = 1_000
_UNSEEN = "script, style, title, noscript, [hidden]"
_NOT_FOR_READERS = "[aria-hidden=true i], [hidden]"
_NEEDS_NO_ALT = "[role=presentation], [role=none], [aria-label], [aria-labelledby], [width='1'], [width='0']"
_LOOPBACK = re.compile(r"http://(?:(?:[^/]*\.)?localhost|127(?:\.\d+){3}|\[::1\])[:/]")
_LINKED_HEADINGS = ":is(h2, h3, h4) a[href], a[href]:has(h2, h3, h4)"


class ContentReader:
    def __init__(self, document: Document, head: Head, links: LinkCollector, url: str) -> None:
        self._head = head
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
            self._head_faults(headers, metas),
            read_structured_data(document),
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
            # A feed's language says nothing of the page's translations.
            is_translation = "alternate" in rel and "html" in (link.attr("type") or "html")
            code = link.attr("hreflang") if is_translation else None
            if not href or ("canonical" not in rel and code is None):
                continue
            if why := self._head.why_ignored(link):
                kind = MarkupKind.IGNORED_CANONICAL if "canonical" in rel else MarkupKind.IGNORED_ALTERNATE
                yield MarkupFact(kind, self._links.target(href), why, line_of(link))
            elif "canonical" in rel:
                canonicals.append(href)
            else:
                alternates.append((_field(code or ""), href))
        for href in canonicals:
            yield MarkupFact(MarkupKind.CANONICAL, self._links.document_of(href))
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

    def _head_faults(self, headers: Mapping[str, str], metas: list[Element]) -> Iterator[MarkupFact]:
        if why := why_noindex(headers.get("x-robots-tag", "")):
            yield MarkupFact(MarkupKind.NOINDEX, "", f"the header X-Robots-Tag says {why}")
        robots = robots_metas(metas)
        for directives, meta in robots:
            if why := why_noindex(directives):
                said = f"the meta tag {_field(meta.attr('name') or '').lower()} says {why}"
                yield MarkupFact(MarkupKind.NOINDEX, "", said, line_of(meta))
        said_anywhere = (headers.get("x-robots-tag", ""), *(content for content, _ in robots))
        if any(map(forbids_following, said_anywhere)):
            yield MarkupFact(MarkupKind.NOFOLLOW, "")
        titles = [each for each in self._document.iter_elements("title") if each.namespace is Namespace.HTML]
        for title in titles[1:]:
            yield MarkupFact(MarkupKind.FURTHER_TITLE, "", _field(title.text), line_of(title))
        if not any(content.strip() for content, _ in meta_contents(metas, "name", "viewport")):
            yield MarkupFact(MarkupKind.NO_VIEWPORT, "")


def _placed(kind: MarkupKind, url: str, element: Element) -> MarkupFact:
    return MarkupFact(kind, url, "", line_of(element), region_of(element))


def remove_frame(document: Document, landmarks: list[Element]) -> Element | None:
    """Remove the regions around the content and what no visitor sees. Return its one main element, if any."""
    for landmark in landmarks:
        landmark.extract()
    mains = document.remove(_UNSEEN).select("main, [role=main]")
    return mains[0] if len(mains) == 1 else None


def measure_text(content: Content, text: str) -> None:
    content.words, content.digest = word_count(text), digest_of(text)


def count_prose(main: Element | Document, leads_elsewhere: Callable[[Element], bool]) -> int:
    """Count the words outside links and teasers. This removes those from the document, so call it last."""
    for link in filter(leads_elsewhere, main.select(_LINKED_HEADINGS)):
        heading = link.closest("h2, h3, h4") or link
        holders = (link.closest("article, li"), heading.parent)
        teasers = (each for each in holders if isinstance(each, Element) and each != main)
        if teaser := next((each for each in teasers if not each.select_one("h1")), None):
            teaser.clear()
    return word_count("\n".join(main.remove("a[href]").stripped_strings))


def shortened(text: str) -> str:
    is_long = len(text) > _HEAD_LENGTH + _TAIL_LENGTH
    return f"{text[:_HEAD_LENGTH]}\n{text[-_TAIL_LENGTH:]}" if is_long else text


def _field(text: str) -> str:
    return one_line(text)[:MAX_FIELD_LENGTH]
