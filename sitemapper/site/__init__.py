"""The crawl database, and the questions that are asked of it."""
