"""Rules for markdown-it: undefined references, template tags, and the blocks that generators add."""

import re
from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from sitemapper.model.urls import has_template_tag

# The attribute that marks the stand-in for an undefined reference, and holds its label.
UNDEFINED_LABEL = "data-undefined-label"

# Not an index as in a[i][j], a footnote, or a pattern such as [a-z][0-9]+ or /[name][.suffix].
_REFERENCE = re.compile(
    r"(?<![A-Za-z\d\[\])/])(?<![^\W_]_)\[(?!\^)([^\[\]]{0,300}?(?:[^\W\d]{2}|`)[^\[\]]{0,300})\]"
    r"\[(?!\^)([^\[\]]{0,300})\](?![\[(+{])"
)
_TAGS_OF_ENTRY = re.compile(r"\[([\w-]+)\]\[(?!\1\])[\w-]+\]:? +[A-Z]")
_TEMPLATED_ADDRESS = re.compile(r"(?:\{\{.{0,300}?\}\}|\{%.{0,300}?%\}|<%.{0,300}?%>|[^\s()<])++")
# An admonition, a tab or a definition, whose indented lines are text and not code.
_OPENS_INDENTED_TEXT = re.compile(r"""(?:!!!|\?\?\?\+?) *\w|===[!+]? +["']|: {1,3}(?=\S)""")
_INDENT = 4
_TAG_AROUND_MARKDOWN = re.compile(r"<\w+\b[^<>]*\smarkdown\b[^<>]*>")
# A template's block of code or comment, in Liquid or as a shortcode of Hugo.
_OPENS_TEMPLATE_CODE = re.compile(r"(?:\{%-?|\{\{[<%])\s*(comment|highlight|code[\w-]*)\b")
# MyST's directives that hold Markdown.
_TEXT_DIRECTIVE = re.compile(
    r" *\{(?:admonition|attention|caution|danger|error|hint|important|note|seealso|tip|todo|warning"
    r"|deprecated|version\w+|card|container|dropdown|epigraph|glossary|(?:grid|tab)[\w-]*|list-table"
    r"|margin|only|sidebar|topic)\}(.*)"
)


def line_text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def push_html(state: StateBlock, html: str, rest: str, first: int, last: int) -> None:
    """Add the HTML that fills some lines, and the *rest* of the last line as Markdown."""
    token = state.push("html_block", "", 0)
    token.content, token.map, state.line = f"{html}\n", [first, last + 1], last + 1
    if rest:
        token = state.push("inline", "", 0)
        token.content, token.map, token.children = rest, [last, last + 1], []


def add_link_syntax(parser: MarkdownIt) -> None:
    """Read an address with template tags as it is written, and mark references that have no definition."""
    normalise = parser.normalizeLink
    parser.normalizeLink = lambda url: url if has_template_tag(url) else normalise(url)  # type: ignore[method-assign]
    parser.helpers = SimpleNamespace(**vars(helpers) | {"parseLinkDestination": _destination})  # type: ignore[assignment]
    parser.inline.ruler.after("link", "undefined_link", _undefined_reference)


def add_generator_syntax(parser: MarkdownIt) -> None:
    parser.block.ruler.before("fence", "toml_front_matter", _toml_front_matter)
    interrupts: Any = {"alt": ["paragraph", "reference"]}
    parser.block.ruler.before("fence", "indented_text", _indented_text, interrupts)
    parser.block.ruler.before("fence", "template_code", _template_code, interrupts)
    parser.block.ruler.before("fence", "tag_around_markdown", _tag_around_markdown, interrupts)
    parser.core.ruler.after("block", "directives", _open_directives)


def _destination(source: str, start: int, end: int) -> object:
    found = _TEMPLATED_ADDRESS.match(source, start, end)
    if found and has_template_tag(found[0]):
        return SimpleNamespace(ok=True, pos=found.end(), str=found[0])
    return helpers.parseLinkDestination(source, start, end)


def _undefined_reference(state: StateInline, silent: bool) -> bool:
    if silent or state.linkLevel or not (found := _REFERENCE.match(state.src, state.pos, state.posMax)):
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
    title = state.push("inline", "", 0)
    title.content, title.map, title.children = line_text(state, start), [start, start + 1], []
    outer, state.blkIndent = state.blkIndent, state.sCount[start] + _INDENT
    state.line = start + 1
    state.md.block.tokenize(state, start + 1, end)
    state.blkIndent = outer
    return True


def _template_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not (found := _OPENS_TEMPLATE_CODE.match(line_text(state, start))):
        return False
    closing = re.compile(rf"(?:\{{%-?\s*end|\{{\{{[<%]\s*/\s*){found[1]}\s*[-%>]")
    for line in range(start, end):
        if closing.search(line_text(state, line)):
            state.line = state.line if silent else line + 1
            return True
        # Some such tags are never closed.
        if line > start and _OPENS_TEMPLATE_CODE.match(line_text(state, line)):
            break
    return False


def _tag_around_markdown(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Make a block of the tag alone, so that the lines after it are not taken for HTML."""
    if state.is_code_block(start) or not (tag := _TAG_AROUND_MARKDOWN.match(line_text(state, start))):
        return False
    if not silent:
        push_html(state, tag[0], tag.string[tag.end() :].strip(), start, start)
    return True


def _open_directives(state: StateCore) -> None:
    state.tokens[:] = _with_directives_opened(state, state.tokens, int(state.md.options["maxNesting"]))


def _with_directives_opened(state: StateCore, tokens: list[Token], depth: int) -> list[Token]:
    opened: list[Token] = []
    for token in tokens:
        if not (
            depth and token.type == "fence" and token.map and (found := _TEXT_DIRECTIVE.match(token.info))
        ):
            opened.append(token)
            continue
        inner: list[Token] = []
        state.md.block.parse(f"{found[1]}\n{token.content}", state.md, state.env, inner)
        for each in inner:
            each.map = each.map and [line + token.map[0] for line in each.map]
        opened += _with_directives_opened(state, inner, depth - 1)
    return opened
