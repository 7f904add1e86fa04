"""Finding the controls that lead on through a listing, and that only a script can work.

Such a control stands right after a list of linked records, and belongs to none of them. It is a row of page
numbers, or else one button. Words only choose among buttons, or rule one out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise, takewhile

from turbohtml import Document, Element, Node, Text

from sitemapper.model.families import NUMBER
from sitemapper.model.policy import Actions
from sitemapper.model.urls import names_route
from sitemapper.parsing.html.regions import FRAME

# Without a browser, this is all that is known to take clicks.
_WRITTEN_CONTROLS = (
    'button, [role=button], [onclick], [data-page], [type=button], [href="#"], [href="#!"], [href="#0"], '
    '[href="#page-2"], [href="#page2"], [href="#page=2"], [href^="javascript:" i]'
)
_BUTTONS = "button, [role=button], [type=button], [onclick], [class*=btn], [class*=button]"
# These open, switch or close something that the page has already.
_OTHER_WIDGETS = (
    "[aria-haspopup]:not([aria-haspopup=false]), [aria-pressed], [data-toggle], [data-bs-toggle], "
    "[data-dismiss], [data-bs-dismiss], [popovertarget], [role=tab], [role=switch], [type=reset], "
    "[role=tablist], [role=menu], [role=grid], dialog, [role=dialog], [hidden], "
    "[data-slide], [data-bs-slide], h1, h2, h3, h4, h5, h6"
)
_DISABLED = "[disabled], [aria-disabled=true], .disabled, .disabled > *"
_CURRENT = "[aria-current]:not([aria-current=false]), [class*=active], [class*=current], [class*=elected]"
_HIDDEN_RECORD = "[hidden], .hidden, .hide, .d-none, [style*='display:none'], [style*='display: none']"
_SLIDES = re.compile("carousel|slider|slick|swiper|splide|glide|flickity|owl-", re.IGNORECASE)
_SAYS_MORE = re.compile(
    r"more|next|older|mehr|weiter|nächste|plus\b|suivant|m[áa]i?s\b|siguiente|pr[óo]xim|altr[ie]\b|successiv"
    r"|meer\b|volgende|więcej|dal[sš]|fler|ещ[её]|далее|ще\b|もっと|次へ|更多|下一页|더 ?보기|^\W*[›»→>]\W*$",
    re.IGNORECASE,
)
_NAMED_MORE = re.compile(r"\b(?:more|next|loadmore)\b", re.IGNORECASE)
_SAYS_OTHER = re.compile(
    r"\b(?:prev|previous|newer|back|top|first|last|less|read more|learn more|print|share|copy|close|accept"
    r"|save|export|download|refresh|filters?|sort|submit|send|search|sign|log ?in|help|cookies?|settings"
    r"|zurück|oben|précédent|haut|anterior)\b|[‹«←<↑▲×✕]",
    re.IGNORECASE,
)
_NAMING_ATTRIBUTES = ("aria-label", "title", "rel", "id", "class", "value")
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|[_-]")
_NOT_SHOWN = ("script", "style", "noscript", "template", "select", "svg")
_HEADINGS = "h1, h2, h3, h4, h5, h6"
_MIN_RECORDS = 3
# Between a list and its control there may be a count, such as "Showing 1 to 20 of 95", or else one word.
_MAX_COUNT_WORDS = 16
_MAX_BLOCKS_BETWEEN = 200
_MAX_GROUP = 150
# More controls of one kind than this belong to records, or to the page's sections.
_MAX_ALIKE = 8
# Text that is a disabled control's, or only for screen readers.
_UNREAD = "button, a, [hidden], .sr-only, .visually-hidden, .screen-reader-text"
_MAX_LABEL_LENGTH = 60
_MAX_PAGER_DEPTH = 3
# The share of the content's text that a list must have, if its button says "more" and if it does not.
# On 45 real listings, the main list had at least 0.24, and a filter's options at most 0.01.
_SHARE_WITH_HINT, _SHARE_WITHOUT = 0.05, 0.25


@dataclass(slots=True)
class Pager:
    # The tags above its list, which stay the same from page to page.
    place: str
    # The control for the next page, and by number those for others.
    onward: Element | None = None
    numbers: dict[int, Element] = field(default_factory=dict)
    current: int = 1

    @property
    def is_in_form(self) -> bool:
        controls = filter(None, [self.onward, *self.numbers.values()])
        return any(each.closest("form") or each.attr("form") for each in controls)

    def after(self, page: int) -> tuple[int, Element] | None:
        """Return the number of the page to turn to after this one, and the control that does it."""
        number = min((each for each in self.numbers if each > page), default=0)
        if (
            self.onward
            and number != page + 1
            and (number or page not in self.numbers or self.current != page)
        ):
            return page + 1, self.onward
        return (number, self.numbers[number]) if number else None


def find_written_pager(document: Document, actions: Actions | None) -> str | None:
    """Return the label of a pager's control in a page whose scripts have not run, if it has one."""
    written = (each for each in document.select(_WRITTEN_CONTROLS) if not _leads_somewhere(each))
    for pager in find_pagers(document, [each for each in written if not each.matches(_DISABLED)], actions):
        if not (turn := pager.after(pager.current)):
            continue
        control, label = turn[1], label_of(turn[1])
        # No press will test it, so it must be plain what it is.
        is_plain = _says_more(control) or (control.matches(_BUTTONS) and any(map(str.isalpha, label)))
        if pager.numbers or (is_plain and not has_linked_pager(document)):
            return label
    return None


def has_linked_pager(document: Document) -> bool:
    """Whether a real link leads to the next page, so that a script's control is only a shortcut."""
    links = filter(_leads_somewhere, document.select("a[href], link[href]"))
    return any(link.matches("[rel~=next i]") or link.text.strip() == "2" for link in links)


def find_pagers(
    document: Document, controls: Sequence[Element], actions: Actions | None, pressed: Container[str] = ()
) -> Iterator[Pager]:
    """Yield the pagers among some *controls*. *pressed* has the looks of those that have turned a page."""
    all_controls, by_link = set(controls), defaultdict[Element, list[Element]](list)
    for control in _possible(controls, actions):
        if link := _link_before(control):
            by_link[link].append(control)
    repeats = Counter(kind for group in by_link.values() for kind in {*map(_kind_of, group)})
    for link, after_link in by_link.items():
        records, group = _list_and_controls(link, after_link[:_MAX_GROUP], all_controls)
        if not group or _is_slide_show(records[0], group[0]):
            continue
        unique = {each for each in group if repeats[_kind_of(each)] == 1}
        if pager := _numbered(group, pressed) or _single(document, group, unique, records, actions, pressed):
            pager.place = f"{_path_of(records[0])} {_place_among_lists(records[0])}"
            yield pager


def _possible(controls: Sequence[Element], actions: Actions | None) -> list[Element]:
    """Return the controls that are worth a look at what stands before them, which takes time."""
    controls = [each for each in controls if not each.closest(_OTHER_WIDGETS)]
    if any(map(_number_of, controls)):
        return controls
    kinds = Counter((each.tag, each.attr("class")) for each in controls)
    rare = (
        each for each in controls if kinds[each.tag, each.attr("class")] <= _MAX_ALIKE or _says_more(each)
    )
    kept = {(each.tag, each.attr("class")) for each in rare if not _does_something_else(each, actions)}
    return [each for each in controls if (each.tag, each.attr("class")) in kept]


def label_of(control: Element) -> str:
    label = control.text.strip() or control.attr("aria-label") or control.attr("value") or ""
    return " ".join(label.split())[:_MAX_LABEL_LENGTH]


def look_of(control: Element) -> str:
    """Return what tells a control from its neighbours, and stays the same from page to page."""
    drawings = (each.attr("d") or each.attr("class") or "" for each in control.select("path, i"))
    return NUMBER.sub("0", label_of(control)) + "".join(drawings)


def _leads_somewhere(element: Element) -> bool:
    href = (element.attr("href") or "").strip()
    if href.startswith("#"):
        return names_route(href[1:])
    return bool(href) and not href.lower().startswith("javascript:")


def _blocks_before(element: Element) -> Iterator[Node]:
    """Yield the earlier siblings of the element and of those around it, the nearest first."""
    for outer in (element, *element.ancestors):
        sibling = outer.previous_sibling
        while sibling is not None:
            if isinstance(sibling, Text) or (isinstance(sibling, Element) and sibling.tag not in _NOT_SHOWN):
                yield sibling
            sibling = sibling.previous_sibling


def _real_links(element: Element) -> list[Element]:
    return [*filter(_leads_somewhere, [element] if element.tag == "a" else element.iter_elements("a"))]


def _link_before(control: Element) -> Element | None:
    blocks = (
        each for each in islice(_blocks_before(control), _MAX_BLOCKS_BETWEEN) if isinstance(each, Element)
    )
    return next((links[-1] for links in map(_real_links, blocks) if links), None)


def _list_and_controls(
    link: Element, after_link: list[Element], controls: Container[Element]
) -> tuple[list[Element], list[Element]]:
    """Return the records of the list that ends with the link, and the controls that come right after it."""
    for control in reversed(after_link):
        records = _records_around(link, control)
        if records and _follows(records, control, controls):
            return records, [each for each in after_link if _follows(records, each, controls)]
    return [], []


def _records_around(link: Element, control: Element) -> list[Element]:
    """Return the records of the fullest list in the content that has the link and not the control in one."""
    around_control, lists = {*control.ancestors}, []
    for record in (link, *link.ancestors):
        if not isinstance(record, Element) or record in around_control or record.parent is None:
            break
        siblings = (each for each in record.parent.children if isinstance(each, Element))
        alike = {
            each: targets for each in siblings if _are_alike(each, record) and (targets := _targets_of(each))
        }
        if len({*alike.values()}) > 1 and not all(map(_number_of, alike)):
            lists.append([*alike])
    # A page's columns are alike too, but one of them has nearly all the text.
    fullest = max(
        lists, key=lambda records: sum(sorted(len(each.text) + 1 for each in records)[:-1]), default=[]
    )
    return [] if fullest and fullest[0].closest(FRAME) else fullest


def _follows(records: list[Element], control: Element, controls: Container[Element]) -> bool:
    """Whether the control comes after the list, with no heading between and no text but a word or a count."""
    last, words = records[-1], list[str]()
    inside = {last, *last.ancestors}
    if last in control.ancestors:
        return False
    for block in _blocks_before(control):
        if block in inside:
            break
        if not _belongs_to_list(block, records):
            if isinstance(block, Element) and (block.matches(_HEADINGS) or block.select_one(_HEADINGS)):
                return False
            words += _words_in(block, controls)
    is_count = len(words) <= _MAX_COUNT_WORDS and any(map(NUMBER.search, words))
    is_prose = sum(any(map(str.isalpha, each)) for each in words) > 1 and not is_count
    return not (is_prose or any(each.endswith("?") for each in words))


def _belongs_to_list(block: Node, records: list[Element]) -> bool:
    """Whether a block after the last link is like those between the records, as a title's teaser is."""
    if not isinstance(block, Element) or block.parent != records[0].parent:
        return False
    earlier = takewhile(lambda each: each.parent == block.parent, _blocks_before(records[-1]))
    return any(isinstance(each, Element) and _are_alike(each, block) for each in earlier)


def _words_in(node: Node, controls: Container[Element]) -> Iterator[str]:
    stack = [node]
    while stack:
        if isinstance(node := stack.pop(), Text):
            yield from node.data.split()
        elif isinstance(node, Element) and not (
            node.tag in _NOT_SHOWN or node in controls or node.matches(_UNREAD)
        ):
            stack += node.children


def _are_alike(one: Element, other: Element) -> bool:
    ours, theirs = ({*(each.attr("class") or "").split()} for each in (one, other))
    return one.tag == other.tag and bool(ours & theirs or not (ours and theirs))


def _targets_of(record: Element) -> tuple[str | None, ...]:
    return tuple(link.attr("href") for link in _real_links(record))


def _numbered(group: list[Element], pressed: Container[str]) -> Pager | None:
    """Return the pager if some of the controls stand in a row of page numbers."""
    numbers = {_number_of(each): each for each in reversed(group)}
    numbers.pop(0, None)
    first = next((each for each in group if _number_of(each)), None)
    rows = islice(first.ancestors, _MAX_PAGER_DEPTH) if first else ()
    for row in (each for each in rows if isinstance(each, Element)):
        shown = [(number, item) for item in row.children if (number := _number_of(item))]
        counted = [number for number, _ in shown]
        if len(counted) < 2:
            continue
        steps = [b - a for a, b in pairwise(counted)]
        if min(steps) < 1 or 1 not in steps or any(_number_of(each) for each in _real_links(row)):
            return None
        current = next((number for number, item in shown if _is_current(number, item, numbers)), 0)
        # Sizes and years are rows of numbers too, but have no 1 and no current one.
        if not (current or counted[0] == 1 or look_of(numbers[max(numbers)]) in pressed):
            return None
        following = group[group.index(numbers[max(numbers)]) + 1 :]
        onward = next((each for each in following if not _SAYS_OTHER.search(_names_of(each))), None)
        return Pager("", onward, {each: numbers[each] for each in counted if each in numbers}, current or 1)
    return None


def _number_of(node: Node) -> int:
    """Return the page number that is all of its label, as in "2" and "Page 2", or else 0."""
    label = label_of(node) if isinstance(node, Element) else node.text if isinstance(node, Text) else ""
    found = re.fullmatch(r"\W*(?:[^\W\d]+\s+)?(\d{1,5})\W*(?:\(\w+\))?", label.strip())
    return int(found[1]) if found else 0


def _is_current(number: int, item: Node, pressable: Container[int]) -> bool:
    if number not in pressable or not isinstance(item, Element):
        return True
    marks = (each for each in (item, *item.iter_elements()) if each.matches(_CURRENT))
    return any("inactive" not in (each.attr("class") or "") for each in marks)


def _single(
    document: Document,
    group: list[Element],
    unique: Container[Element],
    records: list[Element],
    actions: Actions | None,
    pressed: Container[str],
) -> Pager | None:
    """Return the pager if one of the controls asks for more records."""
    if known := next((each for each in group if look_of(each) in pressed and each in unique), None):
        return Pager("", known)
    if len(records) < _MIN_RECORDS:
        return None
    possible = [each for each in group if not _does_something_else(each, actions)]
    hinted = [each for each in possible if _says_more(each)]
    if hinted:
        control, least_share = hinted[0], _SHARE_WITH_HINT
    elif len(possible) == 1 and possible[0] in unique and _is_button(possible[0]):
        control, least_share = possible[0], _SHARE_WITHOUT
    else:
        return None
    if control.closest(_AWAY_FROM_CONTENT) or any(each.matches(_HIDDEN_RECORD) for each in records):
        return None
    is_main_list = sum(map(_letters_in, records)) >= least_share * _letters_of_content(document)
    return Pager("", control) if is_main_list and (control in unique or _is_in_section(records)) else None


# A pager is often a navigation region of its own, so that one is not here.
_AWAY_FROM_CONTENT = (
    "body > header, body > footer, aside, [role=banner], [role=contentinfo], [role=complementary]"
)


def _is_in_section(records: list[Element]) -> bool:
    """Whether the list is no part of a record, as a card's tags are: its records are more than a word."""
    return all(len(each.text.split()) > 1 or each.select_one("img") for each in records)


def _is_button(control: Element) -> bool:
    """Whether it is more than a bare link to "#", which leads to the top, and does not send a form."""
    is_bare_link = control.attr("href") == "#" and {*control.attrs} <= {"href", "title", "accesskey"}
    is_picture = control.tag != "button" and not label_of(control)
    return not (is_bare_link or is_picture or control.closest("form") or control.attr("aria-expanded"))


def _does_something_else(control: Element, actions: Actions | None) -> bool:
    label = label_of(control)
    if actions and actions.names_action(label):
        return True
    return bool(
        _SAYS_OTHER.search(label) or (not _SAYS_MORE.search(label) and _SAYS_OTHER.search(_names_of(control)))
    )


def _says_more(control: Element) -> bool:
    return bool(_SAYS_MORE.search(label_of(control)) or _NAMED_MORE.search(_names_of(control)))


def _names_of(control: Element) -> str:
    """Return its label and the names that its markup and its holder give it, as words."""
    holder = control.parent if isinstance(control.parent, Element) and control.parent.tag == "li" else control
    names = (each.attr(name) or "" for each in {control, holder} for name in _NAMING_ATTRIBUTES)
    return _WORD_BOUNDARY.sub(" ", " ".join([label_of(control), *sorted(names)]))


def _is_slide_show(record: Element, control: Element) -> bool:
    near = chain.from_iterable((each, *islice(each.ancestors, 3)) for each in (record, control))
    inner = (each for each in near if isinstance(each, Element) and each.tag not in ("body", "html"))
    return any(_SLIDES.search(each.attr("class") or "") for each in inner)


def _letters_in(element: Element) -> int:
    unseen = element.select("script, style, noscript, select")
    return len("".join(element.text.split())) - sum(len("".join(each.text.split())) for each in unseen)


def _letters_of_content(document: Document) -> int:
    if not (content := document.select_one("main, [role=main]") or document.find("body")):
        return 0
    landmarks = (each for each in content.select(FRAME) if each.tag != "select")
    outermost = (
        each for each in landmarks if not (isinstance(each.parent, Element) and each.parent.closest(FRAME))
    )
    return _letters_in(content) - sum(map(_letters_in, outermost))


def _path_of(element: Element) -> str:
    return "/".join(each.tag for each in element.ancestors if isinstance(each, Element))


def _kind_of(control: Element) -> tuple[str, str, str | None]:
    return _path_of(control), control.tag, control.attr("class")


def _place_among_lists(record: Element) -> list[int]:
    """Return, for each element around the record, how many earlier siblings have its tag and a link."""
    holders = (each for each in record.ancestors if isinstance(each, Element))
    return [sum(1 for _ in _earlier_namesakes(each)) for each in holders]


def _earlier_namesakes(element: Element) -> Iterator[Element]:
    sibling = element.previous_sibling
    while sibling is not None:
        if isinstance(sibling, Element) and sibling.tag == element.tag and _targets_of(sibling):
            yield sibling
        sibling = sibling.previous_sibling
