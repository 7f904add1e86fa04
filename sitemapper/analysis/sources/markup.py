"""The links in a text, in the notations of Markdown, HTML, reStructuredText, AsciiDoc and Org."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

_COMMENT = r"<!--(?:.*?-->|.*)|\{/\*(?:.*?\*/\}|.*)"
_FENCE = r"^[ \t>]*(?P<fence>`{3,}|~{3,})(?![`~])[^`\n]*\n(?:.*?^[ \t>]*(?P=fence)|.*)"
_CODE_SPAN = r"(?<!`)(?P<ticks>`{1,2})(?!`)(?:[^\n]|\n(?!\n)){1,400}?(?<!`)(?P=ticks)(?!`)"
# After a list item or a generator's `!!! note`, what is indented is text.
_INDENTED = re.compile(r"^([^-*+>!?=:<\[{\d\s].*\n\n+)((?:(?: {4}|\t).*\n*)+)", re.MULTILINE)
_NOT_SHOWN_IN_MARKDOWN = re.compile(f"{_COMMENT}|{_FENCE}|{_CODE_SPAN}", re.DOTALL | re.MULTILINE)
_NOT_SHOWN = re.compile(rf"{_COMMENT}|``[^`\n]+``", re.DOTALL)

_PLAIN = r"""[^\s"'<>()\[\]{}`|]"""
_WORD = rf"{_PLAIN}(?:{_PLAIN}|\({_PLAIN}{{0,200}}\)){{0,2000}}+"
_LABEL = r"\[(?P<label>(?:[^\[\]]|\[[^\[\]]{0,300}\]){0,600})\]"
# A lookahead, so that an image inside a link is found too.
_BRACKETED = re.compile(
    rf"(?<![\]\\])(?={_LABEL}(?:\(\s*(?P<address>(?:[^()]|\([^()]{{0,200}}\)){{0,2000}})\)|\[(?P<name>[^\[\]]*)\]|(?!:)))"
)
_TAG = re.compile(r"<(?P<tag>\w+)\s(?:[^<>{]|\{(?:\{<[^<>]*>)?){0,4000}>")
_ATTRIBUTE = re.compile(r"""\s(?:href|src|srcset|poster|data|to)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.I)
_ALT = re.compile(r"""\salt=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_LABELLED = (
    re.compile(r"(?<![\w`])`(?P<label>[^`<]{1,600})<(?P<address>[^<>`]+)>`"),
    re.compile(rf"(?<!{_PLAIN})(?:link:|xref:|image::?|(?=https?://))(?P<address>{_WORD}){_LABEL}"),
    re.compile(rf"\[\[(?:file:)?(?P<address>{_WORD})\](?:{_LABEL})?\]"),
)
_NAMED = re.compile(r"(?:`(?P<label>[^`<]{1,600})`|(?<![\w.-])(?P<word>[^\W_][\w.-]{0,80}?))_(?!\w)")
_DEFINITION = re.compile(
    rf"^[ \t>]*(?:\[(?P<name>[^\]\n]+)\]|\.\. _`?(?P<target>[^:`\n]+)`?):\s*<?(?P<address>{_WORD})",
    re.MULTILINE,
)
_UNLABELLED = re.compile(
    rf"""(?:(?<=[("'<=])|(?<=:\s)(?!#)|\b(?=https?://))(?={_PLAIN}{{0,300}}?[/.#]\w){_WORD}"""
)
_PATH = re.compile(rf"(?={_PLAIN}{{0,300}}?[/#]|{_PLAIN}{{0,300}}?\.\w{{2,4}}\b){_WORD}")
# How far after a tag its closing tag is looked for.
_MAX_ELEMENT_LENGTH = 2000


class WrittenLink(NamedTuple):
    address: str
    # The markup of its text; None if the notation does not say which that is.
    label: str | None
    # Where its address stands, or the name that stands for that.
    offset: int


def find_links(text: str, is_markdown: bool) -> list[WrittenLink]:
    """Return the links in order, but none from code or comments."""
    hidden = _NOT_SHOWN_IN_MARKDOWN if is_markdown else _NOT_SHOWN
    shown = hidden.sub(_blanked, text)
    if is_markdown:
        shown = _INDENTED.sub(lambda found: found[1] + re.sub(".", " ", found[2]), shown)
    definitions = [*_DEFINITION.finditer(shown)]
    addresses = {_name(each["name"] or each["target"]): each["address"] for each in reversed(definitions)}
    links = [*_in_brackets(shown, text, addresses), *_in_tags(shown, text)]
    if not is_markdown:
        links += _in_other_notations(shown, text, addresses)
    taken = {link.offset for link in links} | {each.start("address") for each in definitions}
    links += (
        WrittenLink(found[0].rstrip(".,;:!?"), None, found.start())
        for found in _UNLABELLED.finditer(shown)
        if found.start() not in taken
    )
    return sorted(
        (link._replace(address=unescape(link.address)) for link in links), key=lambda link: link.offset
    )


def _blanked(found: re.Match[str]) -> str:
    """Replace the match with spaces, unless it is a fence with {name}: a directive may hold real links."""
    return found[0] if re.match(r"[ \t>]*[`~]{3,}\{[a-z]", found[0]) else re.sub(".", " ", found[0])


def _in_brackets(shown: str, text: str, addresses: dict[str, str]) -> Iterator[WrittenLink]:
    for found in _BRACKETED.finditer(shown):
        label = text[slice(*found.span("label"))]
        if written := found["address"]:
            address = (
                written[1:].partition(">")[0]
                if written[0] == "<"
                else _filled_in(written) or written.split()[0]
            )
            yield WrittenLink(address, label, found.start("address") + written.find(address))
        elif address := addresses.get(_name(found["name"] or found["label"]), ""):
            yield WrittenLink(address, label, found.start())


def _in_tags(shown: str, text: str) -> Iterator[WrittenLink]:
    for tag in _TAG.finditer(shown):
        content, closed, _ = text[tag.end() : tag.end() + _MAX_ELEMENT_LENGTH].partition(f"</{tag['tag']}>")
        label = content if closed and tag["tag"].lower() in ("a", "link") else tag[0]
        for attribute in _ATTRIBUTE.finditer(tag[0]):
            written = attribute[group := attribute.lastindex or 0]
            is_list = attribute[0].lower().startswith("srcset", 1)
            for address in _PATH.findall(written) if is_list else [_filled_in(written) or written.strip()]:
                yield WrittenLink(
                    address, label, tag.start() + attribute.start(group) + written.find(address)
                )


def _in_other_notations(shown: str, text: str, addresses: dict[str, str]) -> Iterator[WrittenLink]:
    for found in (found for notation in _LABELLED for found in notation.finditer(shown)):
        label = found["label"] and text[slice(*found.span("label"))]
        address = found["address"]
        yield WrittenLink(addresses.get(_name(address[:-1]), address), label or None, found.start("address"))
    for found in _NAMED.finditer(shown) if addresses else ():
        if address := addresses.get(_name(name := found["label"] or found["word"]), ""):
            yield WrittenLink(address, name, found.start())


def _filled_in(written: str) -> str | None:
    """Return the path in an address that has template commands, or None if there is no such path."""
    found = _PATH.search(re.sub(r"\{\{[\w. ]*\}\}", " ", written)) if "{" in written else None
    return found and found[0]


def _name(text: str) -> str:
    return " ".join(text.casefold().split())


def texts_of(label: str) -> list[str]:
    """Return the texts that a label may be rendered as: itself without images, or an image's alt text."""
    image = r"!\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])?"
    alternatives = [*re.findall(image, label), *map("".join, _ALT.findall(label))]
    # In a code span, a tag is text.
    without_images = re.sub(image, "", label)
    return [*map(unescape, [without_images, re.sub("<[^<>]*>", "", without_images), *alternatives[:1]])]
