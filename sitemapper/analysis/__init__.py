"""Questions that are asked of a finished crawl."""
