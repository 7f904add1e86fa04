"""Sites that a program serves, from a function of the path and the arguments."""

from urllib.parse import parse_qsl

from tests.support.web import page

TREES = [
    "ash",
    "beech",
    "cherry",
    "elder",
    "holly",
    "lime",
    "oak",
    "pear",
    "plum",
    "rowan",
    "spruce",
    "willow",
]
NOINDEX = "<meta name=robots content=noindex>"


def prose(name):
    return f"<p>The {name} is known by its bark. A {name} likes sun, and {name} wood burns well.</p>"


def article(name, *hrefs, head="", title=None):
    return page(*hrefs, title=title or name, head=head + prose(name))


def program(answer):
    def route(hit):
        path, _, query = hit.path.partition("?")
        return None if path == "/robots.txt" else answer(path, dict(parse_qsl(query)))

    return {"*": route}


def lessons(result):
    return {" ".join(each["names"]): (each["effect"], each["skipped"]) for each in result.report["arguments"]}


def mapped(result):
    return sorted(result.nodes)
