"""Finding the controls that lead on through a listing, and that only a script can work.

Such a control stands right after a list of linked records, and belongs to none of them. It is a row of page
numbers, or else one button. Words only choose among buttons, rule one out, or make it certain.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise

from turbohtml import Document, Element, Node, Text

from sitemapper.model.families import NUMBER
from sitemapper.model.policy import Actions
from sitemapper.model.text import one_line
from sitemapper.model.verdicts import Reason
from sitemapper.parsing.html.listings import (
    leads_somewhere,
    link_before,
    list_and_controls,
    place_of,
    real_links,
    share_of_content,
)

# Without a browser, this is all that is known to take clicks.
_WRITTEN_CONTROLS = (
    'button, [role=button], [onclick], [data-page], [type=button], [href^="javascript:" i], [href^="#"]'
    ':is([href="#"], [href="#!"], [href="#0"], [href="#page-2"], [href="#page2"], [href="#page=2"])'
)
_BUTTONS = "button, [role=button], [type=button], [onclick], [class*=btn], [class*=button]"
# These open, switch or close something that the page has already.
_OTHER_WIDGETS = (
    "[aria-haspopup]:not([aria-haspopup=false]), [aria-pressed], [data-toggle], [data-bs-toggle], "
    "[data-dismiss], [data-bs-dismiss], [popovertarget], [role=tab], [role=switch], [type=reset], "
    "[role=tablist], [role=menu], [role=grid], [role=radiogroup], dialog, [role=dialog], [hidden], "
    "[data-slide], [data-bs-slide], h1, h2, h3, h4, h5, h6"
)
# A pager is often a navigation region of its own, so that one is not here.
_AWAY_FROM_CONTENT = "body > header, body > footer, aside, [role=banner], [role=contentinfo]"
_FORMS = "form, [form], [role=form]"
_NAMED_PAGERS = "[class*=pagin i], [class*=pager i], [aria-label*=pagin i]"
_DISABLED = "[disabled], [aria-disabled=true], .disabled, .disabled > *"
_CURRENT = "[aria-current]:not([aria-current=false]), [class*=active], [class*=current], [class*=elected]"
_HIDDEN_RECORD = "[hidden], .hidden, .hide, .d-none, [style*='display:none'], [style*='display: none']"
_SLIDES = re.compile("carousel|slider|slick|swiper|splide|glide|flickity|owl-", re.IGNORECASE)
_RATING = re.compile(r"\b(?:rating|rate|stars?|score)\b", re.IGNORECASE)
SAYS_MORE = re.compile(
    r"more|next|older|mehr|weiter|nächste|plus\b|suivant|m[áa]i?s\b|siguiente|pr[óo]xim|altr[ie]\b|successiv"
    r"|meer\b|volgende|więcej|dal[sš]|fler|ещ[её]|далее|ще\b|もっと|次へ|更多|下一页|더 ?보기|^\W*[›»→>]\W*$",
    re.IGNORECASE,
)
_NAMED_MORE = re.compile(r"\b(?:more|next|loadmore|(?:chevron|angle|arrow|caret) right)\b", re.IGNORECASE)
_SAYS_OTHER = re.compile(
    r"\b(?:prev|previous|newer|back|top|first|last|less|read more|learn more|print|share|copy|close|accept"
    r"|save|export|download|refresh|filters?|sort|submit|send|search|sign|log ?in|help|cookies?|settings"
    r"|order|pay|payment|checkout|danger|(?:chevron|angle|arrow|caret) (?:left|up)"
    r"|zurück|oben|précédent|haut|anterior)\b|[‹«←<↑▲×✕🗑]",
    re.IGNORECASE,
)
# "2", "[2]", "Page 2" and "2 (current)".
_PAGE_NUMBER = re.compile(r"\W*(?:[^\W\d]+\s+)?(\d{1,5})\W*(?:\(\w+\))?")
_NAMING_ATTRIBUTES = ("aria-label", "title", "alt", "rel", "id", "class", "value")
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|[_-]")
_MIN_RECORDS = 3
_MAX_LABEL_LENGTH = 60
_MAX_DEPTH = 3
_MAX_GROUP = 150
# More controls of one kind than this belong to records.
_MAX_ALIKE = 8
# The share of the content that a list must have, if its button says "more" and if it does not.
# On 45 real listings, the main list had at least 0.24, and a filter's options at most 0.01.
_SHARE_WITH_HINT, _SHARE_WITHOUT = 0.05, 0.25


@dataclass(slots=True)
class Pager:
    # The control for the next page, and by number those for others.
    onward: Element | None = None
    numbers: dict[int, Element] = field(default_factory=dict)
    current: int = 1
    # False if only its place speaks for it, which it shares with a button such as "Restart all".
    is_certain: bool = True
    # False if its markup calls it a pager, and it is not known which of its controls leads on.
    is_understood: bool = True
    place: str = ""

    def after(self, page: int) -> tuple[int, Element] | None:
        """Return the number of the page to turn to after this one, and the control that does it."""
        number = min((each for each in self.numbers if each > page), default=0)
        if self.onward and number != page + 1:
            return page + 1, self.onward
        return (number, self.numbers[number]) if number else None


def find_written_pager(document: Document, actions: Actions | None) -> tuple[Reason, str] | None:
    """Return how sure it is that a page has a pager for scripts, and its label. No script has run."""
    written = (each for each in document.select(_WRITTEN_CONTROLS) if not leads_somewhere(each))
    found = None
    for pager in PagerFinder(document, actions).find(
        [each for each in written if not each.matches(_DISABLED)]
    ):
        turn = pager.after(pager.current)
        if not turn or (not pager.numbers and has_linked_pager(document)):
            continue
        if pager.is_certain:
            return Reason.SCRIPT_PAGER, label_of(turn[1])
        if turn[1].matches(_BUTTONS) and any(map(str.isalnum, label_of(turn[1]))):
            found = Reason.POSSIBLE_PAGER, label_of(turn[1])
    return found


def has_linked_pager(document: Document) -> bool:
    """Whether a real link leads to the next page, so that a script's control is only a shortcut."""
    links = filter(leads_somewhere, document.select("a[href], link[href]"))
    return any(link.matches("[rel~=next i]") or link.text.strip() == "2" for link in links)


def is_in_form(control: Element) -> bool:
    return control.closest(_FORMS) is not None


def label_of(control: Element) -> str:
    label = control.text.strip() or control.attr("aria-label") or control.attr("value") or ""
    return one_line(label)[:_MAX_LABEL_LENGTH]


def look_of(control: Element) -> str:
    """Return what tells a control from its neighbours, and stays the same from page to page."""
    drawings = (each.attr("d") or each.attr("class") or "" for each in control.select("path, i"))
    return NUMBER.sub("0", label_of(control)) + "".join(drawings)


class PagerFinder:
    """*pressed* has, by the place of a list, the look of the control that last turned it."""

    def __init__(
        self, document: Document, actions: Actions | None, pressed: dict[str, str] | None = None
    ) -> None:
        self._document = document
        self._actions = actions
        self._pressed = pressed or {}
        self._unique: set[Element] = set()

    def find(self, controls: Sequence[Element]) -> Iterator[Pager]:
        all_controls, by_link = set(controls), defaultdict[Element, list[Element]](list)
        for control in self._worth_a_look(controls):
            if link := link_before(control):
                by_link[link].append(control)
        repeats = Counter(kind for group in by_link.values() for kind in {*map(_kind_of, group)})
        self._unique = {each for each in chain(*by_link.values()) if repeats[_kind_of(each)] == 1}
        for link, after_link in by_link.items():
            records, group = list_and_controls(link, after_link[:_MAX_GROUP], all_controls)
            if not group or _is_within(_SLIDES, records[0]) or _is_within(_SLIDES, group[0]):
                continue
            place = place_of(records)
            pressed = self._pressed.get(place)
            if pager := _numbered(group, pressed is not None) or self._single(group, records, pressed):
                pager.place = place
                yield pager

    def _worth_a_look(self, controls: Sequence[Element]) -> list[Element]:
        """Leave out the controls that cannot be a pager's, as finding what stands before one takes time."""
        controls = [each for each in controls if not each.closest(_OTHER_WIDGETS)]
        if self._pressed or any(map(_number_of, controls)):
            return controls
        kinds = Counter((each.tag, each.attr("class")) for each in controls)
        rare = (
            each for each in controls if kinds[each.tag, each.attr("class")] <= _MAX_ALIKE or _says_more(each)
        )
        kept = {(each.tag, each.attr("class")) for each in rare if not self._does_something_else(each)}
        return [each for each in controls if (each.tag, each.attr("class")) in kept]

    def _single(self, group: list[Element], records: list[Element], pressed: str | None) -> Pager | None:
        """Return the pager if one of the controls asks for more records."""
        if pressed is not None and (known := [each for each in group if look_of(each) == pressed]):
            return Pager(known[-1], is_certain=_says_more(known[-1]))
        # A button that has turned the list before may now say "Show the last 4".
        is_relabelled = pressed is not None and len(group) == 1 and not self._names_action(label_of(group[0]))
        possible = group if is_relabelled else [each for each in group if not self._does_something_else(each)]
        if not possible or len(records) < _MIN_RECORDS:
            return None
        pager = next((Pager(each) for each in possible if _says_more(each)), None) or _unnamed(
            possible, records
        )
        if not pager or not pager.onward or pager.onward.closest(_AWAY_FROM_CONTENT):
            return None
        # Several sections may each have their "More", and so may several cards that each list their tags.
        has_full_records = all(len(each.text.split()) > 1 or each.select_one("img") for each in records)
        if pager.onward not in self._unique and not (pager.is_certain and has_full_records):
            return None
        least = _SHARE_WITH_HINT if pager.is_certain else _SHARE_WITHOUT
        # It may do no more than show the records that are hidden.
        pager.is_certain &= not any(each.matches(_HIDDEN_RECORD) for each in records)
        return pager if share_of_content(records, self._document) >= least else None

    def _does_something_else(self, control: Element) -> bool:
        # The classes of one that says "more" are there for its looks.
        said = label_of(control) if _says_more(control) else _names_of(control)
        return bool(_SAYS_OTHER.search(said)) or self._names_action(said)

    def _names_action(self, text: str) -> bool:
        return bool(self._actions and self._actions.names_action(text))


def _unnamed(controls: list[Element], records: list[Element]) -> Pager | None:
    """Return the pager that controls may be when none says "more": one button, or an arrow of two."""
    last = controls[-1]
    is_pair_of_arrows = len(controls) == 2 and not any(map(label_of, controls))
    if len(controls) > 1 and not is_pair_of_arrows:
        return Pager(last, is_certain=False, is_understood=False) if last.closest(_NAMED_PAGERS) else None
    # A bare link to "#" leads to the top, and the button under a list with checkboxes acts on what is ticked.
    is_bare_link = last.attr("href") == "#" and {*last.attrs} <= {"href", "title", "accesskey"}
    is_picture = last.tag != "button" and not label_of(last)
    if is_bare_link or is_picture or records[0].select_one("[type=checkbox]"):
        return None
    return None if is_in_form(last) or last.attr("aria-expanded") else Pager(last, is_certain=False)


def _numbered(group: list[Element], was_turned: bool) -> Pager | None:
    """Return the pager if some of the controls stand in a row of page numbers."""
    numbers = {number: each for each in reversed(group) if (number := _number_of(each))}
    rows = islice(numbers[min(numbers)].ancestors, _MAX_DEPTH) if numbers else ()
    for row in (each for each in rows if isinstance(each, Element)):
        shown = {number: item for item in row.children if (number := _number_of(item))}
        if len(shown) < 2:
            continue
        steps = [b - a for a, b in pairwise(shown)]
        if (
            min(steps) < 1
            or 1 not in steps
            or any(map(_number_of, real_links(row)))
            or _is_within(_RATING, row)
        ):
            return None
        current = next((number for number, item in shown.items() if _is_current(number, item, numbers)), 0)
        # Sizes and years are rows of numbers too, but have no 1 and no current one.
        if not (current or 1 in shown or was_turned):
            return None
        following = group[group.index(numbers[max(numbers)]) + 1 :]
        onward = next((each for each in following if _is_arrow(each)), None)
        return Pager(onward, {each: numbers[each] for each in shown if each in numbers}, current or 1)
    return None


def _is_arrow(control: Element) -> bool:
    """Whether a control after the page numbers leads to the next page, and not to the last or elsewhere."""
    is_mute = not any(map(str.isalpha, label_of(control))) and not _SAYS_OTHER.search(_names_of(control))
    return is_mute or (_says_more(control) and not _SAYS_OTHER.search(label_of(control)))


def _number_of(node: Node) -> int:
    """Return the page number that is all of its label, or else 0."""
    label = label_of(node) if isinstance(node, Element) else node.text if isinstance(node, Text) else ""
    return int(found[1]) if (found := _PAGE_NUMBER.fullmatch(label.strip())) else 0


def _is_current(number: int, item: Node, pressable: Container[int]) -> bool:
    if number not in pressable or not isinstance(item, Element):
        return True
    marks = (each for each in (item, *item.iter_elements()) if each.matches(_CURRENT))
    return any("inactive" not in (each.attr("class") or "") for each in marks)


def _says_more(control: Element) -> bool:
    return bool(SAYS_MORE.search(label_of(control)) or _NAMED_MORE.search(_names_of(control)))


def _names_of(control: Element) -> str:
    """Return as words its label, and the names that its markup, its icon and its list item give it."""
    item = [control.parent] if isinstance(control.parent, Element) and control.parent.tag == "li" else []
    named = (*item, control, *islice(control.iter_elements(), _MAX_DEPTH))
    names = (each.attr(name) or "" for each in named for name in _NAMING_ATTRIBUTES)
    return _WORD_BOUNDARY.sub(" ", " ".join([label_of(control), *names]))


def _is_within(widget: re.Pattern[str], element: Element) -> bool:
    """Whether the classes of the element, or of those close around it, name such a widget."""
    near = (each for each in (element, *islice(element.ancestors, _MAX_DEPTH)) if isinstance(each, Element))
    return any(widget.search(each.attr("class") or "") for each in near if each.tag not in ("body", "html"))


def _kind_of(control: Element) -> tuple[str | None, ...]:
    return control.attr("class"), *(
        each.tag for each in (control, *control.ancestors) if isinstance(each, Element)
    )
