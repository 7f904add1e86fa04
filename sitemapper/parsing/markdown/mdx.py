"""Rules for markdown-it that read MDX: Markdown inside tags counts, and JavaScript does not."""

import re
from bisect import bisect_left
from html import escape, unescape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_inline import StateInline

from sitemapper.parsing.markdown.syntax import line_text, push_html

_MODULE_CODE = re.compile(r"(?:import|export)\s")
_BEGINS_BLOCK = re.compile(r"```|~~~|#{1,6} |</?[A-Za-z][^<>]*>\s*$")
_TAG_START = re.compile(r"<(/?)([A-Za-z][\w.-]*|(?=>))(?=[\s/>])")
_ATTRIBUTE = re.compile(r"""\s*(?:([\w:-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(?=\{)))?|(?=\{))""")
_TAG_END = re.compile(r"\s*(/?)>")
# Quotes do not span lines, as an apostrophe may stand in the text of a nested tag.
_IN_EXPRESSION = re.compile(r"""/\*.*?\*/|`[^`]*`|"[^"\n]*"|(?<!\w)'[^'\n]*'|[{}]""", re.DOTALL)
_STRING = re.compile(r"""\{\s*(?:"([^"\n]*)"|'([^'\n]*)')\s*\}""")
_HEADING_ID = re.compile(r"\{\s*(?:/\*\s*)?(#[^\s{}*]+)\s*(?:\*/\s*)?\}")
# An expression that is longer is taken for one that never ends.
_MAX_LENGTH = 20_000
_KEPT_TAGS = {"a", "h1", "h2", "h3", "h4", "h5", "h6"}


def add_mdx_syntax(parser: MarkdownIt) -> None:
    parser.disable(["code", "html_block"])
    interrupts: Any = {"alt": ["paragraph", "reference"]}
    parser.block.ruler.before("table", "javascript", _block, interrupts)
    parser.block.ruler.at("paragraph", _paragraph)
    parser.inline.ruler.before("html_inline", "jsx_link", _inline)


def _block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read module code; or a tag, a comment or an expression that has its line to itself or spans lines."""
    first = state.bMarks[start] + state.tShift[start]
    if not (silent or state.sCount[start]) and _MODULE_CODE.match(state.src, first):
        state.line = next((line for line in range(start, end) if state.isEmpty(line)), end)
        return True
    if not (found := _read(state.src, first)):
        return False
    stop, html = found
    last = bisect_left(state.eMarks, stop, start, end)
    if last >= end or ((rest := state.src[stop : state.eMarks[last]].strip()) and last == start):
        return False
    if not silent:
        push_html(state, html, rest, start, last)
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
    if not (found := _read(state.src, state.pos)) or found[0] > state.posMax:
        return False
    if not silent:
        if name := _HEADING_ID.fullmatch(state.src, state.pos, found[0]):
            state.pending += f"{{{name[1]}}}"
        else:
            state.push("html_inline", "", 0).content = found[1]
    state.pos = found[0]
    return True


def _read(source: str, start: int) -> tuple[int, str] | None:
    """Return the end of the tag, comment or expression that begins here, and the HTML that stands for it."""
    if source.startswith("<!--", start):
        return (stop + len("-->"), "") if (stop := source.find("-->", start)) > 0 else None
    if source.startswith("{", start):
        return (stop, "") if (stop := _end_of_expression(source, start)) else None
    return _read_tag(source, start)


def _end_of_expression(source: str, start: int) -> int:
    depth = 0
    for found in _IN_EXPRESSION.finditer(source, start, start + _MAX_LENGTH):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if not depth:
            return found.end()
    return 0


def _read_tag(source: str, start: int) -> tuple[int, str] | None:
    if not (tag := _TAG_START.match(source, start)):
        return None
    at, values = tag.end(), dict[str, str]()
    while not (end := _TAG_END.match(source, at)):
        if not (attribute := _ATTRIBUTE.match(source, at)):
            return None
        at, value = attribute.end(), attribute[2] or attribute[3]
        if source.startswith("{", at):
            value = (string := _STRING.match(source, at)) and (string[1] or string[2])
            if not (at := _end_of_expression(source, at)):
                return None
        if value:
            values[attribute[1]] = unescape(value)
    if tag[1]:
        return end.end(), f"</{tag[2]}>" if tag[2] in _KEPT_TAGS else ""
    return end.end(), _as_html(tag[2], values, is_closed=bool(end[1]))


def _as_html(name: str, values: dict[str, str], is_closed: bool) -> str:
    """Return elements with a tag's addresses and anchor. A component's are taken to be what they seem."""
    anchor = values.get("id") or (name == "a" and values.get("name"))
    href, src = values.get("href") or (name == "Link" and values.get("to")), values.get("src")
    html = f'<span id="{escape(anchor)}"></span>' if anchor else ""
    if src:
        html += f'<img src="{escape(src)}" alt="{escape(values.get("alt", ""))}">'
    if name in _KEPT_TAGS and not is_closed:
        return html + (f'<a href="{escape(href)}">' if href and name == "a" else f"<{name}>")
    return html + (f'<a href="{escape(href)}">{escape(values.get("title", ""))}</a>' if href else "")
