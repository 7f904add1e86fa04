"""Rules for markdown-it that read MDX: Markdown inside tags counts, and JavaScript does not."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from html import escape, unescape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from sitemapper.parsing.markdown.syntax import ENDS_PARAGRAPH, line_text, push_html

_MODULE_CODE = re.compile(r"(?:import|export)\s")
_BEGINS_BLOCK = re.compile(r"```|~~~|(?:#{1,6}|[-*+]|\d+[.)]) |</?[A-Za-z][^<>]*>\s*$")
_TAG_START = re.compile(r"<(/?)([A-Za-z][\w.-]*|(?=>))(?=[\s/>])")
_ATTRIBUTE = re.compile(r"""\s*(?://.*|([\w:-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(?=\{)))?|(?=\{))""")
_TAG_END = re.compile(r"\s*(/?)>")
# Quotes do not span lines, as an apostrophe may stand in the text of a nested tag.
_IN_CODE = re.compile(
    r"""/\*.*?(?:\*/|\Z)|`(?:\\.|[^`\\])*+`?|"[^"\n]*"|(?<!\w)'[^'\n]*'|[{}()\[\]]|\n(?=[ \t]*\n)|\Z""",
    re.DOTALL,
)
_BRACES = {"{": 1, "}": -1}
_BRACKETS = _BRACES | {"(": 1, ")": -1, "[": 1, "]": -1}
_STRING = re.compile(r"""\{\s*(?:"([^"\n]*)"|'([^'\n]*)')\s*\}""")
_HEADING_ID = re.compile(r"\{\s*(?:/\*\s*)?(#[^\s{}*]+)\s*(?:\*/\s*)?\}")
# Each bracket that is never closed costs a pass over the rest of the file. Valid MDX needs about three.
_MAX_PASSES = 20
_ELEMENTS_BY_ATTRIBUTE = {"src": "img", "srcSet": "img", "poster": "video"}
_KEPT_TAGS = {"a", "h1", "h2", "h3", "h4", "h5", "h6"}


def add_mdx_syntax(parser: MarkdownIt) -> None:
    parser.disable(["code", "html_block"])
    parser.block.ruler.before("table", "javascript", _block, ENDS_PARAGRAPH)
    parser.core.ruler.before("block", "scanner", _add_scanner)
    parser.block.ruler.at("paragraph", _paragraph)
    parser.inline.ruler.before("html_inline", "jsx_link", _inline)


class _Scanner:
    """Finds where one file's JavaScript ends. It gives up after some passes, so that its time is linear."""

    def __init__(self, length: int) -> None:
        self._characters_left = length * _MAX_PASSES

    def end_of_expression(self, source: str, start: int) -> int:
        """Return the place after the brace that closes the one at *start*, or 0."""
        return next((found.end() for found in self._outside(_BRACES, source, start)), 0)

    def end_of_module_code(self, source: str, start: int) -> int:
        """Return the end of the last line before an empty one that is in no brackets, or 0."""
        ends = (found for found in self._outside(_BRACKETS, source, start) if not found[0].strip())
        return next((found.start() for found in ends), 0)

    def _outside(self, brackets: dict[str, int], source: str, start: int) -> Iterator[re.Match[str]]:
        """Yield the tokens after which no bracket is open."""
        depth = 0
        while self._characters_left > 0 and (found := _IN_CODE.search(source, start)):
            self._characters_left -= found.end() - start
            depth, start = depth + brackets.get(found[0], 0), found.end()
            if depth <= 0:
                yield found
            if not found[0]:
                return


def _add_scanner(state: StateCore) -> None:
    state.env["scanner"] = _Scanner(len(state.src))


def _block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read module code; or tags, comments and expressions that fill their line or span lines."""
    at, scanner = state.bMarks[start] + state.tShift[start], state.env["scanner"]
    if not (silent or state.sCount[start]) and _MODULE_CODE.match(state.src, at):
        last = bisect_left(state.eMarks, scanner.end_of_module_code(state.src, at), start, end)
        state.line = next((line for line in range(last, end) if state.isEmpty(line)), end)
        return True
    parts = []
    while found := _read(scanner, state.src, at):
        parts.append(found[1] + "\n" * state.src.count("\n", at, found[0]))
        at = state.skipSpaces(found[0])
    last = bisect_left(state.eMarks, at, start, end)
    if not parts or last >= end or ((rest := state.src[at : state.eMarks[last]].strip()) and last == start):
        return False
    if not silent:
        push_html(state, "".join(parts), rest, start, last)
    return True


def _paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Let a block end a paragraph however far it is indented, as MDX has no indented code."""
    limit, last = state.lineMax, start + 1
    while last < limit and not state.isEmpty(last) and not _BEGINS_BLOCK.match(line_text(state, last)):
        last += 1
    state.lineMax = last
    paragraph(state, start, end, silent)
    state.lineMax = limit
    return True


def _inline(state: StateInline, silent: bool) -> bool:
    if not (found := _read(state.env["scanner"], state.src, state.pos)) or found[0] > state.posMax:
        return False
    if not silent:
        if name := _HEADING_ID.fullmatch(state.src, state.pos, found[0]):
            state.pending += f"{{{name[1]}}}"
        else:
            state.push("html_inline", "", 0).content = found[1]
    state.pos = found[0]
    return True


def _read(scanner: _Scanner, source: str, start: int) -> tuple[int, str] | None:
    """Return the end of the tag, comment or expression that begins here, and the HTML that stands for it."""
    if source.startswith("<!--", start):
        return (stop + len("-->"), "") if (stop := source.find("-->", start)) > 0 else None
    if source.startswith("{", start):
        return (stop, "") if (stop := scanner.end_of_expression(source, start)) else None
    return _read_tag(scanner, source, start)


def _read_tag(scanner: _Scanner, source: str, start: int) -> tuple[int, str] | None:
    if not (tag := _TAG_START.match(source, start)):
        return None
    at, values = tag.end(), dict[str, str]()
    while not (end := _TAG_END.match(source, at)):
        if not (attribute := _ATTRIBUTE.match(source, at)):
            return None
        at, value = attribute.end(), attribute[2] or attribute[3]
        if source.startswith("{", at):
            value = (string := _STRING.match(source, at)) and (string[1] or string[2])
            if not (at := scanner.end_of_expression(source, at)):
                return None
        if value:
            values[attribute[1]] = unescape(value)
    if tag[1]:
        return end.end(), f"</{tag[2]}>" if tag[2] in _KEPT_TAGS else ""
    return end.end(), _as_html(tag[2], values, is_closed=bool(end[1]))


def _as_html(name: str, values: dict[str, str], is_closed: bool) -> str:
    """Return elements with a tag's addresses and anchor. A component's are taken to be what they seem."""
    anchor = values.get("id") or (name == "a" and values.get("name"))
    href = values.get("href") or (name == "Link" and values.get("to"))
    html = f'<span id="{escape(anchor)}"></span>' if anchor else ""
    for attribute, element in _ELEMENTS_BY_ATTRIBUTE.items():
        if address := values.get(attribute):
            alt = escape(values.get("alt", ""))
            html += f'<{element} {attribute}="{escape(address)}" alt="{alt}"></{element}>'
    if name in _KEPT_TAGS and not is_closed:
        return html + (f'<a href="{escape(href)}">' if href and name == "a" else f"<{name}>")
    return html + (f'<a href="{escape(href)}">{escape(values.get("title", ""))}</a>' if href else "")
