"""Rules for markdown-it: undefined references, template tags, maths, and the blocks that generators add."""

import re
from functools import partial
from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

from sitemapper.model.policy import Dialect
from sitemapper.model.urls import has_template_tag

# The attribute that marks the stand-in for an undefined reference, and holds its label.
UNDEFINED_LABEL = "data-undefined-label"
# For a block rule: its block may follow text with no empty line between.
ENDS_PARAGRAPH: Any = {"alt": ["paragraph", "reference"]}

# Not an index as in a[i][j], a footnote, or a pattern such as [a-z][0-9]+ or /[name][.suffix].
_REFERENCE = re.compile(
    r"(?<![A-Za-z\d\[\])/])(?<![^\W_]_)\[(?!\^)((?:!(?:\[[^\[\]]{0,300}\]){1,2}|[^\[\]]){1,600}+)\]"
    r"\[(?!\^)([^\[\]]{0,300})\](?![\[(+{])"
)
# A forge looks for maths in text only, so a dollar sign in code or in a link's text pairs with none outside.
_MATHS = re.compile(r"(?<![\w\[$])(\$\$|\$(?!\s))((?:\\.|[^$`\\])++)(?:\$\$|(?<!\s)\$)(?![\w\]])", re.ASCII)
# GitHub keeps `http://` as text where no host name follows.
_NO_HOST = re.compile(r"://(?![^\W_])")
_WORD = re.compile(r"[^\W\d]{2}|`")
_TAGS_OF_ENTRY = re.compile(r"\[([\w-]+)\]\[(?!\1\])[\w-]+\]:? +[A-Z]")
_TEMPLATED_ADDRESS = re.compile(r"(?:\{\{.{0,300}?\}\}|\{%.{0,300}?%\}|<%.{0,300}?%>|[^\s()<])++")
_ADDRESS_WITH_SPACES = re.compile(r"""(?<=\()[^\s()<>"']++(?: ++[^\s()<>"']++)++(?= *+["')])""")
# An admonition, a tab or a definition, whose indented lines are text and not code.
_OPENS_INDENTED_TEXT = re.compile(r"""(?:!!!|\?\?\?\+?) *\w|===[!+]? +["']|: {1,3}(?=\S)""")
_INDENT = 4
_TAG_AROUND_TEXT = re.compile(r"</?(?!(?:pre|script|style|textarea)\b)[a-z]", re.IGNORECASE)
_SCRIPT = re.compile(r"\s*<(script|style)\b.*?</\1>", re.IGNORECASE | re.DOTALL)
_ENDS_TEXT = re.compile(r"$|```|~~~|(?:#{1,6}|!!!|\?\?\?|===) |\[[^\]]+\]: |<(?:pre|script|style)\b")
# A template's block of code or comment, in Liquid or as a shortcode of Hugo.
_OPENS_TEMPLATE_CODE = re.compile(r"(?:\{%-?|\{\{[<%])\s*(comment|highlight|code[\w-]*)\b")
_LIQUID_COMMENT = re.compile(
    r"\{%-?\s*(?:#[^%]*|comment\b(?:(?!\{%-?\s*comment).)*?\{%-?\s*endcomment[\s-]*)%\}", re.DOTALL
)


def line_text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def push_html(state: StateBlock, html: str, rest: str, first: int, last: int) -> None:
    """Add the HTML that fills some lines, and the *rest* of the last line as Markdown."""
    token = state.push("html_block", "", 0)
    token.content, token.map, state.line = f"{html}\n", [first, last + 1], last + 1
    if rest:
        _push_text(state, rest, last)


def _push_text(state: StateBlock, text: str, line: int) -> None:
    token = state.push("inline", "", 0)
    token.content, token.map, token.children = text, [line, line + 1], []


def add_link_syntax(parser: MarkdownIt, dialect: Dialect) -> None:
    """Read an address with template tags as it is written, and mark references that have no definition."""
    normalise = parser.normalizeLink
    parser.normalizeLink = lambda url: url if has_template_tag(url) else normalise(url)  # type: ignore[method-assign]
    destination = partial(_destination, Dialect.SPACES in dialect)
    parser.helpers = SimpleNamespace(**vars(helpers) | {"parseLinkDestination": destination})  # type: ignore[assignment]
    parser.inline.ruler.after("link", "undefined_link", _undefined_reference)
    parser.inline.ruler.before(
        "gfm_autolink_protocol", "scheme_without_host", partial(_as_text, _NO_HOST, "://")
    )


def add_maths(parser: MarkdownIt) -> None:
    parser.use(dollarmath_plugin, allow_blank_lines=False)
    parser.inline.ruler.at("math_inline", partial(_as_text, _MATHS, r"\2"))


def add_generator_syntax(parser: MarkdownIt, dialect: Dialect) -> None:
    parser.block.ruler.before("fence", "toml_front_matter", _toml_front_matter)
    parser.block.ruler.before("fence", "indented_text", _indented_text, ENDS_PARAGRAPH)
    parser.block.ruler.before("fence", "template_code", _template_code, ENDS_PARAGRAPH)
    parser.core.ruler.after("block", "scripts", _empty_scripts)
    parser.inline.ruler.after("backticks", "liquid_comment", partial(_as_text, _LIQUID_COMMENT, ""))
    if Dialect.MARKDOWN_IN_HTML in dialect:
        parser.block.ruler.at(
            "html_block", _html_with_markdown, {"alt": ["paragraph", "reference", "blockquote"]}
        )


def _destination(allows_spaces: bool, source: str, start: int, end: int) -> object:
    found = _TEMPLATED_ADDRESS.match(source, start, end)
    if not (found and has_template_tag(found[0])):
        found = _ADDRESS_WITH_SPACES.match(source, start, end) if allows_spaces else None
    if found:
        return SimpleNamespace(ok=True, pos=found.end(), str=found[0])
    return helpers.parseLinkDestination(source, start, end)


def _as_text(pattern: re.Pattern[str], template: str, state: StateInline, silent: bool) -> bool:
    """Put plain text in place of a match, so that no other rule reads it. *template* makes that text."""
    if found := pattern.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else found.expand(template)
        state.pos = found.end()
    return found is not None


def _undefined_reference(state: StateInline, silent: bool) -> bool:
    if silent or state.linkLevel or not (found := _REFERENCE.match(state.src, state.pos, state.posMax)):
        return False
    if not (_WORD.search(found[1]) or _WORD.match(found[2])):
        return False
    # As in a changelog's "[fix][core] Faster start".
    if not state.pos and _TAGS_OF_ENTRY.match(state.src):
        return False
    # A star that closes no emphasis repeats a pattern.
    if state.src.startswith("*", found.end()) and state.src.find("*", 0, state.pos) < 0:
        return False
    label = " ".join((found[2].strip() or found[1]).split())
    state.push("link_open", "a", 1).attrs = {"href": f"[{label}]", UNDEFINED_LABEL: ""}
    state.push("text", "", 0).content = found[1]
    state.push("link_close", "a", -1)
    state.pending += "["
    state.pos += 1
    return True


def _toml_front_matter(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if start or line_text(state, 0).rstrip() != "+++":
        return False
    state.line = next((line + 1 for line in range(1, end) if line_text(state, line).rstrip() == "+++"), 0)
    return state.line > 0


def _indented_text(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.is_code_block(start) or not _OPENS_INDENTED_TEXT.match(line_text(state, start)):
        return False
    if silent:
        return True
    _push_text(state, line_text(state, start), start)
    outer, state.blkIndent = state.blkIndent, state.sCount[start] + _INDENT
    state.line = start + 1
    state.md.block.tokenize(state, start + 1, end)
    state.blkIndent = outer
    return True


def _template_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not (found := _OPENS_TEMPLATE_CODE.match(line_text(state, start))):
        return False
    closing = re.compile(rf"(?:\{{%-?\s*end|\{{\{{[<%]\s*/\s*){found[1]}[\s%>-]+\}}+")
    for line in range(start, end):
        if closed := closing.search(text := line_text(state, line)):
            if not silent:
                push_html(state, "", text[closed.end() :].strip(), start, line)
            return True
        # Some such tags are never closed.
        if line > start and _OPENS_TEMPLATE_CODE.match(line_text(state, line)):
            break
    return False


def _empty_scripts(state: StateCore) -> None:
    """Leave only the line breaks of scripts and styles, as a site does not show their text."""
    for block in state.tokens:
        if block.type == "html_block" and (found := _SCRIPT.match(block.content)):
            block.content = "\n" * found[0].count("\n") + block.content[found.end() :]


def _html_with_markdown(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a block of HTML as text with tags in it, up to the next block of Markdown."""
    if silent or not _TAG_AROUND_TEXT.match(line_text(state, start)):
        return html_block(state, start, end, silent)
    if not html_block(state, start, start + 1, False):
        return False
    state.tokens.pop()
    while state.line < end and not (
        state.sCount[state.line] < state.blkIndent or _ENDS_TEXT.match(line_text(state, state.line))
    ):
        state.line += 1
    _push_text(state, state.getLines(start, state.line, state.blkIndent, True), start)
    return True
