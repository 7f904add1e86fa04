"""Rules for markdown-it that read MyST, and the fenced blocks that hold something other than code."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin

from sitemapper.model.policy import HAS_HOST_OR_SCHEME
from sitemapper.parsing.markdown.syntax import ENDS_PARAGRAPH, line_text

FENCES = ("fence", "colon_fence")

_DIRECTIVE = re.compile(r"\s*(?:\{([\w:-]+)\}|(mdx-code-block))(.*)")
_HOLDS_TEXT = re.compile(
    r"admonition|attention|caution|danger|error|hint|important|note|seealso|tip|todo|warning"
    r"|deprecated|version\w+|card|container|dropdown|epigraph|glossary|(?:grid|tab)[\w-]*|list-table"
    r"|margin|only|sidebar|topic|mdx-code-block"
)
# Colons are meant for Markdown, so between them every other directive is taken to hold that.
_HOLDS_CODE = re.compile(r"code[\w-]*|sourcecode|literalinclude|eval-rst|raw|math|mermaid|graphviz")
_DOC_ROLE = re.compile(r"\{doc\}`([^`]+)`")
_TITLED = re.compile(r"([^<]*)<([^<>]+)>")
# An option or the dashes around options, a pattern, a page of another project, or one that Sphinx makes.
_NAMES_NO_FILE = re.compile(r"-*$|.*\*|[\w-]*:(?!//)|/?(?:self|genindex|modindex|py-modindex|search)$")
_OWN_SCHEME = re.compile(r"^(?:project|path):")


def add_directives(parser: MarkdownIt) -> None:
    parser.core.ruler.after("block", "directives", _open_directives)


def add_myst_syntax(parser: MarkdownIt) -> None:
    parser.use(colon_fence_plugin)
    parser.block.ruler.before("fence", "comment", _comment, ENDS_PARAGRAPH)
    parser.inline.ruler.before("backticks", "doc_link", _doc_role)
    normalise = parser.normalizeLink
    parser.normalizeLink = lambda url: normalise(_OWN_SCHEME.sub("", url))  # type: ignore[method-assign]


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.is_code_block(start) or not line_text(state, start).startswith("%"):
        return False
    if not silent:
        state.line = start + 1
    return True


def _doc_role(state: StateInline, silent: bool) -> bool:
    if not (found := _DOC_ROLE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = _link_to_page(" ".join(found[1].split()))
    state.pos = found.end()
    return True


def _link_to_page(entry: str) -> str:
    """Return the HTML for `name` or `Title <name>`, by which Sphinx refers to a page."""
    title, name = found.groups() if (found := _TITLED.fullmatch(entry)) else (entry, entry)
    if _NAMES_NO_FILE.match(entry) or _NAMES_NO_FILE.match(name):
        return escape(title)
    # The dot keeps it from being taken for a label.
    href = name if name.startswith(("/", ".")) or HAS_HOST_OR_SCHEME.match(name) else f"./{name}"
    return f'<a href="{escape(href)}">{escape(title.strip())}</a>'


def _open_directives(state: StateCore) -> None:
    depth = int(state.md.options["maxNesting"])
    state.tokens[:] = [each for token in state.tokens for each in _opened(state, token, depth)]


def _opened(state: StateCore, token: Token, depth: int) -> list[Token]:
    """Return the blocks inside a directive, or any other token as it is."""
    if not (depth and token.type in FENCES and token.map):
        return [token]
    found = _DIRECTIVE.match(token.info)
    name, argument = (found[1] or found[2], found[3].strip()) if found else ("", token.info)
    if name == "toctree":
        links = (_link_to_page(line.strip()) for line in f"\n{token.content}".split("\n"))
        return [Token("html_block", "", 0, map=token.map, content="\n".join(links))]
    if name in ("figure", "image"):
        argument = "" if "*" in argument else f'<span><img src="{escape(unescapeAll(argument))}"></span>'
    elif _HOLDS_CODE.fullmatch(name) or (token.type == "fence" and not _HOLDS_TEXT.fullmatch(name)):
        return [token]
    inner: list[Token] = []
    state.md.block.parse(f"{argument}\n{token.content}", state.md, state.env, inner)
    for each in inner:
        each.map = each.map and [line + token.map[0] for line in each.map]
    return [each for block in inner for each in _opened(state, block, depth - 1)]
