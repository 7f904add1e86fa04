"""Crawl a website; get its map, its pages and links, and every broken link."""

import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitemapper.api import Finding, Link, Node, Page, Problem, Referrer, Site, map_site, open_site
    from sitemapper.model.errors import SitemapperError

__all__ = [
    "Finding",
    "Link",
    "Node",
    "Page",
    "Problem",
    "Referrer",
    "Site",
    "SitemapperError",
    "__version__",
    "map_site",
    "open_site",
]

__version__ = "0.3.0"

if not TYPE_CHECKING:

    def __getattr__(name):
        """Names are loaded when they are first used, so that importing the package stays quick."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "model.errors" if name == "SitemapperError" else "api"
        return getattr(import_module(f"{__name__}.{module}"), name)


def _give_way_to_deployed_egg() -> None:
    """scrapyd puts an egg last on the path, behind the copy that was installed to bring the dependencies."""
    spec = PathFinder.find_spec(__name__, [entry for entry in sys.path if entry.endswith(".egg")])
    if spec and spec.loader and spec.origin != __file__:
        sys.modules[__name__] = deployed = module_from_spec(spec)
        spec.loader.exec_module(deployed)


if "SCRAPY_PROJECT" in os.environ:
    _give_way_to_deployed_egg()
