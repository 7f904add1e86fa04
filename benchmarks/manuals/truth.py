"""Print the true parent of each page in ./www, read from the site's own data, as truth.tsv rows."""

from __future__ import annotations

import argparse
import html
import json
import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urljoin

WWW = Path("www")
UP = r"""\s(?:rel=["']up["']|accesskey=["']u["'])"""
HREF = r"""\bhref=["']([^"']*)["']"""
# A page and one right parent. Either may be missing from the site; such pairs are dropped.
Pairs = Iterator[tuple[str, str]]
SOURCES: dict[str, Callable[[str], Pairs]] = {}


def source(function: Callable[[str], Pairs]) -> Callable[[str], Pairs]:
    SOURCES[function.__name__] = function
    return function


def file(page: str) -> Path:
    return WWW / page.lstrip("/")


def read(page: str) -> str:
    return file(page).read_bytes().decode(errors="surrogateescape")


def pages(pattern: str = "**/*.html") -> list[str]:
    return sorted(f"/{path.relative_to(WWW)}" for path in WWW.glob(pattern) if path.is_file())


def find(pattern: str, text: str) -> list[str]:
    return re.findall(pattern, text, re.I | re.S)


def resolve(page: str, href: str) -> str:
    if re.match(r"\w+:|//", href):
        return ""
    path = unquote(re.sub(r"[?#].*", "", urljoin(page, html.unescape(href))))
    return path + "index.html" if path.endswith("/") else path


def links(page: str, markup: str) -> list[str]:
    return [resolve(page, href) for href in find(HREF, markup)]


def nearest(candidates: list[str]) -> str:
    return next((page for page in candidates if file(page).is_file()), "")


def first_link_in(pattern: str) -> Pairs:
    for page in pages():
        for target in links(page, " ".join(find(pattern, read(page))))[:1]:
            yield page, target


def named(start: str, separator: str, pattern: str = "[A-Z]*.html") -> Pairs:
    """A.B.C.html lies in A.B.html, or in the nearest name above it that has a page."""
    for page in pages(pattern):
        parts = page.removesuffix(".html").split(separator)
        above = [separator.join(parts[:n]) + ".html" for n in range(len(parts) - 1, 0, -1)]
        yield page, nearest([*above, start])


def outline(page: str, markup: str, start: str) -> Pairs:
    """Nested lists of links. An entry that points into a page is not that page's own entry."""
    stack = [start]
    for tag in find(r"</?[ou]l\b|<a\b[^>]*>", markup):
        if tag[1] == "/":
            stack.pop()
        elif tag[1] != "a":
            stack.append("")
        elif not re.search(r'href="[^"]*#[^"]', tag):
            for target in links(page, tag):
                stack[-1] = target
                yield target, stack[-2]


@source
def up(start: str) -> Pairs:
    return first_link_in(rf"<(?:a|link)\b[^>]*{UP}[^>]*>")


@source
def latex2html(start: str) -> Pairs:
    for page, parent in first_link_in(r"<B> ?Up:</B>\s*<A[^>]*>"):
        # index.html is a copy of the first page, which is named after the document.
        yield page, parent if parent.startswith("/node") else start
        yield page, parent


@source
def scribble(start: str) -> Pairs:
    return first_link_in(r'<a [^>]*title="up to &quot;[^>]*>')


@source
def sphinx(start: str) -> Pairs:
    """The entries that the page's menus mark as current, from the outermost to the page itself."""
    for page in pages():
        entries = find(r'<li class="toctree-l\d current[^>]*>\s*<a [^>]*>', read(page))
        trail = list(dict.fromkeys([start, *links(page, " ".join(entries))]))
        if page in trail[1:]:
            yield page, trail[trail.index(page) - 1]


@source
def mdbook(start: str) -> Pairs:
    return outline(start, find(r'<ol class="chapter">.*?</nav>', read(start))[0], start)


@source
def numbered(start: str) -> Pairs:
    """The number in each page's first heading: 1.12.4 lies in 1.12."""
    by_number = {}
    for page in pages():
        for heading in find(r"<h\d[^>]*>(.*?)</h\d>", read(page))[:1]:
            for number in find(r"^\s*(\d+(?:\.\d+)*)\.?\s", html.unescape(re.sub("<[^>]*>", "", heading)))[
                :1
            ]:
                by_number[number] = page
    for number, page in by_number.items():
        yield page, by_number.get(number.rpartition(".")[0], "") if "." in number else start


@source
def mallard(start: str) -> Pairs:
    for page in pages():
        for trail in find(r'<div class="trail">.*?</div>', read(page)):
            for parent in links(page, trail)[-1:]:
                yield page, parent


@source
def qdoc(start: str) -> Pairs:
    """The trail, unless it names only the module and so skips the page that lists this one."""
    yield start.replace("-index", "-module"), start
    for page in pages():
        owner = re.sub(r"-(members|obsolete)\.html$", ".html", page)
        bar = find(r'<div class="navigationbar">(.*?)<li id="buildversion"', read(page))
        trail = links(page, " ".join(bar))
        if owner != page:
            yield page, owner
        elif len(trail) > 1:
            yield page, trail[-1]


@source
def doxygen(start: str) -> Pairs:
    def load(name: str) -> list:
        return json.loads(find(r"var \w+ =\s*(\[.*?\n\]);", read(f"/{name}.js"))[0])

    def walk(entries: list, parent: str) -> Pairs:
        for _, href, below in entries:
            own = bool(href) and "#" not in href
            if own:
                yield f"/{href}", parent
            yield from walk(
                load(below) if isinstance(below, str) else below or [], f"/{href}" if own else parent
            )

    yield from walk(load("navtreedata"), start)
    for page in pages("*-members.html"):
        yield page, page.replace("-members", "")


@source
def gi_docgen(start: str) -> Pairs:
    """method.Toast.dismiss.html lies in class.Toast.html. Types, functions and guides lie in the index."""
    kinds = ("class", "iface", "struct", "union", "enum", "flags", "error")
    for page in pages("*.html"):
        parts = page.split(".")
        yield page, nearest([f"/{kind}.{parts[1]}.html" for kind in kinds]) if len(parts) > 3 else start


@source
def haddock(start: str) -> Pairs:
    return named(start, "-")


@source
def ocamldoc(start: str) -> Pairs:
    return named(start, ".")


@source
def pydoctor(start: str) -> Pairs:
    for page in pages():
        for heading in find(r'<h1 class="(?:package|module|class)[^>]*>.*?</h1>', read(page)):
            for parent, _ in list(pairwise(links(page, heading)))[-1:]:
                yield page, parent


@source
def folders(start: str) -> Pairs:
    """A folder for each module, with its own page in index.html."""
    for page in pages():
        folder = posixpath.dirname(page.removesuffix("/index.html"))
        yield page, posixpath.join(folder, "index.html")


@source
def ruby(start: str) -> Pairs:
    """A/B.html is the class A::B. YARD lists the outermost names in _index.html as well."""
    for page, parent in named(start, "/", "**/[A-Z]*.html"):
        yield page, parent
        if parent == start:
            yield page, "/_index.html"
    yield "/_index.html", start


@source
def typedoc(start: str) -> Pairs:
    for page in pages():
        for trail in find(r'<ul class="tsd-breadcrumb".*?</ul>', read(page)):
            above = [target for target in links(page, trail) if target != page]
            yield page, above[-1] if above else start


@source
def erlang(start: str) -> Pairs:
    """Each application has a reference manual and may have a user's guide, each with a menu of its pages."""
    for book in pages("lib/*/doc/html/index.html") + pages("**/users_guide.html"):
        yield book, start
        if book.startswith("/lib"):
            yield book, posixpath.dirname(book) + "/index.html"
            yield book, "/doc/applications.html"
        for page in set(links(book, " ".join(find(r'<ul class="flipMenu".*?</nav>', read(book))))):
            yield page, book


@source
def javadoc(start: str) -> Pairs:
    """A package may also lie in the package around it, and a nested class in its outer class."""
    for page in pages("*/module-summary.html"):
        yield page, start
    for page in pages("**/package-summary.html"):
        folders = page.split("/")[:-1]
        around = ["/".join([*folders[:n], "package-summary.html"]) for n in range(len(folders) - 1, 2, -1)]
        yield page, f"/{folders[1]}/module-summary.html"
        yield page, nearest(around)
    for page in pages("*/**/[A-Z]*.html"):
        folder, name = posixpath.split(page)
        # The pages in class-use/ and doc-files/ have no package-summary.html beside them, so they get no row.
        if package := nearest([f"{folder}/package-summary.html"]):
            yield page, package
            if name.count(".") > 1:
                yield page, f"{folder}/{name.rsplit('.', 2)[0]}.html"


@source
def apache(start: str) -> Pairs:
    for page in pages():
        for trail in find(r'<div id="path">.*?</div>', read(page)):
            for parent in links(page, trail)[-1:]:
                yield page, parent


def blind(how: str) -> None:
    for page in pages():
        text = re.sub(rf"<link\b[^>]*{UP}[^>]*>", "", read(page), flags=re.I)
        if how == "anchors":
            text = re.sub(rf"<a\b[^>]*{UP}[^>]*>.*?</a>", "", text, flags=re.I | re.S)
        else:
            text = re.sub(UP, "", text, flags=re.I)
        file(page).write_bytes(text.encode(errors="surrogateescape"))


def reachable(start: str) -> set[str]:
    """The pages that anchors lead to from the start page, without those that only redirect."""
    known, queue, found = set(pages()) - {start}, [start], set()
    for page in queue:
        text = re.sub(r"<!--.*?-->|<script\b.*?</script>", "", read(page), flags=re.I | re.S)
        if not find(r"""http-equiv=["']refresh""", text):
            found.add(page)
        new = known.intersection(links(page, " ".join(find(r"<a(?:rea)?\s[^>]*>", text))))
        known -= new
        queue += new
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("start", help="the start page's path from www")
    parser.add_argument("source", choices=SOURCES, help="where the parents are read from")
    parser.add_argument(
        "--blind",
        choices=("anchors", "attributes"),
        help="then remove <link rel=up> from www, and the Up anchors or only their rel and accesskey",
    )
    given = parser.parse_args()
    pairs = set(SOURCES[given.source](given.start))
    if given.blind:
        blind(given.blind)
    found = reachable(given.start)
    pairs = {(page, parent) for page, parent in pairs if {page, parent} <= found}
    rows = sorted((page, parent) for page, parent in pairs if page not in (parent, given.start))
    if not rows:
        parser.exit(1, "no page has a parent\n")
    parents = {parent for _, parent in rows}
    for page, parent in rows:
        print(page, parent, "section" if page in parents else "page", sep="\t")


if __name__ == "__main__":
    main()
