"""Users' XPath: checked beforehand, with parsel's `has-class`, and stopped at a deadline."""

import re
import time
from functools import lru_cache
from typing import Any

import turbohtml
from turbohtml import Document, Element, Node, XPath

_LITERAL = r"\"[^\"]*\"|'[^']*'"
_CALLS = re.compile(r"(?<![\w.-])([A-Za-z][\w.-]*(?::[\w.-]+)?)\s*\(")
_OPERATORS = ("and", "or", "div", "mod")
_PATTERNS = re.compile(rf"(re:test|matches)\([^\"']*,\s*({_LITERAL})")
# A step that may pass many nodes. The library counts siblings quickly, as :nth-child needs.
_FAR_STEP = re.compile(r"//|(?<!count\()(?:preceding|following|descendant|ancestor)[\w-]*\s*::")


def select(query: str, document: Document, seconds: float) -> list[Node | str] | float | bool | str:
    """Evaluate it, or raise TimeoutError once it has taken so many seconds."""
    return _compiled(query)(document, deadline=time.thread_time() + seconds)


def check_xpath(query: str) -> None:
    """Try it, and its functions and patterns alone: what a predicate holds runs only if something matches."""
    page, code = turbohtml.parse(""), _without_literals(query)
    # As it was written, so that an error gives the right place.
    XPath(query)
    if "$" in code:
        raise ValueError("it names a variable, and none has a value")
    select(query, page, 1)
    for name, pattern in _PATTERNS.findall(query):
        select(f"{name}('', {pattern})", page, 1)
    for name in (name for name in _CALLS.findall(code) if name not in _OPERATORS):
        try:
            select(f"{name}()", page, 1)
        except (ValueError, TypeError) as error:
            if "unknown function" in str(error):
                raise


@lru_cache(maxsize=4096)
def _compiled(query: str) -> XPath:
    functions: Any = {(None, "has-class"): _has_class, (None, "in-time"): _is_in_time}
    return XPath(_with_deadline(query), extensions=functions)


def _with_deadline(query: str) -> str:
    """Add a look at the clock to each predicate that searches the page anew for every node.

    Only those make the time grow faster than the page, and the library cannot be interrupted otherwise.
    """
    code, open_brackets, costly = _without_literals(query), [], []
    for bracket in re.finditer(r"[\[\]]", code):
        if bracket[0] == "[":
            open_brackets.append(bracket.start())
        elif open_brackets and _FAR_STEP.search(code, start := open_brackets.pop(), bracket.start()):
            costly.append((start, bracket.end()))
    edits = [(start + 1, "in-time($deadline, ") for start, _ in costly] + [
        (end - 1, ")") for _, end in costly
    ]
    for place, text in sorted(edits, reverse=True):
        query = query[:place] + text + query[place:]
    return query


def _without_literals(query: str) -> str:
    return re.sub(_LITERAL, lambda found: " " * len(found[0]), query)


def _is_in_time(_: object, deadline: float, result: Any) -> Any:
    """Return a predicate's result: a number as it is, as that is a position, and anything else as a truth."""
    if time.thread_time() > deadline:
        raise TimeoutError
    return result if isinstance(result, float) else bool(result)


def _has_class(context: Any, *names: str) -> bool:
    node = context.context_node
    return isinstance(node, Element) and {*names} <= {*(node.attr("class") or "").split()}
