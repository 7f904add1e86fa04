"""Turning Markdown into HTML whose lines can be traced back."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from sitemapper.model.policy import Dialect
from sitemapper.parsing.markdown.directives import FENCES, add_directives, add_myst_syntax
from sitemapper.parsing.markdown.mdx import add_mdx_syntax
from sitemapper.parsing.markdown.syntax import add_generator_syntax, add_link_syntax, add_maths

InlineRule = Callable[[StateInline, bool], bool]

# GitHub Flavored Markdown's "tagfilter" shows the first nine as text, and a forge drops the others.
_DISALLOWED_TAG = re.compile(
    r"<(?=/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext|base|meta|link|template)"
    r"[\s/>])",
    re.IGNORECASE,
)
_MAY_LINK = frozenset({"link_open", "image", "html_inline"})
# The parser replaces any NUL in its input, so this stands only where it was put.
_LINE_MARK = re.compile(r"\0(\d+)")
_DIRECTIVE_OPTION = re.compile(r"\s*:\w+:")


class Rendered(NamedTuple):
    html: str
    # For each line of the HTML, the line of Markdown that it comes from. Both count from 1.
    lines: list[int]
    # The Markdown, with the lines of its code blocks left empty. Without a dialect, it is all empty.
    prose: str


def render(source: str, dialect: Dialect, is_mdx: bool) -> Rendered:
    parser = _parser(dialect, is_mdx)
    tokens = [*_with_line_marks(parser.parse(source))]
    marked = _DISALLOWED_TAG.sub("&lt;", parser.renderer.render(tokens, parser.options, {}))
    lines = [0, 1]
    for line in marked.split("\n"):
        mark = _LINE_MARK.search(line)
        lines.append(int(mark[1]) if mark else lines[-1] + 1)
    return Rendered(_LINE_MARK.sub("", marked), lines, _without_code(source, tokens) if dialect else "")


def _without_code(source: str, blocks: list[Token]) -> str:
    """Empty the lines of code. A fence's first line and options stay, as a directive's are not code."""
    lines = re.split(r"\r\n?|\n", source)
    for block in blocks:
        if block.map and block.type in (*FENCES, "code_block"):
            first = block.map[0] + 1 if block.type in FENCES else block.map[0]
            code = lines[first : block.map[1]]
            lines[first : block.map[1]] = [each if _DIRECTIVE_OPTION.match(each) else "" for each in code]
    return "\n".join(lines)


def _with_line_marks(blocks: list[Token]) -> Iterator[Token]:
    """Yield the blocks, with a mark of the source line and a line break before whatever may hold a link."""
    first = 1
    for block in blocks:
        first = block.map[0] + 1 if block.map else first
        if block.type == "html_block":
            yield _mark(first)
        elif block.children:
            block.children = [*_marked_children(block, first)]
        if not block.type.startswith("footnote") and block.type != "front_matter":
            yield block


def _marked_children(inline: Token, line: int) -> Iterator[Token]:
    counted = 0
    for child in inline.children or ():
        if child.type in _MAY_LINK and (child.type != "html_inline" or "=" in child.content):
            start = max(counted, child.meta.get("start", 0))
            line, counted = line + inline.content.count("\n", counted, start), start
            yield _mark(line)
        if not child.type.startswith("footnote"):
            yield child


def _mark(line: int) -> Token:
    return Token("html_inline", "", 0, content=f"\0{line}\n")


@cache
def _parser(dialect: Dialect, is_mdx: bool) -> MarkdownIt:
    # By default, what lies deeper than ten levels of a list is dropped.
    parser = MarkdownIt("commonmark", {"maxNesting": 50}).enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(gfm_autolink_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    add_maths(parser)
    # It would turn a link to `file:` into text, which hides the mistake.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    add_link_syntax(parser, dialect)
    if dialect:
        add_generator_syntax(parser, dialect)
        add_directives(parser)
    if Dialect.LABELS in dialect:
        add_myst_syntax(parser)
    if is_mdx:
        add_mdx_syntax(parser)
    ruler = parser.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if "link" in name or name in ("image", "html_inline"):
            ruler.at(name, _noting_starts(rule))
    return parser


def _noting_starts(rule: InlineRule) -> InlineRule:
    """Wrap an inline rule to note where its tokens start, as the parser knows the lines of blocks only."""

    def noting(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if matched := rule(state, silent):
            for token in state.tokens[count:]:
                token.meta.setdefault("start", start)
        return matched

    return noting
