"""Who races whom, on what."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import NamedTuple

from benchmarks import tools
from benchmarks.sites import local, page_of_items, served
from benchmarks.tools import Tool, page_tool, sitemapper

Ground = Callable[[], AbstractContextManager[str]]

DELAY, CONNECTIONS = 0.1, 8
EXAMPLE = tools.HERE.parent / "examples/site"


class Race(NamedTuple):
    work: str
    ground: Ground
    ours: Tool
    # With none, the race is against the limit that DELAY and CONNECTIONS set.
    peer: Tool | None
    # For a race against ourselves on less work.
    peers_ground: Ground | None = None


def over_http(site: str, ours: Tool, peer: Tool) -> Race:
    return Race(f"`{site}` over HTTP", partial(served, site), ours, peer)


def pages(count: int) -> Ground:
    return partial(served, f"generated:{count}")


FULL, MAP = sitemapper("tree", "report"), sitemapper("tree", "pages")
KEPT = tools.with_database(FULL)
RACES = {
    **{
        f"jdk-{peer.name}": Race("`check` of `jdk` over HTTP", partial(served, "jdk"), tools.CHECK, peer)
        for peer in (tools.WGET2, tools.SPIDER, tools.WGET)
    },
    "jdk-full": over_http("jdk", FULL, tools.WGET2),
    "jdk-lychee": Race("`check` of the `jdk` folder", partial(local, "jdk"), tools.CHECK, tools.LYCHEE),
    "postgres-lychee": Race(
        "`check` of the `postgres` folder", partial(local, "postgres"), tools.CHECK, tools.LYCHEE
    ),
    "example-start": Race(
        "`check` of `examples/site`", partial(nullcontext, str(EXAMPLE)), tools.CHECK, tools.SCRAPY_VERSION
    ),
    "jdk-folder": Race("`jdk` as a folder", partial(local, "jdk"), FULL, tools.LYCHEE),
    "jdk-stock": over_http("jdk", MAP, tools.STOCK),
    "python-linkinator": over_http("python", FULL, tools.LINKINATOR),
    "python-stock": over_http("python", MAP, tools.STOCK),
    "postgres-linkchecker": over_http("postgres", FULL, tools.LINKCHECKER),
    "postgres-wget2": over_http("postgres", FULL, tools.WGET2),
    "postgres-fields": Race(
        "`postgres` over HTTP, extracting three fields",
        partial(served, "postgres"),
        tools.with_fields(FULL),
        FULL._replace(name="No fields"),
    ),
    "render": Race(
        "An application, with `render`",
        partial(served, "scripted:200"),
        tools.with_rendering(FULL),
        tools.STOCK_RENDERING,
    ),
    "small-wget2": Race("Generated", pages(100), FULL, tools.WGET2),
    "delay": Race(f"`postgres`, {DELAY} s an answer", partial(served, "postgres", DELAY), FULL, None),
    "jdk-bare": Race("Scrapy alone, fetching `jdk`", partial(served, "jdk"), tools.BARE_SCRAPY, tools.WGET2),
    "delay-bare": Race(
        f"Scrapy alone, fetching `postgres`, {DELAY} s an answer",
        partial(served, "postgres", DELAY),
        tools.BARE_SCRAPY,
        None,
    ),
    "one-page": Race("One page", pages(1), FULL, tools.STOCK),
    "scale": Race(
        "Generated, with `db`", pages(100_000), KEPT, KEPT._replace(name="10,000 pages"), pages(10_000)
    ),
    "workers": Race(
        f"Two workers, {DELAY} s an answer",
        partial(served, "generated:5000", DELAY),
        tools.with_helper(FULL),
        FULL._replace(name="One process"),
    ),
}
for site in ("jdk", "postgres"):
    for part, name in (("handler", "Scrapy's aiohttp handler"), ("pool", "ProcessPoolExecutor")):
        RACES[f"{site}-{part}"] = over_http(site, FULL, tools.with_library_part(FULL, part, name))
for name in ("analyse", "links", "sequences", "lists"):
    RACES[f"{name}-start"] = Race(
        f"`{name}`, ten items", partial(page_of_items, 10), page_tool(name), tools.SCRAPY_VERSION
    )
for name in ("sequences", "lists"):
    index, tool = partial(local, "jdk", "index-files/index-1.html"), page_tool(name)
    RACES[f"{name}-index"] = Race(f"`{name}`, 31,752 tags", index, tool, tools.SCRAPY_VERSION)
    RACES[f"{name}-scale"] = Race(
        f"`{name}`, 100,000 items",
        partial(page_of_items, 100_000),
        tool,
        tool._replace(name="10,000 items"),
        partial(page_of_items, 10_000),
    )
# These run only when they are named.
LONG_RACES = {"million": RACES["scale"]._replace(ground=pages(1_000_000))}
