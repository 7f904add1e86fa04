"""What a page's markup says of its links."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from turbohtml import Document, Element

from sitemapper.model.families import shape_of
from sitemapper.model.parameters import names_of
from sitemapper.model.policy import Policy
from sitemapper.parsing.html.regions import FRAME

_METHODS = ("data-method", "data-turbo-method", "data-ajax-method", "up-method")
_VERBS = [f"[{prefix}hx-{verb}]" for prefix in ("", "data-") for verb in ("post", "put", "patch", "delete")]
_QUESTIONS = ("data-confirm", "data-turbo-confirm", "data-ajax-confirm", "up-confirm", "hx-confirm")
# A script sends these by another method than GET, so a plain link may share the URL.
_METHOD_LINKS = ", ".join([*(f'[{name}]:not([{name}="get" i])' for name in _METHODS), *_VERBS])
_CONFIRMED_LINKS = ", ".join([*(f"[{name}]" for name in _QUESTIONS), '[onclick*="confirm" i]'])
_MARKED_LINKS = f"a:is({_METHOD_LINKS}, {_CONFIRMED_LINKS})"
_NOFOLLOW_LINKS = "[rel~=nofollow i]"
# How wikis mark a link to a page that nobody has written. It is a hint, and no proof.
_UNWRITTEN_LINKS = "a.new, a.missing, a.nonexistent, a.createlink, a.wikilink2"
# A script fetches these in its own way, and the server may answer no other.
_SCRIPT_LINKS = (
    "a:is([data-remote]:not([data-remote=false]), [data-ajax=true], [data-turbo-stream], "
    "[hx-get], [data-hx-get], [data-toggle=modal], [data-bs-toggle=modal], .use-ajax)"
)
_PAGER_LINKS = "[rel~=next i], [rel~=prev i]"
_ARROWS = re.compile(r"\s*[«»‹›←→<>]+\s*")
_LABELS = ("title", "alt", "aria-label")
_MAX_COMMAND_LENGTH, _MAX_COMMAND_WORDS = 40, 4


def action_selector(policy: Policy) -> str:
    """Return the CSS selector for action links, to test those that only a browser can see."""
    has_credentials = policy.actions and policy.actions.has_credentials
    return ", ".join([_METHOD_LINKS, _CONFIRMED_LINKS, *([_NOFOLLOW_LINKS] if has_credentials else [])])


class LinkHintReader:
    """Reads the hints on a page's links. *indexes* gives the place in *urls* of each link's target."""

    def __init__(self, document: Document, indexes: Mapping[Element, int], urls: Sequence[str]) -> None:
        self._document = document
        self._indexes = indexes
        self._urls = urls

    def actions(self, page_url: str, policy: Policy) -> list[str]:
        """Return the targets that this page offers as something to do, and not to read."""
        rules = policy.actions
        if not rules or policy.is_folder:
            return []
        # Few pages have any, so one search comes first.
        has_marks = self._document.select_one(_MARKED_LINKS) is not None
        doubtful = set(self._select(_METHOD_LINKS) if has_marks else ())
        certain = self._select(_CONFIRMED_LINKS) if has_marks else []
        if rules.has_credentials:
            # An icon that changes only a number in the page's own URL leads to the next such page.
            icons = (link for link in self._icons() if shape_of(self._url_of(link)) != shape_of(page_url))
            likely = [*self._select(_NOFOLLOW_LINKS), *icons, *self._beside_every_record()]
            doubtful.update(link for link in likely if self._url_of(link) in policy.scope)
            certain += [
                link
                for link in self._select("a, area")
                if any(rules.text_acts(label, self._url_of(link)) for label in _labels_of(link))
            ]
        marked = self._only_linked_by(doubtful) | {self._indexes[link] for link in certain}
        return [
            url for index in sorted(marked) if index >= 0 and not rules.is_allowed(url := self._urls[index])
        ]

    def offers_logout(self, policy: Policy) -> bool:
        rules = policy.actions
        if not rules or not rules.has_credentials:
            return False
        return any(
            rules.logs_out(label) for each in self._document.select("a, button") for label in _labels_of(each)
        )

    def for_scripts(self) -> list[str]:
        """Return the targets that this page leaves for a script to fetch."""
        return [self._urls[index] for index in sorted(self._only_linked_by({*self._select(_SCRIPT_LINKS)}))]

    def unwritten(self) -> list[str]:
        links = (link for link in self._select(_UNWRITTEN_LINKS) if not link.closest(FRAME))
        return [*dict.fromkeys(self._urls[self._indexes[link]] for link in links)]

    def _select(self, selector: str) -> list[Element]:
        return [link for link in self._document.select(selector) if self._indexes.get(link, -1) >= 0]

    def _url_of(self, link: Element) -> str:
        return self._urls[self._indexes[link]]

    def _only_linked_by(self, links: set[Element]) -> set[int]:
        plain = {index for link, index in self._indexes.items() if link not in links} if links else set()
        return {self._indexes[link] for link in links} - plain

    def _icons(self) -> Iterator[Element]:
        """Yield the links with no letter or digit in them, but for pagers and pictures that have a text."""
        links = [link for link in self._select("a") if not _has_text(link) and not _turns_pages(link)]
        pictures = {
            link: image.attr("src") for link in links if (image := link.select_one('img[alt]:not([alt=""])'))
        }
        uses = Counter(pictures.values())
        return (link for link in links if link not in pictures or uses[pictures[link]] > 1)

    def _beside_every_record(self) -> Iterator[Element]:
        """Yield the short links that are the same in each record of a list, and lead to a URL for each."""
        alike: defaultdict[tuple[str, frozenset[str]], dict[str, Element]] = defaultdict(dict)
        for link in self._select("a"):
            words, url = link.text.split(), self._url_of(link)
            if 0 < len(words) <= _MAX_COMMAND_WORDS and any(map(str.isalpha, link.text)):
                alike[" ".join(words), names_of(url)].setdefault(url, link)
        for links in (each.values() for each in alike.values() if len(each) > 1):
            uses = Counter(outer for link in links for outer in (link, *link.ancestors))
            # A link's record is the largest element around it that holds no other of them.
            records = [[each for each in (link, *link.ancestors) if uses[each] == 1][-1] for link in links]
            beside = Counter(
                (record.parent, _path_to(link))
                for record, link in zip(records, links, strict=True)
                if len(record.text.split()) > len(link.text.split())
            )
            if max(beside.values(), default=0) > 1:
                yield from links


def _path_to(link: Element) -> tuple[str, ...]:
    return tuple(each.tag for each in link.ancestors if isinstance(each, Element))


def _has_text(link: Element) -> bool:
    """Whether the link has text. A drawing's title, an icon font's name for a sign, and a count are none."""
    icons = link.select("svg, i:empty, i[class*=icon], [class*=material-], .sr-only, .visually-hidden")
    if not icons:
        return any(map(str.isalnum, link.text))
    return sum(map(str.isalpha, link.text)) > sum(map(str.isalpha, "".join(each.text for each in icons)))


def _turns_pages(link: Element) -> bool:
    return link.matches(_PAGER_LINKS) or bool(_ARROWS.fullmatch(link.text))


def _labels_of(element: Element) -> Iterator[str]:
    """Yield its text and whatever else names it, where that is as short as a command."""
    labelled = (element, *element.select("[title], [alt], [aria-label]"))
    labels = (element.text, *(each.attr(name) or "" for each in labelled for name in _LABELS))
    return (text for label in labels if 0 < len(text := " ".join(label.split())) <= _MAX_COMMAND_LENGTH)
