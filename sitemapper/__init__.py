"""Crawl a website; get its map, its pages and links, and every broken link."""

__all__ = ["__version__"]

__version__ = "0.2.0"
