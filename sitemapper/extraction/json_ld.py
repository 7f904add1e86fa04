"""Paths in a page's JSON-LD, such as `offers.price` or `Product.image[0]`."""

import json
import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Any

from turbohtml import Document, Element

Item = dict[str, Any]
Path = tuple[str | int, ...]

_NAME = r'(?:"[^"]+"|[\w@:-]+)'
_INDEXES = r"(?:\[(?:-?\d{1,9}|\*|)\])*"
_PATH = re.compile(rf"{_NAME}{_INDEXES}(?:\.{_NAME}{_INDEXES})*")
_STEP = re.compile(rf"\[(-?\d+)\]|({_NAME})")
_ENTITY = re.compile(r"&#?\w{1,10};")
_VOCABULARY = re.compile(r"https?://(?:www\.)?schema\.org/|schema:")
_WRAPPING = re.compile(r"^\s*(?:(?://|/\*)\s*)?<!\[CDATA\[(?:\s*\*/)?|(?:(?://|/\*)\s*)?\]\]>(?:\s*\*/)?\s*$")


def json_ld_blocks(document: Document) -> Iterator[tuple[Element, str]]:
    """Yield each script of JSON-LD, and its text without the CDATA markers that XHTML templates add."""
    for script in document.iter_elements("script"):
        if (script.attr("type") or "").strip().lower() == "application/ld+json" and script.text.strip():
            yield script, _WRAPPING.sub("", script.text) if "CDATA" in script.text else script.text


def types_of(item: Item) -> list[str]:
    names = as_values(item.get("@type", item.get("type")))
    return [_VOCABULARY.sub("", name) for name in names if isinstance(name, str)]


def as_values(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def as_items(value: Any) -> list[Item]:
    return [each for each in as_values(value) if isinstance(each, dict)]


def top_items(block: Any) -> list[Item]:
    """Return a block's items, each followed by those of its @graph."""
    return [each for item in as_items(block) for each in (item, *as_items(item.get("@graph")))]


def parse_path(text: str) -> Path:
    if not _PATH.fullmatch(text):
        raise ValueError("it should be names joined by dots, such as offers.price or Product.image[0]")
    return tuple(int(index) if index else name.strip('"') for index, name in _STEP.findall(text))


class LinkedData:
    """The items of all of a page's blocks."""

    def __init__(self, document: Document) -> None:
        self.items: list[Item] = []
        self.has_invalid_block = False
        for _, text in json_ld_blocks(document):
            try:
                # Numbers stay as they were written, so that 26.50 keeps its zero.
                data = json.loads(text, strict=False, parse_float=str, parse_int=str, parse_constant=str)
            except (ValueError, RecursionError):
                self.has_invalid_block = True
            else:
                self.items += top_items(data)
        self._by_id: dict[str, Item] = {}
        for item in (each for level in self._levels() for each in level if isinstance(each.get("@id"), str)):
            merged = self._by_id.setdefault(item["@id"], {})
            merged.update({name: value for name, value in item.items() if name not in merged})

    def values_at(self, path: Path) -> Iterator[str]:
        """Yield what a path leads to, as text. A step applies to each member of a list."""
        found: list[Any] = self.items
        if isinstance(path[0], str) and (typed := self._outermost_of_type(path[0])):
            found, path = [typed], path[1:]
        elif path[0] == "@graph" and not (len(path) > 1 and isinstance(path[1], int)):
            path = path[1:]
        for step in path:
            found = _at_index(found, step) if isinstance(step, int) else self._properties(found, step)
        return map(_as_text, _members(found))

    def _properties(self, values: list[Any], name: str) -> list[Any]:
        # An item that is reached twice counts once, or references in a circle would multiply at each step.
        items = {id(each): each for each in _members(values) if isinstance(each, dict)}.values()
        holders = {id(each): each for item in items if name in (each := self._holder_of(item, name))}
        return [each[name] for each in holders.values()]

    def _holder_of(self, item: Item, name: str) -> Item:
        """Return the item, or what the page says elsewhere under its @id if it lacks the property."""
        identifier = item.get("@id")
        return self._by_id[identifier] if name not in item and isinstance(identifier, str) else item

    def _outermost_of_type(self, name: str) -> list[Item]:
        typed = ([item for item in level if name in types_of(item)] for level in self._levels())
        return next(filter(None, typed), [])

    def _levels(self) -> Iterator[list[Item]]:
        level = [item for item in self.items if item.keys() - {"@context", "@graph"}]
        while level:
            yield level
            inner = _members(value for item in level for value in item.values())
            level = [each for each in inner if isinstance(each, dict)]


def _members(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        yield from _members(value) if isinstance(value, list) else [value]


def _at_index(values: list[Any], index: int) -> list[Any]:
    return [members[index] for members in map(as_values, values) if -len(members) <= index < len(members)]


def _as_text(value: Any) -> str:
    if isinstance(value, dict) and "@value" in value:
        value = value["@value"]
    if value is None or isinstance(value, str):
        # Templates escape it as they do the HTML around it.
        return _ENTITY.sub(lambda found: unescape(found[0]), value or "")
    return json.dumps(value, ensure_ascii=False)
