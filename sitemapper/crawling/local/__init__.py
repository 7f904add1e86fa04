"""Crawling local files, as a static host or a code forge would serve them."""
