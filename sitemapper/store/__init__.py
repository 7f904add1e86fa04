"""The crawl database and its migrations."""
